//! The ground that monsters can walk on: a mesh of triangles that keeps clear of walls and cliffs.

mod bake;
mod path;
mod walk;

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use bake::{BakeError, Baked};
pub use path::{Path, Search};
pub use walk::Stop;

use crate::angle::lift;
use crate::content::Content;
use crate::level::{Cells, Floors, Lattice, Level};

/// How far from the mesh a point may be and still find it, in metres.
const REACH: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceId(u32);

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub face: FaceId,
    /// As (x, z).
    pub point: Vec2,
}

/// Edge `i` runs from corner `i` to the next, with the inside on its left.
struct Face {
    corners: [Vec2; 3],
    neighbours: [Option<FaceId>; 3],
    /// Rough. [`Floors`] has the real ones.
    heights: Vec3,
    /// Faces that are joined share it.
    island: u32,
}

impl Face {
    fn edge(&self, index: usize) -> (Vec2, Vec2) {
        (self.corners[index], self.corners[(index + 1) % 3])
    }

    fn area(&self) -> f32 {
        let [a, b, c] = self.corners;
        (b - a).perp_dot(c - a) / 2.0
    }

    /// Each corner's weight at a point. One is negative outside.
    fn weights(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / (2.0 * self.area())
    }

    fn feet_at(&self, point: Vec2, floors: &Floors) -> Vec3 {
        let rough = self.weights(point).dot(self.heights);
        let heights = floors.at(point).map(|(_, height)| height);
        let real = heights.min_by(|a, b| (a - rough).abs().total_cmp(&(b - rough).abs()));
        lift(point, real.unwrap_or(rough))
    }

    /// The nearest point that is just inside.
    fn nearest(&self, point: Vec2) -> Vec2 {
        if self.weights(point).min_element() >= 0.0 {
            return point;
        }
        let on_edges = [0, 1, 2].map(|index| {
            let (a, b) = self.edge(index);
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
        });
        let nearer = |a: Vec2, b: Vec2| if a.distance(point) < b.distance(point) { a } else { b };
        let centre = self.corners.iter().sum::<Vec2>() / 3.0;
        nearer(nearer(on_edges[0], on_edges[1]), on_edges[2]).move_towards(centre, 0.01)
    }
}

pub struct NavMesh {
    faces: Vec<Face>,
    cells: Cells<FaceId>,
    /// The faces of the largest island, each with the area of those up to and including it.
    mainland: Vec<(FaceId, f32)>,
    pub floors: Floors,
}

impl NavMesh {
    /// Takes the baked mesh from the content if that is current, and bakes one if not.
    pub fn for_level(content: &Content, level: &Level) -> Result<NavMesh, BakeError> {
        let baked = match Baked::shipped(content, level) {
            Some(baked) => baked,
            None => Baked::bake(&content.rules, level)?,
        };
        let mut faces = join_faces(&baked);
        let mainland = number_islands(&mut faces);
        let (low, high) = level.geometry.bounds();
        let (floors, main) = (Floors::new(&level.geometry), faces[mainland[0].0.0 as usize].island);
        // The bake finds ground inside rocks and buildings too, where nobody is to be put.
        let is_open = |face: &Face| {
            let centre = face.corners.iter().sum::<Vec2>() / 3.0;
            face.island == main
                || !level.geometry.buries(face.feet_at(centre, &floors) + Vec3::Y * 0.1)
        };
        let areas = (0..).zip(&faces).filter(|(_, face)| is_open(face)).map(
            |(index, Face { corners: [a, b, c], .. })| {
                (FaceId(index), a.min(*b).min(*c), a.max(*b).max(*c))
            },
        );
        let cells = Cells::of_areas(Lattice::new(low.xz(), high.xz(), REACH), areas);
        Ok(NavMesh { faces, cells, mainland, floors })
    }

    fn face(&self, id: FaceId) -> &Face {
        &self.faces[id.0 as usize]
    }

