//! Reads a loaded model's triangles, with their colours moved from its materials to its vertices,
//! so that whatever differs only in colour can be drawn as one mesh.

use bevy::ecs::system::SystemParam;
use bevy::gltf::{GltfMesh, GltfNode, GltfSkin};
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use glam::Affine3A;
use ravelin_shared::content::{Animation, Rig};

use super::shapes::Shape;
use super::skeleton::Joint;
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
pub struct Surfaces(pub Vec<StandardMaterial>);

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
        // A material cannot be compared, but all of it can be printed.
        let text = format!("{material:?}");
        let known = self.0.iter().position(|other| format!("{other:?}") == text);
        let surface = known.unwrap_or_else(|| {
            self.0.push(material);
            self.0.len() - 1
        });
        Part { surface, shape }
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
    skins: Res<'w, Assets<GltfSkin>>,
    unbinds: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    lists: Res<'w, Assets<GltfMesh>>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
}

impl Reader<'_> {
    /// The parts of a model, and the joints that their vertices name. A mesh with no skin is bound
    /// to its own node.
    pub fn read(&self, path: &str, rig: &Rig, surfaces: &mut Surfaces) -> (Vec<Part>, Vec<Joint>) {
        let (mut parts, mut joints, materials) = (Vec::new(), Vec::new(), self.materials_in(path));
        let nodes = self.models.file(path).nodes.iter().filter_map(|node| self.nodes.get(node));
        for node in nodes.filter(|node| rig.shown.contains(&node.index)) {
            let Some(list) = node.mesh.as_ref().and_then(|it| self.lists.get(it)) else { continue };
            let own = self.skin_of(node).filter(|skin| !skin.is_empty());
            let own = own.unwrap_or(vec![Joint { node: node.index, unbind: Affine3A::IDENTITY }]);
            let is_mirrored = at_rest(rig, &own[0]).matrix3.determinant() < 0.0;
            let places: Vec<_> = own.into_iter().map(|it| enrol(&mut joints, it)).collect();
            for mesh in list.primitives.iter().map(|primitive| primitive.mesh.id()) {
                let Some(mut shape) = self.meshes.get(mesh).and_then(Shape::read) else { continue };
                for joint in shape.vertices.iter_mut().flat_map(|vertex| &mut vertex.joints) {
                    *joint = *places.get(usize::from(*joint)).unwrap_or(&places[0]);
                }
                if is_mirrored {
                    shape.turn_out();
                }
                let material = materials.get(&mesh).and_then(|it| self.materials.get(*it));
                merge(&mut parts, surfaces.paint(material.cloned().unwrap_or_default(), shape));
            }
        }
        (parts, joints)
    }

    /// The parts of a model as they are at rest, to be worn or held.
    pub fn read_rigid(&self, path: &str, rig: &Rig, surfaces: &mut Surfaces) -> Vec<Part> {
        let (mut parts, joints) = self.read(path, rig, surfaces);
        let rests: Vec<_> = joints.iter().map(|joint| at_rest(rig, joint)).collect();
        for vertex in parts.iter_mut().flat_map(|part| &mut part.shape.vertices) {
            vertex.rebind(rests[usize::from(vertex.joints[0])], 0);
        }
        parts
    }

    fn skin_of(&self, node: &GltfNode) -> Option<Vec<Joint>> {
        let skin = self.skins.get(node.skin.as_ref()?)?;
        let unbinds = self.unbinds.get(&skin.inverse_bind_matrices)?;
        let joints = skin.joints.iter().zip(unbinds.iter()).map(|(node, unbind)| {
            let unbind = Affine3A::from_mat4(glam::Mat4::from_cols_array(&unbind.to_cols_array()));
            Some(Joint { node: self.nodes.get(node)?.index, unbind })
        });
        joints.collect()
    }

    /// Only a model's scene says which standard material each mesh has.
    fn materials_in(&self, path: &str) -> HashMap<AssetId<Mesh>, AssetId<StandardMaterial>> {
        let scene = self.scenes.get(&self.models.scene(path).0).expect("it loads with its file");
        let pairs = scene.world.try_query::<(&Mesh3d, &MeshMaterial3d<StandardMaterial>)>();
        let Some(mut pairs) = pairs else { return HashMap::new() };
        pairs.iter(&scene.world).map(|(mesh, material)| (mesh.id(), material.id())).collect()
    }
}

/// From the space of a joint's vertices to that of the model, when no clip plays.
pub fn at_rest(rig: &Rig, joint: &Joint) -> Affine3A {
    rig.bone_at(joint.node, &Animation::default(), 0.0) * joint.unbind
}
