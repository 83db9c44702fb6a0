//! Gives cut stones bevelled faces, moss and ivy. These lie just proud of the plain blocks that
//! things collide with.

use std::collections::HashMap;

use glam::{DVec3, IVec2, Vec3Swizzles};

use super::ground::Ground;
use super::{Feature, ivy};
use crate::math::{noise, ramp, speckle};
use crate::mesh::{Mesh, Vertex, normal};
use crate::palette::MOSS;

/// In metres. A face longer than `LONGEST` is laid as several stones.
const PROUD: f64 = 0.035;
const BEVEL: f64 = 0.075;
const LONGEST: f64 = 2.6;
/// The share of its colour that a stone has in a joint.
const JOINT: f64 = 0.55;
/// Of ivy at its thickest, to the square metre.
const LEAVES: f64 = 34.0;

/// Anticlockwise.
type Quad = [Vertex; 4];

pub fn dress(Feature { solid, decor }: &Feature, ground: &Ground) -> Mesh {
    let quads = quads(solid);
    if quads.is_empty() {
        return Mesh::default();
    }
    let columns = Columns::new(solid);
    let stones = quads.into_iter().flat_map(split).filter_map(|quad| {
        let (centre, out) = (centre(&quad), normal(&[quad[0], quad[1], quad[2]]));
        let before = centre + out * 0.06 + 0.0013;
        let top = quad.iter().map(|it| it.position.y).fold(f64::MIN, f64::max);
        let shows = out.y > -0.9 && top > ground.height(before.xz()) + 0.1;
        (shows && !columns.holds(before.with_y(before.y.max(top - 0.2))))
            .then(|| face(quad, out, decor))
    });
    stones.collect()
}

/// The four-sided faces of what is hewn. The two halves of one are never far apart in the list.
fn quads(solid: &Mesh) -> Vec<Quad> {
    let hewn: Vec<_> = solid.triangles.iter().filter(|triangle| triangle[0].is_hewn).collect();
    let join = |first: &[Vertex; 3], second: &[Vertex; 3]| {
        let is_in =
            |half: &[Vertex; 3], it: &Vertex| half.iter().any(|o| o.position == it.position);
        let own = (0..3).find(|&it| !is_in(second, &first[it]))?;
        let other = second.iter().find(|it| !is_in(first, it))?;
        let quad = [first[own], first[(own + 1) % 3], *other, first[(own + 2) % 3]];
        let [a, b, c, d] = quad.map(|it| it.position);
        let is_square = (a + c - b - d).length() < 0.4 * a.distance(b).min(a.distance(d));
        let shares_edge = is_in(second, &quad[1]) && is_in(second, &quad[3]);
        (shares_edge && is_square && normal(first).dot(normal(second)) > 0.99).then_some(quad)
    };
    let pairs = hewn.windows(3).filter_map(|it| join(it[0], it[1]).or_else(|| join(it[0], it[2])));
    pairs.collect()
}

fn centre(quad: &Quad) -> DVec3 {
    quad.iter().map(|it| it.position).sum::<DVec3>() / 4.0
}

/// A point on a face, by its shares of the first side and the last.
fn at(quad: &Quad, u: f64, v: f64) -> Vertex {
    let mix = |[a, b, c, d]: [DVec3; 4]| a.lerp(b, u).lerp(d.lerp(c, u), v);
    Vertex::new(mix(quad.map(|it| it.position)), mix(quad.map(|it| it.colour)))
}

fn sides(quad: &Quad) -> [f64; 2] {
    [1, 3].map(|end| quad[0].position.distance(quad[end].position))
}

fn split(quad: Quad) -> impl Iterator<Item = Quad> {
    let [across, along] = sides(&quad).map(|side| (side / LONGEST).ceil());
    (0..(across * along) as u32).map(f64::from).map(move |index| {
        let (u, v) = (index % across, (index / across).floor());
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        corners.map(|(du, dv)| at(&quad, (u + du) / across, (v + dv) / along))
    })
}

