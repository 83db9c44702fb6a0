//! Finds the shortest way at any angle, after Polyanya (Cui, Harabor and Grastien).
//!
//! It is A* over beams: wedges of straight lines that spread from the start through one face after
//! another. A corner that a beam lights becomes the source of new beams, into its own shadow. Beams
//! pass from face to neighbour, so storeys that lie over each other do not mix.
//!
//! Sides are judged in `f64` on directions between `f32` points, where rounding does not turn them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::corners::{Corner, Turn};
use super::{FaceId, NavMesh, Place};
use crate::level::OpenDoors;

/// Lengths that differ by less, in metres, are the same.
const TIE: f64 = 1e-6;

/// A search, which can be left and taken up again. One search after another can use its memory.
pub struct Search {
    /// How far a path keeps from a corner where it can, in metres.
    pub(super) room: f32,
    pub(super) open: OpenDoors,
    /// The start is first.
    pub(super) sources: Vec<Source>,
    /// By vertex: the shortest way to it so far.
    shortest: Vec<f64>,
    lit: Vec<u32>,
    leads: Vec<Lead>,
    /// By the bits of the estimated length, which sort as the lengths do.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    goal: (Option<FaceId>, DVec2),
    /// The source from which the shortest way so far goes straight to the goal, and its length.
    pub(super) arrival: Option<(u32, f64)>,
    /// Of all that it has reached, the nearest place to the goal, with the source that sees it.
    pub(super) nearest: Option<(u32, Place, f64)>,
    /// Its start and its goal, and whether that is the goal that was asked for.
    pub(super) ends: Option<(Place, Place, bool)>,
    pub(super) work: usize,
}

/// The start, or a corner that a way bends round.
#[derive(Clone, Copy)]
pub(super) struct Source {
    point: DVec2,
    length: f64,
    /// With the source before it.
    pub corner: Option<(Corner, u32)>,
}

#[derive(Clone, Copy)]
struct Beam {
    source: u32,
    /// The face that it is entering, and through which edge.
    face: FaceId,
    edge: u8,
    /// The directions of its sides.
    right: DVec2,
    left: DVec2,
}

#[derive(Clone, Copy)]
enum Lead {
    Beam(Beam),
    Bend(u32),
}

impl Default for Search {
    /// With enough room that a walker does not catch on corners.
    fn default() -> Search {
        Search::with_corner_room(0.15)
    }
}

impl Search {
    /// With no room, paths touch the corners and are the shortest that there are.
    pub fn with_corner_room(metres: f32) -> Search {
        Search {
            room: metres,
            open: OpenDoors::default(),
            sources: Vec::new(),
            shortest: Vec::new(),
            lit: Vec::new(),
            leads: Vec::new(),
            queue: BinaryHeap::new(),
            goal: (None, DVec2::ZERO),
            arrival: None,
            nearest: None,
            ends: None,
            work: 0,
        }
    }

    /// Since it began, in faces crossed and corners rounded.
    pub fn work(&self) -> usize {
        self.work
    }

    pub(super) fn start(&mut self, mesh: &NavMesh, from: Place, to: Place, open: OpenDoors) {
        self.lit.drain(..).for_each(|vertex| self.shortest[vertex as usize] = f64::INFINITY);
        self.sources.clear();
        self.leads.clear();
        self.queue.clear();
        (self.open, self.goal) = (open, (Some(to.face), just_inside(mesh, to)));
        (self.arrival, self.nearest, self.work) = (None, None, 1);

        let point = just_inside(mesh, from);
        self.sources.push(Source { point, length: 0.0, corner: None });
        if from.face == to.face {
            return self.arrive(0);
        }
        let corners = mesh.face(from.face).corners.map(|it| it.as_dvec2() - point);
        for index in 0..3 {
            self.light(mesh, 0, Corner { face: from.face, index });
            self.shine(mesh, 0, (from.face, index), corners[index], corners[(index + 1) % 3]);
        }
    }

    /// Goes on for at most `budget` more work, on the mesh that it began on. True once it is done.
    pub fn advance(&mut self, mesh: &NavMesh, budget: usize) -> bool {
        let limit = self.work.saturating_add(budget);
        while let Some(Reverse((estimate, lead))) = self.queue.peek().copied() {
            if self.arrival.is_some_and(|(_, length)| length as f32 <= f32::from_bits(estimate)) {
                break;
            }
            if self.work >= limit {
                return false;
            }
            self.queue.pop();
            self.work += 1;
            match self.leads[lead as usize] {
                Lead::Beam(beam) => self.cross(mesh, beam),
                Lead::Bend(source) => self.bend(mesh, source),
            }
        }
        true
    }

    /// Takes a beam over a face. The far corner may split it in two.
    fn cross(&mut self, mesh: &NavMesh, Beam { source, face, edge, right, left }: Beam) {
        let origin = self.sources[source as usize].point;
        let holds = |way: DVec2| right.perp_dot(way) >= 0.0 && way.perp_dot(left) >= 0.0;
        if self.goal.0 == Some(face) && holds(self.goal.1 - origin) {
            return self.arrive(source);
        }
        let far = Corner { face, index: (usize::from(edge) + 2) % 3 };
        let split = far.point(&mesh.faces).as_dvec2() - origin;
        let (on_right, on_left) = (right.perp_dot(split), split.perp_dot(left));
        if on_right >= 0.0 && on_left >= 0.0 {
            self.light(mesh, source, far);
        }
        if on_right > 0.0 {
            let exit = (face, (usize::from(edge) + 1) % 3);
            self.shine(mesh, source, exit, right, if on_left > 0.0 { split } else { left });
        }
        if on_left > 0.0 {
            self.shine(
                mesh,
                source,
                (face, far.index),
                if on_right > 0.0 { split } else { right },
                left,
            );
        }
    }

