//! Gear for the `head` socket. Each has an outline and a colour of its own, to be told from afar.
//!
//! The soldier's helmet is part of his skin, so what he wears is cut to hide it, brim and all.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, loft_forward, pipe, polygon, spike, square, tube};

/// For the soldier: a green hood with a swept peak and a long feather.
pub fn ranger_hood() -> Mesh {
    let hood = loft(
        &chamfered(0.5),
        &[
            ([0.0, -0.22, -0.005], [0.22, 0.19], PINE),
            ([0.0, -0.135, 0.0], [0.135, 0.145], PINE),
            ([0.0, 0.008, -0.005], [0.18, 0.205], LEAF),
            ([0.0, 0.012, 0.005], [0.182, 0.22], LEAF),
            ([0.0, 0.05, 0.0], [0.175, 0.22], PINE),
            ([0.0, 0.17, -0.04], [0.105, 0.17], PINE),
            ([0.0, 0.23, -0.17], [0.055, 0.115], PINE),
            ([0.0, 0.29, -0.38], [0.0, 0.0], PINE),
        ],
    );
    // The front sinks behind the face, which leaves the sides standing round it.
    let hood = hood.edited(|vertex| {
        let at = &mut vertex.position;
        if (-0.14..0.01).contains(&at.y) && at.z > 0.14 {
            at.z = 0.04;
            vertex.colour *= 0.25;
        }
    });
    let feather = loft(
        &polygon(4),
        &[
            ([0.165, 0.04, 0.04], [0.008, 0.012], GOLD),
            ([0.18, 0.14, -0.01], [0.022, 0.04], CREAM),
            ([0.21, 0.28, -0.09], [0.03, 0.055], CREAM),
            ([0.24, 0.38, -0.22], [0.0, 0.0], CREAM),
        ],
    );
    Mesh::from_iter([hood, feather])
}

/// For the soldier: a yellow hard hat with a ridge and a peak, and goggles pushed up on it.
pub fn engineer_cap() -> Mesh {
    let shell = loft(
        &chamfered(0.55),
        &[
            ([0.0, 0.012, 0.025], [0.195, 0.25], GOLD),
            ([0.0, 0.048, -0.005], [0.155, 0.18], LEATHER),
            ([0.0, 0.095, -0.005], [0.152, 0.175], EMBER),
            ([0.0, 0.17, -0.005], [0.12, 0.14], EMBER),
            ([0.0, 0.21, -0.005], [0.055, 0.07], EMBER),
        ],
    );
    let ridge = loft_forward(
        &square(),
        &[
            ([0.0, 0.14, 0.155], [0.024, 0.02], RUST),
            ([0.0, 0.195, 0.07], [0.03, 0.035], RUST),
            ([0.0, 0.195, -0.09], [0.03, 0.035], RUST),
            ([0.0, 0.075, -0.205], [0.026, 0.05], RUST),
        ],
    );
    let steps =
        [(-0.04, 0.058, IRON), (0.035, 0.06, STEEL), (0.036, 0.045, COAT), (0.05, 0.0, COAT)];
    let goggle = pipe(5, &steps).turned(-12.0, 10.0, 0.0).moved(dvec3(0.066, 0.095, 0.17));
    Mesh::from_iter([shell, ridge, goggle.paired()])
}

