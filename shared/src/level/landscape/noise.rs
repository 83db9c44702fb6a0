//! Smooth noise, from integers alone.

use glam::{UVec2, Vec2};

use super::{blend, ramp};

/// From -1 to 1, with features about `size` across and finer ones on those.
pub fn noise(seed: u32, point: Vec2, size: f32) -> f32 {
    // Each is turned, so that no grid shows.
    let turn = |it: Vec2| Vec2::new(0.8, 0.6).rotate(it) * 2.0;
    let first = turn(point / size / 2.0);
    0.62 * octave(seed, first)
        + 0.27 * octave(!seed, turn(first))
        + 0.11 * octave(seed, turn(turn(first)))
}

fn octave(seed: u32, point: Vec2) -> f32 {
    let cell = point.floor();
    blend((point - cell).map(|it| ramp(0.0, 1.0, it)), UVec2::ONE, |corner| {
        let corner = cell.as_ivec2().as_uvec2().wrapping_add(corner);
        let key = (u64::from(corner.x) << 32 | u64::from(corner.y)) ^ u64::from(seed) << 16;
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        (mixed >> 40) as f32 / (1 << 23) as f32 - 1.0
    })
}
