//! Reads a loaded model's triangles, with their colours moved from its materials to its vertices,
//! so that whatever differs only in colour can be drawn as one mesh.

use bevy::ecs::system::SystemParam;
use bevy::gltf::{GltfMesh, GltfNode};
use bevy::mesh::UvChannel;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use glam::Affine3A;
use ravelin_shared::content::{Animation, Joint, Piece, Rig};

use super::shapes::Shape;
use crate::models::Models;

/// The triangles of a model that have one material.
#[derive(Clone)]
pub struct Part {
    /// Its place in [`Surfaces`].
    pub surface: usize,
    pub shape: Shape,
}

/// Each distinct material, made white.
#[derive(Default)]
pub struct Surfaces {
    pub all: Vec<StandardMaterial>,
    /// A material cannot be compared, but all of it can be printed.
    places: HashMap<String, usize>,
}

impl Surfaces {
    /// Hands the material's colours to the shape, and finds what is left of it.
    fn paint(&mut self, mut material: StandardMaterial, mut shape: Shape) -> Part {
        let colour = material.base_color.to_linear();
        for vertex in &mut shape.vertices {
            vertex.colour = (Vec4::from(vertex.colour) * colour.with_alpha(1.0).to_vec4()).into();
            vertex.glow = material.emissive.to_f32_array_no_alpha();
        }
        material.base_color = LinearRgba::WHITE.with_alpha(colour.alpha).into();
        material.emissive = LinearRgba::WHITE;
        // Bevy culls the other side of what is mirrored. Here its triangles are turned instead.
        material.cull_mode = material.cull_mode.and(Some(Face::Back));
        // Blended triangles are not sorted, and what a texture alone makes clear is mostly hair.
        if material.alpha_mode == AlphaMode::Blend && colour.alpha >= 1.0 {
            material.alpha_mode = AlphaMode::Mask(0.5);
        }
        keep_one_mapping(&mut material);
        let surface = *self.places.entry(format!("{material:?}")).or_insert_with(|| {
            self.all.push(material);
            self.all.len() - 1
        });
        Part { surface, shape }
    }
}

/// A shape has only the texture coordinates that its colour uses, so maps that use the others go.
fn keep_one_mapping(it: &mut StandardMaterial) {
    let kept = std::mem::take(&mut it.base_color_channel);
    let maps = [
        (&mut it.emissive_channel, &mut it.emissive_texture),
        (&mut it.metallic_roughness_channel, &mut it.metallic_roughness_texture),
        (&mut it.normal_map_channel, &mut it.normal_map_texture),
        (&mut it.occlusion_channel, &mut it.occlusion_texture),
    ];
    for (channel, texture) in maps {
        if std::mem::take(channel) != kept {
            *texture = None;
        }
    }
}

/// Adds a part to those that there are, as one with any that has its surface.
pub fn merge(parts: &mut Vec<Part>, part: Part) {
    match parts.iter_mut().find(|it| it.surface == part.surface) {
        Some(same) => same.shape.append(&part.shape),
        None => parts.push(part),
    }
}

/// Its place in `joints`, where it is added if need be.
pub fn enrol(joints: &mut Vec<Joint>, joint: Joint) -> u16 {
    let place = joints.iter().position(|it| *it == joint).unwrap_or_else(|| {
        joints.push(joint);
        joints.len() - 1
    });
    place as u16
}

#[derive(SystemParam)]
pub struct Reader<'w> {
    models: Models<'w>,
    scenes: Res<'w, Assets<WorldAsset>>,
    nodes: Res<'w, Assets<GltfNode>>,
    lists: Res<'w, Assets<GltfMesh>>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
}

impl Reader<'_> {
    /// The parts of some pieces of a model. Their vertices name the joints of its rig.
    pub fn read<'a>(
        &self,
        (path, rig): (&str, &Rig),
        pieces: impl IntoIterator<Item = &'a Piece>,
        surfaces: &mut Surfaces,
    ) -> Vec<Part> {
        let (mut parts, materials) = (Vec::new(), self.materials_in(path));
        for piece in pieces {
            let node = self.nodes.get(&self.models.file(path).nodes[piece.node]);
            let Some(list) = node.and_then(|it| self.lists.get(it.mesh.as_ref()?)) else {
                continue;
            };
            let is_mirrored =
                at_rest(rig, piece, &Animation::default()).matrix3.determinant() < 0.0;
            for mesh in list.primitives.iter().map(|primitive| primitive.mesh.id()) {
                let material = materials.get(&mesh).and_then(|it| self.materials.get(*it));
                let mut material = material.cloned().unwrap_or_default();
                let Some(mesh) = self.meshes.get(mesh) else { continue };
                let is_second = material.base_color_channel == UvChannel::Uv1;
                let Some(mut shape) = Shape::read(mesh, is_second) else { continue };
                material
                    .normal_map_texture
                    .take_if(|_| !mesh.contains_attribute(Mesh::ATTRIBUTE_TANGENT));
                for joint in shape.vertices.iter_mut().flat_map(|vertex| &mut vertex.joints) {
                    *joint = *piece.joints.get(usize::from(*joint)).unwrap_or(&piece.joints[0]);
                }
                if is_mirrored {
                    shape.turn_out();
                }
                merge(&mut parts, surfaces.paint(material, shape));
            }
        }
        parts
    }

    /// The parts of a model as they are at rest, to be worn or held.
    pub fn read_rigid(&self, path: &str, rig: &Rig, surfaces: &mut Surfaces) -> Vec<Part> {
        let mut parts = self.read((path, rig), &rig.pieces, surfaces);
        let pose = rig.pose(&Animation::default(), 0.0);
        for vertex in parts.iter_mut().flat_map(|part| &mut part.shape.vertices) {
            let joint = rig.joints[usize::from(vertex.joints[0])];
            vertex.rebind(pose[joint.node] * joint.unbind, 0);
        }
        parts
    }

    /// Only a model's scene says which standard material each mesh has.
    fn materials_in(&self, path: &str) -> HashMap<AssetId<Mesh>, AssetId<StandardMaterial>> {
        let scene = self.scenes.get(&self.models.scene(path).0).expect("it loads with its file");
        let pairs = scene.world.try_query::<(&Mesh3d, &MeshMaterial3d<StandardMaterial>)>();
        let Some(mut pairs) = pairs else { return HashMap::new() };
        pairs.iter(&scene.world).map(|(mesh, material)| (mesh.id(), material.id())).collect()
    }
}

/// Where a piece's first joint takes its vertices as a clip starts.
pub fn at_rest(rig: &Rig, piece: &Piece, clip: &Animation) -> Affine3A {
    let joint = rig.joints[usize::from(piece.joints[0])];
    rig.bone_at(joint.node, clip, 0.0) * joint.unbind
}
