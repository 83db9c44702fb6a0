//! Writes a skinned mesh with its skeleton and its clips.

use glam::{DMat4, DQuat, DVec3};
use serde_json::json;

use super::clip::Clip;
use super::rig::Joint;
use crate::glb::{Glb, Layout};
use crate::mesh::Mesh;

/// A clip that lasts this many seconds or more keeps only every other frame.
const BRISK: f64 = 0.7;

pub struct Rigged {
    glb: Glb,
    root: usize,
}

impl Rigged {
    /// The first joint is the root of the skeleton.
    pub fn new(name: &str, mesh: &Mesh, joints: &[Joint<impl AsRef<str>>]) -> Self {
        let mut glb = Glb::matte();
        // The joints come first, so that a joint's index is also its node's.
        let nodes: Vec<_> = (0..joints.len()).collect();
        for (index, joint) in joints.iter().enumerate() {
            let translation = joint.offset(joints).as_vec3().to_array();
            let mut node = json!({ "name": joint.name.as_ref(), "translation": translation });
            let children: Vec<_> =
                nodes.iter().filter(|&&child| joints[child].parent == Some(index)).collect();
            if !children.is_empty() {
                node["children"] = json!(children);
            }
            glb.push("nodes", node);
        }
        let unbind = joints.iter().map(|it| DMat4::from_translation(-it.rest).to_cols_array());
        let unbind = glb.floats(unbind);
        glb.push("skins", json!({ "joints": nodes, "skeleton": 0, "inverseBindMatrices": unbind }));
        let skin = glb.mesh_node(name, mesh, Layout::Skinned);
        let root = glb.push("nodes", json!({ "name": "rig", "children": [0, skin] }));
        Self { glb, root }
    }

    /// Adds a clip from the translations of some joints and the rotations of all, frame by frame.
    pub fn animate<P>(
        &mut self,
        clip: &Clip<P>,
        moves: Vec<(usize, Vec<DVec3>)>,
        turns: Vec<Vec<DQuat>>,
    ) {
        let (glb, last) = (&mut self.glb, clip.frames.len() - 1);
        // The server follows blades and bullets through clips with events, so they are kept whole.
        let is_exact = !clip.events.is_empty();
        let is_brisk = is_exact || clip.seconds < BRISK;
        let kept: Vec<_> = (0..last).step_by(if is_brisk { 1 } else { 2 }).chain([last]).collect();
        let times = glb.floats(kept.iter().map(|&it| [clip.seconds * it as f64 / last as f64]));
        let mut tracks = Vec::new();
        for (joint, keys) in moves {
            tracks.push((
                joint,
                "translation",
                glb.floats(kept.iter().map(|&it| keys[it].to_array())),
            ));
        }
        for (joint, keys) in turns.into_iter().enumerate() {
            // Of the two quaternions for a rotation, take the one nearer to the previous key.
            let keys = kept.iter().map(|&it| keys[it]).scan(DQuat::IDENTITY, |key, next| {
                *key = if key.dot(next) < 0.0 { -next } else { next };
                Some(key.to_array())
            });
            let keys = if is_exact { glb.floats(keys) } else { glb.shorts(keys) };
            tracks.push((joint, "rotation", keys));
        }
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (sampler, (node, path, keys)) in tracks.into_iter().enumerate() {
            samplers.push(json!({ "input": times, "output": keys }));
            channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        }
        glb.push(
            "animations",
            json!({ "name": clip.name, "samplers": samplers, "channels": channels }),
        );
    }

    pub fn finish(self) -> Vec<u8> {
        self.glb.finish(&[self.root])
    }
}
