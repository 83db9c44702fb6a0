//! A monster picks an enemy, closes in and attacks.
//!
//! It looks round ten times a second. Close to its enemy it checks the range on every
//! tick, so it stops and attacks on time.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::{Ai, Character};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::ActorId;
use ravelin_shared::pose::Act;
use ravelin_shared::time::{Tick, Ticks};

use super::horde::Wild;
use super::roam;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::combat::Acting;
use crate::crowd::Crowd;
use crate::motion::Walker;
use crate::threads::batches;
use crate::travel::{Route, Trip, Way};
use crate::{Now, Stage};

const THINK_PERIOD: Ticks = Ticks(6);
/// More than two characters close in on each other between thoughts, in metres.
const CLOSING: f32 = 1.5;
/// Beyond this gap, in metres, a straight course is held for this long.
const DISTANT: f32 = 5.0;
const COURSE_LIFE: Ticks = Ticks(18);

/// How a monster spends the ticks between its turns. It is apart from [`Mind`] so that passing over
/// the idle reads little memory.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub enum Attention {
    /// It thinks on the next tick.
    #[default]
    Startled,
    /// It checks the range.
    Watchful,
    Lax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Idle,
    Roam,
    Chase,
    /// Its enemy is in attack range.
    Attack,
}

#[derive(Component)]
#[require(Attention)]
pub struct Mind {
    pub mood: Mood,
    enemy: Option<ActorId>,
    has_taunted: bool,
    /// Something was in the way of its last throw, so it comes closer.
    is_screened: bool,
    /// Who hurt it last, and when.
    grudge: Option<(ActorId, Tick)>,
    /// Towards whom it last steered, and when.
    steered: Option<(ActorId, Tick)>,
    leg_ends: Option<Tick>,
    random: fastrand::Rng,
}

/// What a monster knows of itself and its surroundings on one tick.
struct Situation<'a> {
    kind: &'a Character,
    ai: &'a Ai,
    body: &'a Body,
    walker: &'a Walker,
    acting: &'a Acting,
    stage: &'a Stage,
    crowd: &'a Crowd,
    now: Tick,
}

impl Situation<'_> {
    /// Whether both edges of a bullet would pass from its hand to a point, were the throw straight.
    fn has_clear_throw(&self, target: Vec3) -> bool {
        let (feet, Some(throw)) = (self.body.0.position, &self.kind.throw) else { return true };
        let facing = Yaw::towards((target - feet).xz()).rotation();
        let (hand, edge) = (
            feet + facing * throw.muzzle,
            facing * Vec3::X * self.stage.content[throw.bullet].radius,
        );
        [edge, -edge].iter().all(|edge| self.stage.solids().is_clear(hand + edge, target + edge))
    }
}

impl Mind {
    pub fn new(random: fastrand::Rng) -> Mind {
        let (enemy, grudge, steered, leg_ends) = Default::default();
        Mind {
            mood: Mood::Idle,
            enemy,
            has_taunted: false,
            is_screened: false,
            grudge,
            steered,
            leg_ends,
            random,
        }
    }

    pub fn provoke(&mut self, attacker: ActorId, attention: &mut Attention, now: Tick) {
        (self.grudge, *attention) = (Some((attacker, now)), Attention::Startled);
    }

    #[inline(never)]
    fn decide(
        &mut self,
        (command, route): (&mut Command, &mut Route),
        thinks: bool,
        is_wild: bool,
        it: &Situation,
    ) -> Attention {
        if thinks {
            self.enemy = self.pick_enemy(it);
        }
        match self.enemy.and_then(|enemy| it.crowd.hull_of(enemy)) {
            Some(enemy) => self.fight((command, route), enemy, thinks, it),
            None => {
                self.rest(command, route, is_wild, it);
                Attention::Lax
            }
        }
    }

    /// The nearest enemy in sight, or else the one that it has a grudge against.
    fn pick_enemy(&mut self, it: &Situation) -> Option<ActorId> {
        let (feet, sight) = (it.body.0.position, it.ai.sight_range);
        self.grudge.take_if(|(attacker, since)| {
            it.now.has_reached(*since + it.ai.grudge) || it.crowd.hull_of(*attacker).is_none()
        });
        let (mut nearest, mut least) =
            (self.grudge.map(|(attacker, _)| attacker), (sight * sight).next_up());
        for row in it.crowd.rows_around(it.kind.side.enemy(), feet, sight) {
            for enemy in row {
                let squared = enemy.hull.feet.distance_squared(feet);
                nearest = std::hint::select_unpredictable(squared < least, Some(enemy.id), nearest);
                least = least.min(squared);
            }
        }
        nearest
    }