/// For the soldier: a skull's face under a black cap, with bull's horns and a tall red crest.
pub fn raider_mask() -> Mesh {
    let cap = loft(
        &chamfered(0.55),
        &[
            ([0.0, -0.11, -0.02], [0.125, 0.14], SOOT),
            ([0.0, 0.024, 0.0], [0.175, 0.2], SOOT),
            ([0.0, 0.15, -0.005], [0.095, 0.115], SOOT),
        ],
    );
    let face = loft(
        &polygon(4),
        &[
            ([0.0, -0.19, 0.15], [0.05, 0.04], CREAM),
            ([0.0, -0.06, 0.175], [0.125, 0.06], CREAM),
            ([0.0, 0.085, 0.175], [0.14, 0.06], CREAM),
        ],
    );
    let horn = [([0.11, 0.07, 0.02], 0.06), ([0.29, 0.12, 0.04], 0.048), ([0.33, 0.33, 0.11], 0.0)];
    let slanted = |part: Mesh| {
        part.turned(0.0, 0.0, 24.0).turned(0.0, 24.0, 0.0).moved(dvec3(0.064, 0.0, 0.205))
    };
    let side = Mesh::from_iter([
        tube(4, &horn, CREAM),
        slanted(pipe(4, &[(0.003, 0.045, SOOT), (0.012, 0.0, SOOT)]).scaled(dvec3(1.4, 1.0, 1.0))),
        slanted(pipe(3, &[(0.0, 0.034, POPPY), (0.025, 0.0, POPPY)])),
        spike([0.028, -0.085, 0.208], [0.018, -0.175, 0.185], 0.018, SOOT),
    ]);
    let tufts = [(0.1, 0.11, 0.33, 0.17), (0.12, 0.02, 0.42, 0.02), (0.11, -0.07, 0.38, -0.17)];
    let crest = tufts.into_iter().chain([(0.03, -0.15, 0.24, -0.33)]).map(|(y, z, top, lean)| {
        let rings = [([0.0, y, z], [0.07, 0.11], POPPY), ([0.0, top, lean], [0.0, 0.0], POPPY)];
        loft(&polygon(3), &rings)
    });
    crest.chain([cap, face, side.paired()]).collect()
}

/// For the fiend: a steel visor with one wide burning slit, under a fan of rays.
pub fn sentry_visor() -> Mesh {
    let visor = loft(
        &chamfered(0.5),
        &[
            ([0.0, -0.05, 0.015], [0.14, 0.165], IRON),
            ([0.0, 0.06, 0.02], [0.155, 0.18], STEEL),
            ([0.0, 0.16, -0.01], [0.085, 0.1], STEEL),
        ],
    );
    let band = |height: f64, depth: f64, paint| {
        let rings = [-height, height]
            .map(|y| ([0.0, 0.012 + y, 0.12], [0.15 + depth, 0.08 + depth], paint));
        loft(&polygon(6), &rings)
    };
    let eye = pipe(6, &[(0.2, 0.068, POPPY), (0.255, 0.0, POPPY)]);
    let ray = |(roll, length): (f64, f64)| {
        let rings = [
            ([0.0, 0.08, 0.0], [0.03, 0.04], IRON),
            ([0.0, 0.23, -0.02], [0.06, 0.025], EMBER),
            ([0.0, length, -0.05], [0.0, 0.0], EMBER),
        ];
        loft(&polygon(3), &rings).turned(0.0, 0.0, roll).moved(dvec3(0.0, 0.02, -0.03))
    };
    let fan = [(-52.0, 0.37), (-26.0, 0.41), (0.0, 0.47), (26.0, 0.41), (52.0, 0.37)].map(ray);
    let eye = eye.moved(dvec3(0.0, 0.012, 0.0));
    let slit = [band(0.048, 0.015, SOOT), band(0.02, 0.024, EMBER)];
    fan.into_iter().chain(slit).chain([visor, eye]).collect()
}

/// For the fiend: a battered, rusty pot with one horn that hooks forward over the brow.
pub fn grunt_helm() -> Mesh {
    let pot = loft(
        &chamfered(0.5),
        &[
            ([0.0, 0.035, 0.01], [0.175, 0.205], SOOT),
            ([0.0, 0.075, 0.0], [0.145, 0.165], RUST),
            ([0.0, 0.19, -0.005], [0.135, 0.15], SOOT),
            ([0.0, 0.22, -0.005], [0.11, 0.125], RUST),
        ],
    );
    let nape = loft(
        &square(),
        &[
            ([0.0, -0.1, -0.175], [0.15, 0.03], LEATHER),
            ([0.0, 0.05, -0.125], [0.11, 0.04], LEATHER),
        ],
    );
    let horn = [([0.0, 0.13, 0.11], 0.06), ([0.0, 0.17, 0.25], 0.045), ([0.0, 0.34, 0.32], 0.0)];
    let side = Mesh::from_iter([
        block([0.13, -0.025, 0.065], [0.025, 0.14, 0.085], RUST),
        spike([0.095, 0.125, 0.11], [0.135, 0.13, 0.155], 0.028, STEEL),
    ]);
    Mesh::from_iter([pot.roughened(3, 0.008), nape, tube(5, &horn, CREAM), side.paired()])
}
