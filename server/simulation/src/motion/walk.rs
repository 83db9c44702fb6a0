//! Moves monsters over the navigation mesh.
//!
//! A walker that keeps its command takes the same step until it leaves its face or its floor, so
//! on most ticks moving is one addition.

use bevy_ecs::prelude::*;
use glam::{I8Vec2, Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::Character;
use ravelin_shared::movement::Motion;
use ravelin_shared::navigation::Place;
use ravelin_shared::time::TICK_SECONDS;

use super::Pushed;
use crate::Stage;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::travel::Route;

/// The furthest that it goes without a look at the floor, in metres. A stair may lie on that floor.
const MAX_COAST: f32 = 0.5;

#[derive(Component)]
#[require(Route)]
pub struct Walker {
    pub place: Place,
    /// Multiplies its speed.
    pub boost: f32,
    /// What the step was worked out from.
    intent: (I8Vec2, Yaw, Buttons, f32, Pushed),
    step: Vec3,
    /// How many more times the step can be taken on this floor, and on this face.
    coast: u8,
    on_face: u8,
}

impl Walker {
    pub fn at(place: Place) -> Walker {
        Walker {
            place,
            boost: 1.0,
            intent: Default::default(),
            step: Vec3::ZERO,
            coast: 0,
            on_face: 0,
        }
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
        let pace = kind.speed_with(command.buttons, motion.crouched) * self.boost;
        let speed = command.heading() * pace * (1.0 - push.hindrance) + push.speed;
        let knockback = motion.take_knockback();
        let (from, travel) = (self.place.point, (speed + knockback) * TICK_SECONDS);
        let allowed = stage
            .solids()
            .closed_doors()
            .fold(travel, |step, door| door.limit(motion.position, step, kind.radius));
        self.place = stage.mesh.slide(self.place, allowed);

        let (point, went_straight) = (self.place.point, self.place.point == from + travel);
        let speed = if went_straight { speed } else { (point - from) / TICK_SECONDS };
        let steps = stage.mesh.steps_within(self.place, speed * TICK_SECONDS);
        // Any door may have closed by the time that it is reached.
        let doors = stage
            .level
            .plan
            .doors
            .iter()
            .map(|door| door.distance_to(motion.position) - kind.radius - 0.1);
        let steps =
            doors.fold(steps, |steps, room| steps.min(room / (speed * TICK_SECONDS).length()));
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

pub fn walk(
    stage: Res<Stage>,
    mut walkers: Query<(&Figure, &Orders, &Pushed, &mut Walker, &mut Body), Without<Dead>>,
) {
    walkers.par_iter_mut().for_each(|(figure, Orders(command), pushed, mut walker, mut body)| {
        let (walker, motion) =
            (walker.bypass_change_detection(), &mut body.bypass_change_detection().0);
        let gait = Buttons::SPRINT | Buttons::CROUCH;
        let intent = (
            command.movement,
            command.yaw,
            Buttons(command.buttons.0 & gait.0),
            walker.boost,
            *pushed,
        );
        if walker.on_face == 0 || walker.intent != intent || motion.knockback != Vec2::ZERO {
            walker.intent = intent;
            return walker.stride(motion, command, *pushed, &stage.content[figure.kind], &stage);
        }
        walker.on_face -= 1;
        walker.place.point += walker.step.xz();
        if walker.coast == 0 {
            return walker.find_floor(motion, motion.velocity.xz(), &stage);
        }
        walker.coast -= 1;
        motion.position += walker.step;
    });
}
