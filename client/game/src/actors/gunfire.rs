//! Notices when someone else shoots.

use bevy::prelude::*;
use ravelin_shared::kit::Volley;
use ravelin_shared::movement::Motion;
use ravelin_shared::pose::{Act, Stance};
use ravelin_shared::time::Tick;

use super::crowd::Sockets;
use super::figures::Figure;
use super::{Actor, Posing};
use crate::convert::ToBevy;
use crate::effects::Shot;
use crate::link::{Seen, Stage, Step};

/// A shot that is older than this many ticks was fired before its shooter came into view.
const STALE: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Figure, LastShot>()
        .add_systems(Update, notice_shots.after(Posing).in_set(Step::Show));
}

#[derive(Component, Default)]
struct LastShot(Option<Tick>);

fn notice_shots(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut figures: Query<(Entity, &Actor, &Figure, &mut LastShot)>,
    sockets: Sockets,
    mut shots: MessageWriter<Shot>,
) {
    for (entity, actor, figure, mut last) in &mut figures {
        let Some(shot) = actor.action.filter(|action| action.act == Act::Shoot) else { continue };
        if last.0.replace(shot.started) == Some(shot.started)
            || seen.moment.since(shot.started) > STALE
        {
            continue;
        }
        let Some(gun) = actor.gear.in_hand(&stage.content) else { continue };
        let motion =
            Motion { crouched: actor.stance == Stance::Crouched, ..Motion::at(actor.position) };
        let eyes = motion.eyes(&stage.content[figure.kind]).to_bevy();
        let muzzle = sockets.muzzle(entity).unwrap_or(eyes);
        let volley = Volley { gun, seed: fastrand::u8(..) };
        shots.write(Shot {
            shooter: figure.kind,
            is_own: false,
            volley,
            eyes,
            aim: (actor.yaw, actor.pitch),
            muzzle,
        });
    }
}
