//! One triangle of a mesh.

use std::num::NonZeroU32;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::angle::lift;
use crate::level::{DoorId, Floors, OpenDoors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceId(NonZeroU32);

impl FaceId {
    pub(super) fn new(index: usize) -> FaceId {
        FaceId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Edge `i` runs from corner `i` to the next, with the inside on its left. It fills one cache line.
#[repr(align(64))]
pub(super) struct Face {
    pub corners: [Vec2; 3],
    pub neighbours: [Option<FaceId>; 3],
    /// Which of the neighbour's edges each edge is.
    pub twins: [u8; 3],
    /// The door that stands on each edge.
    pub doors: [Option<DoorId>; 3],
    /// The corners that a shortest path can bend round.
    pub juts: [bool; 3],
    /// Rough. [`Floors`] has the real ones.
    pub heights: Vec3,
    /// Faces that are joined with every door closed share it.
    pub zone: u32,
}

const _: () = assert!(size_of::<Face>() == 64);

impl Face {
    /// On its own, whichever way round its corners are given.
    pub fn new([a, b, c]: [Vec3; 3]) -> Face {
        let corners = if (b - a).xz().perp_dot((c - a).xz()) < 0.0 { [a, c, b] } else { [a, b, c] };
        Face {
            corners: corners.map(Vec3::xz),
            neighbours: [None; 3],
            twins: [0; 3],
            doors: [None; 3],
            juts: [false; 3],
            heights: corners.map(|corner| corner.y).into(),
            zone: 0,
        }
    }

    pub fn edge(&self, index: usize) -> (Vec2, Vec2) {
        (self.corners[index], self.corners[(index + 1) % 3])
    }

    pub fn area(&self) -> f32 {
        let [a, b, c] = self.corners;
        (b - a).perp_dot(c - a) / 2.0
    }

    pub fn centre(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / 3.0
    }

    /// The face across an edge, unless a wall or a closed door is there.
    #[inline]
    pub fn beyond(&self, edge: usize, open: OpenDoors) -> Option<FaceId> {
        self.neighbours[edge].filter(|_| self.doors[edge].is_none_or(|door| open.has(door)))
    }

    /// Each corner's weight at a point. One is negative outside.
    pub fn weights(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (2.0 * self.area())
    }

    pub fn feet_at(&self, point: Vec2, floors: &Floors) -> Vec3 {
        ground_near(lift(point, self.weights(point).dot(self.heights)), floors)
    }

    /// The nearest point that is just inside.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        if self.weights(point).min_element() >= 0.0 {
            return point;
        }
        let on_edges = [0, 1, 2].map(|index| {
            let (a, b) = self.edge(index);
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
        });
        let nearer = |a: Vec2, b: Vec2| if a.distance(point) < b.distance(point) { a } else { b };
        nearer(nearer(on_edges[0], on_edges[1]), on_edges[2]).move_towards(self.centre(), 0.01)
    }
}

/// The real ground at a point whose height is rough.
pub(super) fn ground_near(rough: Vec3, floors: &Floors) -> Vec3 {
    let heights = floors.at(rough.xz()).map(|(_, height)| height);
    let real = heights.min_by(|a, b| (a - rough.y).abs().total_cmp(&(b - rough.y).abs()));
    rough.with_y(real.unwrap_or(rough.y))
}
