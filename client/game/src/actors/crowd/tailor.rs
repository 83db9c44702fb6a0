//! Bakes every kind of character as a match loads: its clips, and its body as one shape with all
//! that it always wears.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use glam::Affine3A;
use ravelin_shared::content::{Character, Clip, Content, Rig, Socket};
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Gear;

use super::parts::{Part, Reader, Surfaces, at_rest, enrol, merge};
use super::pose::Cue;
use super::skeleton::{Joint, Rows, Skeleton};
use crate::link::Stage;

/// Coarse levels of detail are made to bend as the body does halfway through these.
const BENT: [Clip; 3] = [Clip::Run, Clip::Swing, Clip::Dead];
/// What is within this many metres of an item's front counts as its tip.
const TIP: f32 = 0.02;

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
    let mut tailor = Tailor { content, reader: &reader, surfaces, baked, rigid };
    let mut dummies = BTreeMap::new();
    let outfits = content.characters.iter().map(|kind| {
        let dummy = dummies.entry(Arc::as_ptr(&kind.body)).or_insert_with(|| tailor.dummy(kind));
        tailor.outfit(kind, dummy)
    });
    let outfits = outfits.collect();
    let tips = content.items.iter().map(|item| tip_of(tailor.rigid(&item.model))).collect();
    Pattern { outfits, tips, surfaces: tailor.surfaces, baked: tailor.baked }
}

impl<'a> Tailor<'a> {
    /// A model that cannot be read as a rig has nothing to show.
    fn rig(&self, path: &str) -> Option<Rig> {
        Rig::parse(self.content.files.get(path)?).ok()
    }

    fn dummy(&mut self, kind: &Character) -> Dummy {
        let body = &kind.body;
        let rig = self.rig(&body.model).expect("bodies are checked at load");
        let (mut parts, mut joints) = self.reader.read(&body.model, &rig, &mut self.surfaces);
        // A mesh may be in centimetres under a node that shrinks it, and errors are in metres.
        let volume = joints.first().map(|joint| at_rest(&rig, joint).matrix3.determinant().abs());
        let unit = volume.filter(|it| it.is_normal()).map_or(1.0, f32::cbrt);
        let shrink = Affine3A::from_scale(glam::Vec3::splat(1.0 / unit));
        joints.iter_mut().for_each(|joint| joint.unbind *= shrink);
        for vertex in parts.iter_mut().flat_map(|part| &mut part.shape.vertices) {
            vertex.position = vertex.position.map(|it| it * unit);
        }

        let mut follow = |socket: &Socket| {
            let node = rig.bones[&socket.bone];
            let joint = joints.iter().find(|joint| joint.node == node).copied();
            let joint = joint.unwrap_or(Joint { node, unbind: Affine3A::IDENTITY });
            (enrol(&mut joints, joint), joint.unbind.inverse() * socket.affine())
        };
        let sockets = body.sockets.iter().map(|(name, it)| (name.clone(), follow(it))).collect();
        let skeleton = Skeleton::bake(body, rig, joints, &mut self.baked);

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
            for part in self.on_socket(&worn.model, dummy.sockets[&worn.socket], height) {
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
