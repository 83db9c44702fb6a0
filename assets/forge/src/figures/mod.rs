//! The soldier and the fiend: two skins on one rig, with one set of clips. The tower and the
//! other structures have rigs and clips of their own.

mod attacks;
mod clip;
mod fiend;
mod gaits;
mod gestures;
mod pose;
mod rig;
mod rigged;
mod sheet;
mod soldier;
pub mod structures;
pub mod tower;

use self::clip::Clip;
use self::pose::Pose;
use self::rig::{HIPS, JOINTS, SPINE};
use self::rigged::Rigged;
pub use self::sheet::onto_socket;
use crate::math::ramp;
use crate::mesh::Mesh;

pub fn soldier() -> Vec<u8> {
    export("soldier", soldier::mesh())
}

pub fn fiend() -> Vec<u8> {
    export("fiend", fiend::mesh())
}

/// The body file for the figure stored at `model`.
pub fn body(model: &str) -> String {
    sheet::write(model, &JOINTS, SPINE, &sheet::SOCKETS, &clips())
}

fn clips() -> Vec<Clip> {
    gaits::clips().into_iter().chain(attacks::clips()).chain(gestures::clips()).collect()
}

fn export(name: &str, mesh: Mesh) -> Vec<u8> {
    // Less light reaches the legs, and the shade sets the figure on the ground.
    let mesh = mesh.shaded().edited(|vertex| {
        vertex.colour *= 0.75 + 0.25 * ramp(0.0, 1.3, vertex.position.y);
    });
    let mut file = Rigged::new(name, &mesh, &JOINTS);
    for clip in clips() {
        animate(&mut file, &clip);
    }
    file.finish()
}

/// Every clip drives every joint, so that no joint keeps a pose from the clip before.
fn animate(file: &mut Rigged, clip: &Clip) {
    let hips = clip.frames.iter().map(|pose| pose.hips).collect();
    let frames: Vec<_> = clip.frames.iter().map(Pose::solve).collect();
    let turns = (0..JOINTS.len()).map(|joint| frames.iter().map(|frame| frame[joint]).collect());
    file.animate(clip, vec![(HIPS, hips)], turns.collect());
}
