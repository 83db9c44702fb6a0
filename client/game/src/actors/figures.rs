//! Stands each character where it is seen, eases it into and out of view, and hides it when it is
//! off screen.

use bevy::camera::primitives::Sphere;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use ravelin_shared::ids::CharacterId;
use ravelin_shared::pose::Act;
use ravelin_shared::time::TICK_SECONDS;

use super::crowd::Puppet;
use super::fixtures::slope;
use super::presence::Presence;
use super::{Actor, Posing};
use crate::convert::ToBevy;
use crate::link::{Seen, Stage};
use crate::player::Eye;

const TURN_RATE: f32 = 18.0;
/// How long a corpse takes to lean to the ground, and to sink before it is removed, in seconds.
const FALLING: f32 = 0.7;
const SINKING: f32 = 0.8;
/// A figure or its shadow may show this many of its heights from its feet.
const REACH: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, stand.in_set(Posing));
}

/// Hidden while it is off screen, and then it is not animated either.
#[derive(Component)]
#[require(Visibility::Hidden, Presence, Repose)]
pub struct Figure {
    pub kind: CharacterId,
}

/// How a corpse leans to lie along the ground. It is found once.
#[derive(Component, Default)]
pub struct Repose(Option<Quat>);

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Place {
    own: &'static mut Transform,
    global: &'static mut GlobalTransform,
    has_children: Has<Children>,
}

impl PlaceItem<'_, '_> {
    /// Bevy's search for what has moved is slow for thousands, and of use only for their children.
    fn set(&mut self, place: Transform) {
        if self.has_children {
            self.own.set_if_neq(place);
        } else {
            (*self.own.bypass_change_detection(), *self.global) = (place, place.into());
        }
    }
}

/// Whether a body stands between a camera and the head that it follows.
fn blocks_view((feet, radius, height): (Vec3, f32, f32), camera: Vec3, head: Vec3) -> bool {
    let line = (head - camera).xz();
    let share = (feet - camera).xz().dot(line) / line.length_squared();
    let nearest = camera.lerp(head, share.max(0.0));
    share < 1.0
        && nearest.xz().distance(feet.xz()) < radius * 2.0
        && (feet.y..feet.y + height * REACH).contains(&nearest.y)
}

pub fn stand(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    eye: Single<(&Projection, &Transform, &Eye), Without<Figure>>,
    mut figures: Query<(&Actor, &Figure, &Presence, &mut Repose, Place, &mut Visibility)>,
) {
    // The camera's own frustum is still that of the frame before.
    let frustum = eye.0.compute_frustum(&GlobalTransform::from(*eye.1));
    let turn = 1.0 - (-TURN_RATE * time.delta_secs()).exp();
    let sinks_from = (stage.content.rules.corpse_time.seconds() - SINKING).max(0.0);
    for (actor, figure, presence, mut repose, mut standing, mut visibility) in &mut figures {
        let (kind, feet) = (&stage.content[figure.kind], actor.position.to_bevy());
        let reach = Sphere { center: feet.into(), radius: kind.height.max(kind.radius) * REACH };
        let mut place = Puppet::stand(kind, feet, actor.yaw.radians());
        let is_in_the_way = eye.2.is_outside()
            && !kind.is_structure()
            && blocks_view((feet, kind.radius, kind.height), eye.1.translation, eye.2.head);
        if is_in_the_way || !frustum.intersects_sphere(&reach, false) {
            visibility.set_if_neq(Visibility::Hidden);
            // Nothing draws it, but a shot or a sound may come from it.
            standing.set(place);
            continue;
        }
        let death = actor.action.filter(|action| action.act == Act::Die && !kind.is_structure());
        if let Some(death) = death {
            let dead_for = seen.moment.since(death.started) * TICK_SECONDS;
            let lean = repose.0.get_or_insert_with(|| {
                let up = slope(&stage.level.geometry, feet, place.rotation, kind.height / 3.0);
                Quat::from_rotation_arc(Vec3::Y, up)
            });
            place.rotate(Quat::IDENTITY.slerp(*lean, (dead_for / FALLING).clamp(0.0, 1.0)));
            if kind.ai.is_some() {
                let sunk = ((dead_for - sinks_from) / SINKING).clamp(0.0, 1.0);
                place.translation.y -= kind.radius * 2.0 * sunk;
            }
        } else if repose.0.is_some() {
            repose.0 = None;
        }
        let was_shown = !visibility.set_if_neq(Visibility::Inherited);
        if was_shown && standing.own.rotation.dot(place.rotation).abs() < 1.0 - 1e-6 {
            place.rotation = standing.own.rotation.lerp(place.rotation, turn);
        }
        place.scale *= presence.size(feet, &seen, kind.seen_from);
        standing.set(place);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_between_the_camera_and_the_player_is_in_the_way() {
        let (camera, head) = (Vec3::new(0.0, 2.0, 3.0), Vec3::Y * 1.6);
        let blocks = |x, y, z| blocks_view((Vec3::new(x, y, z), 0.4, 1.8), camera, head);

        assert!(blocks(0.3, 0.0, 1.5) && blocks(0.0, 0.0, 3.2));
        assert!(!blocks(0.0, 0.0, -0.8) && !blocks(1.5, 0.0, 1.5) && !blocks(0.0, 5.0, 1.5));
    }
}
