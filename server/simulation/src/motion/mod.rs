//! Moves characters by their commands.

mod free;
mod jostle;
mod swerve;
mod walk;

use bevy_ecs::prelude::*;
pub use jostle::Pushed;
pub use walk::Walker;

use crate::schedule::Step;

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    schedule.add_systems((
        (walk::walk, free::run_commands).chain().in_set(Step::Move),
        jostle::push_apart.in_set(Step::Jostle),
    ));
}
