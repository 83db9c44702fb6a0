//! Stands each character where it is seen, eases it into and out of view, and hides it when it is
//! off screen.

use bevy::camera::primitives::Sphere;
use bevy::prelude::*;
use ravelin_shared::ids::CharacterId;
use ravelin_shared::pose::Act;
use ravelin_shared::time::TICK_SECONDS;

use super::crowd::Puppet;
use super::presence::Presence;
use super::{Actor, Posing};
use crate::convert::ToBevy;
use crate::link::{Seen, Stage};
use crate::player::Eye;

const TURN_RATE: f32 = 18.0;
/// How long a corpse sinks before it is removed, in seconds.
const SINKING: f32 = 0.8;
/// A figure or its shadow may show this many of its heights from its feet.
const REACH: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, stand.in_set(Posing));
}

/// Hidden while it is off screen, and then it is not animated either.
#[derive(Component)]
#[require(Visibility::Hidden, Presence)]
pub struct Figure {
    pub kind: CharacterId,
}

pub fn stand(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    eye: Single<(&Projection, &Transform), (With<Eye>, Without<Figure>)>,
    mut figures: Query<(&Actor, &Figure, &Presence, &mut Transform, &mut Visibility)>,
) {
    // The camera's own frustum is still that of the frame before.
    let frustum = eye.0.compute_frustum(&GlobalTransform::from(*eye.1));
    let turn = 1.0 - (-TURN_RATE * time.delta_secs()).exp();
    let sinks_from = (stage.content.rules.corpse_time.seconds() - SINKING).max(0.0);
    for (actor, figure, presence, mut transform, mut visibility) in &mut figures {
        let (kind, feet) = (&stage.content[figure.kind], actor.position.to_bevy());
        let reach = Sphere { center: feet.into(), radius: kind.height.max(kind.radius) * REACH };
        let mut place = Puppet::stand(kind, feet, actor.yaw.radians());
        if !frustum.intersects_sphere(&reach, false) {
            visibility.set_if_neq(Visibility::Hidden);
            // Nothing draws it, but a shot or a sound may come from it.
            transform.set_if_neq(place);
            continue;
        }
        let was_shown = !visibility.set_if_neq(Visibility::Inherited);
        if was_shown && transform.rotation.dot(place.rotation).abs() < 1.0 - 1e-6 {
            place.rotation = transform.rotation.lerp(place.rotation, turn);
        }
        place.scale *= presence.size(feet, &seen, kind.seen_from);

        let sinks = kind.ai.is_some() && !kind.is_structure();
        if let Some(death) = actor.action.filter(|action| action.act == Act::Die && sinks) {
            let dead_for = seen.moment.since(death.started) * TICK_SECONDS;
            let sunk = ((dead_for - sinks_from) / SINKING).clamp(0.0, 1.0);
            place.translation.y -= kind.radius * 1.5 * sunk;
        }
        transform.set_if_neq(place);
    }
}
