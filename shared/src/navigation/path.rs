//! Finds a way round obstacles: A* over the faces, then a string pulled tight through them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{FaceId, NavMesh, Place};
use crate::level::Solids;

/// How far a path keeps from a corner, in metres, so that a walker does not catch on it.
const CORNER_ROOM: f32 = 0.15;

#[derive(Clone, Debug)]
pub struct Path {
    /// The corners to walk to in turn, and then the end.
    pub points: Vec<Vec2>,
    /// Otherwise it ends as near to the goal as the search got.
    pub complete: bool,
    /// How many faces the search looked at.
    pub work: usize,
}

/// Memory that one search after another can use.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Option<Node>>,
    touched: Vec<FaceId>,
    /// By the bits of the estimated length, which sort as the lengths do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

#[derive(Clone, Copy)]
struct Node {
    entry: Vec2,
    length: f32,
    /// The face before, and its edge that leads here.
    from: Option<(FaceId, usize)>,
    is_closed: bool,
}

impl Search {
    fn node(&mut self, face: FaceId) -> &mut Option<Node> {
        &mut self.nodes[face.0 as usize]
    }

    fn offer(&mut self, face: FaceId, node: Node, goal: Vec2) {
        match *self.node(face) {
            Some(known) if known.is_closed || known.length <= node.length => return,
            Some(_) => {}
            None => self.touched.push(face),
        }
        *self.node(face) = Some(node);
        self.open.push(Reverse(((node.length + node.entry.distance(goal)).to_bits(), face.0)));
    }
}

impl NavMesh {
    /// A whole search, as points on the ground from the start on, and whether it reaches the goal.
    pub fn route_between(
        &self,
        search: &mut Search,
        from: Vec3,
        to: Vec3,
        solids: Solids,
    ) -> (Vec<Vec3>, bool) {
        let Some(mut place) = self.locate(from) else { return (Vec::new(), false) };
        // With no mesh near the goal, the search gets as close as it can.
        let goal = self.locate(to).unwrap_or(Place { face: FaceId(u32::MAX), point: to.xz() });
        let path = self.path(search, place, goal, usize::MAX, solids);
        let mut points = vec![self.feet_at(place)];
        for point in path.points {
            place = self.slide(place, point - place.point);
            points.push(self.feet_at(place));
        }
        (points, path.complete)
    }

    /// Looks at no more than `budget` faces, and goes through no closed door.
    pub fn path(
        &self,
        search: &mut Search,
        from: Place,
        to: Place,
        budget: usize,
        solids: Solids,
    ) -> Path {
        search.nodes.resize(self.faces.len(), None);
        search.open.clear();
        while let Some(face) = search.touched.pop() {
            *search.node(face) = None;
        }
        let start = Node { entry: from.point, length: 0.0, from: None, is_closed: false };
        search.offer(from.face, start, to.point);

        let (mut nearest, mut work) = (from, 0);
        while let Some(Reverse((_, index))) = search.open.pop().filter(|_| work < budget) {
            let (id, face) = (FaceId(index), self.face(FaceId(index)));
            let Some(node) = search.node(id).filter(|node| !node.is_closed) else { continue };
            *search.node(id) = Some(Node { is_closed: true, ..node });
            work += 1;
            if id == to.face && !solids.bars(node.entry, to.point) {
                nearest = to;
                break;
            }
            let point = face.nearest(to.point);
            if point.distance(to.point) < nearest.point.distance(to.point)
                && !solids.bars(node.entry, point)
            {
                nearest = Place { face: id, point };
            }
            for (edge, neighbour) in face.neighbours.iter().enumerate() {
                let Some(neighbour) = neighbour else { continue };
                let entry = crossing(face.edge(edge), node.entry, to.point);
                if solids.bars(node.entry, entry) {
                    continue;
                }
                let length = node.length + node.entry.distance(entry);
                let next = Node { entry, length, from: Some((id, edge)), is_closed: false };
                search.offer(*neighbour, next, to.point);
            }
        }

        let (mut gates, mut face) = (vec![(nearest.point, nearest.point)], nearest.face);
        while let Some((before, edge)) = search.node(face).and_then(|node| node.from) {
            let (right, left) = self.face(before).edge(edge);
            let inset = (left - right).clamp_length_max(CORNER_ROOM * 3.0) / 3.0;
            gates.push((left - inset, right + inset));
            face = before;
        }
        gates.reverse();
        Path { points: pull_tight(from.point, &gates), complete: nearest == to, work }
    }
}

/// The point of an edge that makes the shortest way from one point to another.
fn crossing((a, b): (Vec2, Vec2), from: Vec2, to: Vec2) -> Vec2 {
    let along = (b - a) / a.distance_squared(b);
    let (near, far) = (along.perp_dot(from - a).abs(), along.perp_dot(to - a).abs());
    let meeting = from.lerp(to, near / (near + far).max(1e-9));
    a.lerp(b, along.dot(meeting - a).clamp(0.0, 1.0))
}

/// The shortest line through gates, each a left and a right post. The last is a point.
fn pull_tight(start: Vec2, gates: &[(Vec2, Vec2)]) -> Vec<Vec2> {
    let (mut points, mut apex, mut first) = (Vec::new(), start, 0);
    while first < gates.len() {
        let (mut left, mut right) = ((gates[first].0, first), (gates[first].1, first));
        let is_left_of = |post: Vec2, side: Vec2| (side - apex).perp_dot(post - apex) > 0.0;
        let mut corner = (gates[gates.len() - 1].0, gates.len());
        for (index, (next_left, next_right)) in gates.iter().copied().enumerate().skip(first + 1) {
            if is_left_of(next_right, left.0) {
                corner = left;
                break;
            }
            if is_left_of(right.0, next_left) {
                corner = right;
                break;
            }
            if !is_left_of(next_left, left.0) {
                left = (next_left, index);
            }
            if !is_left_of(right.0, next_right) {
                right = (next_right, index);
            }
        }
        (apex, first) = (corner.0, corner.1 + 1);
        points.push(apex);
    }
    points
}
