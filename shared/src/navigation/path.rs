//! Asks for a search, and turns what it finds into points to walk to.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::corners::{Corner, Turn};
use super::{FaceId, NavMesh, Place, Search};
use crate::level::{OpenDoors, Solids};

/// The least room at a corner that rounding leaves intact, in metres.
const HAIR: f32 = 4e-3;
/// The most ground that a mesh leaves bare at its edge, and the most that can be stepped over there,
/// in metres.
const VERGE: f32 = 1.25;
const KNEE: f32 = 0.5;
/// Looking at this many faces for the nearest place is one unit of work.
const GLANCES: usize = 4;

#[derive(Clone, Debug)]
pub struct Path {
    /// The corners to walk to in turn, and then the end.
    pub points: Vec<Vec2>,
    /// The face that each point is on.
    faces: Vec<FaceId>,
    /// Otherwise it ends as near to the goal as can be walked, or as the budget let the search get.
    pub complete: bool,
    /// How many times the search crossed a face or rounded a corner.
    pub work: usize,
}

impl Path {
    pub fn places(&self) -> impl DoubleEndedIterator<Item = Place> {
        self.faces
            .iter()
            .zip(&self.points)
            .map(|(face, point)| Place { face: *face, point: *point })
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
        let Some(start) = self.locate(from) else { return (Vec::new(), false) };
        search.begin(self, start, self.locate(to).ok_or(to.xz()), solids.open);
        search.advance(self, usize::MAX);
        let path = search.path(self);
        let places = [start].into_iter().chain(path.places());
        let mut points: Vec<_> = places.map(|place| self.feet_at(place)).collect();
        let last = points.len() - 1;
        points[0] = self.on_verge(from, points[0], points[1], solids).unwrap_or(points[0]);
        let end =
            self.on_verge(to, points[last], points[last - 1], solids).filter(|_| path.complete);
        points[last] = end.unwrap_or(points[last]);
        (points, path.complete)
    }

    /// The ground under a point that lies between the mesh and a wall or a drop, if that can be a
    /// path's end in place of `end`, which is on the mesh and has `next` after it.
    fn on_verge(&self, point: Vec3, end: Vec3, next: Vec3, solids: Solids) -> Option<Vec3> {
        let knee = Vec3::Y * KNEE;
        let ground = point.with_y(self.floors.under(point.with_y(end.y), KNEE)?.1);
        let is_open = |to: Vec3| solids.is_clear(ground + knee, to + knee);
        let fits = ground.distance(end) <= VERGE && (ground.y - end.y).abs() <= KNEE;
        (fits && is_open(end) && is_open(ground.move_towards(next, 2.0 * VERGE))).then_some(ground)
    }

    /// The shortest way that goes through no closed door. The search stops after `budget` work.
    pub fn path(
        &self,
        search: &mut Search,
        from: Place,
        to: Place,
        budget: usize,
        solids: Solids,
    ) -> Path {
        search.begin(self, from, Ok(to), solids.open);
        search.advance(self, budget.saturating_sub(search.work));
        search.path(self)
    }

    /// A place a hair from a corner, on the outside of the bend that a way makes there, and the
    /// direction in which it lies. `None` if the way does not bend.
    fn beside(
        &self,
        corner: Corner,
        [before, after]: [Vec2; 2],
        open: OpenDoors,
    ) -> Option<(Place, Vec2)> {
        let point = corner.point(&self.faces);
        let (inwards, onwards) =
            ((point - before).try_normalize()?, (after - point).try_normalize()?);
        let bend = inwards.perp_dot(onwards);
        if bend.abs() < 1e-6 && inwards.dot(onwards) > 0.0 {
            return None;
        }
        // The first term vanishes in a slight bend, and the second in a hairpin.
        let outwards = (inwards - onwards - (inwards + onwards).perp() * bend.signum()).normalize();
        let fans = [Turn::Left, Turn::Right].map(|turn| corner.fan(turn, &self.faces, Some(open)));
        let holder = fans.into_iter().flatten().find(|here| {
            let [right, left] = here.others().map(|it| it.point(&self.faces) - point);
            right.perp_dot(outwards) >= 0.0 && outwards.perp_dot(left) >= 0.0
        });
        Some((
            Place { face: holder.unwrap_or(corner).face, point: point + outwards * HAIR },
            outwards,
        ))
    }
}

impl Search {
    /// The goal is a place, or else a point with no mesh near it. In place of one that cannot be
    /// reached it takes the nearest that can, so it never has to try a whole island to find out.
    pub fn begin(
        &mut self,
        mesh: &NavMesh,
        from: Place,
        goal: Result<Place, Vec2>,
        open: OpenDoors,
    ) {
        let reachable = goal.ok().filter(|to| mesh.reaches(from, *to, open));
        let point = goal.map_or_else(|point| point, |to| to.point);
        let (to, glances) =
            reachable.map_or_else(|| mesh.nearest_reached(from, point, open), |to| (to, 0));
        self.start(mesh, from, to, open);
        self.ends = Some((from, to, reachable.is_some()));
        self.work += glances / GLANCES;
    }

    /// The best that it has found so far, on the mesh that it began on.
    pub fn path(&self, mesh: &NavMesh) -> Path {
        let (start, goal, is_asked_for) = self.ends.expect("a search begins before it has a path");
        let (mut source, end) = match (self.arrival, self.nearest) {
            (Some((source, _)), _) => (source, goal),
            (None, Some((source, place, _))) => (source, place),
            (None, None) => (0, start),
        };
        let mut corners = Vec::new();
        while let Some((corner, before)) = self.sources[source as usize].corner {
            corners.push(corner);
            source = before;
        }
        corners.reverse();

        let places = if self.room > 0.0 {
            self.give_room(mesh, start, &corners, end)
        } else {
            let place = |it: &Corner| Place { face: it.face, point: it.point(&mesh.faces) };
            corners.iter().map(place).chain([end]).collect()
        };
        let (faces, points) = places.into_iter().map(|place| (place.face, place.point)).unzip();
        Path { points, faces, complete: is_asked_for && self.arrival.is_some(), work: self.work }
    }

    /// Moves each corner outwards, as far as leaves both of its legs clear.
    fn give_room(
        &self,
        mesh: &NavMesh,
        start: Place,
        corners: &[Corner],
        end: Place,
    ) -> Vec<Place> {
        let bends = corners.iter().map(|it| it.point(&mesh.faces));
        let tight: Vec<_> = [start.point].into_iter().chain(bends).chain([end.point]).collect();
        let (mut places, outwards): (Vec<_>, Vec<_>) = (corners.iter().zip(tight.windows(3)))
            .filter_map(|(corner, legs)| mesh.beside(*corner, [legs[0], legs[2]], self.open))
            .unzip();
        places.push(end);

        let mut before = start;
        for (index, outwards) in outwards.into_iter().enumerate() {
            let (hair, after) = (places[index], places[index + 1]);
            let roomy = [1.0, 0.4, 0.1].into_iter().find_map(|share| {
                let stop = mesh.cast_through(hair, outwards * self.room * share, self.open);
                let is_clear = stop.wall.is_none()
                    && mesh.sees(before, stop.place, self.open)
                    && mesh.sees(stop.place, after, self.open);
                is_clear.then_some(stop.place)
            });
            before = roomy.unwrap_or(hair);
            places[index] = before;
        }
        places
    }
}
