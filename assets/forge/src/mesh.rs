//! Coloured triangles, and the ways to move and paint them.

use glam::{DQuat, DVec3, dvec3};

use crate::math::{ramp, speckle, turn};

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    /// Linear RGB.
    pub colour: DVec3,
    /// The two joints that move this vertex, in a skinned mesh.
    pub joints: [u8; 2],
    /// The second joint's share of the movement.
    pub blend: f64,
    /// The colour of the light that it gives off, in linear RGB.
    pub glow: DVec3,
    /// How freely it moves in the wind, from 0 to 1. A level stores it as missing alpha.
    pub sway: f64,
    /// It is part of a cut stone, to which a level gives bevelled faces.
    pub is_hewn: bool,
}

impl Vertex {
    pub fn new(position: DVec3, colour: DVec3) -> Self {
        let (joints, blend, glow, sway, is_hewn) = Default::default();
        Self { position, colour, joints, blend, glow, sway, is_hewn }
    }
}

/// Triangles that wind anticlockwise seen from outside. Vertices are shared only on export.
#[derive(Clone, Default)]
pub struct Mesh {
    pub triangles: Vec<[Vertex; 3]>,
}

pub fn normal([a, b, c]: &[Vertex; 3]) -> DVec3 {
    (b.position - a.position).cross(c.position - a.position).normalize()
}

impl Mesh {
    /// One side of a convex outline, from which its points run anticlockwise.
    pub fn fan(points: &[[f64; 3]], colour: DVec3) -> Self {
        let vertex = |point: [f64; 3]| Vertex::new(point.into(), colour);
        let fan = points[1..].windows(2).map(|edge| [points[0], edge[0], edge[1]].map(vertex));
        Self { triangles: fan.collect() }
    }

    pub fn add(&mut self, part: Mesh) {
        self.triangles.extend(part.triangles);
    }

    pub fn edited(mut self, edit: impl FnMut(&mut Vertex)) -> Self {
        self.triangles.iter_mut().flatten().for_each(edit);
        self
    }

    pub fn moved(self, offset: DVec3) -> Self {
        self.edited(|vertex| vertex.position += offset)
    }

    pub fn rotated(self, rotation: DQuat) -> Self {
        self.edited(|vertex| vertex.position = rotation * vertex.position)
    }

    /// Rotates by the angles that [`turn`] takes.
    pub fn turned(self, pitch: f64, twist: f64, roll: f64) -> Self {
        self.rotated(turn(dvec3(pitch, twist, roll)))
    }

    /// A negative factor mirrors the mesh, which keeps facing outward.
    pub fn scaled(self, factors: DVec3) -> Self {
        let scaled = self.edited(|vertex| vertex.position *= factors);
        if factors.element_product() < 0.0 { scaled.inside_out() } else { scaled }
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub fn two_sided(self) -> Self {
        Self::from_iter([self.clone().inside_out(), self])
    }

    /// This mesh together with its mirror image across X.
    pub fn paired(self) -> Self {
        Self::from_iter([self.clone().scaled(dvec3(-1.0, 1.0, 1.0)), self])
    }

    /// Shifts each corner by up to `amount` on every axis, without opening seams.
    pub fn roughened(self, seed: u64, amount: f64) -> Self {
        self.edited(|vertex| {
            let shift = [0, 1, 2].map(|axis| speckle(seed.wrapping_add(axis), vertex.position));
            vertex.position += DVec3::from_array(shift) * amount;
        })
    }

    /// Makes it shine in its own colour, by night as by day.
    pub fn glowing(self) -> Self {
        self.edited(|vertex| vertex.glow = vertex.colour)
    }

    /// Like [`Self::glowing`], but it takes no light, so the sun does not bleach it.
    pub fn burning(self) -> Self {
        self.glowing().edited(|vertex| vertex.colour = DVec3::ZERO)
    }

    /// Lets the wind move it: not at all at the first height, and by `amount` at the second.
    pub fn swaying(self, [still, loose]: [f64; 2], amount: f64) -> Self {
        self.edited(|vertex| vertex.sway = amount * ramp(still, loose, vertex.position.y))
    }

    pub fn hewn(self) -> Self {
        self.edited(|vertex| vertex.is_hewn = true)
    }

    /// Darkens undersides and varies the facets, so that a model keeps its form in flat light.
    pub fn shaded(mut self) -> Self {
        for triangle in &mut self.triangles {
            let normal = normal(triangle);
            let light = 0.84 + 0.16 * normal.y + 0.04 * speckle(0, (normal * 4.0).round());
            triangle.iter_mut().for_each(|vertex| vertex.colour *= light);
        }
        self
    }
}

impl FromIterator<Mesh> for Mesh {
    fn from_iter<I: IntoIterator<Item = Mesh>>(parts: I) -> Self {
        Self { triangles: parts.into_iter().flat_map(|part| part.triangles).collect() }
    }
}
