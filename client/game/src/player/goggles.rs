//! Night vision lights the dark, in green.

use bevy::prelude::*;

use crate::landscape::{Lighting, Lights};
use crate::link::{MatchApp, Seen, Stage};
use crate::palette;

/// How many times further they see through the night's haze.
const REACH: f32 = 2.5;
const WARMING_RATE: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Glow>().add_systems(Update, light_up.in_set(Lights::Goggles));
}

/// From 0 when they are off to 1 when they are warm.
#[derive(Resource, Default)]
struct Glow(f32);

fn light_up(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut lighting: ResMut<Lighting>,
    mut glow: ResMut<Glow>,
) {
    let glow = &mut glow.0;
    let is_on = seen.player.kit.running(&stage.content).any(|power| power.lights);
    glow.smooth_nudge(&f32::from(is_on), WARMING_RATE, time.delta_secs());
    lighting.hues = lighting.hues.mix(palette::NIGHT_VISION, *glow);
    lighting.haze.1 *= 1.0.lerp(REACH, *glow * lighting.darkness);
}
