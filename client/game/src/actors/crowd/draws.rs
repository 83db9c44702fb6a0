//! Draws the instances. Bevy sees one mesh for each material, and sets up its pipelines, lights and
//! shadows as for any other. Only the last step, the draw calls, is replaced.

use std::ops::Range;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::material::labels::DrawFunctionLabel;
use bevy::pbr::{
    LightEntity, MATERIAL_BIND_GROUP_INDEX, MainPassAlphaMaskDrawFunction,
    MainPassOpaqueDrawFunction, MainPassTransparentDrawFunction, PreparedMaterial,
    RenderMeshInstances, SetMaterialBindGroup, SetMeshBindGroup, SetMeshViewBindGroup,
    SetMeshViewBindingArrayBindGroup, SetPrepassViewBindGroup, SetPrepassViewEmptyBindGroup,
    Shadow, ShadowsDrawFunction,
};
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass,
};
use bevy::render::render_resource::{Buffer, IndexFormat};
use bevy::render::renderer::RenderQueue;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};

use super::material::Cloth;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Uploads>();
    app.init_resource::<Draws>().add_plugins(ExtractResourcePlugin::<Draws>::default());
    app.sub_app_mut(RenderApp)
        .init_resource::<Draws>()
        .add_systems(ExtractSchedule, upload)
        .add_render_command::<Opaque3d, DrawLit>()
        .add_render_command::<AlphaMask3d, DrawLit>()
        .add_render_command::<Transparent3d, DrawLit>()
        .add_render_command::<Shadow, DrawShadow>()
        .add_systems(
            Render,
            take_over.after(RenderSystems::PrepareAssets).before(RenderSystems::Specialize),
        );
}

#[derive(Resource, ExtractResource, Clone, Default)]
pub struct Draws(pub Vec<Draw>);

/// Bytes for a place in a buffer. The frame before is drawn while they are worked out, and its draws
/// would find the wrong instances if they went there at once.
#[derive(Resource, Default)]
pub struct Uploads(pub Vec<(Buffer, u64, Vec<u8>)>);

/// Nothing is being drawn during extraction.
fn upload(mut main: ResMut<MainWorld>, queue: Res<RenderQueue>) {
    for (buffer, offset, bytes) in main.resource_mut::<Uploads>().0.drain(..) {
        queue.write_buffer(&buffer, offset, &bytes);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// Has the mesh and the material.
    pub bearer: Entity,
    /// Of the sun's shadows. `None` is for the camera.
    pub cascade: Option<usize>,
    pub corners: Range<u32>,
    pub instances: Range<u32>,
}

type DrawLit = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawInstances,
);

type DrawShadow = (
    SetItemPipeline,
    SetPrepassViewBindGroup<0>,
    SetPrepassViewEmptyBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawInstances,
);

/// A material cannot name its own draw functions, so they are put in once it has been prepared.
fn take_over(
    mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    (opaque, masked): (Res<DrawFunctions<Opaque3d>>, Res<DrawFunctions<AlphaMask3d>>),
    (clear, shadow): (Res<DrawFunctions<Transparent3d>>, Res<DrawFunctions<Shadow>>),
) {
    for (_, material) in materials.iter_mut().filter(|it| it.0.try_typed::<Cloth>().is_ok()) {
        // It is shared from the time that it is first used.
        let Some(properties) = Arc::get_mut(&mut material.properties) else { continue };
        let ours = [
            (MainPassOpaqueDrawFunction.intern(), opaque.read().id::<DrawLit>()),
            (MainPassAlphaMaskDrawFunction.intern(), masked.read().id::<DrawLit>()),
            (MainPassTransparentDrawFunction.intern(), clear.read().id::<DrawLit>()),
            (ShadowsDrawFunction.intern(), shadow.read().id::<DrawShadow>()),
        ];
        for (label, function) in &mut properties.draw_functions {
            *function = ours.iter().find(|it| it.0 == *label).map_or(*function, |it| it.1);
        }
    }
}

struct DrawInstances;

impl<P: PhaseItem> RenderCommand<P> for DrawInstances {
    type Param = (SRes<Draws>, SRes<RenderMeshInstances>, SRes<MeshAllocator>);
    type ViewQuery = Option<Read<LightEntity>>;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        light: Option<&LightEntity>,
        _: Option<()>,
        (draws, meshes, allocator): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (bearer, allocator) = (item.main_entity(), allocator.into_inner());
        let slices = meshes.mesh_asset_id(bearer).and_then(|mesh| {
            allocator.mesh_vertex_slice(&mesh).zip(allocator.mesh_index_slice(&mesh))
        });
        let Some((vertices, corners)) = slices else { return RenderCommandResult::Skip };
        let cascade = match light {
            Some(LightEntity::Directional { cascade_index, .. }) => Some(*cascade_index),
            _ => None,
        };
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        pass.set_index_buffer(corners.buffer.slice(..), IndexFormat::Uint32);
        for draw in draws.0.iter().filter(|it| (it.bearer, it.cascade) == (bearer.id(), cascade)) {
            let first = corners.range.start;
            let corners = first + draw.corners.start..first + draw.corners.end;
            pass.draw_indexed(corners, vertices.range.start as i32, draw.instances.clone());
        }
        RenderCommandResult::Success
    }
}
