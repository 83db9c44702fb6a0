//! A pose says where the hands and feet go. Inverse kinematics finds the joints' rotations.

use glam::{DMat3, DQuat, DVec3, FloatExt, dvec3};

use super::rig::*;
use crate::math::{sin, turn};

/// Angles are as [`turn`] takes them.
#[derive(Clone, Copy)]
pub struct Pose {
    pub hips: DVec3,
    /// The hips' angles. Clips leave them level while a figure is on its feet, so that the
    /// upper body of one clip can ride on the legs of another.
    pub tilt: DVec3,
    /// The chest's angles, from the hips.
    pub torso: DVec3,
    /// The head's angles, from the hips.
    pub head: DVec3,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
    /// How far a cape or a tail flies out behind, and how far to the side.
    pub trail: DVec3,
}

#[derive(Clone, Copy)]
pub struct Arm {
    /// From shoulder to wrist, on the model's axes.
    pub reach: DVec3,
    /// The way that the elbow points, on the model's axes.
    pub elbow: DVec3,
    /// The hand's angles in model space. A held blade is level at pitch 0 and upright at -90.
    pub hand: DVec3,
    /// At 0 the hand follows the forearm, and at 1 it takes the angles in `hand`.
    pub steer: f64,
}

#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: DVec3,
    /// Positive points the toes down.
    pub pitch: f64,
}

impl Pose {
    pub fn standing() -> Self {
        let zero = DVec3::ZERO;
        Self {
            hips: zero,
            tilt: zero,
            torso: zero,
            head: zero,
            trail: zero,
            arms: [Arm { reach: zero, elbow: zero, hand: zero, steer: 0.0 }; 2],
            feet: [Foot { ankle: zero, pitch: 0.0 }; 2],
        }
        .hips(0.0, 0.93, 0.0)
        .torso(3.0, 0.0, 0.0)
        .arms(0.07, -0.5, 0.09)
        .foot(LEFT, [0.15, 0.0, 0.07], 0.0)
        .foot(RIGHT, [0.15, 0.0, -0.07], 0.0)
    }

    pub fn hips(self, x: f64, y: f64, z: f64) -> Self {
        Self { hips: dvec3(x, y, z), ..self }
    }

    pub fn tilt(self, pitch: f64) -> Self {
        Self { tilt: DVec3::X * pitch, ..self }
    }

    pub fn torso(self, pitch: f64, twist: f64, roll: f64) -> Self {
        Self { torso: dvec3(pitch, twist, roll), ..self }
    }

    pub fn head(self, pitch: f64, twist: f64, roll: f64) -> Self {
        Self { head: dvec3(pitch, twist, roll), ..self }
    }

    pub fn trail(self, lift: f64, wag: f64) -> Self {
        Self { trail: dvec3(lift, wag, 0.0), ..self }
    }

    /// Holds a hand at these angles, wherever its arm goes.
    pub fn wrist(mut self, side: usize, angles: [f64; 3]) -> Self {
        self.arms[side] = Arm { hand: angles.into(), steer: 1.0, ..self.arms[side] };
        self
    }

    /// Puts a wrist outward, up and forward from its shoulder.
    pub fn arm(mut self, side: usize, out: f64, up: f64, forward: f64) -> Self {
        let reach = dvec3(out * OUTWARD[side], up, forward);
        // The elbow trails a low hand, hangs under a level one and leads a raised one.
        let elbow = dvec3(0.3 * OUTWARD[side], -forward, up);
        self.arms[side] = Arm { reach, elbow, ..self.arms[side] };
        self
    }

    pub fn arms(self, out: f64, up: f64, forward: f64) -> Self {
        self.arm(LEFT, out, up, forward).arm(RIGHT, out, up, forward)
    }

    /// Puts the middle of a fist at a point in model space. Set the hips and torso first.
    pub fn fist(mut self, side: usize, point: [f64; 3], angles: [f64; 3]) -> Self {
        let hand = DVec3::from(angles);
        let reach = DVec3::from(point) - turn(hand) * PALM - self.shoulder(side);
        self.arms[side] = Arm { hand, steer: 1.0, ..self.arms[side] };
        self.arm(side, reach.x * OUTWARD[side], reach.y, reach.z)
    }

