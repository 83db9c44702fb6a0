//! A dome with clouds, stars and the sun or the moon, which stays centred on the eye.

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{Lighting, Lights, clouds};
use crate::link::Begin;
use crate::player::Eye;

/// In metres. Inside the camera's far plane.
const RADIUS: f32 = 1800.0;
/// How fast the clouds go round, in radians a second.
const DRIFT: f32 = 0.003;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    app.add_plugins(MaterialPlugin::<Sky>::default())
        .add_systems(Begin, raise_dome)
        .add_systems(Update, paint.in_set(Lights::Shine));
}

/// It paints a mesh that has colours as clouds, and any other as the air.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct Sky {
    /// The horizon, the zenith, the clouds and the disc, as sRGB.
    #[uniform(0)]
    paints: Mat4,
    #[uniform(0)]
    belt: Vec4,
    /// The way to the disc, and in `w` how much it shows.
    #[uniform(0)]
    disc: Vec4,
    #[uniform(0)]
    stars: f32,
    /// 1 if the disc is the moon.
    #[uniform(0)]
    moon: f32,
}

impl Material for Sky {
    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/sky.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }
}

fn raise_dome(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Sky>>),
) {
    let material = materials.add(Sky::default());
    let mut air = Sphere::new(1.0).mesh().uv(16, 8);
    air.invert_winding().expect("a sphere is whole triangles");
    for mesh in [air, clouds::mesh()] {
        commands.spawn((
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material.clone()),
            NotShadowCaster,
        ));
    }
}

fn paint(
    (lighting, time): (Res<Lighting>, Res<Time<Real>>),
    eye: Single<&Transform, (With<Eye>, Without<Mesh3d>)>,
    mut domes: Query<(&mut Transform, &MeshMaterial3d<Sky>), With<Mesh3d>>,
    mut materials: ResMut<Assets<Sky>>,
) {
    let hues = lighting.hues;
    let paints = [hues.horizon, hues.zenith, hues.cloud, hues.disc];
    // Under water the haze starts behind the eye, and there is nothing to see up there.
    let clearness = f32::from(lighting.haze.0 >= 0.0);
    let sky = Sky {
        paints: Mat4::from_cols_array_2d(&paints.map(|it| it.to_srgba().to_f32_array())),
        belt: hues.belt.to_srgba().to_vec4(),
        disc: lighting.towards_sun.extend(lighting.risen() * clearness),
        stars: lighting.darkness * clearness,
        moon: f32::from(lighting.is_night),
    };
    for (mut dome, material) in &mut domes {
        let rotation = Quat::from_rotation_y(DRIFT * time.elapsed_secs());
        *dome = Transform { translation: eye.translation, rotation, scale: Vec3::splat(RADIUS) };
        if let Some(mut material) = materials.get_mut(material) {
            *material = sky.clone();
        }
    }
}
