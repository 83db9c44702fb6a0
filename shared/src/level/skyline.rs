//! How high the level reaches over each patch of ground. Most rays and bullets pass over nearly all
//! of it, and this small table shows that without a look at any triangle.

use glam::{UVec2, Vec3, Vec3Swizzles};
use rapier3d::parry::shape::TriMesh;

use super::Lattice;

/// In metres.
const CELL_SIDE: f32 = 2.0;
const STEPS_PER_METRE: f32 = 4.0;
/// Well above rounding.
const SKIN: f32 = 0.01;

pub struct Skyline {
    lattice: Lattice,
    /// By cell, in steps, rounded up.
    tops: Vec<i16>,
}

impl Skyline {
    pub fn new(mesh: &TriMesh) -> Skyline {
        let bounds = mesh.local_aabb();
        let lattice = Lattice::new(bounds.mins.xz(), bounds.maxs.xz(), CELL_SIDE);
        let mut tops = vec![i16::MIN; lattice.count()];
        for triangle in mesh.triangles() {
            let top = ((triangle.local_aabb().maxs.y + SKIN) * STEPS_PER_METRE).ceil() as i16;
            for cell in lattice.under(triangle.vertices().map(Vec3::xz), SKIN) {
                tops[cell] = tops[cell].max(top);
            }
        }
        Skyline { lattice, tops }
    }

    /// Whether a box is above all that is under it.
    #[inline]
    pub fn is_under(&self, low: Vec3, high: Vec3) -> bool {
        let floor = (low.y * STEPS_PER_METRE) as i32 - i32::from(low.y < 0.0);
        let [first, last] = [low, high].map(|point| self.lattice.cell_of(point.xz()));
        let top_at = |x: u32, y: u32| self.tops[self.lattice.index(UVec2::new(x, y))];
        let corners = top_at(first.x, first.y).max(top_at(last.x, first.y));
        let corners = corners.max(top_at(first.x, last.y)).max(top_at(last.x, last.y));
        // Most boxes have no other cells.
        let is_small = (last.x <= first.x + 1) & (last.y <= first.y + 1);
        let is_clear = |top: i16| i32::from(top) <= floor;
        is_clear(corners)
            && (is_small
                || (first.y..=last.y).all(|y| (first.x..=last.x).all(|x| is_clear(top_at(x, y)))))
    }
}
