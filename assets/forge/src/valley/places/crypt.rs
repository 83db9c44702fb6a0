//! A roofed hall of dark pillars and tombs, with the ground for its floor and one doorway.

use fastrand::Rng;
use glam::{DVec3, dvec2, dvec3};

use super::furniture::{COVER, brazier, flame, gable};
use super::{DOORWAY, ashlar, blackened, ossuary, pierced};
use crate::math::between;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, pipe, rune, square};
use crate::valley::Feature;
use crate::valley::masonry::slab;
use crate::valley::ruins::at;

/// From the centre to the middle of a wall, where the door stands.
pub const HALF: f64 = 14.5;
const DEPTH: f64 = 1.0;
pub const INNER: f64 = HALF - DEPTH / 2.0;
pub const CEILING: f64 = 5.0;
/// The heights of the roof's foot and of the round window, and the X of each aisle's ridge.
pub const EAVES: f64 = CEILING + 0.6;
pub const ROSE: f64 = EAVES + 2.3;
pub const AISLES: [f64; 2] = [7.1, 12.55];
/// X and Z in one quarter of the hall. They leave room for the totems, 8 m from the centre.
pub const PILLARS: [[f64; 2]; 4] = [[4.0, 3.0], [4.0, 10.6], [10.5, 4.0], [10.5, 10.6]];
/// X, Z and twist.
const TOMBS: [[f64; 3]; 4] =
    [[-5.5, 7.0, 90.0], [-5.5, -7.0, 90.0], [8.0, 0.0, 0.0], [0.0, -12.9, 90.0]];

pub fn build(rng: &mut Rng) -> Feature {
    let (outer, inner, courses) = (HALF + DEPTH / 2.0, INNER, CEILING as u32);
    let mut stone = at(pierced(rng, outer, courses, DEPTH), 0.0, HALF, 0.0);
    for (twist, half) in [(90.0, inner), (180.0, outer), (270.0, inner)] {
        let wall = ashlar(rng, [-half, half], 0..courses, DEPTH);
        stone.add(at(wall, 0.0, HALF, 0.0).turned(0.0, twist, 0.0));
    }
    stone.add(slab(rng, [2.0 * outer + 0.6; 2], CEILING, CEILING + 0.6));
    for twist in [0.0, 90.0, 180.0, 270.0] {
        for x in [-9.2, -3.4, 3.4, 9.2, outer] {
            let z = if x == outer { outer } else { outer + 0.4 };
            stone.add(at(buttress(rng), x, z, 0.0).turned(0.0, twist, 0.0));
        }
    }
    for [x, z] in PILLARS {
        for (x, z) in [(x, z), (-x, z), (x, -z), (-x, -z)] {
            stone.add(at(pillar(rng), x, z, 0.0));
        }
    }
    let mut crypt = Feature { solid: blackened(stone, 2.6), decor: ossuary::dress() };
    crypt.solid.add(portal(rng).moved(DVec3::Z * outer));
    crypt.solid.add(roof(outer + 0.3));
    for [x, z, twist] in TOMBS {
        crypt.solid.add(at(tomb(rng), x, z, twist));
        let fire = ossuary::ghostly(flame(0.22));
        let candle = Mesh::from_iter([lathe(5, &[(-0.4, 0.09, CREAM), (0.0, 0.07, CREAM)]), fire]);
        crypt.decor.add(at(candle.moved(dvec3(0.45, COVER + 0.4, -1.1)), x, z, twist));
    }
    for (index, x) in [-1.5, -0.5, 0.5, 1.5].into_iter().enumerate() {
        crypt.decor.add(rune(index).scaled(DVec3::splat(0.9)).moved(dvec3(x, 4.35, outer)));
    }
    for side in [-1.0, 1.0] {
        crypt.put(brazier(), dvec2(3.4 * side, 18.0), 0.0);
        for (x, z) in [(6.5, 19.5), (9.0, 18.6), (11.5, 18.2)] {
            let lean = between(rng, -9.0, 9.0);
            let rings = [(-0.5, 0.42), (0.9, 0.45), (1.2, 0.2)];
            let grave = loft(&square(), &rings.map(|(y, x)| ([0.0, y, 0.0], [x, 0.12], ROCK)));
            crypt.solid.add(at(grave.turned(lean, 0.0, lean / 2.0), x * side, z, 2.0 * lean));
        }
    }
    crypt
}

/// Pale stone round the doorway, so that it shows in the dark wall.
fn portal(rng: &mut Rng) -> Mesh {
    let jamb = slab(rng, [0.6, 0.5], 0.0, DOORWAY).moved(DVec3::X * (DOORWAY / 2.0 + 0.32));
    Mesh::from_iter([jamb.paired(), slab(rng, [4.8, 0.7], DOORWAY + 0.02, DOORWAY + 0.65)])
}

fn buttress(rng: &mut Rng) -> Mesh {
    let pinnacle = [(6.0, 0.75), (8.4, 0.0)].map(|(y, half)| ([0.0, y, 0.0], [half; 2], ROCK));
    let stages =
        [(0.0, 2.0), (2.0, 4.0), (4.0, 6.0)].map(|(base, top)| slab(rng, [1.2; 2], base, top));
    stages.into_iter().chain([loft(&square(), &pinnacle)]).collect()
}

fn pillar(rng: &mut Rng) -> Mesh {
    let shaft = [(0.6, 0.6, SANDSTONE), (3.9, 0.48, ROCK), (CEILING, 1.0, ROCK)];
    Mesh::from_iter([slab(rng, [1.3; 2], 0.0, 0.6), lathe(8, &shaft)])
}

/// A tall nave between four aisles, all too steep to be walked on, and a spire.
fn roof(half: f64) -> Mesh {
    let base = EAVES;
    let aisles =
        AISLES.map(|x| gable([2.75, half], [base, base + 3.2], SLATE).moved(DVec3::X * x).paired());
    let nave = gable([4.4, half + 0.2], [base, base + 6.5], SLATE);
    let window = pipe(8, &[(0.0, 1.2, SOOT), (0.25, 1.1, SOOT)]);
    let pane = pipe(8, &[(0.2, 0.8, CRIMSON), (0.3, 0.7, CRIMSON)]).burning();
    let window = Mesh::from_iter([window, pane]).moved(dvec3(0.0, ROSE, half + 0.15));
    let spire = [(9.5, 1.6, BASALT), (13.5, 1.5, SOOT), (13.7, 1.9, IRON), (19.0, 0.0, IRON)];
    aisles.into_iter().chain([nave, window, lathe(6, &spire)]).collect()
}

/// Its length runs along Z.
fn tomb(rng: &mut Rng) -> Mesh {
    let chest = [([1.3, 2.7], 0.0, 1.1), ([1.5, 2.9], 1.1, COVER)];
    let chest = chest.map(|(size, base, top)| slab(rng, size, base, top));
    let sword = [([0.0, COVER, 0.0], [0.16, 0.1, 2.0]), ([0.0, COVER, 0.55], [0.7, 0.12, 0.16])];
    let stone = blackened(chest.into_iter().collect(), 4.0);
    sword.map(|(centre, size)| block(centre, size, HIDE)).into_iter().chain([stone]).collect()
}
