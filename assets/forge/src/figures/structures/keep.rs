//! The players' keep: a round donjon with a corbelled parapet, a blue roof and four banners.
//! Parts are modelled at +Z and turned into place.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::{BASE, BODY, Habit, Structure, falls};
use crate::math::{between, cos, ramp, sin, turn};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, loft_forward, pipe, polygon, square, tube};

/// The wall falls in this many slices, each two stones wide.
const SLICES: u32 = 8;
const STONE: f64 = 180.0 / SLICES as f64;
const COURSE: f64 = 0.66;
const PLINTH: f64 = 0.6;
const COURSES: u32 = 10;
const DECK: f64 = PLINTH + COURSES as f64 * COURSE;
/// The courses that are left standing in each slice of the ruin.
const STUMP: [u32; SLICES as usize] = [4, 2, 1, 3, 4, 2, 1, 2];

pub fn keep() -> Structure {
    let (mut keep, rng) = (Structure::new("keep", 0.6), &mut Rng::with_seed(11));
    let steps = [(-0.6, 3.6, ROCK), (0.3, 3.5, ROCK), (PLINTH, 3.3, HORN), (PLINTH, 0.0, HORN)];
    let footing = lathe(2 * SLICES, &steps).edited(|vertex| {
        vertex.colour = vertex.colour.lerp(MOSS.linear(), 0.7 * ramp(0.4, -0.5, vertex.position.y));
    });
    keep.fix(BASE, footing);
    keep.fix(BODY, doorway());
    (0..SLICES).for_each(|slice| raise_slice(&mut keep, rng, slice));

    let joint = keep.hang("roof", BODY, DVec3::Y * DECK, roof(), {
        falls(0.75, [0.1, 0.3, -0.2], [-16.0, 30.0, 12.0])
    });
    let cloth = [(0.0, 0.0, 0.36), (0.08, 0.6, 0.3), (-0.08, 1.2, 0.18), (0.05, 1.9, 0.0)];
    let cloth = cloth.map(|(x, z, half)| ([x, 11.5, z], [0.03, half], COAT));
    let flag = loft_forward(&polygon(4), &cloth).turned(0.0, 70.0, 0.0);
    keep.hang("flag", joint, DVec3::Y * 11.5, flag, Habit::Sways(DVec3::Y * 20.0));
    keep
}

fn radius(height: f64) -> f64 {
    3.22 - 0.04 * (height - PLINTH)
}

/// A stone between two heights, centred `bearing` degrees round, with its face `out` from the axis.
fn stone(rng: &mut Rng, bearing: f64, width: f64, [bed, top]: [f64; 2], out: [f64; 2]) -> Mesh {
    let stain = if rng.bool() { ROCK } else { CLAY }.linear();
    let tone = SANDSTONE.linear().lerp(stain, between(rng, 0.0, 0.55));
    block([0.0, 0.5, 0.5], [1.0; 3], SANDSTONE).edited(|vertex| {
        let DVec3 { x, y, z } = vertex.position;
        let (angle, out) = (bearing + x * width, out[0] + (out[1] - out[0]) * y - 0.55 * (1.0 - z));
        vertex.position = dvec3(sin(angle) * out, bed + (top - bed) * y, cos(angle) * out);
        vertex.colour = tone * (0.78 + 0.22 * y);
    })
}

