//! The places that a siege is fought in. Each is modelled at the origin with its front toward +Z.

pub mod bailey;
pub mod crypt;
pub mod forecourt;
pub mod fort;
pub mod furniture;
pub mod ledge;
mod ossuary;
pub mod stockade;

use fastrand::Rng;
use glam::DVec3;

use super::masonry::slab;
use crate::mesh::Mesh;
use crate::palette::BASALT;

/// A doorway's width and height, which are the door's.
const DOORWAY: f64 = 3.0;

/// A sheer wall along X, between two values of X and two whole heights, in courses of 1 m.
fn ashlar(rng: &mut Rng, [from, to]: [f64; 2], courses: std::ops::Range<u32>, depth: f64) -> Mesh {
    let stones = ((to - from) / 2.2).round().max(1.0);
    let mut wall = Mesh::default();
    for course in courses {
        let (base, shift) = (f64::from(course), f64::from(course % 2) / 2.0);
        for index in 0..stones as u32 + course % 2 {
            let [start, end] = [index, index + 1].map(|joint| {
                from + (to - from) * ((f64::from(joint) - shift) / stones).clamp(0.0, 1.0)
            });
            let stone = slab(rng, [end - start, depth], base, base + 1.0);
            wall.add(stone.moved(DVec3::X * (start + end) / 2.0));
        }
    }
    wall
}

/// Like [`ashlar`], from `-half` to `half`, with a doorway in the middle.
fn pierced(rng: &mut Rng, half: f64, courses: u32, depth: f64) -> Mesh {
    let (jamb, lintel) = (DOORWAY / 2.0, DOORWAY as u32);
    Mesh::from_iter([
        ashlar(rng, [-half, -jamb], 0..lintel, depth),
        ashlar(rng, [jamb, half], 0..lintel, depth),
        ashlar(rng, [-half, half], lintel..courses, depth),
    ])
}

/// Turns sandstone to the horde's dark stone, and keeps each block's own tone.
fn blackened(stone: Mesh, brightness: f64) -> Mesh {
    stone.edited(|vertex| {
        vertex.colour = BASALT.linear() * brightness * (0.4 + 0.85 * vertex.colour.element_sum());
    })
}
