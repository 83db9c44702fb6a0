//! Shows each shot as a streak, with a spray where it lands. The server alone judges what it hit.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{CharacterId, Kind};
use ravelin_shared::kit::Volley;
use ravelin_shared::pose::Stance;

use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, MatchApp, Seen, Stage, Step, in_match};
use crate::loading::Rehearsal;
use crate::palette;

/// In metres.
const STREAK_WIDTH: f32 = 0.012;
/// The least and the most. Specks are larger far away, or they would not show.
const SPECK_SIZE: (f32, f32) = (0.015, 0.1);
/// In seconds.
const STREAK_LIFE: f32 = 0.08;
const SPECK_LIFE: f32 = 0.35;
const SPECKS: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Shot>()
        .init_match_resource::<Effects>()
        .add_systems(Begin, rehearse)
        // Fading comes first, so that even the slowest frame shows a new shot whole.
        .add_systems(Update, (fade, trace_shots).chain().after(Step::Show).run_if(in_match));
}

#[derive(Message)]
pub struct Shot {
    pub shooter: CharacterId,
    pub volley: Volley,
    /// The shot is aimed from the eyes, and drawn from the muzzle.
    pub eyes: Vec3,
    pub aim: (Yaw, Pitch),
    pub muzzle: Vec3,
}

#[derive(Resource)]
pub struct Effects {
    cube: Handle<Mesh>,
    star: Handle<Mesh>,
    fire: Handle<StandardMaterial>,
    dust: Handle<StandardMaterial>,
    blood: Handle<StandardMaterial>,
}

/// Moves, and shrinks to nothing over its life.
#[derive(Component)]
struct Fleeting {
    velocity: Vec3,
    gravity: f32,
    seconds_left: f32,
}

impl FromWorld for Effects {
    fn from_world(world: &mut World) -> Effects {
        let [fire, dust, blood] =
            [palette::FLASH, palette::DUST, palette::BLOOD].map(|base_color| {
                world.add_asset(StandardMaterial { base_color, unlit: true, ..default() })
            });
        let (cube, star) = (world.add_asset(Cuboid::from_length(1.0)), world.add_asset(star()));
        Effects { cube, star, fire, dust, blood }
    }
}

impl Effects {
    /// A muzzle flash that points along +Z.
    pub fn flash(&self) -> impl Bundle + use<> {
        (Mesh3d(self.star.clone()), MeshMaterial3d(self.fire.clone()), NotShadowCaster)
    }

    fn block(&self, material: &Handle<StandardMaterial>) -> impl Bundle + use<> {
        (Mesh3d(self.cube.clone()), MeshMaterial3d(material.clone()), NotShadowCaster)
    }
}

fn star() -> Mesh {
    const PETALS: usize = 5;
    let tongue = |radius, height: f32, lean| {
        let cone = Cone { radius, height }.mesh().resolution(5).build();
        cone.translated_by(Vec3::Y * height / 2.0).rotated_by(Quat::from_rotation_x(lean))
    };
    let mut star = tongue(0.035, 0.3, FRAC_PI_2);
    for petal in 0..PETALS {
        let turn = Quat::from_rotation_z(petal as f32 / PETALS as f32 * TAU);
        star.merge(&tongue(0.026, 0.13, 0.5).rotated_by(turn)).expect("all are cones");
    }
    star
}

fn rehearse(mut commands: Commands, effects: Res<Effects>) {
    commands.spawn((Rehearsal, effects.flash()));
}

fn trace_shots(
    mut commands: Commands,
    mut shots: MessageReader<Shot>,
    (stage, seen, effects): (Res<Stage>, Res<Seen>, Res<Effects>),
) {
    let pellets = shots.read().filter_map(|shot| {
        let gun = stage.content[shot.volley.gun].gun().filter(|gun| gun.launches.is_none())?;
        Some(shot.volley.directions(gun, shot.aim.0, shot.aim.1).map(move |way| (shot, gun, way)))
    });
    for (shot, gun, direction) in pellets.flatten() {
        let origin = shot.eyes.to_rules();
        let wall =
            stage.level.solids(seen.player.own.open_doors).cast_ray(origin, direction, gun.range);
        let victim = first_victim(&stage, &seen, shot, direction, wall.unwrap_or(gun.range));
        let end = shot.eyes + direction.to_bevy() * victim.or(wall).unwrap_or(gun.range);

        // Its middle travels as it shrinks, so its far end stays put.
        let path = end - shot.muzzle;
        commands.spawn((
            effects.block(&effects.fire),
            Transform::from_translation(shot.muzzle + path / 2.0)
                .looking_to(path, Vec3::Y)
                .with_scale(Vec3::new(STREAK_WIDTH, STREAK_WIDTH, path.length())),
            Fleeting {
                velocity: path / 2.0 / STREAK_LIFE,
                gravity: 0.0,
                seconds_left: STREAK_LIFE,
            },
        ));

        let Some(spray) = victim.map(|_| &effects.blood).or(wall.map(|_| &effects.dust)) else {
            continue;
        };
        let size = (path.length() * 0.008).clamp(SPECK_SIZE.0, SPECK_SIZE.1);
        for _ in 0..SPECKS.div_ceil(gun.pellets.into()) {
            let scatter = Vec3::from_array(std::array::from_fn(|_| fastrand::f32() * 2.0 - 1.0));
            let velocity = (scatter + Vec3::Y - direction.to_bevy()) * 1.8;
            commands.spawn((
                effects.block(spray),
                Transform::from_translation(end + velocity * 0.03)
                    .looking_to(scatter, Vec3::Y)
                    .with_scale(Vec3::splat(size)),
                Fleeting {
                    velocity,
                    gravity: stage.content.rules.gravity,
                    seconds_left: SPECK_LIFE,
                },
            ));
        }
    }
}

/// The distance to the nearest living enemy in the line of fire.
fn first_victim(
    stage: &Stage,
    seen: &Seen,
    shot: &Shot,
    direction: glam::Vec3,
    range: f32,
) -> Option<f32> {
    let content = &stage.content;
    let distances = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let is_exposed =
            content.rules.friendly_fire || content[kind].side != content[shot.shooter].side;
        let hull = Hull::of(&content[kind], actor.position, actor.stance == Stance::Crouched);
        (is_exposed && actor.stance != Stance::Dead)
            .then(|| hull.cast(shot.eyes.to_rules(), direction, range, 0.0))?
    });
    // A shot starts inside its shooter.
    distances.filter(|distance| *distance > 0.0).min_by(f32::total_cmp)
}

fn fade(
    mut commands: Commands,
    time: Res<Time<Real>>,
    mut fleeting: Query<(Entity, &mut Fleeting, &mut Transform)>,
) {
    let seconds = time.delta_secs();
    for (entity, mut it, mut transform) in &mut fleeting {
        if seconds >= it.seconds_left {
            commands.entity(entity).despawn();
            continue;
        }
        transform.scale *= 1.0 - seconds / it.seconds_left;
        transform.translation += it.velocity * seconds;
        it.velocity.y -= it.gravity * seconds;
        it.seconds_left -= seconds;
    }
}
