//! The ways to die. Each lasts as long as the others, and ends at rest on the ground.

use super::clip::Clip;
use super::clip::Ease::*;
use super::gestures::recoiling;
use super::pose::Pose;
use super::rig::{LEFT, RIGHT};

const SECONDS: f64 = 1.2;

#[derive(Clone, Copy)]
pub enum Death {
    /// The legs give, and it lands on its back.
    Buckles,
    /// It is thrown off its feet.
    Flung,
    /// It drops to its knees, and then on its face. For those with much on their backs.
    Kneels,
    /// It falls on its face like a tree.
    Topples,
}

impl Death {
    pub fn clip(self) -> Clip {
        let stand = Pose::standing();
        let (early, late, rest) = match self {
            Self::Buckles => {
                let buckled = recoiling().hips(0.0, 0.55, -0.32).tilt(-25.0).torso(15.0, 0.0, 0.0);
                let buckled = buckled.head(25.0, 0.0, 0.0).arms(0.25, -0.05, 0.38);
                ((0.42, Faster, buckled), (0.64, Steady), supine(-0.5))
            }
            Self::Flung => {
                let flying = recoiling().hips(0.0, 0.95, -0.55).tilt(-60.0).torso(20.0, 20.0, 0.0);
                let flying = flying.head(20.0, 0.0, 0.0).arms(0.3, 0.1, 0.35).trail(-20.0, 0.0);
                let flying = flying.foot(LEFT, [0.2, 0.7, 0.2], -50.0);
                let flying = flying.foot(RIGHT, [0.2, 0.4, 0.0], -20.0);
                ((0.36, Slower, flying), (0.62, Faster), supine(-0.9))
            }
            Self::Kneels => {
                let down = stand.hips(0.0, 0.5, 0.05).torso(-8.0, 10.0, 6.0).head(-25.0, 0.0, 12.0);
                let down = down.foot(LEFT, [0.17, 0.0, -0.3], 60.0).arms(0.22, -0.42, 0.12);
                let down = down.foot(RIGHT, [0.17, 0.0, -0.3], 60.0).wrist(RIGHT, [0.0; 3]);
                ((0.44, Smooth, down), (0.84, Faster), prone(0.4))
            }
            Self::Topples => {
                let reeling = stand.hips(0.0, 0.9, 0.12).tilt(12.0).torso(-14.0, -20.0, 0.0);
                let reeling = reeling.head(-25.0, -20.0, 0.0).arms(0.35, -0.15, 0.2);
                ((0.42, Smooth, reeling), (0.82, Faster), prone(0.65))
            }
        };
        let mut bounced = rest.trail(10.0, rest.trail.y);
        bounced.hips.y += 0.05;
        let lean = -rest.tilt.x.signum();
        (bounced.torso.x, bounced.head.x) = (10.0 * lean, 18.0 * lean);
        let keys = [
            (0.14, Slower, recoiling()),
            early,
            (late.0, late.1, rest),
            (late.0 + 0.11, Slower, bounced),
            (late.0 + 0.26, Faster, rest),
            (SECONDS, Steady, rest),
        ];
        Clip::keyed("dead", &keys)
    }
}

/// On its back, with the hips at `z`.
fn supine(z: f64) -> Pose {
    Pose::standing()
        .hips(0.0, 0.14, z)
        .tilt(-88.0)
        .torso(0.0, 0.0, 0.0)
        .head(-4.0, 35.0, 0.0)
        .foot(LEFT, [0.26, 0.0, z + 0.83], -70.0)
        .foot(RIGHT, [0.18, 0.0, z + 0.65], -25.0)
        .fist(LEFT, [0.68, 0.12, z - 0.2], [0.0, 0.0, 15.0])
        .fist(RIGHT, [-0.78, 0.07, z - 0.25], [0.0, 0.0, -90.0])
}

/// On its face, with the hips at `z`.
fn prone(z: f64) -> Pose {
    Pose::standing()
        .hips(0.0, 0.2, z)
        .tilt(86.0)
        .torso(0.0, 0.0, 0.0)
        .head(-10.0, -55.0, 0.0)
        .trail(-8.0, 80.0)
        .foot(LEFT, [0.3, -0.08, z - 0.8], 110.0)
        .foot(RIGHT, [0.16, -0.08, z - 0.83], 120.0)
        .fist(LEFT, [0.72, 0.13, z + 0.7], [0.0, 0.0, 15.0])
        .fist(RIGHT, [-0.74, 0.09, z + 0.66], [0.0, 0.0, -90.0])
}