fn face(quad: Quad, out: DVec3, hangings: &Mesh) -> Mesh {
    let middle = centre(&quad);
    let [u, v] = sides(&quad).map(|side| (BEVEL / side).min(0.3));
    // Nothing grows on the horde's black stone.
    let is_pale = quad.iter().any(|it| it.colour.x > 0.3 && it.colour.x > 1.3 * it.colour.z);
    let damp = if is_pale { dampness(middle) } else { -1.0 };
    let top = [(u, v), (1.0 - u, v), (1.0 - u, 1.0 - v), (u, 1.0 - v)].map(|(u, v)| {
        let Vertex { position, colour, .. } = at(&quad, u, v);
        let moss = ramp(0.0, 0.8, damp + 0.4 * speckle(31, position)) * (0.3 + 0.5 * out.y);
        let colour = colour.lerp(MOSS.linear(), moss) * (1.05 + 0.1 * speckle(32, middle));
        Vertex::new(position + out * PROUD * (1.0 + 0.5 * speckle(33, middle)), colour)
    });
    let foot = quad.map(|it| Vertex::new(it.position, it.colour * JOINT));
    let mut triangles = vec![[top[0], top[1], top[2]], [top[0], top[2], top[3]]];
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        triangles.extend([[foot[side], foot[next], top[next]], [foot[side], top[next], top[side]]]);
    }
    let mut stone = Mesh { triangles };
    // Nor on a step, which is trodden.
    if damp > 0.2 && out.y.abs() < 0.3 && sides(&quad).iter().all(|side| *side > 0.5) {
        stone.add(leaves(&quad, out, hangings));
    }
    stone
}

fn dampness(point: DVec3) -> f64 {
    noise(29, point.xz() + point.y * 0.35, 4.0)
}

/// They keep clear of whatever hangs on the wall.
fn leaves(quad: &Quad, out: DVec3, hangings: &Mesh) -> Mesh {
    let is_behind = |point: DVec3, triangle: &[Vertex; 3]| {
        let [a, b, c] = triangle.map(|it| it.position);
        point.clamp(a.min(b).min(c), a.max(b).max(c)).distance(point) < 0.45
    };
    let [width, height] = sides(quad);
    let stalks = (0..(width * height * LEAVES) as u32).map(f64::from).map(|leaf| {
        // These two steps spread points evenly over a square.
        let share = |step: f64| (leaf * step + speckle(40, centre(quad))).rem_euclid(1.0);
        at(quad, share(0.7549), share(0.5698)).position + out * 1.6 * PROUD
    });
    stalks
        .filter(|it| ivy::grows(*it, 1.2 * ramp(0.2, 0.9, dampness(*it)) - 0.3))
        .filter(|it| !hangings.triangles.iter().any(|triangle| is_behind(*it, triangle)))
        .map(|stalk| ivy::leaf(stalk, out, 0.22))
        .collect()
}

/// A mesh's triangles, by the square metres of ground that they stand over.
struct Columns(HashMap<IVec2, Vec<[DVec3; 3]>>);

impl Columns {
    fn new(mesh: &Mesh) -> Self {
        let mut columns: HashMap<_, Vec<_>> = HashMap::new();
        for triangle in mesh.triangles.iter().filter(|it| normal(it).y.abs() > 1e-6) {
            let corners = triangle.map(|it| it.position);
            let [a, b, c] = corners.map(|it| it.xz().floor().as_ivec2());
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
                columns.entry(IVec2::new(x, z)).or_default().push(corners);
            }
        }
        Self(columns)
    }

    /// Going up from inside a solid, one leaves more solids than one enters.
    fn holds(&self, point: DVec3) -> bool {
        let over = self.0.get(&point.xz().floor().as_ivec2()).into_iter().flatten();
        let crossings = over.filter_map(|&[a, b, c]| {
            let out = (b - a).cross(c - a);
            let edges = [(a, b), (b, c), (c, a)];
            let is_within = edges.iter().all(|&(p, q)| (q - p).cross(point - p).y * out.y > 0.0);
            (is_within && (a - point).dot(out) * out.y > 0.0).then_some(out.y.signum())
        });
        crossings.sum::<f64>() > 0.5
    }
}
