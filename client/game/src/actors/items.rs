//! Pickups float and spin. Loose guns lie as they fell.

use bevy::prelude::*;
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ItemId, Kind};
use ravelin_shared::protocol::look::Look;

use super::Actor;
use super::presence::Presence;
use crate::convert::ToBevy;
use crate::link::{Seen, Stage, Step};
use crate::models::Models;

/// In metres, as is the next.
const HOVER: f32 = 0.8;
const BOB: f32 = 0.08;
/// A gun's model has its origin at the grip, this far behind its middle.
const GRIP: f32 = 0.2;
/// Pickups are drawn larger than life, to be seen from afar.
const PICKUP_SCALE: f32 = 1.4;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(give_model).add_systems(Update, place.in_set(Step::Place));
}

#[derive(Component)]
#[require(Visibility, Presence)]
pub struct Lying(pub ItemId);

fn give_model(
    added: On<Add, Lying>,
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    items: Query<&Lying>,
) {
    let Ok(Lying(item)) = items.get(added.entity) else { return };
    let item = &stage.content[*item];
    let centred = Transform::from_xyz(0.0, 0.0, item.gun().map_or(0.0, |_| -GRIP));
    commands.spawn((models.scene(&item.model), centred, ChildOf(added.entity)));
}

fn place(
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    mut items: Query<(&Actor, &Presence, &mut Transform), With<Lying>>,
) {
    for (actor, presence, mut transform) in &mut items {
        let at = Transform::from_translation(actor.position.to_bevy());
        *transform = if let Kind::Loose(_) = actor.kind {
            at.with_rotation(Look::rotation(actor.yaw, actor.pitch, actor.health).to_bevy())
        } else {
            let phase = time.elapsed_secs_wrapped() * 1.8 + actor.id.index() as f32;
            at * Transform::from_xyz(0.0, HOVER + BOB * phase.sin(), 0.0)
                .with_rotation(Quat::from_rotation_y(phase))
                .with_scale(Vec3::splat(PICKUP_SCALE))
        };
        transform.scale *= presence.size(at.translation, &seen, Character::VIEW_DISTANCE);
    }
}
