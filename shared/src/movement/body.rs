//! Moves a body through the triangles around it.
//!
//! The body is a stack of spheres that floats a step above the feet. The spheres are pushed
//! sideways out of the level, and the feet follow whatever is under the body's centre.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

use super::Motion;
use crate::angle::lift;
use crate::content::Rules;
use crate::level::Floor;

/// Overlaps thinner than this, in metres, are rounding.
const SKIN: f32 = 1e-3;
const PASSES: usize = 4;

pub struct Body<'a> {
    pub radius: f32,
    /// Standing, and crouched.
    pub heights: [f32; 2],
    pub rules: &'a Rules,
    pub nearby: &'a [Triangle],
}

impl Body<'_> {
    pub fn advance(&self, motion: &mut Motion, travel: Vec3) {
        let start = motion.position;
        motion.position += travel;
        for _ in 0..PASSES {
            if self.leave_walls(motion) {
                continue;
            }
            let floor = self.floor_under(motion);
            let Some((floor, height)) = floor else {
                motion.airborne = true;
                return;
            };
            let depth = height - motion.position.y;
            if floor.slope().length() <= self.rules.max_gradient() {
                return self.settle(motion, &floor, depth);
            }
            if depth <= SKIN {
                motion.airborne = true;
                return;
            }
            // Too steep to stand on: leave it sideways, so that it never lifts the feet.
            let downhill = -floor.slope().normalize();
            slide(motion, downhill, depth / floor.slope().length());
        }
        // Wedged in a corner or a gully. A body that fits where it began has something to stand on.
        motion.position = start;
        motion.velocity = Vec3::ZERO;
        motion.airborne = false;
        self.leave_walls(motion);
    }

    /// Puts the feet on a walkable floor that is `depth` above them, if they should be on it.
    fn settle(&self, motion: &mut Motion, floor: &Floor, depth: f32) {
        let follows_ground = !motion.airborne && depth >= -self.rules.step_height;
        if depth >= 0.0 || follows_ground {
            motion.position.y += depth;
            if follows_ground || motion.velocity.y <= 0.0 {
                motion.airborne = false;
                motion.velocity.y = floor.slope().dot(motion.velocity.xz());
            }
        } else {
            motion.airborne = true;
        }
    }

    /// The heights of the lowest and the highest sphere's centre, above the feet.
    fn centres(&self, height: f32) -> (f32, f32) {
        let highest = height - self.radius;
        ((self.rules.step_height + self.radius).min(highest), highest)
    }

    fn floor_under(&self, motion: &Motion) -> Option<(Floor, f32)> {
        let limit = motion.position.y + self.centres(self.heights[usize::from(motion.crouched)]).0;
        let floors = self.nearby.iter().filter_map(Floor::new);
        floors
            .filter_map(|floor| Some((floor, floor.height_at(motion.position.xz())?)))
            .filter(|(_, height)| *height <= limit)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The way from the nearest surface to the sphere at `centre`, if the two overlap.
    fn contact(&self, centre: Vec3) -> Option<Vec3> {
        let radius = self.radius;
        self.nearby
            .iter()
            .filter(|triangle| triangle.a.y.max(triangle.b.y).max(triangle.c.y) > centre.y - radius)
            .map(|triangle| centre - triangle.project_local_point(centre, true).point)
            .filter(|away| away.length() < radius - SKIN)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    pub fn has_room_to_stand(&self, feet: Vec3) -> bool {
        self.contact(feet + Vec3::Y * self.centres(self.heights[0]).1).is_none()
    }

    /// Pushes each sphere out of what it overlaps most, and says whether any did overlap.
    fn leave_walls(&self, motion: &mut Motion) -> bool {
        let radius = self.radius;
        let (lowest, highest) = self.centres(self.heights[usize::from(motion.crouched)]);
        let gaps = ((highest - lowest) / (radius * 1.3)).ceil();
        let mut touched = false;
        for sphere in 0..=gaps as usize {
            let height = lowest + (highest - lowest) * sphere as f32 / gaps.max(1.0);
            let Some(away) = self.contact(motion.position + Vec3::Y * height) else { continue };
            touched = true;
            let (normal, depth) = (away.normalize_or(Vec3::X), radius - away.length());
            if motion.airborne && normal.y < -0.7 {
                motion.position += normal * depth;
                motion.velocity.y = motion.velocity.y.min(0.0);
            } else {
                let sideways = depth / normal.xz().length().max(0.3);
                slide(motion, normal.xz().normalize_or(Vec2::X), sideways);
            }
        }
        touched
    }
}

/// Moves the body `distance` away from a wall and cancels its speed into it.
fn slide(motion: &mut Motion, away: Vec2, distance: f32) {
    let away = lift(away, 0.0);
    motion.position += away * distance;
    motion.velocity -= away * motion.velocity.dot(away).min(0.0);
}
