//! Sounds that tell the player how things stand: hits, wounds, pickups and the turns of the match.

use bevy::prelude::*;
use ravelin_shared::content::Maker;
use ravelin_shared::protocol::post::Notice;
use ravelin_shared::standing::{Outcome, Pressure, Standing};

use super::{Cue, Sounds};
use crate::effects::{Beat, Confirmed};
use crate::link::{MatchApp, Paused, Seen, Stage};

/// Seconds from one heartbeat to the next, as danger begins and at death's door.
const PULSE: (f32, f32) = (1.0, 0.55);
/// Seconds in which a second wound is not heard. Lava wounds with every snapshot.
const NUMB: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Body>().add_systems(Update, (tell, ache).in_set(Beat::Answer));
}

/// Seconds until each can be heard again.
#[derive(Resource, Default)]
struct Body {
    heart: f32,
    wound: f32,
}

fn tell(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut confirmed: MessageReader<Confirmed>,
    mut sounds: Sounds,
) {
    for confirmed in confirmed.read() {
        sounds.play(match confirmed {
            Confirmed::Hit => Cue::Hit,
            Confirmed::Blow => Cue::Blow,
            Confirmed::Kill => Cue::Kill,
        });
    }
    if let Some(item) = seen.picked_up() {
        sounds.play_own(Maker::Item(&stage.content[item].id), Cue::Pickup);
    }
    for notice in &seen.notices {
        match notice {
            Notice::Ping { .. } => sounds.play(Cue::Ping),
            Notice::Chat { name: Some(_), .. } => sounds.play(Cue::Chat),
            _ => {}
        }
    }
    let standings = seen.before.standing.zip(seen.player.own.standing);
    if let Some(cue) = standings.and_then(|(before, now)| sting(&before, &now)) {
        sounds.play(cue);
    }
}

fn sting(before: &Standing, now: &Standing) -> Option<Cue> {
    match (before.outcome, now.outcome) {
        (None, Some((Outcome::Won, _))) => Some(Cue::Victory),
        (None, Some((Outcome::Lost, _))) => Some(Cue::Defeat),
        (_, Some(_)) => None,
        _ if now.round != before.round => Some(Cue::Wave),
        _ if now.objective > before.objective => Some(Cue::Objective),
        _ => (now.pressure == Pressure::Peak && before.pressure != Pressure::Peak)
            .then_some(Cue::Wave),
    }
}

fn ache(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    (mut body, paused): (ResMut<Body>, Res<Paused>),
    mut sounds: Sounds,
) {
    let (now, before, voice) =
        (&seen.player.own, &seen.before, Maker::Character(&stage.player().id));
    body.heart -= time.delta_secs();
    body.wound -= time.delta_secs();
    if before.is_alive() && !now.is_alive() {
        sounds.play_own(voice, Cue::Death);
    } else if seen.wound() > 0.0 && body.wound <= 0.0 {
        body.wound = NUMB;
        // A scratch is quieter than a cleaving, and draws no cry.
        let weight = (seen.wound() / (0.15 * stage.player().hit_points)).min(1.0);
        sounds.sound(voice, Cue::Blow, |note| note.volume *= 0.4.lerp(1.0, weight));
        if weight > 0.3 {
            sounds.play_own(voice, Cue::Hurt);
        }
    }
    let danger = seen.danger(&stage);
    if danger > 0.0 && body.heart <= 0.0 && !paused.0 {
        body.heart = PULSE.0.lerp(PULSE.1, danger);
        sounds.sound(Maker::Anything, Cue::LowHealth, |note| note.volume *= 0.5.lerp(1.0, danger));
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::standing::Percent;

    use super::*;

    #[test]
    fn each_turn_of_a_match_has_one_sting() {
        let calm = Standing {
            round: 0,
            seconds: 0,
            objective: 0,
            progress: Percent(0),
            is_key_due: false,
            marker: glam::Vec3::ZERO,
            keep: Percent::WHOLE,
            pressure: Pressure::Rest,
            outcome: None,
        };
        let turns = [
            (Standing { pressure: Pressure::Peak, ..calm }, Cue::Wave),
            (Standing { objective: 1, ..calm }, Cue::Objective),
            (Standing { objective: 1, outcome: Some((Outcome::Won, 9)), ..calm }, Cue::Victory),
            (Standing { outcome: Some((Outcome::Lost, 9)), ..calm }, Cue::Defeat),
        ];

        for (turned, cue) in turns {
            assert_eq!((sting(&calm, &turned), sting(&turned, &turned)), (Some(cue), None));
        }
    }
}
