//! An open one-seater, built round the `sit` clip. Nothing ahead of the driver is as high as
//! the shoulders.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, hoop, lathe, loft_forward, pipe, polygon, tube};

pub fn mesh() -> Mesh {
    let bonnet = loft_forward(
        &chamfered(0.4),
        &[
            ([0.0, 0.64, 0.74], [0.47, 0.31], CREAM),
            ([0.0, 0.63, 0.82], [0.46, 0.3], POPPY),
            ([0.0, 0.54, 1.12], [0.36, 0.2], BRASS),
            ([0.0, 0.53, 1.16], [0.3, 0.15], SOOT),
        ],
    );
    let engine = loft_forward(
        &chamfered(0.4),
        &[([0.0, 0.6, -1.15], [0.34, 0.2], IRON), ([0.0, 0.66, -0.5], [0.44, 0.3], POPPY)],
    );
    let floor = block([0.0, 0.34, 0.0], [0.9, 0.12, 1.9], IRON);
    let seat = block([0.0, 0.59, -0.06], [0.56, 0.38, 0.44], LEATHER);
    let backrest = block([0.0, 0.95, -0.36], [0.56, 0.7, 0.12], LEATHER);
    let bumper = block([0.0, 0.36, 1.15], [1.0, 0.1, 0.1], STEEL);
    let bar = [[-0.42, 0.6, -0.55], [-0.34, 1.5, -0.5], [0.34, 1.5, -0.5], [0.42, 0.6, -0.55]];
    let roll_bar = tube(4, &bar.map(|point| (point, 0.05)), STEEL);
    let parts = [bonnet, engine, floor, seat, backrest, bumper, roll_bar, steering()];
    parts.into_iter().chain([side().paired()]).collect()
}

fn side() -> Mesh {
    let exhaust = [([0.24, 0.75, -0.95], 0.05), ([0.3, 1.12, -1.14], 0.07)];
    Mesh::from_iter([
        block([0.45, 0.53, 0.1], [0.08, 0.34, 1.36], POPPY),
        wheel(0.36, 0.8),
        wheel(0.44, -0.76),
        pipe(6, &[(0.9, 0.05, BRASS), (1.06, 0.1, EMBER)]).moved(dvec3(0.32, 0.82, 0.0)),
        tube(5, &exhaust, BRASS),
    ])
}

/// A left wheel on its half of the axle, with a corner on the ground.
fn wheel(radius: f64, z: f64) -> Mesh {
    let steps = [
        (0.52, radius * 0.8, SOOT),
        (0.58, radius, SOOT),
        (0.74, radius, SOOT),
        (0.8, radius * 0.55, CREAM),
    ];
    let axle = lathe(4, &[(0.3, 0.06, IRON), (0.53, 0.06, IRON)]);
    Mesh::from_iter([lathe(8, &steps), axle]).turned(0.0, 0.0, -90.0).moved(dvec3(0.0, radius, z))
}

fn steering() -> Mesh {
    let section = [(0.0, 0.22), (0.025, 0.17), (-0.025, 0.17)];
    let wheel = Mesh::from_iter([
        hoop(&polygon(8), &section.map(|(y, r)| ([0.0, y, 0.0], [r; 2], WALNUT))),
        block([0.0; 3], [0.36, 0.02, 0.05], BRASS),
        lathe(4, &[(-0.45, 0.03, IRON), (0.0, 0.03, IRON)]),
    ]);
    wheel.turned(-55.0, 0.0, 0.0).moved(dvec3(0.0, 1.1, 0.46))
}
