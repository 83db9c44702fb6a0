//! Actions of the legs.

use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::angle::lift;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::brain::Spot;
use ravelin_shared::time::Ticks;

use super::{BRISK, Outcome, Turn};
use crate::ai::blackboard::{Mark, Subject};
use crate::ai::reach::passable_doors;
use crate::crowd::Member;
use crate::monsters::next_leg;
use crate::travel::{Trip, Way};

/// It is at a point once it is this near, in metres.
const ARRIVAL: f32 = 0.12;
/// The same for a point of a route, and of a lane, where a crowd passes abreast.
const ON_ROUTE: f32 = 1.0;
const ON_LANE: f32 = 4.0;
/// A route is a sentry's own if it has a point this near to its home.
const ROUTE_REACH: f32 = 8.0;
const LUNGE_CHANCE: f32 = 0.2;

impl Turn<'_> {
    pub(super) fn go_to_spot(&mut self, spot: Spot, within: f32, is_new: bool) -> Outcome {
        let Some(mark) = self.board.get(spot) else { return Outcome::Failure };
        let outcome = self.go_to(mark, within, is_new);
        // It keeps its eyes on an enemy, whichever way the path leads.
        if spot == Spot::Enemy || (outcome == Outcome::Success && mark.character().is_some()) {
            self.face(spot);
        }
        if let (Outcome::Failure, Subject::Item(item)) = (outcome, mark.subject) {
            self.intent.gave_up = Some(item);
        }
        outcome
    }

    fn go_to(&mut self, mark: Mark, within: f32, is_new: bool) -> Outcome {
        let (it, manner) = (self.it, self.intent.manner);
        let left = mark.gap_from(&it.hull) - within;
        if left <= ARRIVAL {
            return Outcome::Success;
        }
        // A brain that comes back to the same errand keeps the path that it had.
        if std::mem::replace(&mut self.habits.target, mark.character()) != mark.character()
            || (is_new && mark.character().is_none())
        {
            self.route.forget();
        }
        let speed = it.kind.speed_with(Buttons::SPRINT.when(manner.sprints), manner.crouches);
        let stride = speed * it.walker.boost * BRISK.seconds();
        if stride == 0.0 {
            return Outcome::Failure;
        }
        let (from, opens) = (it.walker.place, passable_doors(it.kit, it.stage));
        let trip = Trip { kind: it.kind, from, goal: mark.hull.feet, stride, opens };
        match self.route.next(trip, it.stage, it.now) {
            Way::Towards(point) => {
                // It slows down so as to stop on the spot, but not while that moves off.
                let left = left + self.drift_of(&mark).length() * BRISK.seconds() * 2.0;
                self.intent.heading =
                    (point - from.point).normalize_or_zero() * (left / stride).min(1.0)
            }
            Way::Through(_) => self.intent.buttons |= Buttons::INTERACT,
            Way::Blocked => return Outcome::Failure,
        }
        self.intent.is_brisk = true;
        Outcome::Running
    }

    pub(super) fn drift_of(&self, mark: &Mark) -> Vec2 {
        mark.character()
            .and_then(|id| self.it.crowd.member(id))
            .map_or(Vec2::ZERO, Member::velocity)
    }

    pub(super) fn patrol(&mut self, is_new: bool) -> Outcome {
        let (routes, home) = (&self.it.stage.landmarks.routes, self.board.get(Spot::Home));
        let is_on_route = |(route, _): &(usize, usize)| {
            let is_near =
                |at: &Vec3| home.is_some_and(|it| it.hull.feet.distance(*at) <= ROUTE_REACH);
            routes.get(*route).is_some_and(|points| points.iter().any(is_near))
        };
        let known = self.habits.waypoint.filter(|(route, point)| {
            is_on_route(&(*route, *point)) && *point < routes[*route].len()
        });
        let Some((route, point)) = known.or((0..routes.len()).map(|it| (it, 0)).find(is_on_route))
        else {
            return Outcome::Failure;
        };
        let outcome = self.go_to(Mark::place(routes[route][point]), ON_ROUTE, is_new);
        let next = point + usize::from(outcome != Outcome::Running);
        self.habits.waypoint = Some((route, next % routes[route].len()));
        outcome
    }

    pub(super) fn walk_lane(&mut self, within: f32, mut is_new: bool) -> Outcome {
        let (lanes, feet) = (&self.it.stage.landmarks.lanes, self.it.hull.feet);
        if is_new {
            let goal = self.board.get(Spot::Goal).map(|mark| mark.hull.feet);
            let leads_there = |(lane, point): &(usize, usize)| {
                goal.is_none_or(|goal| {
                    lanes[*lane][*point..].iter().any(|at| at.distance(goal) < feet.distance(goal))
                })
            };
            self.habits.waypoint = nearest_leg(lanes, feet.xz(), within).filter(leads_there);
        }
        let was_under_way = !is_new;
        while let Some((lane, point)) = self.habits.waypoint {
            let Some(at) = lanes[lane].get(point) else { return Outcome::of(was_under_way) };
            match self.go_to(Mark::place(*at), ON_LANE, is_new) {
                Outcome::Success => {
                    (self.habits.waypoint, is_new) = (Some((lane, point + 1)), true)
                }
                outcome => return outcome,
            }
        }
        Outcome::Failure
    }

    pub(super) fn roam(&mut self, is_new: bool) -> Outcome {
        let (it, mut time) = (self.it, Ticks(0));
        if is_new {
            let mesh = it.stage.mesh_for(it.kind);
            let (leg, length) =
                next_leg(it.walker.place, self.facing, it.kind.speed, mesh, self.random);
            (self.habits.heading, time) = (leg.heading(), length);
        }
        self.hold_course(time, is_new)
    }

    pub(super) fn dodge(&mut self, lasts: Ticks, lull: Ticks, is_new: bool) -> Outcome {
        let it = self.it;
        let threat = self.board.get(Spot::Enemy).or(self.board.get(Spot::LastSeen));
        if is_new {
            self.senses.calm_down(it.now + lasts + lull, self.board);
            let towards = threat.and_then(|at| (at.hull.feet - it.hull.feet).xz().try_normalize());
            let ahead = towards.unwrap_or(self.facing.forward());
            let side = if self.random.bool() { ahead.perp() } else { -ahead.perp() };
            let mut ways = [side, -side, ahead];
            ways.rotate_right(usize::from(self.random.f32() < LUNGE_CHANCE));
            let (mesh, length) =
                (it.stage.mesh_for(it.kind), it.kind.sprint_speed * lasts.seconds());
            let is_open = |way: &Vec2| mesh.cast(it.walker.place, *way * length).wall.is_none();
            self.habits.heading = ways.into_iter().find(is_open).unwrap_or(side);
        }
        let ahead = it.hull.eyes() + lift(self.facing.forward(), 0.0);
        self.intent.look = Some(threat.map_or(ahead, |it| it.hull.middle()));
        self.intent.manner.sprints = true;
        self.hold_course(lasts, is_new)
    }

    fn hold_course(&mut self, time: Ticks, is_new: bool) -> Outcome {
        let outcome = self.last(time, is_new);
        if outcome == Outcome::Running {
            self.intent.heading = self.habits.heading;
        }
        outcome
    }
}

/// The lane that passes nearest, and the end of its nearest leg.
fn nearest_leg(lanes: &[Vec<Vec3>], here: Vec2, within: f32) -> Option<(usize, usize)> {
    let legs = lanes.iter().enumerate().flat_map(|(lane, points)| {
        points.array_windows().zip(1..).map(move |([from, to], end)| {
            let (offset, leg) = (here - from.xz(), (*to - *from).xz());
            let along = (offset.dot(leg) / leg.length_squared().max(1e-6)).clamp(0.0, 1.0);
            (offset.distance(leg * along), (lane, end))
        })
    });
    let nearest = legs.filter(|(gap, _)| *gap <= within).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, leg)| leg)
}
