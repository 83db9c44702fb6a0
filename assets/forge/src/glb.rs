//! Writes binary glTF.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use serde_json::{Value, json};

use crate::mesh::{Mesh, Vertex, normal};

const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const LIGHTS: &str = "KHR_lights_punctual";

/// What a mesh's vertices carry besides their position.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Colours and no normals, so that faces can share their corners.
    Scenery,
    /// Colours and flat normals.
    Rigid,
    /// Colours, flat normals and joints.
    Skinned,
}

/// A file with one scene.
pub struct Glb {
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    /// The accessors of skins and clips, by their bytes, so that a repeated track is stored once.
    tracks: HashMap<Vec<u8>, usize>,
}

impl Glb {
    pub fn matte() -> Self {
        Self::glowing(DVec3::ZERO)
    }

    pub fn glowing(emission: DVec3) -> Self {
        let material = material(emission);
        let lists = BTreeMap::from([("materials", vec![material])]);
        Self { lists, buffer: Vec::new(), tracks: HashMap::new() }
    }

    /// Appends to one of the document's top-level lists, and returns the entry's index.
    pub fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    /// Stores rows of numbers for a skin or a clip, and returns their accessor.
    pub fn floats<const N: usize>(&mut self, rows: impl Iterator<Item = [f64; N]>) -> usize {
        self.float_accessor(rows, None)
    }

    /// Like [`Self::floats`], for rotations, in half the room.
    pub fn shorts(&mut self, rows: impl Iterator<Item = [f64; 4]>) -> usize {
        let shorts = rows.flatten().map(|part| (part * f64::from(i16::MAX)).round() as i16);
        let bytes: Vec<_> = shorts.flat_map(i16::to_le_bytes).collect();
        let count = bytes.len() / 8;
        let accessor =
            json!({ "componentType": SHORT, "type": "VEC4", "count": count, "normalized": true });
        self.accessor(accessor, bytes, None)
    }

    /// Stores a mesh under a node of its own, and returns the node. What glows comes after the
    /// rest, in one primitive for each colour of light.
    pub fn mesh_node(&mut self, name: &str, mesh: &Mesh, layout: Layout) -> usize {
        let mut parts: BTreeMap<usize, Mesh> = BTreeMap::new();
        for triangle in &mesh.triangles {
            let glow = triangle[0].glow;
            let index = if glow == DVec3::ZERO { 0 } else { self.material(material(glow)) };
            parts.entry(index).or_default().triangles.push(*triangle);
        }
        let primitives = parts.iter().map(|(&index, part)| self.primitive(part, layout, index));
        let primitives = primitives.collect();
        self.node(name, primitives, layout)
    }

    /// Like [`Self::mesh_node`], in a material that is cut away everywhere, shadow and all.
    pub fn hidden_node(&mut self, name: &str, mesh: &Mesh) -> usize {
        let clear = self.material(json!({
            "alphaMode": "MASK",
            "pbrMetallicRoughness": { "baseColorFactor": [0.0, 0.0, 0.0, 0.0] },
        }));
        let primitive = self.primitive(mesh, Layout::Scenery, clear);
        self.node(name, vec![primitive], Layout::Scenery)
    }

    /// Adds a point light under a node of its own, and returns the node.
    pub fn light_node(&mut self, place: DVec3, colour: DVec3, candela: f64, range: f64) -> usize {
        let (colour, place) = (colour.as_vec3().to_array(), place.as_vec3().to_array());
        let (candela, range) = (candela.round(), range.round());
        let light =
            json!({ "type": "point", "color": colour, "intensity": candela, "range": range });
        let extensions = json!({ LIGHTS: { "light": self.push(LIGHTS, light) } });
        self.push(
            "nodes",
            json!({ "name": "lamp", "translation": place, "extensions": extensions }),
        )
    }

    /// Finds a material, or adds it.
    fn material(&mut self, material: Value) -> usize {
        let known = self.lists["materials"].iter().position(|other| *other == material);
        known.unwrap_or_else(|| self.push("materials", material))
    }

