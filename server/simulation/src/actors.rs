//! Ids, and what every character has.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use ravelin_shared::command::Command;
use ravelin_shared::content::Content;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::movement::Motion;
use ravelin_shared::time::{Tick, Ticks};

use crate::Now;

#[derive(Component, Clone, Copy)]
pub struct Figure {
    pub id: ActorId,
    pub kind: CharacterId,
    turn: u8,
}

impl Figure {
    /// Every period of work that goes by turns divides this.
    pub const TURNS: usize = 6;

    pub fn new(id: ActorId, kind: CharacterId) -> Figure {
        Figure { id, kind, turn: (id.index() % Figure::TURNS) as u8 }
    }

    /// Spreads work that is not done on every tick.
    pub fn turn(&self) -> usize {
        self.turn.into()
    }
}

/// Gives neighbours in memory the same turn, so that a tick's share of a horde is read in runs that
/// the processor fetches ahead. Deaths shuffle the rows, so this is done again every second.
pub fn deal_turns(now: Res<Now>, mut figures: Query<&mut Figure, Without<Dead>>) {
    const RUN: usize = 128;
    if now.0.is_turn_of(0, Ticks(60)) && figures.iter().len() > RUN * Figure::TURNS {
        let rows = figures.iter_mut().enumerate();
        rows.for_each(|(row, mut figure)| figure.turn = (row / RUN % Figure::TURNS) as u8);
    }
}

/// Counts characters and items from 1 in the order of their spawning.
#[derive(Component)]
pub struct Serial(pub u64);

/// A name that the content gives it.
#[derive(Component)]
pub struct Label(pub String);

#[derive(Component)]
pub struct Body(pub Motion);

impl Body {
    pub fn hull(&self, figure: &Figure, content: &Content) -> Hull {
        Hull::of(&content[figure.kind], self.0.position, self.0.crouched)
    }
}

/// The command in force.
#[derive(Component, PartialEq)]
pub struct Orders(pub Command);

#[derive(Component)]
pub struct Dead {
    pub since: Tick,
}

/// An index that has been through every generation rests for this many admissions, so no id comes
/// round again sooner. At most 256 rest at once.
const REST: u64 = 1 << 22;

/// Finds an actor's entity by its id.
#[derive(Resource, Default)]
pub struct Actors {
    by_index: Vec<(ActorId, Option<Entity>)>,
    /// Longest free first, so that an id comes round again as late as can be.
    free: VecDeque<usize>,
    /// Those that rest, each until this count of admissions.
    resting: VecDeque<(usize, u64)>,
    admissions: u64,
    pub last_serial: u64,
}

impl Actors {
    /// `None` if there are as many actors as there can be.
    pub fn admit(&mut self, entity: Entity) -> Option<ActorId> {
        self.admissions += 1;
        let rested = self.resting.pop_front_if(|(_, until)| *until <= self.admissions);
        self.free.extend(rested.map(|(index, _)| index));
        let id = match self.free.pop_front() {
            Some(index) => ActorId::new(index, self.by_index[index].0.generation() + 1),
            None if self.by_index.len() < ActorId::MAX_ACTORS => {
                self.by_index.push((ActorId::new(self.by_index.len(), 0), None));
                self.by_index[self.by_index.len() - 1].0
            }
            None => return None,
        };
        self.by_index[id.index()] = (id, Some(entity));
        Some(id)
    }

    /// For an actor that has moved to another world.
    pub fn rehouse(&mut self, id: ActorId, entity: Entity) {
        self.by_index[id.index()].1 = Some(entity);
    }

    /// Returns the entity, for the caller to despawn.
    pub fn release(&mut self, id: ActorId) -> Option<Entity> {
        self.entity(id)?;
        match id.generation() {
            ActorId::LAST_GENERATION => {
                self.resting.push_back((id.index(), self.admissions + REST))
            }
            _ => self.free.push_back(id.index()),
        }
        self.by_index[id.index()].1.take()
    }

    pub fn all(&self) -> impl Iterator<Item = (ActorId, Entity)> {
        self.by_index.iter().filter_map(|(id, entity)| Some((*id, (*entity)?)))
    }

    pub fn entity(&self, id: ActorId) -> Option<Entity> {
        self.by_index.get(id.index()).filter(|(known, _)| *known == id)?.1
    }

    /// Every index is below this.
    pub fn span(&self) -> usize {
        self.by_index.len()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn an_id_comes_round_only_after_millions_of_others_and_few_indices_are_spent_on_that() {
        let (mut actors, mut last_used, mut reuses) = (Actors::default(), HashMap::new(), 0);

        for nth in 0..REST + (1 << 16) {
            let id = actors.admit(Entity::PLACEHOLDER).unwrap();
            actors.release(id);
            let earlier = (id.index() == 0).then(|| last_used.insert(id, nth)).flatten();
            assert!(earlier.is_none_or(|earlier| nth - earlier >= REST));
            reuses += usize::from(earlier.is_some());
        }

        assert!(reuses > 0 && actors.span() <= 258, "{reuses} {}", actors.span());
    }
}
