//! How high the level reaches over each patch of ground. Most rays and bullets pass over nearly all
//! of it, and this small table shows that without a look at any triangle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::shape::TriMesh;

use super::Lattice;

/// In metres.
const CELL_SIDE: f32 = 2.0;
const STEPS_PER_METRE: f32 = 4.0;
/// Well above rounding.
const SKIN: f32 = 0.01;

pub struct Skyline {
    low: Vec2,
    size: [usize; 2],
    /// In steps, rounded up.
    tops: Vec<i16>,
}

impl Skyline {
    pub fn new(mesh: &TriMesh) -> Skyline {
        let bounds = mesh.local_aabb();
        let size = (bounds.extents().xz() / CELL_SIDE).to_array().map(|cells| cells as usize + 1);
        let mut skyline =
            Skyline { low: bounds.mins.xz(), size, tops: vec![i16::MIN; size[0] * size[1]] };
        let lattice = Lattice::new(bounds.mins.xz(), bounds.maxs.xz(), CELL_SIDE);
        for triangle in mesh.triangles() {
            let top = ((triangle.local_aabb().maxs.y + SKIN) * STEPS_PER_METRE).ceil() as i16;
            for cell in lattice.under(triangle.vertices().map(Vec3::xz), SKIN) {
                skyline.tops[cell] = skyline.tops[cell].max(top);
            }
        }
        skyline
    }

    /// Whether a box is above all that is under it.
    #[inline]
    pub fn is_under(&self, low: Vec3, high: Vec3) -> bool {
        let floor = (low.y * STEPS_PER_METRE) as i32 - i32::from(low.y < 0.0);
        let [width, depth] = self.size;
        let [first, last] = [low, high].map(|point| {
            let cell = ((point.xz() - self.low) / CELL_SIDE).as_u16vec2();
            (usize::from(cell.x).min(width - 1), usize::from(cell.y).min(depth - 1))
        });
        let top_at = |x: usize, y: usize| self.tops[y * width + x];
        let corners = top_at(first.0, first.1).max(top_at(last.0, first.1));
        let corners = corners.max(top_at(first.0, last.1)).max(top_at(last.0, last.1));
        // Most boxes have no other cells.
        let is_small = (last.0 <= first.0 + 1) & (last.1 <= first.1 + 1);
        let is_clear = |top: i16| i32::from(top) <= floor;
        is_clear(corners)
            && (is_small
                || (first.1..=last.1).all(|y| (first.0..=last.0).all(|x| is_clear(top_at(x, y)))))
    }
}
