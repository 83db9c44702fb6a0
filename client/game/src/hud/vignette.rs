//! Red round the edges of the view. It filters what is behind it, since red that is laid over a
//! blue sky makes purple.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendComponent, BlendFactor, BlendOperation, BlendState, RenderPipelineDescriptor,
};
use bevy::shader::ShaderRef;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "vignette.wgsl");
    app.add_plugins(UiMaterialPlugin::<Vignette>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Vignette {
    #[uniform(0)]
    wound: Vec4,
}

impl Vignette {
    /// From 0, which changes nothing, to 1.
    pub fn new(strength: f32) -> Vignette {
        Vignette { wound: Vec4::X * strength }
    }

    /// A little reaches the middle, through which a comrade can still be seen coming.
    pub fn fatal() -> Vignette {
        Vignette { wound: vec4(0.8, 0.12, 0.0, 0.0) }
    }
}

impl UiMaterial for Vignette {
    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/hud/vignette.wgsl".into()
    }

    fn specialize(descriptor: &mut RenderPipelineDescriptor, _: UiMaterialKey<Vignette>) {
        let color = BlendComponent {
            src_factor: BlendFactor::SrcAlpha,
            dst_factor: BlendFactor::Src,
            operation: BlendOperation::Add,
        };
        for target in descriptor.fragment.iter_mut().flat_map(|it| &mut it.targets).flatten() {
            target.blend = Some(BlendState { color, alpha: BlendComponent::OVER });
        }
    }
}
