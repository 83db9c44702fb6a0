//! Refuses the extensions that a model cannot be read without, and takes out what the game ignores.

use std::mem::take;

use gltf::json::material::{PbrBaseColorFactor, StrengthFactor};
use gltf::json::{Material, Root, extensions};
use serde::Deserialize;

use super::Draft;

const KEPT: [&str; 4] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_texture_transform",
];

/// The starts of the names of those that are converted, or that change only the finish or metadata.
const HARMLESS: [&str; 7] = [
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_texture_transform",
    "KHR_animation_pointer",
    "KHR_xmp",
];

const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

pub(super) fn check_extensions(root: &Root) -> Result<(), String> {
    // Some exporters forget to call compression required, though they leave no other data.
    let lacks_data =
        root.accessors.iter().any(|it| it.buffer_view.is_none() && it.sparse.is_none());
    let forgotten = root.extensions_used.iter().filter(|it| lacks_data && it.contains("draco"));
    let is_harmless = |name: &&String| HARMLESS.iter().any(|start| name.starts_with(start));
    let mut refused: Vec<_> =
        root.extensions_required.iter().filter(|it| !is_harmless(it)).chain(forgotten).collect();
    refused.sort();
    refused.dedup();
    let Some(first) = refused.first() else { return Ok(()) };
    let advice = if first.contains("compression") {
        "with compression turned off"
    } else if first.contains("texture") {
        "with PNG or JPEG textures"
    } else if first.contains("instancing") {
        "with GPU instances turned off"
    } else {
        "without it"
    };
    let names: Vec<_> = refused.iter().take(8).map(|name| format!("{name:.80}")).collect();
    let names = names.join(" and ");
    Err(format!("needs the glTF extension {names}, which is not supported. Export it {advice}"))
}

pub(super) fn simplify(Draft { root, changed }: &mut Draft) {
    *changed |= !take(&mut root.extensions_required).is_empty();
    root.extensions_used.retain(|name| KEPT.contains(&name.as_str()));

    // Bevy would make a camera in a model the one that the window shows.
    *changed |= !take(&mut root.cameras).is_empty();
    for node in &mut root.nodes {
        *changed |= node.camera.take().is_some() | node.weights.take().is_some();
    }
    for mesh in &mut root.meshes {
        *changed |= mesh.weights.take().is_some();
        for primitive in &mut mesh.primitives {
            *changed |= primitive.targets.take().is_some();
            primitive.extensions = None;
        }
    }
    for material in &mut root.materials {
        *changed |= simplify_material(material);
    }
    for texture in &mut root.textures {
        texture.extensions = None;
    }
}

/// The part of the older, glossy kind of material that has a match in the standard one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Glossy {
    #[serde(default)]
    diffuse_factor: PbrBaseColorFactor,
    diffuse_texture: Option<gltf::json::texture::Info>,
    #[serde(default)]
    glossiness_factor: StrengthFactor,
}

/// Whether it changed.
fn simplify_material(material: &mut Material) -> bool {
    let Some(all) = material.extensions.take() else { return false };
    if let Some(Ok(glossy)) = all.others.get(GLOSSY).map(Glossy::deserialize) {
        let standard = &mut material.pbr_metallic_roughness;
        standard.base_color_factor = glossy.diffuse_factor;
        standard.base_color_texture = glossy.diffuse_texture;
        standard.metallic_factor = StrengthFactor(0.0);
        // A texture that dulls the gloss is lost, so full gloss would be wrong more often than not.
        standard.roughness_factor = StrengthFactor((1.0 - glossy.glossiness_factor.0).max(0.5));
    }
    let kept = extensions::material::Material {
        unlit: all.unlit.clone(),
        emissive_strength: all.emissive_strength.clone(),
        ..Default::default()
    };
    let changed = serde_json::to_string(&all).ok() != serde_json::to_string(&kept).ok();
    material.extensions = Some(kept);
    changed
}
