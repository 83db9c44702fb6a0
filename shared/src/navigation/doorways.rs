//! Cuts a mesh along its level's doors, so that a closed door is a row of edges, like a wall.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::face::{Face, ground_near};
use crate::angle::lift;
use crate::level::{Door, Floors, Level};

/// A corner this near to a door's line, in metres, is on it. Cutting closer would leave slivers.
const SNAP: f32 = 0.01;

/// A door's line over the ground.
struct Threshold<'a> {
    middle: Vec3,
    along: Vec2,
    /// In metres. The line goes on past each post, as far as a body keeps from it.
    half_width: f32,
    /// Ground that is further above or below is another storey.
    half_height: f32,
    floors: &'a Floors,
}

impl<'a> Threshold<'a> {
    fn new(door: &Door, radius: f32, floors: &'a Floors) -> Threshold<'a> {
        let half = door.kind.size / 2.0;
        let along = door.yaw.forward().perp();
        Threshold {
            middle: door.feet,
            along,
            half_width: half.x + radius,
            half_height: half.y,
            floors,
        }
    }

    /// How far a point is to one side of the line.
    fn aside(&self, point: Vec3) -> f32 {
        self.along.perp_dot((point - self.middle).xz())
    }

    fn holds(&self, point: Vec3) -> bool {
        let offset = (point - self.middle).xz();
        self.aside(point).abs() <= SNAP
            && self.along.dot(offset).abs() <= self.half_width + 4.0 * SNAP
            && (ground_near(point, self.floors).y - self.middle.y).abs() <= self.half_height
    }

    /// Where an edge crosses. It is the same point over the ground from either end.
    fn crossing(&self, a: Vec3, b: Vec3) -> Option<Vec3> {
        let (a, b) = if self.aside(a) < self.aside(b) { (a, b) } else { (b, a) };
        let (near, far) = (-self.aside(a), self.aside(b));
        (near > SNAP && far > SNAP)
            .then(|| a.lerp(b, near / (near + far)))
            .filter(|it| self.holds(*it))
    }

    /// Puts a corner where the line ends inside a triangle. An end that is all but on an edge needs
    /// none, since that edge is split.
    fn pin_end(&self, side: f32, triangles: &mut Vec<[Vec3; 3]>) {
        for index in 0..triangles.len() {
            let (face, [a, b, c]) = (Face::new(triangles[index]), triangles[index]);
            let point = self.middle.xz() + self.along * self.half_width * side;
            let end = lift(point, face.weights(point).dot(face.heights));
            let is_inside = (0..3)
                .map(|edge| face.edge(edge))
                .all(|(from, to)| (to - from).normalize().perp_dot(point - from) > SNAP / 10.0);
            if is_inside && self.holds(end) {
                triangles[index] = [a, b, end];
                triangles.extend([[b, c, end], [c, a, end]]);
            }
        }
    }

    fn split_edges(&self, triangles: &mut Vec<[Vec3; 3]>) {
        let mut index = 0;
        while let Some([a, b, c]) = triangles.get(index).copied() {
            let halves = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[a, b, c]| {
                self.crossing(a, b).map(|middle| ([a, middle, c], [middle, b, c]))
            });
            match halves {
                Some((first, second)) => {
                    triangles[index] = first;
                    triangles.push(second);
                }
                None => index += 1,
            }
        }
    }
}

/// The faces for some triangles, not yet joined, with each door marked on the edges under it.
pub(super) fn cut(
    mut triangles: Vec<[Vec3; 3]>,
    level: &Level,
    radius: f32,
    floors: &Floors,
) -> Vec<Face> {
    let thresholds: Vec<_> =
        level.doors().map(|(id, door)| (id, Threshold::new(door, radius, floors))).collect();
    for (_, threshold) in &thresholds {
        threshold.pin_end(-1.0, &mut triangles);
        threshold.pin_end(1.0, &mut triangles);
        threshold.split_edges(&mut triangles);
    }
    let marked = triangles.into_iter().map(Face::new).map(|mut face| {
        for (id, threshold) in &thresholds {
            let is_on =
                [0, 1, 2].map(|it| threshold.holds(lift(face.corners[it], face.heights[it])));
            for edge in (0..3).filter(|edge| is_on[*edge] && is_on[(edge + 1) % 3]) {
                face.doors[edge] = Some(*id);
            }
        }
        face
    });
    marked.collect()
}
