//! Things that figures hold, wear, fire or pick up. Each has its origin where it meets its socket,
//! or at its centre if it has none. Things that stand in the level have theirs on the ground.

mod banner;
mod blades;
mod buggy;
mod door;
mod gear;
mod guns;
mod rifle;
mod supplies;
mod wildlife;
mod wrench;

use glam::dvec3;

use crate::figures::onto_socket;
use crate::glb::{Glb, Layout};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{
    block, chamfered, lathe, loft, loft_forward, lump, polygon, spike, square, tube,
};

pub fn rifle() -> Vec<u8> {
    export(Glb::matte(), "rifle", rifle::mesh().shaded())
}

pub fn shotgun() -> Vec<u8> {
    export(Glb::matte(), "shotgun", guns::shotgun().shaded())
}

pub fn grenade_launcher() -> Vec<u8> {
    export(Glb::matte(), "grenade_launcher", guns::grenade_launcher().shaded())
}

pub fn health() -> Vec<u8> {
    export(Glb::matte(), "health", supplies::health().shaded())
}

pub fn armor() -> Vec<u8> {
    export(Glb::matte(), "armor", supplies::armor().shaded())
}

pub fn ammo() -> Vec<u8> {
    export(Glb::matte(), "ammo", supplies::ammo().shaded())
}

pub fn nitro() -> Vec<u8> {
    export(Glb::matte(), "nitro", supplies::nitro().shaded())
}

pub fn key_copper() -> Vec<u8> {
    export(Glb::matte(), "key_copper", supplies::key(RUST, 8, 1).shaded())
}

pub fn key_silver() -> Vec<u8> {
    export(Glb::matte(), "key_silver", supplies::key(STEEL, 4, 2).shaded())
}

pub fn key_gold() -> Vec<u8> {
    export(Glb::matte(), "key_gold", supplies::key(GOLD, 6, 3).shaded())
}

pub fn lift_belt() -> Vec<u8> {
    export(Glb::matte(), "lift_belt", gear::lift_belt().shaded())
}

pub fn night_vision() -> Vec<u8> {
    export(Glb::matte(), "night_vision", gear::night_vision().shaded())
}

pub fn axe() -> Vec<u8> {
    export(Glb::matte(), "axe", blades::axe().shaded())
}

pub fn glaive() -> Vec<u8> {
    export(Glb::matte(), "glaive", blades::glaive().shaded())
}

pub fn greatsword() -> Vec<u8> {
    export(Glb::matte(), "greatsword", blades::greatsword().shaded())
}

pub fn maul() -> Vec<u8> {
    export(Glb::matte(), "maul", blades::maul().shaded())
}

pub fn wrench() -> Vec<u8> {
    export(Glb::matte(), "wrench", wrench::mesh().shaded())
}

/// It is shaded while it stands upright, before it is turned to suit its socket.
pub fn war_banner() -> Vec<u8> {
    export(Glb::matte(), "war_banner", onto_socket("back", banner::mesh().shaded()))
}

pub fn door() -> Vec<u8> {
    export(Glb::matte(), "door", door::mesh().shaded())
}

pub fn buggy() -> Vec<u8> {
    export(Glb::matte(), "buggy", buggy::mesh().shaded())
}

pub fn flower_closed() -> Vec<u8> {
    export(Glb::matte(), "flower_closed", wildlife::flower_closed().shaded())
}

pub fn flower_open() -> Vec<u8> {
    export(Glb::matte(), "flower_open", wildlife::flower_open().shaded())
}

pub fn frog() -> Vec<u8> {
    export(Glb::matte(), "frog", wildlife::frog().shaded())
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

/// A spiked iron cap, around the centre of a skull.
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

/// An iron ball of radius 1 with a bright band and cap, which show it tumbling.
pub fn grenade() -> Vec<u8> {
    let steps = [
        (-1.0, 0.0, SOOT),
        (-0.8, 0.6, SOOT),
        (-0.28, 0.96, RUST),
        (0.28, 0.96, SOOT),
        (0.8, 0.6, IRON),
        (0.96, 0.28, EMBER),
        (1.0, 0.0, EMBER),
    ];
    export(Glb::matte(), "grenade", lathe(8, &steps).shaded())
}

fn export(mut glb: Glb, name: &str, mesh: Mesh) -> Vec<u8> {
    let node = glb.mesh_node(name, &mesh, Layout::Rigid);
    glb.finish(&[node])
}
