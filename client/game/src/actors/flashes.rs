//! Shows the area of an ability that has fired, as a shell of sparks that swells and fades.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin_shared::content::{Ability, Area};
use ravelin_shared::ids::AbilityId;
use ravelin_shared::time::TICK_SECONDS;

use super::Actor;
use crate::convert::ToBevy;
use crate::link::{Begin, MatchApp, Seen, Stage, Step};
use crate::loading::Rehearsal;

/// The share of its size that it starts at.
const SMALLEST: f32 = 0.5;
/// The opacity of a shell's lower half and of its top. It thins upwards, so that from inside it is
/// a wall round the caster and not a tint on the whole view.
const OPACITY: (f32, f32) = (0.45, 0.04);
const SPARKS: usize = 64;
/// In metres, as is the next.
const SPARK: Vec3 = Vec3::new(0.02, 0.14, 0.02);
/// Sparks keep this far from the caster's eyes.
const CLEARANCE: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Shapes>()
        .add_observer(light)
        .add_systems(Begin, rehearse)
        .add_systems(Update, swell.in_set(Step::Place));
}

#[derive(Component)]
#[require(NotShadowCaster)]
pub struct Flash(pub AbilityId);

/// By `AbilityId`. Each has the caster's middle at its origin, and faces -Z.
#[derive(Resource)]
struct Shapes(Vec<Handle<Mesh>>);

impl FromWorld for Shapes {
    fn from_world(world: &mut World) -> Shapes {
        let content = world.resource::<Stage>().content.clone();
        let meshes = content
            .abilities
            .iter()
            .map(|it| it.area.map(shell).into_iter().fold(sparks(it.area), joined));
        Shapes(meshes.map(|mesh| world.add_asset(mesh)).collect())
    }
}

fn shell(area: Area) -> Mesh {
    let upright = Quat::from_rotation_x(FRAC_PI_2);
    let (mesh, top, ahead) = match area {
        Area::Sphere { radius } => {
            (Sphere::new(radius).mesh().uv(24, 16).rotated_by(upright), radius, 0.0)
        }
        Area::Capsule { radius, length } => {
            (Mesh::from(Capsule3d::new(radius, length)).rotated_by(upright), radius, length / 2.0)
        }
        Area::Box { size, ahead } => {
            (Cuboid::from_size(size.to_bevy()).into(), size.y / 2.0, ahead)
        }
    };
    painted(mesh.translated_by(Vec3::NEG_Z * ahead), |height| {
        let lowness = (1.0 - height / top.max(f32::EPSILON)).clamp(0.0, 1.0);
        OPACITY.1.lerp(OPACITY.0, lowness.powi(4))
    })
}

/// Strewn over the area, which shows its depth from inside, or with none in a ring round the caster.
fn sparks(area: Option<Area>) -> Mesh {
    let mut random = fastrand::Rng::with_seed(1);
    let sparks = (0..SPARKS).map(|index| {
        let bearing = Vec2::from_angle(index as f32 / SPARKS as f32 * TAU);
        let (u, v) = (random.f32(), random.f32());
        let ground = match area {
            None => bearing * CLEARANCE * (1.0 + 0.3 * u),
            Some(Area::Sphere { radius }) => bearing * radius * u.sqrt(),
            Some(Area::Capsule { radius, length }) => {
                bearing * radius * u.sqrt() - Vec2::Y * length * v
            }
            Some(Area::Box { size, ahead }) => {
                (Vec2::new(u, v) - 0.5) * size.to_bevy().xz() - Vec2::Y * ahead
            }
        };
        let ground = ground.normalize_or(bearing) * ground.length().max(CLEARANCE);
        let place = Vec3::new(ground.x, (-0.6).lerp(1.2, random.f32()), ground.y);
        // Those further out are larger, or they would not show.
        Mesh::from(Cuboid::from_size(SPARK * ground.length().sqrt())).translated_by(place)
    });
    painted(sparks.reduce(joined).expect("there are sparks"), |_| 0.9)
}

fn joined(mut mesh: Mesh, other: Mesh) -> Mesh {
    mesh.merge(&other).expect("all shapes have the same attributes");
    mesh
}

fn painted(mesh: Mesh, opacity_at: impl Fn(f32) -> f32) -> Mesh {
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|points| points.as_float3());
    let paint = |[_, height, _]: &[f32; 3]| [1.0, 1.0, 1.0, opacity_at(*height)];
    let colours: Vec<_> = points.expect("a shape has points").iter().map(paint).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

fn glow(base_color: Color) -> StandardMaterial {
    StandardMaterial {
        base_color,
        unlit: true,
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        ..default()
    }
}

fn rehearse(
    mut commands: Commands,
    shapes: Res<Shapes>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if let Some(shape) = shapes.0.first() {
        let material = MeshMaterial3d(materials.add(glow(Color::NONE)));
        commands.spawn((Rehearsal, Mesh3d(shape.clone()), material, NotShadowCaster));
    }
}

fn light(
    added: On<Add, Flash>,
    mut commands: Commands,
    (stage, shapes): (Res<Stage>, Res<Shapes>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    flashes: Query<&Flash>,
) {
    let Ok(&Flash(ability)) = flashes.get(added.entity) else { return };
    // Each has its own, to fade by itself.
    let material =
        materials.add(glow(Color::srgb_from_array(stage.content[ability].colour.to_array())));
    let shape = shapes.0[usize::from(ability.0)].clone();
    commands.entity(added.entity).insert((Mesh3d(shape), MeshMaterial3d(material)));
}

fn swell(
    seen: Res<Seen>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut flashes: Query<(&Actor, &MeshMaterial3d<StandardMaterial>, &mut Transform), With<Flash>>,
) {
    for (actor, material, mut transform) in &mut flashes {
        let age = actor
            .action
            .map_or(Ability::FLASH.seconds(), |it| seen.moment.since(it.started) * TICK_SECONDS);
        let share = (age / Ability::FLASH.seconds()).clamp(0.0, 1.0);
        *transform = Transform {
            translation: actor.position.to_bevy(),
            rotation: actor.yaw.rotation().to_bevy(),
            scale: Vec3::splat(SMALLEST.lerp(1.0, EaseFunction::CubicOut.sample_clamped(share))),
        };
        if let Some(mut material) = materials.get_mut(material) {
            material.base_color.set_alpha(1.0 - share * share);
        }
    }
}
