//! Every actor as of one tick, filed once for all the snapshots of that tick.

use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::Tick;
use ravelin_simulation::{Arena, Sight, Simulation};

const CELL_SIDE: f32 = 12.0;
/// An actor that is this far from where it was last filed, in metres, was put there.
const LEAP: f32 = 4.0;

/// What is read of an actor for every client that has it in view. It is half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Brief {
    pub position: Vec3,
    pub id: ActorId,
    pub look: Look,
    /// Zero if no actor has this index.
    pub seen_from: f32,
    appeared: Tick,
}

#[derive(Clone, Copy)]
pub struct Marker {
    pub id: ActorId,
    pub point: Vec2,
    pub seen_from: f32,
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    /// By the index of the id, as is the next.
    pub sights: Vec<Option<Sight>>,
    pub briefs: Vec<Brief>,
    /// Those that have appeared from nowhere within the last snapshot interval.
    pub arrivals: Vec<Marker>,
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
        let (tick, sights, briefs, arrivals, cells, unfiled, landmarks) = Default::default();
        Vista { tick, gravity, sights, briefs, arrivals, lattice, cells, unfiled, landmarks }
    }

    pub fn refresh(&mut self, simulation: &mut Simulation) {
        self.tick = simulation.now();
        simulation.survey(&mut self.sights);
        self.briefs.resize(self.sights.len(), Brief::default());
        for list in [&mut self.unfiled, &mut self.landmarks, &mut self.arrivals] {
            list.clear();
        }
        for (brief, sight) in self.briefs.iter_mut().zip(&self.sights) {
            let &Some(Sight { id, position, look, seen_from, .. }) = sight else {
                brief.seen_from = 0.0;
                continue;
            };
            let was_here = brief.id == id
                && brief.seen_from > 0.0
                && brief.position.distance_squared(position) < LEAP * LEAP;
            let appeared = if was_here { brief.appeared } else { self.tick };
            *brief = Brief { position, id, look, seen_from, appeared };

            let marker = Marker { id, point: position.xz(), seen_from };
            let is_landmark = seen_from > Character::VIEW_DISTANCE;
            if is_landmark { &mut self.landmarks } else { &mut self.unfiled }.push(marker);
            if !self.tick.has_reached(appeared + SNAPSHOT_INTERVAL) {
                self.arrivals.push(marker);
            }
        }
        self.cells.refill(self.lattice, &self.unfiled, |marker| marker.point);
    }

    /// Of an actor that is there.
    #[inline]
    pub fn track(&self, id: ActorId) -> Option<Track> {
        let sight = self.sights[id.index()].as_ref()?;
        Some(Track::new(id, sight.kind, self.tick, sight.position, sight.velocity, sight.look))
    }

    /// Every actor that is in view from a point or within `margin` of that, and some more.
    #[inline]
    pub fn around(&self, from: Vec2, margin: f32) -> impl Iterator<Item = &Marker> {
        self.cells.around(from, Character::VIEW_DISTANCE + margin).chain(&self.landmarks)
    }
}
