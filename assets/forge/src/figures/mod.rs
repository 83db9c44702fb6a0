//! The soldier and the fiend: two skins on one rig, with one set of clips.

mod attacks;
mod clip;
mod fiend;
mod gaits;
mod gestures;
mod pose;
mod rig;
mod sheet;
mod soldier;

use glam::{DMat4, DQuat};
use serde_json::json;

use self::clip::Clip;
use self::pose::Pose;
use self::rig::{HIPS, JOINTS};
use crate::glb::{Glb, Layout};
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
    sheet::write(model, &clips())
}

fn clips() -> Vec<Clip> {
    gaits::clips().into_iter().chain(attacks::clips()).chain(gestures::clips()).collect()
}

fn export(name: &str, mesh: Mesh) -> Vec<u8> {
    let mut glb = Glb::matte();
    // The joints come first, so that a joint's index is also its node's.
    let joints: Vec<_> = (0..JOINTS.len()).collect();
    for (index, joint) in JOINTS.iter().enumerate() {
        let translation = rig::offset(index).as_vec3().to_array();
        let mut node = json!({ "name": joint.name, "translation": translation });
        let children: Vec<_> =
            joints.iter().filter(|&&child| JOINTS[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        glb.push("nodes", node);
    }
    let unbind = JOINTS.iter().map(|joint| DMat4::from_translation(-joint.rest).to_cols_array());
    let unbind = glb.floats(unbind);
    glb.push("skins", json!({ "joints": joints, "skeleton": HIPS, "inverseBindMatrices": unbind }));

    // Less light reaches the legs, and the shade sets the figure on the ground.
    let mesh = mesh.shaded().edited(|vertex| {
        vertex.colour *= 0.75 + 0.25 * ramp(0.0, 1.3, vertex.position.y);
    });
    let skin = glb.mesh_node(name, &mesh, Layout::Skinned);
    let root = glb.push("nodes", json!({ "name": "rig", "children": [HIPS, skin] }));
    for clip in clips() {
        animate(&mut glb, &clip);
    }
    glb.finish(&[root])
}

/// Every clip drives every joint, so that no joint keeps a pose from the clip before.
fn animate(glb: &mut Glb, clip: &Clip) {
    let last = clip.frames.len() - 1;
    let times = glb.floats((0..=last).map(|frame| [clip.seconds * frame as f64 / last as f64]));
    let hips = glb.floats(clip.frames.iter().map(|pose| pose.hips.to_array()));
    let mut tracks = vec![(HIPS, "translation", hips)];
    let frames: Vec<_> = clip.frames.iter().map(Pose::solve).collect();
    for joint in 0..JOINTS.len() {
        // Of the two quaternions for a rotation, take the one nearer to the previous key.
        let keys = frames.iter().scan(DQuat::IDENTITY, |key, frame| {
            *key = if key.dot(frame[joint]) < 0.0 { -frame[joint] } else { frame[joint] };
            Some(key.to_array())
        });
        tracks.push((joint, "rotation", glb.floats(keys)));
    }
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for (sampler, (node, path, keys)) in tracks.into_iter().enumerate() {
        samplers.push(json!({ "input": times, "output": keys, "interpolation": "LINEAR" }));
        channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }
    glb.push(
        "animations",
        json!({ "name": clip.name, "samplers": samplers, "channels": channels }),
    );
}
