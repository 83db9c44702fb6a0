//! Bakes every kind of character as a match loads: its clips, and its body as one mesh with all
//! that it always wears.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use glam::{Affine3A, Vec3A};
use ravelin_shared::content::{Character, Clip, Content, Rig, Socket};
use ravelin_shared::ids::{CharacterId, ItemId};
use ravelin_shared::kit::Gear;

use super::material::{Cloth, Strung};
use super::parts::{Part, Reader, Surfaces, at_rest, enrol, merge};
use super::pose::Cue;
use super::shapes::LEVELS;
use super::skeleton::{Joint, Rows, Skeleton};
use super::strings::Buffers;
use crate::link::{MatchApp, Stage};
use crate::loading::Phase;

/// Coarse levels of detail are made to bend as the body does halfway through these.
const BENT: [Clip; 3] = [Clip::Run, Clip::Swing, Clip::Dead];
/// What is within this many metres of an item's front counts as its tip.
const TIP: f32 = 0.02;

pub(super) fn plugin(app: &mut App) {
    app.clear_after_match::<Wardrobe>().add_systems(OnEnter(Phase::Shaders), cut.pipe(hang));
}

#[derive(Resource)]
pub struct Wardrobe {
    /// By `CharacterId`.
    outfits: Vec<Outfit<Piece>>,
    /// By `ItemId`.
    tips: Vec<glam::Vec3>,
}

impl Wardrobe {
    #[inline]
    pub fn outfit(&self, kind: CharacterId) -> &Outfit<Piece> {
        &self.outfits[usize::from(kind.0)]
    }

    /// The foremost point of an item's model.
    pub fn tip(&self, item: ItemId) -> glam::Vec3 {
        self.tips[usize::from(item.0)]
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.outfits.iter().flat_map(|it| it.body.iter().chain(it.gear.values().flatten()))
    }
}

pub struct Outfit<P> {
    pub skeleton: Arc<Skeleton>,
    /// In the model's space, as is the next.
    pub height: f32,
    /// Holds it in every pose.
    pub bounds: Aabb,
    /// One for each material, and most bodies need only one.
    pub body: Vec<P>,
    /// Each item that it may carry, on each socket where that may be.
    pub gear: BTreeMap<(ItemId, String), Vec<P>>,
}

#[derive(Clone)]
pub struct Piece {
    pub levels: [Handle<Mesh>; LEVELS],
    pub cloth: Handle<Cloth>,
}

/// A body before any tint or outfit. Kinds may share one.
struct Dummy {
    skeleton: Arc<Skeleton>,
    parts: Vec<Part>,
    /// For each socket, the joint that it follows and the way into the space of its vertices.
    sockets: BTreeMap<String, (u16, Affine3A)>,
    /// Where its frames are among the baked rows.
    rows: std::ops::Range<usize>,
}

struct Tailor<'a> {
    content: &'a Content,
    reader: &'a Reader<'a>,
    surfaces: Surfaces,
    baked: Vec<Rows>,
    /// By the model's path.
    rigid: BTreeMap<&'a str, Vec<Part>>,
}

struct Pattern {
    outfits: Vec<Outfit<Part>>,
    tips: Vec<glam::Vec3>,
    surfaces: Surfaces,
    baked: Vec<Rows>,
}

fn cut(stage: Res<Stage>, reader: Reader) -> Pattern {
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
        let first = self.baked.len();
        let skeleton = Skeleton::bake(body, rig, joints, &mut self.baked);

        let frames = BENT.map(|clip| {
            let seconds = body.clips.get(&clip).map_or(0.0, |it| it.seconds / 2.0);
            &self.baked[skeleton.nearest(Cue { clip, seconds }) as usize..]
        });
        parts.iter_mut().for_each(|part| part.shape.coarsen(height_of(kind), &frames));
        Dummy { skeleton: Arc::new(skeleton), parts, sockets, rows: first..self.baked.len() }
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
        let all = body.iter().chain(gear.values().flatten());
        let bounds = bounds_of(all, &self.baked[dummy.rows.clone()], dummy.skeleton.joints().len());
        Outfit { skeleton: dummy.skeleton.clone(), height, bounds, body, gear }
    }
}

fn height_of(kind: &Character) -> f32 {
    kind.height / kind.scale
}

/// Follows a box round each joint's vertices through every baked frame.
fn bounds_of<'a>(parts: impl Iterator<Item = &'a Part>, rows: &[Rows], joints: usize) -> Aabb {
    let mut boxes = vec![(Vec3A::INFINITY, Vec3A::NEG_INFINITY); joints];
    for vertex in parts.flat_map(|part| &part.shape.vertices) {
        for (joint, _) in vertex.joints.iter().zip(vertex.weights).filter(|it| it.1 > 0.0) {
            let (low, high) = &mut boxes[usize::from(*joint)];
            (*low, *high) = (low.min(vertex.position.into()), high.max(vertex.position.into()));
        }
    }
    let (mut low, mut high) = (Vec3A::ZERO, Vec3A::ZERO);
    for (rows, (from, to)) in rows.iter().zip(boxes.iter().cycle()).filter(|it| it.1.0.is_finite())
    {
        let centre = super::skeleton::carry(rows, from.midpoint(*to));
        let reach = Vec3A::from(rows.map(|row| Vec3A::from_slice(&row).abs().dot(to - from) / 2.0));
        (low, high) = (low.min(centre - reach), high.max(centre + reach));
    }
    Aabb::from_min_max(low.to_array().into(), high.to_array().into())
}

fn tip_of(parts: &[Part]) -> glam::Vec3 {
    let vertices = parts.iter().flat_map(|part| &part.shape.vertices);
    let points = vertices.map(|vertex| glam::Vec3::from(vertex.position));
    let front = points.clone().map(|point| point.z).fold(f32::MIN, f32::max);
    let foremost = points.filter(|point| point.z > front - TIP).map(|point| (point, point));
    let ends = foremost.reduce(|(low, high), (point, _)| (low.min(point), high.max(point)));
    ends.map(|(low, high)| low.midpoint(high)).unwrap_or_default()
}

/// Hands it all to the renderer.
fn hang(In(Pattern { outfits, tips, surfaces, baked }): In<Pattern>, world: &mut World) {
    let buffers = Buffers::new(world.resource(), world.resource(), &baked);
    let cloths = surfaces.0.into_iter().map(|base| {
        let extension = Strung { joints: buffers.joints.clone(), strings: buffers.strings.clone() };
        (base.normal_map_texture.is_some(), world.add_asset(Cloth { base, extension }))
    });
    let cloths: Vec<_> = cloths.collect();
    let mut sew = |parts: Vec<Part>| {
        let pieces = parts.into_iter().map(|Part { surface, shape }| {
            let (has_tangents, cloth) = cloths[surface].clone();
            let levels = std::array::from_fn(|it| world.add_asset(shape.mesh(it, has_tangents)));
            Piece { levels, cloth }
        });
        pieces.collect()
    };
    let outfits = outfits.into_iter().map(|Outfit { skeleton, height, bounds, body, gear }| {
        let gear = gear.into_iter().map(|(place, parts)| (place, sew(parts))).collect();
        Outfit { skeleton, height, bounds, body: sew(body), gear }
    });
    let wardrobe = Wardrobe { outfits: outfits.collect(), tips };
    world.insert_resource(wardrobe);
    world.insert_resource(buffers);
}
