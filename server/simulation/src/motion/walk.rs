//! Moves AI over the navigation mesh.
//!
//! A walker that keeps its command takes the same step until it leaves its face or its floor, so
//! on most ticks moving is one addition.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::angle::lift;
use ravelin_shared::cache::Conveyor;
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::Character;
use ravelin_shared::movement::Motion;
use ravelin_shared::navigation::Place;
use ravelin_shared::time::TICK_SECONDS;

use super::Pushed;
use crate::Stage;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::threads::batches;
use crate::travel::Route;

/// The furthest that it goes without a look at the floor, in metres. A stair may lie on that floor.
const MAX_COAST: f32 = 0.5;
/// Within this gap from a door, in metres, every step is checked against it.
const DOOR_MARGIN: f32 = 0.1;

#[derive(Component)]
#[require(Route)]
pub struct Walker {
    pub place: Place,
    /// Multiplies its speed.
    pub boost: f32,
    /// What the step was worked out from.
    intent: Intent,
    /// The velocity that it would have alone.
    wish: Vec2,
    step: Vec3,
    /// How many more times the step can be taken on this floor, and on this face.
    coast: u8,
    on_face: u8,
}

/// The bits of the command's movement, yaw and gait, of the boost and the swerve, and of the push.
/// Every walker compares them on every tick, which is quickest in whole words.
#[derive(Clone, Copy, Default, PartialEq)]
struct Intent([u64; 3]);

impl Intent {
    #[inline]
    fn of(command: &Command, boost: f32, pushed: &Pushed) -> Intent {
        let gait = command.buttons.0 & (Buttons::SPRINT.0 | Buttons::CROUCH.0);
        let movement = u16::from_le_bytes(command.movement.to_array().map(i8::cast_unsigned));
        let word = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        Intent([
            word(u32::from(movement) | u32::from(command.yaw.0) << 16, gait.into()),
            word(boost.to_bits(), pushed.swerve.effect().into()),
            word(pushed.speed.x.to_bits(), pushed.speed.y.to_bits()),
        ])
    }
}

const _: () = assert!(size_of::<Walker>() <= 64);

impl Walker {
    pub fn at(place: Place) -> Walker {
        Walker {
            place,
            boost: 1.0,
            intent: Default::default(),
            wish: Vec2::ZERO,
            step: Vec3::ZERO,
            coast: 0,
            on_face: 0,
        }
    }

    pub(super) fn wish(&self) -> Vec2 {
        self.wish
    }

    /// Working out a heading takes a sine, and most new steps keep the old one.
    fn heed(&mut self, intent: Intent, command: &Command, kind: &Character) {
        let [old, new] = [self.intent, intent].map(|Intent(words)| (words[0], words[1] as u32));
        if old != new {
            let is_crouched = command.buttons.has(Buttons::CROUCH);
            self.wish =
                command.heading() * kind.speed_with(command.buttons, is_crouched) * self.boost;
        }
        self.intent = intent;
    }

    #[inline(never)]
    fn stride(
        &mut self,
        motion: &mut Motion,
        command: &Command,
        push: Pushed,
        kind: &Character,
        stage: &Stage,
    ) {
        motion.crouched = command.buttons.has(Buttons::CROUCH);
        self.heed(Intent::of(command, self.boost, &push), command, kind);
        let speed = push.swerve.steer(self.wish) + push.speed;
        let knockback = motion.take_knockback();
        let (from, travel) = (self.place.point, (speed + knockback) * TICK_SECONDS);
        let mesh = stage.mesh_for(kind);
        // Any door may have closed by the time that it is reached.
        let doors = stage.level.plan.doors.iter().map(|door| door.distance_to(motion.position));
        let room = doors.fold(f32::INFINITY, f32::min) - kind.radius - DOOR_MARGIN;
        let steps = mesh.steps_within(self.place, travel).min(room / travel.length());
        if steps >= 1.0 {
            self.place.point += travel;
            self.on_face = if knockback == Vec2::ZERO { (steps - 1.0) as u8 } else { 0 };
            return self.find_floor(motion, speed, stage);
        }

        let allowed = stage
            .solids()
            .closed_doors()
            .fold(travel, |step, door| door.limit(motion.position, step, kind.radius));
        self.place = mesh.slide(self.place, allowed);
        let (point, went_straight) = (self.place.point, self.place.point == from + travel);
        let speed = if went_straight { speed } else { (point - from) / TICK_SECONDS };
        let steps = mesh.steps_within(self.place, travel).min(room / travel.length() - 1.0);
        self.on_face = if went_straight && knockback == Vec2::ZERO { steps as u8 } else { 0 };
        self.find_floor(motion, speed, stage);
    }

    #[inline(never)]
    fn find_floor(&mut self, motion: &mut Motion, speed: Vec2, stage: &Stage) {
        let (point, step) = (self.place.point, speed * TICK_SECONDS);
        let climb =
            stage.content.rules.step_height + MAX_COAST + point.distance(motion.position.xz());
        let floor = stage.mesh.floors.under(lift(point, motion.position.y), climb);
        motion.position = lift(point, floor.map_or(motion.position.y, |(_, height)| height));
        motion.velocity = lift(speed, floor.map_or(0.0, |(floor, _)| floor.slope().dot(speed)));
        self.step = motion.velocity * TICK_SECONDS;
        self.coast = floor.map_or(0, |(floor, _)| {
            floor.steps_within(point, step).min(MAX_COAST / step.length()) as u8
        });
    }
}

/// A walker that cannot just repeat its last step.
struct Errant<'a> {
    kind: &'a Character,
    command: &'a Command,
    pushed: &'a Pushed,
    walker: &'a mut Walker,
    motion: &'a mut Motion,
    /// It has only left its floor.
    is_steady: bool,
}

impl Errant<'_> {
    #[inline]
    fn advance(self, stage: &Stage) {
        let Errant { kind, command, pushed, walker, motion, is_steady } = self;
        if is_steady {
            walker.on_face -= 1;
            walker.place.point += walker.step.xz();
            walker.find_floor(motion, motion.velocity.xz(), stage);
        } else {
            walker.stride(motion, command, *pushed, kind, stage);
        }
    }
}

pub fn walk(
    stage: Res<Stage>,
    mut walkers: Query<(&Figure, &Orders, &Pushed, &mut Walker, &mut Body), Without<Dead>>,
) {
    let (stage, floors) = (&*stage, &stage.mesh.floors);
    let prepare = |it: &Errant| floors.warm(it.walker.place.point + it.walker.step.xz());
    walkers.par_iter_mut().batching_strategy(batches()).for_each_init(
        || Conveyor::new(prepare, |it: Errant| it.advance(stage)),
        |errant, (figure, Orders(command), pushed, walker, body)| {
            let (walker, motion) = (walker.into_inner(), &mut body.into_inner().0);
            let is_steady = walker.on_face > 0
                && walker.intent == Intent::of(command, walker.boost, pushed)
                && motion.knockback == Vec2::ZERO;
            if is_steady && walker.coast > 0 {
                (walker.on_face, walker.coast) = (walker.on_face - 1, walker.coast - 1);
                walker.place.point += walker.step.xz();
                motion.position += walker.step;
                return;
            }
            let kind = &stage.content[figure.kind];
            floors.warm_index(walker.place.point + walker.step.xz());
            if !is_steady {
                stage.mesh_for(kind).warm(walker.place);
            }
            errant.push(Errant { kind, command, pushed, walker, motion, is_steady });
        },
    );
}
