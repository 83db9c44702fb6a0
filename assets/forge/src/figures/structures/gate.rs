//! The horde's gate: a pointed arch of black stone, cut with runes, round a whirl of fire.

use glam::{DVec2, DVec3, dvec2, dvec3};

use super::{BASE, BODY, Habit, Structure, falls};
use crate::math::heading;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, pipe, rune, spike, tube};

/// The joints of the jamb at +X: the middle, the height, the half width and the half depth.
const JAMB: [[f64; 4]; 5] = [
    [2.3, 0.0, 0.8, 1.25],
    [2.45, 2.0, 0.62, 1.0],
    [2.4, 4.0, 0.6, 0.95],
    [1.85, 5.8, 0.66, 0.9],
    [0.75, 7.3, 0.75, 0.85],
];
const WHIRL: DVec3 = dvec3(0.0, 3.4, 0.0);

pub fn gate() -> Structure {
    let mut gate = Structure::new("gate", 0.8);
    let dais = [(-0.6, 3.3, 2.6), (0.15, 3.2, 2.5), (0.3, 3.0, 2.2)];
    gate.fix(BASE, loft(&chamfered(0.45), &dais.map(|(y, x, z)| ([0.0, y, 0.0], [x, z], HORN))));
    let fang = [([1.7, 0.1, 1.6], 0.3), ([1.95, 1.0, 2.05], 0.2), ([1.7, 1.9, 2.2], 0.0)];
    gate.fix(BASE, both_faces(tube(5, &fang, HIDE).paired()));
    for side in [1.0, -1.0] {
        for (index, ends) in JAMB.windows(2).enumerate() {
            let part = jamb_stone(index, ends).scaled(dvec3(side, 1.0, 1.0));
            if index == 0 {
                gate.fix(BODY, part);
                continue;
            }
            let rest = dvec3(side * (ends[0][0] + ends[1][0]), ends[0][1] + ends[1][1], 0.0) / 2.0;
            let (x, z) = [(3.9, 1.2), (2.6, -2.6), (1.0, 1.0)][index - 1];
            let tumble = [85.0 * side, 30.0 * index as f64, 0.0];
            let fall = falls(0.95 - 0.18 * index as f64, [side * x, 0.75, side * z], tumble);
            gate.hang("jamb", BODY, rest, part, fall);
        }
    }
    let fall = falls(0.3, [-0.6, 0.8, 3.0], [-50.0, 20.0, 15.0]);
    gate.hang("skull", BODY, DVec3::Y * 7.5, skull(), fall);

    // The fire goes out by sinking into the ground.
    let veil = gate.hang("veil", BODY, WHIRL, veil(), falls(0.0, [0.0, -4.6, 0.0], [0.0; 3]));
    for (arms, turns) in [(whirl(5, 1.0, 0.2, FLAME), 1.0), (whirl(3, 0.72, 0.3, EMBER), 2.0)] {
        gate.hang("whirl", veil, WHIRL, arms.moved(WHIRL), Habit::Spins(DVec3::Z * 360.0 * turns));
    }
    gate
}

fn both_faces(part: Mesh) -> Mesh {
    Mesh::from_iter([part.clone().scaled(dvec3(1.0, 1.0, -1.0)), part])
}

fn jamb_stone(index: usize, ends: &[[f64; 4]]) -> Mesh {
    let [x, y, width, depth] = [0, 1, 2, 3].map(|part| (ends[0][part] + ends[1][part]) / 2.0);
    let ring = |[x, y, width, depth]: [f64; 4], paint| ([x, y, 0.0], [width, depth], paint);
    let bed = [ends[0][0], ends[0][1] + 0.25, ends[0][2] + 0.1, ends[0][3] + 0.1];
    let rings = [ring(ends[0], IRON), ring(bed, BASALT), ring(ends[1], BASALT)];
    let thorn = [
        ([x + width - 0.3, y, 0.0], 0.4),
        ([x + width + 0.6, y + 0.4, 0.0], 0.24),
        ([x + width + 0.9, y + 1.5, 0.0], 0.0),
    ];
    let mark = rune(index).scaled(dvec3(0.8, 0.9, 3.0)).moved(dvec3(x, y + 0.15, depth));
    Mesh::from_iter([loft(&chamfered(0.3), &rings), tube(4, &thorn, SOOT), both_faces(mark)])
}

