//! What a flier meets over the rim: a wall that is not seen, and mountains beyond it.
//!
//! There is no lid. The game skips rays that pass above everything under them, and with a lid
//! none would.

use glam::{DVec2, DVec3, dvec2, dvec3};

use super::ground::HALF_WIDTH;
use super::turf;
use crate::math::{noise, ramp};
use crate::mesh::{Mesh, Vertex};
use crate::palette::ROCK;
use crate::shapes::square;

/// Over the highest peak by more than a lift belt climbs with nitro, which is 270 m.
const TOP: f64 = 400.0;
const CELL_WIDTH: f64 = 16.0;
/// Cells from the origin to the end of the mountains.
const REACH: i32 = 32;

/// Upright and without thickness, so that it is nobody's floor or ceiling. It faces inward.
pub fn wall() -> Mesh {
    let corners = square();
    let triangles = (0..4).flat_map(|side| {
        let [a, b, c, d] = [(0, 0.0), (1, 0.0), (1, TOP), (0, TOP)].map(|(end, y)| {
            let point = corners[(side + end) % 4] * (HALF_WIDTH - 1.0);
            Vertex::new(dvec3(point.x, y, point.y), ROCK.linear())
        });
        [[a, b, c], [a, c, d]]
    });
    Mesh { triangles: triangles.collect() }
}

/// They start lower than the ground's edge, which hides the seam from anyone inside it.
pub fn mountains() -> Mesh {
    let place = |x: i32, z: i32| dvec2(x.into(), z.into()) * CELL_WIDTH;
    let cells = (-REACH..REACH).flat_map(|z| (-REACH..REACH).map(move |x| (x, z)));
    let outside = cells.filter(|&(x, z)| (place(x, z) + 1.0).abs().max_element() > HALF_WIDTH);
    let triangles = outside.flat_map(|(x, z)| {
        let [a, b, c, d] =
            [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(|(x, z)| peak(place(x, z)));
        if (x + z) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    });
    Mesh { triangles: triangles.collect() }
}

fn peak(point: DVec2) -> Vertex {
    let past = point.abs().max_element() - HALF_WIDTH;
    let ridge = 1.0 - (noise(24, point, 120.0) + 0.3 * noise(25, point, 45.0)).abs().min(1.0);
    // Massifs stand apart, with the sky between them.
    let massif = 0.15 + 0.85 * ramp(-0.3, 0.7, noise(36, point, 210.0));
    let rise = 10.0 + 0.06 * past + massif * (25.0 + 0.5 * past) * ridge * ridge;
    let height = 28.0 + ramp(0.0, 40.0, past) * rise;
    let place = dvec3(point.x, height, point.y);
    Vertex::new(place, turf::rock(place - DVec3::Y * 0.2 * past))
}
