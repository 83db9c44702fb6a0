//! Water and lava, from above and from within.

use std::f32::consts::TAU;

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use ravelin_shared::level::{Geometry, Liquid, Pool};

use super::glimmer::{Mote, Motes};
use super::lamps::Lamp;
use super::{Lighting, Lights};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, Stage};
use crate::loading::Rehearsal;
use crate::palette;
use crate::player::Eye;

/// How far the eyes can see in each, in metres.
const WATER_SIGHT: f32 = 22.0;
const LAVA_SIGHT: f32 = 0.5;
/// The side of a facet, in metres. They grow in a pool that would need more than `MAX_RINGS`.
const FACET: f32 = 1.1;
const MAX_RINGS: u32 = 48;
/// The bed is looked for this far above the surface and below it, in metres.
const SOUNDING: (f32, f32) = (0.5, 6.0);
/// From a square metre of lava.
const LUMENS: f32 = 16_000.0;
/// The radius past which a pool gives no more light, in metres.
const BRIGHTEST: f32 = 12.0;
const SPARKS: u32 = 60;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "pools.wgsl");
    app.add_plugins(MaterialPlugin::<Surface>::default())
        .add_systems(Begin, fill)
        .add_systems(Update, submerge.in_set(Lights::Pools));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Surface {
    /// Shallow and deep water, or cool and hot lava.
    #[uniform(0)]
    first: LinearRgba,
    #[uniform(0)]
    second: LinearRgba,
    #[uniform(0)]
    is_lava: u32,
}

impl Material for Surface {
    fn vertex_shader() -> ShaderRef {
        Self::fragment_shader()
    }

    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/pools.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.is_lava == 0 { AlphaMode::Blend } else { AlphaMode::Opaque }
    }

    fn enable_prepass() -> bool {
        false
    }

    /// A swimmer sees it from below.
    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

fn fill(
    mut commands: Commands,
    stage: Res<Stage>,
    (mut motes, mut materials): (Motes, ResMut<Assets<Surface>>),
) {
    for pool in &stage.level.plan.pools {
        let (centre, is_lava) = (pool.centre.to_bevy(), pool.liquid == Liquid::Lava);
        let [first, second] = if is_lava { palette::LAVA } else { palette::WATER }.map(Into::into);
        let material = materials.add(Surface { first, second, is_lava: is_lava.into() });
        let mesh = motes.meshes.add(surface(pool, &stage.level.geometry));
        let look = (Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster);
        commands.spawn((Rehearsal, look.clone()));
        commands.spawn((look, Transform::from_translation(centre)));
        if is_lava {
            let color = palette::LAVA[0].mix(&palette::LAVA[1], 0.6);
            let radius = pool.radius.min(BRIGHTEST);
            let place = centre + Vec3::Y * 0.4 * radius;
            commands.spawn((
                Lamp { place, intensity: LUMENS * TAU * radius * radius },
                PointLight { color, range: 4.0 * radius, ..default() },
                Transform::from_translation(place),
            ));
            let sparks = (0..SPARKS).filter_map(|spark| {
                let out = (spark as f32 / SPARKS as f32).sqrt() * 0.85 * pool.radius;
                let place = Quat::from_rotation_y(2.4 * spark as f32) * Vec3::X * out;
                let is_over = pool.depth_of((centre + place.with_y(-0.01)).to_rules()).is_some();
                is_over.then(|| Mote::spark(centre + place, color, 4.0))
            });
            motes.release(&Vec::from_iter(sparks));
        }
    }
}

fn disc(pool: &Pool) -> Vec<Vec3> {
    let rings = ((pool.radius / FACET).ceil() as u32).min(MAX_RINGS);
    let point = |ring: u32, step: u32| {
        let way = Vec2::from_angle(step as f32 / (6 * ring.max(1)) as f32 * TAU);
        Vec3::new(way.y, 0.0, way.x) * ring as f32 / rings as f32 * pool.radius
    };
    let mut corners = Vec::new();
    for (ring, sixth) in (0..rings).flat_map(|ring| (0..6).map(move |sixth| (ring, sixth))) {
        let inner = |step| point(ring, sixth * ring + step);
        let outer = |step| point(ring + 1, sixth * (ring + 1) + step);
        corners.extend((0..=ring).flat_map(|step| [inner(step), outer(step), outer(step + 1)]));
        corners.extend((0..ring).flat_map(|step| [inner(step), outer(step + 1), inner(step + 1)]));
    }
    corners
}

/// Each triangle of its outline is divided alike, so that their corners meet.
fn sheet(pool: &Pool) -> Vec<Vec3> {
    let most = (6 * MAX_RINGS * MAX_RINGS / pool.outline.len() as u32).isqrt();
    let rows = ((2.0 * pool.radius / FACET) as u32).clamp(1, most);
    let mut corners = Vec::new();
    for triangle in pool.triangles(0) {
        let [a, b, c] = triangle.map(|it| (it - pool.centre).to_bevy());
        let point = |(row, step): (u32, u32)| {
            a + ((b - a) * row as f32 + (c - b) * step as f32) / rows as f32
        };
        for (row, step) in (0..rows).flat_map(|row| (0..=row).map(move |step| (row, step))) {
            corners.extend([(row, step), (row + 1, step), (row + 1, step + 1)].map(point));
            if step < row {
                corners.extend([(row, step), (row + 1, step + 1), (row, step + 1)].map(point));
            }
        }
    }
    corners
}

/// Round the origin. A corner's red is how deep the pool is there.
fn surface(pool: &Pool, ground: &Geometry) -> Mesh {
    let corners = if pool.outline.is_empty() { disc(pool) } else { sheet(pool) };
    let depths = corners.iter().map(|corner| {
        let above = pool.centre + corner.with_y(SOUNDING.0).to_rules();
        let drop = ground.cast_ray(above, glam::Vec3::NEG_Y, SOUNDING.1);
        // With no bed in reach, it is either very deep or under the bank.
        let drop = drop.unwrap_or_else(|| if ground.buries(above) { 0.0 } else { SOUNDING.1 });
        Vec4::splat(drop - SOUNDING.0)
    });
    let depths = depths.collect();
    super::coloured(corners, depths).with_computed_flat_normals()
}

fn submerge(stage: Res<Stage>, eye: Single<&Transform, With<Eye>>, mut lighting: ResMut<Lighting>) {
    let is_in = |liquid| stage.level.depth_in(liquid, eye.translation.to_rules()).is_some();
    let (murk, sight) = if is_in(Liquid::Lava) {
        (palette::LAVA[0], LAVA_SIGHT)
    } else if is_in(Liquid::Water) {
        lighting.hues.sunlight = lighting.hues.sunlight.mix(&palette::MURK, 0.6);
        (palette::MURK.mix(&palette::NIGHT.zenith, lighting.darkness), WATER_SIGHT)
    } else {
        return;
    };
    let hues = &mut lighting.hues;
    [hues.zenith, hues.belt, hues.horizon, hues.cloud] = [murk; 4];
    // It starts behind the eyes, so that even what is in hand is tinted.
    lighting.haze = (-sight / 6.0, sight);
}
