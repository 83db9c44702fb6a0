//! A roofed stone room with the ground for its floor, and one doorway, which faces -X.

use fastrand::Rng;
use glam::{DVec2, dvec2, dvec3};

use super::masonry::slab;
use crate::mesh::Mesh;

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
