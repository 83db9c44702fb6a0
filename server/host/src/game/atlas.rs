//! Where each actor is and which of its tracks hold, in few enough bytes to stay in the cache while
//! every client's view is checked against it.

use glam::{I16Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::{Cells, Lattice, Level};
use ravelin_shared::protocol::snapshot::{NEAR, SNAPSHOT_INTERVAL};
use ravelin_shared::time::{Tick, Ticks};
use ravelin_simulation::Sight;

use super::archive::Revision;

const STEPS_PER_METRE: f32 = 4.0;
/// Where the near and the middle range end. A client is a little ahead of where the server has it,
/// so the first reaches a little further than it must.
const RANGES: [Square; 2] = [Square::of(NEAR + 2.0), Square::of(40.0)];
/// In metres past an actor's view distance. The first gives news time to arrive, and the gap to
/// the second keeps an actor on the edge from coming and going.
const ENTER_MARGIN: f32 = 4.0;
const LEAVE_MARGIN: f32 = 5.0;
const CELL_SIDE: f32 = 12.0;
const FILING_PERIOD: Ticks = Ticks(3);

/// A place over the ground.
#[derive(Clone, Copy, Default)]
pub struct Point(I16Vec2);

impl Point {
    #[inline]
    pub fn of(position: Vec3) -> Point {
        Point((position.xz() * STEPS_PER_METRE).as_i16vec2())
    }

    #[inline]
    pub fn square_to(self, other: Point) -> Square {
        let offset = self.0.saturating_sub(other.0).as_ivec2();
        Square((offset * offset).as_uvec2().element_sum())
    }

    fn in_metres(self) -> glam::Vec2 {
        self.0.as_vec2() / STEPS_PER_METRE
    }
}

/// The square of a distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u32);

impl Square {
    pub const ANY: Square = Square(u32::MAX);

    pub const fn of(metres: f32) -> Square {
        Square((metres * STEPS_PER_METRE * metres * STEPS_PER_METRE) as u32)
    }

    pub fn metres(self) -> f32 {
        (self.0 as f32).sqrt() / STEPS_PER_METRE
    }
}

/// Near, middle or far.
#[derive(Clone, Copy, PartialEq)]
pub struct Range(u8);

impl Range {
    pub const NEAR: Range = Range(0);

    #[inline]
    pub fn at(distance: Square) -> Range {
        Range(u8::from(distance > RANGES[0]) + u8::from(distance > RANGES[1]))
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0).min(2)
    }
}

/// Reasons to look at an actor again. The lowest bits are for a new track in each range.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stir(pub u8);

impl Stir {
    pub const RANGE_BITS: u8 = 3;

    #[inline]
    pub fn in_range(range: Range) -> Stir {
        Stir(1 << range.0)
    }
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Brief {
    pub id: ActorId,
    pub point: Point,
    /// In steps. It is zero if no actor has this index.
    leaves_view: u16,
    revisions: [Revision; 3],
}

impl Brief {
    pub fn new(sight: &Sight, revision: Revision) -> Brief {
        let leaves_view = ((sight.seen_from + LEAVE_MARGIN) * STEPS_PER_METRE) as u16;
        Brief {
            id: sight.id,
            point: Point::of(sight.position),
            leaves_view,
            revisions: [revision; 3],
        }
    }

    #[inline]
    pub fn revision(&self, range: Range) -> Revision {
        self.revisions[range.index()]
    }

    #[inline]
    pub fn stays_in_view(&self, distance: Square) -> bool {
        distance.0 < u32::from(self.leaves_view).pow(2)
    }

