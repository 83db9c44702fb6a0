//! Turns a pose into the matrices that the vertex shader skins with: each clip once at load, and
//! a pose that no clip has whenever it is asked for. It reads clips with the server's own code.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A};
use ravelin_shared::content::{Animation, Bearing, Body, Clip, Rig, Socket};
use ravelin_shared::time::TICKS_PER_SECOND;

use super::pose::{Blend, Cue, Pose};

/// A longer clip is baked more coarsely.
const MAX_FRAMES: f32 = 600.0;

/// The top three rows of a matrix, as the shader has them.
pub type Rows = [[f32; 4]; 3];

/// What vertices are bound to.
#[derive(Clone, Copy, PartialEq)]
pub struct Joint {
    pub node: usize,
    /// From the space of its vertices to that of the node.
    pub unbind: Affine3A,
}

struct Bone {
    node: usize,
    parent: Option<usize>,
    is_upper: bool,
}

/// Where a clip's frames are among the baked rows.
#[derive(Clone, Copy)]
struct Reel {
    start: u32,
    last_frame: u32,
    frames_per_second: f32,
}

/// Two frames among the baked rows, and how far it is from one to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Between {
    pub from: u32,
    pub to: u32,
    pub share: f32,
}

pub struct Skeleton {
    rig: Rig,
    /// Each joint, each socket's bone and their ancestors. Parents come first.
    bones: Vec<Bone>,
    node_count: usize,
    spine: usize,
    joints: Vec<Joint>,
    clips: BTreeMap<Clip, (String, Reel)>,
}

impl Skeleton {
    /// Adds a frame to `baked` for each tick of each clip.
    pub fn bake(body: &Body, rig: Rig, joints: Vec<Joint>, baked: &mut Vec<Rows>) -> Skeleton {
        let spine = rig.bones[&body.upper_body];
        let ends = joints.iter().map(|joint| joint.node);
        let ends = ends.chain(body.sockets.values().map(|socket| rig.bones[&socket.bone]));
        let mut nodes: Vec<_> = ends.flat_map(|node| rig.lineage(node)).collect();
        nodes.sort_by_cached_key(|node| (rig.lineage(*node).count(), *node));
        nodes.dedup();
        let bones = nodes.iter().map(|&node| Bone {
            node,
            parent: rig.lineage(node).nth(1),
            is_upper: rig.lineage(node).any(|it| it == spine),
        });
        let (bones, node_count) = (bones.collect(), nodes.iter().max().map_or(0, |last| last + 1));
        let mut skeleton = Skeleton { rig, bones, node_count, spine, joints, clips: [].into() };

        let mut places = Vec::new();
        for (clip, used) in &body.clips {
            let frames_per_second = (TICKS_PER_SECOND as f32).min(MAX_FRAMES / used.seconds);
            let last_frame = (used.seconds * frames_per_second).ceil() as u32;
            let reel = Reel { start: baked.len() as u32, last_frame, frames_per_second };
            skeleton.clips.insert(*clip, (used.name.clone(), reel));
            for frame in 0..=last_frame {
                let pose = Pose::at(*clip, frame as f32 / frames_per_second);
                skeleton.write(&pose, &mut places, baked);
            }
        }
        skeleton
    }

    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    #[inline]
    fn clip(&self, clip: Clip) -> &(String, Reel) {
        self.clips.get(&clip).unwrap_or_else(|| &self.clips[&Clip::Idle])
    }

    /// The baked frames on each side of a cue.
    #[inline]
    pub fn around(&self, cue: Cue) -> Between {
        let reel = self.clip(cue.clip).1;
        let frame = (cue.seconds * reel.frames_per_second).max(0.0);
        let at = |frame: u32| reel.start + frame.min(reel.last_frame) * self.joints.len() as u32;
        let passed = (frame as u32).min(reel.last_frame);
        Between { from: at(passed), to: at(passed + 1), share: (frame - passed as f32).min(1.0) }
    }

    #[inline]
    pub fn nearest(&self, cue: Cue) -> u32 {
        let Between { from, to, share } = self.around(cue);
        if share < 0.5 { from } else { to }
    }

    /// Adds each joint's matrix to `rows`. `places` is only room to work in.
    pub fn write(&self, pose: &Pose, places: &mut Vec<Affine3A>, rows: &mut Vec<Rows>) {
        self.place_bones(pose, places);
        rows.extend(self.joints.iter().map(|joint| {
            let matrix = Mat4::from(places[joint.node] * joint.unbind).transpose();
            [matrix.x_axis.to_array(), matrix.y_axis.to_array(), matrix.z_axis.to_array()]
        }));
    }

    /// In the model's space.
    pub fn socket(&self, socket: &Socket, pose: &Pose) -> Affine3A {
        let mut places = Vec::new();
        self.place_bones(pose, &mut places);
        places[self.rig.bones[&socket.bone]] * socket.affine()
    }

