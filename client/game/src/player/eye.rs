//! The camera, which rides in the player's head.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;

use super::{Heading, Look};
use crate::convert::ToBevy;
use crate::link::{Begin, Seen, Stage, Step};
use crate::settings::Settings;

/// How quickly the eyes catch up with a step or a crouch, and how quickly they fall in death.
const SETTLE_RATE: f32 = 16.0;
const FALL_RATE: f32 = 5.0;
/// Where the eyes of the dead come to rest: metres above the ground, and radians of roll.
const FALLEN: (f32, f32) = (0.35, 0.5);
/// A driver's eyes are at this share of their standing height.
const SEATED: f32 = 0.94;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, open_eyes).add_systems(Update, follow_player.in_set(Step::Place));
}

#[derive(Component, Default)]
pub struct Eye {
    /// Above the feet. It lags behind a crouch.
    height: f32,
    /// How far the eyes are behind a step up or down.
    lag: f32,
    last_feet: Vec3,
    /// From 0 when alive to 1 when lying on the ground.
    fallen: f32,
}

fn open_eyes(mut commands: Commands, settings: Res<Settings>) {
    let fov = settings.field_of_view.to_radians();
    commands.spawn((
        Eye::default(),
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov, near: 0.02, far: 2000.0, ..default() }),
        settings.quality.antialiasing(),
        // The art is painted in the colours that it should have on screen.
        (Tonemapping::None, DebandDither::Disabled),
        // The sun is the only light.
        ClusterConfig::Single,
    ));
}

fn follow_player(
    (stage, seen, look): (Res<Stage>, Res<Seen>, Res<Look>),
    (time, heading): (Res<Time<Real>>, Res<Heading>),
    eye: Single<(&mut Eye, &mut Transform)>,
) {
    let ((mut eye, mut transform), player) = (eye.into_inner(), &seen.player);
    let (feet, rules, seconds) =
        (player.position.to_bevy(), &stage.content.rules, time.delta_secs());
    let share = if player.motion.ride.is_some() { SEATED } else { 1.0 };
    let height = (player.motion.eyes(stage.player()).y - player.motion.position.y) * share;
    if player.own.placings != seen.before.placings {
        *eye = Eye { height, last_feet: feet, ..default() };
    }

    let rise = if player.motion.airborne { 0.0 } else { feet.y - eye.last_feet.y };
    eye.lag = (eye.lag + rise).clamp(-rules.step_height, rules.step_height);
    eye.last_feet = feet;
    eye.lag.smooth_nudge(&0.0, SETTLE_RATE, seconds);
    eye.height.smooth_nudge(&height, SETTLE_RATE, seconds);
    eye.fallen.smooth_nudge(&f32::from(!player.own.is_alive()), FALL_RATE, seconds);

    let up = heading.yaw.map_or(Vec3::Y, |_| heading.lean * Vec3::Y);
    transform.translation = feet + up * (eye.height - eye.lag).lerp(FALLEN.0, eye.fallen);
    transform.rotation = look.rotation() * Quat::from_rotation_z(FALLEN.1 * eye.fallen);
}
