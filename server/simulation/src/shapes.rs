//! Fixes the order in which actors are visited, and so that of a tick's events.
//!
//! Bevy visits the tables of a query in the order of a hash of their ids, and numbers tables as they
//! are made. A resource or a cached system takes a number too, so one more of those, such as a host's
//! first look at the world, would reorder all that come after it. Made first, they always get the
//! same numbers.

use bevy_ecs::prelude::*;

use crate::abilities::Flash;
use crate::actors::{Body, Dead, Figure, Label, Orders, Serial};
use crate::ai::{Agent, Wake};
use crate::combat::{Acting, Flight, Vitals};
use crate::fixtures::{Fixed, Parking};
use crate::items::{Loose, Lying};
use crate::monsters::{Mind, Wild};
use crate::motion::{Pushed, Walker};
use crate::players::{Hero, Past, Player};
use crate::squads::Comrade;

type Character = (Figure, Serial, Body, Orders, Vitals, Acting, Pushed);

/// Makes the table for a bundle, with and without each of some more components.
macro_rules! tables {
    ($world:ident, $bundle:ty;) => {
        $world.spawn_batch(std::iter::empty::<$bundle>());
    };
    ($world:ident, $bundle:ty; $first:ty $(, $rest:ty)*) => {
        tables!($world, $bundle; $($rest),*);
        tables!($world, ($bundle, $first); $($rest),*);
    };
}

/// An empty world with a table for every set of components that an actor can have.
pub fn world() -> World {
    let mut world = World::new();
    tables!(world, (Character, Walker, Mind); Dead, Hero, Comrade, Label);
    tables!(world, (Character, Walker, Mind, Wild); Dead, Hero, Comrade);
    tables!(world, (Character, Walker, Agent, Wake); Dead, Hero, Comrade, Label);
    tables!(world, (Character, Walker, Agent, Wake, Wild); Dead, Hero, Comrade);
    tables!(world, (Character, Hero); Dead, Label);
    tables!(world, (Character, Hero, Player, Past); Dead);
    tables!(world, (Serial, Lying); Loose);
    tables!(world, Fixed; Parking);
    tables!(world, Flight;);
    tables!(world, Flash;);
    world
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::Vec3;
    use ravelin_shared::content::Content;
    use ravelin_shared::ids::CharacterId;
    use ravelin_shared::level::Level;

    use super::*;
    use crate::{Arena, Event, Options, Placement, Simulation};

    #[derive(Resource)]
    struct Extra<const N: usize>;

    /// A match with every kind of character in it, after the host has done something to its world.
    fn brawl(arena: &Arc<Arena>, meddle: impl Fn(&mut Simulation)) -> (Simulation, Vec<Event>) {
        let mut simulation = Simulation::new(arena.clone(), Options::default());
        meddle(&mut simulation);
        simulation.start_match().unwrap();
        let players = [(); 2].map(|()| simulation.add_player().unwrap());
        for kind in (0..arena.content.characters.len() as u16).map(CharacterId) {
            let at = Placement { feet: Vec3::ZERO, radius: 8.0, ..Placement::default() };
            let [victim, ..] = [(); 3].map(|()| simulation.spawn(kind, at).unwrap());
            simulation.damage(victim, 1e6, None);
        }
        simulation.remove(players[0]);
        simulation.use_ability(players[1], arena.content.ability_named("shockwave").unwrap());
        (0..600).for_each(|_| simulation.tick());
        let events = simulation.take_events();
        (simulation, events)
    }

    #[test]
    fn resources_and_looks_at_the_world_reorder_nothing() {
        let content = Arc::new(Content::embedded().unwrap());
        let level = Level::from_content(&content, "valley").unwrap();
        let arena = Arc::new(Arena::new(content, level.into()).unwrap());

        let (mut plain, events) = brawl(&arena, |_| {});
        let (mut other, its_events) = brawl(&arena, |simulation| {
            simulation.world.insert_resource(Extra::<1>);
            simulation.survey();
            simulation.world.insert_resource(Extra::<2>);
        });

        assert!(events.len() > 100 && events == its_events && plain.digest() == other.digest());
        let fresh = world();
        let actors = [
            plain.world.register_component::<Serial>(),
            plain.world.register_component::<Fixed>(),
            plain.world.register_component::<Flight>(),
            plain.world.register_component::<Flash>(),
        ];
        let mut later = plain.world.archetypes().iter().skip(fresh.archetypes().len());
        assert!(later.all(|it| actors.iter().all(|id| !it.contains(*id))), "a table is missing");
    }
}
