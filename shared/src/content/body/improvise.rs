//! Makes the clips that every character needs and a model may lack, by moving it as a whole.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Body, Clip, ClipUse};
use crate::content::rig::{Animation, Bearing};

/// In seconds.
const BREATH: f32 = 2.4;
const STRIDE: f32 = 0.7;
const FALL: f32 = 0.6;
/// What a waddle's stride matches, in m/s.
const WADDLE_SPEED: f32 = 2.0;

impl Body {
    /// `motion` is told how far through the clip it is, from 0 to 1.
    fn swayed(&self, pose: Animation, motion: impl Fn(f32) -> Bearing) -> ClipUse {
        let seconds = pose.seconds;
        ClipUse::made(pose.with_motion(self.rig.root(), |time| motion(time / seconds)))
    }

    /// A step of its walk looks more alive than the pose that it was modelled in.
    pub(super) fn ensure_idle(&mut self) {
        if self.clips.contains_key(&Clip::Idle) {
            return;
        }
        let gait = self.clips.get(&Clip::Walk).or(self.clips.get(&Clip::Run));
        let pose = gait.map_or(self.rest(), |it| it.motion.clone()).held(BREATH);
        let nod = |share: f32| Quat::from_rotation_x(0.015 * libm::sinf(TAU * share));
        let clip = self.swayed(pose, |share| self.fit.moved(nod(share), Vec3::ZERO));
        self.clips.insert(Clip::Idle, clip);
    }

    /// What is long falls on its side, and what is tall on its back.
    pub(super) fn ensure_death(&mut self) {
        if self.clips.contains_key(&Clip::Dead) {
            return;
        }
        let (low, high) = self.bounds;
        let is_long = high.z - low.z > high.y - low.y;
        let (axis, lift) = if is_long { (Vec3::Z, -low.x) } else { (Vec3::NEG_X, -low.z) };
        let clip = self.swayed(self.held(Clip::Idle, FALL), |share| {
            let angle = FRAC_PI_2 * share * share;
            let rise = Vec3::Y * 0.7 * lift * libm::sinf(angle);
            self.fit.moved(Quat::from_axis_angle(axis, angle), rise)
        });
        self.clips.insert(Clip::Dead, clip);
    }

    /// For a character that moves. A gait of no length is only a pose.
    pub(in crate::content) fn ensure_gait(self: &mut Arc<Body>) {
        let is_pose = |state| self.clips.get(&state).map(|clip| clip.seconds == 0.0);
        let (walk, run) = (is_pose(Clip::Walk), is_pose(Clip::Run));
        if run == Some(true) {
            Arc::make_mut(self).clips.remove(&Clip::Run);
        }
        if walk == Some(false) || (walk.is_none() && run == Some(false)) {
            return;
        }
        let hop = 0.03 * self.bounds.1.y;
        let clip = self.swayed(self.held(Clip::Walk, STRIDE), |share| {
            let sway = libm::sinf(TAU * share);
            let turn = Quat::from_rotation_x(0.06) * Quat::from_rotation_z(0.07 * sway);
            self.fit.moved(turn, Vec3::Y * hop * sway.abs())
        });
        Arc::make_mut(self).clips.insert(Clip::Walk, ClipUse { speed: WADDLE_SPEED, ..clip });
    }
}
