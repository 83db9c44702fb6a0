//! Reads committed models and body files, and poses figures.

use std::fs;
use std::path::Path;

use glam::{EulerRot, Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Animation, Gltf, Node};

pub type Triangle = [Vec3; 3];

pub fn read(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)).unwrap()
}

pub fn normal(&[a, b, c]: &Triangle) -> Vec3 {
    (b - a).cross(c - a).normalize()
}

/// The lowest and the highest corner of the box around some points.
pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)))
}

pub struct Model(pub Gltf);

impl Model {
    pub fn load(name: &str) -> Self {
        Self(Gltf::from_slice(&read(name)).unwrap())
    }

    /// The triangles of every node whose name starts with `prefix`.
    pub fn triangles(&self, prefix: &str) -> Vec<Triangle> {
        let nodes = self.0.nodes().filter(|node| node.name().unwrap().starts_with(prefix));
        let mut corners = Vec::new();
        for primitive in nodes.filter_map(|node| node.mesh()).flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(|_| self.0.blob.as_deref());
            let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
            let indices = reader.read_indices().unwrap().into_u32();
            corners.extend(indices.map(|index| positions[index as usize]));
        }
        corners.as_chunks().0.to_vec()
    }
}

/// A model together with its body file.
pub struct Figure {
    pub model: Model,
    sheet: String,
}

impl Figure {
    pub fn both() -> [Self; 2] {
        ["humanoid", "fiend"].map(Self::load)
    }

    /// Every model that a character names, and the two that the bodies do.
    pub fn all() -> Vec<(String, Self)> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../characters");
        let texts = fs::read_dir(folder).unwrap().map(|it| fs::read_to_string(it.unwrap().path()));
        let texts = texts.map(Result::unwrap).filter(|it| it.contains(" model: "));
        let named = texts.map(|text| between(&text, " model: \"models/", &['.']).to_owned());
        let with_model = |name: String| {
            let model = Model::load(&format!("models/{name}.glb"));
            (name, Self { model, ..Self::load("fiend") })
        };
        named.chain(["humanoid", "fiend"].map(String::from)).map(with_model).collect()
    }

    pub fn load(name: &str) -> Self {
        let sheet = String::from_utf8(read(&format!("bodies/{name}.ron"))).unwrap();
        Self { model: Model::load(between(&sheet, "model: \"", &['"'])), sheet }
    }

    /// A speed or an event time from the body file.
    pub fn number(&self, clip: &str, field: &str) -> f32 {
        let entry = between(&self.sheet, &format!("name: \"{clip}\""), &['\n']);
        between(entry, &format!("{field}: "), &[',', '}', ')']).parse().unwrap()
    }

    pub fn seconds(&self, clip: &str) -> f32 {
        let times = self.clip(clip).samplers().next().unwrap().input();
        times.max().unwrap()[0].as_f64().unwrap() as f32
    }

    pub fn socket(&self, name: &str, clip: &str, time: f32) -> Mat4 {
        let entry = between(&self.sheet, &format!("\"{name}\": "), &['\n']);
        let triple = |field| {
            let parts = between(entry, field, &[')']).split(", ").map(|part| part.parse().unwrap());
            Vec3::from_slice(&parts.collect::<Vec<_>>())
        };
        let angles = triple("rotation: (").map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z);
        self.joint(between(entry, "bone: \"", &['"']), clip, time)
            * Mat4::from_rotation_translation(rotation, triple("offset: ("))
    }

    /// A node's transform in model space.
    pub fn joint(&self, name: &str, clip: &str, time: f32) -> Mat4 {
        let named = |node: Node| node.name() == Some(name);
        let node = self.model.0.nodes().find(|node| named(node.clone())).unwrap();
        let parent = self.model.0.nodes().find(|parent| parent.children().any(named));
        parent.map_or(Mat4::IDENTITY, |parent| self.joint(parent.name().unwrap(), clip, time))
            * self.local(&node, clip, time)
    }

    /// The skinned corners, three to a triangle.
    pub fn skin(&self, clip: &str, time: f32) -> Vec<Vec3> {
        let gltf = &self.model.0;
        let skin = gltf.skins().next().unwrap();
        let unbind = skin.reader(|_| gltf.blob.as_deref()).read_inverse_bind_matrices().unwrap();
        let posed = skin.joints().map(|joint| self.joint(joint.name().unwrap(), clip, time));
        let bones: Vec<_> =
            posed.zip(unbind).map(|(pose, rest)| pose * Mat4::from_cols_array_2d(&rest)).collect();
        let mut corners = Vec::new();
        for primitive in gltf.meshes().flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(|_| gltf.blob.as_deref());
            let joints = reader.read_joints(0).unwrap().into_u16();
            let influences = joints.zip(reader.read_weights(0).unwrap().into_f32());
            let vertices = reader.read_positions().unwrap().map(Vec3::from).zip(influences);
            let posed = vertices.map(|(point, (joints, weights))| -> Vec3 {
                (0..4).map(|i| bones[joints[i] as usize].transform_point3(point) * weights[i]).sum()
            });
            let posed: Vec<_> = posed.collect();
            corners.extend(reader.read_indices().unwrap().into_u32().map(|it| posed[it as usize]));
        }
        corners
    }

    fn clip(&self, name: &str) -> Animation<'_> {
        self.model.0.animations().find(|clip| clip.name() == Some(name)).unwrap()
    }

    fn local(&self, node: &Node, clip: &str, time: f32) -> Mat4 {
        let (translation, rotation, _) = node.transform().decomposed();
        let (mut translation, mut rotation) = (Vec3::from(translation), Quat::from_array(rotation));
        let channels = self.clip(clip).channels();
        for channel in channels.filter(|channel| channel.target().node().index() == node.index()) {
            let reader = channel.reader(|_| self.model.0.blob.as_deref());
            let times: Vec<_> = reader.read_inputs().unwrap().collect();
            let key = times.partition_point(|&key| key <= time).clamp(1, times.len() - 1) - 1;
            let t = ((time - times[key]) / (times[key + 1] - times[key])).min(1.0);
            match reader.read_outputs().unwrap() {
                ReadOutputs::Translations(keys) => {
                    let keys: Vec<_> = keys.map(Vec3::from).collect();
                    translation = keys[key].lerp(keys[key + 1], t);
                }
                ReadOutputs::Rotations(keys) => {
                    let keys: Vec<_> =
                        keys.into_f32().map(|it| Quat::from_array(it).normalize()).collect();
                    rotation = keys[key].slerp(keys[key + 1], t);
                }
                _ => panic!("clips only move and turn joints"),
            }
        }
        Mat4::from_rotation_translation(rotation, translation)
    }
}

fn between<'a>(text: &'a str, start: &str, ends: &[char]) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}"));
    rest.split(ends).next().unwrap()
}
