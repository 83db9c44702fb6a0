//! Everyone and everything that moves, apart from the player. Each sighting has one entity.

mod animation;
mod bullets;
pub mod crowd;
pub mod cues;
mod figures;
mod fixtures;
mod gunfire;
mod items;
pub mod own;
mod presence;

use bevy::prelude::*;
pub use figures::Figure;
use ravelin_client::Sighting;
use ravelin_shared::ids::Kind;

use crate::link::{Seen, Stage, Step};
use crate::loading::has_models;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        animation::plugin,
        bullets::plugin,
        crowd::plugin,
        figures::plugin,
        fixtures::plugin,
        gunfire::plugin,
        items::plugin,
        own::plugin,
        presence::plugin,
    ))
    .configure_sets(Update, Posing.in_set(Step::Show))
    .add_systems(
        Update,
        (call_roll, spawn_models)
            .chain()
            .run_if(has_models)
            .after(Step::Exchange)
            .before(Step::Place),
    );
}

/// The part of `Step::Show` that places and poses figures. Look for their sockets after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Posing;

#[derive(Component, Deref)]
#[require(Transform)]
pub struct Actor(Sighting);

fn call_roll(
    mut commands: Commands,
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut actors: Query<(Entity, &mut Actor)>,
    mut unclaimed: Local<Vec<Option<u32>>>,
) {
    // By slot, its place among those seen.
    let slots = seen.actors.iter().map(|sighting| sighting.slot.index() + 1).max();
    unclaimed.resize(slots.unwrap_or(0), None);
    for (sighting, place) in seen.actors.iter().zip(0..) {
        unclaimed[sighting.slot.index()] = Some(place);
    }
    let at = |place: u32| seen.actors[place as usize];
    for (entity, mut actor) in &mut actors {
        let slot = unclaimed.get_mut(actor.slot.index());
        match slot.and_then(|slot| slot.take_if(|place| at(*place).id == actor.id)) {
            Some(place) => actor.0 = at(place),
            None => commands.entity(entity).despawn(),
        }
    }
    for sighting in unclaimed.drain(..).flatten().map(at) {
        match sighting.kind {
            Kind::Character(kind) => {
                commands.spawn((Actor(sighting), Figure { kind }, crowd::Puppet::new(kind, &stage)))
            }
            Kind::Bullet(kind) => commands.spawn((Actor(sighting), bullets::Missile(kind))),
            Kind::Pickup(item) | Kind::Loose(item) => {
                commands.spawn((Actor(sighting), items::Lying(item)))
            }
            Kind::Fixture(kind) => commands.spawn((Actor(sighting), fixtures::Prop::new(kind))),
            // It is only an effect.
            Kind::Flash(_) => continue,
        };
    }
}

/// Bevy would do this after `Update`, and a newcomer would miss a frame.
fn spawn_models(world: &mut World) {
    world.run_schedule(SpawnScene);
}
