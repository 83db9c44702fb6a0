//! A camera that flies over a level.

use std::f32::consts::FRAC_PI_2;

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;

use super::super::{Preview, Tripod};
use super::Survey;
use crate::convert::ToBevy;
use crate::link::Stage;

/// In radians: for each second of a key, and for each pixel of a drag.
const KEY_TURN: f32 = 1.4;
const DRAG_TURN: f32 = 0.004;
/// A tap moves it as far as this many seconds of holding, however quick the frames.
const TAP: f32 = 0.05;
/// In metres a second at the least, and the seconds that it takes to cross a level.
const SLOWEST: f32 = 3.0;
const CROSSING: f32 = 10.0;
/// From a marker that it visits, in metres.
const DISTANCE: f32 = 9.0;
const FIELD_OF_VIEW: f32 = 55.0;

/// It outlives a reload, so that an edit shows from the same place.
#[derive(Resource, Default)]
pub struct Flight {
    place: Vec3,
    /// In radians: leftwards from north, and up from the horizon.
    yaw: f32,
    pitch: f32,
    /// Doublings of its speed.
    haste: f32,
    visits: usize,
    /// Of the level that it last took in whole.
    size: Option<f32>,
}

impl Flight {
    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn look_at(&mut self, point: Vec3, distance: f32) {
        self.place = point + self.rotation() * Vec3::Z * distance;
    }
}

pub fn steer(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, wheel): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    (time, preview): (Res<Time<Real>>, Res<Preview>),
    (stage, survey): (Res<Stage>, Res<Survey>),
    (mut flight, mut tripod): (ResMut<Flight>, ResMut<Tripod>),
) {
    let (low, high) = stage.level.geometry.bounds();
    let size = low.distance(high);
    // A new scale would leave it in the ground, or far out.
    let is_lost = flight.size.is_none_or(|it| !(0.5..2.0).contains(&(size / it)));
    if is_lost || keys.just_pressed(KeyCode::KeyH) {
        (flight.yaw, flight.pitch) = (preview.angle.unwrap_or(20.0).to_radians(), -0.7);
        flight.size = Some(size);
        // What is near looms larger, so the view is aimed a little under the middle.
        flight.look_at(low.midpoint(high).to_bevy() - Vec3::Y * 0.1 * size, size + 1.0);
    }
    if keys.just_pressed(KeyCode::Tab) && !survey.pins.is_empty() {
        let pin = &survey.pins[flight.visits % survey.pins.len()];
        (flight.visits, flight.pitch) = (flight.visits + 1, -0.3);
        flight.look_at(pin.feet + Vec3::Y, DISTANCE);
    }

    let held = |key| match (keys.just_pressed(key), keys.pressed(key)) {
        (true, _) => TAP,
        (_, true) => time.delta_secs().min(0.25),
        _ => 0.0,
    };
    let axis = |less, more| held(more) - held(less);
    let is_dragged = buttons.any_pressed([MouseButton::Left, MouseButton::Right]);
    let drag = motion.delta * DRAG_TURN * f32::from(is_dragged);
    flight.yaw += axis(KeyCode::ArrowRight, KeyCode::ArrowLeft) * KEY_TURN - drag.x;
    flight.pitch += axis(KeyCode::ArrowDown, KeyCode::ArrowUp) * KEY_TURN - drag.y;
    flight.pitch = flight.pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
    flight.haste = (flight.haste + 0.5 * wheel.delta.y.clamp(-1.0, 1.0)).clamp(-5.0, 3.0);

    let hurry = if keys.pressed(KeyCode::ShiftLeft) { 2.0 } else { 0.0 };
    let speed = SLOWEST.max(size / CROSSING) * (flight.haste + hurry).exp2();
    let ahead = vec3(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    let way = flight.rotation() * ahead + Vec3::Y * axis(KeyCode::KeyQ, KeyCode::KeyE);
    flight.place += way * speed;
    tripod.place = Transform::from_translation(flight.place).with_rotation(flight.rotation());
    tripod.field_of_view = FIELD_OF_VIEW;
}
