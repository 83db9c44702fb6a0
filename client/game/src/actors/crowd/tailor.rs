//! Bakes every kind of character as a match loads: its clips, and its body as one shape with all
//! that it always wears.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use glam::Affine3A;
use ravelin_shared::content::{Character, Clip, Content, Joint, Rig, Socket};
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Gear;
use ravelin_shared::time::TICKS_PER_SECOND;

use super::parts::{Part, Reader, Surfaces, at_rest, enrol, merge};
use super::pose::Cue;
use super::skeleton::{Rows, Skeleton};
use crate::link::Stage;

/// Coarse levels of detail are made to bend as the body does halfway through these.
const BENT: [Clip; 3] = [Clip::Run, Clip::Swing, Clip::Dead];
/// What is within this many metres of an item's front counts as its tip.
const TIP: f32 = 0.02;
/// Baked and fresh ones must fit a buffer of 128 MiB, which is all that some cards allow.
const MAX_ROWS: f32 = 2.6e6;

pub struct Outfit<P> {
    pub skeleton: Arc<Skeleton>,
    /// One for each material, and most bodies need only one.
    pub body: Vec<P>,
    /// Each item that it may carry, on each socket where that may be.
    pub gear: BTreeMap<(ItemId, String), Vec<P>>,
}

/// A body before any tint or outfit. Kinds may share one.
struct Dummy {
    skeleton: Arc<Skeleton>,
    parts: Vec<Part>,
    /// For each socket, the joint that it follows and the way into the space of its vertices.
    sockets: BTreeMap<String, (u16, Affine3A)>,
}

struct Tailor<'a> {
    content: &'a Content,
    reader: &'a Reader<'a>,
    surfaces: Surfaces,
    baked: Vec<Rows>,
    /// Of each clip.
    most_frames: f32,
    /// By the model's path.
    rigid: BTreeMap<&'a str, Vec<Part>>,
}

pub struct Pattern {
    pub outfits: Vec<Outfit<Part>>,
    pub tips: Vec<glam::Vec3>,
    pub surfaces: Surfaces,
    pub baked: Vec<Rows>,
}

pub fn cut(stage: Res<Stage>, reader: Reader) -> Pattern {
    let (content, (surfaces, baked, rigid)) = (&*stage.content, default());
    let most_frames = most_frames(content);
    let mut tailor = Tailor { content, reader: &reader, surfaces, baked, most_frames, rigid };
    let mut dummies = BTreeMap::new();
    let outfits = content.characters.iter().map(|kind| {
        let dummy = dummies.entry(Arc::as_ptr(&kind.body)).or_insert_with(|| tailor.dummy(kind));
        tailor.outfit(kind, dummy)
    });
    let outfits = outfits.collect();
    let tips = content.items.iter().map(|item| tip_of(tailor.rigid(&item.model))).collect();
    Pattern { outfits, tips, surfaces: tailor.surfaces, baked: tailor.baked }
}

/// As many as there is room for. The content's limits leave room for several.
fn most_frames(content: &Content) -> f32 {
    let rows = |most: f32| {
        let bodies = content.characters.iter().map(|kind| &kind.body).map(|body| {
            let frames = body
                .clips
                .values()
                .map(|it| (it.seconds * TICKS_PER_SECOND as f32).min(most) + 2.0);
            frames.sum::<f32>() * (body.rig.joints.len() + body.sockets.len() + 2) as f32
        });
        bodies.sum::<f32>()
    };
    let mut tries = (0..10).map(|halvings| Skeleton::MAX_FRAMES / 2_f32.powi(halvings));
    tries.find(|most| rows(*most) <= MAX_ROWS).unwrap_or(1.0)
}

impl<'a> Tailor<'a> {
    /// A model that cannot be read as a rig has nothing to show.
    fn rig(&self, path: &str) -> Option<Rig> {
        Rig::parse(&self.content.files.model(path).ok()?).ok()
    }

