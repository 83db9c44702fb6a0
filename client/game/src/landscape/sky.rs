//! The sun, the haze, and a dome with clouds that stays centred on the player.

use std::f32::consts::TAU;

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::link::Step;
use crate::palette;
use crate::player::Eye;
use crate::quality::Quality;

/// Behind and to the left of a player who has just appeared, so that faces are lit.
const TOWARDS_SUN: Vec3 = Vec3::new(-0.6, 0.68, 0.42);
/// In metres, as is the next. Inside the camera's far plane.
const RADIUS: f32 = 1800.0;
/// Where the haze starts, and where it hides everything.
const HAZE: (f32, f32) = (25.0, 620.0);
const CLOUDS: usize = 22;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    app.add_plugins(MaterialPlugin::<Painted>::default())
        .insert_resource(ClearColor(palette::HORIZON))
        .insert_resource(GlobalAmbientLight {
            color: palette::SKYLIGHT,
            brightness: 700.0,
            ..default()
        })
        .add_observer(add_haze)
        .add_systems(Startup, (raise_sun, raise_dome))
        .add_systems(Update, centre_dome.in_set(Step::Show));
}

#[derive(Component)]
struct Dome;

/// Vertex colours and nothing else. The sky fills half the view, and in software the standard
/// material is slow even when unlit.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Painted {}

impl Material for Painted {
    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/landscape/sky.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }
}

fn add_haze(added: On<Add, Eye>, mut commands: Commands) {
    let falloff = FogFalloff::Linear { start: HAZE.0, end: HAZE.1 };
    commands.entity(added.entity).insert(DistanceFog {
        color: palette::HORIZON,
        falloff,
        ..default()
    });
}

fn raise_sun(mut commands: Commands, quality: Res<Quality>) {
    commands.spawn((
        DirectionalLight {
            color: palette::SUNLIGHT,
            illuminance: 3000.0,
            shadow_maps_enabled: quality.has_shadows(),
            ..default()
        },
        quality.shadow_cascades(),
        Transform::default().looking_to(-TOWARDS_SUN, Vec3::Y),
    ));
}

fn raise_dome(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Painted>>),
) {
    let material = materials.add(Painted {});
    let dome = commands.spawn((Dome, Transform::default(), Visibility::default())).id();
    let mut hang = |mesh: &Handle<Mesh>, place: Transform| {
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        commands.spawn((look, place, NotShadowCaster, ChildOf(dome)));
    };

    let mut air = ball(32, |up| palette::HORIZON.mix(&palette::ZENITH, up.max(0.0).powf(0.7)));
    air.invert_winding().expect("a sphere is whole triangles");
    hang(&meshes.add(air), Transform::from_scale(Vec3::splat(RADIUS)));
    let sun = Transform::from_translation(TOWARDS_SUN.normalize() * RADIUS * 0.95);
    hang(&meshes.add(ball(12, |_| palette::SUNLIGHT)), sun.with_scale(Vec3::splat(RADIUS * 0.03)));

    let puff = meshes.add(ball(6, |up| palette::HORIZON.mix(&palette::CLOUD, 0.6 + 0.4 * up)));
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
}

/// A sphere of radius 1, coloured by height.
fn ball(rings: u32, colour_at: impl Fn(f32) -> Color) -> Mesh {
    let mesh =
        Sphere::new(1.0).mesh().uv(rings * 2, rings).rotated_by(Quat::from_rotation_x(TAU / 4.0));
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|points| points.as_float3());
    let paint = |[_, up, _]: &[f32; 3]| colour_at(*up).to_linear().to_f32_array();
    let colours: Vec<_> = points.expect("a sphere has points").iter().map(paint).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

fn centre_dome(
    eye: Single<&Transform, With<Eye>>,
    mut dome: Single<&mut Transform, (With<Dome>, Without<Eye>)>,
) {
    dome.translation = eye.translation;
}
