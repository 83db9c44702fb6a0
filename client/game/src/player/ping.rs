//! Points everyone to whatever is under the crosshair.

use bevy::prelude::*;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::post::Petition;

use super::{Actions, Eye};
use crate::convert::ToRules;
use crate::link::{Outbox, Seen, Stage, Step};
use crate::settings::Action;

/// In metres.
const RANGE: f32 = 600.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, ping.in_set(Step::Control));
}

fn ping(
    actions: Res<Actions>,
    (stage, seen): (Res<Stage>, Res<Seen>),
    eye: Single<&Transform, With<Eye>>,
    mut outbox: ResMut<Outbox>,
) {
    if !actions.was_pressed(Action::Ping) {
        return;
    }
    let (eyes, way) = (eye.translation.to_rules(), eye.forward().as_vec3().to_rules());
    let wall = stage.level.solids(seen.player.own.open_doors).cast_ray(eyes, way, RANGE);
    let living = seen.actors.iter().filter(|actor| actor.stance != Stance::Dead);
    let bodies = living.filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let hull = Hull::of(&stage.content[kind], actor.position, actor.stance == Stance::Crouched);
        hull.cast(eyes, way, RANGE, 0.0).filter(|distance| *distance > 0.0)
    });
    let nearest = bodies.chain(wall).min_by(f32::total_cmp);
    outbox.0.extend(nearest.map(|distance| Petition::Ping(eyes + way * distance)));
}
