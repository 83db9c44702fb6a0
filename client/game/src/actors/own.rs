//! The player's own figure, for a view from outside. It is no [`Actor`](super::Actor): it follows
//! the prediction, and so answers the controls at once.

use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::ids::Kind;
use ravelin_shared::kit::{Deed, Gear};
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::table::Slot;

use super::Posing;
use super::animation::{Animator, Frame};
use super::crowd::{Pose, Puppet};
use crate::convert::ToBevy;
use crate::link::{Begin, Seen, Stage};
use crate::player::{Eye, Heading, Look};
use crate::settings::Settings;

/// It shows once the camera is this many metres clear of the body.
const CLEARANCE: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, make).add_systems(Update, follow.in_set(Posing));
}

/// A [`Puppet`] that shows in third person, unless the camera is inside it.
#[derive(Component, Default)]
#[require(Animator, Visibility::Hidden)]
pub struct OwnFigure {
    action: Option<Action>,
    /// In radians. The dead do not turn with the view.
    yaw: f32,
}

fn make(mut commands: Commands, stage: Res<Stage>) {
    commands.spawn((OwnFigure::default(), Puppet::new(stage.content.player, &stage)));
}

/// What the player has begun in this frame, as the server will have it.
fn new_act(seen: &Seen, is_attacking: bool) -> Option<Act> {
    let (now, before) = (&seen.player.own, &seen.before);
    let deed = seen.deeds.iter().rev().find_map(|deed| match deed {
        Deed::Fire(_) => Some(Act::Shoot),
        Deed::Swing(_) => Some(Act::Swing),
        _ => None,
    });
    if !now.is_alive() {
        return before.is_alive().then_some(Act::Die);
    }
    deed.or((now.health < before.health && !is_attacking).then_some(Act::Hurt))
}

fn follow(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    (look, heading, settings): (Res<Look>, Res<Heading>, Res<Settings>),
    eye: Single<&Transform, (With<Eye>, Without<OwnFigure>)>,
    figure: Single<(
        (&mut OwnFigure, &mut Animator),
        (&mut Puppet, &mut Pose),
        (&mut Transform, &mut Visibility),
    )>,
) {
    let ((mut own, mut animator), (puppet, mut pose), (mut transform, mut visibility)) =
        figure.into_inner();
    let (kind, player, now) = (stage.player(), &seen.player, seen.moment.tick);
    let is_alive = player.own.is_alive();
    let is_over = |it: &Action| now.has_reached(it.started + kind.duration_of(it.act));
    own.action.take_if(|it| is_alive && (it.act == Act::Die || is_over(it)));
    if let Some(act) = new_act(&seen, own.action.is_some_and(|it| it.act.is_attack())) {
        own.action = Some(Action { act, started: now });
    }
    if is_alive {
        own.yaw = heading.yaw.unwrap_or(look.yaw);
    }

    let feet = player.position.to_bevy();
    let inside = feet.with_y(eye.translation.y.clamp(feet.y, feet.y + kind.height - kind.radius));
    let shows = settings.third_person && eye.translation.distance(inside) > kind.radius + CLEARANCE;
    visibility.set_if_neq(if shows { Visibility::Inherited } else { Visibility::Hidden });
    *transform = Puppet::stand(kind, feet, own.yaw);
    if heading.yaw.is_some() {
        transform.rotate(heading.lean);
    }

    let actor = Sighting {
        slot: Slot(0),
        id: player.own.id,
        kind: Kind::Character(stage.content.player),
        position: player.position,
        velocity: player.motion.velocity,
        yaw: Yaw::from_radians(own.yaw),
        pitch: Pitch::from_radians(look.pitch),
        health: player.own.health / kind.hit_points,
        stance: if is_alive { player.motion.stance() } else { Stance::Dead },
        action: own.action,
        gear: Gear::of(&player.kit, &stage.content),
    };
    animator.play(kind, &actor, &Frame::new(seen.moment, time.delta_secs()), puppet, &mut pose);
}
