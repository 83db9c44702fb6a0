//! Turns a pose into the matrices that the vertex shader skins with: each clip once at load, and
//! a pose that no clip has whenever it is asked for. It reads clips with the server's own code.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};
use ravelin_shared::content::{Animation, Bearing, Body, Clip, Joint, Rig, Socket};
use ravelin_shared::time::TICKS_PER_SECOND;

use super::pose::{Blend, Cue, Pose};

/// The top three rows of a matrix, as the shader has them.
pub type Rows = [[f32; 4]; 3];

struct Bone {
    node: usize,
    parent: Option<usize>,
    is_upper: bool,
}

/// Where a clip's frames are among the baked rows.
#[derive(Clone, Copy)]
struct Reel {
    animation: usize,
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
    rig: Arc<Rig>,
    /// Each joint, each socket's bone and their ancestors. Parents come first.
    bones: Vec<Bone>,
    node_count: usize,
    spine: usize,
    /// Each with whether it is of the upper body. The last two are the spine's parent and the spine.
    joints: Vec<(Joint, bool)>,
    animations: Vec<Animation>,
    /// By `Clip`.
    reels: Vec<Option<Reel>>,
}

impl Skeleton {
    /// A longer clip is baked more coarsely.
    pub const MAX_FRAMES: f32 = 600.0;

    /// Adds a frame to `baked` for each tick of each clip, up to `most` for a clip.
    pub fn bake(body: &Body, mut joints: Vec<Joint>, most: f32, baked: &mut Vec<Rows>) -> Skeleton {
        let (rig, spine) = (&body.rig, body.spine);
        let is_upper = |node| rig.is_under(node, spine);
        let waist = rig.lineage(spine).nth(1).unwrap_or(spine);
        joints.extend([waist, spine].map(|node| Joint { node, unbind: Affine3A::IDENTITY }));

        let ends = joints.iter().map(|joint| joint.node);
        let ends = ends.chain(body.sockets.values().map(|socket| socket.node));
        let mut nodes: Vec<_> = ends.flat_map(|node| rig.lineage(node)).collect();
        nodes.sort_by_cached_key(|node| (rig.lineage(*node).count(), *node));
        nodes.dedup();
        let bone =
            |&node| Bone { node, parent: rig.lineage(node).nth(1), is_upper: is_upper(node) };
        let mut skeleton = Skeleton {
            bones: nodes.iter().map(bone).collect(),
            node_count: nodes.iter().max().map_or(0, |last| last + 1),
            joints: joints.into_iter().map(|joint| (joint, is_upper(joint.node))).collect(),
            reels: Vec::new(),
            rig: rig.clone(),
            spine,
            animations: body.clips.values().map(|used| used.motion.clone()).collect(),
        };

        let mut places = Vec::new();
        for (animation, (clip, used)) in body.clips.iter().enumerate() {
            let frames_per_second = (TICKS_PER_SECOND as f32).min(most / used.seconds);
            let last_frame = (used.seconds * frames_per_second).ceil() as u32;
            let start = baked.len() as u32;
            skeleton.reels.resize(*clip as usize, None);
            skeleton.reels.push(Some(Reel { animation, start, last_frame, frames_per_second }));
            for frame in 0..=last_frame {
                let pose = Pose::at(*clip, frame as f32 / frames_per_second);
                skeleton.write(&pose, &mut places, baked);
            }
        }
        skeleton
    }

    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    #[inline]
    fn reel(&self, clip: Clip) -> Reel {
        let find = |clip: Clip| *self.reels.get(clip as usize)?;
        find(clip).or_else(|| find(Clip::Idle)).expect("a body is checked to have an idle clip")
    }

    /// The baked frames on each side of a cue.
    #[inline]
    pub fn around(&self, cue: Cue) -> Between {
        let reel = self.reel(cue.clip);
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
        rows.extend(self.joints.iter().map(|(it, _)| rows_of(places[it.node] * it.unbind)));
    }

    /// Much the same from baked frames of the legs and the torso, at a tenth of the cost.
    pub fn stitch(&self, [legs, torso]: [&[Rows]; 2], pose: &Pose, rows: &mut Vec<Rows>) {
        let (waist, spine) = (self.joints.len() - 2, self.joints.len() - 1);
        let ground = Affine3A::from_rotation_y(pose.twist);
        let mut graft = ground;
        if !self.joints[waist].1 {
            graft = ground * affine_of(&legs[waist]) * affine_of(&torso[waist]).inverse();
        }
        let (bend, pivot) =
            (bend(pose), graft.transform_point3a(carry(&torso[spine], Vec3A::ZERO)));
        let graft = Affine3A { matrix3: bend, translation: pivot - bend * pivot } * graft;
        rows.extend(self.joints.iter().enumerate().map(|(nth, (_, is_upper))| match is_upper {
            true => rows_of(graft * affine_of(&torso[nth])),
            false if pose.twist == 0.0 => legs[nth],
            false => rows_of(ground * affine_of(&legs[nth])),
        }));
    }

    /// In the model's space.
    pub fn socket(&self, socket: &Socket, pose: &Pose) -> Affine3A {
        let mut places = Vec::new();
        self.place_bones(pose, &mut places);
        places[socket.node] * socket.place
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
                place.matrix3 = bend(pose) * place.matrix3;
            }
            places[bone.node] = place;
        }
    }

    /// Each clip with its seconds and its weight.
    fn layers(&self, blend: &Blend) -> Vec<(&Animation, f32, f32)> {
        let animation = |cue: &Cue| &self.animations[self.reel(cue.clip).animation];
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

/// Turns the torso back to the front, and then up or down.
fn bend(pose: &Pose) -> Mat3A {
    Mat3A::from_rotation_x(-pose.pitch) * Mat3A::from_rotation_y(-pose.twist)
}

#[inline]
fn rows_of(affine: Affine3A) -> Rows {
    let matrix = Mat4::from(affine).transpose();
    [matrix.x_axis.to_array(), matrix.y_axis.to_array(), matrix.z_axis.to_array()]
}

#[inline]
fn affine_of([x, y, z]: &Rows) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols((*x).into(), (*y).into(), (*z).into(), Vec4::W).transpose())
}

/// Where a joint's matrix takes a point.
#[inline]
pub fn carry(rows: &Rows, point: Vec3A) -> Vec3A {
    affine_of(rows).transform_point3a(point)
}
