//! Triangles bound to joints, with coarser versions of them for the distance.

use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues as Values};
use bevy::prelude::Mesh;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec3A, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use ravelin_shared::content::Joint;

use super::material::{GLOW, JOINTS, WEIGHTS};
use super::skeleton::{Rows, carry};

/// How far each level of detail may stray from the model, as a share of the body's height.
pub const ERRORS: [f32; 4] = [0.0, 0.008, 0.02, 0.035];
pub const LEVELS: usize = ERRORS.len();
/// A level keeps this share of the surface, or limbs that are thinner than its error would vanish.
const LEAST_AREA: f32 = 0.8;
/// What a change of 1 in each counts for, beside straying by the body's height.
const NORMAL_WEIGHT: f32 = 0.1;
const COLOUR_WEIGHT: f32 = 0.7;
const MOTION_WEIGHT: f32 = 1.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub tangent: [f32; 4],
    pub uv: [f32; 2],
    pub colour: [f32; 4],
    /// The light that it gives off.
    pub glow: [f32; 3],
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Vertex {
    /// Moves it, and binds it to one joint alone.
    pub fn rebind(&mut self, by: Affine3A, joint: u16) {
        let normal = by.matrix3.inverse().transpose() * Vec3A::from(self.normal);
        let tangent = by.transform_vector3(Vec3::from_slice(&self.tangent));
        self.position = by.transform_point3(self.position.into()).into();
        self.normal = normal.normalize_or_zero().into();
        self.tangent = tangent.normalize_or_zero().extend(self.tangent[3]).into();
        (self.joints, self.weights) = ([joint; 4], Vec4::X.into());
    }

    /// Where it is in a frame of joint matrices.
    fn posed(&self, frame: &[Rows]) -> Vec3A {
        let pulls = self.joints.iter().zip(self.weights);
        pulls
            .map(|(joint, weight)| {
                carry(&frame[usize::from(*joint)], self.position.into()) * weight
            })
            .sum()
    }
}

#[derive(Clone, Default)]
pub struct Shape {
    pub vertices: Vec<Vertex>,
    /// The corners of each level's triangles.
    levels: [Vec<u32>; LEVELS],
}

impl Shape {
    /// Bound wholly to joint 0 unless it has joints. It has one set of texture coordinates.
    pub fn read(mesh: &Mesh, takes_second_set: bool) -> Option<Shape> {
        let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        let plain = Vertex { colour: [1.0; 4], weights: Vec4::X.into(), ..Vertex::zeroed() };
        let mut vertices: Vec<_> =
            points.iter().map(|&position| Vertex { position, ..plain }).collect();
        macro_rules! copy {
            ($attribute:ident, $format:ident, $field:ident) => {
                if let Some(Values::$format(all)) = mesh.attribute(Mesh::$attribute) {
                    vertices.iter_mut().zip(all).for_each(|(vertex, it)| vertex.$field = *it);
                }
            };
        }
        copy!(ATTRIBUTE_NORMAL, Float32x3, normal);
        copy!(ATTRIBUTE_TANGENT, Float32x4, tangent);
        copy!(ATTRIBUTE_UV_0, Float32x2, uv);
        if takes_second_set {
            copy!(ATTRIBUTE_UV_1, Float32x2, uv);
        }
        copy!(ATTRIBUTE_COLOR, Float32x4, colour);
        copy!(ATTRIBUTE_JOINT_INDEX, Uint16x4, joints);
        copy!(ATTRIBUTE_JOINT_WEIGHT, Float32x4, weights);
        vertices.iter_mut().for_each(|vertex| vertex.weights = Joint::shares(vertex.weights));

        let mut shape = Shape { vertices, ..Shape::default() };
        shape.levels[0] = match mesh.indices() {
            Some(indices) => indices.iter().map(|it| it as u32).collect(),
            None => (0..points.len() as u32).collect(),
        };
        Some(shape)
    }

    /// A mirror turns triangles inside out. This turns them back.
    pub fn turn_out(&mut self) {
        self.levels.iter_mut().for_each(|corners| corners.reverse());
        self.vertices.iter_mut().for_each(|vertex| vertex.tangent[3] *= -1.0);
    }

