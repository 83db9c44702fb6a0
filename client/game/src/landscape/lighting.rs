//! Day and night: works out each frame's light from the time, and hands it to the renderer.

use std::f32::consts::PI;

use bevy::light::CascadeShadowConfig;
use bevy::prelude::*;
use ravelin_shared::day::{DUSK, time_of_day};

use crate::convert::ToRules;
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette::{self, Hues};
use crate::player::Eye;
use crate::settings::Settings;

/// The sun and the moon take the same path. A match starts with the sun behind and to the left of
/// a player who has just appeared, so that faces are lit.
const RISING: Vec3 = Vec3::NEG_X;
pub(super) const HIGHEST: Vec3 = Vec3::new(0.0, 0.85, 0.527);
/// Twilight gives way between these shares of the sun's full height, and of the moon's.
const TWILIGHT: (f32, f32) = (0.22, 0.6);
const NIGHTFALL: (f32, f32) = (0.0, 0.5);
/// Light comes from at least this share of the height, or trees and hills would shade everything.
const LOWEST_LIGHT: f32 = 0.42;
/// Under this share it fades, so that shadows do not jump as one gives way to the other.
const SETTING: f32 = 0.08;
/// Where the haze starts, and where it hides everything, in metres.
const DAY_HAZE: (f32, f32) = (40.0, 900.0);
const DAWN_HAZE: (f32, f32) = (15.0, 620.0);
const NIGHT_HAZE: (f32, f32) = (5.0, 700.0);
/// A dark place takes over from the day within this many metres of its edge.
const GLOAMING: f32 = 4.0;
/// Of white light. The hues dim them.
const ILLUMINANCE: f32 = 3150.0;
const AMBIENT_BRIGHTNESS: f32 = 1350.0;

pub(super) fn plugin(app: &mut App) {
    let order = (Lights::Time, Lights::Pools, Lights::Goggles, Lights::Shine);
    app.insert_resource(Lighting::at(0.0))
        .configure_sets(Update, order.chain().in_set(Step::Show))
        .add_observer(add_haze)
        .add_systems(Begin, raise_sun)
        .add_systems(
            Update,
            (
                (tell_time, enter_dark).chain().in_set(Lights::Time),
                (cast_shadows, shine).chain().in_set(Lights::Shine),
            ),
        );
}

/// The time and the place set the [`Lighting`], the next two may change it, and then it is used.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lights {
    Time,
    Pools,
    Goggles,
    Shine,
}

#[derive(Resource)]
pub struct Lighting {
    pub hues: Hues,
    /// Or the moon.
    pub towards_sun: Vec3,
    /// Where its light comes from, which may be higher.
    pub towards_light: Vec3,
    pub is_night: bool,
    /// How much lamps show, from 0 in full day to 1 between dusk and dawn.
    pub firelight: f32,
    /// From 0 until dusk to 1 in full night.
    pub darkness: f32,
    pub haze: (f32, f32),
}

impl Lighting {
    pub(super) fn at(time: f32) -> Lighting {
        let is_night = time >= DUSK;
        let (progress, full, (from, to)) = match is_night {
            true => ((time - DUSK) / (1.0 - DUSK), palette::NIGHT, NIGHTFALL),
            false => (time / DUSK, palette::DAY, TWILIGHT),
        };
        let (height, along) = (progress * PI).sin_cos();
        let share = EaseFunction::SmoothStep.sample_clamped((height - from) / (to - from));
        let darkness = if is_night { share } else { 0.0 };
        let firelight = if is_night { 1.0 } else { 1.0 - share };

        let is_morning = (progress < 0.5) != is_night;
        let mut hues = if is_morning { palette::DAWN } else { palette::DUSK }.mix(full, share);
        let direct = if is_night { full.sunlight } else { hues.sunlight };
        hues.sunlight = Color::BLACK.to_srgba().mix(&direct.into(), fade(height)).into();
        let twilit = if is_morning { DAWN_HAZE } else { DAY_HAZE };
        let haze = thicken(twilit, if is_night { NIGHT_HAZE } else { DAY_HAZE }, share);
        let towards_sun = RISING * along + HIGHEST * height;
        let towards_light = towards_sun + HIGHEST * (1.0 - height) * LOWEST_LIGHT;
        Lighting { hues, towards_sun, towards_light, is_night, darkness, firelight, haze }
    }

