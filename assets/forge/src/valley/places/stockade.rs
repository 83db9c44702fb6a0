//! The raiders' camp: a palisade with four ways in, tents round the edge and cover between.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::furniture::{
    barrel, barricade, chest, flame, gable, hanging, seasoned, standard, torch,
};
use crate::math::{between, heading};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, lump, spike, tube};
use crate::valley::Feature;
use crate::valley::ruins::at;

const RADIUS: f64 = 19.5;
/// Each quarter of the palisade has this many stakes, so many degrees apart.
const STAKES: u32 = 40;
const PITCH: f64 = 1.75;

/// X, Z and twist.
const BARRICADES: [[f64; 3]; 8] = [
    [-2.0, 13.0, 8.0],
    [4.5, 7.0, 25.0],
    [-6.0, 4.5, -55.0],
    [13.0, 1.5, 90.0],
    [-13.0, -1.5, 90.0],
    [6.0, -4.5, -55.0],
    [-4.0, -7.0, 25.0],
    [2.0, -13.0, 0.0],
];
const CHESTS: [[f64; 3]; 8] = [
    [6.0, 14.5, 15.0],
    [7.3, 13.9, 30.0],
    [-14.5, 5.0, 0.0],
    [-14.2, 6.4, 10.0],
    [14.5, -5.5, 40.0],
    [-5.0, -14.5, 5.0],
    [-6.4, -14.3, -12.0],
    [9.0, 3.0, 20.0],
];

pub fn build(rng: &mut Rng) -> Feature {
    let mut camp = Feature::default();
    for quarter in [0.0, 90.0, 180.0, 270.0] {
        camp.solid.add(palisade(rng).turned(0.0, quarter, 0.0));
        let (posts, trophy) = gateway(rng);
        camp.put((posts, trophy), heading(90.0 - quarter) * RADIUS, quarter);
    }
    for (bearing, paint) in [(42.0, CANVAS), (132.0, POPPY), (222.0, CANVAS)] {
        camp.put(tent(paint), heading(bearing) * 14.5, 270.0 - bearing);
    }
    camp.put(lookout(rng), heading(312.0) * 14.5, -42.0);
    for [x, z, twist] in BARRICADES {
        camp.solid.add(at(barricade(rng), x, z, twist));
    }
    for [x, z, twist] in CHESTS {
        camp.solid.add(at(chest(rng), x, z, twist));
    }
    for (x, z) in [(15.2, -6.6), (-9.0, -3.5), (-9.6, -4.4), (6.9, 15.5)] {
        camp.solid.add(at(barrel(rng), x, z, 0.0));
    }
    camp.put(standard(7.0, POPPY, SOOT), [0.5, -5.0].into(), 0.0);
    camp.decor.add(at(campfire(), -1.5, 6.0, 0.0));
    camp
}

/// From the way in at +Z to the one at +X.
fn palisade(rng: &mut Rng) -> Mesh {
    let stakes = (0..STAKES).map(|index| {
        let top = between(rng, 2.5, 3.1);
        let steps = [(-0.4, 0.38, BARK), (top, 0.35, CLAY), (top + 0.6, 0.0, CLAY)];
        let stake = lathe(5, &steps).turned(0.0, between(rng, 0.0, 72.0), 0.0);
        let bearing = 45.0 + PITCH * (f64::from(index) - f64::from(STAKES - 1) / 2.0);
        seasoned(rng, stake).moved(DVec3::Z * RADIUS).turned(0.0, bearing, 0.0)
    });
    stakes.collect()
}

fn gateway(rng: &mut Rng) -> (Mesh, Mesh) {
    let post = lathe(6, &[(-0.4, 0.45, WALNUT), (5.4, 0.36, CLAY), (6.1, 0.0, CLAY)]);
    let beam = block([0.0, 4.9, -0.3], [8.4, 0.4, 0.4], BARK);
    let frame = Mesh::from_iter([post.moved(dvec3(3.4, 0.0, -0.3)).paired(), beam]);
    let horn = [([0.2, 5.2, 0.0], 0.14), ([0.8, 5.3, 0.0], 0.1), ([0.9, 6.0, 0.1], 0.0)];
    let skull = lump(5, &[(4.4, 0.12), (5.0, 0.4), (5.4, 0.25)], HIDE);
    let cloth = hanging(2.0, POPPY, SOOT).moved(dvec3(3.4, 4.6, 0.2));
    let trophy =
        Mesh::from_iter([tube(4, &horn, CREAM), cloth, torch().moved(dvec3(4.4, 0.0, 0.6))])
            .paired();
    (seasoned(rng, frame), Mesh::from_iter([trophy, skull]))
}

fn tent(paint: Paint) -> (Mesh, Mesh) {
    let flap = gable([0.8, 0.03], [-0.1, 2.0], SOOT).moved(DVec3::Z * 2.2);
    let mut trim = Mesh::from_iter([flap, block([0.0, 2.9, 0.0], [0.14, 0.14, 5.2], BARK)]);
    for z in [-2.25, 2.25] {
        trim.add(spike([2.3, -0.2, z], [-0.55, 3.7, z], 0.14, BARK).paired());
    }
    (gable([2.3, 2.2], [-0.2, 2.9], paint), trim)
}

/// A roofed platform on four legs, which shows over the trees.
fn lookout(rng: &mut Rng) -> (Mesh, Mesh) {
    let leg = tube(4, &[([1.7, -0.6, 1.7], 0.26), ([1.15, 8.0, 1.15], 0.18)], BARK);
    let brace = tube(4, &[([1.5, 2.6, 1.5], 0.1), ([-1.3, 5.4, 1.3], 0.1)], WALNUT).paired();
    let around = |part: Mesh| -> Mesh {
        [0.0, 90.0, 180.0, 270.0].map(|it| part.clone().turned(0.0, it, 0.0)).into_iter().collect()
    };
    let cabin = seasoned(rng, block([0.0, 6.1, 0.0], [3.0, 1.2, 3.0], WALNUT));
    let roof = gable([1.9, 1.9], [7.9, 10.0], POPPY);
    (Mesh::from_iter([around(leg), cabin, roof]), around(brace))
}

fn campfire() -> Mesh {
    let stone = lump(4, &[(-0.1, 0.28), (0.2, 0.16)], ROCK).moved(DVec3::Z * 0.85);
    let ring = (0..9).map(|index| stone.clone().turned(0.0, 40.0 * f64::from(index), 0.0));
    ring.chain([lump(7, &[(-0.1, 0.9), (0.06, 0.6)], SOOT), flame(0.6)]).collect()
}
