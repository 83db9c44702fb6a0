//! How one kind carries itself. A manner bends the common clips, but for the moments in which the
//! server follows a blade or a bullet: those are the same for every figure.

use super::clip::Clip;
use super::deaths::Death;
use super::pose::Pose;
use super::rig::{LEFT, OUTWARD, RIGHT};
use super::{attacks, gaits, gestures};
use crate::math::{ramp, sin};

/// An attack is left alone for this many seconds on each side of its events, which is over a frame.
const MARGIN: f64 = 0.04;

#[derive(Clone, Copy)]
pub struct Manner {
    /// How far it leans forward, in degrees.
    pub stoop: f64,
    /// How far its hips sink, its wrists stand out and its feet stand apart, in metres.
    pub squat: f64,
    pub spread: f64,
    pub straddle: f64,
    /// How far it rolls from side to side as it goes, and tips its head, in degrees.
    pub waddle: f64,
    pub loll: f64,
    /// What each hand does in place of hanging.
    pub hands: [Option<Carry>; 2],
    pub wind_up: WindUp,
    pub death: Death,
}

/// Where a wrist is, as [`Pose::arm`] takes it, and the hand's angles.
#[derive(Clone, Copy)]
pub struct Carry([f64; 3], [f64; 3]);

impl Carry {
    pub const GUARD: Option<Self> = Some(Self([0.06, -0.26, 0.28], [-85.0, 0.0, 0.0]));
    pub const UPRIGHT: Option<Self> = Some(Self([0.2, -0.28, 0.22], [-85.0, 0.0, 4.0]));
    pub const SHOULDERED: Option<Self> = Some(Self([0.2, -0.14, 0.24], [-135.0, 0.0, 18.0]));
    pub const GRASPING: Option<Self> = Some(Self([0.16, -0.34, 0.3], [-35.0, 0.0, 0.0]));
}

/// The shape that it holds before a blow. Each breaks the outline of a figure that walks.
#[derive(Clone, Copy)]
pub enum WindUp {
    /// One arm high, and the other aimed at the victim.
    Aloft,
    /// It rears on one leg, with both arms over its head.
    Overhead,
    /// It drops low and flings both arms out.
    Wide,
}

impl WindUp {
    /// `side` deals the blow.
    fn pose(self, side: usize) -> Pose {
        let (stand, out) = (Pose::standing().trail(25.0, 0.0), OUTWARD[side]);
        let (pose, hand) = match self {
            Self::Aloft => {
                let pose = stand.hips(0.0, 0.92, -0.1).torso(-12.0, 25.0 * out, 8.0 * out);
                (pose.arm(side, 0.2, 0.48, 0.04).arm(1 - side, 0.1, -0.05, 0.48), [-110.0, -20.0])
            }
            Self::Overhead => {
                let pose = stand.hips(0.0, 0.93, -0.1).torso(-20.0, 10.0 * out, 0.0);
                let pose = pose.foot(side, [0.2, 0.25, 0.15], 15.0).head(-10.0, 0.0, 0.0);
                (pose.arms(0.12, 0.5, 0.08), [-125.0, 0.0])
            }
            Self::Wide => {
                let pose = stand.hips(0.0, 0.76, -0.12).torso(0.0, 15.0 * out, 0.0);
                (pose.head(-12.0, 0.0, 0.0).arms(0.44, 0.26, 0.08), [-105.0, -45.0])
            }
        };
        pose.wrist(side, [hand[0], 0.0, hand[1] * out])
    }
}

impl Manner {
    pub const UPRIGHT: Self = Self {
        stoop: 0.0,
        squat: 0.0,
        spread: 0.0,
        straddle: 0.0,
        waddle: 0.0,
        loll: 0.0,
        hands: [None; 2],
        wind_up: WindUp::Aloft,
        death: Death::Buckles,
    };

    pub fn clips(&self) -> Vec<Clip> {
        let common = gaits::clips().into_iter().chain(attacks::clips()).chain(gestures::clips());
        let mut clips: Vec<_> = common.chain([self.death.clip()]).collect();
        for clip in &mut clips {
            let (name, seconds, last) = (clip.name, clip.seconds, clip.frames.len() - 1);
            for (frame, pose) in clip.frames.iter_mut().enumerate() {
                let phase = frame as f64 / last as f64;
                let now = phase * seconds;
                let (borne, share) = (self.bear(*pose), ramp(0.0, 0.14, now));
                *pose = match (name, clip.events) {
                    (_, [(_, from), .., (_, to)]) => {
                        self.attack(*pose, RIGHT, [*from, *to, seconds], now)
                    }
                    (_, [(_, at)]) => self.attack(*pose, LEFT, [*at, *at, seconds], now),
                    ("walk" | "run", _) => self.roll(borne, sin(360.0 * phase)),
                    ("idle" | "jump" | "hurt", _) => borne,
                    ("taunt", _) => borne.lerp(pose, share * ramp(seconds, seconds - 0.3, now)),
                    ("dead", _) => borne.lerp(pose, ramp(0.0, 0.3, now)),
                    _ => *pose,
                };
            }
        }
        clips
    }

    fn bear(&self, mut pose: Pose) -> Pose {
        pose.torso.x += self.stoop;
        pose.head.z += self.loll;
        pose.hips.y -= self.squat;
        // The hips go back to keep the head over the feet, and so inside the body that shots hit.
        pose.hips.z -= 0.004 * self.stoop;
        for side in [LEFT, RIGHT] {
            pose.feet[side].ankle.x += self.straddle * OUTWARD[side];
            pose.arms[side].reach.x += self.spread * OUTWARD[side];
            if let Some(Carry([out, up, forward], angles)) = self.hands[side] {
                let swing = 0.3 * (pose.arms[side].reach.z - 0.09);
                pose = pose.arm(side, out, up, forward + swing).wrist(side, angles);
            }
        }
        pose
    }

    fn roll(&self, mut pose: Pose, share: f64) -> Pose {
        pose.torso.z -= self.waddle * share;
        pose.hips.x += 0.004 * self.waddle * share;
        pose
    }

    /// `side` deals a blow that counts between `from` and `to`, in a clip that ends at `end`.
    fn attack(&self, common: Pose, side: usize, [from, to, end]: [f64; 3], now: f64) -> Pose {
        let (start, done) = (from - MARGIN, to + MARGIN);
        if now < start {
            let rising = ramp(0.0, 0.6 * start, now);
            let mut own = self.bear(Pose::standing()).lerp(&self.wind_up.pose(side), rising);
            // On a straight line a wrist would pass through its shoulder.
            own.arms.iter_mut().for_each(|arm| arm.reach.z += 0.3 * sin(180.0 * rising));
            let mut common = common;
            // A hand that is let go has no angles of its own to turn to.
            for (arm, from) in common.arms.iter_mut().zip(own.arms).filter(|it| it.0.steer == 0.0) {
                arm.hand = from.hand;
            }
            own.lerp(&common, ramp(start - 0.13, start, now))
        } else if now > done {
            common.lerp(&self.bear(common), ramp(done, end, now))
        } else {
            common
        }
    }
}
