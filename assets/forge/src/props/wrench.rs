//! The engineer's wrench. Like the sword, it runs along +Y from the fist and strikes toward ±Z.

use glam::{DVec3, dvec3};

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{chamfered, loft, square, tube};

pub fn mesh() -> Mesh {
    let handle = loft(
        &chamfered(0.5),
        &[
            ([0.0, -0.16, 0.0], [0.026, 0.042], IRON),
            ([0.0, -0.11, 0.0], [0.02, 0.026], LEATHER),
            ([0.0, 0.11, 0.0], [0.02, 0.026], GOLD),
            ([0.0, 0.13, 0.0], [0.024, 0.04], GOLD),
            ([0.0, 0.56, 0.0], [0.024, 0.05], GOLD),
        ],
    );
    let head = loft(
        &square(),
        &[
            ([0.0, 0.52, 0.0], [0.03, 0.055], IRON),
            ([0.0, 0.6, 0.0], [0.036, 0.085], STEEL),
            ([0.0, 0.68, 0.0], [0.036, 0.155], STEEL),
            ([0.0, 0.74, 0.0], [0.036, 0.165], STEEL),
        ],
    );
    let jaw = loft(
        &square(),
        &[
            ([0.0, 0.74, 0.105], [0.036, 0.06], STEEL),
            ([0.0, 0.82, 0.12], [0.034, 0.048], STEEL),
            ([0.0, 0.93, 0.085], [0.026, 0.018], STEEL),
        ],
    );
    let other_jaw = jaw.clone().scaled(dvec3(1.0, 1.0, -1.0));
    let screw = tube(6, &[([0.0, 0.0, -0.05], 0.048), ([0.0, 0.0, 0.05], 0.048)], BRASS);
    Mesh::from_iter([handle, head, jaw, other_jaw, screw.moved(DVec3::Y * 0.665)])
}
