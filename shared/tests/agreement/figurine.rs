//! A stick figure in glTF, with whichever awkward habits a test asks for.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::gltf_file::GltfFile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    /// Its armature is scaled by 0.01, and its bones are a hundred times as long.
    Centimetres,
    Tiny,
    Backwards,
    OnItsBack,
    Sunk,
    NoHands,
    NoArms,
    NoNames,
    /// A mesh on each bone, and no skin.
    Rigid,
    TwoSkins,
    NoClips,
    NoAttack,
    /// Its attack is a single key.
    FrozenAttack,
    /// Its walk carries it 1.5 m.
    Travels,
    Armed,
}

/// A name, a parent, a place, and the corners of its flesh. It is 1.8 tall, in a T.
type Bone = (&'static str, usize, [f32; 3], [[f32; 3]; 2]);

const BONES: [Bone; 9] = [
    ("Hips", 0, [0.0, 0.9, 0.0], [[-0.15, 0.8, -0.1], [0.15, 1.0, 0.1]]),
    ("Spine", 0, [0.0, 1.0, 0.0], [[-0.18, 1.0, -0.1], [0.18, 1.5, 0.1]]),
    ("Head", 1, [0.0, 1.5, 0.0], [[-0.14, 1.5, -0.14], [0.14, 1.8, 0.14]]),
    ("LeftLeg_foot", 0, [0.1, 0.85, 0.0], [[0.04, 0.0, -0.06], [0.16, 0.8, 0.06]]),
    ("RightLeg_foot", 0, [-0.1, 0.85, 0.0], [[-0.16, 0.0, -0.06], [-0.04, 0.8, 0.06]]),
    ("LeftArm", 1, [0.2, 1.4, 0.0], [[0.2, 1.35, -0.05], [0.7, 1.45, 0.05]]),
    ("RightArm", 1, [-0.2, 1.4, 0.0], [[-0.7, 1.35, -0.05], [-0.2, 1.45, 0.05]]),
    ("LeftHand", 5, [0.7, 1.4, 0.0], [[0.7, 1.36, -0.04], [0.8, 1.44, 0.04]]),
    ("RightHand", 6, [-0.7, 1.4, 0.0], [[-0.8, 1.36, -0.04], [-0.7, 1.44, 0.04]]),
];

/// Two triangles whose box is the one given.
fn flesh(low: Vec3, high: Vec3) -> [[f32; 3]; 6] {
    let corners = [low, high, low.with_x(high.x), high, low, low.with_y(high.y)];
    corners.map(Vec3::into)
}

fn adopt(file: &mut GltfFile, parent: usize, child: usize) {
    file.json["nodes"][parent]["children"].as_array_mut().unwrap().push(child.into());
}

fn mesh_node(file: &mut GltfFile, name: &str, attributes: Value) -> usize {
    let mesh = file.push("meshes", json!({ "primitives": [{ "attributes": attributes }] }));
    file.push("nodes", json!({ "name": name, "mesh": mesh }))
}

fn clip<const N: usize>(file: &mut GltfFile, name: &str, channels: &[(usize, &[(f32, [f32; N])])]) {
    let path = if N == 4 { "rotation" } else { "translation" };
    let (mut targets, mut samplers) = (Vec::new(), Vec::new());
    for (node, keys) in channels {
        let (times, values): (Vec<_>, Vec<_>) = keys.iter().map(|it| ([it.0], it.1)).unzip();
        targets
            .push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": file.floats(&times), "output": file.floats(&values) }));
    }
    file.push("animations", json!({ "name": name, "channels": targets, "samplers": samplers }));
}

pub fn figurine(habits: &[Habit]) -> GltfFile {
    let has = |habit| habits.contains(&habit);
    let mut file = GltfFile::empty();
    let count = if has(Habit::NoArms) { 5 } else { 9 - 2 * usize::from(has(Habit::NoHands)) };
    let unit = if has(Habit::Centimetres) { 100.0 } else { 1.0 };
    let place = |bone: usize| Vec3::from(BONES[bone].2) * unit;
    for (bone, (name, parent, ..)) in BONES[..count].iter().enumerate() {
        let from = if bone == 0 { Vec3::ZERO } else { place(*parent) };
        file.push(
            "nodes",
            json!({ "name": name, "translation": place(bone) - from, "children": [] }),
        );
        (bone > 0).then(|| adopt(&mut file, *parent, bone));
    }
    let turn =
        Quat::from_rotation_y(if has(Habit::Backwards) { 180_f32.to_radians() } else { 0.0 })
            * Quat::from_rotation_x(if has(Habit::OnItsBack) { 90_f32.to_radians() } else { 0.0 });
    let scale = Vec3::splat(if has(Habit::Tiny) { 0.05 } else { 1.0 } / unit);
    let lift = if has(Habit::Sunk) { [3.0, -0.9, 0.0] } else { [0.0; 3] };
    let armature =
        json!({ "children": [0], "rotation": turn, "scale": scale, "translation": lift });
    let armature = file.push("nodes", armature);

    let unbinds = (0..count).map(|bone| Mat4::from_translation(-place(bone)).to_cols_array());
    let unbinds = file.floats(&unbinds.collect::<Vec<_>>());
    for (bone, (name, _, _, [low, high])) in BONES[..count].iter().enumerate() {
        let (low, high) = (Vec3::from(*low) * unit, Vec3::from(*high) * unit);
        if has(Habit::Rigid) {
            let positions = file.floats(&flesh(low - place(bone), high - place(bone)));
            let node = mesh_node(&mut file, name, json!({ "POSITION": positions }));
            adopt(&mut file, bone, node);
            continue;
        }
        if bone == 0 || (bone == 2 && has(Habit::TwoSkins)) {
            file.push(
                "skins",
                json!({ "joints": Vec::from_iter(0..count), "inverseBindMatrices": unbinds }),
            );
        }
        let attributes = json!({
            "POSITION": file.floats(&flesh(low, high)),
            "JOINTS_0": file.bytes(&[[bone as u8, 0, 0, 0]; 6]),
            "WEIGHTS_0": file.floats(&[[1.0, 0.0, 0.0, 0.0]; 6]),
        });
        let node = mesh_node(&mut file, name, attributes);
        file.json["nodes"][node]["skin"] =
            (file.json["skins"].as_array().unwrap().len() - 1).into();
        adopt(&mut file, armature, node);
    }
    if has(Habit::Armed) {
        let positions = file.floats(&flesh(Vec3::splat(-0.03), Vec3::new(0.03, 0.03, 3.0)));
        let node = mesh_node(&mut file, "Great_Sword", json!({ "POSITION": positions }));
        adopt(&mut file, 8, node);
    }
    if !has(Habit::NoClips) {
        animate(&mut file, habits, place(0));
    }
    for list in ["nodes", "animations"].into_iter().filter(|_| has(Habit::NoNames)) {
        let entries = file.json[list].as_array_mut().unwrap();
        entries.iter_mut().for_each(|it| _ = it.as_object_mut().unwrap().remove("name"));
    }
    file
}

fn animate(file: &mut GltfFile, habits: &[Habit], hips: Vec3) {
    let has = |habit| habits.contains(&habit);
    let pitch = |angle: f32| Quat::from_rotation_x(angle).to_array();
    if has(Habit::Travels) {
        clip(file, "Walk", &[(0, &[(0.0, hips.into()), (1.0, (hips + Vec3::Z * 1.5).into())])]);
    } else {
        let leg = |swing| [(0.0, pitch(swing)), (0.5, pitch(-swing)), (1.0, pitch(swing))];
        clip(file, "Walk", &[(3, &leg(0.4)), (4, &leg(-0.4))]);
    }
    clip(file, "Idle", &[(2, &[(0.0, pitch(0.0)), (2.0, pitch(0.1))])]);
    // The arm hangs, rises slowly, falls quickly from 0.6 s to 0.8 s, and hangs again.
    let arm = |angle: f32| (Quat::from_rotation_x(-angle) * Quat::from_rotation_z(1.57)).to_array();
    let chop = [(0.0, 0.0), (0.5, 1.6), (0.6, 1.6), (0.8, -0.3), (0.9, -0.3), (1.4, 0.0)];
    let chop = chop.map(|(time, angle)| (time, arm(angle)));
    if !has(Habit::NoAttack) && !has(Habit::NoArms) {
        clip(file, "Attack", &[(6, &chop[..if has(Habit::FrozenAttack) { 1 } else { 6 }])]);
    }
}
