//! Pickups that float and spin about their centre. Each has a colour and an outline of its own,
//! and shows them from behind as well.

use glam::{DVec3, dvec3};

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, hoop, lathe, loft, loft_forward, polygon, square, tube};

/// A round flask of red tonic.
pub fn health() -> Mesh {
    lathe(
        8,
        &[
            (-0.23, 0.09, POPPY),
            (-0.17, 0.16, POPPY),
            (-0.08, 0.185, POPPY),
            (0.01, 0.15, POPPY),
            (0.06, 0.085, CREAM),
            (0.09, 0.052, CREAM),
            (0.15, 0.052, BRASS),
            (0.155, 0.075, BRASS),
            (0.18, 0.075, BRASS),
            (0.18, 0.042, WALNUT),
            (0.23, 0.052, WALNUT),
        ],
    )
}

/// A blue shield with a steel rim and a brass boss.
pub fn armor() -> Mesh {
    let outline = [
        [0.0, 0.24],
        [-0.2, 0.19],
        [-0.19, -0.02],
        [-0.12, -0.15],
        [0.0, -0.24],
        [0.12, -0.15],
        [0.19, -0.02],
        [0.2, 0.19],
    ];
    let steps = [
        (-0.075, 0.25, COAT),
        (-0.03, 0.84, STEEL),
        (-0.02, 1.0, STEEL),
        (0.02, 1.0, STEEL),
        (0.03, 0.84, COAT),
        (0.075, 0.25, COAT),
    ];
    let rings = steps.map(|(z, scale, paint)| ([0.0, 0.0, z], [scale; 2], paint));
    let boss = [(-0.11, 0.0), (-0.065, 1.0), (0.065, 1.0), (0.11, 0.0)]
        .map(|(z, scale)| ([0.0, 0.005, z], [0.06 * scale, 0.08 * scale], BRASS));
    Mesh::from_iter([
        loft_forward(&outline.map(Into::into), &rings),
        loft_forward(&polygon(4), &boss),
    ])
}

/// An open crate with two rows of cartridges standing in it.
pub fn ammo() -> Mesh {
    let case = loft(
        &square(),
        &[
            ([0.0, -0.19, 0.0], [0.21, 0.125], WALNUT),
            ([0.0, -0.13, 0.0], [0.21, 0.125], CREAM),
            ([0.0, -0.08, 0.0], [0.21, 0.125], WALNUT),
            ([0.0, -0.03, 0.0], [0.21, 0.125], IRON),
            ([0.0, -0.03, 0.0], [0.225, 0.14], IRON),
            ([0.0, 0.0, 0.0], [0.225, 0.14], SOOT),
        ],
    );
    let cartridge = lathe(
        6,
        &[
            (0.0, 0.048, GOLD),
            (0.09, 0.048, GOLD),
            (0.11, 0.034, RUST),
            (0.155, 0.026, RUST),
            (0.19, 0.0, RUST),
        ],
    );
    let places =
        [-0.06, 0.06].into_iter().flat_map(|z| [-0.13, 0.0, 0.13].map(|x| dvec3(x, 0.0, z)));
    places.map(|place| cartridge.clone().moved(place)).chain([case]).collect()
}

/// An orange gas bottle with a valve.
pub fn nitro() -> Mesh {
    let bottle = lathe(
        8,
        &[
            (-0.25, 0.115, IRON),
            (-0.21, 0.115, IRON),
            (-0.21, 0.105, RUST),
            (-0.08, 0.105, SOOT),
            (-0.065, 0.105, EMBER),
            (-0.015, 0.105, SOOT),
            (0.0, 0.105, RUST),
            (0.09, 0.105, RUST),
            (0.145, 0.075, RUST),
            (0.165, 0.03, STEEL),
            (0.225, 0.025, STEEL),
        ],
    );
    let wheel = lathe(6, &[(0.225, 0.07, IRON), (0.25, 0.06, IRON)]);
    let spout = tube(5, &[([0.0, 0.195, 0.0], 0.016), ([0.1, 0.195, 0.0], 0.022)], BRASS);
    Mesh::from_iter([bottle, wheel, spout])
}

/// An upright key. The bow's sides and the teeth tell keys apart where colour does not.
pub fn key(metal: Paint, bow_sides: u32, teeth: u32) -> Mesh {
    let section = [(0.0, 0.125), (0.034, 0.09), (0.0, 0.052), (-0.034, 0.09)];
    let bow = hoop(&polygon(bow_sides), &section.map(|(y, r)| ([0.0, y, 0.0], [r; 2], metal)));
    let shank = lathe(
        6,
        &[
            (-0.25, 0.016, metal),
            (-0.235, 0.028, metal),
            (-0.02, 0.028, metal),
            (0.0, 0.052, metal),
            (0.02, 0.028, metal),
            (0.05, 0.028, metal),
        ],
    );
    let tooth = |index| block([0.06, -0.205 + 0.064 * index, 0.0], [0.1, 0.04, 0.036], metal);
    let mut mesh: Mesh = (0..teeth).map(f64::from).map(tooth).collect();
    // The bow is stood up with a corner on the shank.
    mesh.add(bow.turned(90.0, 0.0, 0.0).moved(DVec3::Y * 0.125));
    mesh.add(shank);
    mesh
}
