//! What lasts on a character until it ends or the character dies: behaviours, and tags.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ravelin_shared::content::{Character, Content, Tags};
use ravelin_shared::ids::{ActorId, BehaviourId};
use ravelin_shared::standing::Percent;
use ravelin_shared::time::Tick;

use super::effects::{self, Origin};
use crate::actors::Actors;
use crate::crowd::Crowd;
use crate::motion::Walker;
use crate::players::Hero;
use crate::{Now, Stage};

#[derive(Clone, Copy)]
struct Lasting {
    id: BehaviourId,
    origin: Origin,
    tags: Tags,
    ends: Tick,
    next: Tick,
    /// What it can still absorb, if it is a shield.
    shield: Option<f32>,
}

#[derive(Default)]
struct Status {
    tags: Tags,
    lasting: Vec<Lasting>,
    /// Nothing in `lasting` works or ends before this. `None` after any change to it.
    rests_until: Option<Tick>,
}

#[derive(Resource, Default)]
pub struct Statuses(BTreeMap<ActorId, Status>);

impl Statuses {
    pub fn tags_of(&self, who: ActorId, kind: &Character) -> Tags {
        let Some(status) = self.0.get(&who) else { return kind.tags };
        status.lasting.iter().fold(kind.tags | status.tags, |tags, it| tags | it.tags)
    }

    /// A bit for each.
    pub fn behaviours_of(&self, who: ActorId) -> u64 {
        self.0
            .get(&who)
            .map_or(0, |status| status.lasting.iter().fold(0, |bits, it| bits | 1 << it.id.0))
    }

    pub(super) fn retag(&mut self, who: ActorId, change: impl FnOnce(Tags) -> Tags) {
        let status = self.0.entry(who).or_default();
        status.tags = change(status.tags);
    }

    /// Returns the damage that gets through its shields.
    pub fn absorb(&mut self, who: ActorId, damage: f32) -> f32 {
        let Some(status) = self.0.get_mut(&who) else { return damage };
        status.rests_until = None;
        let shields = status.lasting.iter_mut();
        shields.filter_map(|it| it.shield.as_mut()).fold(damage, |damage, shield| {
            let absorbed = damage.min(*shield);
            *shield -= absorbed;
            damage - absorbed
        })
    }
}

/// One that it has already starts afresh, and does not add up.
pub fn start(world: &mut World, id: BehaviourId, origin: Origin, target: ActorId) {
    let (arena, now) = (world.resource::<Stage>().arena.clone(), world.resource::<Now>().0);
    let behaviour = &arena.content[id];
    let mut statuses = world.resource_mut::<Statuses>();
    let Status { lasting, rests_until, .. } = statuses.0.entry(target).or_default();
    *rests_until = None;
    let next =
        lasting.extract_if(.., |it| it.id == id).last().map_or(now + behaviour.every, |it| it.next);
    let (tags, shield) = (behaviour.tags.tags, Some(behaviour.shield).filter(|it| *it > 0.0));
    lasting.push(Lasting { id, origin, tags, ends: now + behaviour.lasts, next, shield });
    let pace = pace_of(lasting, &arena.content);
    set_pace(world, target, pace);
}

fn pace_of(lasting: &[Lasting], content: &Content) -> Percent {
    Percent::of(lasting.iter().map(|it| content[it.id].speed).product())
}

fn set_pace(world: &mut World, who: ActorId, pace: Percent) {
    let Some(entity) = world.resource::<Actors>().entity(who) else { return };
    world.get_mut::<Hero>(entity).into_iter().for_each(|mut hero| hero.pace = pace);
    world.get_mut::<Walker>(entity).into_iter().for_each(|mut walker| walker.boost = pace.share());
}

pub fn endure(world: &mut World) {
    let (arena, now) = (world.resource::<Stage>().arena.clone(), world.resource::<Now>().0);
    let (mut statuses, mut due) =
        (std::mem::take(&mut world.resource_mut::<Statuses>().0), Vec::new());
    let (crowd, mut paces, mut spent) = (world.resource::<Crowd>(), Vec::new(), Vec::new());
    for (who, Status { tags, lasting, rests_until }) in &mut statuses {
        let Some(target) = crowd.member(*who) else {
            paces.push((*who, Percent::WHOLE));
            spent.push(*who);
            continue;
        };
        if rests_until.is_some_and(|it| !now.has_reached(it)) {
            continue;
        }
        for it in lasting.iter_mut().filter(|it| now.has_reached(it.next)) {
            it.next = now + arena.content[it.id].every;
            due.push((it.id, it.origin, *target));
        }
        if lasting.extract_if(.., |it| now.has_reached(it.ends) || it.shield == Some(0.0)).count()
            > 0
        {
            paces.push((*who, pace_of(lasting, &arena.content)));
        }
        let moments = lasting.iter().flat_map(|it| [it.next, it.ends]);
        *rests_until = moments.min_by_key(|moment| moment.since(now));
        spent.extend((lasting.is_empty() && *tags == Tags::default()).then_some(*who));
    }
    spent.iter().for_each(|who| drop(statuses.remove(who)));
    paces.into_iter().for_each(|(who, pace)| set_pace(world, who, pace));
    world.resource_mut::<Statuses>().0 = statuses;
    for (id, mut origin, target) in due {
        // It works from within, so it knocks nobody back.
        origin.member.hull = target.hull;
        effects::apply(world, &arena.content[id].effects, &origin, &target);
    }
}
