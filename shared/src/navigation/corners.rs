//! Goes round the faces that meet at a corner, and finds the corners that paths bend round.

use std::f32::consts::PI;

use glam::Vec2;

use super::{Face, FaceId};
use crate::level::OpenDoors;

/// One corner of one face.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Corner {
    pub face: FaceId,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Left,
    Right,
}

impl Corner {
    pub fn point(self, faces: &[Face]) -> Vec2 {
        faces[self.face.index()].corners[self.index]
    }

    /// The face's other two corners as seen from this one: the right, and then the left.
    pub fn others(self) -> [Corner; 2] {
        [1, 2].map(|step| Corner { index: (self.index + step) % 3, ..self })
    }

    /// The same point in the next face round it. With no doors given, all are open.
    pub fn next(self, turn: Turn, faces: &[Face], open: Option<OpenDoors>) -> Option<Corner> {
        let (edge, shift) = match turn {
            Turn::Left => ((self.index + 2) % 3, 0),
            Turn::Right => (self.index, 1),
        };
        let face = &faces[self.face.index()];
        let next = open.map_or(face.neighbours[edge], |open| face.beyond(edge, open))?;
        Some(Corner { face: next, index: (usize::from(face.twins[edge]) + shift) % 3 })
    }

    /// The same point in each further face, as far as a wall or once round.
    pub fn fan(
        self,
        turn: Turn,
        faces: &[Face],
        open: Option<OpenDoors>,
    ) -> impl Iterator<Item = Corner> {
        std::iter::successors(self.next(turn, faces, open), move |it| it.next(turn, faces, open))
            .take_while(move |it| *it != self)
    }

    /// Whether the ground goes all the way round.
    pub fn is_surrounded(self, faces: &[Face], open: Option<OpenDoors>) -> bool {
        let last = self.fan(Turn::Left, faces, open).last();
        last.is_some_and(|last| last.next(Turn::Left, faces, open).is_some())
    }
}

/// Marks the corners that jut, and gives each face's corners the numbers of their vertices.
pub(super) fn number(faces: &mut [Face]) -> Vec<[u32; 3]> {
    const UNNUMBERED: u32 = u32::MAX;
    let (mut vertices, mut count) = (vec![[UNNUMBERED; 3]; faces.len()], 0);
    for (face, index) in (0..faces.len()).flat_map(|face| [(face, 0), (face, 1), (face, 2)]) {
        if vertices[face][index] != UNNUMBERED {
            continue;
        }
        let first = Corner { face: FaceId::new(face), index };
        let is_surrounded = first.is_surrounded(faces, None);
        let mut all: Vec<_> = first.fan(Turn::Left, faces, None).chain([first]).collect();
        all.extend(first.fan(Turn::Right, faces, None).filter(|_| !is_surrounded));

        let angle = |corner: &Corner| {
            let [right, left] = corner.others().map(|it| it.point(faces) - corner.point(faces));
            libm::atan2f(right.perp_dot(left), right.dot(left))
        };
        let has_door = |corner: &Corner| faces[corner.face.index()].doors[corner.index].is_some();
        // Rounding can bend a straight wall either way, so that counts too.
        let juts = all.iter().any(has_door)
            || (!is_surrounded && all.iter().map(angle).sum::<f32>() > PI - 1e-3);
        for corner in all {
            faces[corner.face.index()].juts[corner.index] = juts;
            vertices[corner.face.index()][corner.index] = count;
        }
        count += 1;
    }
    vertices
}
