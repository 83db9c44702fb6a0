//! Writes small levels as glTF.

use glam::{Vec3, vec3};
use gltf::binary::{Glb, Header};
use ravelin_shared::content::Files;
use serde_json::{Value, json};

pub type Triangles = Vec<[Vec3; 3]>;

/// Anticlockwise from the front.
pub fn quad([a, b, c, d]: [Vec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// A square that faces up.
pub fn floor(centre: Vec3, side: f32) -> Triangles {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    quad(corners.map(|(x, z)| centre + vec3(x, 0.0, z) * side / 2.0))
}

pub fn block(low: Vec3, high: Vec3) -> Triangles {
    const FACES: [[u8; 4]; 6] =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let corner = |it: u8| Vec3::select([it & 4 > 0, it & 2 > 0, it & 1 > 0].into(), high, low);
    FACES.iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// A square round the origin, with so many cells along a side.
pub fn terrain(side: f32, cells: u32, height: impl Fn(f32, f32) -> f32) -> Triangles {
    let point = |(x, z): (u32, u32)| {
        let [x, z] = [x, z].map(|it| (it as f32 / cells as f32 - 0.5) * side);
        vec3(x, height(x, z), z)
    };
    let squares = (0..cells).flat_map(|z| (0..cells).map(move |x| (x, z)));
    squares
        .flat_map(|(x, z)| quad([(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(point)))
        .collect()
}

/// Square floors 3 m apart. Beside each is a ramp to the next, with a landing at either end.
pub fn tower(storeys: u32, side: f32) -> Triangles {
    let storey = |nth: u32| {
        let (x, y) = (side / 2.0, 3.0 * nth as f32);
        let strip = |(north, low): (f32, f32), (south, high): (f32, f32)| {
            let corners =
                [(0.0, low, north), (0.0, high, south), (3.0, high, south), (3.0, low, north)];
            quad(corners.map(|(east, up, z)| vec3(x + east, y + up, z)))
        };
        let landings = [-8.0, 5.0].map(|z| strip((z, 0.0), (z + 3.0, 0.0)));
        [floor(Vec3::Y * y, side), landings.concat(), strip((-5.0, 0.0), (5.0, 3.0))].concat()
    };
    (0..storeys).flat_map(storey).collect()
}

#[derive(Default)]
pub struct Model {
    nodes: Vec<Value>,
    /// Each mesh's first vertex, and how many it has.
    meshes: Vec<(usize, usize)>,
    vertices: Vec<Vec3>,
}

impl Model {
    pub fn node(mut self, node: Value) -> Model {
        self.nodes.push(node);
        self
    }

    pub fn empty(self, name: &str, at: Vec3) -> Model {
        self.node(json!({"name": name, "translation": at}))
    }

    pub fn mesh(mut self, name: &str, triangles: Triangles) -> Model {
        let mesh = self.meshes.len();
        self.meshes.push((self.vertices.len(), 3 * triangles.len()));
        self.vertices.extend(triangles.into_flattened());
        self.node(json!({"name": name, "mesh": mesh}))
    }

    pub fn glb(&self) -> Vec<u8> {
        let accessors = self.meshes.iter().map(|(first, count)| {
            let vertices = || self.vertices[*first..][..*count].iter().copied();
            json!({
                "bufferView": 0, "byteOffset": 12 * first, "count": count, "componentType": 5126,
                "type": "VEC3", "min": vertices().reduce(Vec3::min), "max": vertices().reduce(Vec3::max),
            })
        });
        let meshes = (0..self.meshes.len())
            .map(|it| json!({"primitives": [{"attributes": {"POSITION": it}}]}));
        let bin: Vec<u8> =
            self.vertices.iter().flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes).collect();
        // With no scene, every node that has no parent is shown.
        let json = json!({
            "asset": {"version": "2.0"}, "nodes": self.nodes, "meshes": Vec::from_iter(meshes),
            "accessors": Vec::from_iter(accessors), "buffers": [{"byteLength": bin.len()}],
            "bufferViews": [{"buffer": 0, "byteLength": bin.len(), "byteStride": 12}],
        });
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        Glb { header, json: json.to_string().into_bytes().into(), bin: Some(bin.into()) }
            .to_vec()
            .unwrap()
    }

    /// The default content, with this as the level `mine`.
    pub fn with_plan(&self, plan: &str) -> Files {
        Files::embedded().with("levels/mine.glb", self.glb()).with("levels/mine.ron", plan)
    }
}
