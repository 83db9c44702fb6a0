//! The standard material, with a vertex shader that skins from the crowd's buffers.

use bevy::asset::embedded_asset;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Buffer, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderRef, load_shader_library};

/// These are not Bevy's own attributes, which would make it skin the mesh itself.
pub const JOINTS: MeshVertexAttribute =
    MeshVertexAttribute::new("Joints", 0x7075_7001, VertexFormat::Uint16x4);
pub const WEIGHTS: MeshVertexAttribute =
    MeshVertexAttribute::new("Weights", 0x7075_7002, VertexFormat::Float32x4);
pub const GLOW: MeshVertexAttribute =
    MeshVertexAttribute::new("Glow", 0x7075_7003, VertexFormat::Float32x3);

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "skinning.wgsl");
    embedded_asset!(app, "lit.wgsl");
    embedded_asset!(app, "shadow.wgsl");
    app.add_plugins(MaterialPlugin::<Cloth>::default());
}

pub type Cloth = ExtendedMaterial<StandardMaterial, Strung>;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Strung {
    #[storage(100, read_only, buffer, visibility(vertex))]
    pub joints: Buffer,
    #[storage(101, read_only, buffer, visibility(vertex))]
    pub strings: Buffer,
}

impl MaterialExtension for Strung {
    fn vertex_shader() -> ShaderRef {
        "embedded://ravelin/actors/crowd/lit.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    /// `draws.rs` takes over the main passes and the shadows only.
    fn enable_prepass() -> bool {
        false
    }

    fn prepass_vertex_shader() -> ShaderRef {
        "embedded://ravelin/actors/crowd/shadow.wgsl".into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let in_order = [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            Mesh::ATTRIBUTE_UV_0,
            Mesh::ATTRIBUTE_COLOR,
            GLOW,
            JOINTS,
            WEIGHTS,
            Mesh::ATTRIBUTE_TANGENT,
        ];
        let present = in_order.into_iter().zip(0..).filter(|it| layout.0.contains(it.0));
        let places: Vec<_> = present.map(|(it, place)| it.at_shader_location(place)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&places)?];
        Ok(())
    }
}
