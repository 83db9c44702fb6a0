//! Sorts kinds of AI by the room that they need. Each class has a mesh of its own.

use glam::Vec3;

use crate::content::{Character, Content};

/// The size of a voxel, in metres.
pub(super) const CELL: Vec3 = Vec3::new(0.25, 0.1, 0.25);

/// In voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass {
    pub(super) radius: u16,
    pub(super) height: u16,
}

impl SizeClass {
    /// A player's.
    pub const STANDARD: SizeClass = SizeClass { radius: 2, height: 22 };
    const SMALL: SizeClass = SizeClass { radius: 1, height: 12 };

    /// A kind that never walks on a mesh counts as standard.
    pub fn of(kind: &Character) -> SizeClass {
        let moves = kind.speed.max(kind.sprint_speed).max(kind.crouch_speed) > 0.0;
        if kind.ai.is_none() || !moves {
            return SizeClass::STANDARD;
        }
        // A size that is a whole number of voxels must not be rounded up to one more.
        let voxels = |metres: f32, cell: f32| (metres / cell + 0.999) as u16;
        let (radius, height) = (voxels(kind.radius, CELL.x), voxels(kind.height, CELL.y));
        if radius <= SizeClass::SMALL.radius && height <= SizeClass::SMALL.height {
            return SizeClass::SMALL;
        }
        let least = SizeClass::STANDARD;
        SizeClass { radius: radius.max(least.radius), height: height.max(least.height) }
    }

    /// Each class once, and the standard one first.
    pub fn used_by(content: &Content) -> Vec<SizeClass> {
        let mut classes = vec![SizeClass::STANDARD];
        for class in content.characters.iter().map(SizeClass::of) {
            if !classes.contains(&class) {
                classes.push(class);
            }
        }
        classes
    }

    /// In metres.
    pub fn radius(self) -> f32 {
        f32::from(self.radius) * CELL.x
    }

    /// In metres.
    pub fn height(self) -> f32 {
        f32::from(self.height) * CELL.y
    }
}
