//! Follows a path, and tells when it no longer holds.

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::level::OpenDoors;
use ravelin_shared::navigation::Place;
use ravelin_shared::time::{Tick, Ticks};

use super::{Outlook, STILL, Trip, Way};

/// A path is followed for at least this long before a goal that moves is asked about again.
const PATH_LIFE: Ticks = Ticks(30);
/// A goal may move by this part of its distance before the path to it is out of date.
const DRIFT: f32 = 0.05;
/// A walker looks past a corner on every thought once it is this near, in metres, and never while
/// it is further than that.
const CLOSE: f32 = 3.0;
const FAR: f32 = 24.0;

/// What a plan needs of the planner.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    Search,
    /// A way back to its next corner.
    Rejoin,
}

pub struct Plan {
    /// The next is last.
    pub corners: Vec<Place>,
    /// What the path was made for or, while it waits, what the next is to be made for.
    pub goal: Vec3,
    pub passable: OpenDoors,
    pub is_complete: bool,
    pub made: Tick,
    pub errand: Option<Errand>,
}

/// Whether a path to one goal will do for another, for now.
pub fn will_do(planned: Vec3, goal: Vec3, from: Place) -> bool {
    planned.distance(goal) <= (from.point.distance(goal.xz()) * DRIFT).max(STILL)
}

/// Whether a path to one goal at least leads the right way for another.
pub fn is_akin(planned: Vec3, goal: Vec3, from: Place) -> bool {
    planned.distance(goal) <= (from.point.distance(goal.xz()) / 2.0).max(CLOSE * 2.0)
}

impl Plan {
    pub(super) fn wanted(it: &Outlook) -> Plan {
        Plan {
            corners: Vec::new(),
            goal: it.trip.goal,
            passable: it.passable,
            is_complete: false,
            made: it.now,
            errand: Some(Errand::Search),
        }
    }

    /// It keeps to the old path while it waits for a new one, and heads for the goal with none.
    pub(super) fn follow(&mut self, it: &Outlook, looks: bool) -> Way {
        let Trip { from, goal, .. } = it.trip;
        if looks {
            self.review(it);
        }
        let sees_corner = self.pass_corners(it, looks);
        match self.corners.last() {
            None => Way::Towards(goal.xz()),
            Some(_) if self.is_used_up(it) => {
                let is_current = self.errand.is_none() && self.goal.distance(goal) <= 2.0 * STILL;
                if is_current { Way::Blocked } else { Way::Towards(goal.xz()) }
            }
            Some(corner) => {
                if looks && !sees_corner && self.errand.is_none() && !it.sees(from, *corner) {
                    self.errand = Some(Errand::Rejoin);
                }
                Way::Towards(corner.point)
            }
        }
    }

    pub(super) fn is_used_up(&self, it: &Outlook) -> bool {
        let ([end], Trip { kind, from, stride, .. }) = (&self.corners[..], &it.trip) else {
            return false;
        };
        // A path may end at the very middle of a closed door, which a body keeps clear of.
        let is_at_door = || {
            let hip = |place| it.mesh.feet_at(place) + Vec3::Y * kind.height / 2.0;
            it.stage.solids().closed_doors().any(|door| {
                door.distance_to(hip(*end)) < kind.radius
                    && door.distance_to(hip(*from)) < kind.radius + stride
            })
        };
        let distance = end.point.distance(from.point);
        distance < *stride || (distance < stride + kind.radius * 2.0 + STILL && is_at_door())
    }

    /// Asks for a new path if the goal or the doors have changed enough to call for one.
    fn review(&mut self, it: &Outlook) {
        let Trip { from, goal, .. } = it.trip;
        if !is_akin(self.goal, goal, from) {
            self.corners.clear();
        }
        let is_stale = self.corners.is_empty()
            || self.errand == Some(Errand::Search)
            || (self.passable != it.passable && (!self.is_complete || self.is_barred(it)))
            || (!will_do(self.goal, goal, from) && it.now.has_reached(self.made + PATH_LIFE));
        if is_stale {
            (self.goal, self.errand) = (goal, Some(Errand::Search));
        }
        self.passable = it.passable;
    }

    /// Whether a door that it counted on has closed across the path.
    fn is_barred(&self, it: &Outlook) -> bool {
        let points = || self.corners.iter().map(|corner| corner.point);
        let mut doors = it.stage.level.doors();
        doors.any(|(id, door)| {
            let mut legs = points().zip(points().skip(1).chain([it.trip.from.point]));
            self.passable.has(id) && !it.passable.has(id) && legs.any(|(a, b)| door.crosses(a, b))
        })
    }

    /// Drops the corners that it can see past. True if it has seen the one that is now next.
    fn pass_corners(&mut self, it: &Outlook, looks: bool) -> bool {
        let (Trip { from, stride, .. }, mut has_seen) = (&it.trip, false);
        while let [.., after, corner] = self.corners[..] {
            let offset = corner.point - from.point;
            if offset.length() > if looks { FAR } else { CLOSE } {
                break;
            }
            if it.sees(*from, after) {
                has_seen = true;
            } else if offset.length() >= *stride || has_seen {
                break;
            } else {
                // A whole stride overshoots the corner. That is the way round, if there is room.
                let beyond = it.mesh.slide(*from, offset.normalize_or_zero() * *stride);
                if it.sees(beyond, after) {
                    break;
                }
            }
            self.corners.pop();
        }
        has_seen
    }
}
