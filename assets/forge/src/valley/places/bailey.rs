//! What is left of the curtain wall round the keep.

use fastrand::Rng;
use glam::DVec3;

use super::furniture::{cresset, standard, torch};
use crate::math::heading;
use crate::palette::{COAT, CREAM};
use crate::valley::Feature;
use crate::valley::masonry::{slab, wall};
use crate::valley::ruins::at;

pub const RADIUS: f64 = 18.0;

/// Each stretch's bearing from +X toward +Z, and its length in stones. The gaps are for the lanes,
/// the trail to the south, the buggy and the way to the vault.
const STRETCHES: [(f64, u32); 6] =
    [(38.0, 5), (92.0, 5), (122.0, 3), (151.0, 4), (277.0, 2), (342.0, 2)];

pub fn build() -> Feature {
    let (mut bailey, rng) = (Feature::default(), &mut Rng::with_seed(3));
    for (bearing, stones) in STRETCHES {
        let (place, end) = (heading(bearing) * RADIUS, 0.75 * f64::from(stones));
        let twist = 90.0 - bearing;
        // It is breast high but for a pier at one end, and a broken step at the other.
        let mut stone = wall(rng, stones, 2.0, 2.0);
        for (base, top, side) in [(0.0, 0.8, 1.3), (0.8, 1.6, 1.2), (1.6, 2.2, 1.3)] {
            stone.add(at(slab(rng, [side; 2], base, top), 0.3 - end, 0.0, 0.0));
        }
        stone.add(at(slab(rng, [0.8, 0.8], 0.0, 0.7), end + 0.3, 0.0, 9.0));
        bailey.solid.add(at(stone, place.x, place.y, twist));
        let (pole, cloth) = standard(5.2, COAT, CREAM);
        let flag = [pole, cloth].into_iter().collect();
        let fire = cresset(0.45).moved(DVec3::new(end - 0.6, 1.4, 0.0));
        bailey.decor.add(at(fire, place.x, place.y, twist));
        bailey.decor.add(at(at(flag, 0.3 - end, 0.0, 0.0), place.x, place.y, twist));
    }
    for bearing in [55.0, 135.0, 225.0, 315.0] {
        let place = heading(bearing) * 6.0;
        bailey.decor.add(at(torch(), place.x, place.y, 0.0));
    }
    bailey
}
