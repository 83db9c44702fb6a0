//! Chooses the island that the game is played on. The largest is not always the one: the bake also
//! finds ground on roofs, and inside whatever is solid.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Face, FaceId, NavMesh, Place, REACH};
use crate::level::Geometry;

/// An island can beat one that is up to this many times as large.
const HANDICAP: f32 = 4.0;
/// Places that are looked at on an island.
const SAMPLES: usize = 15;
/// Only so many of the largest are considered.
const MAX_ISLANDS: usize = 64;
/// A floor that is further than this under another, in metres, is a lower storey.
const STOREY: f32 = 2.0;

pub(super) struct Island {
    pub id: u32,
    /// Each face with the area of those up to and including it.
    pub faces: Vec<(FaceId, f32)>,
}

impl Island {
    fn area(&self) -> f32 {
        self.faces.last().map_or(0.0, |it| it.1)
    }

    /// What `measure` gives for most of it, just above the ground.
    fn median<T: Ord + Copy>(&self, mesh: &NavMesh, measure: impl Fn(Vec3) -> T) -> T {
        let mut values: [T; SAMPLES] = std::array::from_fn(|nth| {
            let area = (nth as f32 + 0.5) / SAMPLES as f32 * self.area();
            let (face, _) = self.faces[self.faces.partition_point(|it| it.1 < area)];
            measure(mesh.feet_at(Place { face, point: mesh.face(face).centre() }) + Vec3::Y * 0.3)
        });
        values.sort_unstable();
        values[SAMPLES / 2]
    }
}

impl NavMesh {
    /// Among the large ones in the open: the one with a spawn on it, or else the lowest storey.
    /// `homes` are the islands that have spawns.
    pub(super) fn find_mainland(
        &self,
        geometry: &Geometry,
        homes: &BTreeSet<u32>,
    ) -> Option<Island> {
        let mut islands = self.islands();
        islands.sort_by(|a, b| b.area().total_cmp(&a.area()));
        islands.truncate(MAX_ISLANDS);
        let has_spawn = |island: &Island| homes.contains(&island.id);
        let is_open = |it: &Island| has_spawn(it) || !it.median(self, |at| geometry.encloses(at));
        let (mut open, shut): (Vec<_>, Vec<_>) = islands.into_iter().partition(is_open);
        let Some(most) = open.first().map(Island::area) else { return shut.into_iter().next() };
        open.retain(|island| island.area() * HANDICAP >= most);
        let storey = |island: &Island| island.median(self, |at| geometry.floors_under(at, STOREY));
        open.into_iter().min_by_key(|island| (!has_spawn(island), storey(island)))
    }

    fn islands(&self) -> Vec<Island> {
        let mut islands = BTreeMap::new();
        for (index, face) in self.faces.iter().enumerate() {
            let id = self.zones.island_of(face.zone);
            let island = islands.entry(id).or_insert(Island { id, faces: Vec::new() });
            island.faces.push((FaceId::new(index), island.area() + face.area()));
        }
        islands.into_values().collect()
    }

    /// A roomy place near the middle of the mainland.
    pub fn heart(&self) -> Option<Place> {
        let faces = || self.mainland.iter().map(|(id, _)| (*id, self.face(*id)));
        let moments = faces().map(|(_, face)| face.centre() * face.area());
        let middle = moments.sum::<Vec2>() / self.area();
        let merit = |(_, face): &(FaceId, &Face)| {
            face.area().min(20.0) / (face.centre().distance(middle) + 5.0)
        };
        let (id, face) = faces().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        Some(Place { face: id, point: face.centre() })
    }

    /// The nearest place on the mainland within a few metres over the ground, on any storey.
    pub fn locate_on_mainland(&self, feet: Vec3) -> Option<Place> {
        let near = self.cells.around(feet.xz(), REACH);
        let places = near.map(|id| Place { face: *id, point: self.face(*id).nearest(feet.xz()) });
        let distance = |place: &Place| self.feet_at(*place).distance(feet);
        places
            .filter(|it| self.is_on_mainland(*it) && it.point.distance(feet.xz()) <= REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
