//! Sets a match up, and clears it away.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use super::{Seen, Stage};
use crate::loading::Phase;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Kept>().init_schedule(Begin);
}

/// Runs once as a match begins, when its resources are there and its models are not.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Begin;

/// Outlives a match, with its children.
#[derive(Component, Default)]
pub struct Lasting;

/// How to make each match resource and how to remove it, in the order that they were added.
#[derive(Resource, Clone, Default)]
struct Kept(Vec<(fn(&mut World), fn(&mut World))>);

pub trait MatchApp {
    /// Makes `R` afresh for each match, before [`Begin`], and removes it at the end.
    fn init_match_resource<R: Resource + FromWorld>(&mut self) -> &mut Self;

    /// Removes `R` at the end of each match, for one that a system inserts.
    fn clear_after_match<R: Resource>(&mut self) -> &mut Self;
}

impl MatchApp for App {
    fn init_match_resource<R: Resource + FromWorld>(&mut self) -> &mut App {
        let make = |world: &mut World| _ = world.init_resource::<R>();
        self.world_mut().get_resource_or_init::<Kept>().0.push((make, remove::<R>));
        self
    }

    fn clear_after_match<R: Resource>(&mut self) -> &mut App {
        self.world_mut().get_resource_or_init::<Kept>().0.push((|_| (), remove::<R>));
        self
    }
}

fn remove<R: Resource>(world: &mut World) {
    world.remove_resource::<R>();
}

pub fn in_match(stage: Option<Res<Stage>>) -> bool {
    stage.is_some()
}

/// Ends any match that is on, and begins this one. Call it from `First`, as with [`end`]: later in
/// the frame, systems have been told already whether there is a match.
pub fn begin(world: &mut World, stage: Stage, seen: Seen) {
    end(world);
    world.insert_resource(stage);
    world.insert_resource(seen);
    for (make, _) in world.resource::<Kept>().clone().0 {
        make(world);
    }
    world.run_schedule(Begin);
    enter(world, Phase::Models);
}

pub fn end(world: &mut World) {
    if !world.contains_resource::<Stage>() {
        return;
    }
    super::hang_up(world);
    type Shown = Or<(With<Transform>, With<Node>)>;
    let mut roots = world.query_filtered::<Entity, (Shown, Without<ChildOf>, Without<Lasting>)>();
    for root in Vec::from_iter(roots.iter(world)) {
        // An observer of one may have taken another with it.
        _ = world.try_despawn(root);
    }
    world.flush();
    for (_, remove) in world.resource::<Kept>().clone().0 {
        remove(world);
    }
    remove::<Stage>(world);
    remove::<Seen>(world);
    enter(world, Phase::Idle);
}

fn enter(world: &mut World, phase: Phase) {
    world.resource_mut::<NextState<Phase>>().set(phase);
    world.run_schedule(StateTransition);
}
