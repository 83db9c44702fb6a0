//! Poses the figures that are on screen, and shows their wounds. A clip's time comes from the
//! server's clock, so a pose is right however slowly frames come.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::content::{Character, Clip};
use ravelin_shared::pose::{Act, Stance};
use ravelin_shared::time::{Moment, TICK_SECONDS, Tick};

use super::crowd::{Pose, Puppet};
use super::cues;
use super::figures::{self, Figure};
use super::{Actor, Posing};
use crate::link::{Seen, Stage};

/// How quickly one clip gives way to the next, and how quickly legs turn to the way they go.
const BLEND_RATE: f32 = 16.0;
const TWIST_RATE: f32 = 10.0;
/// The most that a torso bends to aim, and the most that legs turn under it, in radians.
const MAX_BEND: f32 = 1.0;
const MAX_TWIST: f32 = 1.1;
/// A shot tips the torso back by this many radians, which wears off in this many seconds.
const RECOIL: (f32, f32) = (0.09, 0.15);
/// A besieged wall is hit all the time, so it flashes less.
const STRUCTURE_FLASH: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Figure, Animator>()
        .add_systems(Update, animate.after(figures::stand).in_set(Posing));
}

#[derive(Component)]
pub struct Animator {
    /// How far through its gait it is, from 0 to 1. It starts at random, so crowds are out of step.
    phase: f32,
    /// Of what it does on the spot. Otherwise neighbours would breathe in time for ever.
    tempo: f32,
    /// Its pose is stale if not.
    was_shown: bool,
    /// Its health, and when it last flinched.
    wounds: Option<(f32, Option<Tick>)>,
}

impl Default for Animator {
    fn default() -> Animator {
        let (phase, tempo) = (fastrand::f32(), 0.85 + 0.3 * fastrand::f32());
        Animator { phase, tempo, was_shown: false, wounds: None }
    }
}

fn animate(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut figures: Query<(&Actor, &Figure, &Visibility, &mut Animator, &mut Puppet, &mut Pose)>,
) {
    let frame = Frame::new(seen.moment, time.delta_secs());
    for (actor, figure, visibility, mut animator, puppet, mut pose) in &mut figures {
        if visibility == Visibility::Hidden {
            animator.rest();
        } else {
            animator.play(&stage.content[figure.kind], actor, &frame, puppet, &mut pose);
        }
    }
}

pub struct Frame {
    moment: Moment,
    seconds: f32,
    /// How much of the way a blend goes in it, and a twist.
    shares: (f32, f32),
}

impl Frame {
    pub fn new(moment: Moment, seconds: f32) -> Frame {
        let share = |rate: f32| 1.0 - (-rate * seconds).exp();
        Frame { moment, seconds, shares: (share(BLEND_RATE), share(TWIST_RATE)) }
    }
}

impl Animator {
    /// It is out of sight for this frame.
    pub fn rest(&mut self) {
        (self.was_shown, self.wounds) = (false, None);
    }

    pub fn play(
        &mut self,
        kind: &Character,
        actor: &Sighting,
        frame: &Frame,
        mut puppet: Mut<Puppet>,
        pose: &mut Pose,
    ) {
        // A driver's hands are on the wheel.
        let carried = (actor.gear, actor.stance == Stance::Seated);
        if (puppet.gear, puppet.has_free_hands) != carried {
            (puppet.gear, puppet.has_free_hands) = carried;
        }
        if self.is_hit(actor) {
            puppet.flash(if kind.is_structure() { STRUCTURE_FLASH } else { 1.0 });
        }
        self.pose(kind, actor, frame, pose);
    }

    /// Health comes in coarse steps, and an attacker does not flinch, so either may tell of a hit.
    fn is_hit(&mut self, actor: &Sighting) -> bool {
        let flinch = actor.action.filter(|it| it.act == Act::Hurt).map(|it| it.started);
        let before = self.wounds.replace((actor.health, flinch));
        before.is_some_and(|it| actor.health < it.0 || flinch.is_some() && flinch != it.1)
    }

