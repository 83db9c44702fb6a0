//! Runs the commands of characters that carry things or move freely, through the steps that clients
//! predict with.

use bevy_ecs::prelude::*;
use glam::{I8Vec2, Vec2};
use ravelin_shared::command::Buttons;
use ravelin_shared::kit::{Deed, Gear};
use ravelin_shared::level::Liquid;
use ravelin_shared::movement;
use ravelin_shared::pose::Act;
use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use ravelin_shared::time::{TICK_SECONDS, Ticks};

use super::{Pushed, Walker};
use crate::abilities::Casts;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::ai::Noises;
use crate::combat::{Acting, Attackers, Hit, Hits, Shot, Shots};
use crate::events::{Event, Events};
use crate::items::{Dropped, Drops};
use crate::players::{Hero, Player};
use crate::usable::User;
use crate::{Now, Refusal, Stage};

/// How fast a gun that is put down is tossed ahead, in m/s.
const TOSS_SPEED: f32 = 4.0;
/// A character this far below all of the level, in metres, has fallen off it.
const ABYSS: f32 = 50.0;
/// For this long after a death, a jump is no choice to respawn.
const SHOCK: Ticks = Ticks::from_seconds(1.0);

pub fn run_commands(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut shots, mut hits, mut attackers): (ResMut<Shots>, ResMut<Hits>, ResMut<Attackers>),
    (mut drops, mut events, mut noises): (ResMut<Drops>, ResMut<Events>, ResMut<Noises>),
    mut casts: ResMut<Casts>,
    mut heroes: Query<(
        (Entity, &Figure, &Pushed, Option<&Dead>),
        (&mut Hero, &mut Body, &mut Orders, &mut Acting, &mut User),
        (Option<&mut Player>, Option<&mut Walker>),
    )>,
) {
    let (rules, geometry) = (&stage.content.rules, &stage.level.geometry);
    let abyss = geometry.bounds().0.y - ABYSS;
    let places =
        heroes.iter().map(|(_, (_, body, ..), (_, it))| it.is_none().then_some(body.0.position));
    let mut later = places.collect::<Vec<_>>().into_iter().skip(1);
    for (
        (entity, figure, pushed, dead),
        (mut hero, mut body, mut orders, mut acting, mut user),
        (player, mut walker),
    ) in &mut heroes
    {
        later.next().flatten().inspect(|feet| geometry.warm(feet - 0.6, feet + 0.6));
        let (kind, motion) = (&stage.content[figure.kind], &mut body.0);
        let is_dead = dead.is_some();
        let may_give_up =
            stage.is_besieged && dead.is_some_and(|it| now.0.has_reached(it.since + SHOCK));
        let standing_order = (player.is_none() && motion.position.y > abyss).then_some(orders.0);
        let given = player.into_iter().flat_map(|player| player.into_inner().0.drain(..));
        for command in given.chain(standing_order) {
            hero.revival.gives_up |= may_give_up && command.buttons.has(Buttons::JUMP);
            let (command, push) =
                if is_dead { (command.idle(), Vec2::ZERO) } else { (command, pushed.speed) };
            if !is_dead {
                orders.0 = command;
            }
            let (who, origin) = (figure.id, motion.eyes(kind));
            if walker.is_none() && command.buttons.has(Buttons::ANY_ABILITY) {
                casts.press(who, command.buttons, kind, hero.score.experience);
            }
            match hero.kit.step(&motion.allows(&command), &stage.content) {
                Some(Deed::Fire(volley)) => {
                    shots.0.push(Shot { shooter: *figure, origin, volley, command });
                    acting.begin(Act::Shoot, now.0);
                    noises.make(who, now.0);
                }
                Some(Deed::Swing(item)) => {
                    attackers.swing(entity, Some(item), now.0);
                    acting.begin(Act::Swing, now.0);
                }
                Some(Deed::Refused(item)) => {
                    events.0.push(Event::Refused { who, item, why: Refusal::Lacks })
                }
                Some(Deed::Interact) => user.interacts = true,
                Some(Deed::PutDown) => {
                    let (from, velocity) =
                        (motion.position.midpoint(origin), command.line_of_sight() * TOSS_SPEED);
                    let gun = hero.kit.put_down(&stage.content);
                    drops.0.extend(gun.map(|firearm| Dropped::Gun {
                        firearm,
                        from,
                        velocity,
                        by: Some(who),
                    }));
                }
                None => {}
            }
            let is_sprinting = command.buttons.has(Buttons::SPRINT) && !motion.crouched;
            if is_sprinting && command.movement != I8Vec2::ZERO {
                noises.make(who, now.0);
            }
            let boost = hero.kit.boost(&stage.content).at(hero.pace);
            if let Some(walker) = &mut walker {
                walker.boost = boost.speed;
                continue;
            }
            let landing = movement::step(
                motion,
                &command,
                (push, boost),
                kind,
                &stage.content,
                stage.solids(),
            );
            let excess = landing.map_or(0.0, |speed| speed - rules.safe_landing_speed);
            if excess > 0.01 {
                hits.0.push(Hit::from_world(figure.id, excess * rules.fall_damage));
            }
        }
        if now.0.is_turn_of(figure.id.index(), SNAPSHOT_INTERVAL) {
            hero.gear = Gear::of(&hero.kit, &stage.content);
        }
        if !is_dead && stage.level.depth_in(Liquid::Lava, motion.position).is_some() {
            hits.0.push(Hit::from_world(figure.id, rules.lava_damage * TICK_SECONDS));
        }
        if motion.position.y <= abyss && !is_dead {
            hits.0.push(Hit::from_world(figure.id, kind.hit_points));
        }
    }
}
