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

    #[inline]
    fn cells_in(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let ([width, depth], origin) = (self.size, self.low);
        let [first, last] = [low, high].map(|point| {
            let cell = ((point - origin) / CELL_SIDE).as_u16vec2();
            (usize::from(cell.x).min(width - 1), usize::from(cell.y).min(depth - 1))
        });
        (first.1..last.1 + 1).flat_map(move |y| y * width + first.0..y * width + last.0 + 1)
    }

    /// Whether a box is above all that is under it.
    #[inline]
    pub fn is_under(&self, low: Vec3, high: Vec3) -> bool {
        let floor = (low.y * STEPS_PER_METRE) as i32 - i32::from(low.y < 0.0);
        self.cells_in(low.xz(), high.xz())
            .fold(true, |is_clear, it| is_clear & (i32::from(self.tops[it]) <= floor))
    }
}
