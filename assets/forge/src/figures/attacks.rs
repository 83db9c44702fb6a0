//! Clips that deal damage. The server sweeps hit boxes along them, so their reach is a game rule.
//!
//! Both blows come down the centre line and finish low, to catch a crouching target downhill as
//! well as a standing one uphill.

use super::clip::Clip;
use super::clip::Ease::*;
use super::pose::Pose;
use super::rig::{LEFT, RIGHT};

pub fn clips() -> [Clip; 3] {
    [swing(), strike(), throw()]
}

/// The right foot on its way into or out of a lunge.
fn stepping(pose: Pose) -> Pose {
    pose.foot(RIGHT, [0.15, 0.1, 0.25], 0.0)
}

fn lunging(forward: f64) -> Pose {
    Pose::standing().foot(RIGHT, [0.17, 0.0, forward], 0.0).foot(LEFT, [0.15, 0.0, 0.0], 30.0)
}

fn swing() -> Clip {
    let stand = Pose::standing();
    let back = stand.hips(0.0, 0.91, -0.07).arm(LEFT, 0.05, -0.15, 0.42);
    let lifted = stand.lerp(&back, 0.5).torso(-3.0, -15.0, 0.0);
    let raised =
        back.torso(-10.0, -35.0, 0.0).fist(RIGHT, [-0.36, 1.85, -0.15], [-150.0, 0.0, 15.0]);
    let coiled =
        back.torso(-14.0, -42.0, 0.0).fist(RIGHT, [-0.34, 1.9, -0.24], [-170.0, 0.0, 15.0]);
    let over = stepping(stand).hips(0.0, 0.9, 0.05).torso(8.0, -10.0, 0.0);
    let over = over.fist(RIGHT, [-0.27, 1.8, 0.44], [-88.0, 0.0, 15.0]);
    let lunge = lunging(0.5).arm(LEFT, 0.2, -0.35, -0.2).head(12.0, 0.0, 0.0);
    let level = lunge.hips(0.0, 0.8, 0.18).torso(24.0, 18.0, 0.0);
    let level = level.fist(RIGHT, [-0.1, 1.08, 0.88], [-14.0, 0.0, 15.0]);
    let low = lunge.hips(0.0, 0.72, 0.18).torso(40.0, 32.0, 0.0);
    let low = low.fist(RIGHT, [0.04, 0.55, 0.66], [28.0, 0.0, 20.0]);
    let keys = [
        (0.14, Faster, lifted.fist(RIGHT, [-0.42, 1.35, 0.4], [-65.0, 0.0, 10.0])),
        (0.29, Slower, raised),
        (0.38, Smooth, coiled),
        (0.46, Faster, over),
        (0.54, Steady, level),
        (0.66, Slower, low),
        (0.72, Steady, low),
        (0.87, Faster, stepping(low.lerp(&stand, 0.6))),
        (1.0, Slower, stand),
    ];
    Clip { events: &[("Swing", 0.45), ("Rest", 0.68)], ..Clip::keyed("swing", &keys) }
}

fn strike() -> Clip {
    let stand = Pose::standing();
    let back = stand.hips(0.0, 0.88, -0.08).arm(LEFT, 0.05, -0.1, 0.42);
    let raised = back.torso(-8.0, -40.0, 0.0).arm(RIGHT, 0.22, 0.3, -0.1);
    let coiled = back.torso(-12.0, -48.0, 0.0).arm(RIGHT, 0.2, 0.36, -0.16);
    let over = stepping(stand).hips(0.0, 0.87, 0.12).torso(16.0, 0.0, 0.0);
    let lunge = lunging(0.68).arm(LEFT, 0.2, -0.2, -0.3).head(18.0, 0.0, 0.0);
    let level = lunge.hips(0.0, 0.75, 0.34).torso(40.0, 28.0, 0.0);
    let low = lunge.hips(0.0, 0.63, 0.36).torso(58.0, 36.0, 0.0);
    let low = low.fist(RIGHT, [0.0, 0.48, 1.1], [-40.0, 0.0, 0.0]);
    let keys = [
        (0.12, Faster, stand.lerp(&raised, 0.5).arm(RIGHT, 0.22, -0.08, 0.28)),
        (0.26, Slower, raised),
        (0.33, Smooth, coiled),
        (0.41, Faster, over.arm(RIGHT, 0.06, 0.36, 0.34)),
        (0.48, Steady, level.fist(RIGHT, [-0.06, 1.0, 1.22], [-85.0, 0.0, 0.0])),
        (0.57, Slower, low),
        (0.62, Steady, low),
        (0.77, Faster, stepping(low.lerp(&stand, 0.6))),
        (0.9, Slower, stand),
    ];
    Clip { events: &[("Swing", 0.39), ("Rest", 0.6)], ..Clip::keyed("strike", &keys) }
}

fn throw() -> Clip {
    let stand = Pose::standing();
    let back = stand.hips(0.0, 0.9, -0.08).torso(-12.0, 45.0, 0.0);
    let back = back.arm(LEFT, 0.22, 0.33, -0.2).arm(RIGHT, 0.0, -0.02, 0.48);
    let release = stand.hips(0.0, 0.9, 0.06).torso(12.0, -15.0, 0.0).arm(LEFT, 0.02, 0.36, 0.36);
    let through = stand.hips(0.0, 0.86, 0.1).torso(28.0, -35.0, 0.0).head(10.0, 0.0, 0.0);
    let through = through.arm(LEFT, -0.15, -0.25, 0.42).arm(RIGHT, 0.15, -0.35, -0.2);
    let keys = [
        (0.13, Faster, stand.torso(-3.0, 18.0, 0.0).arm(LEFT, 0.2, 0.02, 0.33)),
        (0.3, Slower, back),
        (0.4, Faster, release),
        (0.54, Slower, through),
        (0.8, Smooth, stand),
    ];
    Clip { events: &[("Release", 0.4)], ..Clip::keyed("throw", &keys) }
}
