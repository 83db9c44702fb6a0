//! The material of a level that is painted in its vertices: matte, stirred by the wind, and crossed
//! by the shadows of clouds. What has a texture, a shine or a skin keeps the standard material.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::world_serialization::WorldInstanceReady;

use super::grass::Turf;

/// A node whose name starts with this is turf.
const GROUND: &str = "ground";
const FACETS: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "land.wgsl");
    app.add_plugins(MaterialPlugin::<Land>::default()).add_observer(repaint);
}

/// The root of the level's model.
#[derive(Component)]
pub struct Terrain;

#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
pub struct Land {
    #[uniform(0)]
    pub colour: LinearRgba,
    #[uniform(0)]
    pub glow: LinearRgba,
    /// How far each triangle goes towards a single tone of its own, from 0 to 1.
    #[uniform(0)]
    pub facets: f32,
    /// Unless it is 0, the mesh sinks into the ground by this many metres from the eye.
    #[uniform(0)]
    pub reach: f32,
}

impl Default for Land {
    fn default() -> Land {
        Land { colour: LinearRgba::WHITE, glow: LinearRgba::BLACK, facets: 0.0, reach: 0.0 }
    }
}

impl Material for Land {
    fn vertex_shader() -> ShaderRef {
        Self::fragment_shader()
    }

    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/land.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }
}

fn repaint(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (terrain, children, names): (Query<(), With<Terrain>>, Query<&Children>, Query<&Name>),
    parts: Query<(&Mesh3d, &MeshMaterial3d<StandardMaterial>, &ChildOf)>,
    (meshes, standards): (Res<Assets<Mesh>>, Res<Assets<StandardMaterial>>),
    mut lands: ResMut<Assets<Land>>,
) {
    if !terrain.contains(ready.entity) {
        return;
    }
    let mut made: Vec<(Land, Handle<Land>)> = Vec::new();
    for part in children.iter_descendants(ready.entity) {
        let Ok((mesh, material, node)) = parts.get(part) else { continue };
        let Some((mesh, material)) = meshes.get(mesh).zip(standards.get(material)) else {
            continue;
        };
        if is_cut_away(material) {
            commands.entity(part).insert(Visibility::Hidden);
        } else if is_plain(mesh, material) {
            let is_turf = names.get(node.parent()).is_ok_and(|name| name.starts_with(GROUND));
            let (colour, glow) = (material.base_color.into(), material.emissive);
            let land = Land { colour, glow, facets: FACETS * f32::from(is_turf), reach: 0.0 };
            let index = made.iter().position(|it| it.0 == land).unwrap_or_else(|| {
                made.push((land.clone(), lands.add(land)));
                made.len() - 1
            });
            commands
                .entity(part)
                .remove::<MeshMaterial3d<StandardMaterial>>()
                .insert(MeshMaterial3d(made[index].1.clone()))
                .insert_if(Turf, || is_turf);
        }
    }
}

/// Nothing of it shows, yet each of its pixels would be worked out.
fn is_cut_away(material: &StandardMaterial) -> bool {
    matches!(material.alpha_mode, AlphaMode::Mask(least) if material.base_color.alpha() < least)
}

fn is_plain(mesh: &Mesh, material: &StandardMaterial) -> bool {
    let textures =
        [&material.base_color_texture, &material.emissive_texture, &material.normal_map_texture];
    mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR)
        && mesh.contains_attribute(Mesh::ATTRIBUTE_NORMAL)
        && !mesh.contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
        && !mesh.has_morph_targets()
        && textures.iter().all(|texture| texture.is_none())
        && material.alpha_mode == AlphaMode::Opaque
        && !(material.unlit || material.double_sided)
        && material.metallic == 0.0
        && material.perceptual_roughness >= 0.8
}
