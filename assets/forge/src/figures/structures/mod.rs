//! What a siege is fought over: the keep, the horde's gate and its totems. They never move or
//! turn. Each shakes when it is hurt, and comes down in a few large pieces.

mod gate;
mod keep;
mod totem;

use glam::{DQuat, DVec3, dvec3};

pub use self::gate::gate;
pub use self::keep::keep;
pub use self::totem::totem;
use super::clip::Clip;
use super::rig::Joint;
use super::rigged::Rigged;
use super::sheet;
use crate::math::{ramp, sin, turn};
use crate::mesh::Mesh;

/// The footing, which stays still, and all that stands on it.
const BASE: usize = 0;
const BODY: usize = 1;
/// In m/s².
const GRAVITY: f64 = 11.0;
/// In seconds.
const IDLE: f64 = 3.0;
const HURT: f64 = 0.4;
const DEAD: f64 = 2.4;

/// How a joint differs from its rest: a shift and a rotation.
type Key = (DVec3, DQuat);

/// What a joint does of itself.
enum Habit {
    /// Swings by up to these angles about X, Y and Z, twice in the idle clip.
    Sways(DVec3),
    /// Turns by these angles in the idle clip, and must look the same after it.
    Spins(DVec3),
    /// `starts` seconds after death it drops to `lands`, in model space.
    Falls { starts: f64, lands: DVec3, rotation: DQuat },
}

pub struct Structure {
    name: &'static str,
    /// How far a blow tilts it, in degrees.
    shudder: f64,
    joints: Vec<Joint<String>>,
    habits: Vec<(usize, Habit)>,
    mesh: Mesh,
}

impl Structure {
    fn new(name: &'static str, shudder: f64) -> Self {
        let joints = [("base", None), ("body", Some(BASE))].map(|(name, parent)| Joint {
            name: name.into(),
            parent,
            rest: DVec3::ZERO,
        });
        Self { name, shudder, joints: joints.into(), habits: Vec::new(), mesh: Mesh::default() }
    }

    fn fix(&mut self, joint: usize, part: Mesh) {
        self.mesh.add(part.edited(|vertex| vertex.joints = [joint as u8, 0]));
    }

    /// Adds a part on a joint of its own, which it returns.
    fn hang(&mut self, kind: &str, parent: usize, rest: DVec3, part: Mesh, habit: Habit) -> usize {
        let joint = self.joints.len();
        self.joints.push(Joint { name: format!("{kind}.{joint}"), parent: Some(parent), rest });
        self.habits.push((joint, habit));
        self.fix(joint, part);
        joint
    }

    pub fn model(&self) -> Vec<u8> {
        let mut file = Rigged::new(self.name, &self.mesh.clone().shaded(), &self.joints);
        // Every clip drives every joint, so that it stands whole again in the next match.
        for clip in self.clips() {
            let keys = |joint: usize| clip.frames.iter().map(move |pose| pose[joint]);
            let moves = self.joints.iter().enumerate().map(|(index, joint)| {
                (index, keys(index).map(|key| joint.offset(&self.joints) + key.0).collect())
            });
            let turns = (0..self.joints.len()).map(|it| keys(it).map(|key| key.1).collect());
            file.animate(&clip, moves.collect(), turns.collect());
        }
        file.finish()
    }

    pub fn body(&self) -> String {
        sheet::write(&format!("models/{}.glb", self.name), &self.joints, BODY, &[], &self.clips())
    }

    fn clips(&self) -> [Clip<Vec<Key>>; 3] {
        let clip = |name, seconds: f64, act: fn(&Self, &mut [Key], f64)| {
            Clip::sampled(name, seconds, |share| {
                let mut pose = vec![Key::default(); self.joints.len()];
                act(self, &mut pose, share * seconds);
                pose
            })
        };
        [
            clip("idle", IDLE, Self::idle),
            clip("hurt", HURT, Self::hurt),
            clip("dead", DEAD, Self::collapse),
        ]
    }

    fn idle(&self, pose: &mut [Key], now: f64) {
        for (joint, habit) in &self.habits {
            match *habit {
                Habit::Sways(angles) => pose[*joint].1 = turn(angles * sin(720.0 * now / IDLE)),
                Habit::Spins(angles) => pose[*joint].1 = turn(angles * now / IDLE),
                Habit::Falls { .. } => {}
            }
        }
    }

    fn hurt(&self, pose: &mut [Key], now: f64) {
        let shake = |rate: f64| sin(rate * now) * ramp(HURT, 0.0, now);
        pose[BODY].1 = turn(dvec3(0.7 * shake(2700.0), 0.0, shake(3400.0)) * self.shudder);
    }

    fn collapse(&self, pose: &mut [Key], now: f64) {
        self.hurt(pose, now);
        for (joint, habit) in &self.habits {
            let Habit::Falls { starts, lands, rotation } = *habit else { continue };
            let way = lands - self.joints[*joint].rest;
            let (since, lasts) = (now - starts, (2.0 * way.y.abs() / GRAVITY).sqrt().max(0.3));
            let share = (since / lasts).clamp(0.0, 1.0);
            let rebound = ((since - lasts) / 0.25).clamp(0.0, 1.0);
            let hop = -0.1 * way.y * rebound * (1.0 - rebound);
            let shift = way * dvec3(share, share * share, share) + DVec3::Y * hop;
            pose[*joint] = (shift, DQuat::IDENTITY.lerp(rotation, share));
        }
    }
}

/// Drops to `lands`, and turns by `angles` on the way.
fn falls(starts: f64, lands: [f64; 3], angles: [f64; 3]) -> Habit {
    Habit::Falls { starts, lands: lands.into(), rotation: turn(angles.into()) }
}
