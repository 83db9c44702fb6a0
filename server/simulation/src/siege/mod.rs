//! A match: it starts afresh, is won or lost, shows its result, and starts again.

mod director;
mod levy;
mod objectives;
mod revival;

use bevy_ecs::prelude::*;
use director::Director;
pub use levy::is_unseen;
use objectives::Campaign;
use ravelin_shared::content::{Content, MatchPlan};
use ravelin_shared::ids::ActorId;
use ravelin_shared::standing::{Outcome, Percent, Standing};
use ravelin_shared::time::{Tick, Ticks};
pub use revival::Revival;

use crate::actors::{Actors, Figure};
use crate::combat::{Attackers, Vitals};
use crate::events::{Event, Events};
use crate::schedule::Step;
use crate::{
    Now, Simulation, Stage, abilities, crowd, fixtures, items, landmarks, monsters, players,
};

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    let revival = (
        revival::offer.after(fixtures::Offers).in_set(Step::Offer),
        revival::revive.in_set(Step::Revive),
    );
    schedule
        .add_systems((revival, advance.in_set(Step::Objectives)).run_if(resource_exists::<Siege>));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this level has no match")]
pub struct NoMatch;

#[derive(Resource)]
pub struct Siege {
    round: u8,
    /// Not counting any wait for a first player.
    age: Ticks,
    keep: Option<ActorId>,
    campaign: Campaign,
    director: Director,
    /// With the time when it was settled.
    outcome: Option<(Outcome, Tick)>,
}

/// The share of its health that a character has left.
fn health_share(world: &World, who: ActorId) -> f32 {
    let entity = world.resource::<Actors>().entity(who).map(|entity| world.entity(entity));
    let share = entity.and_then(|entity| {
        let kind = &world.resource::<Stage>().content[entity.get::<Figure>()?.kind];
        Some(entity.get::<Vitals>()?.health / kind.hit_points)
    });
    share.unwrap_or(0.0)
}

/// Everything but the players goes, and they start again with only their experience.
pub fn start(world: &mut World) -> Result<(), NoMatch> {
    let arena = world.resource::<Stage>().arena.clone();
    let plan = arena.match_plan().ok_or(NoMatch)?;
    let round = world.remove_resource::<Siege>().map_or(0, |siege| siege.round.wrapping_add(1));
    for (id, entity) in world.resource::<Actors>().all().collect::<Vec<_>>() {
        if world.get::<Figure>(entity).is_none_or(|figure| figure.kind != arena.content.player) {
            world.resource_mut::<Actors>().release(id);
            world.despawn(entity);
        }
    }
    let mut stage = world.resource_mut::<Stage>();
    (stage.is_besieged, stage.open_doors) = (true, Default::default());
    stage.options.horde = arena.count_at(arena.level.plan.monsters_per_hectare);
    world.insert_resource(Attackers::default());
    abilities::forget_all(world);
    items::furnish(world);
    fixtures::furnish(world);

    landmarks::garrison(world);
    let (keep, campaign) = (levy::post(world, &plan.keep), Campaign::open(world, plan));
    let director = Director::new(world, plan);
    crowd::resurvey(world);
    players::start_afresh(world);
    crowd::resurvey(world);
    monsters::replenish_horde(world);
    world.insert_resource(Siege { round, age: Ticks(0), keep, campaign, director, outcome: None });
    take_note(world);
    Ok(())
}

/// Goes on with a match that was begun under `former` content, in a world whose pickups are new.
pub fn resume(world: &mut World, siege: Siege, former: &Content) {
    world.insert_resource(siege);
    with_siege(world, |world, siege, plan| siege.campaign.resume(world, plan, former));
    take_note(world);
}

fn with_siege(world: &mut World, work: impl FnOnce(&mut World, &mut Siege, &MatchPlan)) {
    let arena = world.resource::<Stage>().arena.clone();
    if let Some(plan) = arena.match_plan() {
        world.try_resource_scope(|world, siege: Mut<Siege>| work(world, siege.into_inner(), plan));
    }
}

/// Draws the consequences of whatever has happened, without moving time on.
pub fn take_note(world: &mut World) {
    with_siege(world, |world, siege, plan| {
        if siege.outcome.is_some() {
            return;
        }
        let outcome = match siege.campaign.review(world, plan, siege.keep) {
            _ if siege.keep.is_some_and(|keep| health_share(world, keep) == 0.0) => Outcome::Lost,
            true => Outcome::Won,
            false => return,
        };
        siege.outcome = Some((outcome, world.resource::<Now>().0));
        world.resource_mut::<Events>().0.push(Event::Match(outcome));
    });
}

/// Comes first in a tick, so that no event is left about someone whom the new match has removed.
pub fn restart_if_due(world: &mut World) {
    let (now, mut is_due) = (world.resource::<Now>().0, false);
    with_siege(world, |_, siege, plan| {
        is_due = siege.outcome.is_some_and(|(_, at)| now.has_reached(at + plan.results_time));
    });
    if is_due {
        start(world).expect("it has just had one");
    }
}

fn advance(world: &mut World) {
    with_siege(world, |world, siege, plan| {
        let team = levy::Team::of(world);
        let waits = team.count == 0 && world.resource::<Stage>().options.waits_for_players;
        if siege.outcome.is_none() && !waits {
            siege.age.0 += 1;
            siege.campaign.press_on(world, plan, &team);
            siege.director.direct(world, plan, &team, siege.age);
        }
    });
    take_note(world);
}

impl Simulation {
    pub fn start_match(&mut self) -> Result<(), NoMatch> {
        start(&mut self.world)
    }

    /// `None` if no match runs.
    pub fn standing(&self) -> Option<Standing> {
        let (siege, plan) = (self.world.get_resource::<Siege>()?, self.arena.match_plan()?);
        let wait =
            |settled: Tick| Ticks((settled + plan.results_time).since(self.now()).max(0) as u32);
        let (objective, progress, is_key_due, marker) = siege.campaign.state();
        Some(Standing {
            round: siege.round,
            seconds: siege.age.seconds() as u32,
            objective: objective as u8,
            progress: Percent::of(progress),
            is_key_due,
            marker,
            keep: Percent::of(siege.keep.map_or(1.0, |keep| health_share(&self.world, keep))),
            pressure: siege.director.pressure,
            outcome: siege.outcome.map(|(outcome, at)| (outcome, wait(at).seconds().ceil() as u8)),
        })
    }
}
