//! The pieces that ruins are built from. They stand on y = 0, and walls and arches run along X.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use crate::math::{between, heading, ramp};
use crate::mesh::Mesh;
use crate::palette::{CLAY, MOSS, ROCK, SANDSTONE};
use crate::shapes::{block, loft, polygon};

/// The height of one course of stones.
pub const COURSE: f64 = 0.7;
/// How far the lowest stones reach below the ground.
const FOOTING: f64 = 0.8;

/// A wall in running bond, whose height in courses falls from `start` at -X to `end` at +X.
pub fn wall(rng: &mut Rng, stones: u32, start: f64, end: f64) -> Mesh {
    const LENGTH: f64 = 1.5;
    let length = f64::from(stones) * LENGTH;
    let mut wall = Mesh::default();
    for course in 0..start.max(end).ceil() as u32 {
        let shift = f64::from(course % 2) * LENGTH / 2.0;
        for index in 0..stones + course % 2 {
            let from = (f64::from(index) * LENGTH - shift).max(0.0);
            let to = (f64::from(index + 1) * LENGTH - shift).min(length);
            // A stone stays only if the wall is high enough at both its ends to carry it.
            let height = |x: f64| start + (end - start) * x / length;
            if f64::from(course) < height(from).min(height(to)) {
                let (base, depth) = (f64::from(course) * COURSE, between(rng, 0.88, 1.0));
                let stone = slab(rng, [to - from, depth], base, base + COURSE);
                wall.add(stone.moved(DVec3::X * ((from + to - length) / 2.0)));
            }
        }
    }
    wall
}

/// A block of the given width and depth between two heights. One that starts at 0 has a footing.
pub fn slab(rng: &mut Rng, [width, depth]: [f64; 2], base: f64, top: f64) -> Mesh {
    let base = if base == 0.0 { -FOOTING } else { base };
    weathered(rng, block([0.0, (base + top) / 2.0, 0.0], [width, top - base, depth], SANDSTONE))
        .hewn()
}

/// The height of a whole pillar.
pub const PILLAR: f64 = 5.2;

/// A pillar of 1 to 4 drums. Only one with all four keeps its capital.
pub fn pillar(rng: &mut Rng, drums: u32) -> Mesh {
    let mut pillar = slab(rng, [1.3, 1.3], 0.0, 0.45);
    for index in 0..drums {
        let rings = [index, index + 1]
            .map(f64::from)
            .map(|joint| ([0.0, 0.45 + 1.1 * joint, 0.0], [0.54 - 0.025 * joint; 2], SANDSTONE));
        let drum = loft(&polygon(8), &rings).turned(0.0, between(rng, -8.0, 8.0), 0.0);
        pillar.add(weathered(rng, drum));
    }
    if drums == 4 {
        pillar.add(slab(rng, [1.2, 1.2], 4.85, PILLAR));
    }
    pillar
}

/// A round arch on two piers, with an opening 4 m wide and 4.8 m high.
pub fn arch(rng: &mut Rng) -> Mesh {
    const SPRING: f64 = 4.0 * COURSE;
    const WEDGES: u32 = 9;
    let mut arch = Mesh::default();
    for x in [-2.55, 2.55] {
        for course in 0..4 {
            let base = f64::from(course) * COURSE;
            let side = if course % 3 == 0 { 1.4 } else { 1.15 };
            arch.add(slab(rng, [side, side], base, base + COURSE).moved(DVec3::X * x));
        }
    }
    for index in 0..WEDGES {
        let proud = if index == WEDGES / 2 { 0.3 } else { between(rng, 0.0, 0.1) };
        let wedge = block([0.5, 0.5, 0.0], [1.0, 1.0, 1.1 + proud], SANDSTONE).edited(|vertex| {
            let DVec3 { x, y, z } = vertex.position;
            let angle = 180.0 * (f64::from(index) + y) / f64::from(WEDGES);
            let point = heading(angle) * (2.0 + x * (1.0 + proud));
            vertex.position = dvec3(point.x, SPRING + point.y, z);
        });
        arch.add(weathered(rng, wedge).hewn());
    }
    arch
}

/// A fallen stone, half buried.
pub fn rubble(rng: &mut Rng) -> Mesh {
    let stone = block([0.0, -0.1, 0.0], [between(rng, 0.9, 1.4), 1.0, 0.8], SANDSTONE);
    let stone = stone.turned(between(rng, -14.0, 14.0), between(rng, 0.0, 180.0), 8.0);
    weathered(rng, stone).hewn()
}

/// Gives a stone its own tone, darker toward its bed and mossy near the ground.
fn weathered(rng: &mut Rng, stone: Mesh) -> Mesh {
    let stain = if rng.bool() { ROCK } else { CLAY }.linear();
    let tone = SANDSTONE.linear().lerp(stain, between(rng, 0.0, 0.55));
    let heights = stone.triangles.iter().flatten().map(|vertex| vertex.position.y);
    let top = heights.fold(f64::MIN, f64::max);
    stone.edited(|vertex| {
        let y = vertex.position.y;
        let mossy = tone.lerp(MOSS.linear(), 0.75 * ramp(0.6, -0.8, y));
        vertex.colour = mossy * (0.8 + 0.2 * ramp(top - COURSE, top, y));
    })
}
