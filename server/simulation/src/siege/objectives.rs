//! The objectives in their order, and the keys that they give up.
//!
//! Progress belongs to the match and never to a player, so no death or departure can undo it.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::content::{Content, MatchPlan, Objective, Role, Task};
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::time::Ticks;

use super::health_share;
use super::levy::{self, Company, Ground, Team};
use crate::actors::{Actors, Figure};
use crate::combat::{Mend, Mends, Vitals};
use crate::crowd::Crowd;
use crate::events::{Event, Events};
use crate::players::Hero;
use crate::{Now, Stage, items, spawn};

/// Reinforcements come while a player is this far outside an objective's radius, in metres, and
/// from between these distances outside it.
const ALARM: f32 = 35.0;
const APPROACH: (f32, f32) = (4.0, 45.0);
/// What a sum of shares may fall short of the whole by.
const ROUNDING: f32 = 1e-4;

struct Front {
    centre: Vec3,
    targets: Vec<ActorId>,
    champions: Vec<ActorId>,
    defenders: Company,
    /// From 0 to 1.
    progress: f32,
    has_fallen: bool,
}

pub struct Campaign {
    fronts: Vec<Front>,
    current: usize,
    /// Every player has these.
    keys: Vec<ItemId>,
    marker: Vec3,
    strength: f32,
}

impl Campaign {
    pub fn open(world: &mut World, plan: &MatchPlan) -> Campaign {
        let (arena, now) = (world.resource::<Stage>().arena.clone(), world.resource::<Now>().0);
        let fronts = plan.objectives.iter().map(|objective| {
            let centre = spawn::on_ground(&arena, objective.at);
            let ground = Ground { centre, ring: (2.0, objective.radius * 0.8), may_be_seen: true };
            let [guards, champions] = [&objective.guards, &objective.champions].map(|mix| {
                Vec::from_iter(mix.kinds.iter().filter_map(|kind| ground.place(world, *kind)))
            });
            let posts = if let Task::Destroy(posts) = &objective.task { &posts[..] } else { &[] };
            let targets = posts.iter().filter_map(|post| levy::post(world, post)).collect();
            let mut defenders = Company::default();
            defenders.members.extend(guards.into_iter().map(|id| (id, now)));
            Front { centre, targets, champions, defenders, progress: 0.0, has_fallen: false }
        });
        Campaign {
            fronts: fronts.collect(),
            current: 0,
            keys: Vec::new(),
            marker: Vec3::ZERO,
            strength: 1.0,
        }
    }

    /// Finds its keys in the new content, and lays out again one that has yet to be taken.
    pub fn resume(&mut self, world: &mut World, plan: &MatchPlan, former: &Content) {
        let content = &world.resource::<Stage>().content;
        self.keys =
            self.keys.iter().filter_map(|key| content.item_named(&former[*key].id)).collect();
        let (front, key) = (&self.fronts[self.current], &plan.objectives[self.current].gives);
        if let Some(key) = key.as_ref().filter(|_| front.has_fallen) {
            items::lay_pickup(world, ItemId(key.place), front.centre).ok();
        }
    }

    /// The current objective, its progress, whether its key is to be taken, and where to go.
    pub fn state(&self) -> (usize, f32, bool, Vec3) {
        let front = &self.fronts[self.current];
        let is_last = self.current + 1 == self.fronts.len();
        (
            self.current,
            if front.has_fallen { 1.0 } else { front.progress },
            front.has_fallen && !is_last,
            self.marker,
        )
    }

    /// Runs the current objective for one tick.
    pub fn press_on(&mut self, world: &mut World, plan: &MatchPlan, team: &Team) {
        self.strength = team.strength(plan.scaling);
        world.resource_mut::<Stage>().plenty = self.strength;
        let (objective, front) = (&plan.objectives[self.current], &mut self.fronts[self.current]);
        let (losses, nearest) = (front.defenders.count_losses(world), team.nearest(front.centre));
        let is_within =
            |range: f32| nearest.is_some_and(|(_, distance)| distance <= objective.radius + range);
        front.progress += match objective.task {
            Task::Rout(count) => losses as f32 / (count * self.strength).round(),
            Task::Hold(time) if is_within(0.0) => 1.0 / time.max(Ticks(1)).0 as f32,
            Task::Hold(_) | Task::Destroy(_) => 0.0,
        };
        if front.has_fallen || !is_within(ALARM) {
            return;
        }
        let ring = (objective.radius + APPROACH.0, objective.radius + APPROACH.1);
        if is_within(0.0) && objective.needs.is_some() {
            throw_open(&mut world.resource_mut::<Stage>(), front.centre, ring.0);
        }
        let ground = match objective.is_portal {
            true => Ground { centre: front.centre, ring: (5.0, 9.0), may_be_seen: true },
            false => Ground { centre: front.centre, ring, may_be_seen: false },
        };
        let muster = &objective.reinforcements;
        front.defenders.recall_stragglers(world);
        front.defenders.recruit(
            world,
            (muster, muster.count * self.strength, muster.most * self.strength),
            |world, kind| {
                // Where the players can see all round, they come from further off.
                let far = Ground { ring: (ring.1, ring.1 + APPROACH.1), ..ground };
                let id = ground.place(world, kind).or_else(|| far.place(world, kind))?;
                nearest
                    .iter()
                    .for_each(|(player, _)| levy::send_after(world, id, player, ground.centre));
                Some(id)
            },
        );
    }

