//! Every actor as of one tick, filed once for all the snapshots of that tick.

use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::time::Tick;
use ravelin_simulation::{Arena, Sight, Simulation};

const CELL_SIDE: f32 = 12.0;

#[derive(Clone, Copy)]
struct Marker {
    id: ActorId,
    point: Vec2,
    seen_from: f32,
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    /// By the index of the id.
    pub sights: Vec<Option<Sight>>,
    lattice: Lattice,
    cells: Cells<Marker>,
    unfiled: Vec<Marker>,
    /// The few that are seen from beyond the usual distance.
    landmarks: Vec<Marker>,
}

impl Vista {
    pub fn new(arena: &Arena) -> Vista {
        let (low, high) = arena.level.geometry.bounds();
        let (lattice, gravity) =
            (Lattice::new(low.xz(), high.xz(), CELL_SIDE), arena.content.rules.gravity);
        let (tick, sights, cells, unfiled, landmarks) = Default::default();
        Vista { tick, gravity, sights, lattice, cells, unfiled, landmarks }
    }

    pub fn refresh(&mut self, simulation: &mut Simulation) {
        self.tick = simulation.now();
        simulation.survey(&mut self.sights);
        self.unfiled.clear();
        self.landmarks.clear();
        for &Sight { id, position, seen_from, .. } in self.sights.iter().flatten() {
            let list = if seen_from > Character::VIEW_DISTANCE {
                &mut self.landmarks
            } else {
                &mut self.unfiled
            };
            list.push(Marker { id, point: position.xz(), seen_from });
        }
        self.cells.refill(self.lattice, &self.unfiled, |marker| marker.point);
    }

    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Sight> {
        self.sights.get(id.index())?.as_ref().filter(|sight| sight.id == id)
    }

    /// Visits the actors around a point, and says of each if it is in view or within `margin` of it.
    ///
    /// The caller does the branching, since a branch on distance alone is hard to predict.
    #[inline]
    pub fn scan(&self, from: Vec2, margin: f32, mut visit: impl FnMut(ActorId, bool)) {
        let nearby = self.cells.around(from, Character::VIEW_DISTANCE + margin);
        nearby.chain(&self.landmarks).for_each(|marker| {
            visit(
                marker.id,
                marker.point.distance_squared(from) <= (marker.seen_from + margin).powi(2),
            );
        });
    }
}