    /// Puts a foot outward, up and forward from the origin, raised to keep its sole above that.
    pub fn foot(mut self, side: usize, [out, up, forward]: [f64; 3], pitch: f64) -> Self {
        let clearance = (0.16 * sin(pitch)).max(-0.03 * sin(pitch));
        let ankle = dvec3(out * OUTWARD[side], ANKLE + up + clearance, forward);
        self.feet[side] = Foot { ankle, pitch };
        self
    }

    pub fn lerp(&self, to: &Self, t: f64) -> Self {
        let arm = |from: Arm, to: Arm| Arm {
            reach: from.reach.lerp(to.reach, t),
            elbow: from.elbow.lerp(to.elbow, t),
            hand: from.hand.lerp(to.hand, t),
            steer: from.steer.lerp(to.steer, t),
        };
        let foot = |from: Foot, to: Foot| Foot {
            ankle: from.ankle.lerp(to.ankle, t),
            pitch: from.pitch.lerp(to.pitch, t),
        };
        Self {
            hips: self.hips.lerp(to.hips, t),
            tilt: self.tilt.lerp(to.tilt, t),
            torso: self.torso.lerp(to.torso, t),
            head: self.head.lerp(to.head, t),
            trail: self.trail.lerp(to.trail, t),
            arms: [LEFT, RIGHT].map(|side| arm(self.arms[side], to.arms[side])),
            feet: [LEFT, RIGHT].map(|side| foot(self.feet[side], to.feet[side])),
        }
    }

    /// Each joint's rotation from its parent.
    pub fn solve(&self) -> [DQuat; JOINTS.len()] {
        let mut model = [DQuat::IDENTITY; JOINTS.len()];
        [model[HIPS], model[SPINE], model[CHEST]] = self.trunk();
        model[HEAD] = model[HIPS] * turn(self.head);
        // Both lag behind a twist of the shoulders, and a cape hangs from a back that is arched.
        let wag = self.trail.y - 0.4 * self.torso.y;
        model[TAIL] = model[HIPS] * turn(dvec3(self.trail.x, wag, 0.0));
        let lift = 0.6 * self.trail.x - 0.35 * self.torso.x.clamp(-30.0, 20.0);
        model[CAPE] = model[CHEST] * turn(dvec3(lift, 0.0, 0.25 * wag));
        for side in [LEFT, RIGHT] {
            let (arm, [upper, fore, hand]) = (self.arms[side], ARMS[side]);
            [model[upper], model[fore]] = bend(ARMS[side], arm.reach, arm.elbow, -1.0);
            model[hand] = model[fore].lerp(turn(arm.hand), arm.steer);

            let (step, [thigh, shin, foot]) = (self.feet[side], LEGS[side]);
            let reach = step.ankle - self.hips - model[HIPS] * offset(thigh);
            let knee = DVec3::NEG_X.cross(reach) + DVec3::X * 0.12 * OUTWARD[side];
            [model[thigh], model[shin]] = bend(LEGS[side], reach, knee, 1.0);
            model[foot] = turn(dvec3(step.pitch, 6.0 * OUTWARD[side], 0.0));
        }
        std::array::from_fn(|index| match JOINTS[index].parent {
            Some(parent) => (model[parent].inverse() * model[index]).normalize(),
            None => model[index],
        })
    }

    /// The rotations of hips, spine and chest in model space.
    fn trunk(&self) -> [DQuat; 3] {
        [0.0, 0.65, 1.0].map(|share| turn(self.tilt) * turn(self.torso * share))
    }

    fn shoulder(&self, side: usize) -> DVec3 {
        let [hips, spine, chest] = self.trunk();
        self.hips + hips * offset(SPINE) + spine * offset(CHEST) + chest * offset(ARMS[side][0])
    }
}

/// The model-space rotations of a limb's two bones that bring its end nearest to `reach`, with
/// the middle joint toward `pole`. At rest that joint points along Z times `facing`.
fn bend(limb: [usize; 3], reach: DVec3, pole: DVec3, facing: f64) -> [DQuat; 2] {
    let (upper, lower) = (offset(limb[1]).length(), offset(limb[2]).length());
    let distance = reach.length().clamp(0.1, upper + lower - 1e-3);
    let along = reach.normalize();
    let aside = pole.reject_from_normalized(along).normalize();
    let run = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
    let middle = along * run + aside * (upper * upper - run * run).sqrt();
    let hinge = aside.cross(along) * facing;
    [middle, along * distance - middle].map(|bone| {
        let up = -bone.normalize();
        DQuat::from_mat3(&DMat3::from_cols(hinge, up, hinge.cross(up)))
    })
}
