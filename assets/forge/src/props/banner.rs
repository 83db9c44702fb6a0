//! The horde's war banner, modelled in place on the back of a resting fiend.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, loft_forward, pipe, polygon, spike, tube};

pub fn mesh() -> Mesh {
    let pole = tube(4, &[([0.0, 1.1, 0.06], 0.022), ([0.0, 2.56, 0.0], 0.022)], BARK);
    let lashing = block([0.0, 1.35, 0.06], [0.08, 0.12, 0.1], LEATHER);
    let point = spike([0.0, 2.54, 0.0], [0.0, 2.74, 0.0], 0.04, CREAM);
    let prongs = spike([0.0, 2.53, 0.0], [0.13, 2.66, 0.0], 0.03, CREAM).paired();
    // The cloth flies aslant, so that it shows from ahead as well as from the side.
    let cloth = cloth().turned(0.0, 130.0, 0.0);
    // It stands beside the spines, on the side away from the sword arm.
    Mesh::from_iter([pole, lashing, point, prongs, cloth]).moved(dvec3(0.09, 0.0, -0.23))
}

/// Flies along +Z, and is torn into three tails.
fn cloth() -> Mesh {
    let field = loft_forward(
        &polygon(4),
        &[([0.0, 2.26, 0.0], [0.012, 0.26], POPPY), ([0.0, 2.24, 0.32], [0.012, 0.23], POPPY)],
    );
    let tails = [(2.39, 0.78, -0.04), (2.24, 0.58, 0.04), (2.09, 0.68, -0.03)];
    let tails = tails.map(|(y, length, sway)| {
        loft_forward(
            &polygon(4),
            &[
                ([0.0, y, 0.31], [0.008, 0.08], POPPY),
                ([sway, y - 0.025, 0.46], [0.008, 0.055], POPPY),
                ([-sway, y - 0.09, length], [0.0, 0.0], POPPY),
            ],
        )
    });
    let eye = |radius, depth: f64, paint| {
        pipe(4, &[(-depth, radius, paint), (depth, radius, paint)]).turned(0.0, 90.0, 0.0)
    };
    let pupil = eye(0.075, 0.02, EMBER).scaled(dvec3(1.0, 1.3, 0.5));
    let badge = Mesh::from_iter([eye(0.14, 0.015, SOOT), pupil]).moved(dvec3(0.0, 2.25, 0.18));
    tails.into_iter().chain([field, badge]).collect()
}
