//! The part of a character that can be hit: an upright capsule. What it wears is no part of it.

use glam::{Quat, Vec3, Vec3Swizzles};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, Cuboid};

use crate::content::Character;
use crate::sweep::sweep;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Hull {
    /// As a share of the height.
    pub const EYES: f32 = 0.9;

    pub fn of(character: &Character, feet: Vec3, crouched: bool) -> Hull {
        Hull { feet, radius: character.radius, height: character.height_when(crouched) }
    }

    pub fn middle(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    pub fn eyes(&self) -> Vec3 {
        self.feet + Vec3::Y * self.height * Hull::EYES
    }

    /// Between the two surfaces. Negative if they overlap.
    pub fn gap_to(&self, other: &Hull) -> f32 {
        let offset = other.middle() - self.middle();
        let apart = (offset.y.abs() - self.half_axis() - other.half_axis()).max(0.0);
        offset.with_y(apart).length() - self.radius - other.radius
    }

    /// Negative inside.
    pub fn gap_to_point(&self, point: Vec3) -> f32 {
        self.gap_to(&Hull { feet: point, radius: 0.0, height: 0.0 })
    }

    /// The distance along a unit direction at which a ball of `radius` first touches it.
    pub fn cast(&self, origin: Vec3, direction: Vec3, range: f32, radius: f32) -> Option<f32> {
        let (start, half_axis) = (origin - self.middle(), self.half_axis());
        let on_axis = |point: Vec3| Vec3::Y * point.y.max(-half_axis).min(half_axis);
        if start.distance(on_axis(start)) <= self.radius + radius {
            return Some(0.0);
        }
        Some(sweep(start, direction * range, self.radius + radius, on_axis)?.share * range)
    }

    /// Whether a line passes within `margin` of it, seen from above. Far quicker than a cast.
    #[inline]
    pub fn is_beside(&self, origin: Vec3, direction: Vec3, margin: f32) -> bool {
        let across = direction.xz().perp_dot(self.feet.xz() - origin.xz());
        across * across <= (self.radius + margin).powi(2) * direction.xz().length_squared()
    }

    pub fn touches_box(&self, centre: Vec3, rotation: Quat, half_size: Vec3) -> bool {
        let offset = centre - self.middle();
        // Most boxes are wholly to one side of the body, which is quick to see.
        let (outwards, distance) = offset.with_y(0.0).normalize_and_length();
        if distance > self.radius + (rotation.inverse() * outwards).abs().dot(half_size) {
            return false;
        }
        let capsule = Capsule::new_y(self.half_axis(), self.radius);
        let pose = Pose::from_parts(offset, rotation);
        query::intersection_test(&Pose::IDENTITY, &capsule, &pose, &Cuboid::new(half_size))
            .is_ok_and(|test| test.intersecting)
    }

    fn half_axis(&self) -> f32 {
        self.height / 2.0 - self.radius
    }
}
