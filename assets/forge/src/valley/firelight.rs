//! Gives every flame a light. A flame is whatever both glows and sways.

use glam::DVec3;

use crate::glb::Glb;
use crate::mesh::Mesh;

/// What is within this many metres of a flame is part of it.
const GIRTH: f64 = 2.5;

struct Fire {
    low: DVec3,
    high: DVec3,
    /// The sum of its corners' light.
    glow: DVec3,
}

/// Adds a light for each flame in a mesh, and returns their nodes.
pub fn lamps(glb: &mut Glb, mesh: &Mesh) -> Vec<usize> {
    let mut fires: Vec<Fire> = Vec::new();
    let corners = mesh.triangles.iter().flatten();
    for vertex in corners.filter(|it| it.glow != DVec3::ZERO && it.sway > 0.0) {
        let at = vertex.position;
        match fires.iter_mut().find(|it| at.clamp(it.low, it.high).distance(at) < GIRTH) {
            Some(Fire { low, high, glow }) => {
                (*low, *high, *glow) = (low.min(at), high.max(at), *glow + vertex.glow);
            }
            None => fires.push(Fire { low: at, high: at, glow: vertex.glow }),
        }
    }
    let lamps = fires.into_iter().map(|Fire { low, high, glow }| {
        // The night's light is blue, and a fire's own orange would add up with it to pink.
        let colour = (glow / glow.max_element()).lerp(DVec3::new(1.0, 0.85, 0.3), 0.55);
        let height = high.y - low.y;
        glb.light_node(low.midpoint(high), colour, 6e3 + 6e4 * height, 10.0 + 9.0 * height)
    });
    lamps.collect()
}
