//! Small lights in the air: the halo and the sparks of a fire, and fireflies. The shader moves them.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{Lighting, Lights};
use crate::palette;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "glimmer.wgsl");
    app.add_plugins(MaterialPlugin::<Glimmer>::default())
        .add_systems(Update, follow_daylight.in_set(Lights::Shine));
}

/// Lengths are in metres.
#[derive(Clone, Copy)]
pub struct Mote {
    home: Vec3,
    colour: LinearRgba,
    /// The share of its brightness that shows in full day.
    by_day: f32,
    radius: f32,
    /// How far it strays, and how high it climbs before it starts again.
    roam: f32,
    climb: f32,
}

impl Mote {
    pub fn firefly(ground: Vec3) -> Mote {
        let (home, colour) = (ground + Vec3::Y, palette::FIREFLY.into());
        Mote { home, colour, by_day: 0.0, radius: 0.12, roam: 1.2, climb: 0.0 }
    }

    pub fn halo(home: Vec3, colour: Color, radius: f32) -> Mote {
        let colour = colour.to_linear() * 0.4;
        Mote { home, colour, by_day: 0.2, radius, roam: 0.0, climb: 0.0 }
    }

    pub fn spark(home: Vec3, colour: Color, climb: f32) -> Mote {
        let colour = colour.to_linear() * 3.0;
        Mote { home, colour, by_day: 0.7, radius: 0.07, roam: 0.25 * climb, climb }
    }
}

#[derive(SystemParam)]
pub struct Motes<'w, 's> {
    commands: Commands<'w, 's>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<Glimmer>>,
}

impl Motes<'_, '_> {
    /// They stay for the rest of the match.
    pub fn release(&mut self, motes: &[Mote]) {
        /// A triangle round the unit circle.
        const CORNERS: [Vec2; 3] = [vec2(-1.74, -1.0), vec2(1.74, -1.0), vec2(0.0, 2.0)];
        if motes.is_empty() {
            return;
        }
        let each = || motes.iter().flat_map(|mote| [mote; 3]);
        let colours = each().map(|it| it.colour.to_vec3().extend(it.by_day));
        let habits: Vec<_> = each().map(|it| vec3(it.radius, it.roam, it.climb)).collect();
        let mesh = super::coloured(each().map(|it| it.home).collect(), colours.collect())
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, habits)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, CORNERS.repeat(motes.len()));
        let (mesh, material) = (self.meshes.add(mesh), self.materials.add(Glimmer::default()));
        self.commands.spawn((
            Mesh3d(mesh),
            MeshMaterial3d(material),
            NotShadowCaster,
            NoFrustumCulling,
        ));
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub struct Glimmer {
    /// [`Lighting::firelight`], in all four.
    #[uniform(0)]
    firelight: Vec4,
}

impl Material for Glimmer {
    fn vertex_shader() -> ShaderRef {
        Self::fragment_shader()
    }

    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/glimmer.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Add
    }

    /// They are drawn after water, wherever the middle of their mesh is.
    fn depth_bias(&self) -> f32 {
        1000.0
    }

    fn enable_prepass() -> bool {
        false
    }
}

fn follow_daylight(
    lighting: Res<Lighting>,
    swarms: Query<&MeshMaterial3d<Glimmer>>,
    mut materials: ResMut<Assets<Glimmer>>,
) {
    let firelight = Vec4::splat(lighting.firelight);
    for swarm in &swarms {
        if let Some(mut material) = materials.get_mut(swarm).filter(|it| it.firelight != firelight)
        {
            material.firelight = firelight;
        }
    }
}