    #[inline]
    pub fn comes_into_view(&self, distance: Square) -> bool {
        const GAP: u16 = ((LEAVE_MARGIN - ENTER_MARGIN) * STEPS_PER_METRE) as u16;
        distance.0 < u32::from(self.leaves_view.saturating_sub(GAP)).pow(2)
    }
}

pub struct Atlas {
    tick: Tick,
    /// By the index of the id.
    pub briefs: Vec<Brief>,
    /// Likewise, for the clients of this tick and of the next ones: what is new since their last turn.
    stirs: [Vec<Stir>; SNAPSHOT_INTERVAL.0 as usize],
    /// Those that have appeared from nowhere so lately that a client or the cells may lack them.
    arrivals: Vec<(Brief, Tick)>,
    lattice: Lattice,
    filed: Option<Tick>,
    cells: Cells<Brief>,
    unfiled: Vec<Brief>,
    /// The few that are seen from beyond the usual distance.
    landmarks: Vec<Brief>,
}

impl Atlas {
    pub fn new(level: &Level) -> Atlas {
        let (tick, briefs, stirs, arrivals, filed, cells, unfiled, landmarks) = Default::default();
        let lattice = level.lattice(CELL_SIDE);
        Atlas { tick, briefs, stirs, arrivals, lattice, filed, cells, unfiled, landmarks }
    }

    pub fn begin(&mut self, tick: Tick, span: usize) {
        let (id, point) = Default::default();
        self.tick = tick;
        self.briefs
            .resize(span, Brief { id, point, leaves_view: 0, revisions: [Revision::FIRST; 3] });
        self.stirs[0].clear();
        self.stirs.rotate_left(1);
        self.stirs.iter_mut().for_each(|stirs| stirs.resize(span, Stir::default()));
        self.arrivals
            .retain(|(_, at)| !tick.has_reached(*at + SNAPSHOT_INTERVAL.max(FILING_PERIOD)));
    }

    pub fn erase(&mut self, index: usize) {
        self.briefs[index].leaves_view = 0;
        self.stir(index, 2);
    }

    #[inline]
    fn stir(&mut self, index: usize, furthest: usize) {
        self.stirs.iter_mut().for_each(|stirs| stirs[index].0 |= (2 << furthest) - 1);
    }

    /// By the index of the id: which tracks are new since a snapshot interval ago.
    pub fn stirs(&self) -> &[Stir] {
        &self.stirs[0]
    }

    #[inline]
    pub fn holds(&self, id: ActorId) -> bool {
        let brief = &self.briefs[id.index()];
        (brief.id == id) & (brief.leaves_view != 0)
    }

    #[inline]
    pub fn follow(&mut self, sight: &Sight) {
        self.briefs[sight.id.index()].point = Point::of(sight.position);
    }

    /// The ranges past `furthest` keep their tracks.
    #[inline]
    pub fn enter(&mut self, mut brief: Brief, furthest: usize, has_arrived: bool) {
        let old = &mut self.briefs[brief.id.index()];
        for range in 1..3 {
            brief.revisions[range] = if range > furthest { &*old } else { &brief }.revisions[range];
        }
        *old = brief;
        self.stir(brief.id.index(), furthest);
        self.arrivals.extend(has_arrived.then_some((brief, self.tick)));
    }

    pub fn finish(&mut self) {
        if self.filed.is_some_and(|at| !self.tick.has_reached(at + FILING_PERIOD)) {
            return;
        }
        self.filed = Some(self.tick);
        let usual = ((Character::VIEW_DISTANCE + LEAVE_MARGIN) * STEPS_PER_METRE) as u16;
        self.unfiled.clear();
        self.landmarks.clear();
        for brief in self.briefs.iter().filter(|brief| brief.leaves_view != 0) {
            if brief.leaves_view > usual { &mut self.landmarks } else { &mut self.unfiled }
                .push(*brief);
        }
        self.cells.refill(self.lattice, &self.unfiled, |brief| brief.point.in_metres());
    }

    /// As they were when they arrived.
    pub fn arrivals(&self) -> impl Iterator<Item = &Brief> {
        self.arrivals.iter().map(|(brief, _)| brief)
    }

    /// Every actor that had come into view of a point when they were last filed, and some more.
    #[inline]
    pub fn around(&self, from: Point) -> impl Iterator<Item = &[Brief]> {
        let rows =
            self.cells.rows_in_circle(from.in_metres(), Character::VIEW_DISTANCE + ENTER_MARGIN);
        rows.chain([&self.landmarks[..]])
    }
}
