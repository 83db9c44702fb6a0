//! Searches for the paths that walkers ask for, within a budget of work for each tick.
//!
//! Every request gets a brief try, in the order of asking. What that does not settle joins a second
//! queue, where one search at a time runs to its end over as many ticks as it takes. Each queue has
//! a share of the budget, so neither starves the other.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use glam::Vec3Swizzles;
use ravelin_shared::navigation::{NavMesh, Path, Place, Search, SizeClass};

use super::Route;
use super::plan::{Errand, Plan, is_akin};
use super::trails::{Quest, Trail, Trails};
use crate::actors::{Dead, Figure};
use crate::motion::Walker;
use crate::{Now, Simulation, Stage};

/// In work: for a whole tick, for its brief tries together, and for one of those.
const TICK_BUDGET: usize = 2400;
const BRIEF_SHARE: usize = 1200;
const BRIEF_BUDGET: usize = 500;
/// The work that a request costs apart from its search, and that each corner of its path costs.
const OVERHEAD: usize = 8;
/// A goal that is further, in metres, is not tried for directly in a brief search.
const NEAR: f32 = 48.0;
/// Longer legs, in metres, are divided, so that a walker never has far to look.
const MAX_LEG: f32 = 16.0;
/// The way to a trail may be this many times the straight line. More means that it is across
/// something, and may well be the wrong way round.
const MAX_DETOUR: f32 = 1.5;

#[derive(Resource, Default)]
pub struct Planner {
    brief_queue: VecDeque<Entity>,
    long_queue: VecDeque<Entity>,
    brief: Search,
    long: Search,
    /// Whom the long search is for, while it runs.
    running: Option<(Entity, Figure, Quest)>,
    trails: Trails,
    /// Since the simulation began.
    work: usize,
}

type Walkers<'w, 's> =
    Query<'w, 's, (&'static Figure, &'static Walker, &'static mut Route), Without<Dead>>;

pub fn plan_routes(
    (stage, now): (Res<Stage>, Res<Now>),
    planner: ResMut<Planner>,
    mut queries: ParamSet<(Query<(Entity, &mut Route), Changed<Route>>, Walkers)>,
) {
    let planner = planner.into_inner();
    queries.p0().iter_mut().for_each(|(entity, mut route)| {
        if route.is_asking {
            route.bypass_change_detection().is_asking = false;
            planner.brief_queue.push_back(entity);
        }
    });
    let (mut walkers, start) = (queries.p1(), planner.work);
    let deliver = |plan: &mut Plan, Trail { quest, corners, is_complete }| {
        let Quest { goal, passable, .. } = quest;
        *plan = Plan { corners, goal, passable, is_complete, made: now.0, errand: None };
    };

    while planner.work - start < BRIEF_SHARE
        && let Some(entity) = planner.brief_queue.pop_front()
    {
        let Some((figure, quest, plan)) = request_of(entity, &mut walkers, &stage) else {
            continue;
        };
        match planner.try_briefly(plan, quest, stage.mesh_for(&stage.content[figure.kind])) {
            Some(trail) => deliver(plan, trail),
            None => planner.long_queue.push_back(entity),
        }
    }

    let end = (start + TICK_BUDGET).max(planner.work + (TICK_BUDGET - BRIEF_SHARE) / 2);
    while planner.work < end {
        if let Some((entity, figure, quest)) = planner.running {
            let mesh = stage.mesh_for(&stage.content[figure.kind]);
            let Some(trail) = planner.resume(quest, mesh, end - planner.work) else { break };
            match request_of(entity, &mut walkers, &stage) {
                Some((_, wanted, plan)) if is_akin(quest.goal, wanted.goal, wanted.from) => {
                    deliver(plan, trail)
                }
                Some(_) => planner.brief_queue.push_back(entity),
                None => {}
            }
            continue;
        }
        let Some(entity) = planner.long_queue.pop_front() else { break };
        let Some((figure, quest, plan)) = request_of(entity, &mut walkers, &stage) else {
            continue;
        };
        let mesh = stage.mesh_for(&stage.content[figure.kind]);
        // Someone ahead in the queue may have found the way by now.
        if let Some(trail) = planner.join_trail(quest, mesh) {
            deliver(plan, trail);
        } else {
            begin(&mut planner.long, quest, mesh);
            planner.work += planner.long.work();
            planner.running = Some((entity, figure, quest));
        }
    }
}

/// `None` if the walker has gone, or no longer needs anything.
fn request_of<'a>(
    entity: Entity,
    walkers: &'a mut Walkers,
    stage: &Stage,
) -> Option<(Figure, Quest, &'a mut Plan)> {
    let (figure, walker, route) = walkers.get_mut(entity).ok()?;
    let plan = route.into_inner().plan.as_deref_mut().filter(|plan| plan.errand.is_some())?;
    let class = SizeClass::of(&stage.content[figure.kind]);
    Some((
        *figure,
        Quest { class, from: walker.place, goal: plan.goal, passable: plan.passable },
        plan,
    ))
}