    fn dummy(&mut self, kind: &Character) -> Dummy {
        let body = &kind.body;
        let mut parts =
            self.reader.read((&body.model, &body.rig), body.pieces(), &mut self.surfaces);
        let mut joints = body.rig.joints.clone();
        // A mesh may be in centimetres under a node that shrinks it, and errors are in metres.
        let largest = body.pieces().max_by_key(|piece| piece.triangles);
        let volume =
            largest.map(|it| at_rest(&body.rig, it, &body.rest()).matrix3.determinant().abs());
        let unit = volume.filter(|it| it.is_normal()).map_or(1.0, f32::cbrt);
        let shrink = Affine3A::from_scale(glam::Vec3::splat(1.0 / unit));
        joints.iter_mut().for_each(|joint| joint.unbind *= shrink);
        for vertex in parts.iter_mut().flat_map(|part| &mut part.shape.vertices) {
            vertex.position = vertex.position.map(|it| it * unit);
        }

        let mut follow = |socket: &Socket| {
            let node = socket.node;
            let fits = |it: &&Joint| it.node == node && it.unbind.inverse().is_finite();
            let joint = joints.iter().find(fits).copied();
            let joint = joint.unwrap_or(Joint { node, unbind: Affine3A::IDENTITY });
            (enrol(&mut joints, joint), joint.unbind.inverse() * socket.place)
        };
        let sockets = body.sockets.iter().map(|(name, it)| (name.clone(), follow(it))).collect();
        let skeleton = Skeleton::bake(body, joints, self.most_frames, &mut self.baked);

        let frames = BENT.map(|clip| {
            let seconds = body.clips.get(&clip).map_or(0.0, |it| it.seconds / 2.0);
            &self.baked[skeleton.nearest(Cue { clip, seconds }) as usize..]
        });
        parts.iter_mut().for_each(|part| part.shape.coarsen(height_of(kind), &frames));
        Dummy { skeleton: Arc::new(skeleton), parts, sockets }
    }

    fn rigid(&mut self, path: &'a str) -> &[Part] {
        if !self.rigid.contains_key(path) {
            let parts =
                self.rig(path).map(|it| self.reader.read_rigid(path, &it, &mut self.surfaces));
            self.rigid.insert(path, parts.unwrap_or_default());
        }
        &self.rigid[path]
    }

    fn on_socket(
        &mut self,
        path: &'a str,
        (joint, place): (u16, Affine3A),
        height: f32,
    ) -> Vec<Part> {
        let mut parts = self.rigid(path).to_vec();
        for part in &mut parts {
            part.shape.vertices.iter_mut().for_each(|vertex| vertex.rebind(place, joint));
            part.shape.coarsen(height, &[]);
        }
        parts
    }

    fn outfit(&mut self, kind: &'a Character, dummy: &Dummy) -> Outfit<Part> {
        let (mut body, height, content) = (dummy.parts.clone(), height_of(kind), self.content);
        for vertex in body.iter_mut().flat_map(|part| &mut part.shape.vertices) {
            vertex.colour = (glam::Vec4::from(vertex.colour) * kind.tint.extend(1.0)).into();
        }
        for worn in &kind.attachments {
            let (joint, socket) = dummy.sockets[&worn.socket];
            for part in self.on_socket(&worn.model, (joint, socket * worn.place()), height) {
                merge(&mut body, part);
            }
        }
        let mut gear = BTreeMap::new();
        for item in content.item_ids().filter(|_| kind.kit.is_some()) {
            let stowed = content[item].gun().map(|_| Gear::STOWED_SOCKET);
            for socket in content[item].socket.as_deref().into_iter().chain(stowed) {
                let parts = self.on_socket(&content[item].model, dummy.sockets[socket], height);
                gear.insert((item, socket.to_owned()), parts);
            }
        }
        Outfit { skeleton: dummy.skeleton.clone(), body, gear }
    }
}

fn height_of(kind: &Character) -> f32 {
    kind.height / kind.scale
}

fn tip_of(parts: &[Part]) -> glam::Vec3 {
    let vertices = parts.iter().flat_map(|part| &part.shape.vertices);
    let points = vertices.map(|vertex| glam::Vec3::from(vertex.position));
    let front = points.clone().map(|point| point.z).fold(f32::MIN, f32::max);
    let foremost = points.filter(|point| point.z > front - TIP).map(|point| (point, point));
    let ends = foremost.reduce(|(low, high), (point, _)| (low.min(point), high.max(point)));
    ends.map(|(low, high)| low.midpoint(high)).unwrap_or_default()
}