    /// Leaves in `places`, by node, where each bone is in the model's space.
    fn place_bones(&self, pose: &Pose, places: &mut Vec<Affine3A>) {
        places.resize(self.node_count, Affine3A::IDENTITY);
        let halves = [&pose.legs, &pose.torso].map(|half| self.layers(half));
        let ground = Affine3A::from_rotation_y(pose.twist);
        for bone in &self.bones {
            let below = bone.parent.map_or(ground, |parent| places[parent]);
            let layers = &halves[usize::from(bone.is_upper)];
            let mut place = below * self.mix(bone.node, layers).affine();
            if bone.node == self.spine {
                let turn = Quat::from_rotation_x(-pose.pitch) * Quat::from_rotation_y(-pose.twist);
                place.matrix3 = Mat3A::from_quat(turn) * place.matrix3;
            }
            places[bone.node] = place;
        }
    }

    /// Each clip with its seconds and its weight.
    fn layers(&self, blend: &Blend) -> Vec<(&Animation, f32, f32)> {
        let animation = |cue: &Cue| &self.rig.clips[&self.clip(cue.clip).0];
        blend.layers().iter().map(|(cue, weight)| (animation(cue), cue.seconds, *weight)).collect()
    }

    #[inline]
    fn mix(&self, node: usize, layers: &[(&Animation, f32, f32)]) -> Bearing {
        let (clip, seconds, mut total) = layers[0];
        let mut mixed = self.rig.bearing_at(node, clip, seconds);
        for &(clip, seconds, weight) in &layers[1..] {
            total += weight;
            let (next, share) = (self.rig.bearing_at(node, clip, seconds), weight / total);
            mixed.translation = mixed.translation.lerp(next.translation, share);
            mixed.rotation = mixed.rotation.lerp(next.rotation, share);
            mixed.scale = mixed.scale.lerp(next.scale, share);
        }
        mixed
    }
}

/// Where a joint's matrix takes a point.
#[inline]
pub fn carry(rows: &Rows, point: Vec3A) -> Vec3A {
    rows.map(|row| glam::Vec4::from(row).dot(point.extend(1.0))).into()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use ravelin_shared::content::{Character, ClipEvent, Content};
    use ravelin_shared::time::TICK_SECONDS;

    use super::*;

    /// Its one joint is the right hand's socket.
    fn skeleton_of(kind: &Character, content: &Content) -> (Skeleton, Vec<Rows>) {
        let rig = Rig::parse(content.files.get(&kind.body.model).unwrap()).unwrap();
        let hand = &kind.body.sockets["right_hand"];
        let joints = vec![Joint { node: rig.bones[&hand.bone], unbind: hand.affine() }];
        let mut baked = Vec::new();
        (Skeleton::bake(&kind.body, rig, joints, &mut baked), baked)
    }

    #[test]
    fn a_swing_is_drawn_where_the_server_sweeps_it() {
        let content = Content::embedded().unwrap();
        let armed = content
            .characters
            .iter()
            .filter(|it| it.ai.as_ref().is_some_and(|ai| ai.weapon.is_some()));
        assert!(armed.clone().count() > 3);
        for kind in armed {
            let (skeleton, blade) = (skeleton_of(kind, &content).0, kind.blade.as_ref().unwrap());
            let socket = &kind.body.sockets[&kind.attachments.last().unwrap().socket];
            let events = &kind.body.clips[&Clip::Swing].events;
            // The blade's middle, as the socket sees it at each end of the sweep.
            let [start, end] = [(ClipEvent::Swing, 0), (ClipEvent::Rest, blade.poses.len() - 1)]
                .map(|(event, nth)| {
                    let drawn = Affine3A::from_quat(Body::MODEL_TO_CHARACTER)
                        * skeleton.socket(socket, &Pose::at(Clip::Swing, events[&event]));
                    let swept = blade.poses[nth];
                    let rotation = drawn.to_scale_rotation_translation().1;
                    assert!(rotation.dot(swept.rotation).abs() > 0.99999, "{}", kind.id);
                    drawn.inverse().transform_point3(swept.centre / kind.scale)
                });

            assert!(start.distance(end) < 1e-4, "{}", kind.id);
        }
    }

    #[test]
    fn baked_frames_are_the_true_pose_at_each_tick_and_hold_at_the_end() {
        let content = Content::embedded().unwrap();
        let kind = &content[content.player];
        let (skeleton, baked) = skeleton_of(kind, &content);
        for (clip, tick) in kind.body.clips.keys().flat_map(|it| (0..400).map(|tick| (*it, tick))) {
            let seconds = tick as f32 * TICK_SECONDS;
            let rows = &baked[skeleton.nearest(Cue { clip, seconds }) as usize];
            let hand = skeleton.socket(&kind.body.sockets["right_hand"], &Pose::at(clip, seconds));

            assert!(carry(rows, Vec3A::Y).distance(hand.transform_point3a(Vec3A::Y)) < 1e-3);
        }
    }

    #[test]
    fn a_gun_follows_the_pitch_whichever_way_the_legs_go() {
        let content = Content::embedded().unwrap();
        let kind = &content[content.player];
        let skeleton = skeleton_of(kind, &content).0;
        let barrel = |pitch, twist| {
            let pose = Pose { pitch, twist, ..Pose::at(Clip::Aim, 0.0) };
            skeleton.socket(&kind.body.sockets["grip"], &pose).transform_vector3(Vec3::Z)
        };
        let raised = Quat::from_rotation_x(-0.5) * barrel(0.0, 0.0);

        assert!(raised.y > 0.4);
        assert!(barrel(0.5, 0.0).distance(raised) < 1e-3);
        assert!(barrel(0.5, 1.0).distance(raised) < 1e-3);
    }
}
