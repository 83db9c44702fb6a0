//! The model of each bullet in flight. Its glow and its blast are among the effects.

use bevy::prelude::*;
use ravelin_shared::ids::BulletId;

use super::Actor;
use crate::convert::ToBevy;
use crate::link::{Stage, Step};
use crate::models::Models;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress).add_systems(Update, fly.in_set(Step::Place));
}

#[derive(Component)]
#[require(Visibility)]
pub struct Missile(pub BulletId);

fn dress(
    added: On<Add, Missile>,
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    missiles: Query<&Missile>,
) {
    let Ok(Missile(kind)) = missiles.get(added.entity) else { return };
    commands.entity(added.entity).insert(models.scene(&stage.content[*kind].model));
}

fn fly(
    stage: Res<Stage>,
    mut missiles: Query<(&Actor, &Missile, &mut Transform, &mut Visibility)>,
) {
    for (actor, Missile(kind), mut transform, mut visibility) in &mut missiles {
        let bullet = &stage.content[*kind];
        transform.set_if_neq(
            Transform::from_translation(actor.position.to_bevy())
                .looking_to(actor.velocity.to_bevy(), Vec3::Y)
                .with_scale(Vec3::splat(bullet.radius)),
        );
        if actor.action.is_some() && bullet.blast.is_some() {
            visibility.set_if_neq(Visibility::Hidden);
        }
    }
}
