//! The figures: many skins on one rig, each with the common clips played in its own manner. The
//! tower and the other structures have rigs and clips of their own.

mod anatomy;
mod attacks;
mod cast;
mod clip;
mod deaths;
mod gaits;
mod gestures;
mod manner;
mod pose;
mod rig;
mod rigged;
mod sheet;
pub mod structures;
pub mod tower;

use self::clip::Clip;
use self::manner::Manner;
use self::pose::Pose;
use self::rig::{HIPS, JOINTS, SPINE};
use self::rigged::Rigged;
pub use self::sheet::onto_socket;
use crate::math::ramp;
use crate::mesh::normal;
use crate::occlusion::Occluders;

/// The side of the cells in which a figure shades itself, in metres.
const GRAIN: f64 = 0.025;

/// Each figure's path and its contents.
pub fn models() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    cast::ALL.into_iter().map(|(path, build)| (path, export(build())))
}

/// The body file for the figure stored at `model`. It suits every other figure too.
pub fn body(model: &str) -> String {
    sheet::write(model, &JOINTS, SPINE, &sheet::SOCKETS, &Manner::UPRIGHT.clips())
}

fn export((mut mesh, manner): cast::Figure) -> Vec<u8> {
    let occluders = Occluders::new(&[&mesh], GRAIN);
    for triangle in &mut mesh.triangles {
        let normal = normal(triangle);
        for vertex in triangle {
            // Less light reaches the legs, and the shade sets the figure on the ground.
            let grounding = 0.8 + 0.2 * ramp(0.0, 1.3, vertex.position.y);
            // Limbs move, so what hides a point at rest does not always.
            let light = occluders.light(vertex.position, normal) * 0.95 + 0.45;
            // Black cloth is lifted a little, or it would show no form at all.
            vertex.colour = (vertex.colour + 0.007) * light * grounding;
        }
    }
    let mut file = Rigged::new("figure", &mesh.shaded(), &JOINTS);
    for clip in manner.clips() {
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
