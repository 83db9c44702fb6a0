//! The skeleton that all the figures share. At rest the arms hang down and no joint is rotated.

use std::ops::Range;

use glam::{DVec3, dvec3};

use crate::math::ramp;
use crate::mesh::Mesh;

pub struct Joint<Name = &'static str> {
    pub name: Name,
    pub parent: Option<usize>,
    /// Where the joint rests, in model space.
    pub rest: DVec3,
}

impl<Name> Joint<Name> {
    /// Where it rests, seen from its parent in `skeleton`.
    pub fn offset(&self, skeleton: &[Self]) -> DVec3 {
        self.rest - self.parent.map_or(DVec3::ZERO, |parent| skeleton[parent].rest)
    }
}

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const CHEST: usize = 2;
pub const HEAD: usize = 3;
/// These two carry what trails behind: a tail from the hips, and a cape or wings from the neck.
pub const TAIL: usize = 16;
pub const CAPE: usize = 17;
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;
/// The sign of X on each side.
pub const OUTWARD: [f64; 2] = [1.0, -1.0];
/// Upper arm, forearm and hand, by side.
pub const ARMS: [[usize; 3]; 2] = [[4, 5, 6], [7, 8, 9]];
/// Thigh, shin and foot, by side.
pub const LEGS: [[usize; 3]; 2] = [[10, 11, 12], [13, 14, 15]];
/// From the wrist to the middle of the fist.
pub const PALM: DVec3 = dvec3(0.0, -0.07, 0.0);
/// The ankle's height above the sole.
pub const ANKLE: f64 = 0.09;

const fn joint(name: &'static str, parent: usize, x: f64, y: f64) -> Joint {
    Joint { name, parent: Some(parent), rest: dvec3(x, y, 0.0) }
}

/// Parents come before their children.
pub const JOINTS: [Joint; 18] = [
    Joint { name: "hips", parent: None, rest: dvec3(0.0, 0.95, 0.0) },
    joint("spine", HIPS, 0.0, 1.04),
    joint("chest", SPINE, 0.0, 1.2),
    joint("head", CHEST, 0.0, 1.5),
    joint("upper_arm.l", CHEST, 0.26, 1.41),
    joint("forearm.l", 4, 0.26, 1.13),
    joint("hand.l", 5, 0.26, 0.86),
    joint("upper_arm.r", CHEST, -0.26, 1.41),
    joint("forearm.r", 7, -0.26, 1.13),
    joint("hand.r", 8, -0.26, 0.86),
    joint("thigh.l", HIPS, 0.11, 0.92),
    joint("shin.l", 10, 0.11, 0.5),
    joint("foot.l", 11, 0.11, ANKLE),
    joint("thigh.r", HIPS, -0.11, 0.92),
    joint("shin.r", 13, -0.11, 0.5),
    joint("foot.r", 14, -0.11, ANKLE),
    Joint { name: "tail", parent: Some(HIPS), rest: dvec3(0.0, 0.95, -0.1) },
    Joint { name: "cape", parent: Some(CHEST), rest: dvec3(0.0, 1.45, -0.15) },
];

/// Where a joint rests, seen from its parent.
pub fn offset(index: usize) -> DVec3 {
    JOINTS[index].offset(&JOINTS)
}

/// Skins a part to a chain of joints by height, blending across each joint.
pub fn bind(part: Mesh, chain: &[usize]) -> Mesh {
    part.edited(|vertex| {
        (vertex.joints, vertex.blend) = ([chain[0] as u8, 0], 0.0);
        for link in chain.windows(2) {
            let height = JOINTS[link[1]].rest.y;
            let margin = 0.05 * offset(link[1]).y.signum();
            let share = ramp(height - margin, height + margin, vertex.position.y);
            if share == 1.0 {
                (vertex.joints, vertex.blend) = ([link[1] as u8, 0], 0.0);
            } else if share > 0.0 {
                (vertex.joints, vertex.blend) = ([link[0] as u8, link[1] as u8], share);
            }
        }
    })
}

/// Puts a part on one limb, skinned to the given stretch of it. The part is modelled for the
/// left, with the limb's bones on the Y axis.
pub fn on_one(part: Mesh, side: usize, limbs: [[usize; 3]; 2], bones: Range<usize>) -> Mesh {
    let part = part.moved(DVec3::X * JOINTS[limbs[LEFT][0]].rest.x);
    bind(part.scaled(dvec3(OUTWARD[side], 1.0, 1.0)), &limbs[side][bones])
}

/// Like [`on_one`], on each side.
pub fn on_both(part: Mesh, limbs: [[usize; 3]; 2], bones: Range<usize>) -> Mesh {
    [LEFT, RIGHT].into_iter().map(|side| on_one(part.clone(), side, limbs, bones.clone())).collect()
}