    fn fight(
        &mut self,
        (command, route): (&mut Command, &mut Route),
        enemy: Hull,
        thinks: bool,
        it: &Situation,
    ) -> Attention {
        let (kind, motion) = (it.kind, &it.body.0);
        let gap = Hull::of(kind, motion.position, false).gap_to(&enemy);
        let in_range = gap <= it.ai.attack_range;
        let attack = match (in_range, kind.blade.is_some()) {
            _ if !it.acting.is_rested(kind, it.now) => Buttons::NONE,
            (true, true) => Buttons::MELEE,
            (true, false) => Buttons::FIRE,
            (false, _) => Buttons::FIRE.when(it.ai.fire_range.is_some_and(|range| gap <= range)),
        };
        let taunt = Buttons::TAUNT.when(!std::mem::replace(&mut self.has_taunted, true));
        command.buttons = attack | taunt;

        let reach = it.ai.attack_range.max(it.ai.fire_range.unwrap_or_default());
        let may_change = (gap - it.ai.attack_range).abs() < CLOSING
            || (gap < reach + CLOSING && it.acting.is_rested(kind, it.now + THINK_PERIOD));
        let attention = if may_change || command.buttons != Buttons::NONE {
            Attention::Watchful
        } else {
            Attention::Lax
        };
        let mood = if in_range { Mood::Attack } else { Mood::Chase };
        if attack != Buttons::NONE {
            self.is_screened = kind.blade.is_none() && !it.has_clear_throw(enemy.middle());
        }
        self.is_screened &= gap > CLOSING;
        let has_changed =
            std::mem::replace(&mut self.mood, mood) != mood || attack != Buttons::NONE;
        if has_changed || (thinks && !self.holds_course(route, gap, it)) {
            self.steer(command, route, enemy, it);
        }
        attention
    }

    /// A distant enemy's bearing changes slowly.
    fn holds_course(&self, route: &Route, gap: f32, it: &Situation) -> bool {
        gap > DISTANT
            && route.is_straight()
            && self.steered.is_some_and(|(enemy, at)| {
                Some(enemy) == self.enemy && !it.now.has_reached(at + COURSE_LIFE)
            })
            && !it.acting.is_aiming(it.kind, it.now)
    }

    fn steer(&mut self, command: &mut Command, route: &mut Route, enemy: Hull, it: &Situation) {
        let (kind, motion) = (it.kind, &it.body.0);
        self.steered = self.enemy.map(|enemy| (enemy, it.now));
        command.look_at(enemy.middle() - motion.eyes(kind));
        let is_swinging = matches!(it.acting.current(kind, it.now), Some(Act::Swing | Act::Strike));
        let (from, stride) = (it.walker.place, kind.speed * THINK_PERIOD.seconds());
        let heading = if (self.mood == Mood::Attack && !self.is_screened) || is_swinging {
            Vec2::ZERO
        } else {
            let trip = Trip { kind, from, goal: enemy.feet, stride, opens: Default::default() };
            match route.next(trip, it.stage, it.now) {
                Way::Towards(point) => point - from.point,
                Way::Through(_) | Way::Blocked => Vec2::ZERO,
            }
        };
        command.move_along(heading.normalize_or_zero());
    }

    fn rest(&mut self, command: &mut Command, route: &mut Route, is_wild: bool, it: &Situation) {
        if matches!(self.mood, Mood::Chase | Mood::Attack) {
            (self.mood, self.enemy, self.leg_ends, *command) =
                (Mood::Idle, None, None, command.idle());
            route.forget();
        }
        if is_wild && self.leg_ends.is_none_or(|end| it.now.has_reached(end)) {
            let (mesh, random) = (it.stage.mesh_for(it.kind), &mut self.random);
            let (leg, length) =
                roam::next_leg(it.walker.place, command.yaw, it.kind.speed, mesh, random);
            (self.mood, self.leg_ends, *command) = (Mood::Roam, Some(it.now + length), leg);
        }
    }
}

pub fn decide(
    (stage, now, crowd): (Res<Stage>, Res<Now>, Res<Crowd>),
    mut monsters: Query<
        (
            (&Figure, &Body, &Walker, &Acting, Has<Wild>),
            (&mut Attention, &mut Mind, &mut Orders, &mut Route),
        ),
        Without<Dead>,
    >,
) {
    let (stage, crowd, now) = (&*stage, &*crowd, now.0);
    monsters.par_iter_mut().batching_strategy(batches()).for_each(
        |(facts, (mut attention, mut mind, mut orders, mut route))| {
            let (figure, body, walker, acting, is_wild) = facts;
            let thinks =
                *attention == Attention::Startled || now.is_turn_of(figure.turn(), THINK_PERIOD);
            if !thinks && *attention == Attention::Lax {
                return;
            }
            let kind = &stage.content[figure.kind];
            let ai = kind.ai.as_ref().expect("only a monster has a mind");
            let it = Situation { kind, ai, body, walker, acting, stage, crowd, now };
            let mut command = orders.0;
            *attention = mind.decide((&mut command, &mut route), thinks, is_wild, &it);
            orders.set_if_neq(Orders(command));
        },
    );
}