fn begin(search: &mut Search, Quest { from, goal, passable, .. }: Quest, mesh: &NavMesh) {
    search.begin(mesh, from, mesh.locate(goal).ok_or(goal.xz()), passable);
}

impl Planner {
    fn try_briefly(&mut self, plan: &Plan, quest: Quest, mesh: &NavMesh) -> Option<Trail> {
        self.work += OVERHEAD;
        if plan.errand == Some(Errand::Rejoin) {
            let old = Trail { quest, corners: plan.corners.clone(), is_complete: plan.is_complete };
            if let Some(trail) = self.join(old, quest, mesh) {
                return Some(trail);
            }
        }
        if quest.from.point.distance(quest.goal.xz()) <= NEAR {
            begin(&mut self.brief, quest, mesh);
            if let Some(path) = self.finish_briefly(mesh) {
                return Some(self.trail_of(&path, quest, mesh));
            }
        }
        self.join_trail(quest, mesh)
    }

    fn finish_briefly(&mut self, mesh: &NavMesh) -> Option<Path> {
        let is_done = self.brief.advance(mesh, BRIEF_BUDGET);
        self.work += self.brief.work();
        is_done.then(|| self.brief.path(mesh))
    }

    fn join_trail(&mut self, quest: Quest, mesh: &NavMesh) -> Option<Trail> {
        self.work += OVERHEAD;
        let trail = self.trails.near(&quest)?;
        self.join(trail, quest, mesh)
    }

    /// Puts a short way to a trail's next corner in front of it.
    fn join(&mut self, mut trail: Trail, quest: Quest, mesh: &NavMesh) -> Option<Trail> {
        let (from, next) = (quest.from, trail.corners.pop()?);
        if !mesh.reaches(from, next, quest.passable) {
            return None;
        }
        self.brief.begin(mesh, from, Ok(next), quest.passable);
        let path = self.finish_briefly(mesh)?;
        let starts = [from.point].into_iter().chain(path.points.iter().copied());
        let length: f32 = starts.zip(&path.points).map(|(a, b)| a.distance(*b)).sum();
        if !path.complete
            || length > (from.point.distance(next.point) * MAX_DETOUR).max(MAX_LEG / 2.0)
        {
            return None;
        }
        trail.corners.extend(self.trail_of(&path, quest, mesh).corners);
        Some(trail)
    }

    /// Goes on with the long search, and gives its result if it ends.
    fn resume(&mut self, quest: Quest, mesh: &NavMesh, budget: usize) -> Option<Trail> {
        let before = self.long.work();
        let is_done = self.long.advance(mesh, budget);
        self.work += self.long.work() - before;
        let path = is_done.then(|| self.long.path(mesh))?;
        let trail = self.trail_of(&path, quest, mesh);
        self.trails.keep(trail.clone());
        self.running = None;
        Some(trail)
    }

    fn trail_of(&mut self, path: &Path, quest: Quest, mesh: &NavMesh) -> Trail {
        let (mut corners, mut last): (Vec<Place>, _) = (Vec::new(), quest.from);
        for corner in path.places() {
            let parts = (corner.point.distance(last.point) / MAX_LEG) as usize + 1;
            let step = (corner.point - last.point) / parts as f32;
            for _ in 1..parts {
                let stop = mesh.cast(last, step);
                if stop.wall.is_some() {
                    break;
                }
                last = stop.place;
                corners.push(last);
            }
            last = corner;
            corners.push(last);
        }
        self.work += corners.len() * OVERHEAD;
        corners.reverse();
        Trail { quest, corners, is_complete: path.complete }
    }
}

impl Simulation {
    /// All the work that has gone into finding paths, in faces crossed and corners rounded.
    pub fn search_work(&self) -> usize {
        self.world.resource::<Planner>().work
    }
}
