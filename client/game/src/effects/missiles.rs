//! The glow and the trail of each bullet in flight, and its sparks when it is spent.

use bevy::prelude::*;
use ravelin_shared::ids::Kind;

use super::motes::{Mote, Motes};
use super::{Beat, Canvas, Change, Happening, LONGEST_FRAME, Shape, Tint, anywhere};
use crate::convert::ToBevy;
use crate::link::{Seen, Stage};
use crate::palette::effects as hue;
use crate::player::Eye;

const MOST: usize = 300;
/// In radii of the bullet.
const HALO: f32 = 3.6;
/// The trail reaches back to where the bullet was this many seconds ago.
const TRAIL: f32 = 0.06;
/// Puffs a second, behind a bullet that will explode.
const SMOKE_RATE: f32 = 40.0;
/// In metres. A bullet that goes from further off may only have left the view.
const SPENT_RANGE: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (trail, fizzle).in_set(Beat::Answer));
}

fn trail(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    (mut canvas, mut motes): (ResMut<Canvas>, ResMut<Motes>),
    eye: Single<&Transform, With<Eye>>,
) {
    let bullets = seen.actors.iter().filter_map(|actor| match actor.kind {
        Kind::Bullet(kind) if actor.action.is_none() => Some((actor, &stage.content[kind])),
        _ => None,
    });
    let (flame, seconds) = (Tint::fiery(hue::FIRE[1]), time.delta_secs().min(LONGEST_FRAME));
    for (actor, bullet) in bullets.take(MOST) {
        let (at, velocity) = (actor.position.to_bevy(), actor.velocity.to_bevy());
        // One that passes the player's nose must not fill the view.
        let tint = flame
            .faded((at.distance(eye.translation) / (bullet.radius * HALO) - 1.0).clamp(0.0, 1.0));
        canvas.sprite(&eye, at, (bullet.radius * HALO, 0.0), Shape::Glow, tint);
        if bullet.blast.is_none() {
            canvas.line(
                &eye,
                [at - velocity * TRAIL, at],
                bullet.radius,
                Shape::Streak,
                tint.faded(0.8),
            );
        } else if motes.has_room() && fastrand::f32() < SMOKE_RATE * seconds {
            motes.add(Mote::puff(
                at,
                anywhere() * 0.5,
                bullet.radius * 2.5,
                Tint::matte(hue::WISP),
                0.7,
            ));
        }
    }
}

fn fizzle(mut happenings: MessageReader<Happening>, mut motes: ResMut<Motes>, eye: Single<&Eye>) {
    for Happening { actor, .. } in happenings.read().filter(|it| it.change == Change::Spent) {
        let at = actor.position.to_bevy();
        if at.distance(eye.head) < SPENT_RANGE && motes.has_room() {
            motes.add_many(6, || Mote::spark(at, anywhere() * 5.0, 0.018, hue::FIRE[1]));
        }
    }
}
