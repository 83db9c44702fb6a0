//! `bodies/*.ron`: a rigged model, its sockets, and the clip that it plays in each state.

mod blow;
mod file;
mod fit;
mod improvise;
mod timing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use blow::{Blow, frame};
pub(super) use file::{BodyChoice, Placing, upright};
pub(super) use fit::{RiggedBody, choose, load, unscaled};
use glam::{Affine3A, Quat, Vec3};
use serde::Deserialize;
pub(super) use timing::drift;

use super::rig::{Animation, Bearing, Piece, Rig};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum Clip {
    Idle,
    Walk,
    Run,
    Crouch,
    Jump,
    Swim,
    Sit,
    Aim,
    Swing,
    Strike,
    Throw,
    Taunt,
    Hurt,
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum ClipEvent {
    /// The blade starts to hurt.
    Swing,
    /// The blade stops hurting.
    Rest,
    /// The bullet leaves the hand.
    Release,
}

#[derive(Clone, Debug)]
pub struct ClipUse {
    /// The animation's name in the model, or [`ClipUse::MADE`].
    pub name: String,
    /// The speed that its stride matches, in m/s.
    pub speed: f32,
    /// In seconds from the start.
    pub events: BTreeMap<ClipEvent, f32>,
    pub seconds: f32,
    /// In the body's space.
    pub motion: Animation,
}

impl ClipUse {
    /// The name of a clip that the game has made, since the model has none.
    pub const MADE: &str = "made up";

    fn made(motion: Animation) -> ClipUse {
        let (name, events) = (ClipUse::MADE.into(), BTreeMap::new());
        ClipUse { name, speed: 0.0, events, seconds: motion.seconds, motion }
    }
}

#[derive(Clone, Debug)]
pub struct Socket {
    pub node: usize,
    /// Where it is, seen from its bone. It undoes the bone's scale, so what it holds is in metres.
    pub place: Affine3A,
}

/// Its space is in metres, with the feet at the origin and the front towards +Z.
#[derive(Clone, Debug)]
pub struct Body {
    pub model: String,
    pub rig: Arc<Rig>,
    /// The node from which a clip can play over locomotion.
    pub spine: usize,
    pub sockets: BTreeMap<String, Socket>,
    /// It always has [`Clip::Idle`] and [`Clip::Dead`].
    pub clips: BTreeMap<Clip, ClipUse>,
    /// The corners of the box round it as it stands idle.
    pub bounds: (Vec3, Vec3),
    /// Takes the model into the body's space.
    fit: Bearing,
    hidden: BTreeSet<usize>,
}

impl Body {
    /// glTF models face +Z, and a character with yaw 0 faces -Z.
    pub const MODEL_TO_CHARACTER: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);

    /// The meshes that are drawn.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.rig.shown(&self.hidden)
    }

    /// The model as it is when no clip plays, in the body's space.
    pub fn rest(&self) -> Animation {
        self.fitted(Animation::default())
    }

    /// Where a socket is in the body's space, `seconds` into a clip.
    pub fn socket_at(&self, socket: &Socket, clip: &Animation, seconds: f32) -> Affine3A {
        self.rig.bone_at(socket.node, clip, seconds) * socket.place
    }

    fn fitted(&self, clip: Animation) -> Animation {
        if self.fit == Bearing::IDENTITY {
            clip
        } else {
            clip.with_still(self.rig.root(), self.fit)
        }
    }

    /// The first pose of a state's clip, or else of the idle one, held for so many seconds.
    fn held(&self, state: Clip, seconds: f32) -> Animation {
        self.clips.get(&state).unwrap_or(&self.clips[&Clip::Idle]).motion.held(seconds)
    }
}
