//! The players' figure: a rifleman in a blue coat, a breastplate and a crested helmet.

use crate::figures::rig::{ARMS, CHEST, HEAD, HIPS, LEGS, SPINE, bind, on_both};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{bevelled, block, chamfered, loft, loft_forward, polygon, spike, square, tube};

pub fn mesh() -> Mesh {
    Mesh::from_iter([bind(head(), &[HEAD]), trunk(), bind(pack(), &[CHEST]), arms(), legs()])
}

fn head() -> Mesh {
    let face = loft(
        &chamfered(0.45),
        &[
            ([0.0, 1.505, 0.035], [0.062, 0.07], SKIN),
            ([0.0, 1.57, 0.02], [0.098, 0.105], SKIN),
            ([0.0, 1.69, 0.02], [0.102, 0.108], SKIN),
        ],
    );
    let helmet = loft(
        &chamfered(0.55),
        &[
            ([0.0, 1.662, 0.02], [0.165, 0.19], STEEL),
            ([0.0, 1.69, 0.015], [0.122, 0.135], STEEL),
            ([0.0, 1.745, 0.015], [0.105, 0.118], STEEL),
            ([0.0, 1.778, 0.015], [0.05, 0.06], STEEL),
        ],
    );
    let crest = loft_forward(
        &square(),
        &[
            ([0.0, 1.73, 0.145], [0.01, 0.025], CREAM),
            ([0.0, 1.77, 0.07], [0.018, 0.03], CREAM),
            ([0.0, 1.77, -0.07], [0.018, 0.03], CREAM),
            ([0.0, 1.715, -0.17], [0.01, 0.025], CREAM),
        ],
    );
    Mesh::from_iter([
        face,
        helmet,
        crest,
        block([0.0, 1.61, -0.045], [0.212, 0.11, 0.1], LEATHER),
        block([0.042, 1.628, 0.125], [0.022, 0.028, 0.01], SOOT).paired(),
        spike([0.0, 1.59, 0.128], [0.0, 1.645, 0.125], 0.024, SKIN),
        spike([0.0, 1.575, 0.128], [0.078, 1.558, 0.122], 0.017, LEATHER).paired(),
    ])
}

fn trunk() -> Mesh {
    let coat = loft(
        &chamfered(0.45),
        &[
            ([0.0, 0.8, 0.0], [0.22, 0.15], COAT),
            ([0.0, 0.96, 0.0], [0.18, 0.125], LEATHER),
            ([0.0, 1.03, 0.0], [0.175, 0.125], COAT),
            ([0.0, 1.12, 0.0], [0.17, 0.12], COAT),
            ([0.0, 1.38, 0.0], [0.22, 0.135], COAT),
            ([0.0, 1.47, 0.0], [0.16, 0.095], COAT),
        ],
    );
    let breastplate = loft(
        &polygon(6),
        &[
            ([0.0, 1.1, 0.085], [0.14, 0.08], STEEL),
            ([0.0, 1.31, 0.1], [0.185, 0.095], STEEL),
            ([0.0, 1.43, 0.09], [0.15, 0.075], STEEL),
        ],
    );
    let scarf = loft(
        &polygon(6),
        &[([0.0, 1.44, 0.025], [0.135, 0.135], CREAM), ([0.0, 1.53, 0.005], [0.105, 0.1], CREAM)],
    );
    let belt = Mesh::from_iter([
        block([0.0, 0.995, 0.13], [0.06, 0.06, 0.02], BRASS),
        block([0.115, 0.96, 0.13], [0.08, 0.1, 0.06], WALNUT).paired(),
    ]);
    let upright = bind(Mesh::from_iter([coat, breastplate, scarf]), &[HIPS, SPINE, CHEST]);
    Mesh::from_iter([upright, bind(belt, &[HIPS])])
}

fn pack() -> Mesh {
    Mesh::from_iter([
        bevelled([0.0, 1.26, -0.18], [0.27, 0.27, 0.13], 0.02, WALNUT),
        block([0.0, 1.34, -0.185], [0.285, 0.12, 0.145], LEATHER),
        block([0.0, 1.28, -0.258], [0.04, 0.06, 0.012], BRASS),
        tube(6, &[([-0.19, 1.45, -0.18], 0.06), ([0.19, 1.45, -0.18], 0.06)], CANVAS),
    ])
}

fn arms() -> Mesh {
    let sleeve = loft(
        &polygon(6),
        &[
            ([0.0, 1.42, 0.0], [0.075, 0.075], COAT),
            ([0.0, 1.19, 0.0], [0.066, 0.066], COAT),
            ([0.0, 1.13, 0.0], [0.066, 0.07], COAT),
            ([0.0, 1.07, 0.0], [0.06, 0.06], COAT),
            ([0.0, 0.99, 0.0], [0.056, 0.056], CREAM),
            ([0.0, 0.97, 0.0], [0.07, 0.07], LEATHER),
            ([0.0, 0.85, 0.0], [0.042, 0.042], LEATHER),
        ],
    );
    let pauldron = loft(
        &polygon(6),
        &[
            ([0.02, 1.32, 0.0], [0.098, 0.105], BRASS),
            ([0.017, 1.345, 0.0], [0.102, 0.108], STEEL),
            ([0.0, 1.44, 0.0], [0.1, 0.1], STEEL),
            ([-0.02, 1.485, 0.0], [0.05, 0.055], STEEL),
        ],
    );
    let glove = loft(
        &square(),
        &[
            ([0.0, 0.87, 0.0], [0.028, 0.032], LEATHER),
            ([0.0, 0.8, 0.005], [0.042, 0.055], LEATHER),
            ([-0.008, 0.745, 0.0], [0.032, 0.045], LEATHER),
        ],
    );
    Mesh::from_iter([
        on_both(sleeve, ARMS, 0..2),
        on_both(pauldron, ARMS, 0..1),
        on_both(glove, ARMS, 2..3),
    ])
}

fn legs() -> Mesh {
    let leg = loft(
        &polygon(6),
        &[
            ([-0.01, 0.92, 0.0], [0.09, 0.1], CANVAS),
            ([0.0, 0.72, 0.0], [0.105, 0.108], CANVAS),
            ([0.0, 0.56, 0.0], [0.085, 0.085], CANVAS),
            ([0.0, 0.5, 0.005], [0.08, 0.088], CANVAS),
            ([0.0, 0.42, 0.0], [0.074, 0.075], WALNUT),
            ([0.0, 0.4, 0.0], [0.092, 0.094], LEATHER),
            ([0.0, 0.08, 0.0], [0.06, 0.062], LEATHER),
        ],
    );
    let boot = loft(
        &chamfered(0.4),
        &[
            ([0.0, 0.0, 0.05], [0.068, 0.135], SOOT),
            ([0.0, 0.025, 0.05], [0.068, 0.135], LEATHER),
            ([0.0, 0.07, 0.047], [0.063, 0.125], LEATHER),
            ([0.0, 0.14, 0.0], [0.052, 0.062], LEATHER),
        ],
    );
    Mesh::from_iter([on_both(leg, LEGS, 0..2), on_both(boot, LEGS, 2..3)])
}