    fn primitive(&mut self, mesh: &Mesh, layout: Layout, material: usize) -> Value {
        let (vertices, indices) = weld(mesh, layout);
        let each = || vertices.iter().map(|(vertex, _)| vertex);
        let target = Some(VERTEX_BUFFER);
        let positions = each().map(|vertex| vertex.position.to_array());
        let mut attributes = json!({ "POSITION": self.float_accessor(positions, target) });
        let colours = each().map(|it| it.colour.min(DVec3::ONE).extend(1.0 - it.sway).to_array());
        let bytes = colours.flatten().map(byte).collect();
        attributes["COLOR_0"] = self.byte_accessor(bytes, true).into();
        if layout != Layout::Scenery {
            let normals = vertices.iter().map(|(_, normal)| normal.to_array());
            attributes["NORMAL"] = self.float_accessor(normals, target).into();
        }
        if layout == Layout::Skinned {
            let joints = each().flat_map(|vertex| [vertex.joints[0], vertex.joints[1], 0, 0]);
            attributes["JOINTS_0"] = self.byte_accessor(joints.collect(), false).into();
            let weights =
                each().map(|vertex| byte(vertex.blend)).flat_map(|it| [255 - it, it, 0, 0]);
            attributes["WEIGHTS_0"] = self.byte_accessor(weights.collect(), true).into();
        }
        let indices = self.accessor(
            json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": indices.len() }),
            indices.iter().flat_map(|index| index.to_le_bytes()).collect(),
            Some(INDEX_BUFFER),
        );
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    fn node(&mut self, name: &str, primitives: Vec<Value>, layout: Layout) -> usize {
        let mesh = self.push("meshes", json!({ "name": name, "primitives": primitives }));
        let mut node = json!({ "name": name, "mesh": mesh });
        if layout == Layout::Skinned {
            node["skin"] = 0.into();
        }
        self.push("nodes", node)
    }

    pub fn finish(mut self, roots: &[usize]) -> Vec<u8> {
        let lights = self.lists.remove(LIGHTS);
        let mut document = json!(self.lists);
        if let Some(lights) = lights {
            document["extensionsUsed"] = json!([LIGHTS]);
            document["extensions"] = json!({ LIGHTS: { "lights": lights } });
        }
        document["asset"] = json!({ "version": "2.0", "generator": "ravelin-forge" });
        document["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        document["scenes"] = json!([{ "nodes": roots }]);
        document["scene"] = 0.into();
        // Any crate in the same build can switch serde_json to insertion order.
        document.sort_all_objects();
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |value: usize| u32::try_from(value).expect("files are small").to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len())];
        let text_header = [word(text.len()), *b"JSON"];
        let buffer_header = [word(self.buffer.len()), *b"BIN\0"];
        [header.concat(), text_header.concat(), text, buffer_header.concat(), self.buffer].concat()
    }

    fn float_accessor<const N: usize>(
        &mut self,
        rows: impl Iterator<Item = [f64; N]>,
        target: Option<u32>,
    ) -> usize {
        // Adding zero turns -0.0 into 0.0, between which `min` and `max` may choose freely.
        let rows: Vec<_> = rows.map(|row| row.map(|value| value as f32 + 0.0)).collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|column| rows.iter().map(|row| row[column]).reduce(pick)).collect()
        };
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let mut accessor = json!({ "componentType": FLOAT, "type": kind, "count": rows.len() });
        // Positions and key times must state their bounds.
        if N <= 3 {
            accessor["min"] = json!(bound(f32::min));
            accessor["max"] = json!(bound(f32::max));
        }
        let bytes = rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(accessor, bytes, target)
    }

    fn byte_accessor(&mut self, bytes: Vec<u8>, normalized: bool) -> usize {
        let accessor = json!({
            "componentType": UNSIGNED_BYTE,
            "type": "VEC4",
            "count": bytes.len() / 4,
            "normalized": normalized,
        });
        self.accessor(accessor, bytes, Some(VERTEX_BUFFER))
    }

    fn accessor(&mut self, mut accessor: Value, bytes: Vec<u8>, target: Option<u32>) -> usize {
        if target.is_none() {
            let next = self.lists.get("accessors").map_or(0, Vec::len);
            let key = [accessor.to_string().as_bytes(), &bytes].concat();
            let first = *self.tracks.entry(key).or_insert(next);
            if first != next {
                return first;
            }
        }
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        accessor["bufferView"] = self.push("bufferViews", view).into();
        self.push("accessors", accessor)
    }
}

fn byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

fn material(emission: DVec3) -> Value {
    json!({
        "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.9 },
        "emissiveFactor": emission.as_vec3().to_array(),
    })
}

/// The distinct vertices with their normals, in order of first use, and the indices into them.
fn weld(mesh: &Mesh, layout: Layout) -> (Vec<(Vertex, DVec3)>, Vec<u16>) {
    let mut seen = HashMap::new();
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for triangle in &mesh.triangles {
        let normal = if layout == Layout::Scenery { DVec3::ZERO } else { normal(triangle) };
        for vertex in triangle {
            let key =
                [vertex.position, vertex.colour, normal].map(|part| (part * 1e4).as_i64vec3());
            indices.push(*seen.entry((key, vertex.joints)).or_insert_with(|| {
                vertices.push((*vertex, normal));
                u16::try_from(vertices.len() - 1).expect("a mesh fits 16-bit indices")
            }));
        }
    }
    (vertices, indices)
}