/// The keystone.
fn skull() -> Mesh {
    let rings = [(6.6, 0.45, 0.95), (7.2, 0.85, 1.15), (8.0, 0.95, 1.15), (8.5, 0.5, 0.7)];
    let bone = loft(&chamfered(0.4), &rings.map(|(y, x, z)| ([0.0, y, 0.1], [x, z], HIDE)));
    let horn = [([0.7, 7.9, 0.1], 0.4), ([1.8, 8.2, 0.3], 0.3), ([2.0, 9.5, 0.7], 0.0)];
    let slanted = |part: Mesh| part.turned(0.0, 0.0, 22.0).moved(dvec3(0.34, 7.65, 1.24));
    let side = Mesh::from_iter([
        tube(5, &horn, SOOT),
        slanted(block([0.0; 3], [0.52, 0.38, 0.08], SOOT)),
        slanted(block([0.0; 3], [0.34, 0.17, 0.14], EMBER).glowing()),
        spike([0.28, 6.8, 0.95], [0.25, 5.8, 1.0], 0.17, CREAM),
    ]);
    let nose = spike([0.0, 7.05, 1.2], [0.0, 7.42, 1.26], 0.13, SOOT);
    Mesh::from_iter([bone, side.paired(), nose, spike([0.0, 8.3, 0.0], [0.0, 9.3, 0.0], 0.3, SOOT)])
}

/// Rings of jagged fire, white hot at the stone and darker by steps down to one staring eye.
fn veil() -> Mesh {
    let half = [(0.0, 0.2), (1.7, 0.2), (2.0, 2.0), (1.95, 4.0), (1.35, 5.8), (0.0, 7.2)];
    let mirrored = half[1..5].iter().rev().map(|&(x, y)| (-x, y));
    let rim: Vec<_> =
        half.into_iter().chain(mirrored).map(|(x, y)| dvec2(x, y - WHIRL.y)).collect();
    // Each is a share of the way out to the rim, and the paint inside it.
    let rings =
        [(0.0, SOOT), (0.24, SOOT), (0.42, WINE), (0.64, CRIMSON), (0.86, FLAME), (1.03, EMBER)];
    let point = |ring: usize, step: usize| {
        let along = (2 * step + ring + 1) as f64 / 6.0;
        let corner = |index: usize| rim[index % rim.len()];
        let point: DVec2 = corner(along as usize).lerp(corner(along as usize + 1), along.fract());
        (WHIRL + point.extend(0.0) * rings[ring].0).to_array()
    };
    let mut veil = Mesh::default();
    for (ring, step) in
        (1..rings.len()).flat_map(|ring| (0..3 * rim.len()).map(move |it| (ring, it)))
    {
        let [inner, outer] =
            [ring - 1, ring].map(|ring| [step, step + 1].map(|it| point(ring, it)));
        veil.add(Mesh::fan(&[outer[0], outer[1], inner[1]], rings[ring].1.linear()));
        if ring > 1 {
            veil.add(Mesh::fan(&[inner[0], outer[0], inner[1]], rings[ring - 1].1.linear()));
        }
    }
    let iris = pipe(8, &[(-0.34, 0.3, EMBER), (0.0, 0.5, EMBER), (0.34, 0.3, EMBER)]);
    let pupil = pipe(4, &[(-0.38, 0.4, SOOT), (0.38, 0.4, SOOT)]).scaled(dvec3(0.3, 1.0, 1.0));
    Mesh::from_iter([veil.two_sided(), iris.moved(WHIRL), pupil.moved(WHIRL)]).burning()
}

/// Arms of flame that wind into the eye, in a layer that is `depth` from the veil on both sides.
fn whirl(arms: u32, size: f64, depth: f64, paint: Paint) -> Mesh {
    let path = [(0.0, 0.0), (1.0, 0.1), (2.0, 0.15), (3.0, 0.13), (4.0, 0.08), (5.0, 0.0)];
    let path = path.map(|(step, radius)| {
        let point = heading(30.0 * step) * (0.62 + 0.24 * step * size);
        ([point.x, point.y, 0.0], radius * size)
    });
    let arm = tube(4, &path, paint).scaled(dvec3(1.0, 1.0, depth / 0.15));
    let turned = |index| arm.clone().turned(0.0, 0.0, 360.0 * f64::from(index) / f64::from(arms));
    (0..arms).map(turned).collect::<Mesh>().burning()
}
