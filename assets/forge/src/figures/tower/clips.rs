//! The tower's clips. Each is a function of time, and all start from the resting pose.

use glam::{DQuat, DVec3, dvec3};

use super::{BOLT, FLAG, Fall, LIMBS, NOCK, SHAFT, STOCK, TURRET, Tower, WINCH};
use crate::figures::clip::Clip;
use crate::math::{ramp, sin, turn};

/// When the bolt leaves, in seconds.
const RELEASE: f64 = 0.25;
/// How far the string is drawn, in metres.
const DRAW: f64 = 0.5;
/// In m/s².
const GRAVITY: f64 = 11.0;

/// How a joint differs from its rest.
#[derive(Clone, Copy, Default)]
pub struct Key {
    pub shift: DVec3,
    pub rotation: DQuat,
}

pub fn all(tower: &Tower) -> [Clip<Vec<Key>>; 4] {
    let clip = |name, seconds: f64, act: &dyn Fn(&mut [Key], f64)| {
        Clip::sampled(name, seconds, |share| {
            let mut pose = vec![Key::default(); tower.joints.len()];
            act(&mut pose, share * seconds);
            pose
        })
    };
    [
        clip("idle", 2.0, &idle),
        Clip { events: &[("Release", RELEASE)], ..clip("throw", 0.8, &throw) },
        clip("hurt", 0.4, &hurt),
        clip("dead", 1.6, &|pose, now| collapse(tower, pose, now)),
    ]
}

fn idle(pose: &mut [Key], now: f64) {
    pose[TURRET].rotation = turn(DVec3::Y * 3.0 * sin(180.0 * now));
    pose[FLAG].rotation = turn(DVec3::Y * (18.0 * sin(360.0 * now) + 7.0 * sin(900.0 * now)));
}

fn throw(pose: &mut [Key], now: f64) {
    let since = (now - RELEASE).max(0.0);
    let (drawn, loosed) = (ramp(0.0, RELEASE - 0.03, now), ramp(0.0, 0.04, since));
    let twang = 0.3 * sin(2400.0 * since) * ramp(0.35, 0.0, since) * loosed;
    let tension = drawn - loosed - twang;
    bend_bow(pose, 18.0 * tension);
    pose[NOCK].shift.z = -DRAW * tension;
    pose[WINCH].rotation = turn(DVec3::X * -180.0 * (drawn - ramp(0.0, 0.4, since)));

    // The game draws the bolt in flight, so this one drops into the stock and rises as the next.
    let reloaded = ramp(0.3, 0.55, since);
    let hidden = ramp(0.0, 0.02, since) - ramp(0.3, 0.42, since);
    pose[BOLT].shift = dvec3(0.0, -0.15 * hidden, -DRAW * (drawn - reloaded));

    let kick = ramp(0.0, 0.06, since) * ramp(0.5, 0.06, since);
    pose[STOCK] = Key { shift: DVec3::Z * -0.16 * kick, rotation: turn(DVec3::X * -10.0 * kick) };
    pose[FLAG].rotation = turn(DVec3::Y * 35.0 * kick * sin(1200.0 * since));
}

fn hurt(pose: &mut [Key], now: f64) {
    let shake = |rate: f64| sin(rate * now) * ramp(0.4, 0.0, now);
    pose[SHAFT].rotation = turn(dvec3(1.2 * shake(2700.0), 0.0, 1.8 * shake(3400.0)));
    pose[STOCK].rotation = turn(dvec3(5.0 * shake(2000.0), 0.0, -4.0 * shake(2600.0)));
    pose[FLAG].rotation = turn(DVec3::Y * 30.0 * shake(1800.0));
}

fn collapse(tower: &Tower, pose: &mut [Key], now: f64) {
    hurt(pose, now);
    for &Fall { joint, starts, lands, rotation } in &tower.falls {
        let way = lands - tower.joints[joint].rest;
        let (since, lasts) = (now - starts, (2.0 * way.y.abs() / GRAVITY).sqrt().max(0.3));
        let share = (since / lasts).clamp(0.0, 1.0);
        let rebound = ((since - lasts) / 0.22).clamp(0.0, 1.0);
        let hop = -0.16 * way.y * rebound * (1.0 - rebound);
        pose[joint] = Key {
            shift: way * dvec3(share, share * share, share) + DVec3::Y * hop,
            rotation: DQuat::IDENTITY.lerp(rotation, share),
        };
    }
    let broken = ramp(1.0, 1.2, now);
    pose[LIMBS[0]].rotation = turn(dvec3(0.0, 25.0, -22.0) * broken);
    pose[LIMBS[1]].rotation = turn(dvec3(0.0, -10.0, 35.0) * broken);
    pose[STOCK].shift.y = -0.12 * broken;
    pose[STOCK].rotation = turn(dvec3(-14.0, 0.0, 0.0) * broken);
    pose[FLAG].rotation = turn(DVec3::Z * 105.0 * ramp(1.0, 1.5, now));
}

/// Sweeps both arms back by an angle.
fn bend_bow(pose: &mut [Key], degrees: f64) {
    for (limb, side) in LIMBS.into_iter().zip([1.0, -1.0]) {
        pose[limb].rotation = turn(DVec3::Y * side * degrees);
    }
}
