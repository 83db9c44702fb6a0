//! Moves over the mesh in straight lines.

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::{Face, FaceId, NavMesh, Place};
use crate::level::OpenDoors;

/// How far from a wall a move ends, in metres. Well above rounding.
const CLEARANCE: f32 = 2e-3;
/// Bounds the work of one move.
const MAX_FACES: usize = 4096;

/// Where a straight move ends.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub place: Place,
    /// The way along the wall that stopped it short, if one did. The mesh is on its left.
    pub wall: Option<Vec2>,
}

impl Face {
    /// The edge through which a line leaves, and after how many times `step`.
    #[inline]
    fn exit(&self, from: Vec2, step: Vec2) -> (usize, f32) {
        // Which edge it is cannot be foreseen, so there is no branch on that.
        let [a, b, c] = self.corners;
        let (xs, ys) = (Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y));
        let (along_x, along_y) = (xs.yzx() - xs, ys.yzx() - ys);
        let outwards = along_y * step.x - along_x * step.y;
        let steps = ((xs - from.x) * along_y - (ys - from.y) * along_x) / outwards;
        let steps = Vec3A::select(outwards.cmpgt(Vec3A::ZERO), steps, Vec3A::INFINITY);
        let least = steps.min_element();
        ((steps.cmpeq(Vec3A::splat(least)).bitmask() | 4).trailing_zeros() as usize, least)
    }
}

impl NavMesh {
    /// Starts to fetch a place's face.
    #[inline]
    pub fn warm(&self, place: Place) {
        crate::cache::warm(self.face(place.face));
    }

    /// How many times `step` can be taken without leaving the place's face.
    pub fn steps_within(&self, place: Place, step: Vec2) -> f32 {
        self.face(place.face).exit(place.point, step).1
    }

    /// Goes straight, as far as the first wall.
    pub fn cast(&self, from: Place, step: Vec2) -> Stop {
        self.trace(from, step, |face, edge| face.neighbours[edge])
    }

    /// Goes straight, as far as the first wall or the first door that is not open.
    pub fn cast_through(&self, from: Place, step: Vec2, open: OpenDoors) -> Stop {
        self.trace(from, step, |face, edge| face.beyond(edge, open))
    }

    /// Whether a straight line leads from one place to another, and not to a storey over or under it.
    pub fn sees(&self, from: Place, to: Place, open: OpenDoors) -> bool {
        let Stop { place, wall } = self.cast_through(from, to.point - from.point, open);
        let height = |face| self.rough_height(Place { face, ..to });
        wall.is_none()
            && (place.face == to.face || (height(place.face) - height(to.face)).abs() < 1.0)
    }

    #[inline(always)]
    fn trace(
        &self,
        from: Place,
        step: Vec2,
        beyond: impl Fn(&Face, usize) -> Option<FaceId>,
    ) -> Stop {
        let mut face = from.face;
        for _ in 0..MAX_FACES {
            let (edge, share) = self.face(face).exit(from.point, step);
            if share >= 1.0 {
                return Stop { place: Place { face, point: from.point + step }, wall: None };
            }
            let Some(next) = beyond(self.face(face), edge) else {
                let (a, b) = self.face(face).edge(edge);
                let wall = (b - a).normalize();
                let point = from.point + step * share.max(0.0) + wall.perp() * CLEARANCE;
                let place = Place { face, point: self.face(face).nearest(point) };
                return Stop { place, wall: Some(wall) };
            };
            face = next;
        }
        Stop { place: from, wall: Some(Vec2::ZERO) }
    }

    /// Goes straight, and on along any wall in the way.
    pub fn slide(&self, from: Place, step: Vec2) -> Place {
        let stop = self.cast(from, step);
        let Some(wall) = stop.wall else { return stop.place };
        let left = step - (stop.place.point - from.point);
        self.cast(stop.place, wall * left.dot(wall)).place
    }
}
