//! Holds every piece that a puppet can show, ready for the renderer.

use std::ops::Range;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use ravelin_shared::content::Content;
use ravelin_shared::ids::{CharacterId, ItemId};
use ravelin_shared::kit::Gear;

use super::Puppet;
use super::material::{Cloth, Strung};
use super::parts::Part;
use super::shapes::{LEVELS, Shape};
use super::skeleton::Skeleton;
use super::strings::Buffers;
use super::tailor::{Outfit, Pattern, cut};
use crate::link::{MatchApp, Stage};
use crate::loading::Phase;

pub(super) fn plugin(app: &mut App) {
    app.clear_after_match::<Wardrobe>().add_systems(OnEnter(Phase::Shaders), cut.pipe(hang));
}

#[derive(Resource)]
pub struct Wardrobe {
    /// By `CharacterId`.
    outfits: Vec<Outfit<PieceId>>,
    pieces: Vec<Piece>,
    /// The pieces of each lot of gear that has been seen, with the hands free or not.
    carried: Vec<((CharacterId, Gear, bool), Vec<PieceId>)>,
    /// By `ItemId`.
    tips: Vec<glam::Vec3>,
}

impl Wardrobe {
    #[inline]
    pub fn skeleton(&self, kind: CharacterId) -> &Skeleton {
        &self.outfits[usize::from(kind.0)].skeleton
    }

    pub fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[usize::from(id.0)]
    }

    /// The foremost point of an item's model.
    pub fn tip(&self, item: ItemId) -> glam::Vec3 {
        self.tips[usize::from(item.0)]
    }

    /// Tells `wear` of each piece that a puppet shows.
    #[inline]
    pub fn dress(&mut self, puppet: &Puppet, content: &Content, mut wear: impl FnMut(PieceId)) {
        let (outfit, gear) = (&self.outfits[usize::from(puppet.kind.0)], puppet.gear);
        outfit.body.iter().copied().for_each(&mut wear);
        if gear == Gear::default() {
            return;
        }
        let lot = (puppet.kind, gear, puppet.has_free_hands);
        let known = self.carried.iter().position(|it| it.0 == lot).unwrap_or_else(|| {
            // What is in hand comes first.
            let in_hand = gear.in_hand(content).filter(|item| content[*item].socket.is_some());
            let put_away = usize::from(puppet.has_free_hands && in_hand.is_some());
            let shown = gear.on_sockets(content).skip(put_away);
            let pieces = shown.filter_map(|(item, socket)| outfit.gear.get(&(item, socket.into())));
            self.carried.push((lot, pieces.flatten().copied().collect()));
            self.carried.len() - 1
        });
        self.carried[known].1.iter().copied().for_each(wear);
    }
}

#[derive(Clone, Copy)]
pub struct PieceId(pub u16);

/// What one draw call can draw many of.
pub struct Piece {
    /// Has the material, and a mesh of every piece in that material.
    pub bearer: Entity,
    /// Of the kind that it belongs to, in metres.
    pub height: f32,
    /// Where each level of detail is among the mesh's corners.
    pub levels: [Range<u32>; LEVELS],
}

/// Hands it all to the renderer.
fn hang(In(Pattern { outfits, tips, surfaces, baked }): In<Pattern>, world: &mut World) {
    let content = world.resource::<Stage>().content.clone();
    let mut bolts: Vec<_> =
        surfaces.all.iter().map(|_| (world.spawn_empty().id(), Shape::default())).collect();
    let mut pieces = Vec::new();
    let outfits = outfits.into_iter().zip(&content.characters).map(|(outfit, kind)| {
        let mut sew = |parts: Vec<Part>| {
            let ids = parts.into_iter().map(|Part { surface, shape }| {
                let (bearer, bolt) = &mut bolts[surface];
                pieces.push(Piece {
                    bearer: *bearer,
                    height: kind.height,
                    levels: shape.pack(bolt),
                });
                PieceId(pieces.len() as u16 - 1)
            });
            ids.collect()
        };
        let gear = outfit.gear.into_iter().map(|(place, parts)| (place, sew(parts))).collect();
        Outfit { skeleton: outfit.skeleton, body: sew(outfit.body), gear }
    });
    let outfits = outfits.collect();
    world.insert_resource(Wardrobe { outfits, pieces, carried: default(), tips });

    let buffers = Buffers::new(world.resource(), world.resource(), baked);
    for (base, (bearer, bolt)) in surfaces.all.into_iter().zip(bolts) {
        // Only an item that nobody can carry has it.
        if bolt.vertices.is_empty() {
            world.despawn(bearer);
            continue;
        }
        let mesh = Mesh3d(world.add_asset(bolt.into_mesh(base.normal_map_texture.is_some())));
        let extension = Strung { joints: buffers.joints.clone(), strings: buffers.strings.clone() };
        let cloth = MeshMaterial3d::<Cloth>(world.add_asset(Cloth { base, extension }));
        world.entity_mut(bearer).insert((mesh, cloth, NoFrustumCulling, NoAutomaticBatching));
    }
    world.insert_resource(buffers);
}
