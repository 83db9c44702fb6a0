//! Where a weapon and the left hand are through a reload or a swing.
//!
//! Places are as the eyes have them, in metres: X is right, Y is up and -Z is ahead.

use std::ops::Add;

use bevy::prelude::*;
use ravelin_shared::content::{Body, Hold};

use crate::convert::ToBevy;

/// As shares of a reload: the old rounds come out, the new go in, and the gun is cocked.
pub const RELOAD_BEATS: [f32; 3] = [0.16, 0.6, 0.82];

/// Of the grip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub place: Vec3,
    /// Radians up, to the left, and anticlockwise.
    pub turn: Vec3,
}

pub const fn pose(place: [f32; 3], turn: [f32; 3]) -> Pose {
    Pose { place: Vec3::from_array(place), turn: Vec3::from_array(turn) }
}

pub const GUN: Pose = pose([0.2, -0.235, -0.44], [0.02, 0.03, 0.0]);
pub const BLADE: Pose = pose([0.32, -0.27, -0.54], [-0.55, 0.0, -0.08]);
/// These are added to one of those.
pub const STOWED: Pose = pose([0.02, -0.3, 0.1], [-0.75, 0.25, 0.0]);
pub const SPRINTING: Pose = pose([-0.02, -0.03, 0.03], [-0.16, 0.5, 0.2]);
pub const RECOIL: Pose = pose([0.003, 0.004, 0.04], [0.04, 0.0, -0.012]);

impl Add for Pose {
    type Output = Pose;

    fn add(self, other: Pose) -> Pose {
        Pose { place: self.place + other.place, turn: self.turn + other.turn }
    }
}

impl Pose {
    pub fn times(self, factor: f32) -> Pose {
        Pose { place: self.place * factor, turn: self.turn * factor }
    }

    /// For a model that faces +Z.
    pub fn transform(self) -> Transform {
        let Vec3 { x, y, z } = self.turn;
        let turn = Quat::from_rotation_y(y) * Quat::from_rotation_z(z) * Quat::from_rotation_x(x);
        Transform::from_translation(self.place)
            .with_rotation(turn * Body::MODEL_TO_CHARACTER.to_bevy())
    }
}

/// Eases from key to key. Each has its time first, and they are in order.
fn keyed(keys: &[(f32, Pose)], time: f32) -> Pose {
    let Some(&[(start, from), (end, to)]) = keys.windows(2).find(|pair| time < pair[1].0) else {
        return keys[keys.len() - 1].1;
    };
    let share = EaseFunction::SmoothStep.sample_clamped((time - start) / (end - start));
    from.times(1.0 - share) + to.times(share)
}

/// What is added to a gun's pose: it is brought in and turned over, and jerks at each beat.
pub fn reload(share: f32) -> Pose {
    let [out, home, cock] = RELOAD_BEATS;
    let turned = pose([-0.04, 0.07, -0.04], [0.3, 0.42, -0.55]);
    let level = pose([-0.03, 0.03, -0.02], [0.14, 0.22, 0.2]);
    let jerk = |rise: f32| pose([0.0, rise, 0.0], [rise * 3.0, 0.0, rise * 3.0]);
    let keys = [
        (0.0, Pose::default()),
        (out, turned),
        (out + 0.07, turned + jerk(-0.022)),
        (0.42, turned + jerk(0.006)),
        (home, turned + jerk(-0.006)),
        (home + 0.04, turned + jerk(0.03)),
        (cock, level),
        (cock + 0.05, level + pose([0.0, 0.0, 0.045], [0.05, 0.0, 0.0])),
        (1.0, Pose::default()),
    ];
    keyed(&keys, share)
}

/// Where the left hand is in the gun's model, and whether it holds the refill.
pub fn reloading_hand(hold: &Hold, share: f32) -> (Vec3, bool) {
    let [out, home, cock] = RELOAD_BEATS;
    let at = |place: Vec3| Pose { place, ..default() };
    let (support, breech) = (hold.support.to_bevy(), hold.breech.to_bevy());
    let pouch = breech + Vec3::new(0.02, -0.5, -0.2);
    let keys = [
        (0.0, at(support)),
        (out, at(breech)),
        (0.35, at(pouch)),
        (0.39, at(pouch)),
        (home - 0.05, at(breech - Vec3::Y * 0.08)),
        (home + 0.02, at(breech)),
        (cock, at(support + Vec3::Z * 0.02)),
        (cock + 0.05, at(support - Vec3::Z * 0.1)),
        (1.0, at(support)),
    ];
    (keyed(&keys, share).place, (out..home + 0.02).contains(&share))
}

/// A blade so many seconds into a swing. It is raised until it starts to hurt and cuts until it
/// stops, as the server's does, but across the view: one that points straight ahead hardly shows.
/// It begins `from` wherever the last swing has got to.
pub fn swing(from: Pose, age: f32, (starts, stops): (f32, f32)) -> Pose {
    let raised = pose([0.3, -0.14, -0.6], [-0.15, -0.2, -0.45]);
    let keys = [
        (0.0, from),
        (starts * 0.6, raised),
        (starts * 0.92, raised + pose([0.02, 0.03, 0.02], [0.1, 0.0, -0.12])),
        (stops, pose([-0.2, -0.24, -0.58], [-0.3, 0.0, 1.85])),
        (stops + 0.3, BLADE),
    ];
    // The arm is longest in the middle of the cut, where the blade leans out towards its victim.
    let reach = (((age - starts * 0.92) / (stops - starts * 0.92)).clamp(0.0, 1.0)
        * std::f32::consts::PI)
        .sin();
    keyed(&keys, age) + pose([0.0, 0.0, -0.12], [-0.4, 0.0, 0.0]).times(reach)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reload_starts_and_ends_at_rest_and_takes_the_hand_out_of_view() {
        let hold = Hold::default();
        let hand = |share| (GUN + reload(share)).transform() * reloading_hand(&hold, share).0;

        assert_eq!([reload(0.0), reload(1.0)], [Pose::default(); 2]);
        assert_eq!(hand(0.0), hand(1.0));
        assert!(hand(0.37).y / hand(0.37).z > 0.7, "{}", hand(0.37));
    }

    #[test]
    fn a_blade_crosses_the_middle_of_the_view_while_it_hurts() {
        let side = |age| (swing(BLADE, age, (0.45, 0.68)).transform() * Vec3::Y * 0.8).x;

        assert!(side(0.45) > 0.0 && side(0.68) < 0.0);
        assert!(swing(BLADE, 2.0, (0.45, 0.68)).place.distance(BLADE.place) < 1e-5);
    }
}
