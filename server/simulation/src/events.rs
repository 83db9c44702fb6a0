//! What the simulation reports to whoever runs it.

use bevy_ecs::prelude::*;
use ravelin_shared::day::WorldEvent;
use ravelin_shared::ids::{AbilityId, ActorId, ItemId};
use ravelin_shared::standing::Outcome;

use crate::{Hindrance, Mode, Refusal, Simulation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// `amount` is the whole hit, what armor absorbed included.
    Damage {
        target: ActorId,
        source: Option<ActorId>,
        amount: f32,
    },
    Death {
        target: ActorId,
        source: Option<ActorId>,
    },
    Projectile {
        source: ActorId,
    },
    Pickup {
        who: ActorId,
        item: ItemId,
    },
    Refused {
        who: ActorId,
        item: ItemId,
        why: Refusal,
    },
    /// An AI has changed its state, or the phase of its attack.
    State {
        who: ActorId,
        from: Mode,
        to: Mode,
    },
    /// One of its validators has fired.
    Ability {
        who: ActorId,
        ability: AbilityId,
    },
    Hindered {
        who: ActorId,
        ability: AbilityId,
        why: Hindrance,
    },
    World(WorldEvent),
    /// The task of the match's objective in this place is done.
    Objective(usize),
    Match(Outcome),
}

#[derive(Resource, Default)]
pub struct Events(pub Vec<Event>);

impl Simulation {
    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.world.resource_mut::<Events>().0)
    }
}
