//! A model's vertices and the joints that carry them, from which its size and its limbs are found.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Vec3};
use gltf::Node;

use super::{Rig, too_many};
use crate::content::model::{Model, lineage};
use crate::typed::composed;

/// What vertices are bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub node: usize,
    /// From the space of its vertices to that of the node.
    pub unbind: Affine3A,
}

/// A node's mesh.
#[derive(Debug)]
pub struct Piece {
    pub node: usize,
    /// The mesh's own name, which Blender keeps apart from the object's.
    pub mesh: String,
    pub is_skinned: bool,
    /// The places in [`Rig::joints`] of its skin's joints. With no skin, its node is its one joint.
    pub joints: Vec<u16>,
    pub triangles: usize,
    pub primitives: usize,
    vertices: Vec<Vertex>,
}

#[derive(Debug)]
struct Vertex {
    position: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
}

/// A mesh with many vertices that no triangle uses costs as one that uses them.
fn triangles(node: &Node) -> usize {
    let each = node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|primitive| {
        let vertices = primitive.get(&gltf::Semantic::Positions).map_or(0, |it| it.count());
        primitive.indices().map_or(0, |it| it.count()).max(vertices).div_ceil(3)
    });
    each.sum()
}

pub(super) fn read(
    model: &Model,
    parents: &[Option<usize>],
) -> Result<(Vec<Piece>, Vec<Joint>), String> {
    let mut is_listed = vec![false; parents.len()];
    for node in model.0.default_scene().iter().flat_map(gltf::Scene::nodes) {
        is_listed[node.index()] = true;
    }
    let is_shown = |node: &Node| lineage(parents, node.index()).any(|it| is_listed[it]);
    let nodes: Vec<_> = model.0.nodes().filter(|it| it.mesh().is_some() && is_shown(it)).collect();
    let total = nodes.iter().map(triangles).sum();
    if total > Rig::MAX_TRIANGLES {
        return Err(too_many(total, "triangles", Rig::MAX_TRIANGLES, "Decimate it"));
    }

    let (mut pieces, mut joints, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
    for node in &nodes {
        let own = joints_of(node, model).into_iter().map(|joint| {
            let key = (joint.node, joint.unbind.to_cols_array().map(f32::to_bits));
            *places.entry(key).or_insert_with(|| {
                joints.push(joint);
                joints.len() as u16 - 1
            })
        });
        pieces.push(piece(node, own.collect(), model));
        if joints.len() > Rig::MAX_NODES {
            let advice = "Let its meshes share an armature";
            return Err(too_many(joints.len(), "or more joints", Rig::MAX_NODES, advice));
        }
    }
    Ok((pieces, joints))
}

fn joints_of(node: &Node, model: &Model) -> Vec<Joint> {
    let Some(skin) = node.skin() else {
        return vec![Joint { node: node.index(), unbind: Affine3A::IDENTITY }];
    };
    let matrices = skin.reader(model.buffers()).read_inverse_bind_matrices().into_iter().flatten();
    let unbinds = matrices.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix)));
    let joints = skin.joints().zip(unbinds.chain(std::iter::repeat(Affine3A::IDENTITY)));
    joints.map(|(node, unbind)| Joint { node: node.index(), unbind }).collect()
}

fn piece(node: &Node, joints: Vec<u16>, model: &Model) -> Piece {
    let (mesh, mut vertices) = (node.mesh().expect("it was chosen for its mesh"), Vec::new());
    for primitive in mesh.primitives() {
        let reader = primitive.reader(model.buffers());
        let mut bound = reader.read_joints(0).into_iter().flat_map(|it| it.into_u16());
        let mut weights = reader.read_weights(0).into_iter().flat_map(|it| it.into_f32());
        vertices.extend(reader.read_positions().into_iter().flatten().map(|position| Vertex {
            position: position.into(),
            joints: bound.next().unwrap_or_default(),
            weights: Joint::shares(weights.next().unwrap_or_default()),
        }));
    }
    Piece {
        node: node.index(),
        mesh: composed(mesh.name().unwrap_or_default()),
        is_skinned: node.skin().is_some(),
        joints,
        triangles: triangles(node),
        primitives: mesh.primitives().len(),
        vertices,
    }
}

impl Joint {
    /// Weights that add up to 1. A file's may not, if it has more than four to a vertex, or none.
    pub fn shares(weights: [f32; 4]) -> [f32; 4] {
        let weights = weights.map(|weight| weight.max(0.0));
        let total: f32 = weights.iter().sum();
        if total > 1e-6 { weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] }
    }
}

impl Rig {
    /// Where each vertex of a piece is in a [`Rig::pose`], with the node that pulls it most.
    pub fn points<'a>(
        &'a self,
        piece: &'a Piece,
        pose: &[Affine3A],
    ) -> impl Iterator<Item = (Vec3, usize)> + use<'a> {
        let joints = piece.joints.iter().map(|joint| self.joints[usize::from(*joint)]);
        let joints: Vec<_> = joints.map(|it| (pose[it.node] * it.unbind, it.node)).collect();
        piece.vertices.iter().map(move |vertex| {
            let (mut point, mut strongest) = (Vec3::ZERO, (0.0, piece.node));
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                let Some((place, node)) = joints.get(usize::from(joint)) else { continue };
                point += place.transform_point3(vertex.position) * weight;
                strongest = if weight > strongest.0 { (weight, *node) } else { strongest };
            }
            (point, strongest.1)
        })
    }

    /// The median of the joints in a [`Rig::pose`], which one limb that sticks out does not move.
    pub fn middle(&self, pose: &[Affine3A]) -> Vec3 {
        median_of(self.joints.iter().map(|joint| pose[joint.node].translation.into()).collect())
    }

    /// The corners of the box round some pieces in a [`Rig::pose`].
    pub fn bounds<'a>(
        &self,
        pieces: impl IntoIterator<Item = &'a Piece>,
        pose: &[Affine3A],
    ) -> Option<(Vec3, Vec3)> {
        bounds_of(pieces.into_iter().flat_map(|piece| self.points(piece, pose)).map(|it| it.0))
    }
}

pub(in crate::content) fn bounds_of(points: impl Iterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.map(|point| (point, point)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}

/// Along each axis.
pub(in crate::content) fn median_of(mut points: Vec<Vec3>) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| {
        points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        points.get(points.len() / 2).map_or(0.0, |point| point[axis])
    }))
}
