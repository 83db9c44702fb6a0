//! Clips that neither travel nor deal damage.

use super::clip::Clip;
use super::clip::Ease::*;
use super::pose::Pose;
use super::rig::{LEFT, RIGHT};
use crate::math::{cos, sin};

pub fn clips() -> [Clip; 7] {
    [idle(), jump(), swim(), sit(), aim(), taunt(), hurt()]
}

fn idle() -> Clip {
    Clip::sampled("idle", 2.4, |phase| {
        let (breath, sway) = (1.0 - cos(360.0 * phase), sin(360.0 * phase));
        Pose::standing()
            .hips(0.01 * sway, 0.93 - 0.006 * breath, 0.0)
            .torso(3.0 + 1.2 * breath, 2.0 * sway, 0.0)
            .head(breath, 7.0 * sway, 0.0)
            .trail(2.0 * breath, 14.0 * sway)
            .arms(0.07 + 0.006 * breath, -0.5 + 0.006 * breath, 0.09)
    })
}

/// Starts and ends in the air, so that it can be held or looped for a fall of any length.
fn jump() -> Clip {
    Clip::sampled("jump", 0.8, |phase| {
        let tuck = (1.0 - cos(360.0 * phase)) / 2.0;
        Pose::standing()
            .torso(8.0 + 5.0 * tuck, -8.0, 0.0)
            .arm(LEFT, 0.28, -0.3 + 0.1 * tuck, -0.08)
            .arm(RIGHT, 0.22, -0.24 + 0.1 * tuck, 0.22)
            .foot(LEFT, [0.13, 0.25 + 0.12 * tuck, 0.2], 15.0)
            .foot(RIGHT, [0.13, 0.08 + 0.12 * tuck, -0.28], 50.0)
    })
}

/// Treads water: the hands scull while the legs pedal in turn.
fn swim() -> Clip {
    Clip::sampled("swim", 1.4, |phase| {
        let (sweep, press) = (sin(360.0 * phase), cos(360.0 * phase));
        let kick = |pose: Pose, side, sign: f64| {
            let place = [0.19, 0.16 + 0.14 * sign * press, -0.04 - 0.16 * sign * sweep];
            pose.foot(side, place, 35.0 + 15.0 * sign * sweep)
        };
        let pose = Pose::standing()
            .hips(0.0, 0.93 + 0.02 * sweep, 0.0)
            .torso(8.0, 4.0 * press, 0.0)
            .head(-6.0, 0.0, 0.0)
            .arms(0.24 + 0.16 * sweep, -0.2 - 0.04 * press, 0.28 - 0.1 * sweep);
        kick(kick(pose, LEFT, 1.0), RIGHT, -1.0)
    })
}

/// On the buggy's seat, with the feet on its floor and the hands on its wheel.
fn sit() -> Clip {
    Clip::sampled("sit", 2.0, |phase| {
        let sway = sin(360.0 * phase);
        Pose::standing()
            .hips(0.0, 0.89, 0.0)
            .torso(3.0 + sway, 0.0, 0.0)
            .head(0.0, 3.0 * sway, 0.0)
            .foot(LEFT, [0.17, 0.4, 0.48], 0.0)
            .foot(RIGHT, [0.17, 0.4, 0.48], 0.0)
            .fist(LEFT, [0.2, 1.1, 0.46], [-70.0, 0.0, 0.0])
            .fist(RIGHT, [-0.2, 1.1, 0.46], [-70.0, 0.0, 0.0])
    })
}

fn aim() -> Clip {
    Clip::sampled("aim", 2.0, |phase| {
        let breath = 0.004 * sin(360.0 * phase);
        Pose::standing()
            .torso(8.0, -38.0, 0.0)
            .head(8.0, -4.0, 9.0)
            .fist(RIGHT, [-0.15, 1.35 + breath, 0.27], [-90.0, 0.0, 0.0])
            .fist(LEFT, [-0.14, 1.36 + breath, 0.54], [-100.0, -50.0, -50.0])
    })
}

fn taunt() -> Clip {
    let stand = Pose::standing();
    let hunched = stand.hips(0.0, 0.8, -0.05).torso(30.0, 0.0, 0.0).head(25.0, 0.0, 0.0);
    let roar = |shake: f64| {
        let arched = stand.hips(0.0, 0.91, 0.04).torso(-18.0, 0.3 * shake, 0.0);
        arched.head(-25.0, shake, 0.0).arms(0.3, 0.3 + 0.003 * shake, 0.1)
    };
    let keys = [
        (0.3, Smooth, hunched.arms(-0.1, -0.25, 0.25)),
        (0.43, Faster, stand.arms(0.2, 0.0, 0.3)),
        (0.55, Slower, roar(0.0)),
        (0.7, Smooth, roar(18.0)),
        (0.87, Smooth, roar(-18.0)),
        (1.05, Smooth, roar(12.0)),
        (1.28, Faster, stand.arms(0.25, -0.1, 0.3)),
        (1.5, Slower, stand),
    ];
    Clip::keyed("taunt", &keys)
}

pub fn recoiling() -> Pose {
    let thrown = Pose::standing().hips(0.0, 0.89, -0.1).torso(-20.0, 14.0, 5.0);
    thrown.head(-28.0, 10.0, 0.0).arms(0.18, -0.26, 0.26)
}

fn hurt() -> Clip {
    Clip::keyed("hurt", &[(0.1, Slower, recoiling()), (0.4, Smooth, Pose::standing())])
}
