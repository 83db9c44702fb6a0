//! Writes a body file, which names a figure's sockets and clips for the game.

use glam::{DQuat, DVec3, dvec3};

use super::clip::Clip;
use super::rig::{ARMS, CHEST, HEAD, HIPS, JOINTS, Joint, LEFT, PALM, RIGHT};
use crate::math::turn;
use crate::mesh::Mesh;

/// Turns an item's +Y out of the top of the fist, and its +Z out through the knuckles.
const HELD: DVec3 = dvec3(90.0, 0.0, 0.0);
/// Lays a gun on its side, with its muzzle over the right shoulder.
const SLUNG: DVec3 = dvec3(-90.0, -35.0, 90.0);

/// Name, joint, offset and XYZ Euler angles.
pub type Socket = (&'static str, usize, DVec3, DVec3);

pub const SOCKETS: [Socket; 7] = [
    ("right_hand", ARMS[RIGHT][2], PALM, HELD),
    ("left_hand", ARMS[LEFT][2], PALM, HELD),
    ("grip", ARMS[RIGHT][2], PALM, HELD),
    ("head", HEAD, dvec3(0.0, 0.14, 0.02), DVec3::ZERO),
    ("eyes", HEAD, dvec3(0.0, 0.14, 0.14), DVec3::ZERO),
    ("belt", HIPS, dvec3(0.0, 0.04, 0.0), DVec3::ZERO),
    ("back", CHEST, dvec3(0.15, -0.08, -0.295), SLUNG),
];

/// Takes gear that was modelled in place on a resting figure into the frame of its socket.
pub fn onto_socket(name: &str, gear: Mesh) -> Mesh {
    let (_, joint, offset, angles) =
        SOCKETS.into_iter().find(|socket| socket.0 == name).expect("figures have the socket");
    let rotation: DQuat = DVec3::AXES.into_iter().map(|axis| turn(axis * angles)).product();
    gear.moved(-JOINTS[joint].rest - offset).rotated(rotation.inverse())
}

pub fn write<P>(
    model: &str,
    joints: &[Joint<impl AsRef<str>>],
    upper_body: usize,
    sockets: &[Socket],
    clips: &[Clip<P>],
) -> String {
    let triple = |v: DVec3| format!("({:?}, {:?}, {:?})", v.x, v.y, v.z);
    let sockets = sockets.iter().map(|&(name, joint, offset, angles)| {
        let (bone, offset, rotation) =
            (joints[joint].name.as_ref(), triple(offset), triple(angles));
        format!("        {name:?}: (bone: {bone:?}, offset: {offset}, rotation: {rotation}),\n")
    });
    format!(
        "(\n    model: {model:?},\n    upper_body: {:?},\n    \
         sockets: {{\n{}    }},\n    clips: {{\n{}    }},\n)\n",
        joints[upper_body].name.as_ref(),
        sockets.collect::<String>(),
        clips.iter().map(entry).collect::<String>(),
    )
}

fn entry<P>(clip: &Clip<P>) -> String {
    let mut fields = vec![format!("name: {:?}", clip.name)];
    fields.extend(clip.speed.map(|speed| format!("speed: {speed:?}")));
    if !clip.events.is_empty() {
        let events: Vec<_> =
            clip.events.iter().map(|(name, at)| format!("{name}: {at:?}")).collect();
        fields.push(format!("events: {{{}}}", events.join(", ")));
    }
    let (initial, rest) = clip.name.split_at(1);
    format!("        {}{rest}: ({}),\n", initial.to_uppercase(), fields.join(", "))
}
