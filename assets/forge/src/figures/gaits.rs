//! Looping clips for getting about. A planted foot moves back at exactly the gait's speed.

use glam::FloatExt;

use super::clip::Clip;
use super::pose::Pose;
use super::rig::{LEFT, OUTWARD, RIGHT};
use crate::math::{cos, ramp, sin};

struct Gait {
    name: &'static str,
    /// In m/s.
    speed: f64,
    /// The time that two steps take.
    seconds: f64,
    /// The share of that time for which each foot is planted.
    planted: f64,
    /// How far forward of the origin a foot is, halfway through being planted.
    footing: f64,
    /// How high a foot is carried.
    lift: f64,
    /// How far the toes point down as they push off, in degrees.
    push: f64,
    /// The hips' mean height, and how far forward they are.
    hips: [f64; 2],
    /// How far the hips rise over a planted foot. A runner's sink instead.
    bob: f64,
    /// In degrees.
    lean: f64,
    /// The wrists' mean place above and in front of the shoulders.
    wrists: [f64; 2],
    /// How far the arms swing each way, in degrees.
    swing: f64,
}

const WALK: Gait = Gait {
    name: "walk",
    speed: 2.0,
    seconds: 0.75,
    planted: 0.5,
    footing: -0.04,
    lift: 0.1,
    push: 30.0,
    hips: [0.895, 0.0],
    bob: 0.028,
    lean: 6.0,
    wrists: [-0.48, 0.08],
    swing: 24.0,
};

const RUN: Gait = Gait {
    name: "run",
    speed: 6.0,
    seconds: 0.6,
    planted: 0.25,
    footing: -0.1,
    lift: 0.36,
    push: 55.0,
    hips: [0.875, 0.0],
    bob: -0.035,
    lean: 20.0,
    wrists: [-0.35, 0.12],
    swing: 42.0,
};

const CROUCH: Gait = Gait {
    name: "crouch",
    speed: 2.5,
    seconds: 0.5,
    planted: 0.5,
    footing: 0.0,
    lift: 0.07,
    push: 35.0,
    hips: [0.49, -0.2],
    bob: 0.01,
    lean: 50.0,
    wrists: [-0.3, 0.14],
    swing: 16.0,
};

pub fn clips() -> [Clip; 3] {
    [WALK, RUN, CROUCH].map(|gait| Clip {
        speed: Some(gait.speed),
        ..Clip::sampled(gait.name, gait.seconds, |phase| gait.pose(phase))
    })
}

impl Gait {
    /// The left foot lands at phase 0 and the right at 0.5.
    fn pose(&self, phase: f64) -> Pose {
        let over_foot = 360.0 * (phase - self.planted / 2.0);
        let left_leads = -sin(over_foot);
        let height = self.hips[0] + self.bob * cos(2.0 * over_foot);
        let mut pose = Pose::standing()
            .hips(0.015 * cos(over_foot), height, self.hips[1])
            .torso(self.lean, 0.35 * self.swing * left_leads, 0.0)
            .head(self.lean * 0.25, 0.0, 0.0)
            .trail(4.0 * self.speed + 6.0 * sin(2.0 * over_foot), 16.0 * cos(over_foot));
        for (side, delay) in [(LEFT, 0.0), (RIGHT, 0.5)] {
            let angle = -self.swing * left_leads * OUTWARD[side];
            let [up, forward] = self.wrists;
            let (sin, cos) = (sin(angle), cos(angle));
            pose = pose.arm(side, 0.06, up * cos + forward * sin, forward * cos - up * sin);
            let (lift, forward, pitch) = self.step((phase + delay).fract());
            pose = pose.foot(side, [0.12, lift, self.footing + forward], pitch);
        }
        pose
    }

    /// A foot's height, distance forward and pitch, at a phase counted from its landing.
    fn step(&self, phase: f64) -> (f64, f64, f64) {
        const HEEL_STRIKE: f64 = -12.0;
        let reach = self.speed * self.seconds * self.planted / 2.0;
        if phase < self.planted {
            let t = phase / self.planted;
            let pitch = HEEL_STRIKE * ramp(0.25, 0.0, t) + self.push * ramp(0.5, 1.0, t);
            return (0.0, reach.lerp(-reach, t), pitch);
        }
        let t = (phase - self.planted) / (1.0 - self.planted);
        // The foot trails after pushing off, and is already drawing back when it lands.
        let overshoot = -0.02 * self.speed * sin(360.0 * t);
        let forward = (-reach).lerp(reach, ramp(0.0, 1.0, t)) + overshoot;
        let lift = self.lift * sin(180.0 * t) * (1.25 - 0.5 * t);
        (lift, forward, self.push.lerp(HEEL_STRIKE, ramp(0.25, 0.95, t)))
    }
}
