//! Harmless living things.

use glam::{DVec3, dvec3};

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, loft_forward, lump, polygon, spike, tube};

pub fn flower_closed() -> Mesh {
    let bud = [(0.42, 0.02, LEAF), (0.48, 0.075, POPPY), (0.57, 0.085, POPPY), (0.7, 0.0, POPPY)];
    Mesh::from_iter([stalk(), lathe(6, &bud)])
}

pub fn flower_open() -> Mesh {
    let heart = lump(6, &[(-0.03, 0.02), (0.04, 0.075), (0.08, 0.05), (0.09, 0.0)], EMBER);
    let head = Mesh::from_iter([whorl(7, 0.28, 62.0, POPPY), whorl(5, 0.18, 42.0, CREAM), heart]);
    Mesh::from_iter([stalk(), head.turned(22.0, 0.0, 0.0).moved(DVec3::Y * 0.48)])
}

/// Both flowers share it, so that only the head changes when one replaces the other.
fn stalk() -> Mesh {
    let path = [([0.0; 3], 0.025), ([0.0, 0.1, 0.0], 0.022), ([0.025, 0.28, 0.0], 0.02)];
    let stem = tube(5, &[&path[..], &[([0.0, 0.47, 0.0], 0.018)]].concat(), MOSS);
    Mesh::from_iter([stem, whorl(3, 0.3, 50.0, LEAF).moved(DVec3::Y * 0.02)])
}

/// A ring of leaves or petals, each leaning `spread` degrees from upright.
fn whorl(count: u32, length: f64, spread: f64, paint: Paint) -> Mesh {
    let rings = [(0.0, 0.03), (0.62, 0.26), (1.0, 0.0)]
        .map(|(along, width)| ([0.0, along * length, 0.0], [width * length, width * 0.05], paint));
    let blade = loft(&polygon(4), &rings).turned(spread, 0.0, 0.0);
    let twist = |index| 360.0 * f64::from(index) / f64::from(count);
    (0..count).map(|index| blade.clone().turned(0.0, twist(index), 0.0)).collect()
}

pub fn frog() -> Mesh {
    let body = loft_forward(
        &polygon(6),
        &[
            ([0.0, 0.05, -0.17], [0.04, 0.03], LEAF),
            ([0.0, 0.09, -0.08], [0.11, 0.08], LEAF),
            ([0.0, 0.135, 0.04], [0.11, 0.08], GRASS),
            ([0.0, 0.17, 0.12], [0.1, 0.05], GRASS),
            ([0.0, 0.17, 0.18], [0.05, 0.018], GRASS),
        ],
    );
    let throat = lump(6, &[(0.04, 0.0), (0.08, 0.06), (0.14, 0.075), (0.16, 0.0)], CREAM);
    let eye = lump(6, &[(-0.035, 0.0), (-0.015, 0.034), (0.018, 0.032), (0.036, 0.0)], GOLD);
    let eye = Mesh::from_iter([eye, block([0.004, 0.002, 0.027], [0.032, 0.018, 0.016], SOOT)]);
    let haunch = [([0.08, 0.055, -0.14], 0.03), ([0.125, 0.08, -0.08], 0.05)];
    let side = Mesh::from_iter([
        eye.moved(dvec3(0.058, 0.22, 0.1)),
        tube(5, &[haunch[0], haunch[1], ([0.15, 0.1, 0.0], 0.025)], MOSS),
        tube(4, &[([0.15, 0.1, -0.005], 0.024), ([0.13, 0.02, -0.09], 0.018)], MOSS),
        tube(4, &[([0.08, 0.12, 0.06], 0.026), ([0.095, 0.012, 0.1], 0.016)], LEAF),
        toes(0.13, -0.09, 0.11),
        toes(0.095, 0.09, 0.07),
    ]);
    Mesh::from_iter([body, throat.moved(DVec3::Z * 0.075), side.paired()])
}

fn toes(x: f64, z: f64, length: f64) -> Mesh {
    let toe = |splay| spike([x, 0.016, z], [x + splay * length, 0.0, z + length], 0.016, RUST);
    [-0.35, 0.05, 0.45].into_iter().map(toe).collect()
}
