//! The shotgun and the grenade launcher. Both keep the rifle's grip, muzzle and fore-end positions,
//! so that one aiming pose serves all three.

use glam::dvec3;

use super::rifle::BORE;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, loft_forward, pipe, spike, square, tube};

/// Two flared barrels side by side, with hammers and a dropped stock.
pub fn shotgun() -> Mesh {
    let stock = loft_forward(
        &chamfered(0.4),
        &[
            ([0.0, -0.015, -0.29], [0.025, 0.072], POPPY),
            ([0.0, -0.01, -0.265], [0.027, 0.072], BARK),
            ([0.0, 0.04, -0.1], [0.02, 0.028], BARK),
            ([0.0, 0.062, -0.03], [0.026, 0.032], BRASS),
            ([0.0, 0.07, 0.02], [0.05, 0.04], BRASS),
            ([0.0, 0.07, 0.11], [0.054, 0.04], BRASS),
        ],
    );
    let fore_end = loft_forward(
        &chamfered(0.5),
        &[
            ([0.0, 0.052, 0.11], [0.04, 0.02], BARK),
            ([0.0, 0.046, 0.2], [0.052, 0.028], BARK),
            ([0.0, 0.056, 0.42], [0.044, 0.022], BARK),
        ],
    );
    let barrel = pipe(
        6,
        &[
            (0.11, 0.028, STEEL),
            (0.55, 0.026, BRASS),
            (0.64, 0.034, BRASS),
            (0.7, 0.058, SOOT),
            (0.64, 0.0, SOOT),
        ],
    );
    let hammer = [
        ([0.022, 0.09, 0.02], 0.011),
        ([0.024, 0.124, 0.0], 0.009),
        ([0.024, 0.134, -0.03], 0.004),
    ];
    let side = Mesh::from_iter([barrel.moved(dvec3(0.027, BORE, 0.0)), tube(4, &hammer, IRON)]);
    Mesh::from_iter([
        stock,
        fore_end,
        grip(BARK),
        side.paired(),
        block([0.0, 0.104, 0.29], [0.014, 0.016, 0.54], IRON),
        spike([0.0, 0.11, 0.54], [0.0, 0.14, 0.545], 0.009, POPPY),
    ])
}

/// A fat green tube with a wide mouth, fed from a drum.
pub fn grenade_launcher() -> Mesh {
    let barrel = pipe(
        8,
        &[
            (-0.07, 0.022, BRASS),
            (-0.04, 0.04, PINE),
            (0.25, 0.052, PINE),
            (0.58, 0.052, RUST),
            (0.6, 0.07, RUST),
            (0.7, 0.07, IRON),
            (0.7, 0.052, SOOT),
            (0.62, 0.0, SOOT),
        ],
    );
    let drum = pipe(
        6,
        &[(0.085, 0.088, BRASS), (0.105, 0.1, IRON), (0.235, 0.1, BRASS), (0.255, 0.088, BRASS)],
    );
    let round = pipe(5, &[(0.07, 0.014, RUST), (0.085, 0.023, RUST)]).moved(dvec3(0.0, 0.06, 0.0));
    let rounds = [60.0, 120.0].map(|roll| round.clone().turned(0.0, 0.0, roll));
    let cylinder = Mesh::from_iter([drum, Mesh::from_iter(rounds).paired()]);
    let stock = loft_forward(
        &square(),
        &[
            ([0.0, 0.04, -0.28], [0.024, 0.075], SOOT),
            ([0.0, 0.04, -0.25], [0.024, 0.075], WALNUT),
            ([0.0, 0.075, -0.2], [0.018, 0.024], WALNUT),
            ([0.0, 0.075, -0.05], [0.018, 0.022], WALNUT),
        ],
    );
    let sight = Mesh::from_iter([
        block([0.02, 0.16, 0.3], [0.007, 0.08, 0.01], BRASS).paired(),
        block([0.0, 0.2, 0.3], [0.047, 0.007, 0.01], BRASS),
        block([0.0, 0.168, 0.3], [0.04, 0.006, 0.008], POPPY),
    ]);
    Mesh::from_iter([
        barrel.moved(dvec3(0.0, BORE, 0.0)),
        cylinder.moved(dvec3(0.0, 0.035, 0.0)),
        stock,
        sight,
        grip(WALNUT),
        tube(6, &[([0.0, 0.04, 0.36], 0.024), ([0.0, -0.085, 0.38], 0.02)], WALNUT),
    ])
}

/// A pistol grip around the origin, with its trigger guard.
fn grip(wood: Paint) -> Mesh {
    let handle = loft(
        &chamfered(0.4),
        &[([0.0, -0.075, -0.026], [0.019, 0.027], wood), ([0.0, 0.05, 0.01], [0.017, 0.024], wood)],
    );
    let guard = [[0.0, -0.008, 0.015], [0.0, -0.008, 0.06], [0.0, 0.045, 0.072]];
    Mesh::from_iter([handle, tube(4, &guard.map(|point| (point, 0.005)), BRASS)])
}
