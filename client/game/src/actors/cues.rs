//! Chooses the clip, and the time in it, for each half of a character's body.

use glam::Vec3Swizzles;
use ravelin_client::Sighting;
use ravelin_shared::content::{Character, Clip, ClipEvent};
use ravelin_shared::pose::{Act, Stance};
use ravelin_shared::time::{Moment, TICK_SECONDS};

use super::crowd::Cue;

/// Slower than this, in m/s, is standing still.
pub const STILL: f32 = 0.25;
/// A blow takes over the whole body within this many seconds, or sooner if it hurts sooner.
const WIND_UP: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cues {
    pub legs: Cue,
    pub torso: Cue,
    /// Nothing may be blended in, because the server moves a blade along this very pose.
    pub is_exact: bool,
}

/// The looping clip that suits how it moves, and how many times a second that should repeat.
pub fn gait(kind: &Character, actor: &Sighting) -> (Clip, f32) {
    let clips = &kind.body.clips;
    let velocity = actor.velocity.with_y(0.0);
    let speed = velocity.length() / kind.scale;
    let clip = match actor.stance {
        Stance::Swimming => Some(Clip::Swim),
        Stance::Seated => Some(Clip::Sit),
        Stance::Airborne => Some(Clip::Jump),
        Stance::Crouched => Some(Clip::Crouch),
        Stance::Standing if velocity.length() > STILL => {
            match (clips.get(&Clip::Walk), clips.get(&Clip::Run)) {
                // Whichever needs its pace changed by the smaller ratio.
                (Some(walk), Some(run)) if speed * speed > walk.speed * run.speed => {
                    Some(Clip::Run)
                }
                (Some(_), _) => Some(Clip::Walk),
                (None, _) => Some(Clip::Run),
            }
        }
        Stance::Standing | Stance::Dead => None,
    };
    let found = clip.and_then(|clip| Some((clip, clips.get(&clip)?)));
    let (clip, used) = found.unwrap_or_else(|| (Clip::Idle, &clips[&Clip::Idle]));

    let pace = match used.speed {
        0.0 => 1.0,
        matched if is_backing(actor) => -speed / matched,
        matched => speed / matched,
    };
    (clip, pace / used.seconds.max(TICK_SECONDS))
}

pub fn is_backing(actor: &Sighting) -> bool {
    let velocity = actor.velocity.xz();
    velocity.dot(actor.yaw.forward()) < -0.3 * velocity.length()
}

/// `phase` is how far it is through its `gait`, from 0 to 1.
pub fn cues(kind: &Character, actor: &Sighting, now: Moment, (gait, phase): (Clip, f32)) -> Cues {
    let clips = &kind.body.clips;
    let whole = |cue| Cues { legs: cue, torso: cue, is_exact: false };
    let legs = Cue { clip: gait, seconds: phase * clips[&gait].seconds };
    let act = actor.action.map(|it| (it.act, now.since(it.started).max(0.0) * TICK_SECONDS));

    if actor.stance == Stance::Dead
        && let Some(dead) = clips.get(&Clip::Dead)
    {
        let age = act.filter(|(act, _)| *act == Act::Die).map_or(f32::MAX, |(_, age)| age);
        return whole(Cue { clip: Clip::Dead, seconds: age.min(dead.seconds) });
    }
    let playing = act.and_then(|(act, seconds)| {
        let clip = clips.get(&act.clip()).filter(|clip| seconds < clip.seconds)?;
        Some((act, clip, Cue { clip: act.clip(), seconds }))
    });
    match playing {
        Some((Act::Swing | Act::Strike, clip, cue)) => {
            let hurts_from = clip.events.get(&ClipEvent::Swing).copied().unwrap_or_default();
            Cues { is_exact: cue.seconds >= hurts_from.min(WIND_UP), ..whole(cue) }
        }
        Some((Act::Die, _, cue)) => whole(cue),
        Some((.., cue)) if gait == Clip::Idle => whole(cue),
        Some((.., torso)) => Cues { torso, ..whole(legs) },
        None if matches!(actor.stance, Stance::Seated | Stance::Swimming) => whole(legs),
        None if kind.kit.is_some() && clips.contains_key(&Clip::Aim) => {
            let torso = Cue { clip: Clip::Aim, seconds: 0.0 };
            Cues { torso, ..whole(if gait == Clip::Idle { torso } else { legs }) }
        }
        None => whole(legs),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use glam::Vec3;
    use ravelin_shared::content::Content;
    use ravelin_shared::ids::{ActorId, Kind};
    use ravelin_shared::pose::Action;
    use ravelin_shared::protocol::table::Slot;
    use ravelin_shared::time::Tick;

    use super::*;

    pub fn moving(content: &Content, forwards: f32) -> Sighting {
        Sighting {
            slot: Slot(0),
            id: ActorId::new(0, 0),
            kind: Kind::Character(content.player),
            position: Vec3::ZERO,
            velocity: Vec3::NEG_Z * forwards,
            yaw: Default::default(),
            pitch: Default::default(),
            health: 1.0,
            stance: Stance::Standing,
            action: None,
            gear: Default::default(),
        }
    }

    fn cues_while_running(act: Act, stance: Stance, ticks: u32) -> Cues {
        let content = Content::embedded().unwrap();
        let action = Some(Action { act, started: Tick(0) });
        let actor = Sighting { action, stance, ..moving(&content, 6.0) };
        cues(&content[content.player], &actor, Tick(ticks).into(), (Clip::Run, 0.0))
    }

    #[test]
    fn a_stride_covers_the_ground_at_any_speed() {
        let content = Content::embedded().unwrap();
        let kind = &content[content.player];
        for (speed, expected) in [(1.0, Clip::Walk), (7.0, Clip::Run), (-2.0, Clip::Walk)] {
            let (clip, rate) = gait(kind, &moving(&content, speed));
            let stride = kind.body.clips[&clip].speed * kind.body.clips[&clip].seconds;

            assert_eq!(clip, expected);
            assert!((rate * stride - speed).abs() < 1e-4);
        }
    }

    #[test]
    fn a_swing_takes_the_whole_body_at_the_servers_time() {
        let cues = cues_while_running(Act::Swing, Stance::Standing, 30);

        assert!(cues.is_exact);
        assert_eq!((cues.legs.clip, cues.legs), (Clip::Swing, cues.torso));
        assert!((cues.legs.seconds - 0.5).abs() < 1e-4);
    }

    #[test]
    fn a_throw_leaves_the_legs_running() {
        let cues = cues_while_running(Act::Throw, Stance::Standing, 10);

        assert_eq!((cues.legs.clip, cues.torso.clip), (Clip::Run, Clip::Throw));
    }

    #[test]
    fn drivers_and_swimmers_do_not_aim() {
        for stance in [Stance::Seated, Stance::Swimming] {
            let cues = cues_while_running(Act::Throw, stance, 600);

            assert_eq!(cues.torso, cues.legs);
        }
    }

    #[test]
    fn the_dead_stay_down() {
        let after = |ticks| cues_while_running(Act::Die, Stance::Dead, ticks);

        assert_eq!(after(600).legs.clip, Clip::Dead);
        assert_eq!(after(600), after(6000));
    }
}
