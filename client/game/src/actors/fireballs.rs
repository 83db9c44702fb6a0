//! Where a bullet explodes, a cluster of flames swells, rises and burns out.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::Actor;
use super::bullets::Missile;
use crate::convert::ToBevy;
use crate::link::{Begin, MatchApp, Stage, Step};
use crate::loading::Rehearsal;
use crate::palette;

const FLAMES: usize = 21;
/// The least and the most that one burns for, in seconds.
const LIFE: (f32, f32) = (0.35, 0.7);
/// In m/s.
const UPDRAUGHT: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<FlameLooks>()
        .add_systems(Begin, rehearse)
        .add_systems(Update, (ignite, burn).chain().in_set(Step::Show));
}

#[derive(Resource)]
struct FlameLooks([(Mesh3d, MeshMaterial3d<StandardMaterial>, NotShadowCaster); 3]);

#[derive(Component)]
struct Exploded;

#[derive(Component)]
struct Flame {
    origin: Vec3,
    /// How far it is thrown.
    throw: Vec3,
    radius: f32,
    /// In seconds, as is the next.
    life: f32,
    age: f32,
}

impl FromWorld for FlameLooks {
    fn from_world(world: &mut World) -> FlameLooks {
        let mesh = world.add_asset(Sphere::new(1.0).mesh().uv(8, 6));
        FlameLooks(palette::FIREBALL.map(|colour| {
            let material = world.add_asset(StandardMaterial { unlit: true, ..colour.into() });
            (Mesh3d(mesh.clone()), MeshMaterial3d(material), NotShadowCaster)
        }))
    }
}

fn rehearse(mut commands: Commands, looks: Res<FlameLooks>) {
    commands.spawn((Rehearsal, looks.0[0].clone()));
}

fn ignite(
    mut commands: Commands,
    (stage, looks): (Res<Stage>, Res<FlameLooks>),
    missiles: Query<(Entity, &Actor, &Missile), Without<Exploded>>,
) {
    for (entity, actor, Missile(kind)) in &missiles {
        let Some(blast) = actor.action.and(stage.content[*kind].blast) else { continue };
        commands.entity(entity).insert(Exploded);
        for (index, look) in looks.0.iter().enumerate().cycle().take(FLAMES) {
            let outer = (index as f32 + fastrand::f32()) / looks.0.len() as f32;
            let way = Vec3::from_array(std::array::from_fn(|_| fastrand::f32() * 2.0 - 1.0));
            let way = way.with_y(way.y.abs()).normalize_or(Vec3::Y);
            let flame = Flame {
                origin: actor.position.to_bevy(),
                throw: way * blast.radius * 0.15.lerp(0.55, outer),
                radius: blast.radius * 0.24.lerp(0.09, outer),
                life: LIFE.0.lerp(LIFE.1, outer),
                age: 0.0,
            };
            commands.spawn((flame, look.clone()));
        }
    }
}

fn burn(
    mut commands: Commands,
    time: Res<Time<Real>>,
    mut flames: Query<(Entity, &mut Flame, &mut Transform)>,
) {
    for (entity, mut flame, mut transform) in &mut flames {
        // Even the slowest frames show it.
        flame.age += time.delta_secs().min(LIFE.0 / 3.0);
        let share = flame.age / flame.life;
        if share >= 1.0 {
            commands.entity(entity).despawn();
            continue;
        }
        let spread = EaseFunction::QuinticOut.sample_clamped(share);
        transform.translation =
            flame.origin + flame.throw * spread + Vec3::Y * UPDRAUGHT * flame.age;
        transform.scale = Vec3::splat((flame.radius * spread * (1.0 - share.powi(3))).max(1e-3));
    }
}
