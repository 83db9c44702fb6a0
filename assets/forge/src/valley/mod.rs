//! The level: a meadow among wooded hills and ruins, with a lake, a lava pit and a vault,
//! walled in by cliffs. Three roads lead to it from the horde's gate, and trails to three outposts.
//!
//! Nodes whose names start with `decor` are only to be seen. All the others are solid, and
//! `hidden_edge` has a material that draws nothing.

mod dressing;
mod earthworks;
mod edge;
mod facing;
mod firelight;
mod flora;
mod ground;
mod ivy;
mod masonry;
mod places;
mod relief;
mod roads;
mod ruins;
mod scatter;
mod turf;
mod vault;

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use self::ground::{CELLS, Ground, HALF_WIDTH};
use crate::glb::{Glb, Layout};
use crate::mesh::{Mesh, normal};
use crate::occlusion::Occluders;

/// Chunks along each side of the level.
const CHUNKS: usize = 8;
/// The side of the cells in which the level shades itself, in metres.
const GRAIN: f64 = 0.45;

/// Something that stands on the ground.
#[derive(Default)]
struct Feature {
    solid: Mesh,
    decor: Mesh,
}

impl Feature {
    /// Adds a solid piece and its trimmings, twisted and then moved.
    fn put(&mut self, (solid, decor): (Mesh, Mesh), place: DVec2, twist: f64) {
        self.solid.add(ruins::at(solid, place.x, place.y, twist));
        self.decor.add(ruins::at(decor, place.x, place.y, twist));
    }
}

/// A circle of ground, in X and Z.
#[derive(Clone, Copy)]
struct Plot {
    centre: DVec2,
    radius: f64,
}

pub fn level() -> Vec<u8> {
    let wild = Ground::new();
    let ground = wild.reshaped(earthworks::height);
    let scenery = scatter::populate(&wild, &ground);
    let colours = turf::paint(&ground, &scenery.shadows);

    let mut chunks: Vec<Feature> = (0..CHUNKS * CHUNKS).map(|_| Feature::default()).collect();
    for (place, feature) in scenery.features {
        let cell = ((place + HALF_WIDTH) / (2.0 * HALF_WIDTH) * CHUNKS as f64).as_usizevec2();
        let chunk = &mut chunks[cell.y * CHUNKS + cell.x];
        chunk.decor.add(facing::dress(&feature, &ground));
        chunk.solid.add(feature.solid);
        chunk.decor.add(feature.decor);
    }

    let mut meshes = Vec::new();
    for (index, chunk) in chunks.into_iter().enumerate() {
        let (x, z) = (index % CHUNKS, index / CHUNKS);
        let span = |chunk| chunk * CELLS / CHUNKS..(chunk + 1) * CELLS / CHUNKS;
        let floor = ground.mesh(span(x), span(z), &colours);
        let kinds = [("ground", floor), ("solid", chunk.solid), ("decor", chunk.decor)];
        meshes.extend(kinds.map(|(kind, mesh)| (format!("{kind}_{x}_{z}"), mesh)));
    }
    meshes.retain(|(_, mesh)| !mesh.triangles.is_empty());

    let occluders = Occluders::new(&Vec::from_iter(meshes.iter().map(|it| &it.1)), GRAIN);
    let mut glb = Glb::matte();
    let mut nodes = Vec::new();
    for (name, mesh) in meshes {
        nodes.extend(firelight::lamps(&mut glb, &mesh));
        nodes.push(glb.mesh_node(&name, &occluded(mesh, &occluders), Layout::Scenery));
    }
    nodes.push(glb.mesh_node("decor_mountains", &edge::mountains(), Layout::Scenery));
    nodes.push(glb.hidden_node("hidden_edge", &edge::wall()));
    glb.finish(&nodes)
}

/// Faces that meet at a corner get the same shade there, and so can still share it.
fn occluded(mesh: Mesh, occluders: &Occluders) -> Mesh {
    let key = |point: DVec3| (point * 1e3).round().as_ivec3();
    let mut normals: HashMap<_, DVec3> = HashMap::new();
    for triangle in &mesh.triangles {
        let normal = normal(triangle);
        triangle.iter().for_each(|it| *normals.entry(key(it.position)).or_default() += normal);
    }
    let mut shades = HashMap::new();
    mesh.edited(|vertex| {
        let point = vertex.position;
        vertex.colour *= *shades.entry(key(point)).or_insert_with(|| {
            // Most light comes from above.
            let normal = normals[&key(point)].normalize_or_zero() + DVec3::Y * 0.5;
            occluders.light(point, normal.normalize())
        });
    })
}
