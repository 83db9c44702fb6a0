//! Finds joint matrices for a pose, in the cheapest way that looks right at its distance.

use glam::Affine3A;

use super::pose::{Blend, Cue, Pose};
use super::skeleton::{Between, Rows, Skeleton};

/// What the shader's buffer of joints holds: the baked frames, and then this frame's fresh ones.
pub struct Frames {
    baked: Vec<Rows>,
    fresh: Vec<Rows>,
    places: Vec<Affine3A>,
}

impl Frames {
    /// Of fresh matrices. When there is no more room, puppets make do with baked frames.
    pub const MAX_FRESH: usize = 1 << 16;

    pub fn new(baked: Vec<Rows>) -> Frames {
        Frames { baked, fresh: Vec::new(), places: Vec::new() }
    }

    pub fn begin(&mut self) {
        self.fresh.clear();
    }

    /// With where they go in the buffer.
    pub fn fresh(&self) -> (usize, &[Rows]) {
        (self.baked.len(), &self.fresh)
    }

    #[inline]
    pub fn find(&mut self, skeleton: &Skeleton, pose: &Pose, is_near: bool) -> Between {
        let (is_whole, ([latest, before], share)) = (pose.is_whole(), ends(&pose.legs));
        let has_room = self.fresh.len() + 2 * skeleton.joint_count() <= Frames::MAX_FRESH;
        let only = |from| Between { from, to: from, share: 0.0 };
        if is_near && has_room && (!is_whole || pose.is_exact || share < 1.0) {
            let from = self.next();
            skeleton.write(pose, &mut self.places, &mut self.fresh);
            only(from)
        } else if has_room && !is_whole {
            let (torso, torso_share) = ends(&pose.torso);
            let (to, share) =
                (self.stitch(skeleton, [latest, torso[0]], pose), share.min(torso_share));
            if share == 1.0 {
                return only(to);
            }
            Between { from: self.stitch(skeleton, [before, torso[1]], pose), to, share }
        } else if share < 1.0 {
            Between { from: skeleton.nearest(before), to: skeleton.nearest(latest), share }
        } else if is_near {
            skeleton.around(latest)
        } else {
            only(skeleton.nearest(latest))
        }
    }

    fn next(&self) -> u32 {
        (self.baked.len() + self.fresh.len()) as u32
    }

    fn stitch(&mut self, skeleton: &Skeleton, halves: [Cue; 2], pose: &Pose) -> u32 {
        let start = self.next();
        let halves = halves.map(|cue| &self.baked[skeleton.nearest(cue) as usize..]);
        skeleton.stitch(halves, pose, &mut self.fresh);
        start
    }
}

/// The latest cue and the one that gives way to it, and the weight of the latest.
#[inline]
fn ends(blend: &Blend) -> ([Cue; 2], f32) {
    let layers = blend.layers();
    ([layers[0].0, layers.get(1).unwrap_or(&layers[0]).0], layers[0].1)
}
