//! Monsters: what they notice and decide. They act only through their commands.

mod horde;
mod mind;
mod roam;

use bevy_ecs::prelude::*;
pub use horde::{Wild, replenish_horde};
pub use mind::{Attention, Mind, Mood, decide};
pub use roam::next_leg;

use crate::schedule::Step;

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    schedule.add_systems((decide.in_set(Step::Decide), replenish_horde.in_set(Step::Replenish)));
}
