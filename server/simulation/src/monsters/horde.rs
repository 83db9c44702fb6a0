//! Keeps the number of wild monsters up.

use bevy_ecs::prelude::*;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::Side;
use ravelin_shared::navigation::Place;

use super::Mind;
use crate::actors::Dead;
use crate::crowd::Crowd;
use crate::spawn::{self, Footing};
use crate::{Dice, Stage};

/// A new monster appears at least this far from the humans, in metres, if a few tries find room.
const BERTH: f32 = 25.0;
const TRIES: usize = 6;

/// One of the horde. It roams when it has no enemy.
#[derive(Component)]
pub struct Wild;

pub fn replenish_horde(world: &mut World) {
    let living = world.run_system_cached(count_wild).expect("it needs no resources");
    let stage = world.resource::<Stage>();
    let (arena, wanted) = (stage.arena.clone(), stage.options.horde as usize);
    for _ in living..wanted {
        let mut random = world.resource_mut::<Dice>().0.fork();
        let place = lair(world.resource(), world.resource(), &mut random);
        let kind = *random.choice(&arena.level.plan.horde).expect("a horde is checked at load");
        match spawn::character(world, kind, Footing::on_mesh(&arena, place), Yaw(random.u16(..))) {
            Ok((_, mut entity)) => drop(entity.insert(Wild)),
            Err(_) => return,
        }
    }
}

fn count_wild(wild: Query<(), (With<Mind>, With<Wild>, Without<Dead>)>) -> usize {
    wild.iter().len()
}

fn lair(stage: &Stage, crowd: &Crowd, random: &mut fastrand::Rng) -> Place {
    let plan = &stage.level.plan;
    let mut best = None::<(Place, f32)>;
    for _ in 0..TRIES {
        let place = stage.mesh.random_place(random);
        let feet = stage.mesh.feet_at(place);
        let from_spawn = if stage.options.spreads_players {
            BERTH
        } else {
            feet.distance(plan.spawn) - plan.spawn_radius
        };
        let humans = crowd.around(Side::Humans, feet, BERTH);
        let room = humans.map(|human| human.hull.feet.distance(feet)).fold(from_spawn, f32::min);
        if room >= BERTH {
            return place;
        }
        best = best.filter(|(_, most)| *most > room).or(Some((place, room)));
    }
    best.expect("there is at least one try").0
}
