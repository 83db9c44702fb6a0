//! Ambient occlusion: how much of its surroundings a point can see, from a grid of filled cells.

use glam::{DVec3, IVec3, dvec3};

use crate::math::heading;
use crate::mesh::Mesh;

const RAYS: u32 = 32;
/// How far along a ray each look is, in cells.
const STRIDES: [f64; 7] = [1.0, 2.0, 3.0, 4.0, 5.5, 7.0, 9.0];
/// What is wholly hidden takes this share of its colour. Shade is cool.
const SHADE: DVec3 = dvec3(0.26, 0.28, 0.38);

pub struct Occluders {
    /// The side of a cell, in metres.
    cell: f64,
    low: DVec3,
    size: IVec3,
    /// A bit for each cell.
    filled: Vec<u64>,
    rays: Vec<DVec3>,
}

impl Occluders {
    pub fn new(meshes: &[&Mesh], cell: f64) -> Self {
        let triangles = || meshes.iter().flat_map(|mesh| &mesh.triangles);
        let corners = || triangles().flatten().map(|vertex| vertex.position);
        let low = corners().fold(DVec3::MAX, DVec3::min) - cell / 2.0;
        let size = ((corners().fold(DVec3::MIN, DVec3::max) - low) / cell).as_ivec3() + 1;
        // A golden spiral spreads them evenly over the sphere.
        let rays = (0..RAYS).map(f64::from).map(|ray| {
            let up = 1.0 - (2.0 * ray + 1.0) / f64::from(RAYS);
            let out = heading(137.508 * ray) * (1.0 - up * up).sqrt();
            dvec3(out.x, up, out.y)
        });
        let filled = vec![0; (size.element_product() as usize).div_ceil(64)];
        let mut grid = Self { cell, low, size, filled, rays: rays.collect() };
        triangles().for_each(|triangle| grid.fill(triangle.map(|vertex| vertex.position)));
        grid
    }

    /// What to multiply the colour by, at a point of a surface that faces `normal`.
    pub fn light(&self, point: DVec3, normal: DVec3) -> DVec3 {
        // Clear of the cells that the surface itself fills.
        let from = point + normal * self.cell * 1.2;
        let (mut open, mut all) = (0.0, 1e-9);
        for &ray in self.rays.iter().filter(|ray| ray.dot(normal) > 0.2) {
            let mut looks = STRIDES.iter().map(|stride| from + ray * *stride * self.cell);
            let free = looks.position(|look| self.is_filled(look));
            let weight = ray.dot(normal);
            open += weight * free.map_or(1.0, |looks| 0.08 * looks as f64);
            all += weight;
        }
        SHADE.lerp(DVec3::ONE, open / all)
    }

    fn fill(&mut self, [a, b, c]: [DVec3; 3]) {
        let steps = |edge: DVec3| (edge.length() / self.cell * 1.5).ceil().max(1.0);
        let (rows, columns) = (steps(b - a).max(steps(c - a)), steps(c - b));
        for down in (0..=rows as u32).map(|row| f64::from(row) / rows) {
            let (left, right, columns) =
                (a.lerp(b, down), a.lerp(c, down), (columns * down).ceil());
            for column in (0..=columns as u32).map(f64::from) {
                if let Some(bit) = self.bit(left.lerp(right, column / columns.max(1.0))) {
                    self.filled[bit / 64] |= 1 << (bit % 64);
                }
            }
        }
    }

    fn is_filled(&self, point: DVec3) -> bool {
        self.bit(point).is_some_and(|bit| self.filled[bit / 64] >> (bit % 64) & 1 == 1)
    }

    fn bit(&self, point: DVec3) -> Option<usize> {
        let place = (point - self.low) / self.cell;
        let (cell, size) = (place.as_ivec3(), self.size);
        let is_inside = place.min_element() >= 0.0 && cell.cmplt(size).all();
        is_inside.then(|| ((cell.z * size.x + cell.x) * size.y + cell.y) as usize)
    }
}
