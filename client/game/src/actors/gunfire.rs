//! Notices when someone else shoots.

use bevy::prelude::*;
use ravelin_shared::angle;
use ravelin_shared::kit::Volley;
use ravelin_shared::movement::Motion;
use ravelin_shared::pose::{Act, Stance};
use ravelin_shared::time::Tick;

use super::Actor;
use super::figures::Figure;
use super::outfits::Rig;
use crate::convert::ToBevy;
use crate::link::{Seen, Stage, Step};
use crate::tracers::Shot;

/// A shot that is older than this many ticks was fired before its shooter came into view.
const STALE: f32 = 30.0;
/// From the grip to the muzzle, in metres. It only has to look right from a few paces.
const BARREL: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Figure, LastShot>()
        .add_systems(Update, notice_shots.in_set(Step::Show));
}

#[derive(Component, Default)]
struct LastShot(Option<Tick>);

fn notice_shots(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut figures: Query<(&Actor, &Figure, &Rig, &GlobalTransform, &mut LastShot)>,
    places: Query<&GlobalTransform>,
    mut shots: MessageWriter<Shot>,
) {
    for (actor, figure, rig, feet, mut last) in &mut figures {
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
        let direction = angle::direction(actor.yaw, actor.pitch).to_bevy();
        // The model is still where the frame before left it.
        let moved = actor.position.to_bevy() - feet.translation();
        let grip = rig.gun.and_then(|gun| places.get(gun).ok()).map(|it| it.translation() + moved);
        let muzzle = grip.unwrap_or(eyes) + direction * BARREL;
        let volley = Volley { gun, seed: fastrand::u8(..) };
        shots.write(Shot {
            shooter: figure.kind,
            volley,
            eyes,
            aim: (actor.yaw, actor.pitch),
            muzzle,
        });
    }
}
