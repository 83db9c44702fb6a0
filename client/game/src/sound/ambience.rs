//! The sound of the place: wind, the night, dark halls, water and lava, and a bird now and then.

use std::f32::consts::TAU;

use bevy::prelude::*;
use ravelin_shared::content::Maker;
use ravelin_shared::level::{Liquid, Pool};

use super::voice::{Bus, LoopId};
use super::{Cue, Sounds};
use crate::convert::ToBevy;
use crate::effects::Beat;
use crate::landscape::Lighting;
use crate::link::Stage;
use crate::player::Eye;

/// The mean seconds between two calls, by day and by night.
const CALL_GAP: (f32, f32) = (4.0, 22.0);
/// In metres: how far off a call is, at the least and the most.
const CALL_RANGE: (f32, f32) = (12.0, 40.0);
/// Inside a dark place's edge by this many metres, the open air is gone.
const THRESHOLD: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, murmur.in_set(Beat::Answer));
}

fn murmur(
    (stage, lighting, time): (Res<Stage>, Res<Lighting>, Res<Time<Real>>),
    eye: Single<&Eye>,
    mut sounds: Sounds,
) {
    let (plan, head, night) = (&stage.level.plan, eye.head, lighting.darkness);
    let depths = plan.dark.iter().map(|(centre, radius)| radius - head.distance(centre.to_bevy()));
    let indoors = (depths.fold(0.0, f32::max) / THRESHOLD).min(1.0);
    let mut hold = |cue, volume: f32, place| {
        sounds.sound(Maker::Anything, cue, |note| {
            (note.held, note.bus, note.place) = (Some(LoopId(cue as usize)), Bus::Ambience, place);
            note.volume *= volume;
        });
    };
    hold(Cue::Wind, (1.0 - indoors) * 1.0.lerp(0.6, night), None);
    hold(Cue::Night, (1.0 - indoors) * night, None);
    hold(Cue::Dark, indoors, None);
    for (liquid, cue) in [(Liquid::Water, Cue::Water), (Liquid::Lava, Cue::Lava)] {
        let shores =
            plan.pools.iter().filter(|it| it.liquid == liquid).map(|it| nearest_of(it, head));
        if let Some(shore) = shores.min_by(|a, b| a.distance(head).total_cmp(&b.distance(head))) {
            hold(cue, 1.0, Some(shore));
        }
    }

    let (cue, gap) =
        if night < 0.5 { (Cue::DayCall, CALL_GAP.0) } else { (Cue::NightCall, CALL_GAP.1) };
    if fastrand::f32() * gap < time.delta_secs() * (1.0 - indoors) {
        let offset = Vec2::from_angle(fastrand::f32() * TAU)
            * CALL_RANGE.0.lerp(CALL_RANGE.1, fastrand::f32());
        let perch = head + offset.extend(6.0).xzy();
        sounds.sound(Maker::Anything, cue, |note| {
            (note.bus, note.place) = (Bus::Ambience, Some(perch))
        });
    }
}

/// The point of its surface that is nearest the listener.
fn nearest_of(pool: &Pool, head: Vec3) -> Vec3 {
    pool.nearest(glam::Vec2::new(head.x, head.z)).to_bevy()
}