    /// Sends beams from a corner into what it hides from the source before it.
    fn bend(&mut self, mesh: &NavMesh, source: u32) {
        let Source { point, length, corner } = self.sources[source as usize];
        let (corner, before) = corner.expect("only a corner is queued");
        let (faces, open) = (&mesh.faces[..], Some(self.open));
        let vertex = mesh.vertices[corner.face.index()][corner.index];
        if length > self.shortest[vertex as usize] || corner.is_surrounded(faces, open) {
            return;
        }
        let ahead = point - self.sources[before as usize].point;
        for (turn, sign) in [(Turn::Left, 1.0), (Turn::Right, -1.0)] {
            let is_hidden = |way: DVec2| {
                let side = ahead.perp_dot(way) * sign;
                side > 0.0 || (side == 0.0 && ahead.dot(way) > 0.0)
            };
            for here in corner.fan(turn, faces, open) {
                if self.goal.0 == Some(here.face) {
                    self.arrive(source);
                }
                let others = here.others();
                let ways = others.map(|it| it.point(faces).as_dvec2() - point);
                for side in (0..2).filter(|side| is_hidden(ways[*side])) {
                    self.light(mesh, source, others[side]);
                }
                let [right, left] = ways.map(|way| if is_hidden(way) { way } else { ahead });
                if right.perp_dot(left) > 0.0 {
                    self.shine(mesh, source, (here.face, others[0].index), right, left);
                }
            }
        }
    }

    /// Notes a straight line from a source to a corner.
    fn light(&mut self, mesh: &NavMesh, source: u32, corner: Corner) {
        if !mesh.face(corner.face).juts[corner.index] {
            return;
        }
        let vertex = mesh.vertices[corner.face.index()][corner.index];
        if self.shortest.len() <= vertex as usize {
            self.shortest.resize(vertex as usize + 1, f64::INFINITY);
        }
        let (point, from) = (corner.point(&mesh.faces).as_dvec2(), self.sources[source as usize]);
        let length = from.length + from.point.distance(point);
        if length < self.shortest[vertex as usize] - TIE {
            self.shortest[vertex as usize] = length;
            self.lit.push(vertex);
            self.enqueue(
                Lead::Bend(self.sources.len() as u32),
                length + point.distance(self.goal.1),
            );
            self.sources.push(Source { point, length, corner: Some((corner, source)) });
        }
    }

    /// Sends a beam out of a face through one of its edges.
    fn shine(
        &mut self,
        mesh: &NavMesh,
        source: u32,
        (face, edge): (FaceId, usize),
        right: DVec2,
        left: DVec2,
    ) {
        let Some(next) = mesh.face(face).beyond(edge, self.open) else { return };
        let Source { point, length, .. } = self.sources[source as usize];
        let (a, b) = mesh.face(face).edge(edge);
        let (start, along, goal) = (a.as_dvec2() - point, (b - a).as_dvec2(), self.goal.1 - point);

        // A goal on this side of the edge is as far off, by way of the edge, as its mirror image.
        let depth = along.perp_dot(goal - start).max(0.0);
        let image = goal - along.perp() * (2.0 * depth / along.length_squared());
        let way = if right.perp_dot(image) < 0.0 || image.perp_dot(left) < 0.0 {
            [right, left].map(Some)
        } else {
            [Some(image), None]
        };
        let on_edge = |way: DVec2| {
            let share = start.perp_dot(way) / way.perp_dot(along);
            let via = start + along * if share > 0.0 { share.min(1.0) } else { 0.0 };
            let rest = via.distance(goal);
            (via, rest, via.length() + rest)
        };
        let ways = way.into_iter().flatten().map(on_edge);
        let (via, rest, estimate) = ways.min_by(|a, b| a.2.total_cmp(&b.2)).expect("there is one");
        if self.nearest.is_none_or(|(.., least)| rest < least) {
            self.nearest = Some((source, Place { face, point: (point + via).as_vec2() }, rest));
        }
        let beam = Beam { source, face: next, edge: mesh.face(face).twins[edge], right, left };
        self.enqueue(Lead::Beam(beam), length + estimate);
    }

    fn enqueue(&mut self, lead: Lead, estimate: f64) {
        self.queue.push(Reverse(((estimate as f32).to_bits(), self.leads.len() as u32)));
        self.leads.push(lead);
    }

    fn arrive(&mut self, source: u32) {
        let Source { point, length, .. } = self.sources[source as usize];
        let length = length + point.distance(self.goal.1);
        if self.arrival.is_none_or(|(_, least)| length < least - TIE) {
            self.arrival = Some((source, length));
        }
    }
}

/// A place, moved off any edge or corner that it lies on, where a beam would have no width.
fn just_inside(mesh: &NavMesh, place: Place) -> DVec2 {
    let corners = mesh.face(place.face).corners.map(|corner| corner.as_dvec2());
    let [a, b, c] = corners.map(|corner| corner - place.point.as_dvec2());
    let weights = glam::DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = weights.max(glam::DVec3::splat(weights.element_sum() * 1e-6));
    (corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z)
        / weights.element_sum()
}