    /// Says whether the last objective is met.
    pub fn review(&mut self, world: &mut World, plan: &MatchPlan, keep: Option<ActorId>) -> bool {
        self.share_keys(world);
        for (objective, front) in plan.objectives.iter().zip(&mut self.fronts) {
            let is_warded =
                objective.needs.as_ref().is_some_and(|key| !self.keys.contains(&ItemId(key.place)));
            let exposure = 1.0 / self.strength;
            front.champions.iter().for_each(|id| expose(world, *id, exposure));
            front
                .targets
                .iter()
                .for_each(|id| expose(world, *id, if is_warded { 0.0 } else { exposure }));
            if matches!(objective.task, Task::Destroy(_)) {
                let left: f32 = front.targets.iter().map(|id| health_share(world, *id)).sum();
                front.progress = 1.0 - left / front.targets.len().max(1) as f32;
            }
        }
        // A key from anywhere else skips all that leads up to it.
        let has_key = |objective: &Objective| {
            objective.gives.as_ref().is_some_and(|key| self.keys.contains(&ItemId(key.place)))
        };
        let (last, before) = (self.fronts.len() - 1, self.current);
        self.current =
            plan.objectives.iter().rposition(has_key).map_or(0, |it| it + 1).clamp(before, last);

        let (objective, front) = (&plan.objectives[self.current], &mut self.fronts[self.current]);
        let target = front.targets.iter().find(|id| health_share(world, **id) > 0.0);
        let hull = target.and_then(|id| world.resource::<Crowd>().hull_of(*id));
        self.marker = hull.map_or(front.centre, |hull| hull.feet);
        let is_met = front.progress >= 1.0 - ROUNDING && target.is_none();
        if is_met && !std::mem::replace(&mut front.has_fallen, true) {
            fall(world, objective, front.centre, keep);
            world.resource_mut::<Events>().0.push(Event::Objective(self.current));
        }
        if is_met && objective.gives.is_none() && self.current < last {
            self.current += 1;
            return false;
        }
        is_met && self.current == last
    }

    fn share_keys(&mut self, world: &mut World) {
        let share = |InMut(keys): InMut<Vec<ItemId>>,
                     stage: Res<Stage>,
                     mut heroes: Query<(&Figure, &mut Hero)>| {
            let content = &*stage.content;
            for key in content.item_ids().filter(|id| matches!(content[*id].role, Role::Key)) {
                let has_it = |hero: &Hero| hero.kit.amount(key, content).is_some();
                if !keys.contains(&key)
                    && heroes.iter().any(|(it, hero)| it.kind == content.player && has_it(hero))
                {
                    keys.push(key);
                }
                let players = heroes
                    .iter_mut()
                    .filter(|(it, _)| it.kind == content.player && keys.contains(&key));
                players
                    .filter(|(_, hero)| !has_it(hero))
                    .for_each(|(_, mut hero)| _ = hero.kit.take(key, content));
            }
        };
        world
            .run_system_cached_with(share, &mut self.keys)
            .expect("its resources are there from the start");
    }
}

/// Players who come in over the wall do not get to keep the reinforcements locked out.
fn throw_open(stage: &mut Stage, centre: Vec3, radius: f32) {
    for (id, door) in stage.arena.level.doors() {
        if door.feet.distance(centre) <= radius
            && door.kind.stays_open.is_none()
            && !stage.open_doors.has(id)
        {
            stage.open_doors.toggle(id);
        }
    }
}

fn expose(world: &mut World, who: ActorId, exposure: f32) {
    let entity = world.resource::<Actors>().entity(who);
    entity
        .and_then(|it| world.get_mut::<Vitals>(it))
        .into_iter()
        .for_each(|mut it| it.exposure = exposure);
}

fn fall(world: &mut World, objective: &Objective, centre: Vec3, keep: Option<ActorId>) {
    if let Some(key) = &objective.gives {
        items::lay_pickup(world, ItemId(key.place), centre).ok();
    }
    let kind = keep.and_then(|id| world.resource::<Crowd>().member(id)).map(|it| it.kind);
    if let Some((who, kind)) = keep.zip(kind) {
        let health = objective.relief * world.resource::<Stage>().content[kind].hit_points;
        world.resource_mut::<Mends>().0.push(Mend { who, health, magazines: 0 });
    }
}
