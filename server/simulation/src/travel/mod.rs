//! The way to an enemy: straight if that is open, or else by a path that waits for its turn.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::level::{DoorId, OpenDoors};
use ravelin_shared::navigation::{Place, Search};
use ravelin_shared::time::{Tick, Ticks};

use crate::actors::Dead;
use crate::motion::Walker;
use crate::schedule::Step;
use crate::{Now, Stage};

/// In faces: for one search, and for all the searches of a tick.
const SEARCH_BUDGET: usize = 600;
const TICK_BUDGET: usize = 2400;
/// For getting near an enemy who cannot be reached.
const HOPELESS_BUDGET: usize = 40;
/// A path is followed for this long before the enemy's new place is asked about.
const PATH_LIFE: Ticks = Ticks(60);
/// An enemy may stand this far off the mesh, in metres, or be this far above it in a jump.
const OFF_MESH: Vec2 = Vec2::new(1.0, 2.5);

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    schedule.add_systems(plan_routes.in_set(Step::Plan));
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

#[derive(Component, Default)]
pub struct Route {
    /// The next is last.
    corners: Vec<Vec2>,
    planned: Option<Tick>,
    wanted: Option<Vec3>,
}

impl Route {
    pub fn next(&mut self, trip: Trip, stage: &Stage, now: Tick) -> Way {
        Way::Towards(self.next_point(trip.from, trip.goal, trip.stride, stage, now))
    }

    /// What is left of its path, from the next corner on.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().rev().copied()
    }

    /// Where to head for now. A corner within `stride` counts as reached.
    fn next_point(
        &mut self,
        from: Place,
        goal: Vec3,
        stride: f32,
        stage: &Stage,
        now: Tick,
    ) -> Vec2 {
        let (mesh, solids) = (&stage.mesh, stage.solids());
        let stop = mesh.cast(from, goal.xz() - from.point).place;
        if stop.point.distance(goal.xz()) < OFF_MESH.x
            && !solids.bars(from.point, goal.xz())
            && (mesh.feet_at(stop).y - goal.y).abs() < OFF_MESH.y
        {
            self.forget();
            return goal.xz();
        }
        if self.planned.is_none_or(|planned| now.has_reached(planned + PATH_LIFE)) {
            self.wanted = Some(goal);
        }
        while let [.., after, corner] = self.corners[..]
            && (corner.distance(from.point) < stride
                || (mesh.cast(from, after - from.point).wall.is_none()
                    && !solids.bars(from.point, after)))
        {
            self.corners.pop();
        }
        match self.corners[..] {
            [end] if end.distance(from.point) < stride => from.point,
            [.., corner] => corner,
            [] => goal.xz(),
        }
    }

    pub fn is_straight(&self) -> bool {
        self.planned.is_none() && self.wanted.is_none()
    }

    pub fn forget(&mut self) {
        self.corners.clear();
        (self.planned, self.wanted) = (None, None);
    }
}

fn plan_routes(
    (stage, now): (Res<Stage>, Res<Now>),
    mut search: Local<Search>,
    mut waiting: Local<Vec<(i32, Entity)>>,
    mut monsters: Query<(Entity, &Walker, &mut Route), (Changed<Route>, Without<Dead>)>,
) {
    // The oldest paths go first, so that a spent budget starves nobody.
    waiting.clear();
    monsters.iter().for_each(|(entity, _, route)| {
        if route.wanted.is_some() {
            waiting.push((route.planned.map_or(i32::MIN, |planned| planned.since(now.0)), entity));
        }
    });
    waiting.sort_by_key(|(age, _)| *age);

    let mut budget = TICK_BUDGET;
    for (_, entity) in waiting.iter() {
        let (_, walker, mut route) = monsters.get_mut(*entity).expect("it was found just now");
        route.planned = Some(now.0);
        let Some(goal) = route.wanted.take().and_then(|goal| stage.mesh.locate(goal)) else {
            continue;
        };
        let effort =
            if stage.mesh.are_joined(walker.place, goal) { SEARCH_BUDGET } else { HOPELESS_BUDGET };
        let path = stage.mesh.path(&mut search, walker.place, goal, effort, stage.solids());
        route.corners = path.points;
        route.corners.reverse();
        let Some(left) = budget.checked_sub(path.work) else { return };
        budget = left;
    }
}
