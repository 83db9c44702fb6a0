//! Rotations, easing and noise that give the same bits on every platform.

use fastrand::Rng;
use glam::{DQuat, DVec2, DVec3, FloatExt, dvec2};

pub fn sin(degrees: f64) -> f64 {
    libm::sin(degrees.to_radians())
}

pub fn cos(degrees: f64) -> f64 {
    libm::cos(degrees.to_radians())
}

/// The point on the unit circle at this angle.
pub fn heading(degrees: f64) -> DVec2 {
    dvec2(cos(degrees), sin(degrees))
}

/// Twists about Y, then pitches about X, then rolls about Z, all on fixed axes.
///
/// Positive pitch leans a figure forward, and positive twist turns it to its left.
pub fn turn(degrees: DVec3) -> DQuat {
    let about = |axis: DVec3, angle: f64| {
        DQuat::from_vec4((axis * sin(angle / 2.0)).extend(cos(angle / 2.0)))
    };
    about(DVec3::Z, degrees.z) * about(DVec3::X, degrees.x) * about(DVec3::Y, degrees.y)
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller of the two.
pub fn ramp(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low.lerp(high, rng.f64())
}

/// A value in -1..1 that depends only on the seed and the point, to the millimetre.
pub fn speckle(seed: u64, point: DVec3) -> f64 {
    let mix = |state: u64, part: f64| {
        Rng::with_seed(state ^ (part * 1000.0).round() as i64 as u64).u64(..)
    };
    let state = point.to_array().into_iter().fold(Rng::with_seed(seed).u64(..), mix);
    between(&mut Rng::with_seed(state), -1.0, 1.0)
}

/// Gradient noise in about -1..1, with features about `size` across.
pub fn noise(seed: u64, point: DVec2, size: f64) -> f64 {
    // The lattice is turned and shifted so that it lines up with no grid and no other layer.
    let point = heading(seed as f64 * 37.0).rotate(point) / size + seed as f64 * 0.317;
    let cell = point.floor();
    let corner = |x, y| {
        let corner = cell + dvec2(x, y);
        heading(speckle(seed, corner.extend(0.0)) * 180.0).dot(point - corner)
    };
    let blend = (point - cell).map(|t| ramp(0.0, 1.0, t));
    let row = |y| corner(0.0, y).lerp(corner(1.0, y), blend.x);
    row(0.0).lerp(row(1.0), blend.y) * 1.6
}
