//! The points and actors that a query chooses among.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::Query;
use ravelin_shared::content::brain::{Allegiance, Candidates, Named};

use super::Asker;
use crate::ai::blackboard::Mark;

/// Of each sort. The nearest are kept.
const MOST: usize = 48;
/// Between points at the foot of one wall, in metres.
const WALL_SPACING: f32 = 2.0;

fn is_among(kinds: &[Named], place: u16) -> bool {
    kinds.is_empty() || kinds.iter().any(|kind| kind.place == place)
}

impl Asker<'_> {
    pub(super) fn candidates(&mut self, query: &Query) -> Vec<Mark> {
        let (mut all, Some(around)) = (Vec::new(), self.board.get(query.around)) else {
            return Vec::new();
        };
        let distance = |mark: &Mark| mark.hull.feet.distance_squared(around.hull.feet);
        for sort in &query.candidates {
            let first = all.len();
            self.generate(sort, around, &mut all);
            *self.work += 2 + (all.len() - first) / 4;
            if all.len() > first + MOST {
                all[first..]
                    .select_nth_unstable_by(MOST, |a, b| distance(a).total_cmp(&distance(b)));
                all.truncate(first + MOST);
            }
        }
        all
    }

    fn generate(&mut self, sort: &Candidates, around: Mark, all: &mut Vec<Mark>) {
        let (it, centre) = (self.it, around.hull.feet);
        let mesh = it.stage.mesh_for(it.kind);
        let is_within = |radius: f32, at: Vec3| at.distance_squared(centre) <= radius * radius;
        match sort {
            Candidates::Here => all.push(around),
            Candidates::Ring { radius, count } => {
                let (start, step) = (self.random.f32() * TAU, TAU / f32::from(*count));
                let ways = (0..*count).map(|nth| Yaw::from_radians(start + step * f32::from(nth)));
                let is_own = centre == it.hull.feet;
                let Some(from) = is_own.then_some(it.walker.place).or_else(|| mesh.locate(centre))
                else {
                    return;
                };
                let places = ways.map(|way| mesh.cast(from, way.forward() * *radius).place);
                all.extend(places.map(|place| Mark::place(mesh.feet_at(place))));
                *self.work += 4 * usize::from(*count);
            }
            Candidates::Walls { radius } => {
                for ([from, to], _) in
                    mesh.edges_around(centre, *radius).filter(|(_, is_wall)| *is_wall)
                {
                    let count = (from.distance(to) / WALL_SPACING).ceil();
                    let points =
                        (0..count as u32).map(|nth| from.lerp(to, (nth as f32 + 0.5) / count));
                    all.extend(points.filter(|at| is_within(*radius, *at)).map(Mark::place));
                }
                *self.work += 50;
            }
            Candidates::HideSpots { radius } => {
                let spots = it.stage.landmarks.hide_spots.iter().copied();
                all.extend(spots.filter(|at| is_within(*radius, *at)).map(Mark::place));
            }
            Candidates::Fallen { radius } => {
                let fallen = it.crowd.downed.iter().copied();
                all.extend(fallen.filter(|at| is_within(*radius, *at)).map(Mark::place));
            }
            Candidates::Pickups { radius, kinds } => {
                let near = self.supplies.around(centre.xz(), *radius).filter(|supply| {
                    supply.loose.is_none()
                        && is_among(kinds, supply.item.0)
                        && is_within(*radius, supply.position)
                });
                all.extend(near.map(|supply| Mark::item(supply.id, supply.position)));
            }
            Candidates::Characters { radius, side, kinds } => {
                let own = it.kind.side;
                let side = if *side == Allegiance::Comrades { own } else { own.enemy() };
                let near = it.crowd.around(side, centre, *radius).filter(|other| {
                    is_among(kinds, other.kind.0)
                        && other.id != it.id
                        && is_within(*radius, other.hull.feet)
                });
                all.extend(near.map(Mark::of));
            }
        }
    }
}
