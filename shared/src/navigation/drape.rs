//! The mesh in pieces that are small enough to lie on the ground, for people to look at.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Face, FaceId, NavMesh};

/// In metres. A line is halved if it is longer than the first, or if it is longer than the second
/// and its middle is off the ground by the third.
const LONGEST: f32 = 6.0;
const SHORTEST: f32 = 1.0;
const GAP: f32 = 0.06;

impl NavMesh {
    /// Each with whether it is on the mainland.
    pub fn draped_faces(&self) -> Vec<([Vec3; 3], bool)> {
        let mut pieces = Vec::new();
        for (_, face) in self.open_faces() {
            let mut due = vec![face.corners.map(|it| face.feet_at(it, &self.floors))];
            while let Some([a, b, c]) = due.pop() {
                let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
                let length = |[a, b, _]: &[Vec3; 3]| a.xz().distance(b.xz());
                turns.sort_by(|one, other| length(other).total_cmp(&length(one)));
                let [first, second, third] = turns[0];
                match turns.iter().any(|[a, b, _]| self.middle(face, *a, *b).is_some()) {
                    true => {
                        let middle = face.feet_at(first.xz().midpoint(second.xz()), &self.floors);
                        due.extend([[first, middle, third], [middle, second, third]]);
                    }
                    false => pieces.push(([a, b, c], self.zones.is_mainland(face.zone))),
                }
            }
        }
        pieces
    }

    /// Once each, and with whether it is a boundary of the mesh.
    pub fn draped_edges(&self) -> Vec<([Vec3; 2], bool)> {
        let mut pieces = Vec::new();
        for ((id, face), edge) in self.open_faces().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
            let (ends, neighbour): ([Vec2; 2], _) = (face.edge(edge).into(), face.neighbours[edge]);
            if neighbour.is_some_and(|other| other.index() < id.index()) {
                continue;
            }
            let mut due = vec![ends.map(|it| face.feet_at(it, &self.floors))];
            while let Some([a, b]) = due.pop() {
                match self.middle(face, a, b) {
                    Some(middle) => due.extend([[a, middle], [middle, b]]),
                    None => pieces.push(([a, b], neighbour.is_none())),
                }
            }
        }
        pieces
    }

    /// Those that are not inside anything.
    fn open_faces(&self) -> impl Iterator<Item = (FaceId, &Face)> {
        let numbered =
            self.faces.iter().enumerate().map(|(index, face)| (FaceId::new(index), face));
        numbered.filter(|(id, face)| self.cells.at(face.centre()).contains(id))
    }

    /// On the ground, if the line is to be halved.
    fn middle(&self, face: &Face, a: Vec3, b: Vec3) -> Option<Vec3> {
        let length = Some(a.xz().distance(b.xz())).filter(|it| *it > SHORTEST)?;
        let middle = face.feet_at(a.xz().midpoint(b.xz()), &self.floors);
        (length > LONGEST || (middle.y - a.y.midpoint(b.y)).abs() > GAP).then_some(middle)
    }
}
