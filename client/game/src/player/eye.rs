//! The camera, which rides in the player's head or over their shoulder.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use ravelin_shared::kit::Deed;

use super::{Gait, Heading, Look, boom, finale};
use crate::convert::ToBevy;
use crate::link::{Begin, Seen, Stage, Step};
use crate::settings::Settings;

/// In metres. The hands are drawn tiny, and just beyond it.
const NEAR: f32 = 0.008;
/// How quickly the eyes catch up with a step or a crouch, and how quickly they fall in death.
const SETTLE_RATE: f32 = 16.0;
const FALL_RATE: f32 = 5.0;
/// Where the eyes of the dead come to rest: metres above the ground, and radians of roll.
const FALLEN: (f32, f32) = (0.35, 0.5);
/// A driver's eyes are at this share of their standing height.
const SEATED: f32 = 0.94;
/// How far a walk lifts the eyes, in metres.
const BOB: f32 = 0.022;
/// The view widens by this share for each walk's worth of speed beyond a walk, up to the second.
const RUSH: (f32, f32) = (0.09, 0.12);
/// How quickly the camera draws back when it has room.
const BOOM_RATE: f32 = 7.0;
/// The hardest jolt turns the view so many radians about X, Y and Z, and lasts so many seconds.
/// It is mostly roll, which leaves the aim true.
const SHAKE: (Vec3, f32) = (Vec3::new(0.014, 0.01, 0.04), 0.6);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(super::gait::plugin)
        .add_systems(Begin, open_eyes)
        .add_systems(Update, (follow_player, focus, smooth_edges).in_set(Step::Place));
}

#[derive(Component, Default)]
pub struct Eye {
    /// Where the player's own eyes are, wherever the camera is.
    pub head: Vec3,
    /// Above the feet. It lags behind a crouch.
    height: f32,
    /// How far the eyes are behind a step up or down.
    lag: f32,
    last_feet: Vec3,
    /// From 0 when alive to 1 when lying on the ground.
    fallen: f32,
    /// From the head to the camera, as the view is turned, and the share of it that is in use.
    boom: (Vec3, f32),
    is_outside: bool,
    /// From 0 to 1, and fading.
    shock: f32,
}

impl Eye {
    /// Whether it is out of the player's head.
    pub fn is_outside(&self) -> bool {
        self.is_outside
    }

    /// Shakes the view, by a strength of up to 1.
    pub fn jolt(&mut self, strength: f32) {
        self.shock = self.shock.max(strength.min(1.0));
    }
}

fn open_eyes(mut commands: Commands, settings: Res<Settings>) {
    let fov = settings.field_of_view.to_radians();
    commands.spawn((
        Eye::default(),
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov, near: NEAR, far: 2000.0, ..default() }),
        settings.quality.antialiasing(),
        // The art is painted in the colours that it should have on screen.
        (Tonemapping::None, DebandDither::Disabled),
        // There is the sun, and at most one flash.
        ClusterConfig::Single,
    ));
}

fn follow_player(
    (stage, seen, look): (Res<Stage>, Res<Seen>, Res<Look>),
    (time, heading, gait, settings): (Res<Time<Real>>, Res<Heading>, Res<Gait>, Res<Settings>),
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
    eye.head = feet + up * (eye.height - eye.lag).lerp(FALLEN.0, eye.fallen);

    eye.shock = (eye.shock - seconds / SHAKE.1).max(0.0);
    eye.jolt((2.5 * seen.wound() / stage.player().hit_points).sqrt());
    for deed in &seen.deeds {
        if let Deed::Fire(volley) = deed {
            eye.jolt(0.22 * stage.content[volley.gun].hold.kick.sqrt() + 0.05);
        }
    }
    let beat = time.elapsed_secs_wrapped() * Vec3::new(47.0, 59.0, 37.0);
    let shake = Quat::from_scaled_axis(beat.map(f32::sin) * SHAKE.0 * eye.shock * eye.shock);
    transform.rotation = look.rotation() * shake;

    eye.is_outside = settings.third_person;
    if let Some(view) = finale::view(&stage, &seen) {
        (eye.is_outside, *transform) = (true, view);
    } else if eye.is_outside {
        let wanted = if heading.yaw.is_some() { boom::DRIVING } else { boom::ON_FOOT };
        eye.boom.0.smooth_nudge(&wanted, BOOM_RATE, seconds);
        let offset = look.rotation() * eye.boom.0;
        let free = boom::free_share(stage.level.solids(player.own.open_doors), eye.head, offset);
        // It comes in at once, or it would be inside the wall for a moment.
        eye.boom.1.smooth_nudge(&free, BOOM_RATE, seconds);
        eye.boom.1 = eye.boom.1.min(free);
        transform.translation = eye.head + offset * eye.boom.1;
    } else {
        eye.boom = (boom::ON_FOOT, 0.0);
        transform.translation =
            eye.head + Vec3::Y * (gait.bob().y * BOB - gait.dip()) * (1.0 - eye.fallen);
        transform.rotate_local_z(FALLEN.1 * eye.fallen);
    }
}

fn smooth_edges(settings: Res<Settings>, eye: Single<Entity, With<Eye>>, mut commands: Commands) {
    if settings.is_changed() {
        commands.entity(*eye).insert(settings.quality.antialiasing());
    }
}

fn focus(
    (settings, gait): (Res<Settings>, Res<Gait>),
    mut projection: Single<&mut Projection, With<Eye>>,
) {
    let rush = ((gait.pace - 1.05) * RUSH.0).clamp(0.0, RUSH.1);
    let fov = settings.field_of_view.to_radians() * (1.0 + rush);
    if let Projection::Perspective(lens) = projection.bypass_change_detection()
        && lens.fov != fov
    {
        lens.fov = fov;
        projection.set_changed();
    }
}
