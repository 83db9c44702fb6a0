//! The player's own hands and sleeves, for the first person. They face +Z, as a gun does, so the
//! player's right is -X.

use glam::dvec3;

use crate::glb::{Glb, Layout};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, loft_forward, pipe, tube};

/// Each file's path and contents.
pub fn all() -> [(&'static str, Vec<u8>); 6] {
    [
        ("models/hand_grip.glb", grip()),
        ("models/hand_support.glb", support()),
        ("models/sleeve.glb", sleeve()),
        ("models/magazine.glb", magazine()),
        ("models/shells.glb", shells()),
        ("models/canister.glb", canister()),
    ]
}

/// A right fist round an upright handle at the origin.
fn grip() -> Vec<u8> {
    let palm = loft_forward(
        &chamfered(0.5),
        &[
            ([-0.022, -0.03, -0.095], [0.026, 0.03], LEATHER),
            ([-0.024, -0.02, -0.055], [0.028, 0.043], LEATHER),
            ([-0.034, -0.016, -0.015], [0.018, 0.048], LEATHER),
            ([-0.036, -0.016, 0.018], [0.013, 0.045], LEATHER),
        ],
    );
    let fingers = [0.018, -0.005, -0.028, -0.049].map(|y| {
        let z = y * 0.2;
        finger([
            [-0.035, y, z + 0.012],
            [-0.02, y, z + 0.041],
            [0.014, y, z + 0.04],
            [0.029, y, z + 0.014],
        ])
    });
    let thumb = finger([
        [-0.012, 0.0, -0.062],
        [0.014, 0.018, -0.044],
        [0.03, 0.026, -0.016],
        [0.03, 0.024, 0.014],
    ]);
    let plate = Mesh::from_iter([
        block([-0.053, -0.016, -0.022], [0.008, 0.062, 0.05], STEEL),
        block([-0.051, -0.016, 0.012], [0.012, 0.076, 0.012], BRASS),
    ]);
    export("hand_grip", fingers.into_iter().chain([palm, thumb, plate]).collect())
}

/// A left hand, cupped under something that runs along Z and rests on the origin.
fn support() -> Vec<u8> {
    let palm = loft_forward(
        &chamfered(0.5),
        &[
            ([0.03, -0.04, -0.08], [0.029, 0.026], LEATHER),
            ([0.02, -0.022, -0.042], [0.04, 0.025], LEATHER),
            ([0.004, -0.014, 0.005], [0.044, 0.018], LEATHER),
            ([-0.008, -0.012, 0.045], [0.032, 0.013], LEATHER),
        ],
    );
    let fingers = [0.046, 0.023, 0.0, -0.022].map(|z| {
        finger([
            [-0.014, -0.014, z],
            [-0.042, -0.002, z + 0.012],
            [-0.05, 0.028, z + 0.02],
            [-0.038, 0.054, z + 0.024],
        ])
    });
    let thumb = finger([
        [0.036, -0.02, -0.04],
        [0.052, 0.004, -0.012],
        [0.05, 0.028, 0.016],
        [0.042, 0.042, 0.046],
    ]);
    let stud = block([0.058, -0.022, -0.04], [0.008, 0.024, 0.03], BRASS);
    export("hand_support", fingers.into_iter().chain([palm, thumb, stud]).collect())
}

/// An arm that runs back along -Z from a wrist at the origin, far enough to leave the view.
fn sleeve() -> Vec<u8> {
    let arm = pipe(
        8,
        &[
            (0.018, 0.02, LEATHER),
            (0.0, 0.031, LEATHER),
            (-0.03, 0.033, BRASS),
            (-0.032, 0.038, BRASS),
            (-0.044, 0.039, LEATHER),
            (-0.13, 0.047, BRASS),
            (-0.142, 0.049, CREAM),
            (-0.146, 0.055, CREAM),
            (-0.18, 0.058, COAT),
            (-0.184, 0.052, COAT),
            (-0.26, 0.062, COAT),
            (-0.3, 0.058, COAT),
            (-0.38, 0.068, COAT),
            (-0.8, 0.075, COAT),
        ],
    );
    let bracer = loft_forward(
        &chamfered(0.6),
        &[([0.0, 0.0, -0.125], [0.028, 0.012], STEEL), ([0.0, -0.006, -0.05], [0.02, 0.01], STEEL)],
    );
    export("sleeve", Mesh::from_iter([arm, bracer.moved(dvec3(0.0, 0.04, 0.0))]))
}

/// These three lie in the left hand during a reload.
fn magazine() -> Vec<u8> {
    let case = loft(
        &chamfered(0.25),
        &[
            ([0.0, -0.005, 0.012], [0.021, 0.036], BRASS),
            ([0.0, 0.008, 0.01], [0.02, 0.035], IRON),
            ([0.0, 0.125, -0.015], [0.018, 0.033], IRON),
        ],
    );
    let round = pipe(6, &[(-0.04, 0.009, BRASS), (0.0, 0.009, RUST), (0.018, 0.0, RUST)]);
    export("magazine", Mesh::from_iter([case, round.moved(dvec3(0.0, 0.13, 0.0))]))
}

fn shells() -> Vec<u8> {
    let shell = pipe(6, &[(-0.03, 0.019, BRASS), (-0.005, 0.017, POPPY), (0.08, 0.017, POPPY)]);
    export(
        "shells",
        shell
            .moved(dvec3(0.018, 0.0, 0.0))
            .paired()
            .turned(-35.0, 0.0, 0.0)
            .moved(dvec3(0.0, 0.04, 0.0)),
    )
}

fn canister() -> Vec<u8> {
    let steps =
        [(-0.05, 0.036, BRASS), (0.0, 0.033, RUST), (0.06, 0.033, IRON), (0.095, 0.012, IRON)];
    export("canister", pipe(8, &steps).turned(-30.0, 0.0, 0.0).moved(dvec3(0.0, 0.05, 0.0)))
}

/// From the knuckle to the tip. The glove ends at the middle joint.
fn finger([knuckle, first, second, tip]: [[f64; 3]; 4]) -> Mesh {
    let end = glam::DVec3::from(second).lerp(tip.into(), 1.18).to_array();
    Mesh::from_iter([
        tube(6, &[(knuckle, 0.0145), (first, 0.0135), (second, 0.0125)], LEATHER),
        tube(6, &[(first, 0.009), (second, 0.0115), (tip, 0.0105), (end, 0.005)], SKIN),
    ])
}

fn export(name: &str, mesh: Mesh) -> Vec<u8> {
    let mut glb = Glb::matte();
    let node = glb.mesh_node(name, &mesh.shaded(), Layout::Rigid);
    glb.finish(&[node])
}
