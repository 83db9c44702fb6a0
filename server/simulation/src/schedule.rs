//! The order of one tick.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};

use crate::{
    abilities, actors, ai, combat, crowd, fixtures, items, monsters, motion, players, siege,
    squads, travel, usable,
};

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The crowd catches up with whatever the host changed between ticks.
    Prepare,
    /// AI fills in its commands.
    Decide,
    /// Paths that were asked for are searched.
    Plan,
    /// Commands start acts.
    Act,
    Move,
    /// The crowd notes where everyone ended up.
    Survey,
    /// Pushes for the next move, worked out while the survey is still in the cache.
    Jostle,
    /// Behaviours work, and abilities start and fire.
    Cast,
    /// Blades, bullets and shots become hits.
    Attack,
    Damage,
    /// Squads take in newcomers, and share out rivals and guns.
    Muster,
    /// Items are touched, and things to use are offered.
    Offer,
    Use,
    /// Items fall, return and expire.
    Items,
    Revive,
    Respawn,
    Replenish,
    /// The match moves on, and its director sends what is due.
    Objectives,
}

pub fn build(world: &mut World) -> Schedule {
    use Step::*;
    let mut schedule = Schedule::default();
    // Systems run one at a time, and the large ones spread their actors over the threads.
    schedule.set_executor(SingleThreadedExecutor::new());
    let settings =
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
    schedule.set_build_settings(settings);
    schedule.configure_sets(
        (
            Prepare, Decide, Plan, Act, Move, Survey, Jostle, Cast, Attack, Damage, Muster, Offer,
            Use, Items, Revive, Respawn, Replenish, Objectives,
        )
            .chain(),
    );
    schedule.add_systems(actors::deal_turns.before(Prepare));
    for plugin in [
        crowd::plugin,
        monsters::plugin,
        ai::plugin,
        squads::plugin,
        travel::plugin,
        motion::plugin,
        abilities::plugin,
        combat::plugin,
        items::plugin,
        fixtures::plugin,
        usable::plugin,
        players::plugin,
        siege::plugin,
    ] {
        plugin(world, &mut schedule);
    }
    schedule
}
