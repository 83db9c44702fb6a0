//! Carries a running world over to changed content on the same level.
//!
//! Ids of kinds are places in lists that a new file shifts, and a changed brain or size makes its
//! old state meaningless. So each character is made anew in a new world, under its old actor id, from
//! what still means something: its kind's name, its place, its health and what it carries.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ravelin_shared::content::Content;
use ravelin_shared::ids::ActorId;

use crate::actors::{Actors, Body, Dead, Figure, Label, Orders, Serial};
use crate::ai::Agent;
use crate::combat::Vitals;
use crate::monsters::Wild;
use crate::players::{Hero, Past, Player};
use crate::schedule::Laps;
use crate::spawn::{self, Footing};
use crate::{Arena, Dice, Now, Options, Simulation, Stage, crowd, fixtures, items, siege};

impl Arena {
    /// Whether the two say the same of where things are and what a match is. A world cannot outlast
    /// a change in that.
    pub fn has_places_of(&self, other: &Arena) -> bool {
        let says_so =
            |(path, _): &(&str, _)| path.starts_with("levels/") || path.starts_with("matches/");
        let [ours, theirs] = [self, other].map(|arena| arena.content.files.iter().filter(says_so));
        (&self.level.name, self.level.hash) == (&other.level.name, other.level.hash)
            && ours.eq(theirs)
    }
}

impl Simulation {
    /// The arena must have the places of the present one. Pickups and vehicles are laid out again,
    /// and shots in flight, behaviours and cooldowns end.
    pub fn adopt(&mut self, arena: Arc<Arena>) {
        let bare = Options {
            horde: 0,
            is_furnished: false,
            ..self.world.resource::<Stage>().options.clone()
        };
        let mut old = std::mem::replace(self, Simulation::new(arena.clone(), bare)).world;
        let (world, mut stage) = (&mut self.world, old.remove_resource::<Stage>().expect(THERE));
        let former = std::mem::replace(&mut stage.arena, arena).content.clone();
        let is_furnished = stage.options.is_furnished || stage.is_besieged;
        world.insert_resource(stage);
        hand_over::<Now>(&mut old, world);
        hand_over::<Dice>(&mut old, world);
        hand_over::<Laps>(&mut old, world);
        hand_over::<Actors>(&mut old, world);
        hand_over::<fixtures::Opened>(&mut old, world);

        for (id, entity) in world.resource::<Actors>().all().collect::<Vec<_>>() {
            if remake(world, old.entity_mut(entity), &former).is_none() {
                world.resource_mut::<Actors>().release(id);
            }
        }
        if is_furnished {
            items::furnish(world);
            fixtures::furnish(world);
        }
        crowd::resurvey(world);
        if let Some(siege) = old.remove_resource() {
            siege::resume(world, siege, &former);
        }
    }

    /// Nothing hurts a player who is sheltered.
    pub fn shelter(&mut self, player: ActorId, is_sheltered: bool) {
        let entity = self.world.resource::<Actors>().entity(player);
        if let Some(mut vitals) = entity.and_then(|entity| self.world.get_mut::<Vitals>(entity)) {
            vitals.exposure = if is_sheltered { 0.0 } else { 1.0 };
        }
    }
}

const THERE: &str = "a simulation has it from the start";

fn hand_over<R: Resource>(from: &mut World, to: &mut World) {
    to.insert_resource(from.remove_resource::<R>().expect(THERE));
}

/// `None` if it is no character, is a corpse, or is of a kind that has gone or no longer fits there.
fn remake(world: &mut World, mut old: EntityWorldMut, former: &Content) -> Option<()> {
    let arena = world.resource::<Stage>().arena.clone();
    let (figure, serial, body, orders, vitals) =
        old.take::<(Figure, Serial, Body, Orders, Vitals)>()?;
    let (content, was) = (&*arena.content, &former[figure.kind]);
    let is_player = figure.kind == former.player;
    let id = if is_player { content.player } else { content.character_named(&was.id)? };
    let (kind, dead) = (&content[id], old.take::<Dead>());
    if dead.is_some() && !is_player && !kind.is_structure() {
        return None;
    }
    let footing = Footing::near(&arena, id, body.0.position).ok()?;
    let entity = world.spawn_empty().id();
    world.resource_mut::<Actors>().rehouse(figure.id, entity);
    let mut new = spawn::embody(world, (figure.id, serial, entity), id, footing, orders.0.yaw);

    let health = vitals.health / was.hit_points * kind.hit_points;
    let armor = if was.armor > 0.0 { vitals.armor / was.armor * kind.armor } else { kind.armor };
    new.insert(Vitals { health, armor, exposure: vitals.exposure });
    if let Some((was, mut hero)) = old.get::<Hero>().zip(new.get_mut::<Hero>()) {
        (hero.score, hero.placings) = (was.score, was.placings.wrapping_add(1));
        if kind.kit.is_some() {
            hero.kit = was.kit.carried_over(former, content);
        }
    }
    if let Some((was, mut agent)) = old.get::<Agent>().zip(new.get_mut::<Agent>()) {
        agent.take_home_of(was);
    }
    old.take::<(Player, Past)>().map(|it| new.insert(it));
    old.take::<Label>().map(|it| new.insert(it));
    old.take::<Wild>().map(|it| new.insert(it));
    dead.map(|it| new.insert(it));
    Some(())
}
