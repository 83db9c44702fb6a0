//! Stands each character where it is seen, and eases it into and out of view.

use bevy::camera::primitives::Sphere;
use bevy::prelude::*;
use ravelin_shared::content::Body;
use ravelin_shared::ids::CharacterId;
use ravelin_shared::pose::Act;
use ravelin_shared::time::TICK_SECONDS;

use super::Actor;
use super::outfits::Rig;
use super::presence::Presence;
use crate::convert::ToBevy;
use crate::link::{Seen, Stage, Step};
use crate::player::Eye;

const TURN_RATE: f32 = 18.0;
/// How long a corpse sinks before it is removed, in seconds.
const SINKING: f32 = 0.8;
/// A figure or its shadow may show this many of its heights from its feet.
const REACH: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (stand, cull).chain().in_set(Step::Show));
}

/// Hidden while it is off screen, and then it is not animated either.
#[derive(Component)]
#[require(Visibility::Hidden, Presence)]
pub struct Figure {
    pub kind: CharacterId,
}

fn stand(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut figures: Query<(&Actor, &Figure, &Presence, &mut Transform)>,
) {
    let (seconds, corpse_time) = (time.delta_secs(), stage.content.rules.corpse_time.seconds());
    for (actor, figure, presence, mut transform) in &mut figures {
        let kind = &stage.content[figure.kind];
        let facing = (actor.yaw.rotation() * Body::MODEL_TO_CHARACTER).to_bevy();
        if presence.is_new() {
            transform.rotation = facing;
        }
        transform.rotation.smooth_nudge(&facing, TURN_RATE, seconds);
        let size = presence.size(actor.position.to_bevy(), &seen, kind.seen_from);
        transform.scale = Vec3::splat(kind.scale * size);

        let sinks = kind.ai.is_some() && !kind.is_structure();
        let death = actor.action.filter(|action| action.act == Act::Die && sinks);
        let dead_for = death.map_or(0.0, |death| seen.moment.since(death.started) * TICK_SECONDS);
        let sunk = ((dead_for - (corpse_time - SINKING).max(0.0)) / SINKING).clamp(0.0, 1.0);
        transform.translation = actor.position.to_bevy() - Vec3::Y * kind.radius * 1.5 * sunk;
    }
}

pub fn cull(
    stage: Res<Stage>,
    eye: Single<(&Projection, &Transform), With<Eye>>,
    mut figures: Query<(&Figure, &Transform, &mut Visibility), With<Rig>>,
) {
    // The camera's own frustum is still that of the frame before.
    let frustum = eye.0.compute_frustum(&GlobalTransform::from(*eye.1));
    for (figure, transform, mut visibility) in &mut figures {
        let radius = stage.content[figure.kind].height * REACH;
        let shows = frustum
            .intersects_sphere(&Sphere { center: transform.translation.into(), radius }, false);
        visibility.set_if_neq(if shows { Visibility::Inherited } else { Visibility::Hidden });
    }
}
