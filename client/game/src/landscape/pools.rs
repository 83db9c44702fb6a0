//! Water and lava, from above and from within.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use ravelin_shared::level::Liquid;

use super::{Lighting, Lights};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, Stage, Step};
use crate::loading::Rehearsal;
use crate::palette;
use crate::player::Eye;

/// How far the eyes can see in each, in metres.
const WATER_SIGHT: f32 = 22.0;
const LAVA_SIGHT: f32 = 0.5;
/// How fast a surface drifts round at its rim, in m/s.
const DRIFT: f32 = 0.25;
const RINGS: u32 = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, fill)
        .add_systems(Update, (drift.in_set(Step::Place), submerge.in_set(Lights::Pools)));
}

#[derive(Component)]
struct Surface;

fn fill(
    mut commands: Commands,
    stage: Res<Stage>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    for pool in &stage.level.plan.pools {
        let sheet = StandardMaterial { cull_mode: None, reflectance: 0.12, ..default() };
        let (colours, material) = match pool.liquid {
            Liquid::Water => {
                (palette::WATER, StandardMaterial { alpha_mode: AlphaMode::Blend, ..sheet })
            }
            Liquid::Lava => (palette::LAVA, StandardMaterial { unlit: true, ..sheet }),
        };
        let (mesh, material) = (meshes.add(disc(colours)), materials.add(material));
        let look = (Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster);
        let place = Transform::from_translation(pool.centre.to_bevy());
        commands.spawn((Rehearsal, look.clone()));
        commands.spawn((Surface, look, place.with_scale(Vec3::splat(pool.radius))));
    }
}

/// Of radius 1, in facets of every shade between two.
fn disc([dark, light]: [Color; 2]) -> Mesh {
    let point = |ring: u32, step: u32| {
        let way = Vec2::from_angle(step as f32 / (6 * ring.max(1)) as f32 * TAU);
        Vec3::new(way.y, 0.0, way.x) * ring as f32 / RINGS as f32
    };
    let mut corners = Vec::new();
    for (ring, sixth) in (0..RINGS).flat_map(|ring| (0..6).map(move |sixth| (ring, sixth))) {
        let inner = |step| point(ring, sixth * ring + step);
        let outer = |step| point(ring + 1, sixth * (ring + 1) + step);
        corners.extend((0..=ring).flat_map(|step| [inner(step), outer(step), outer(step + 1)]));
        corners.extend((0..ring).flat_map(|step| [inner(step), outer(step + 1), inner(step + 1)]));
    }
    let mut random = fastrand::Rng::with_seed(0);
    let facet = |_| [dark.mix(&light, random.f32().powi(2)).to_linear().to_f32_array(); 3];
    let colours: Vec<_> = corners.chunks(3).flat_map(facet).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}

fn drift(time: Res<Time<Real>>, mut surfaces: Query<&mut Transform, With<Surface>>) {
    for mut surface in &mut surfaces {
        let turn = Quat::from_rotation_y(DRIFT / surface.scale.x * time.delta_secs());
        surface.rotation = (turn * surface.rotation).normalize();
    }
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
    (hues.zenith, hues.horizon, hues.cloud) = (murk, murk, murk);
    // It starts behind the eyes, so that even what is in hand is tinted.
    lighting.haze = (-sight / 6.0, sight);
}
