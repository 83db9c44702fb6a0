//! The bolt thrower: a torsion bow on a trestle, which shoots along +Z from 4 m up.

use glam::{DVec3, dvec3};

use super::{BOLT, FLAG, FRAME, Fall, LIMBS, NOCK, STOCK, TURRET, Tower, WINCH};
use crate::math::turn;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, loft_forward, pipe, polygon, spike, square, tube};

/// Where the string meets the arm at +X.
const TIP: [f64; 3] = [1.25, 4.0, 0.16];

pub fn build(tower: &mut Tower) {
    tower.fix(TURRET, trestle());
    tower.fix(STOCK, stock());
    tower.fix(BOLT, bolt());
    tower.fix(WINCH, winch().moved(FRAME[WINCH].2));
    tower.fix(FLAG, flag().moved(FRAME[FLAG].2));
    for (joint, side) in LIMBS.into_iter().zip([1.0, -1.0]) {
        let mirror = dvec3(side, 1.0, 1.0);
        tower.fix(joint, limb().scaled(mirror));
        let string = tube(4, &[([0.0, 4.0, 0.0], 0.022), (TIP, 0.022)], CREAM).scaled(mirror);
        tower.mesh.add(string.edited(|vertex| {
            vertex.joints[0] = if vertex.position.x.abs() < 0.5 { NOCK } else { joint } as u8;
        }));
    }
    let (lands, rotation) = (dvec3(-0.1, 0.05, -0.35), turn(dvec3(24.0, 20.0, -10.0)));
    tower.falls.push(Fall { joint: TURRET, starts: 0.3, lands, rotation });
}

fn trestle() -> Mesh {
    let cheek = loft(
        &square(),
        &[([0.26, 2.9, 0.0], [0.06, 0.4], BARK), ([0.19, 3.95, 0.0], [0.05, 0.12], BARK)],
    );
    Mesh::from_iter([
        lathe(8, &[(2.8, 0.56, IRON), (2.92, 0.52, IRON)]),
        cheek.paired(),
        block([0.0, 3.35, 0.0], [0.44, 0.14, 0.3], WALNUT),
        tube(6, &[([-0.29, 3.85, 0.0], 0.07), ([0.29, 3.85, 0.0], 0.07)], BRASS),
    ])
}

fn stock() -> Mesh {
    let beam = loft_forward(
        &square(),
        &[
            ([0.0, 3.87, -0.98], [0.1, 0.09], IRON),
            ([0.0, 3.85, -0.84], [0.13, 0.11], WALNUT),
            ([0.0, 3.82, 0.0], [0.13, 0.14], WALNUT),
            ([0.0, 3.84, 0.86], [0.13, 0.12], BRASS),
            ([0.0, 3.87, 1.02], [0.11, 0.09], BRASS),
        ],
    );
    let skein = lathe(
        6,
        &[(3.72, 0.1, CANVAS), (4.28, 0.1, BRASS), (4.36, 0.13, BRASS), (4.46, 0.0, BRASS)],
    );
    let shield = loft(
        &square(),
        &[
            ([0.0, 3.6, 0.0], [0.08, 0.025], COAT),
            ([0.0, 3.78, 0.03], [0.2, 0.025], COAT),
            ([0.0, 4.2, 0.03], [0.2, 0.025], GOLD),
            ([0.0, 4.28, 0.01], [0.2, 0.025], GOLD),
        ],
    );
    Mesh::from_iter([
        beam,
        block([0.0, 3.72, 0.55], [0.84, 0.1, 0.26], BARK),
        block([0.0, 4.26, 0.55], [0.84, 0.1, 0.26], BARK),
        skein.moved(dvec3(0.27, 0.0, 0.55)).paired(),
        shield.turned(0.0, 20.0, 0.0).moved(dvec3(0.36, 0.0, 0.7)).paired(),
    ])
}

fn limb() -> Mesh {
    let path = [([0.27, 4.0, 0.55], 0.1), ([0.82, 4.0, 0.48], 0.105), (TIP, 0.06)];
    let cap = tube(5, &[([1.19, 4.0, 0.2], 0.09), ([1.42, 4.0, 0.1], 0.0)], STEEL);
    Mesh::from_iter([tube(5, &path, DIRT), cap])
}

/// Slim enough to lie hidden in the stock once it is shot.
fn bolt() -> Mesh {
    let steps = [
        (0.0, 0.03, CREAM),
        (0.04, 0.075, CREAM),
        (0.26, 0.032, CANVAS),
        (0.92, 0.032, STEEL),
        (0.96, 0.08, STEEL),
        (1.2, 0.0, STEEL),
    ];
    pipe(4, &steps).moved(DVec3::Y * 4.0)
}

fn winch() -> Mesh {
    let spokes = [0.0, 90.0].map(|pitch| {
        block([0.24, 0.0, 0.0], [0.05, 0.56, 0.06], BARK).turned(pitch + 45.0, 0.0, 0.0).paired()
    });
    let axle = tube(6, &[([-0.29, 0.0, 0.0], 0.075), ([0.29, 0.0, 0.0], 0.075)], IRON);
    spokes.into_iter().chain([axle]).collect()
}

fn flag() -> Mesh {
    let cloth = loft_forward(
        &polygon(4),
        &[
            ([0.0, 0.04, 0.0], [0.015, 0.15], COAT),
            ([0.06, 0.03, -0.24], [0.015, 0.1], GOLD),
            ([-0.02, 0.0, -0.48], [0.0, 0.0], GOLD),
        ],
    );
    let staff = tube(4, &[([0.0; 3], 0.028), ([0.0, 0.66, 0.0], 0.022)], BARK);
    let finial = spike([0.0, 0.65, 0.0], [0.0, 0.77, 0.0], 0.045, BRASS);
    Mesh::from_iter([staff, finial, cloth.moved(DVec3::Y * 0.45)])
}
