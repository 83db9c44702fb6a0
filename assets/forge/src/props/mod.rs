//! Things that figures hold, wear or fire. Each has its origin where it meets its socket.

mod rifle;

use glam::dvec3;

use crate::glb::{Glb, Layout};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, loft_forward, lump, polygon, spike, square, tube};

pub fn rifle() -> Vec<u8> {
    export(Glb::matte(), "rifle", rifle::mesh().shaded())
}

/// The blade runs along +Y from 0.12 to 1.0, with its edges toward ±Z.
pub fn sword() -> Vec<u8> {
    let blade = loft(
        &polygon(4),
        &[
            ([0.0, 0.12, 0.0], [0.016, 0.05], STEEL),
            ([0.0, 0.3, 0.0], [0.014, 0.04], STEEL),
            ([0.0, 0.8, 0.0], [0.016, 0.058], STEEL),
            ([0.0, 1.0, 0.0], [0.0, 0.0], STEEL),
        ],
    );
    let fuller = loft(
        &polygon(4),
        &[
            ([0.0, 0.12, 0.0], [0.021, 0.03], IRON),
            ([0.0, 0.45, 0.0], [0.018, 0.02], IRON),
            ([0.0, 0.7, 0.0], [0.014, 0.004], IRON),
        ],
    );
    let guard = loft_forward(
        &square(),
        &[
            ([0.0, 0.145, -0.14], [0.008, 0.012], BRASS),
            ([0.0, 0.105, -0.08], [0.016, 0.014], BRASS),
            ([0.0, 0.1, 0.0], [0.028, 0.026], BRASS),
            ([0.0, 0.105, 0.08], [0.016, 0.014], BRASS),
            ([0.0, 0.145, 0.14], [0.008, 0.012], BRASS),
        ],
    );
    let grip = tube(6, &[([0.0, -0.09, 0.0], 0.018), ([0.0, 0.09, 0.0], 0.023)], LEATHER);
    let pommel = lump(5, &[(-0.15, 0.0), (-0.13, 0.034), (-0.1, 0.034), (-0.08, 0.0)], BRASS);
    export(Glb::matte(), "sword", Mesh::from_iter([blade, fuller, guard, grip, pommel]).shaded())
}

/// A spiked iron cap, around the centre of the fiend's skull. The horns pass under its rim.
pub fn helmet() -> Vec<u8> {
    let cap = loft(
        &chamfered(0.5),
        &[
            ([0.0, 0.035, 0.005], [0.152, 0.172], BRASS),
            ([0.0, 0.07, 0.005], [0.148, 0.168], IRON),
            ([0.0, 0.071, 0.005], [0.14, 0.16], STEEL),
            ([0.0, 0.14, 0.0], [0.112, 0.128], STEEL),
            ([0.0, 0.185, 0.0], [0.035, 0.04], BRASS),
            ([0.0, 0.21, 0.0], [0.016, 0.016], BRASS),
            ([0.0, 0.3, 0.0], [0.0, 0.0], BRASS),
        ],
    );
    let nasal = loft(
        &square(),
        &[([0.0, -0.05, 0.182], [0.01, 0.006], BRASS), ([0.0, 0.08, 0.174], [0.024, 0.01], BRASS)],
    );
    let nape = loft(
        &chamfered(0.5),
        &[([0.0, -0.1, -0.125], [0.14, 0.07], IRON), ([0.0, 0.04, -0.085], [0.125, 0.07], IRON)],
    );
    let cheeks = block([0.135, -0.02, 0.06], [0.016, 0.13, 0.08], IRON).paired();
    let studs = spike([0.1, 0.11, 0.0], [0.17, 0.17, 0.0], 0.025, IRON).paired();
    export(Glb::matte(), "helmet", Mesh::from_iter([cap, nasal, nape, cheeks, studs]).shaded())
}

/// A glowing ball of radius 1, to be scaled to each missile.
pub fn bullet() -> Vec<u8> {
    let rings = [(-1.0, 0.0), (-0.8, 0.6), (-0.28, 0.96), (0.28, 0.96), (0.8, 0.6), (1.0, 0.0)];
    export(Glb::glowing(EMBER.linear() * dvec3(1.0, 0.8, 0.6)), "bullet", lump(7, &rings, EMBER))
}

fn export(mut glb: Glb, name: &str, mesh: Mesh) -> Vec<u8> {
    let node = glb.mesh_node(name, &mesh, Layout::Rigid);
    glb.finish(&[node])
}
