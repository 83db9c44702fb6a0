//! Makes the one binary glTF file that a client draws: the level's model in its place and without
//! its markers, and its landscape.

use std::borrow::Cow;

use bytes::Bytes;
use glam::{Mat4, UVec2, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::landscape::Patch;
use super::{Level, Relief, Scene};
use crate::content::{Colour, Scenery};

/// Cells along each side of one mesh of a landscape, so that what is out of view is not drawn.
const CHUNK: u32 = 64;
/// For a mesh that has neither a material nor colours. glTF's own default is dark metal.
const STONE: u32 = 0xb5a993;
/// A landscape ends in a cliff that goes this far under its lowest point, in metres.
const CLIFF: (u32, f32) = (0x6b625f, 30.0);
const LIGHTS: &str = "KHR_lights_punctual";

struct File {
    json: Value,
    blob: Vec<u8>,
    roots: Vec<usize>,
}

impl Level {
    /// Plain flat ground has none.
    pub fn drawing(&self) -> Option<&Bytes> {
        let draw = || {
            let (plan, empty) = (&self.plan, json!({"asset": {"version": "2.0"}}));
            let mut file = match &plan.scenery {
                Some(scenery) => File::of(scenery)?,
                None if self.relief.is_none() => return None,
                None => File { json: empty, blob: Vec::new(), roots: Vec::new() },
            };
            if let Some((relief, landscape)) = self.relief.as_ref().zip(plan.landscape.as_ref()) {
                file.add_landscape(relief, &relief.colours(landscape, &plan.pools));
            }
            file.finish()
        };
        self.drawing.get_or_init(draw).as_ref()
    }
}

impl File {
    fn of(scenery: &Scenery) -> Option<File> {
        let (glb, scene) =
            (Glb::from_slice(&scenery.model), Scene::read(&scenery.model, Mat4::IDENTITY));
        let (glb, scene) = glb.ok().zip(scene.ok())?;
        let (json, blob) = (serde_json::from_slice(&glb.json).ok()?, glb.bin.unwrap_or_default());
        let mut file = File { json, blob: blob.into_owned(), roots: Vec::new() };
        let mut nodes = std::mem::take(file.list("nodes"));
        for index in scenery.markers.iter().copied().chain(scene.invisible_nodes()) {
            nodes.get_mut(index)?.as_object_mut()?.remove("mesh");
        }
        // The game has its own sun. A skin could draw a mesh away from where it is solid.
        let lights = &file.json["extensions"][LIGHTS]["lights"];
        for node in &mut nodes {
            let light = node["extensions"].get(LIGHTS).and_then(|it| it["light"].as_u64());
            let is_lamp = light.is_some_and(|it| lights[it as usize]["type"] == "point");
            node.as_object_mut()?
                .retain(|key, _| key != "skin" && (key != "extensions" || is_lamp));
        }
        *file.list("nodes") = nodes;
        file.give_materials();

        let shown = &file.json["scenes"][0];
        let root = json!({"matrix": scenery.placement.to_cols_array(), "children": shown["nodes"]});
        file.roots = vec![file.push("nodes", root)];
        Some(file)
    }

    fn list(&mut self, name: &str) -> &mut Vec<Value> {
        if !self.json[name].is_array() {
            self.json[name] = json!([]);
        }
        self.json[name].as_array_mut().expect("it has just been made one")
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        self.list(list).push(item);
        self.list(list).len() - 1
    }

    fn matte(&mut self, colour: Vec3, is_double_sided: bool) -> usize {
        let finish = json!({"baseColorFactor": colour.extend(1.0), "metallicFactor": 0.0});
        self.push(
            "materials",
            json!({"pbrMetallicRoughness": finish, "doubleSided": is_double_sided}),
        )
    }

    fn give_materials(&mut self) {
        let (stone, painted) = (self.matte(Colour::of(STONE).0, true), self.matte(Vec3::ONE, true));
        let meshes = self.list("meshes").iter_mut().filter_map(|it| it.get_mut("primitives"));
        for primitive in meshes.filter_map(Value::as_array_mut).flatten() {
            let Some(attributes) = primitive["attributes"].as_object_mut() else { continue };
            attributes.retain(|name, _| name != "JOINTS_0" && name != "WEIGHTS_0");
            let has_colours = attributes.contains_key("COLOR_0");
            if let Some(primitive) = primitive.as_object_mut() {
                primitive.entry("material").or_insert(json!(if has_colours {
                    painted
                } else {
                    stone
                }));
            }
        }
    }

    fn add_landscape(&mut self, relief: &Relief, colours: &[Vec3]) {
        let (whole, material) = (relief.whole(), self.matte(Vec3::ONE, false));
        for chunk in (Patch { first: UVec2::ZERO, last: (whole.last - 1) / CHUNK }).corners() {
            let patch = Patch { first: chunk * CHUNK, last: ((chunk + 1) * CHUNK).min(whole.last) };
            let vertex = |it| [relief.vertex(it), relief.normal(it), colours[whole.index(it)]];
            let vertices: Vec<_> = patch.corners().map(vertex).collect();
            let indices = patch.triangles().flatten().map(|it| patch.index(it) as u32);
            self.add_mesh("ground", &vertices, indices, material);
        }

        let lowest = whole.corners().map(|it| relief.vertex(it).y).fold(f32::MAX, f32::min);
        let (UVec2 { x: east, y: south }, rock) = (whole.last, Colour::of(CLIFF.0).0);
        let rim = (0..east).map(|x| (x, 0)).chain((0..south).map(|z| (east, z)));
        let rim = rim.chain((1..=east).rev().map(|x| (x, south)));
        let rim = rim.chain((0..=south).rev().map(|z| (0, z))).map(|it| relief.vertex(it.into()));
        let (rim, mut vertices) = (Vec::from_iter(rim), Vec::new());
        for &[a, b] in rim.array_windows() {
            let (normal, foot) = (Vec3::Y.cross(b - a).normalize(), lowest - CLIFF.1);
            let [c, d] = [b, a].map(|it| [it.with_y(foot), normal, rock * 0.3]);
            let [a, b] = [a, b].map(|it| [it, normal, rock]);
            vertices.extend([a, b, c, a, c, d]);
        }
        self.add_mesh("cliff", &vertices, 0..vertices.len() as u32, material);
    }

    /// Each vertex is a place, a normal and a colour.
    fn add_mesh(
        &mut self,
        name: &str,
        vertices: &[[Vec3; 3]],
        indices: impl Iterator<Item = u32>,
        material: usize,
    ) {
        const FLOAT: u32 = 5126;
        const UNSIGNED_INT: u32 = 5125;
        let [places, normals, colours] = [0, 1, 2].map(|field| {
            let words = vertices.iter().flat_map(|it| it[field].to_array()).map(f32::to_bits);
            self.add_accessor(words, (FLOAT, "VEC3", 3))
        });
        let (low, high) =
            super::limits::bounds(vertices.iter().map(|it| it[0])).unwrap_or_default();
        let accessor = &mut self.list("accessors")[places];
        (accessor["min"], accessor["max"]) = (json!(low), json!(high));
        let primitive = json!({
            "attributes": {"POSITION": places, "NORMAL": normals, "COLOR_0": colours},
            "indices": self.add_accessor(indices, (UNSIGNED_INT, "SCALAR", 1)),
            "material": material,
        });
        let mesh = self.push("meshes", json!({"primitives": [primitive]}));
        let node = self.push("nodes", json!({"name": name, "mesh": mesh}));
        self.roots.push(node);
    }

    fn add_accessor(
        &mut self,
        words: impl Iterator<Item = u32>,
        (component, shape, width): (u32, &str, usize),
    ) -> usize {
        let start = self.blob.len().next_multiple_of(4);
        self.blob.resize(start, 0);
        self.blob.extend(words.flat_map(u32::to_le_bytes));
        let length = self.blob.len() - start;
        let view = self
            .push("bufferViews", json!({"buffer": 0, "byteOffset": start, "byteLength": length}));
        let count = length / 4 / width;
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    fn finish(mut self) -> Option<Bytes> {
        self.json["scenes"] = json!([{"nodes": self.roots}]);
        self.json["scene"] = json!(0);
        self.json["buffers"] = json!([{"byteLength": self.blob.len()}]);
        // Nothing plays them, and what is solid would not follow.
        ["animations", "skins"].into_iter().for_each(|list| self.list(list).clear());
        let (json, bin) = (serde_json::to_vec(&self.json).ok()?, Some(Cow::Owned(self.blob)));
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        Some(Glb { header, json: json.into(), bin }.to_vec().ok()?.into())
    }
}
