//! Bullets in flight: the model, in a glow that trails behind it.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin_shared::ids::BulletId;

use super::Actor;
use crate::convert::ToBevy;
use crate::link::{Begin, MatchApp, Stage, Step};
use crate::loading::Rehearsal;
use crate::models::Models;
use crate::palette;

/// In radii of the bullet.
const GLOW_RADIUS: f32 = 1.5;
/// The glow reaches back to where the bullet was this many seconds ago.
const TRAIL: f32 = 0.035;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<GlowLook>()
        .add_observer(light_bullet)
        .add_systems(Begin, rehearse)
        .add_systems(Update, fly.in_set(Step::Place));
}

#[derive(Component)]
#[require(Visibility)]
pub struct Missile(pub BulletId);

#[derive(Component)]
struct Glow;

#[derive(Resource)]
struct GlowLook((Mesh3d, MeshMaterial3d<StandardMaterial>));

impl FromWorld for GlowLook {
    fn from_world(world: &mut World) -> GlowLook {
        let mesh = world.add_asset(Sphere::new(GLOW_RADIUS).mesh().uv(12, 8));
        let material = StandardMaterial { unlit: true, ..palette::GLOW.into() };
        GlowLook((Mesh3d(mesh), MeshMaterial3d(world.add_asset(material))))
    }
}

fn rehearse(mut commands: Commands, look: Res<GlowLook>) {
    commands.spawn((Rehearsal, look.0.clone(), NotShadowCaster));
}

fn light_bullet(
    added: On<Add, Missile>,
    mut commands: Commands,
    (stage, models, look): (Res<Stage>, Models, Res<GlowLook>),
    missiles: Query<&Missile>,
) {
    let Ok(Missile(kind)) = missiles.get(added.entity) else { return };
    commands.entity(added.entity).insert(children![
        models.scene(&stage.content[*kind].model),
        (Glow, look.0.clone(), NotShadowCaster),
    ]);
}

fn fly(
    stage: Res<Stage>,
    mut missiles: Query<(&Actor, &Missile, &Children, &mut Transform, &mut Visibility)>,
    mut glows: Query<&mut Transform, (With<Glow>, Without<Missile>)>,
) {
    for (actor, Missile(kind), children, mut transform, mut visibility) in &mut missiles {
        let (radius, velocity) = (stage.content[*kind].radius, actor.velocity.to_bevy());
        *transform = Transform::from_translation(actor.position.to_bevy())
            .looking_to(velocity, Vec3::Y)
            .with_scale(Vec3::splat(radius));
        if actor.action.is_some() && stage.content[*kind].blast.is_some() {
            // Its fireball takes over.
            *visibility = Visibility::Hidden;
        }
        if let Some(mut glow) = glows.iter_many_mut(children).fetch_next() {
            let behind = velocity.length() * TRAIL / radius / 2.0;
            glow.translation.z = behind * 0.8;
            glow.scale.z = 1.0 + behind / GLOW_RADIUS;
        }
    }
}
