//! The land as a grid of heights, and as triangles.

use std::ops::Range;

use glam::{DVec2, DVec3, dvec2, dvec3};

use super::relief;
use crate::mesh::{Mesh, Vertex};

pub const HALF_WIDTH: f64 = 256.0;
/// Cells along each side of the level.
pub const CELLS: usize = 256;
const CELL_WIDTH: f64 = 2.0 * HALF_WIDTH / CELLS as f64;

pub struct Ground {
    /// One for each of [`corners`].
    heights: Vec<f64>,
}

/// The X and Z of every corner of the grid, row by row.
pub fn corners() -> impl Iterator<Item = DVec2> {
    (0..=CELLS).flat_map(|z| (0..=CELLS).map(move |x| corner(x, z)))
}

fn corner(x: usize, z: usize) -> DVec2 {
    dvec2(x as f64, z as f64) * CELL_WIDTH - HALF_WIDTH
}

fn index(x: usize, z: usize) -> usize {
    z * (CELLS + 1) + x
}

/// Diagonals alternate, so that slopes show no grain.
fn splits_from_origin(x: usize, z: usize) -> bool {
    (x + z).is_multiple_of(2)
}

impl Ground {
    pub fn new() -> Self {
        Self { heights: corners().map(relief::height).collect() }
    }

    /// A copy with each corner's height replaced, given its place and its height here.
    pub fn reshaped(&self, height: impl Fn(DVec2, f64) -> f64) -> Self {
        let heights = corners().zip(&self.heights).map(|(point, &old)| height(point, old));
        Self { heights: heights.collect() }
    }

    /// The height of the triangle over a point. Points beyond the edge take the edge's.
    pub fn height(&self, point: DVec2) -> f64 {
        let grid = ((point + HALF_WIDTH) / CELL_WIDTH).map(|t| t.clamp(0.0, CELLS as f64 - 1e-9));
        let (x, z) = (grid.x as usize, grid.y as usize);
        let DVec2 { x: u, y: v } = grid.fract();
        let (near, far, u) =
            if splits_from_origin(x, z) { (x, x + 1, u) } else { (x + 1, x, 1.0 - u) };
        let at = |x, z| self.heights[index(x, z)];
        let middle = if u > v { at(far, z) } else { at(near, z + 1) };
        at(near, z) * (1.0 - u.max(v)) + middle * (u - v).abs() + at(far, z + 1) * u.min(v)
    }

    pub fn surface(&self, point: DVec2) -> DVec3 {
        dvec3(point.x, self.height(point), point.y)
    }

    /// Rise over run, across two cells.
    pub fn slope(&self, point: DVec2) -> f64 {
        let rise = |step: DVec2| self.height(point + step) - self.height(point - step);
        dvec2(rise(DVec2::X * CELL_WIDTH), rise(DVec2::Y * CELL_WIDTH)).length() / CELL_WIDTH / 2.0
    }

    /// The triangles of a rectangle of cells, given a colour for each of [`corners`].
    pub fn mesh(&self, columns: Range<usize>, rows: Range<usize>, colours: &[DVec3]) -> Mesh {
        let vertex = |(x, z)| {
            let (point, index) = (corner(x, z), index(x, z));
            Vertex::new(dvec3(point.x, self.heights[index], point.y), colours[index])
        };
        let cells = rows.flat_map(|z| columns.clone().map(move |x| (x, z)));
        let triangles = cells.flat_map(|(x, z)| {
            let [a, b, c, d] = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(vertex);
            if splits_from_origin(x, z) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        });
        Mesh { triangles: triangles.collect() }
    }
}
