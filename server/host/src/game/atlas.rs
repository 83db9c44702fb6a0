//! Where each actor is and what is new of it, in few enough bytes to stay in the cache while every
//! client's view is checked against it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::level::{Cells, Lattice, Level};
use ravelin_shared::protocol::snapshot::NEAR;

const STEPS_PER_METRE: f32 = 4.0;
/// In metres past a limit. The first gives news time to arrive at a client, which is a little ahead
/// of where the server has it. The gap to the second keeps an actor on the edge from coming and going.
const NEAR_MARGINS: [f32; 2] = [1.5, 2.5];
const VIEW_MARGINS: [f32; 2] = [3.0, 4.0];
const CELL_SIDE: f32 = 6.0;

/// A place over the ground, as two signed halves. Those are so small that no square overflows.
#[derive(Clone, Copy, Default)]
pub struct Point(i32);

impl Point {
    #[inline]
    pub fn of(position: Vec3) -> Point {
        const MOST: Vec2 = Vec2::splat((i16::MAX / 2) as f32);
        let steps = (position.xz() * STEPS_PER_METRE).min(MOST).max(-MOST).as_ivec2();
        Point(steps.x << 16 | steps.y & 0xffff)
    }

    #[inline(always)]
    fn steps(self) -> IVec2 {
        IVec2::new(self.0 >> 16, self.0 << 16 >> 16)
    }

    #[inline(always)]
    pub fn square_to(self, other: Point) -> Square {
        Square((self.steps() - other.steps()).length_squared())
    }

    fn in_metres(self) -> Vec2 {
        self.steps().as_vec2() / STEPS_PER_METRE
    }
}

/// The square of a distance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(i32);

impl Square {
    const fn of(metres: f32) -> Square {
        Square((metres * STEPS_PER_METRE * metres * STEPS_PER_METRE) as i32)
    }

    #[inline]
    pub fn metres(self) -> f32 {
        (self.0 as f32).sqrt() / STEPS_PER_METRE
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    Near,
    Far,
}

impl Range {
    pub const BOTH: [Range; 2] = [Range::Near, Range::Far];
    const BEGINS: Square = Square::of(NEAR + NEAR_MARGINS[0]);
    const ENDS: Square = Square::of(NEAR + NEAR_MARGINS[1]);

    pub fn other(self) -> Range {
        Range::BOTH[1 - self as usize]
    }

    /// The range of an actor that has been in this one.
    #[inline(always)]
    pub fn at(self, distance: Square) -> Range {
        let limit = if self == Range::Near { Range::ENDS } else { Range::BEGINS };
        if distance < limit { Range::Near } else { Range::Far }
    }
}

/// What is new of an actor since the last snapshot.
pub mod stir {
    use super::Range;

    /// It has a parcel for that range.
    pub const fn parcel(range: Range) -> u8 {
        1 << range as u8
    }

    /// That parcel has a new track.
    pub const fn renewed(range: Range) -> u8 {
        16 << range as u8
    }

    /// It was not there before, and another may have had its index.
    pub const BORN: u8 = 1 << 2;
    /// Its near track has a speed.
    pub const MOVES: u8 = 1 << 7;
}

/// Two whole words, so that a run of them can be tested in vector registers.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Brief {
    pub point: Point,
    /// From the top: the steps at which it leaves a view in 16 bits, its swerve, and its stir. It is
    /// zero if no actor has this index.
    facts: i32,
}

impl Brief {
    /// In m/s.
    pub const SWERVE_STEP: f32 = 0.125;

    /// `swerve` is how much its velocity has just changed.
    #[inline]
    pub fn new(position: Vec3, seen_from: f32, swerve: f32, stir: u8) -> Brief {
        let leaves_view = ((seen_from + VIEW_MARGINS[1]) * STEPS_PER_METRE) as i16;
        let swerve = (swerve / Brief::SWERVE_STEP) as u8;
        let facts = i32::from(leaves_view) << 16 | i32::from(swerve) << 8 | i32::from(stir);
        Brief { point: Point::of(position), facts }
    }

    #[inline(always)]
    pub fn stir(&self) -> u8 {
        self.facts as u8
    }

    /// In [`Brief::SWERVE_STEP`]s.
    #[inline]
    pub fn swerve(&self) -> u8 {
        (self.facts >> 8) as u8
    }

    #[inline(always)]
    fn leaves_view(&self) -> i32 {
        self.facts >> 16
    }

    #[inline(always)]
    pub fn stays_in_view(&self, distance: Square) -> bool {
        distance.0 < self.leaves_view().pow(2)
    }

    #[inline(always)]
    pub fn comes_into_view(&self, distance: Square) -> bool {
        const GAP: i32 = ((VIEW_MARGINS[1] - VIEW_MARGINS[0]) * STEPS_PER_METRE) as i32;
        distance.0 < (self.leaves_view() - GAP).max(0).pow(2)
    }
}

/// Its lists hold indices of ids.
pub struct Atlas {
    /// By the index of the id.
    pub briefs: Vec<Brief>,
    /// Those that have just appeared from nowhere.
    pub arrivals: Vec<u32>,
    lattice: Lattice,
    cells: Cells<u32>,
    unfiled: Vec<u32>,
    /// The few that are seen from beyond the usual distance.
    landmarks: Vec<u32>,
}

impl Atlas {
    pub fn new(level: &Level) -> Atlas {
        let (briefs, arrivals, cells, unfiled, landmarks) = Default::default();
        let lattice = level.lattice(CELL_SIDE);
        Atlas { briefs, arrivals, lattice, cells, unfiled, landmarks }
    }

    /// Empties it for the next snapshot.
    pub fn begin(&mut self, span: usize) {
        self.briefs.clear();
        self.briefs.resize(span, Brief::default());
        [&mut self.arrivals, &mut self.unfiled, &mut self.landmarks]
            .into_iter()
            .for_each(Vec::clear);
    }

    #[inline]
    pub fn enter(&mut self, index: usize, brief: Brief) {
        const USUAL: i32 = ((Character::VIEW_DISTANCE + VIEW_MARGINS[1]) * STEPS_PER_METRE) as i32;
        self.briefs[index] = brief;
        let list =
            if brief.leaves_view() > USUAL { &mut self.landmarks } else { &mut self.unfiled };
        list.push(index as u32);
    }

    pub fn finish(&mut self) {
        let point = |index: &u32| self.briefs[*index as usize].point.in_metres();
        self.cells.refill(self.lattice, &self.unfiled, point);
    }

    /// Every actor that comes into view of a point, and some more.
    #[inline]
    pub fn around(&self, from: Point) -> impl Iterator<Item = &[u32]> {
        let reach = Character::VIEW_DISTANCE + VIEW_MARGINS[0];
        self.cells.rows_in_circle(from.in_metres(), reach).chain([&self.landmarks[..]])
    }
}
