//! A dome with clouds and the sun or the moon, which stays centred on the player.

use std::f32::consts::TAU;

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{Lighting, Lights};
use crate::link::Begin;
use crate::player::Eye;

/// In metres. Inside the camera's far plane.
const RADIUS: f32 = 1800.0;
const CLOUDS: usize = 22;
/// A vertex's colour says how much it has of each paint.
const HORIZON: Vec4 = Vec4::X;
const ZENITH: Vec4 = Vec4::Y;
const CLOUD: Vec4 = Vec4::Z;
const DISC: Vec4 = Vec4::W;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    app.add_plugins(MaterialPlugin::<Painted>::default())
        .add_systems(Begin, raise_dome)
        .add_systems(Update, (centre_dome, paint).in_set(Lights::Shine));
}

#[derive(Component)]
struct Dome;

/// The sun or the moon.
#[derive(Component)]
struct Disc;

/// Four paints and nothing else. The sky fills half the view, and in software the standard
/// material is slow even when unlit.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct Painted {
    /// One in each column, as sRGB.
    #[uniform(0)]
    paints: Mat4,
}

impl Material for Painted {
    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/sky.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }
}

fn raise_dome(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Painted>>),
) {
    let material = materials.add(Painted::default());
    let dome = commands.spawn((Dome, Transform::default(), Visibility::default())).id();
    let mut hang = |mesh: &Handle<Mesh>, place: Transform| {
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        commands.spawn((look, place, NotShadowCaster, ChildOf(dome))).id()
    };

    let mut air = ball(32, |up| HORIZON.lerp(ZENITH, up.max(0.0).powf(0.7)));
    air.invert_winding().expect("a sphere is whole triangles");
    hang(&meshes.add(air), Transform::from_scale(Vec3::splat(RADIUS)));
    let disc = hang(&meshes.add(ball(12, |_| DISC)), Transform::default());

    let puff = meshes.add(ball(6, |up| HORIZON.lerp(CLOUD, 0.6 + 0.4 * up)));
    let mut random = fastrand::Rng::with_seed(3);
    for cloud in 0..CLOUDS {
        let bearing = Quat::from_rotation_y((cloud as f32 + random.f32()) / CLOUDS as f32 * TAU);
        let rise = 0.2 + 0.45 * random.f32().powi(2);
        let (centre, size) = (Vec3::new(0.0, rise, 0.8).normalize() * 0.8, 0.03 + 0.03 * rise);
        for along in [-1.3f32, -0.5, 0.3, 1.2] {
            let bulk = size * (1.2 - 0.35 * along.abs()) * (0.7 + 0.6 * random.f32());
            let place = centre + Vec3::new(along * size, bulk * 0.3, random.f32() * size);
            let scale = Vec3::new(1.0, 0.4, 1.0) * bulk * RADIUS;
            hang(&puff, Transform::from_translation(bearing * place * RADIUS).with_scale(scale));
        }
    }
    commands.entity(disc).insert(Disc);
}

/// A sphere of radius 1, coloured by height.
fn ball(rings: u32, colour_at: impl Fn(f32) -> Vec4) -> Mesh {
    let mesh =
        Sphere::new(1.0).mesh().uv(rings * 2, rings).rotated_by(Quat::from_rotation_x(TAU / 4.0));
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|points| points.as_float3());
    let paint = |[_, up, _]: &[f32; 3]| colour_at(*up).to_array();
    let colours: Vec<_> = points.expect("a sphere has points").iter().map(paint).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

fn centre_dome(
    eye: Single<&Transform, With<Eye>>,
    mut dome: Single<&mut Transform, (With<Dome>, Without<Eye>)>,
) {
    dome.translation = eye.translation;
}

fn paint(
    lighting: Res<Lighting>,
    mut materials: ResMut<Assets<Painted>>,
    disc: Single<(&mut Transform, &MeshMaterial3d<Painted>), With<Disc>>,
) {
    let ((mut disc, material), hues) = (disc.into_inner(), lighting.hues);
    disc.translation = lighting.towards_sun * RADIUS * 0.95;
    disc.scale = Vec3::splat(RADIUS * 0.03 * lighting.risen().sqrt().max(1e-3));
    if let Some(mut material) = materials.get_mut(material) {
        let paints = [hues.horizon, hues.zenith, hues.cloud, hues.disc];
        material.paints = Mat4::from_cols_array_2d(&paints.map(|it| it.to_srgba().to_f32_array()));
    }
}
