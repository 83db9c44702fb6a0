//! What a puppet is doing: a few clips for each half of its body, and where it aims.

use bevy::prelude::*;
use ravelin_shared::content::Clip;

/// A clip that has less weight than this is dropped.
const FAINT: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub clip: Clip,
    pub seconds: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub legs: Blend,
    /// From the body's `upper_body` bone up.
    pub torso: Blend,
    /// How far the torso tips back, in radians.
    pub pitch: f32,
    /// How far the legs turn to the left under the torso, in radians.
    pub twist: f32,
    /// It must be what the server has, and not merely look like it.
    pub is_exact: bool,
}

impl Pose {
    /// The whole body, `seconds` into a clip. A body that lacks the clip is idle.
    pub fn at(clip: Clip, seconds: f32) -> Pose {
        let only = Blend { layers: [(Cue { clip, seconds }, 1.0); 3], count: 1 };
        Pose { legs: only, torso: only, pitch: 0.0, twist: 0.0, is_exact: false }
    }

    /// Whether both halves do the same, and neither is turned.
    #[inline]
    pub(super) fn is_whole(&self) -> bool {
        self.pitch == 0.0 && self.twist == 0.0 && self.legs == self.torso
    }
}

impl Default for Pose {
    fn default() -> Pose {
        Pose::at(Clip::Idle, 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Blend {
    layers: [(Cue, f32); 3],
    count: usize,
}

impl Blend {
    /// Cues with their weights, which add up to 1. The latest is first.
    #[inline]
    pub fn layers(&self) -> &[(Cue, f32)] {
        &self.layers[..self.count]
    }

    /// Hands `share` of the weight to `cue`. The clips that give way stay at their last pose.
    #[inline]
    pub fn give(&mut self, cue: Cue, share: f32) {
        let before = *self;
        (self.layers[0], self.count) = ((cue, 1.0), 1);
        for &(other, weight) in before.layers() {
            let weight = weight * (1.0 - share);
            if other.clip != cue.clip && weight > FAINT && self.count < self.layers.len() {
                self.layers[self.count] = (other, weight);
                self.layers[0].1 -= weight;
                self.count += 1;
            }
        }
    }
}

impl PartialEq for Blend {
    #[inline]
    fn eq(&self, other: &Blend) -> bool {
        self.layers() == other.layers()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cue(clip: Clip) -> Cue {
        Cue { clip, seconds: 0.25 }
    }

    #[test]
    fn a_clip_gives_way_by_degrees_and_then_goes() {
        let mut blend = Pose::at(Clip::Walk, 0.25).legs;

        blend.give(cue(Clip::Run), 0.25);
        assert_eq!(blend.layers(), [(cue(Clip::Run), 0.25), (cue(Clip::Walk), 0.75)]);

        (0..20).for_each(|_| blend.give(cue(Clip::Run), 0.25));
        assert_eq!(blend.layers(), [(cue(Clip::Run), 1.0)]);
    }

    #[test]
    fn weights_add_up_however_quickly_clips_change() {
        let mut blend = Pose::default().legs;
        for clip in [Clip::Walk, Clip::Hurt, Clip::Run, Clip::Walk, Clip::Dead] {
            blend.give(cue(clip), 0.2);

            assert_eq!(blend.layers()[0].0.clip, clip);
            assert!((blend.layers().iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-6);
        }
    }
}
