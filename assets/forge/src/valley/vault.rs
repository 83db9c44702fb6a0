//! A roofed stone room with the ground for its floor, and one doorway, which faces -X.

use fastrand::Rng;
use glam::{DVec2, dvec2, dvec3};

use super::masonry::slab;
use super::places::furniture::{cresset, hanging};
use crate::math::between;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{bevelled, lathe, loft, pipe, square};

pub const CENTRE: DVec2 = dvec2(28.0, -14.0);

/// From the centre to the inner face of a wall, and to its outer face.
const INNER: f64 = 4.0;
const OUTER: f64 = 4.6;
const CEILING: f64 = 3.5;
/// The doorway's width and height, which are the door's.
const DOORWAY: f64 = 3.0;
/// Courses of stone up to the lintel.
const COURSES: u32 = 4;

/// The vault at the origin.
pub fn build() -> Mesh {
    let rng = &mut Rng::with_seed(2);
    let jamb = DOORWAY / 2.0;
    let mut vault = Mesh::default();
    for course in 0..COURSES {
        let span = [course, course + 1].map(|bed| DOORWAY * f64::from(bed) / f64::from(COURSES));
        // The walls take turns to own the corners, which bonds them.
        let (end, side_end, joint, stones) =
            if course % 2 == 0 { (OUTER, INNER, 3.4, 5) } else { (INNER, OUTER, 2.5, 6) };
        vault.add(row(rng, &[-end, -joint, -jamb], span, -90.0));
        vault.add(row(rng, &[jamb, joint, end], span, -90.0));
        vault.add(row(rng, &joints(end, stones), span, 90.0));
        for twist in [0.0, 180.0] {
            vault.add(row(rng, &joints(side_end, stones), span, twist));
        }
    }
    for twist in [0.0, 90.0, 180.0, -90.0] {
        vault.add(row(rng, &[-OUTER, -2.1, 2.1, INNER], [DOORWAY, CEILING], twist));
    }
    for (step, side) in [2.0 * OUTER + 0.2, 7.6, 5.4, 3.0].into_iter().enumerate() {
        let base = CEILING + 0.45 * step as f64;
        vault.add(slab(rng, [side; 2], base, base + 0.45));
    }
    vault
}

/// What is only drawn of it: its roof, its corners, and what stands round its door.
pub fn trim() -> Mesh {
    let (rng, mut trim) = (&mut Rng::with_seed(3), Mesh::default());
    // Each course of tiles laps over the one below, and hides a step of the solid roof.
    let courses = [(3.9, 5.1), (4.45, 4.0), (4.95, 2.9), (5.55, 1.8), (6.3, 0.8), (7.4, 0.0)];
    for &[(base, wide), (top, narrow)] in courses.array_windows() {
        let rings = [(base - 0.06, wide + 0.14), (base + 0.04, wide + 0.14), (top, narrow)];
        let tiles = loft(&square(), &rings.map(|(y, half)| ([0.0, y, 0.0], [half; 2], COAT)));
        let tone = between(rng, 0.7, 1.0);
        trim.add(tiles.edited(|vertex| vertex.colour *= tone));
    }
    let finial = [(0.0, 0.1, BRASS), (0.25, 0.3, GOLD), (0.55, 0.1, GOLD), (1.4, 0.0, GOLD)];
    trim.add(lathe(6, &finial).moved(dvec3(0.0, 7.1, 0.0)));

    let pier = |x: f64, z: f64, side: f64| -> Mesh {
        let parts = [(0.2, 0.7, 0.16, ROCK), (1.8, 3.0, 0.0, CREAM), (3.35, 0.3, 0.2, ROCK)];
        let stone = |(y, height, more, paint)| {
            bevelled([x, y, z], [side + more, height, side + more], 0.05, paint)
        };
        parts.into_iter().map(stone).collect()
    };
    for twist in [0.0, 90.0, 180.0, -90.0] {
        trim.add(pier(OUTER - 0.3, OUTER - 0.3, 0.8).turned(0.0, twist, 0.0));
    }

    // It faces +Z until it is turned.
    let pediment = |half: f64, [base, top]: [f64; 2], depth: f64, paint| {
        let rings = [(base, half), (top, 0.0)].map(|(y, x)| ([0.0, y, 3.6], [x, depth], paint));
        loft(&square(), &rings)
    };
    let boss = pipe(8, &[(5.2, 0.42, BRASS), (5.36, 0.3, GOLD)]).moved(dvec3(0.0, 4.25, 0.0));
    let beside = [
        pier(1.85, OUTER - 0.1, 0.5),
        cresset(0.3).moved(dvec3(2.5, 2.2, 4.85)),
        hanging(2.0, COAT, GOLD).moved(dvec3(3.35, 3.2, 4.7)),
    ];
    let porch = [
        bevelled([0.0, 3.6, OUTER], [5.2, 0.26, 1.5], 0.05, ROCK),
        pediment(2.9, [3.72, 5.5], 1.6, COAT),
        pediment(2.35, [3.72, 5.15], 1.68, CREAM),
        boss,
        Mesh::from_iter(beside).paired(),
    ];
    trim.add(Mesh::from_iter(porch).turned(0.0, -90.0, 0.0));
    trim
}

/// The joints of equal stones that run from `-end` to `end`.
fn joints(end: f64, stones: u32) -> Vec<f64> {
    (0..=stones).map(|index| end * (2.0 * f64::from(index) / f64::from(stones) - 1.0)).collect()
}

/// A stone between each two joints, in the wall that faces +Z before it is twisted.
fn row(rng: &mut Rng, joints: &[f64], [base, top]: [f64; 2], twist: f64) -> Mesh {
    let stones = joints.windows(2).map(|ends| {
        let place = dvec3(ends[0] + ends[1], 0.0, INNER + OUTER) / 2.0;
        slab(rng, [ends[1] - ends[0], OUTER - INNER], base, top).moved(place)
    });
    stones.collect::<Mesh>().turned(0.0, twist, 0.0)
}
