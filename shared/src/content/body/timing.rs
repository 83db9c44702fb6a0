//! Reads from a clip's motion what its definition leaves out: when a blow falls, and how far it walks.

use glam::{Quat, Vec3};

use super::file::events_of;
use super::{Body, Clip, ClipEvent, ClipUse, Socket};
use crate::content::rig::{Animation, Rig, median_of};

/// A clip that ends further than this from where it began, in metres, travels.
const TRAVEL: f32 = 0.15;
/// A blow lasts while its tip keeps this share of its best speed.
const SLACK: f32 = 0.2;
/// In seconds: between samples, the least that a blow lasts, and the most of a clip that is searched.
const STEP: f32 = 1.0 / 60.0;
const LEAST_BLOW: f32 = 0.1;
const SEARCHED: f32 = 10.0;

/// How far a clip carries the whole skeleton over the ground. A limb's motion does not count.
pub fn drift(rig: &Rig, clip: &Animation) -> Vec3 {
    let [first, last] = [0.0, clip.seconds].map(|seconds| rig.pose(clip, seconds));
    let moves = rig.joints.iter().map(|it| last[it.node].translation - first[it.node].translation);
    median_of(moves.map(Vec3::from).collect()).with_y(0.0)
}

impl Body {
    /// Takes the travel out of a clip, since it is the server that moves a character.
    pub(super) fn keep_in_place(&self, state: Clip, clip: &mut ClipUse) {
        let (travel, seconds) = (drift(&self.rig, &clip.motion), clip.seconds);
        if state == Clip::Dead || !(TRAVEL..f32::MAX).contains(&travel.length()) {
            return;
        }
        let back = |time: f32| self.fit.moved(Quat::IDENTITY, -travel * time / seconds);
        clip.motion = clip.motion.clone().with_motion(self.rig.root(), back);
        if clip.speed == 0.0 && [Clip::Walk, Clip::Run, Clip::Crouch, Clip::Swim].contains(&state) {
            clip.speed = travel.length() / seconds;
        }
    }

    /// Adds the events that a clip lacks, round the fastest motion of `tip` in front of the body.
    pub(super) fn find_events(&self, state: Clip, clip: &mut ClipUse, socket: &Socket, tip: Vec3) {
        let count = (clip.seconds.min(SEARCHED) / STEP) as usize;
        let tip_at =
            |nth| self.socket_at(socket, &clip.motion, nth as f32 * STEP).transform_point3(tip);
        let path: Vec<Vec3> = (0..=count.max(1)).map(tip_at).collect();
        let steps: Vec<Vec3> = path.array_windows().map(|[from, to]| *to - *from).collect();
        // Drawing back and raising can be as quick as the blow.
        let force = |nth: usize| {
            let is_recoil = steps[nth].normalize_or_zero().dot(Vec3::new(0.0, 1.0, -1.0)) > 0.6;
            let share = if is_recoil { 0.3 } else { 1.0 };
            share * steps[nth].length() * path[nth].z.max(0.05).powi(2)
        };
        let peak = (0..steps.len()).max_by(|a, b| force(*a).total_cmp(&force(*b))).unwrap_or(0);
        let goes_on = |nth: usize, beside: usize| {
            steps[nth].length() > SLACK * steps[peak].length()
                && steps[nth].dot(steps[beside]) > 0.0
        };
        let first = (0..peak).rev().take_while(|nth| goes_on(*nth, nth + 1)).last().unwrap_or(peak);
        let last = (peak + 1..steps.len()).take_while(|nth| goes_on(*nth, nth - 1)).last();
        let (start, end) = (first as f32 * STEP, (last.unwrap_or(peak) + 1) as f32 * STEP);

        let given = |event| clip.events.get(&event).copied();
        let latest = given(ClipEvent::Rest).map_or(start, |rest| (rest - LEAST_BLOW).max(0.0));
        let start = given(ClipEvent::Swing).unwrap_or(start.min(latest));
        for event in events_of(state) {
            let found = match event {
                ClipEvent::Swing => start,
                ClipEvent::Rest => end.max(start + LEAST_BLOW),
                ClipEvent::Release => peak as f32 * STEP,
            };
            clip.events.entry(*event).or_insert(found.min(clip.seconds));
        }
    }
}
