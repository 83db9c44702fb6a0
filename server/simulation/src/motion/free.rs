//! Runs the commands of characters that carry things or move freely, through the steps that clients
//! predict with.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use glam::{I8Vec2, Vec2};
use ravelin_shared::command::Buttons;
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::{Deed, Gear};
use ravelin_shared::level::Liquid;
use ravelin_shared::movement;
use ravelin_shared::pose::Act;
use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use ravelin_shared::time::{TICK_SECONDS, Tick, Ticks};

use super::{Pushed, Walker};
use crate::abilities::Casts;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::ai::Noises;
use crate::combat::{Acting, Attackers, Hit, Hits, Shot, Shots};
use crate::events::{Event, Events};
use crate::items::{Dropped, Drops};
use crate::players::{Hero, Player};
use crate::usable::User;
use crate::{Now, Refusal, Stage, in_batches};

/// How fast a gun that is put down is tossed ahead, in m/s.
const TOSS_SPEED: f32 = 4.0;
/// A character this far below all of the level, in metres, has fallen off it.
const ABYSS: f32 = 50.0;
/// For this long after a death, a jump is no choice to respawn.
const SHOCK: Ticks = Ticks::from_seconds(1.0);

type Mover = (
    (Entity, &'static Figure, &'static Pushed, Option<&'static Dead>),
    (&'static mut Hero, &'static mut Body, &'static mut Orders),
    (&'static mut Acting, &'static mut User),
    (Option<&'static mut Player>, Option<&'static mut Walker>),
);

/// What a character's commands do beyond itself.
enum Effect {
    /// With its experience.
    Press(Buttons, u32),
    Shot(Shot),
    Swing(Entity, ItemId),
    Lack(ItemId),
    Drop(Dropped),
    Noise,
    Harm(f32),
}

pub fn run_commands(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut shots, mut hits, mut attackers): (ResMut<Shots>, ResMut<Hits>, ResMut<Attackers>),
    (mut drops, mut events, mut noises): (ResMut<Drops>, ResMut<Events>, ResMut<Noises>),
    mut casts: ResMut<Casts>,
    mut movers: Query<Mover>,
) {
    let (stage, now) = (&*stage, now.0);
    let batches = in_batches(&mut Vec::from_iter(&mut movers), |movers| {
        let mut effects = Vec::new();
        for place in 0..movers.len() {
            if let Some((_, (_, body, _), _, (_, None))) = movers.get(place + 1) {
                stage.level.geometry.warm(body.0.position - 0.6, body.0.position + 0.6);
            }
            let figure = *movers[place].0.1;
            obey(&mut movers[place], stage, now, |effect| effects.push((figure, effect)));
        }
        effects
    });
    for (Figure { id: who, kind, .. }, effect) in batches.into_iter().flatten() {
        match effect {
            Effect::Press(buttons, experience) => {
                casts.press(who, buttons, &stage.content[kind], experience)
            }
            Effect::Shot(shot) => shots.0.push(shot),
            Effect::Swing(entity, item) => attackers.swing(entity, Some(item), now),
            Effect::Lack(item) => events.0.push(Event::Refused { who, item, why: Refusal::Lacks }),
            Effect::Drop(dropped) => drops.0.push(dropped),
            Effect::Noise => noises.make(who, now),
            Effect::Harm(damage) => hits.0.push(Hit::from_world(who, damage)),
        }
    }
}

fn obey(mover: &mut QueryItem<Mover>, stage: &Stage, now: Tick, mut cause: impl FnMut(Effect)) {
    let ((entity, figure, pushed, dead), (hero, body, orders), (acting, user), (player, walker)) =
        mover;
    let (rules, abyss) = (&stage.content.rules, stage.level.geometry.bounds().0.y - ABYSS);
    let (kind, motion) = (&stage.content[figure.kind], &mut body.0);
    let is_dead = dead.is_some();
    let may_give_up = stage.is_besieged && dead.is_some_and(|it| now.has_reached(it.since + SHOCK));
    let standing_order = (player.is_none() && motion.position.y > abyss).then_some(orders.0);
    let given = player.iter_mut().flat_map(|player| player.0.drain(..));
    for command in given.chain(standing_order) {
        hero.revival.gives_up |= may_give_up && command.buttons.has(Buttons::JUMP);
        let (command, push) =
            if is_dead { (command.idle(), Vec2::ZERO) } else { (command, pushed.speed) };
        if !is_dead {
            orders.0 = command;
        }
        let origin = motion.eyes(kind);
        if walker.is_none() && command.buttons.has(Buttons::ANY_ABILITY) {
            cause(Effect::Press(command.buttons, hero.score.experience));
        }
        match hero.kit.step(&motion.allows(&command), &stage.content) {
            Some(Deed::Fire(volley)) => {
                cause(Effect::Shot(Shot { shooter: **figure, origin, volley, command }));
                acting.begin(Act::Shoot, now);
                cause(Effect::Noise);
            }
            Some(Deed::Swing(item)) => {
                cause(Effect::Swing(*entity, item));
                acting.begin(Act::Swing, now);
            }
            Some(Deed::Refused(item)) => cause(Effect::Lack(item)),
            Some(Deed::Interact) => user.interacts = true,
            Some(Deed::PutDown) => {
                let (from, velocity) =
                    (motion.position.midpoint(origin), command.line_of_sight() * TOSS_SPEED);
                if let Some(firearm) = hero.kit.put_down(&stage.content) {
                    let by = Some(figure.id);
                    cause(Effect::Drop(Dropped::Gun { firearm, from, velocity, by }));
                }
            }
            None => {}
        }
        let is_sprinting = command.buttons.has(Buttons::SPRINT) && !motion.crouched;
        if is_sprinting && command.movement != I8Vec2::ZERO {
            cause(Effect::Noise);
        }
        let boost = hero.kit.boost(&stage.content).at(hero.pace);
        if let Some(walker) = walker {
            walker.boost = boost.speed;
            continue;
        }
        let landing =
            movement::step(motion, &command, (push, boost), kind, &stage.content, stage.solids());
        let excess = landing.map_or(0.0, |speed| speed - rules.safe_landing_speed);
        if excess > 0.01 {
            cause(Effect::Harm(excess * rules.fall_damage));
        }
    }
    if now.is_turn_of(figure.id.index(), SNAPSHOT_INTERVAL) {
        hero.gear = Gear::of(&hero.kit, &stage.content);
    }
    if !is_dead && stage.level.depth_in(Liquid::Lava, motion.position).is_some() {
        cause(Effect::Harm(rules.lava_damage * TICK_SECONDS));
    }
    if motion.position.y <= abyss && !is_dead {
        cause(Effect::Harm(kind.hit_points));
    }
}
