//! The way to a goal: straight if that is open, or else by a path that waits for its turn.

mod plan;
mod planner;
mod stall;
#[cfg(test)]
mod tests;
mod trails;

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use plan::Plan;
use ravelin_shared::content::Character;
use ravelin_shared::hull::Hull;
use ravelin_shared::level::{DoorId, OpenDoors};
use ravelin_shared::navigation::{NavMesh, Place};
use ravelin_shared::time::{Tick, Ticks};
use stall::Stall;

use crate::schedule::Step;
use crate::{Stage, usable};

/// A goal that has moved less, in metres, stands still.
const STILL: f32 = 0.25;
/// A straight way is checked at once if its goal has moved further than this, in metres.
const STRAIGHT_SLACK: f32 = 1.5;
/// A way to a goal that stands still is checked this often.
const LOOK_PERIOD: Ticks = Ticks(18);
/// A goal may stand this far off the mesh, in metres, or be this far above it in a jump.
const OFF_MESH: Vec2 = Vec2::new(1.0, 2.5);
/// Feet that are this near to the ground, in metres, are on it.
const GROUNDED: f32 = 0.6;

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<planner::Planner>();
    schedule.add_systems(planner::plan_routes.in_set(Step::Plan));
}

pub struct Trip<'a> {
    pub kind: &'a Character,
    pub from: Place,
    /// Feet. It may be off the mesh, and may move from one call to the next.
    pub goal: Vec3,
    /// How far the walker goes before it asks again, in metres.
    pub stride: f32,
    /// The doors that it can open.
    pub opens: OpenDoors,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Towards(Vec2),
    /// It stands within reach of a closed door that it must open.
    Through(DoorId),
    /// It is as near to the goal as it can get.
    Blocked,
}

/// A trip, with the ground that it is made on.
struct Outlook<'a> {
    trip: Trip<'a>,
    stage: &'a Stage,
    mesh: &'a NavMesh,
    /// The doors that are open, and those that it can open.
    passable: OpenDoors,
    now: Tick,
}

#[derive(Component)]
pub struct Route {
    /// Most walkers go straight, and have none.
    plan: Option<Box<Plan>>,
    /// The planner has yet to hear that the plan needs it.
    is_asking: bool,
    /// Where the goal was when the way was last checked, and when that was.
    looked: (Vec3, Tick),
    stall: Stall,
}

impl Default for Route {
    fn default() -> Route {
        let looked = (Vec3::INFINITY, Tick::default());
        Route { plan: None, is_asking: false, looked, stall: Stall::default() }
    }
}

impl Route {
    /// Where to head for now. A walker that stops asking for half a second is taken to stand on
    /// purpose, and so not to be stuck.
    pub fn next(&mut self, trip: Trip, stage: &Stage, now: Tick) -> Way {
        if trip.stride <= 0.0 {
            return Way::Blocked;
        }
        let mut passable = stage.open_doors;
        if trip.opens != OpenDoors::default() {
            let opened = stage.level.doors().filter(|(id, _)| is_to_open(*id, &trip, stage));
            opened.for_each(|(id, _)| passable.toggle(id));
        }
        let it = Outlook { mesh: stage.mesh_for(trip.kind), trip, stage, passable, now };

        let looks = self.look(&it);
        let (mut way, mut is_waiting) = (Way::Towards(it.trip.goal.xz()), false);
        if let Some(plan) = &mut self.plan {
            let was_waiting = plan.errand.is_some();
            way = plan.follow(&it, looks);
            is_waiting = plan.errand.is_some();
            self.is_asking |= is_waiting && !was_waiting;
        }
        if passable != stage.open_doors
            && let Some(door) = self.door_ahead(&it)
        {
            way = Way::Through(door);
        }
        self.stall.watch(way, is_waiting, &it.trip, now)
    }

    /// What is left of its path, from the next corner on.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.places().map(|place| place.point)
    }

    pub fn is_straight(&self) -> bool {
        self.plan.is_none()
    }

    pub fn forget(&mut self) {
        *self = Route::default();
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.plan.iter().flat_map(|plan| plan.corners.iter().rev().copied())
    }

    /// Chooses between going straight and a plan, if it is time to. Says whether it was.
    fn look(&mut self, it: &Outlook) -> bool {
        let (goal, since) = self.looked;
        let plan = self.plan.as_deref();
        let slack = if plan.is_some() { STILL } else { STRAIGHT_SLACK };
        let has_changed = goal.distance_squared(it.trip.goal) > slack * slack
            || plan.is_some_and(|plan| plan.passable != it.passable);
        if has_changed || goal.distance_squared(it.trip.goal) > STILL * STILL {
            self.stall.hope();
        }
        if !has_changed
            && !it.now.has_reached(since + LOOK_PERIOD)
            && !plan.is_some_and(|plan| plan.is_complete && plan.is_used_up(it))
        {
            return false;
        }
        self.looked = (it.trip.goal, it.now);
        let may_be_straight = has_changed || plan.is_none_or(|plan| plan.corners.len() <= 2);
        if may_be_straight && it.is_straight() {
            self.plan = None;
        } else if self.plan.is_none() {
            (self.plan, self.is_asking) = (Some(Box::new(Plan::wanted(it))), true);
        }
        true
    }

    /// A closed door that it can open, has within reach, and is about to go through.
    fn door_ahead(&self, it: &Outlook) -> Option<DoorId> {
        let Outlook { trip, stage, mesh, passable, .. } = it;
        let middle = Hull::of(trip.kind, mesh.feet_at(trip.from), false).middle();
        let mut near = stage.level.doors().filter(|(id, door)| {
            is_to_open(*id, trip, stage)
                && door.distance_to(middle) - trip.kind.radius <= usable::REACH
                && stage.level.geometry.is_clear(middle, door.centre())
        });
        let in_the_way = near.find(|(id, _)| {
            let mut others = *passable;
            others.toggle(*id);
            let starts = [trip.from].into_iter().chain(self.places());
            let ends = self.corners().chain(self.is_straight().then_some(trip.goal.xz()));
            starts.zip(ends).take(3).any(|(start, end)| {
                let stop = |open| mesh.cast_through(start, end - start.point, open).place;
                stop(others) != stop(*passable)
            })
        });
        in_the_way.map(|(id, _)| id)
    }
}

fn is_to_open(door: DoorId, trip: &Trip, stage: &Stage) -> bool {
    trip.opens.has(door) && !stage.open_doors.has(door)
}

impl Outlook<'_> {
    fn is_straight(&self) -> bool {
        let Trip { from, goal, .. } = self.trip;
        let stop = self.mesh.cast_through(from, goal.xz() - from.point, self.passable);
        let short = stop.place.point.distance(goal.xz());
        if short >= OFF_MESH.x {
            return false;
        }
        // The face's rough height settles most, and saves a look at the floors that misses the cache.
        if stop.wall.is_none() && (self.mesh.rough_height(stop.place) - goal.y).abs() < GROUNDED {
            return true;
        }
        let rise = (self.mesh.feet_at(stop.place).y - goal.y).abs();
        if stop.wall.is_none() && rise < GROUNDED {
            return true;
        }
        // A goal that has footing of its own is round a corner, behind a door or on another storey.
        let is_at_wall =
            stop.wall.is_some() && stop.place.point.distance(from.point) < self.trip.stride;
        rise < OFF_MESH.y
            && !(is_at_wall && short > self.trip.kind.radius)
            && !self.mesh.bears(goal, GROUNDED)
    }

    fn sees(&self, from: Place, to: Place) -> bool {
        self.mesh.sees(from, to, self.passable)
    }
}
