//! The rifle: walnut, iron and brass. Its top and back carry the detail, for first person.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, loft_forward, polygon, tube};

/// The height of the barrel's axis above the grip.
pub const BORE: f64 = 0.08;
/// The height of the line through both sights.
const SIGHT_LINE: f64 = 0.145;

pub fn mesh() -> Mesh {
    Mesh::from_iter([stock(), receiver(), barrel(), sights()])
}

fn stock() -> Mesh {
    let butt = loft_forward(
        &chamfered(0.4),
        &[
            ([0.0, 0.025, -0.29], [0.02, 0.058], BRASS),
            ([0.0, 0.025, -0.275], [0.024, 0.064], WALNUT),
            ([0.0, 0.034, -0.22], [0.024, 0.056], LEATHER),
            ([0.0, 0.034, -0.219], [0.026, 0.058], LEATHER),
            ([0.0, 0.045, -0.15], [0.025, 0.046], LEATHER),
            ([0.0, 0.045, -0.149], [0.023, 0.044], WALNUT),
            ([0.0, 0.052, -0.1], [0.018, 0.026], WALNUT),
            ([0.0, 0.062, -0.04], [0.021, 0.03], WALNUT),
        ],
    );
    let grip = loft(
        &chamfered(0.4),
        &[
            ([0.0, -0.075, -0.026], [0.018, 0.026], BRASS),
            ([0.0, -0.065, -0.023], [0.019, 0.027], WALNUT),
            ([0.0, 0.0, 0.0], [0.017, 0.022], WALNUT),
            ([0.0, 0.04, 0.004], [0.017, 0.028], WALNUT),
        ],
    );
    let fore_end = loft_forward(
        &chamfered(0.45),
        &[
            ([0.0, 0.06, 0.19], [0.026, 0.03], WALNUT),
            ([0.0, 0.058, 0.24], [0.031, 0.033], WALNUT),
            ([0.0, 0.064, 0.47], [0.024, 0.025], BRASS),
            ([0.0, 0.068, 0.5], [0.019, 0.018], BRASS),
        ],
    );
    Mesh::from_iter([butt, grip, fore_end])
}

fn receiver() -> Mesh {
    let body = loft_forward(
        &chamfered(0.35),
        &[
            ([0.0, 0.064, -0.056], [0.021, 0.028], BRASS),
            ([0.0, 0.066, -0.04], [0.026, 0.035], IRON),
            ([0.0, 0.071, 0.0], [0.028, 0.041], IRON),
            ([0.0, 0.071, 0.18], [0.028, 0.041], BRASS),
            ([0.0, 0.07, 0.2], [0.027, 0.038], BRASS),
        ],
    );
    let bolt = loft_forward(
        &polygon(8),
        &[
            ([0.0, 0.104, -0.046], [0.007, 0.007], STEEL),
            ([0.0, 0.104, -0.04], [0.013, 0.013], STEEL),
            ([0.0, 0.104, -0.026], [0.013, 0.013], SOOT),
            ([0.0, 0.104, -0.022], [0.011, 0.011], STEEL),
            ([0.0, 0.106, 0.15], [0.011, 0.011], STEEL),
        ],
    );
    let lever = [
        ([-0.02, 0.098, 0.07], 0.005),
        ([-0.05, 0.098, 0.064], 0.005),
        ([-0.056, 0.098, 0.063], 0.011),
        ([-0.066, 0.098, 0.061], 0.011),
        ([-0.071, 0.098, 0.06], 0.004),
    ];
    let magazine = loft(
        &chamfered(0.25),
        &[
            ([0.0, -0.085, 0.162], [0.019, 0.034], BRASS),
            ([0.0, -0.073, 0.158], [0.019, 0.034], SOOT),
            ([0.0, -0.02, 0.138], [0.017, 0.032], SOOT),
            ([0.0, 0.04, 0.13], [0.017, 0.032], SOOT),
        ],
    );
    let guard = [[0.0, -0.008, 0.015], [0.0, -0.012, 0.05], [0.0, 0.0, 0.075], [0.0, 0.035, 0.08]];
    let rivet = |z| tube(6, &[([0.028, 0.068, z], 0.006), ([0.033, 0.068, z], 0.004)], STEEL);
    let plate = block([0.028, 0.068, 0.09], [0.004, 0.032, 0.14], BRASS);
    Mesh::from_iter([
        body,
        bolt,
        magazine,
        tube(6, &lever, STEEL),
        tube(4, &guard.map(|point| (point, 0.005)), BRASS),
        tube(4, &[([0.0, 0.035, 0.045], 0.005), ([0.0, 0.005, 0.052], 0.003)], STEEL),
        Mesh::from_iter([plate, rivet(0.035), rivet(0.145)]).paired(),
    ])
}

fn barrel() -> Mesh {
    let steps = [
        (0.19, 0.021, IRON),
        (0.5, 0.018, IRON),
        (0.501, 0.013, IRON),
        (0.63, 0.013, BRASS),
        (0.645, 0.02, BRASS),
        (0.7, 0.022, SOOT),
        (0.7, 0.013, SOOT),
        (0.67, 0.011, SOOT),
    ];
    let rings = steps.map(|(z, radius, paint)| ([0.0, BORE, z], [radius; 2], paint));
    let band = |(z, width, height): (f64, f64, f64)| {
        let ends = [z, z + 0.016].map(|z| ([0.0, 0.104 - height, z], [width, height], BRASS));
        loft_forward(&chamfered(0.5), &ends)
    };
    let mut mesh = loft_forward(&polygon(8), &rings);
    mesh.add([(0.31, 0.032, 0.04), (0.41, 0.029, 0.036)].into_iter().map(band).collect());
    mesh
}

fn sights() -> Mesh {
    let segment = |index| {
        block([0.0, 0.015, 0.0], [0.0138, 0.0035, 0.007], BRASS).turned(0.0, 0.0, 45.0 * index)
    };
    let ring: Mesh = (0..8).map(f64::from).map(segment).collect();
    let post = loft(
        &chamfered(0.3),
        &[
            ([0.0, BORE, 0.61], [0.005, 0.018], IRON),
            ([0.0, SIGHT_LINE - 0.01, 0.615], [0.003, 0.006], POPPY),
            ([0.0, SIGHT_LINE, 0.615], [0.003, 0.005], POPPY),
        ],
    );
    Mesh::from_iter([
        ring.moved(dvec3(0.0, SIGHT_LINE, 0.02)),
        block([0.0, 0.115, 0.02], [0.034, 0.014, 0.026], SOOT),
        block([0.0, 0.125, 0.02], [0.012, 0.01, 0.01], SOOT),
        post,
    ])
}