    /// Makes the coarser levels, for a body that is `height` tall in the units of the vertices.
    /// They keep the corners that it needs to bend as it does in the `frames` of joint matrices.
    pub fn coarsen(&mut self, height: f32, frames: &[&[Rows]]) {
        let mut weights = [[NORMAL_WEIGHT; 3], [COLOUR_WEIGHT; 3], [COLOUR_WEIGHT; 3]].concat();
        weights.extend([COLOUR_WEIGHT; 2]);
        weights.extend(frames.iter().flat_map(|_| [MOTION_WEIGHT / height; 3]));
        let mut qualities = Vec::with_capacity(weights.len() * self.vertices.len());
        for vertex in &self.vertices {
            // The eye tells dark shades apart more finely than bright ones.
            let shade = Vec3::from_slice(&vertex.colour).max(Vec3::ZERO).map(f32::sqrt);
            qualities.extend([vertex.normal, shade.into(), vertex.glow].as_flattened());
            qualities.extend(vertex.uv);
            qualities.extend(frames.iter().flat_map(|frame| vertex.posed(frame).to_array()));
        }
        let bytes = bytemuck::cast_slice(&self.vertices);
        let points = VertexDataAdapter::new(bytes, size_of::<Vertex>(), 0).expect("they are whole");
        let options = SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::Permissive
            | SimplifyOptions::ErrorClamped;
        let locks = vec![false; self.vertices.len()];
        let simplify = |error: f32| {
            meshopt::simplify_with_attributes_and_locks(
                &self.levels[0],
                &points,
                &qualities,
                &weights,
                size_of_val(&weights[..]),
                &locks,
                0,
                error * height,
                options,
                None,
            )
        };
        let least = LEAST_AREA * self.area(&self.levels[0]);
        self.levels = ERRORS.map(|error| {
            let errors = (0..6).map(|tries| error * 0.8f32.powi(tries)).filter(|it| *it > 0.0);
            let whole = errors.map(simplify).find(|corners| self.area(corners) >= least);
            whole.unwrap_or_else(|| self.levels[0].clone())
        });
    }

    fn area(&self, corners: &[u32]) -> f32 {
        let point = |corner: u32| Vec3::from(self.vertices[corner as usize].position);
        let triangles = corners.as_chunks::<3>().0.iter().map(|it| it.map(point));
        triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    pub fn append(&mut self, other: &Shape) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        for (corners, more) in self.levels.iter_mut().zip(&other.levels) {
            corners.extend(more.iter().map(|corner| first + corner));
        }
    }

    /// Adds all its levels to the first of `bolt`, and says where each is among the corners.
    pub fn pack(&self, bolt: &mut Shape) -> [Range<u32>; LEVELS] {
        let (first, all) = (bolt.vertices.len() as u32, &mut bolt.levels[0]);
        bolt.vertices.extend(&self.vertices);
        self.levels.each_ref().map(|corners| {
            let start = all.len() as u32;
            let corners = meshopt::optimize_vertex_cache(corners, self.vertices.len());
            all.extend(corners.iter().map(|corner| first + corner));
            start..all.len() as u32
        })
    }

    /// Of its first level.
    pub fn into_mesh(self, has_tangents: bool) -> Mesh {
        let Shape { vertices, levels: [corners, ..] } = self;
        macro_rules! each {
            ($field:ident) => {
                vertices.iter().map(|vertex| vertex.$field).collect::<Vec<_>>()
            };
        }
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, each!(position))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each!(normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, each!(uv))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, each!(colour))
            .with_inserted_attribute(GLOW, each!(glow))
            .with_inserted_attribute(JOINTS, Values::Uint16x4(each!(joints)))
            .with_inserted_attribute(WEIGHTS, each!(weights))
            .with_inserted_indices(Indices::U32(corners));
        if has_tangents {
            mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, each!(tangent));
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{Cylinder, MeshBuilder, Meshable, Sphere};

    use super::*;

    /// The triangles and the share of the area in the coarsest level, on a body of 2 m.
    fn coarsest(mesh: Mesh) -> (usize, f32) {
        let mut shape = Shape::read(&mesh, false).unwrap();
        shape.coarsen(2.0, &[]);
        let [whole, .., last] = &shape.levels;
        (last.len() / 3, shape.area(last) / shape.area(whole))
    }

    #[test]
    fn a_belly_gets_coarse_but_a_thin_limb_does_not_vanish() {
        let belly = coarsest(Sphere::new(0.5).mesh().uv(32, 16));
        let limb = coarsest(Cylinder::new(0.02, 0.8).mesh().resolution(5).build());

        assert!((8..300).contains(&belly.0), "{belly:?}");
        assert!(limb.1 >= LEAST_AREA, "{limb:?}");
    }
}
