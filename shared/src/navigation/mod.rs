//! The ground that AI can walk on: a mesh of triangles that keeps clear of walls and cliffs.

mod bake;
mod corners;
mod doorways;
mod drape;
mod face;
mod mainland;
mod path;
mod search;
mod size;
mod walk;
mod zones;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use bake::{BakeError, Baked, Bakery};
use face::Face;
pub use face::FaceId;
pub use path::Path;
pub use search::Search;
pub use size::SizeClass;
pub use walk::Stop;
use zones::Zones;

use crate::content::Content;
use crate::level::{Cells, Floors, Geometry, Lattice, Level};

/// How far from the mesh a point may be and still find it, in metres.
const REACH: f32 = 4.0;

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub face: FaceId,
    /// As (x, z).
    pub point: Vec2,
}

pub struct NavMesh {
    faces: Vec<Face>,
    /// For each face's corners, a number that the faces round that corner share.
    vertices: Vec<[u32; 3]>,
    zones: Zones,
    cells: Cells<FaceId>,
    /// The faces of the mainland, each with the area of those up to and including it.
    mainland: Vec<(FaceId, f32)>,
    pub floors: Arc<Floors>,
}

impl NavMesh {
    /// One for each class, in order. A mesh is empty if the level has no room for its class.
    pub fn for_classes(
        content: &Content,
        level: &Level,
        classes: &[SizeClass],
        bakery: &Bakery,
    ) -> Result<Vec<NavMesh>, BakeError> {
        let floors = Arc::new(Floors::new(&level.geometry));
        let baked = bakery.meshes(content, level, &floors, classes)?;
        let meshes = classes.iter().zip(baked).map(|(class, baked)| {
            let faces = doorways::cut(baked.triangles().collect(), level, class.radius(), &floors);
            NavMesh::new(faces, &level.geometry, floors.clone(), &level.plan.spawns)
        });
        Ok(meshes.collect())
    }

    /// A mesh of exactly these triangles, which are its floors too. They are joined where they
    /// share a whole edge. `None` if none of them covers any ground.
    pub fn from_triangles(triangles: &[[Vec3; 3]]) -> Option<NavMesh> {
        let geometry = Geometry::of(triangles.to_vec())?;
        let faces = triangles.iter().copied().map(Face::new).collect();
        Some(NavMesh::new(faces, &geometry, Floors::new(&geometry).into(), &[]))
            .filter(|mesh| !mesh.is_empty())
    }

    fn new(
        mut faces: Vec<Face>,
        geometry: &Geometry,
        floors: Arc<Floors>,
        spawns: &[Vec3],
    ) -> NavMesh {
        faces.retain(|face| face.area() > 0.0);
        join_faces(&mut faces);
        let (vertices, zones) = (corners::number(&mut faces), Zones::number(&mut faces));
        let (cells, mainland) = Default::default();
        let mut mesh = NavMesh { faces, vertices, zones, cells, mainland, floors };
        let island_of = |mesh: &NavMesh, face: &Face| mesh.zones.island_of(face.zone);
        if !spawns.is_empty() {
            mesh.cells = mesh.filed(geometry, |_| true);
        }
        let homes = spawns.iter().filter_map(|spawn| mesh.ground_at(*spawn));
        let homes: BTreeSet<u32> = homes.map(|it| island_of(&mesh, mesh.face(it.face))).collect();
        if let Some(island) = mesh.find_mainland(geometry, &homes) {
            (mesh.zones.mainland, mesh.mainland) = (island.id, island.faces);
        }
        // The bake finds ground inside rocks and buildings too, where nobody is to be put.
        mesh.cells = mesh.filed(geometry, |face| {
            mesh.zones.is_mainland(face.zone)
                || homes.contains(&island_of(&mesh, face))
                || !geometry.buries(face.feet_at(face.centre(), &mesh.floors) + Vec3::Y * 0.1)
        });
        mesh
    }

    fn filed(&self, geometry: &Geometry, is_open: impl Fn(&Face) -> bool) -> Cells<FaceId> {
        let open = self.faces.iter().enumerate().filter(|(_, face)| is_open(face));
        let areas = open.map(|(index, Face { corners: [a, b, c], .. })| {
            (FaceId::new(index), a.min(*b).min(*c), a.max(*b).max(*c))
        });
        let (low, high) = geometry.bounds();
        Cells::of_areas(Lattice::new(low.xz(), high.xz(), REACH), areas)
    }

    fn face(&self, id: FaceId) -> &Face {
        &self.faces[id.index()]
    }

    /// An empty mesh has no places, not even a random one.
    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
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