fn raise_slice(keep: &mut Structure, rng: &mut Rng, slice: u32) {
    let around = turn(DVec3::Y * 2.0 * STONE * f64::from(slice));
    let stump = STUMP[slice as usize];
    let [mut standing, mut lower, mut upper] = <[Mesh; 3]>::default();
    for course in 0..COURSES {
        let span = [course, course + 1].map(|bed| PLINTH + f64::from(bed) * COURSE);
        let part = match course {
            7.. => &mut upper,
            _ if course >= stump => &mut lower,
            _ => &mut standing,
        };
        for side in [-0.5, 0.5] {
            let bearing = STONE * (side + f64::from(course % 2) / 2.0);
            part.add(stone(rng, bearing, STONE, span, span.map(radius)));
        }
    }
    for side in [-0.5, 0.5] {
        upper.add(stone(rng, STONE * side, 8.0, [DECK - 0.7, DECK], [3.0, 3.45]));
        upper.add(stone(rng, STONE * side, STONE, [DECK, DECK + 0.8], [3.5; 2]));
    }
    upper.add(stone(rng, 0.0, STONE, [DECK + 0.8, DECK + 1.55], [3.46; 2]));
    if slice.is_multiple_of(2) {
        upper.add(block([0.0, 5.85, 2.96], [0.5, 1.0, 0.16], HORN));
        upper.add(block([0.0, 5.85, 3.0], [0.22, 0.76, 0.14], EMBER).glowing());
    }
    keep.fix(BODY, standing.rotated(around));

    let mut drop = |part: Mesh, height: f64, starts: f64, lands: DVec3| {
        let tumble = turn(dvec3(between(rng, 72.0, 100.0), between(rng, -25.0, 25.0), 0.0));
        let (starts, lands) = (starts + between(rng, 0.0, 0.3), around * lands);
        let fall = Habit::Falls { starts, lands, rotation: around * tumble * around.inverse() };
        keep.hang("wall", BODY, around * dvec3(0.0, height, 2.8), part.rotated(around), fall)
    };
    drop(lower, PLINTH + COURSE * f64::from(stump + 7) / 2.0, 0.5, dvec3(0.0, 0.45, 4.1));
    let top = drop(upper, 6.8, 0.15, dvec3(0.3, 0.6, 5.0));
    if slice % 2 == 1 {
        let (rest, sway) = (around * dvec3(0.0, DECK + 0.2, 3.55), around * DVec3::Z * 2.5);
        keep.hang("banner", top, rest, banner().rotated(around), Habit::Sways(sway));
    }
}

fn banner() -> Mesh {
    let cloth = [
        ([0.0, 3.3, 3.52], [0.0, 0.0], GOLD),
        ([0.0, 3.9, 3.52], [0.62, 0.02], GOLD),
        ([0.0, 4.05, 3.52], [0.62, 0.02], COAT),
        ([0.0, DECK + 0.2, 3.55], [0.62, 0.02], COAT),
    ];
    let rod = block([0.0, DECK + 0.22, 3.55], [1.55, 0.12, 0.12], BRASS);
    let badge = pipe(4, &[(3.55, 0.4, CREAM), (3.62, 0.0, CREAM)]).scaled(dvec3(1.0, 1.6, 1.0));
    Mesh::from_iter([loft(&square(), &cloth), rod, badge.moved(DVec3::Y * 5.8)])
}

fn doorway() -> Mesh {
    let arch = |half: f64, top: f64, depth: f64, paint| {
        let rings = [(0.0, half), (top - 0.7, half), (top - 0.25, half * 0.7), (top, half * 0.2)];
        loft(&square(), &rings.map(|(y, half)| ([0.0, y, 3.15], [half, depth], paint)))
    };
    let straps = [0.7, 1.7].map(|y| block([0.0, y, 3.58], [1.36, 0.14, 0.06], IRON));
    let seam = block([0.0, 1.3, 3.57], [0.05, 2.6, 0.04], SOOT);
    let leaves = [arch(1.0, 3.0, 0.36, ROCK), arch(0.7, 2.65, 0.42, WALNUT), seam];
    leaves.into_iter().chain(straps).collect()
}

/// The deck, the turret on it and the flagstaff.
fn roof() -> Mesh {
    let steps = [
        (DECK - 0.1, 3.0, WALNUT),
        (DECK + 0.1, 3.0, WALNUT),
        (DECK + 0.1, 1.9, SANDSTONE),
        (8.7, 1.9, BARK),
        (8.75, 2.4, COAT),
        (9.5, 1.15, COAT),
        (10.5, 0.18, BRASS),
        (10.8, 0.0, BRASS),
    ];
    let staff = tube(4, &[([0.0, 10.5, 0.0], 0.06), ([0.0, 12.0, 0.0], 0.04)], BARK);
    Mesh::from_iter([lathe(12, &steps), staff])
}
