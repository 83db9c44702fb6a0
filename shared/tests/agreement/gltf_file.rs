//! Writes glTF files for tests, as awkwardly as they ask.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct GltfFile {
    pub json: Value,
    pub data: Vec<u8>,
}

impl GltfFile {
    pub fn empty() -> GltfFile {
        GltfFile { json: json!({ "asset": { "version": "2.0" } }), data: Vec::new() }
    }

    /// One node, with no scene, indices, normals, bounds or material.
    pub fn triangle() -> GltfFile {
        let mut file = GltfFile::empty();
        let positions = file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        file.push("nodes", json!({ "mesh": 0 }));
        file
    }

    /// Appends to a top-level list, and gives the entry's index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(entry);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = rows.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        self.accessor(&bytes, 5126, N, rows.len())
    }

    pub fn bytes<const N: usize>(&mut self, rows: &[[u8; N]]) -> usize {
        self.accessor(rows.as_flattened(), 5121, N, rows.len())
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": count });
        self.push("accessors", accessor)
    }

    /// As text, with its buffer at `uri`.
    pub fn text_with(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "uri": uri, "byteLength": self.data.len() }]);
        json.to_string().into_bytes()
    }

    /// As text, with its buffer inside.
    pub fn text(&self) -> Vec<u8> {
        self.text_with(&format!(
            "data:application/gltf-buffer;base64,{}",
            STANDARD.encode(&self.data)
        ))
    }
}
