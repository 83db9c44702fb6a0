//! Gear cut to fit the soldier. It is whole on every side, because it is also seen as a pickup.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, hoop, lathe, loft_forward, pipe, polygon};

/// A broad belt around the hips, with a finned thruster behind each arm.
pub fn lift_belt() -> Mesh {
    let band = hoop(
        &chamfered(0.4),
        &[
            ([0.0, -0.05, 0.015], [0.21, 0.165], BRASS),
            ([0.0, -0.03, 0.015], [0.21, 0.165], POPPY),
            ([0.0, 0.03, 0.015], [0.205, 0.165], BRASS),
            ([0.0, 0.05, 0.015], [0.205, 0.165], BRASS),
            ([0.0, 0.05, 0.005], [0.18, 0.135], LEATHER),
            ([0.0, -0.05, 0.005], [0.185, 0.135], LEATHER),
        ],
    );
    let buckle = loft_forward(
        &polygon(6),
        &[
            ([0.0, 0.0, 0.175], [0.075, 0.075], BRASS),
            ([0.0, 0.0, 0.2], [0.055, 0.055], COAT),
            ([0.0, 0.0, 0.22], [0.0, 0.0], COAT),
        ],
    );
    let pod = lathe(
        6,
        &[
            (-0.2, 0.0, EMBER),
            (-0.13, 0.04, SOOT),
            (-0.13, 0.062, IRON),
            (-0.08, 0.04, BRASS),
            (-0.06, 0.062, STEEL),
            (0.06, 0.062, POPPY),
            (0.13, 0.0, POPPY),
        ],
    );
    let fin = block([0.08, 0.0, 0.0], [0.11, 0.06, 0.014], CREAM).turned(0.0, 0.0, 30.0);
    let thruster = Mesh::from_iter([pod, fin]).turned(0.0, 25.0, 0.0);
    Mesh::from_iter([band, buckle, thruster.moved(dvec3(0.17, 0.0, -0.165)).paired()])
}

/// Two green lenses on a strap, which passes under the brim of the soldier's helmet.
pub fn night_vision() -> Mesh {
    let strap = hoop(
        &chamfered(0.25),
        &[
            ([0.0, -0.035, -0.12], [0.122, 0.132], CANVAS),
            ([0.0, 0.01, -0.12], [0.122, 0.132], CANVAS),
            ([0.0, 0.01, -0.12], [0.112, 0.122], LEATHER),
            ([0.0, -0.035, -0.12], [0.112, 0.122], LEATHER),
        ],
    );
    let mask = loft_forward(
        &chamfered(0.4),
        &[([0.0, -0.016, -0.02], [0.125, 0.04], SOOT), ([0.0, -0.016, 0.03], [0.11, 0.036], SOOT)],
    );
    let eyepiece = pipe(
        8,
        &[
            (0.03, 0.034, IRON),
            (0.075, 0.038, BRASS),
            (0.085, 0.054, BRASS),
            (0.115, 0.054, SOOT),
            (0.115, 0.045, LEAF),
            (0.135, 0.02, GRASS),
            (0.138, 0.0, GRASS),
        ],
    );
    let battery = block([0.13, -0.014, -0.08], [0.026, 0.056, 0.08], LEAF);
    let side = Mesh::from_iter([eyepiece.moved(dvec3(0.056, -0.016, 0.0)), battery]);
    Mesh::from_iter([strap, mask, side.paired()])
}
