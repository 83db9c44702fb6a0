//! Attacks, and what they do to those that they hit.

mod acts;
mod blast;
mod bullets;
mod damage;
mod gunfire;
mod melee;
mod rewards;

pub use acts::{Acting, Attackers};
use bevy_ecs::prelude::*;
pub use bullets::{Flight, Launch, Launches, launch_velocity};
pub use damage::{Hit, Hits, Mend, Mends, Vitals};
pub use gunfire::{Shot, Shots};
use ravelin_shared::content::{Rules, Side};

use crate::schedule::Step;

/// A shot or a bullet that passes this near to a body, in metres, is a near miss.
const NEAR_MISS: f32 = 1.2;

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<Hits>();
    world.init_resource::<Mends>();
    world.init_resource::<rewards::Kills>();
    world.init_resource::<Shots>();
    world.init_resource::<Launches>();
    world.init_resource::<Attackers>();
    let attacks = (
        gunfire::judge_shots,
        melee::sweep_blades,
        bullets::fly,
        bullets::release,
        bullets::launch,
    );
    schedule.add_systems((
        acts::begin_acts.in_set(Step::Act),
        attacks.chain().in_set(Step::Attack),
        (damage::apply_mends, damage::apply_hits, rewards::reward, damage::clear_corpses)
            .chain()
            .in_set(Step::Damage),
    ));
}

/// Turns what is waiting into bullets, wounds and rewards, between ticks.
pub fn settle(world: &mut World) {
    let outcomes = [
        world.run_system_cached(bullets::launch),
        world.run_system_cached(damage::apply_mends),
        world.run_system_cached(damage::apply_hits),
        world.run_system_cached(rewards::reward),
    ];
    outcomes.into_iter().for_each(|it| it.expect("their resources are there from the start"));
}

/// The sides that an attack from `side` can hurt. It passes through the rest.
pub fn exposed_to(side: Side, rules: &Rules) -> impl Iterator<Item = Side> {
    std::iter::once(side.enemy()).chain(rules.friendly_fire.then_some(side))
}
