//! Says when the player has hit or killed something, on the server's word.

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::kit::Deed;

use super::{Beat, Change, Happening, Impact, Surface};
use crate::convert::ToBevy;
use crate::link::{MatchApp, Seen, Stage};
use crate::player::Look;

/// How long after a blade has passed the news of its wounds may come, in seconds.
const LATENESS: f32 = 0.35;
/// In metres, for the knock that a victim has taken by then.
const SLACK: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Confirmed>()
        .init_match_resource::<Swing>()
        .add_systems(Update, (count, follow_blade).chain().in_set(Beat::Judge));
}

#[derive(Message, Clone, Copy, PartialEq, Eq)]
pub enum Confirmed {
    Hit,
    /// With a melee weapon.
    Blow,
    Kill,
}

/// Seconds until the player's blade starts to hurt and until it has stopped, and its reach.
#[derive(Resource, Default)]
struct Swing(f32, f32, f32);

fn count(seen: Res<Seen>, mut confirmed: MessageWriter<Confirmed>) {
    let (now, before) = (seen.player.own.score, seen.before.score);
    // A new match starts the counts again.
    if now.kills > before.kills {
        confirmed.write(Confirmed::Kill);
    } else if now.hits > before.hits {
        confirmed.write(Confirmed::Hit);
    }
}

/// The score counts only shots, so an enemy that is wounded in the blade's way stands for a blow.
fn follow_blade(
    (stage, seen, look, time): (Res<Stage>, Res<Seen>, Res<Look>, Res<Time<Real>>),
    (mut swing, mut happenings): (ResMut<Swing>, MessageReader<Happening>),
    (mut confirmed, mut impacts): (MessageWriter<Confirmed>, MessageWriter<Impact>),
) {
    let was_open = swing.1 > 0.0;
    (swing.0, swing.1) = (swing.0 - time.delta_secs(), swing.1 - time.delta_secs());
    for Happening { actor, change } in happenings.read() {
        let (Kind::Character(kind), Change::Wounded | Change::Died) = (actor.kind, change) else {
            continue;
        };
        let (victim, offset) =
            (&stage.content[kind], (actor.position - seen.player.position).to_bevy());
        let is_in_reach = offset.length() < swing.2 + victim.radius + SLACK
            && offset.dot(look.rotation() * Vec3::NEG_Z) > 0.0;
        if was_open && swing.0 <= 0.0 && is_in_reach && victim.side != stage.player().side {
            let normal = -offset.with_y(0.0).normalize_or(Vec3::X);
            let height = (victim.height * 0.65).min(stage.player().height);
            let point = actor.position.to_bevy() + Vec3::Y * height + normal * victim.radius;
            confirmed.write(Confirmed::Blow);
            impacts.write(Impact {
                point,
                normal,
                surface: Surface::of(kind, &stage.content),
                weight: 2.0,
            });
        }
    }
    for deed in &seen.deeds {
        let Deed::Swing(item) = deed else { continue };
        let Some(blade) = stage.player().item_blades.get(item) else { continue };
        let (first, last) = (blade.poses[0].age, blade.poses[blade.poses.len() - 1].age);
        *swing = Swing(first.seconds(), last.seconds() + LATENESS, blade.reach);
    }
}
