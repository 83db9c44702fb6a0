//! Where a moving ball first touches a convex shape.
//!
//! parry's general shape cast is too slow for every bullet. The distance to a convex shape is convex
//! along a line, so Newton's method never overshoots, and a flat face takes one step.

use glam::Vec3;

/// In metres.
const PRECISION: f32 = 1e-4;
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// How much of the move it made, from 0 to 1.
    pub share: f32,
    /// Out of the surface.
    pub normal: Vec3,
}

/// `nearest` gives the shape's nearest point. A ball that touches it already is free to leave.
#[inline]
pub fn sweep(
    from: Vec3,
    travel: Vec3,
    radius: f32,
    nearest: impl Fn(Vec3) -> Vec3,
) -> Option<Impact> {
    let mut share = 0.0;
    for _ in 0..MAX_STEPS {
        let centre = from + travel * share;
        let (normal, distance) = (centre - nearest(centre)).normalize_and_length();
        let closing = -normal.dot(travel);
        if closing <= 0.0 {
            return None;
        }
        if distance <= radius + PRECISION {
            return Some(Impact { share, normal });
        }
        share += (distance - radius) / closing;
        if share > 1.0 {
            return None;
        }
    }
    None
}