    /// Where something that a level puts at a point stands: on the floor under it, or else over it.
    /// `None` unless the mesh comes near to that.
    pub fn ground_at(&self, point: Vec3) -> Option<Place> {
        /// In metres: how far a point may be sunk in its floor, and how far from the mesh.
        const SUNK: f32 = 0.5;
        const NEAR: f32 = 2.0;
        let at = |height: f32| {
            let feet = point.with_y(height);
            self.locate(feet).filter(|it| self.feet_at(*it).distance(feet) <= NEAR)
        };
        let (_, first) = self.floors.under(point, SUNK)?;
        at(first).or_else(|| {
            // The first may be inside a hill.
            let above = self.floors.at(point.xz()).map(|it| it.1).filter(|it| *it > first);
            at(above.reduce(f32::min)?)
        })
    }

    /// Whether some feet are on the mesh itself, give or take `tolerance` in height.
    pub fn bears(&self, feet: Vec3, tolerance: f32) -> bool {
        self.cells.at(feet.xz()).iter().map(|id| self.face(*id)).any(|face| {
            face.weights(feet.xz()).min_element() >= 0.0
                && (face.feet_at(feet.xz(), &self.floors).y - feet.y).abs() <= tolerance
        })
    }

    /// That of the mesh itself, which takes no look at the level.
    #[inline]
    pub fn rough_height(&self, Place { face, point }: Place) -> f32 {
        self.face(face).weights(point).dot(self.face(face).heights)
    }

    /// The point on the level's own ground at a place.
    pub fn feet_at(&self, place: Place) -> Vec3 {
        self.face(place.face).feet_at(place.point, &self.floors)
    }

    /// Every part of the mainland is equally likely.
    pub fn random_place(&self, random: &mut fastrand::Rng) -> Place {
        let last = self.mainland.len() - 1;
        let area = random.f32() * self.mainland[last].1;
        let (face, _) =
            self.mainland[self.mainland.partition_point(|(_, sum)| *sum < area).min(last)];
        let [a, b, c] = self.face(face).corners;
        Place { face, point: a.lerp(b.lerp(c, random.f32()), random.f32().sqrt()) }
    }

    /// Of the mainland, in m².
    pub fn area(&self) -> f32 {
        self.mainland.last().map_or(0.0, |(_, area)| *area)
    }

    /// Whether a way leads from one to the other with every door open.
    pub fn are_joined(&self, a: Place, b: Place) -> bool {
        self.zones.are_joined(self.face(a.face).zone, self.face(b.face).zone)
    }

    pub fn is_on_mainland(&self, place: Place) -> bool {
        self.zones.is_mainland(self.face(place.face).zone)
    }

    /// The edges that come within `radius` over the ground, once each, with their ends on the
    /// ground, and whether each is a boundary of the mesh.
    pub fn edges_around(
        &self,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        let mut near: Vec<FaceId> = self.cells.around(point.xz(), radius).copied().collect();
        near.sort_unstable_by_key(|id| id.index());
        near.dedup();
        let edges = near.into_iter().flat_map(|id| [0, 1, 2].map(|edge| (id, edge)));
        edges.filter_map(move |(id, edge)| {
            let (face, point) = (self.face(id), point.xz());
            let ((a, b), neighbour) = (face.edge(edge), face.neighbours[edge]);
            let share = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            let is_shown = neighbour.is_none_or(|other| id.index() < other.index())
                && a.lerp(b, share).distance(point) <= radius;
            is_shown
                .then(|| ([a, b].map(|end| face.feet_at(end, &self.floors)), neighbour.is_none()))
        })
    }
}

/// Two faces are neighbours if they share an edge over the ground, at about the same height.
fn join_faces(faces: &mut [Face]) {
    const SAME_STOREY: f32 = 1.0;
    let mut open_edges: HashMap<[u32; 4], Vec<(usize, usize)>> = HashMap::new();
    // Adding zero gives both zeros the same bits.
    let key = |a: Vec2, b: Vec2| [a.x, a.y, b.x, b.y].map(|it| (it + 0.0).to_bits());
    for (id, edge) in (0..faces.len()).flat_map(|id| [(id, 0), (id, 1), (id, 2)]) {
        let (a, b) = faces[id].edge(edge);
        let meets = |(other, twin): &(usize, usize)| {
            (faces[*other].heights[(twin + 1) % 3] - faces[id].heights[edge]).abs() < SAME_STOREY
        };
        let facing = open_edges.get_mut(&key(b, a));
        match facing.and_then(|edges| Some(edges.swap_remove(edges.iter().position(meets)?))) {
            Some((other, twin)) => {
                let door = faces[id].doors[edge].or(faces[other].doors[twin]);
                for (this, edge, that, twin) in [(id, edge, other, twin), (other, twin, id, edge)] {
                    faces[this].neighbours[edge] = Some(FaceId::new(that));
                    (faces[this].twins[edge], faces[this].doors[edge]) = (twin as u8, door);
                }
            }
            None => open_edges.entry(key(a, b)).or_default().push((id, edge)),
        }
    }
}
