//! Ivy: leaves that gather in upright runs.

use glam::{DVec3, Vec3Swizzles};

use crate::math::{heading, noise, speckle};
use crate::mesh::Mesh;
use crate::palette::{LEAF, PINE};

/// One leaf on a wall that faces `out`, folded along its rib. It points roughly down.
pub fn leaf(stalk: DVec3, out: DVec3, size: f64) -> Mesh {
    let luck = |which: u64| speckle(40 + which, stalk);
    let (right, lean) = (DVec3::Y.cross(out).normalize(), heading(50.0 * luck(0)));
    let size = size * (1.0 + 0.3 * luck(1));
    let (along, aside) = (right * lean.y - DVec3::Y * lean.x, right * lean.x + DVec3::Y * lean.y);
    let root = stalk + out * (0.03 + 0.03 * luck(2));
    let corners = [(0.0, 0.0, 0.0), (0.3, -0.48, 0.0), (1.0, 0.0, 0.3), (0.3, 0.48, 0.0)]
        .map(|(on, off, up)| (root + (along * on + aside * off + out * up) * size).to_array());
    Mesh::fan(&corners, PINE.linear().lerp(LEAF.linear(), 0.6 + 0.45 * luck(2)))
}

/// Whether a leaf grows at a point of a wall. `damp` is 0 where ivy gives out, and 1 where it is thick.
pub fn grows(point: DVec3, damp: f64) -> bool {
    noise(41, point.xz() + 0.12 * point.y, 0.8) + damp > 0.45
}