    /// The nearest place to some feet, if the mesh comes within a few metres over the ground.
    pub fn locate(&self, feet: Vec3) -> Option<Place> {
        // Only a face that is nearer over the ground than the best so far has its height looked up.
        let consider = |best: Option<(Place, f32)>, face: &FaceId| {
            let place = Place { face: *face, point: self.face(*face).nearest(feet.xz()) };
            let across = place.point.distance(feet.xz());
            if across > REACH || best.is_some_and(|(_, least)| across >= least) {
                return best;
            }
            let distance = Vec2::new(across, self.feet_at(place).y - feet.y).length();
            best.filter(|(_, least)| *least <= distance).or(Some((place, distance)))
        };
        let holds = |face: &&FaceId| self.face(**face).weights(feet.xz()).min_element() >= 0.0;
        let under = self.cells.at(feet.xz()).iter().filter(holds).fold(None, consider);
        let standing = under.filter(|(_, distance)| *distance < 0.01);
        let best = standing.or_else(|| self.cells.around(feet.xz(), REACH).fold(under, consider));
        best.map(|(place, _)| place)
    }

    /// The point on the level's own ground at a place.
    pub fn feet_at(&self, place: Place) -> Vec3 {
        self.face(place.face).feet_at(place.point, &self.floors)
    }

    /// Every part of the largest island is equally likely.
    pub fn random_place(&self, random: &mut fastrand::Rng) -> Place {
        let last = self.mainland.len() - 1;
        let area = random.f32() * self.mainland[last].1;
        let (face, _) =
            self.mainland[self.mainland.partition_point(|(_, sum)| *sum < area).min(last)];
        let [a, b, c] = self.face(face).corners;
        Place { face, point: a.lerp(b.lerp(c, random.f32()), random.f32().sqrt()) }
    }

    /// Of the largest island, in m².
    pub fn area(&self) -> f32 {
        self.mainland[self.mainland.len() - 1].1
    }

    pub fn are_joined(&self, a: Place, b: Place) -> bool {
        self.face(a.face).island == self.face(b.face).island
    }

    pub fn is_on_mainland(&self, place: Place) -> bool {
        self.face(place.face).island == self.face(self.mainland[0].0).island
    }
}

/// Two faces are neighbours if they share an edge over the ground, at about the same height.
fn join_faces(baked: &Baked) -> Vec<Face> {
    const SAME_STOREY: f32 = 1.0;
    let mut faces: Vec<Face> = Vec::new();
    let mut open_edges: HashMap<[u32; 4], Vec<(usize, usize)>> = HashMap::new();
    for corners in baked.triangles() {
        let (id, heights) = (faces.len(), Vec3::from(corners.map(|corner| corner.y)));
        let mut face =
            Face { corners: corners.map(Vec3::xz), neighbours: [None; 3], heights, island: 0 };
        for edge in 0..3 {
            let key = |a: Vec2, b: Vec2| [a.x, a.y, b.x, b.y].map(f32::to_bits);
            let (a, b) = face.edge(edge);
            let meets = |(other, its_edge): &(usize, usize)| {
                (faces[*other].heights[(its_edge + 1) % 3] - heights[edge]).abs() < SAME_STOREY
            };
            let facing = open_edges.get_mut(&key(b, a));
            match facing.and_then(|edges| Some(edges.swap_remove(edges.iter().position(meets)?))) {
                Some((other, its_edge)) => {
                    faces[other].neighbours[its_edge] = Some(FaceId(id as u32));
                    face.neighbours[edge] = Some(FaceId(other as u32));
                }
                None => open_edges.entry(key(a, b)).or_default().push((id, edge)),
            }
        }
        faces.push(face);
    }
    faces
}

/// Returns the largest island, with its running area.
fn number_islands(faces: &mut [Face]) -> Vec<(FaceId, f32)> {
    let mut largest: Vec<(FaceId, f32)> = Vec::new();
    for first in 0..faces.len() {
        let (mut island, mut area, mut open) = (Vec::new(), 0.0, vec![FaceId(first as u32)]);
        while let Some(id) = open.pop() {
            let face = &mut faces[id.0 as usize];
            if face.island == 0 {
                face.island = first as u32 + 1;
                area += face.area();
                island.push((id, area));
                open.extend(face.neighbours.iter().flatten());
            }
        }
        if largest.last().is_none_or(|(_, most)| area > *most) {
            largest = island;
        }
    }
    largest
}