    /// Takes it a share of the way to full night.
    fn dim(&mut self, share: f32) {
        let mut night = palette::GLOOM;
        // A sun that is setting casts no more light in here than outside.
        night.sunlight = Color::BLACK.to_srgba().mix(&night.sunlight.into(), self.risen()).into();
        self.hues = self.hues.mix(night, share);
        self.darkness = self.darkness.lerp(1.0, share);
        self.firelight = self.firelight.lerp(1.0, share);
        self.haze = thicken(self.haze, NIGHT_HAZE, share);
    }

    /// From 0 as the sun or the moon touches the horizon to 1 when it is well clear.
    pub fn risen(&self) -> f32 {
        fade(self.towards_sun.y / HIGHEST.y)
    }
}

fn thicken(haze: (f32, f32), to: (f32, f32), share: f32) -> (f32, f32) {
    (haze.0.lerp(to.0, share), haze.1.lerp(to.1, share))
}

fn fade(height: f32) -> f32 {
    (height / SETTING).clamp(0.0, 1.0)
}

fn add_haze(added: On<Add, Eye>, mut commands: Commands) {
    commands.entity(added.entity).insert(DistanceFog::default());
}

fn raise_sun(mut commands: Commands) {
    commands.spawn(DirectionalLight { illuminance: ILLUMINANCE, ..default() });
}

fn cast_shadows(
    settings: Res<Settings>,
    mut sun: Single<(&mut DirectionalLight, &mut CascadeShadowConfig)>,
) {
    if settings.is_changed() || sun.0.is_added() {
        sun.0.shadow_maps_enabled = settings.quality.has_shadows();
        *sun.1 = settings.quality.shadow_cascades();
    }
}

fn tell_time((stage, seen): (Res<Stage>, Res<Seen>), mut lighting: ResMut<Lighting>) {
    let time = time_of_day(seen.moment.tick, &stage.content.rules);
    *lighting = stage.level.plan.sun.map_or(Lighting::at(time), |sun| super::sun::light(sun, time));
}

fn enter_dark(
    stage: Res<Stage>,
    eye: Single<&Transform, With<Eye>>,
    mut lighting: ResMut<Lighting>,
) {
    let share = gloom(&stage.level.plan.dark, eye.translation.to_rules());
    if share > 0.0 {
        lighting.dim(share);
    }
}

/// From 0 outside every dark place to 1 well inside one.
fn gloom(places: &[(glam::Vec3, f32)], point: glam::Vec3) -> f32 {
    let depths = places
        .iter()
        .map(|(centre, radius)| (radius - centre.distance(point)) / GLOAMING.min(radius / 2.0));
    EaseFunction::SmoothStep.sample_clamped(depths.fold(0.0, f32::max))
}

fn shine(
    lighting: Res<Lighting>,
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    (mut ambient, mut clear): (ResMut<GlobalAmbientLight>, ResMut<ClearColor>),
    mut fog: Single<&mut DistanceFog>,
) {
    let ((mut sun, mut transform), hues) = (sun.into_inner(), lighting.hues);
    sun.color = hues.sunlight;
    transform.look_to(-lighting.towards_light, Vec3::Y);
    (ambient.color, ambient.brightness) = (hues.skylight, AMBIENT_BRIGHTNESS);
    (fog.color, clear.0) = (hues.horizon, hues.horizon);
    fog.falloff = FogFalloff::Linear { start: lighting.haze.0, end: lighting.haze.1 };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dark_place_blends_in_within_its_edge() {
        let at = |metres| gloom(&[(glam::Vec3::ZERO, 17.0)], glam::Vec3::X * metres);

        assert_eq!([at(30.0), at(17.0), at(15.0), at(13.0), at(0.0)], [0.0, 0.0, 0.5, 1.0, 1.0]);
    }

    #[test]
    fn the_light_never_jumps() {
        const STEPS: u16 = 5000;
        let colours = |step: u16| {
            let hues = Lighting::at(f32::from(step % STEPS) / f32::from(STEPS)).hues;
            [hues.sunlight, hues.skylight, hues.horizon].map(|it| it.to_srgba().to_vec3())
        };
        for step in 0..STEPS {
            for (before, after) in colours(step).into_iter().zip(colours(step + 1)) {
                assert!(before.distance(after) < 0.03, "at step {step}");
            }
        }
    }
}
