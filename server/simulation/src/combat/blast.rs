//! An explosion hurts less with distance, and not at all behind a wall.

use glam::Vec3;
use ravelin_shared::content::{Blast, Side};
use ravelin_shared::ids::ActorId;

use super::{Hit, exposed_to};
use crate::Stage;
use crate::crowd::Crowd;

pub fn hits(
    blast: Blast,
    centre: Vec3,
    (owner, side): (ActorId, Side),
    (stage, crowd): (&Stage, &Crowd),
) -> impl Iterator<Item = Hit> {
    let near = exposed_to(side, &stage.content.rules)
        .flat_map(move |side| crowd.around(side, centre, blast.radius));
    near.filter_map(move |victim| {
        let share = 1.0 - victim.hull.gap_to_point(centre).max(0.0) / blast.radius;
        let is_hit = share > 0.0 && stage.solids().is_clear(centre, victim.hull.middle());
        is_hit.then(|| Hit::from_attack(victim.id, owner, centre, blast.damage * share))
    })
}
