//! Guesses which clip suits each state, and how fast a gait goes.

use super::anatomy::Anatomy;
use super::words::Words;
use crate::content::Clip;
use crate::content::body::drift;
use crate::content::rig::{Animation, Rig, bounds_of};

/// What the name of each state's clip may have in it, best first.
const STEMS: [(Clip, &[&str]); 14] = [
    (Clip::Idle, &["idle", "stand", "breath", "survey", "rest", "wait"]),
    (Clip::Walk, &["walk", "march", "move"]),
    (Clip::Run, &["run", "sprint", "gallop", "jog", "fly"]),
    (Clip::Crouch, &["crouch", "sneak"]),
    (Clip::Jump, &["jump"]),
    (Clip::Swim, &["swim"]),
    (Clip::Sit, &["drive", "sit"]),
    (Clip::Aim, &["aim"]),
    (
        Clip::Swing,
        &["slash", "swing", "chop", "slice", "melee", "sword", "attack", "stab", "punch"],
    ),
    (Clip::Strike, &["punch", "strike", "claw", "swipe"]),
    (Clip::Throw, &["throw", "spell", "cast"]),
    (Clip::Taunt, &["taunt", "roar", "cheer", "victory"]),
    (Clip::Hurt, &["hurt", "hit", "damage", "flinch", "pain"]),
    (Clip::Dead, &["death", "die", "dead", "dying"]),
];
/// A clip with one of these is a variation, and is chosen only if there is no other.
const VARIATIONS: &[&str] = &[
    "left",
    "back",
    "strafe",
    "2h",
    "dual",
    "pose",
    "block",
    "kick",
    "ranged",
    "unarmed",
    "start",
    "land",
    "down",
    "up",
    "end",
    "to",
    "wheelchair",
    "turn",
];
const LONGEST: f32 = 60.0;

/// The clips that may suit a state, best first.
pub fn candidates(rig: &Rig, state: Clip) -> Vec<&str> {
    let stems_of = |state| STEMS.iter().find(|it| it.0 == state).map_or(&[][..], |it| it.1);
    let ranked = rig.clips.iter().filter_map(|(name, clip)| {
        let words = Words::of(name);
        let rank = words.rank(stems_of(state))?;
        let is_pose = clip.seconds == 0.0;
        let may_be_pose = [Clip::Idle, Clip::Aim, Clip::Sit, Clip::Dead].contains(&state);
        let others =
            STEMS.iter().filter(|it| it.0 != state && it.0 != Clip::Swing && it.0 != Clip::Strike);
        let is_mixed = others.into_iter().any(|it| words.has(it.1));
        let order = (is_pose, words.has(VARIATIONS), is_mixed, rank, words.count());
        ((may_be_pose || !is_pose) && clip.seconds <= LONGEST).then_some((order, name.as_str()))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort();
    ranked.into_iter().map(|it| it.1).collect()
}

/// Each state that a clip's name suits, with that clip. If no name says anything, the first clip is
/// a walk if it moves the feet, and otherwise how it idles.
pub fn states<'a>(anatomy: &Anatomy<'a>) -> Vec<(Clip, &'a str)> {
    let rig = anatomy.rig;
    let best =
        STEMS.iter().filter_map(|(state, _)| Some((*state, *candidates(rig, *state).first()?)));
    let mut states: Vec<_> = best.collect();
    let first = rig.clips.iter().find(|it| (f32::MIN_POSITIVE..=LONGEST).contains(&it.1.seconds));
    if let Some((name, clip)) = first.filter(|_| states.is_empty()) {
        let walks = speed(anatomy, Clip::Walk, clip).is_some();
        states.push((if walks { Clip::Walk } else { Clip::Idle }, name));
    }
    states
}

/// In m/s: how far a gait travels, or else how far it takes a foot to and fro.
pub fn speed(anatomy: &Anatomy, state: Clip, clip: &Animation) -> Option<f32> {
    /// A shorter step, in metres, is a shuffle on the spot.
    const LEAST_STEP: f32 = 0.1;
    const SAMPLES: u16 = 24;
    // A foot is on the ground for this share of the clip.
    let share = match state {
        Clip::Walk | Clip::Crouch => 0.5,
        Clip::Run => 0.3,
        _ => return None,
    };
    let (rig, motion) = (anatomy.rig, anatomy.fitted(clip));
    let &(sole, foot) = anatomy.points.iter().min_by(|a, b| a.0.y.total_cmp(&b.0.y))?;
    let sole = anatomy.pose[foot].inverse().transform_point3(sole);
    let times = (0..SAMPLES).map(|nth| clip.seconds * f32::from(nth) / f32::from(SAMPLES));
    let (low, high) =
        bounds_of(times.map(|it| rig.bone_at(foot, &motion, it).transform_point3(sole)))?;
    let travel = drift(rig, &motion).length();
    let stride = if travel > 2.0 * LEAST_STEP { travel } else { (high.z - low.z) / share };
    Some(stride / clip.seconds).filter(|speed| stride > LEAST_STEP / share && *speed < 50.0)
}
