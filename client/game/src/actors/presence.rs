//! Actors grow into view, so that none pops up.

use bevy::prelude::*;

use crate::convert::ToBevy;
use crate::link::{Seen, Step};

/// An actor shrinks to nothing over this many metres, on each side of the edge of view.
const FRINGE: f32 = 3.0;
/// In seconds.
const GROWING: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, age.in_set(Step::Control));
}

/// Seconds since it came into view.
#[derive(Component, Default)]
pub struct Presence(f32);

impl Presence {
    /// As a share of its full size.
    pub fn size(&self, position: Vec3, seen: &Seen, seen_from: f32) -> f32 {
        let distance = position.xz().distance(seen.player.position.to_bevy().xz());
        let nearness = (seen_from + FRINGE - distance) / (2.0 * FRINGE);
        // Bevy cannot light a mesh of no size at all.
        EaseFunction::QuadraticOut.sample_clamped(nearness.min(self.0 / GROWING)).max(1e-3)
    }
}

fn age(time: Res<Time<Real>>, mut actors: Query<&mut Presence>) {
    for mut presence in &mut actors {
        presence.0 += time.delta_secs();
    }
}
