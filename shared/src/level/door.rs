//! A door in its place. Closed, it is a solid box.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::shape::{Cuboid, Triangle};
use serde::{Deserialize, Serialize};

use super::Geometry;
use crate::angle::Yaw;
use crate::content::DoorKind;
use crate::ids::FixtureId;

/// A door, by its place in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DoorId(pub u8);

/// Every client is told this in every snapshot, so it predicts against the server's own doors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenDoors(u64);

impl OpenDoors {
    pub const MAX: usize = 64;

    pub fn has(self, door: DoorId) -> bool {
        self.0.checked_shr(door.0.into()).is_some_and(|bits| bits & 1 == 1)
    }

    pub fn toggle(&mut self, door: DoorId) {
        self.0 ^= 1 << door.0;
    }
}

#[derive(Clone, Debug)]
pub struct Door {
    pub fixture: FixtureId,
    pub kind: DoorKind,
    /// The middle of its threshold.
    pub feet: Vec3,
    pub yaw: Yaw,
    /// The way through it.
    normal: Vec2,
    pub(super) triangles: Vec<Triangle>,
}

impl Door {
    pub fn new(fixture: FixtureId, kind: DoorKind, feet: Vec3, yaw: Yaw) -> Door {
        let (corners, faces) = Cuboid::new(kind.size / 2.0).to_trimesh();
        let corner = |index: u32| {
            feet + yaw.rotation() * (corners[index as usize] + Vec3::Y * kind.size.y / 2.0)
        };
        let triangles = faces.into_iter().map(|face| face.map(corner).into()).collect();
        Door { fixture, kind, feet, yaw, normal: yaw.forward(), triangles }
    }

    /// Puts it on the nearest floor, unless it is about there already.
    pub(super) fn stand_on(&mut self, ground: &Geometry) {
        const TOLERANCE: f32 = 0.5;
        let gaps = ground.floors_at(self.feet.xz()).map(|(height, _)| height - self.feet.y);
        let gap = gaps.min_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|it| it.abs() > TOLERANCE);
        if let Some(gap) = gap {
            *self = Door::new(self.fixture, self.kind.clone(), self.feet + Vec3::Y * gap, self.yaw);
        }
    }

    pub fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * self.kind.size.y / 2.0
    }

    /// Along it, and through it.
    fn local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.feet.xz();
        Vec2::new(offset.perp_dot(self.normal), offset.dot(self.normal))
    }

    /// Whether a point is on the side that it shuts in, from which it needs no key.
    pub fn is_behind(&self, point: Vec3) -> bool {
        self.local(point.xz()).y < 0.0
    }

    /// From its box.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let beyond = self.local(point.xz()).extend(point.y - self.centre().y).abs()
            - self.kind.size.xzy() / 2.0;
        beyond.max(Vec3::ZERO).length()
    }

    /// Whether a line over the ground passes through it, seen from above.
    pub fn crosses(&self, from: Vec2, to: Vec2) -> bool {
        let (from, to) = (self.local(from), self.local(to));
        (from.y > 0.0) != (to.y > 0.0)
            && from.lerp(to, from.y / (from.y - to.y)).x.abs() <= self.kind.size.x / 2.0
    }

    /// As much of a walker's step as leaves its body on its own side.
    pub fn limit(&self, feet: Vec3, step: Vec2, radius: f32) -> Vec2 {
        let (from, to, half) =
            (self.local(feet.xz()), self.local(feet.xz() + step), self.kind.size / 2.0);
        if to.x.abs() > half.x + radius || (feet.y - self.feet.y).abs() > half.y {
            return step;
        }
        let side = from.y.signum();
        step + self.normal * side * ((half.z + radius).min(from.y.abs()) - to.y * side).max(0.0)
    }
}
