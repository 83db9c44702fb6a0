//! The players' tower: a round stone shaft, a timber gallery and a bolt thrower.
//!
//! The game turns the whole model to aim, so all below the thrower repeats every 60 degrees.
//! Each piece that falls when the tower dies has a joint of its own.

mod clips;
mod thrower;
mod walls;

use glam::{DQuat, DVec3, dvec3};

use super::rig::Joint;
use super::rigged::Rigged;
use super::sheet;
use crate::mesh::Mesh;

const BASE: usize = 0;
const SHAFT: usize = 1;
const TURRET: usize = 2;
const STOCK: usize = 3;
/// The bow's arms, at +X and at -X.
const LIMBS: [usize; 2] = [4, 5];
const NOCK: usize = 6;
const BOLT: usize = 7;
const WINCH: usize = 8;
const FLAG: usize = 9;

/// Name, parent and resting place of the joints above, in order.
const FRAME: [(&str, Option<usize>, DVec3); 10] = [
    ("base", None, DVec3::ZERO),
    ("shaft", Some(BASE), dvec3(0.0, 0.3, 0.0)),
    ("turret", Some(SHAFT), dvec3(0.0, 2.8, 0.0)),
    ("stock", Some(TURRET), dvec3(0.0, 3.85, 0.0)),
    ("limb.l", Some(STOCK), dvec3(0.27, 4.0, 0.55)),
    ("limb.r", Some(STOCK), dvec3(-0.27, 4.0, 0.55)),
    ("nock", Some(STOCK), dvec3(0.0, 4.0, 0.0)),
    ("bolt", Some(STOCK), dvec3(0.0, 4.0, 0.0)),
    ("winch", Some(STOCK), dvec3(0.0, 3.87, -0.72)),
    ("flag", Some(STOCK), dvec3(0.0, 3.9, -0.9)),
];

/// How a child of the shaft comes down.
struct Fall {
    joint: usize,
    /// In seconds after the tower dies.
    starts: f64,
    /// Where the joint comes to lie, in model space.
    lands: DVec3,
    rotation: DQuat,
}

struct Tower {
    joints: Vec<Joint<String>>,
    mesh: Mesh,
    falls: Vec<Fall>,
}

impl Tower {
    fn new() -> Self {
        let joints = FRAME.map(|(name, parent, rest)| Joint { name: name.into(), parent, rest });
        let mut tower = Self { joints: joints.into(), mesh: Mesh::default(), falls: Vec::new() };
        walls::build(&mut tower);
        thrower::build(&mut tower);
        tower
    }

    fn fix(&mut self, joint: usize, part: Mesh) {
        self.mesh.add(part.edited(|vertex| vertex.joints = [joint as u8, 0]));
    }

    /// Adds a part that falls by itself, tumbling about `centre`, and returns its joint.
    fn loose(&mut self, kind: &str, centre: DVec3, part: Mesh) -> usize {
        let joint = self.joints.len();
        let name = format!("{kind}.{joint}");
        self.joints.push(Joint { name, parent: Some(SHAFT), rest: centre });
        self.fix(joint, part);
        joint
    }
}

pub fn model() -> Vec<u8> {
    let tower = Tower::new();
    let mut file = Rigged::new("tower", &tower.mesh.clone().shaded(), &tower.joints);
    // Every clip drives every joint, so that a tower that is built again stands whole.
    for clip in clips::all(&tower) {
        let keys = |joint: usize| clip.frames.iter().map(move |pose| pose[joint]);
        let moves = tower.joints.iter().enumerate().map(|(index, joint)| {
            (index, keys(index).map(|key| joint.offset(&tower.joints) + key.shift).collect())
        });
        let turns = (0..tower.joints.len()).map(|it| keys(it).map(|key| key.rotation).collect());
        file.animate(&clip, moves.collect(), turns.collect());
    }
    file.finish()
}

/// The body file for the tower stored at `model`.
pub fn body(model: &str) -> String {
    let tower = Tower::new();
    let muzzle = ("muzzle", STOCK, dvec3(0.0, 0.15, 1.2), DVec3::ZERO);
    sheet::write(model, &tower.joints, TURRET, &[muzzle], &clips::all(&tower))
}