    fn pose(&mut self, kind: &Character, actor: &Sighting, frame: &Frame, pose: &mut Pose) {
        let (gait, rate) = cues::gait(kind, actor);
        let tempo = if gait == Clip::Idle { self.tempo } else { 1.0 };
        self.phase += rate * tempo * frame.seconds;
        self.phase -= self.phase.floor();
        let cues = cues::cues(kind, actor, frame.moment, (gait, self.phase));

        let is_stale = !std::mem::replace(&mut self.was_shown, true);
        let shares = if cues.is_exact || is_stale { (1.0, 1.0) } else { frame.shares };
        let (pitch, twist) = match cues.torso.clip {
            Clip::Aim => {
                (aim(actor, frame.moment), if gait == Clip::Idle { 0.0 } else { sidestep(actor) })
            }
            _ => (0.0, 0.0),
        };
        pose.legs.give(cues.legs, shares.0);
        pose.torso.give(cues.torso, shares.0);
        pose.pitch = approach(pose.pitch, pitch, shares.0);
        pose.twist = approach(pose.twist, twist, shares.1);
        pose.is_exact = cues.is_exact;
    }
}

/// It arrives in the end, so that a figure can go back to baked frames.
fn approach(angle: f32, goal: f32, share: f32) -> f32 {
    if (goal - angle).abs() < 1e-3 { goal } else { angle.lerp(goal, share) }
}

fn aim(actor: &Sighting, now: Moment) -> f32 {
    let shot = actor.action.filter(|action| action.act == Act::Shoot);
    let age = shot.map_or(f32::MAX, |shot| now.since(shot.started) * TICK_SECONDS);
    let kick = RECOIL.0 * (1.0 - age / RECOIL.1).clamp(0.0, 1.0);
    actor.pitch.radians().clamp(-MAX_BEND, MAX_BEND) + kick
}

/// How far to turn the legs so that they stride along the way that it goes, forwards or back.
fn sidestep(actor: &Sighting) -> f32 {
    let way = actor.yaw.rotation().inverse() * actor.velocity.with_y(0.0);
    if way.length() < cues::STILL {
        return 0.0;
    }
    let leftwards = (-way.x).atan2(-way.z) + if cues::is_backing(actor) { PI } else { 0.0 };
    ((leftwards + PI).rem_euclid(TAU) - PI).clamp(-MAX_TWIST, MAX_TWIST)
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;
    use ravelin_shared::pose::Action;

    use super::super::cues::tests::moving;
    use super::*;

    fn pose_after(frames: u32, actor: &Sighting, content: &Content) -> Pose {
        let (mut animator, mut pose) = (Animator::default(), Pose::default());
        let frame = Frame::new(Tick(30).into(), TICK_SECONDS);
        animator.pose(&content[content.player], &moving(content, 6.0), &frame, &mut pose);
        (0..frames).for_each(|_| animator.pose(&content[content.player], actor, &frame, &mut pose));
        pose
    }

    #[test]
    fn stopping_blends_but_a_blow_does_not() {
        let content = Content::embedded().unwrap();
        let still = moving(&content, 0.0);
        let swinging =
            Sighting { action: Some(Action { act: Act::Swing, started: Tick(0) }), ..still };
        let blow = pose_after(1, &swinging, &content);

        assert_eq!(pose_after(1, &still, &content).legs.layers().len(), 2);
        assert_eq!(pose_after(30, &still, &content).legs.layers().len(), 1);
        assert_eq!(blow, Pose { is_exact: true, ..Pose::at(Clip::Swing, 30.0 * TICK_SECONDS) });
    }

    #[test]
    fn legs_turn_to_stride_along_a_sidestep() {
        let content = Content::embedded().unwrap();
        let twist = |x, z| {
            let actor = Sighting { velocity: glam::vec3(x, 0.0, z), ..moving(&content, 0.0) };
            pose_after(120, &actor, &content).twist
        };

        assert!((twist(-3.0, -3.0) - PI / 4.0).abs() < 1e-3);
        assert!((twist(-3.0, 3.0) + PI / 4.0).abs() < 1e-3);
        assert!(twist(0.0, 3.0).abs() < 1e-3);
    }

    #[test]
    fn a_wound_shows_once_and_only_if_it_was_seen() {
        let (content, mut animator) = (Content::embedded().unwrap(), Animator::default());
        let at = |health| Sighting { health, ..moving(&content, 0.0) };

        assert_eq!(
            [0.8, 0.6, 0.6, 0.9].map(|it| animator.is_hit(&at(it))),
            [false, true, false, false]
        );
        animator.rest();
        assert!(!animator.is_hit(&at(0.2)));
    }
}
