//! A camera that circles a character.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;

use super::figure::Sitter;
use super::{Preview, Tripod};

/// In radians: for each second of a key, and for each pixel of a drag.
const KEY_TURN: f32 = 1.6;
const DRAG_TURN: f32 = 0.008;
/// A tap moves it as far as this many seconds of holding, however quick the frames.
const TAP: f32 = 0.05;
const FIELD_OF_VIEW: f32 = 35.0;

#[derive(Resource)]
pub struct Orbit {
    /// From the character's front towards its right hand, and above the level, in radians.
    round: f32,
    above: f32,
    /// Multiplies the distance at which it fills the view.
    zoom: f32,
}

impl FromWorld for Orbit {
    fn from_world(world: &mut World) -> Orbit {
        let round = world.resource::<Preview>().angle.unwrap_or(70.0).to_radians();
        Orbit { round, above: 0.22, zoom: 1.0 }
    }
}

pub fn steer(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, wheel): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    (time, sitter): (Res<Time<Real>>, Sitter),
    (mut orbit, mut tripod): (ResMut<Orbit>, ResMut<Tripod>),
) {
    let held = |key| match (keys.just_pressed(key), keys.pressed(key)) {
        (true, _) => TAP,
        (_, true) => time.delta_secs().min(0.25),
        _ => 0.0,
    };
    let axis = |less, more| (held(more) - held(less)) * KEY_TURN;
    let drag = motion.delta * DRAG_TURN * f32::from(buttons.pressed(MouseButton::Left));
    orbit.round += drag.x + axis(KeyCode::KeyD, KeyCode::KeyA);
    orbit.above = (orbit.above + drag.y + axis(KeyCode::KeyS, KeyCode::KeyW)).clamp(-0.05, 1.5);
    let nearer = axis(KeyCode::KeyQ, KeyCode::KeyE) + 0.12 * wheel.delta.y.clamp(-1.0, 1.0);
    orbit.zoom = (orbit.zoom * (-nearer).exp()).clamp(0.15, 5.0);

    let kind = sitter.kind();
    let target = sitter.target();
    let size = kind.height.max(2.0 * kind.radius).max(target.map_or(0.0, |it| it.height));
    let middle = vec3(0.0, 0.55 * size, target.map_or(0.0, |it| it.feet.z / 3.0));
    let turn = Quat::from_rotation_y(-orbit.round) * Quat::from_rotation_x(orbit.above);
    let from = middle + turn * Vec3::NEG_Z * 3.2 * size * orbit.zoom;
    *tripod = Tripod { field_of_view: FIELD_OF_VIEW, ..Tripod::new(from, middle, tripod.time) };
}
