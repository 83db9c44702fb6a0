//! The tracks that clients are sent. They are worked out once, for all clients.
//!
//! A client carries each actor on along its last track. The server does the same, and makes a new
//! track when the two have drifted further apart than the eye would forgive. That depends on the
//! distance, so each actor has a track for each of three ranges.

use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::protocol::snapshot::{NEAR, SNAPSHOT_INTERVAL};
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::Tick;
use ravelin_simulation::{Arena, Sight, Simulation};

/// Where the near and the middle range end, in metres. A client is a little ahead of where the
/// server has it, so the first reaches a little further than it must.
const RANGES: [f32; 2] = [NEAR + 2.0, 40.0];
/// For each range, how far off an actor may be: in metres, and in steps of its facing.
const TOLERANCES: [(f32, u8); 3] = [(0.055, 2), (0.21, 5), (0.25, 7)];
/// While its near track holds, an actor's others are checked only this often.
const RECHECK_PERIOD: usize = 4;
/// An actor that is this far off its track, in metres, was put there.
const LEAP: f32 = 4.0;
const CELL_SIDE: f32 = 12.0;

/// Near, middle or far.
#[derive(Clone, Copy, PartialEq)]
pub struct Range(usize);

impl Range {
    pub const NEAR: Range = Range(0);

    #[inline]
    pub fn at(distance_squared: f32) -> Range {
        Range(RANGES.iter().map(|end| usize::from(distance_squared > end * end)).sum())
    }

    pub fn tolerance(self) -> f32 {
        TOLERANCES[self.0].0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Marker {
    pub id: ActorId,
    pub point: Vec2,
    /// Negative if no actor has this index.
    pub seen_from: f32,
}

impl Marker {
    /// Whether it is in view from a distance, or within `margin` of being so.
    #[inline]
    pub fn is_seen(&self, distance_squared: f32, margin: f32) -> bool {
        distance_squared <= (self.seen_from + margin) * (self.seen_from + margin).abs()
    }
}

/// What is read of an actor for every client that has it in view. It is half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Brief {
    pub marker: Marker,
    revisions: [Tick; 3],
    pub is_moving: bool,
}

impl Brief {
    /// When the track for a range was made. Two that were made on one tick are the same.
    #[inline]
    pub fn revision(&self, range: Range) -> Tick {
        self.revisions[range.0]
    }
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    /// By the index of the id, as are the next two.
    sights: Vec<Option<Sight>>,
    pub briefs: Vec<Brief>,
    tracks: [Vec<Option<Track>>; 3],
    /// Those that have appeared from nowhere within the last snapshot interval, and when.
    arrivals: Vec<(ActorId, Tick)>,
    refreshes: usize,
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
        let (tick, sights, briefs, tracks, arrivals, cells, unfiled, landmarks) =
            Default::default();
        Vista {
            tick,
            gravity,
            sights,
            briefs,
            tracks,
            arrivals,
            refreshes: 0,
            lattice,
            cells,
            unfiled,
            landmarks,
        }
    }

    pub fn refresh(&mut self, simulation: &mut Simulation) {
        (self.tick, self.refreshes) = (simulation.now(), self.refreshes.wrapping_add(1));
        simulation.survey(&mut self.sights);
        self.briefs.resize(self.sights.len(), Brief::default());
        self.tracks.iter_mut().for_each(|tracks| tracks.resize(self.sights.len(), None));
        self.arrivals.retain(|(_, tick)| !self.tick.has_reached(*tick + SNAPSHOT_INTERVAL));
        self.unfiled.clear();
        self.landmarks.clear();
        for index in 0..self.sights.len() {
            let Some(sight) = self.sights[index].take() else {
                self.briefs[index].marker.seen_from = f32::NEG_INFINITY;
                continue;
            };
            self.revise(&sight);
            let marker =
                Marker { id: sight.id, point: sight.position.xz(), seen_from: sight.seen_from };
            self.briefs[index].marker = marker;
            let is_landmark = sight.seen_from > Character::VIEW_DISTANCE;
            if is_landmark { &mut self.landmarks } else { &mut self.unfiled }.push(marker);
        }
        self.cells.refill(self.lattice, &self.unfiled, |marker| marker.point);
    }

    /// A new track for one range serves the nearer ones too.
    #[inline]
    fn revise(&mut self, sight: &Sight) {
        let index = sight.id.index();
        let known =
            |range: usize| self.tracks[range][index].as_ref().filter(|track| track.id == sight.id);
        let is_off = |range: usize| {
            known(range).is_none_or(|track| self.strays(track, sight, TOLERANCES[range]))
        };
        let near_is_off = match known(0) {
            Some(track) => self.strays(track, sight, TOLERANCES[0]),
            None => true,
        };
        if !near_is_off && !self.refreshes.wrapping_add(index).is_multiple_of(RECHECK_PERIOD) {
            return;
        }
        let Some(furthest) =
            [2, 1].into_iter().find(|range| is_off(*range)).or(near_is_off.then_some(0))
        else {
            return;
        };
        if furthest == 2 && known(0).is_none_or(|track| self.drift(track, sight) > LEAP * LEAP) {
            self.arrivals.push((sight.id, self.tick));
        }
        let track =
            Track::new(sight.id, sight.kind, self.tick, sight.position, sight.velocity, sight.look)
                .with(sight.gear);
        self.briefs[index].is_moving = track.is_moving();
        for range in 0..=furthest {
            (self.tracks[range][index], self.briefs[index].revisions[range]) =
                (Some(track), self.tick);
        }
    }

    /// Squared.
    #[inline(always)]
    fn drift(&self, track: &Track, sight: &Sight) -> f32 {
        track.position_at(self.tick, self.gravity).distance_squared(sight.position)
    }

    #[inline(always)]
    fn strays(&self, track: &Track, sight: &Sight, (metres, steps): (f32, u8)) -> bool {
        (self.drift(track, sight) >= metres * metres)
            | sight.look.differs_from(&track.look, steps)
            | (sight.gear != track.gear)
    }

    #[inline]
    pub fn track(&self, id: ActorId, range: Range) -> Option<Track> {
        self.tracks[range.0][id.index()]
    }

    pub fn arrivals(&self) -> impl Iterator<Item = &Marker> {
        self.arrivals.iter().map(|(id, _)| &self.briefs[id.index()].marker)
    }

    /// Every actor that is in view from a point or within `margin` of that, and some more.
    #[inline]
    pub fn around(&self, from: Vec2, margin: f32) -> impl Iterator<Item = &Marker> {
        self.cells.around(from, Character::VIEW_DISTANCE + margin).chain(&self.landmarks)
    }
}
