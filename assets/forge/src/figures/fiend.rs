//! The monsters' figure: horned, tusked and clawed. Its hide is pale so that it takes a tint.

use super::rig::{ARMS, CHEST, HEAD, HIPS, LEGS, SPINE, bind, on_both};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, polygon, spike, square, tube};

pub fn mesh() -> Mesh {
    Mesh::from_iter([bind(head(), &[HEAD]), trunk(), bind(waist(), &[HIPS]), arms(), legs()])
}

fn head() -> Mesh {
    let skull = loft(
        &chamfered(0.45),
        &[
            ([0.0, 1.53, 0.04], [0.09, 0.1], SOOT),
            ([0.0, 1.575, 0.035], [0.105, 0.12], HIDE),
            ([0.0, 1.68, 0.02], [0.122, 0.13], HIDE),
            ([0.0, 1.75, 0.01], [0.075, 0.085], HIDE),
        ],
    );
    let jaw = loft(
        &chamfered(0.45),
        &[([0.0, 1.47, 0.08], [0.06, 0.08], HIDE), ([0.0, 1.545, 0.065], [0.112, 0.125], HIDE)],
    );
    let horn = [
        ([0.09, 1.67, 0.0], 0.048),
        ([0.19, 1.675, -0.01], 0.042),
        ([0.245, 1.73, 0.02], 0.028),
        ([0.225, 1.8, 0.08], 0.0),
    ];
    let slanted = |part: Mesh| part.turned(0.0, 10.0, 20.0).moved([0.052, 1.635, 0.143].into());
    let side = Mesh::from_iter([
        tube(5, &horn, HORN),
        slanted(block([0.0, 0.0, 0.0], [0.075, 0.046, 0.014], SOOT)),
        slanted(block([0.0, 0.0, 0.004], [0.048, 0.022, 0.016], EMBER)),
        slanted(block([0.0, 0.031, 0.0], [0.1, 0.024, 0.05], HIDE)),
        spike([0.1, 1.6, 0.0], [0.22, 1.6, -0.08], 0.036, HIDE),
        spike([0.062, 1.535, 0.172], [0.08, 1.615, 0.2], 0.02, CREAM),
        spike([0.02, 1.54, 0.175], [0.02, 1.575, 0.18], 0.013, CREAM),
    ]);
    let nose = spike([0.0, 1.605, 0.14], [0.0, 1.585, 0.19], 0.028, HIDE);
    Mesh::from_iter([skull, jaw, nose, side.paired()])
}

fn trunk() -> Mesh {
    let body = loft(
        &chamfered(0.5),
        &[
            ([0.0, 0.94, 0.0], [0.15, 0.105], HIDE),
            ([0.0, 1.04, 0.01], [0.135, 0.105], HIDE),
            ([0.0, 1.15, 0.01], [0.16, 0.115], HIDE),
            ([0.0, 1.27, 0.01], [0.215, 0.165], HIDE),
            ([0.0, 1.42, -0.015], [0.24, 0.165], HIDE),
            ([0.0, 1.55, -0.03], [0.09, 0.085], HIDE),
        ],
    );
    let spines = [(1.5, -0.09, 0.17), (1.38, -0.15, 0.17), (1.26, -0.13, 0.13)]
        .map(|(y, z, length)| spike([0.0, y, z], [0.0, y + length * 0.6, z - length], 0.05, HORN));
    let scars =
        [0.05, 0.095, 0.14].map(|x| spike([x, 1.39, 0.152], [x - 0.06, 1.27, 0.178], 0.012, POPPY));
    let marks = bind(spines.into_iter().chain(scars).collect(), &[CHEST]);
    Mesh::from_iter([bind(body, &[HIPS, SPINE, CHEST]), marks])
}

fn waist() -> Mesh {
    let kilt = loft(
        &chamfered(0.5),
        &[
            ([0.0, 0.82, 0.0], [0.215, 0.135], LEATHER),
            ([0.0, 0.95, 0.0], [0.18, 0.128], SOOT),
            ([0.0, 1.01, 0.005], [0.16, 0.122], SOOT),
        ],
    );
    let flap = loft(
        &square(),
        &[([0.0, 0.64, 0.15], [0.025, 0.006], POPPY), ([0.0, 0.96, 0.13], [0.085, 0.01], POPPY)],
    );
    let tail = [
        ([0.0, 0.92, -0.1], 0.045),
        ([0.0, 0.78, -0.24], 0.032),
        ([0.0, 0.72, -0.33], 0.02),
        ([0.0, 0.82, -0.39], 0.0),
    ];
    let buckle = block([0.0, 0.975, 0.135], [0.07, 0.07, 0.03], CREAM);
    Mesh::from_iter([kilt, flap, buckle, tube(4, &tail, HIDE)])
}

fn arms() -> Mesh {
    let arm = loft(
        &polygon(6),
        &[
            ([-0.02, 1.5, 0.0], [0.055, 0.06], HIDE),
            ([0.01, 1.4, 0.0], [0.11, 0.11], HIDE),
            ([0.0, 1.19, 0.0], [0.06, 0.062], HIDE),
            ([0.0, 1.13, 0.0], [0.06, 0.064], HIDE),
            ([0.005, 1.05, 0.0], [0.085, 0.082], HIDE),
            ([0.0, 0.96, 0.0], [0.072, 0.07], LEATHER),
            ([0.0, 0.85, 0.0], [0.052, 0.052], LEATHER),
        ],
    );
    let mut hand = loft(
        &square(),
        &[([0.0, 0.87, 0.0], [0.032, 0.038], HIDE), ([0.0, 0.76, 0.0], [0.048, 0.068], HIDE)],
    );
    for z in [-0.045, 0.0, 0.045] {
        hand.add(spike([0.015, 0.77, z], [-0.03, 0.66, z * 1.2], 0.024, HORN));
    }
    let spur = spike([0.03, 1.44, 0.0], [0.13, 1.57, -0.03], 0.045, HORN);
    Mesh::from_iter([
        on_both(arm, ARMS, 0..2),
        on_both(spur, ARMS, 0..1),
        on_both(hand, ARMS, 2..3),
    ])
}

fn legs() -> Mesh {
    let leg = loft(
        &polygon(6),
        &[
            ([-0.01, 0.92, 0.0], [0.085, 0.09], HIDE),
            ([0.005, 0.74, 0.01], [0.105, 0.115], HIDE),
            ([0.0, 0.56, 0.0], [0.068, 0.072], HIDE),
            ([0.0, 0.5, 0.01], [0.07, 0.08], HIDE),
            ([0.0, 0.37, -0.015], [0.08, 0.088], HIDE),
            ([0.0, 0.2, 0.0], [0.055, 0.058], LEATHER),
            ([0.0, 0.08, 0.0], [0.052, 0.055], LEATHER),
        ],
    );
    let mut foot = loft(
        &chamfered(0.4),
        &[([0.0, 0.0, 0.04], [0.078, 0.11], HIDE), ([0.0, 0.11, 0.005], [0.048, 0.058], HIDE)],
    );
    for x in [-0.045, 0.0, 0.045] {
        foot.add(spike([x, 0.03, 0.11], [x * 1.3, 0.005, 0.21], 0.025, HORN));
    }
    Mesh::from_iter([on_both(leg, LEGS, 0..2), on_both(foot, LEGS, 2..3)])
}
