//! Everyone and everything that moves, apart from the player. Each sighting has one entity.

mod animation;
mod bullets;
mod cues;
mod figures;
mod fireballs;
mod fixtures;
mod flashes;
mod gunfire;
mod items;
mod outfits;
mod presence;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::ids::{ActorId, Kind};

use crate::link::{Seen, Step};
use crate::loading::has_models;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        animation::plugin,
        bullets::plugin,
        figures::plugin,
        fireballs::plugin,
        fixtures::plugin,
        flashes::plugin,
        gunfire::plugin,
        items::plugin,
        outfits::plugin,
        presence::plugin,
    ))
    .add_systems(
        Update,
        (call_roll, spawn_models)
            .chain()
            .run_if(has_models)
            .after(Step::Exchange)
            .before(Step::Place),
    );
}

#[derive(Component, Deref)]
#[require(Transform)]
struct Actor(Sighting);

fn call_roll(
    mut commands: Commands,
    seen: Res<Seen>,
    mut actors: Query<(Entity, &mut Actor)>,
    mut unclaimed: Local<HashMap<(u16, ActorId), Sighting>>,
) {
    let key = |sighting: &Sighting| (sighting.slot.0, sighting.id);
    unclaimed.extend(seen.actors.iter().map(|sighting| (key(sighting), *sighting)));
    for (entity, mut actor) in &mut actors {
        match unclaimed.remove(&key(&actor)) {
            Some(sighting) => actor.0 = sighting,
            None => commands.entity(entity).despawn(),
        }
    }
    for (_, sighting) in unclaimed.drain() {
        match sighting.kind {
            Kind::Character(kind) => commands.spawn((Actor(sighting), figures::Figure { kind })),
            Kind::Bullet(kind) => commands.spawn((Actor(sighting), bullets::Missile(kind))),
            Kind::Pickup(item) | Kind::Loose(item) => {
                commands.spawn((Actor(sighting), items::Lying(item)))
            }
            Kind::Fixture(kind) => commands.spawn((Actor(sighting), fixtures::Prop::new(kind))),
            Kind::Flash(ability) => commands.spawn((Actor(sighting), flashes::Flash(ability))),
        };
    }
}

/// Bevy would do this after `Update`, and a newcomer would miss a frame's posing and dressing.
fn spawn_models(world: &mut World) {
    world.run_schedule(SpawnScene);
}
