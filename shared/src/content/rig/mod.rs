//! A model's bones, clips and vertices. The server sweeps blades with it, and clients pose with it.

mod animation;
mod flesh;
mod shelf;

use std::collections::{BTreeMap, BTreeSet};

pub use animation::{Animation, Bearing};
pub use flesh::{Joint, Piece};
pub(super) use flesh::{bounds_of, median_of};
use glam::{Affine3A, Quat};
pub(super) use shelf::Rigs;

use super::model::{Model, lineage};
use crate::typed::composed;

/// Nodes go by their index in the file. One more comes after them, which is the parent of all.
#[derive(Debug)]
pub struct Rig {
    /// By node. See [`distinct`].
    pub names: Vec<String>,
    pub bones: BTreeMap<String, usize>,
    pub clips: BTreeMap<String, Animation>,
    /// The meshes in its scene.
    pub pieces: Vec<Piece>,
    pub joints: Vec<Joint>,
    parents: Vec<Option<usize>>,
    /// Parents come before their children.
    order: Vec<usize>,
    rest: Vec<Bearing>,
}

impl Rig {
    /// Of a model that thousands may be drawn of. Every node is posed for each that is near.
    pub const MAX_NODES: usize = 1024;
    pub const MAX_TRIANGLES: usize = 200_000;

    /// From a packed model. The error finishes a sentence that begins with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Rig, String> {
        let model = &Model::parse(bytes)?;
        let root = model.0.nodes().len();
        if root > Rig::MAX_NODES {
            return Err(too_many(root, "nodes", Rig::MAX_NODES, "Join some of its objects"));
        }
        let mut parents: Vec<_> = model.parents().iter().map(|it| it.or(Some(root))).collect();
        parents.push(None);
        let mut order: Vec<usize> = (0..=root).collect();
        order.sort_by_cached_key(|node| lineage(&parents, *node).count());
        let rest = model.0.nodes().map(|node| {
            let (translation, rotation, scale) = node.transform().decomposed();
            let rotation = Quat::from_array(rotation);
            Bearing { translation: translation.into(), rotation, scale: scale.into() }
        });
        let (pieces, joints) = flesh::read(model, &parents)?;

        // A bone keeps a name that it shares with a mesh.
        let mut nodes: Vec<_> = model.0.nodes().collect();
        nodes.sort_by_key(|node| node.mesh().is_some());
        let bones = distinct(nodes.iter().map(|node| (node.name(), node.index())));
        let mut names = vec![String::new(); root + 1];
        bones.iter().for_each(|(name, node)| names[*node].clone_from(name));

        let animations = Animation::read_all(model);
        let clips = distinct(model.0.animations().map(|clip| (clip.name(), clip.index())));
        Ok(Rig {
            names,
            bones,
            clips: clips.into_iter().map(|(name, it)| (name, animations[it].clone())).collect(),
            pieces,
            joints,
            parents,
            order,
            rest: rest.chain([Bearing::IDENTITY]).collect(),
        })
    }

    /// The node that the whole model hangs from. A body's scale and facing are its bearing.
    pub fn root(&self) -> usize {
        self.parents.len() - 1
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// A node and its ancestors, nearest first.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        lineage(&self.parents, node)
    }

    pub fn is_under(&self, node: usize, ancestor: usize) -> bool {
        self.lineage(node).any(|it| it == ancestor)
    }

    #[inline]
    pub fn bearing_at(&self, node: usize, clip: &Animation, seconds: f32) -> Bearing {
        clip.bearing_at(node, self.rest[node], seconds)
    }

    /// The bone's transform, `seconds` into the clip.
    pub fn bone_at(&self, bone: usize, clip: &Animation, seconds: f32) -> Affine3A {
        self.lineage(bone).fold(Affine3A::IDENTITY, |below, node| {
            self.bearing_at(node, clip, seconds).affine() * below
        })
    }

    /// Every node's transform, `seconds` into the clip.
    pub fn pose(&self, clip: &Animation, seconds: f32) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.parents.len()];
        for &node in &self.order {
            let above = self.parents[node].map_or(Affine3A::IDENTITY, |parent| places[parent]);
            places[node] = above * self.bearing_at(node, clip, seconds).affine();
        }
        places
    }

    /// The meshes that are not on or under any of the `hidden` nodes.
    pub fn shown<'a>(&'a self, hidden: &'a BTreeSet<usize>) -> impl Iterator<Item = &'a Piece> {
        self.pieces.iter().filter(|it| !self.lineage(it.node).any(|node| hidden.contains(&node)))
    }
}

fn too_many(count: usize, what: &str, most: usize, advice: &str) -> String {
    format!("has {count} {what}, and the most for a body or what it holds is {most}. {advice}")
}

/// A name for each that content can use: its own, or `#7` if it has none, or `Hand#7` if an earlier
/// one has taken that. The number is its index in the file.
fn distinct<'a>(all: impl Iterator<Item = (Option<&'a str>, usize)>) -> BTreeMap<String, usize> {
    /// Leaves room for the number within what a definition can quote.
    const MAX_BYTES: usize = 200;
    let mut named = BTreeMap::new();
    for (name, index) in all {
        let name = name.unwrap_or_default();
        let mut name = composed(&name[..name.floor_char_boundary(MAX_BYTES)]);
        while name.is_empty() || named.contains_key(&name) {
            name = format!("{name}#{index}");
        }
        named.insert(name, index);
    }
    named
}
