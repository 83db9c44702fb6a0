//! The order of one tick.

use std::sync::Arc;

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

/// In order, each with its name.
const STEPS: [(Step, &str); 18] = [
    (Step::Prepare, "prepare"),
    (Step::Decide, "decide"),
    (Step::Plan, "plan"),
    (Step::Act, "act"),
    (Step::Move, "move"),
    (Step::Survey, "survey"),
    (Step::Jostle, "jostle"),
    (Step::Cast, "cast"),
    (Step::Attack, "attack"),
    (Step::Damage, "damage"),
    (Step::Muster, "muster"),
    (Step::Offer, "offer"),
    (Step::Use, "use"),
    (Step::Items, "items"),
    (Step::Revive, "revive"),
    (Step::Respawn, "respawn"),
    (Step::Replenish, "replenish"),
    (Step::Objectives, "objectives"),
];

/// Hears the name of each step of a tick as it ends, for a host that has a clock.
#[derive(Resource, Clone, Default)]
pub struct Laps(Option<Arc<dyn Fn(&'static str) + Send + Sync>>);

impl Laps {
    pub fn new(hear: impl Fn(&'static str) + Send + Sync + 'static) -> Laps {
        Laps(Some(Arc::new(hear)))
    }

    pub fn end(&self, step: &'static str) {
        self.0.iter().for_each(|hear| hear(step));
    }
}

pub fn build(world: &mut World) -> Schedule {
    let mut schedule = Schedule::default();
    // Systems run one at a time, and the large ones spread their actors over the threads.
    schedule.set_executor(SingleThreadedExecutor::new());
    let settings =
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
    schedule.set_build_settings(settings);
    world.init_resource::<Laps>();
    for (place, (step, name)) in STEPS.into_iter().enumerate() {
        let lap = (move |laps: Res<Laps>| laps.end(name)).after(step);
        match STEPS.get(place + 1) {
            Some((next, _)) => {
                schedule.configure_sets(next.after(step)).add_systems(lap.before(*next))
            }
            None => schedule.add_systems(lap),
        };
    }
    schedule.add_systems(actors::deal_turns.before(Step::Prepare));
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
