//! Knows what can be reached without a search. A zone is ground that no door divides, and an island
//! is the zones that doors join.

use glam::Vec2;

use super::{Face, FaceId, NavMesh, Place, REACH};
use crate::level::{DoorId, OpenDoors};

pub(super) struct Zones {
    /// By zone: the lowest zone of its island.
    islands: Vec<u32>,
    /// The island that the game is played on.
    pub mainland: u32,
    /// Each way through a door, with the zones before and after it.
    passages: Vec<(u32, DoorId, u32)>,
}

impl Zones {
    pub fn number(faces: &mut [Face]) -> Zones {
        let (mut count, mut is_numbered) = (0, vec![false; faces.len()]);
        for first in 0..faces.len() {
            if is_numbered[first] {
                continue;
            }
            let mut open = vec![FaceId::new(first)];
            while let Some(id) = open.pop() {
                if !std::mem::replace(&mut is_numbered[id.index()], true) {
                    let face = &mut faces[id.index()];
                    face.zone = count;
                    open.extend((0..3).filter_map(|edge| face.beyond(edge, OpenDoors::default())));
                }
            }
            count += 1;
        }

        let mut passages = Vec::new();
        for (face, edge) in faces.iter().flat_map(|face| [(face, 0), (face, 1), (face, 2)]) {
            if let (Some(door), Some(next)) = (face.doors[edge], face.neighbours[edge]) {
                let passage = (face.zone, door, faces[next.index()].zone);
                if !passages.contains(&passage) {
                    passages.push(passage);
                }
            }
        }
        let zones = Zones { islands: Vec::new(), mainland: 0, passages };
        let island = |zone| zones.reached_from(zone, |_| true).into_iter().fold(zone, u32::min);
        Zones { islands: (0..count).map(island).collect(), ..zones }
    }

    pub fn island_of(&self, zone: u32) -> u32 {
        self.islands[zone as usize]
    }

    pub fn are_joined(&self, a: u32, b: u32) -> bool {
        self.islands[a as usize] == self.islands[b as usize]
    }

    pub fn is_mainland(&self, zone: u32) -> bool {
        self.islands[zone as usize] == self.mainland
    }

    fn reached_from(&self, zone: u32, is_open: impl Fn(DoorId) -> bool) -> Vec<u32> {
        let (mut reached, mut done) = (vec![zone], 0);
        while let Some(here) = reached.get(done).copied() {
            for (before, door, after) in &self.passages {
                if *before == here && is_open(*door) && !reached.contains(after) {
                    reached.push(*after);
                }
            }
            done += 1;
        }
        reached
    }
}

impl NavMesh {
    /// Whether a way leads from one place to another through the doors that are open.
    pub fn reaches(&self, from: Place, to: Place, open: OpenDoors) -> bool {
        let (from, to) = (self.face(from.face).zone, self.face(to.face).zone);
        from == to || self.zones.reached_from(from, |door| open.has(door)).contains(&to)
    }

    /// Of all that can be reached, the place nearest to a point, and how many faces were looked at.
    pub(super) fn nearest_reached(
        &self,
        from: Place,
        point: Vec2,
        open: OpenDoors,
    ) -> (Place, usize) {
        let zones = self.zones.reached_from(self.face(from.face).zone, |door| open.has(door));
        let (mut best, mut work, mut radius) = (from, 0, REACH / 2.0);
        loop {
            let mut looked_at = 0;
            for id in self.cells.around(point, radius) {
                looked_at += 1;
                if zones.contains(&self.face(*id).zone) {
                    let near = self.face(*id).nearest(point);
                    if near.distance_squared(point) < best.point.distance_squared(point) {
                        best = Place { face: *id, point: near };
                    }
                }
            }
            work += looked_at;
            let distance = best.point.distance(point);
            if distance <= radius || !distance.is_finite() {
                return (best, work);
            }
            radius = distance.min(radius * 2.0);
        }
    }
}
