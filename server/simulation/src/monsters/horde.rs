//! Keeps the number of wild monsters up.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::Side;
use ravelin_shared::navigation::{NavMesh, Place};

use crate::actors::Dead;
use crate::crowd::Crowd;
use crate::siege::is_unseen;
use crate::spawn::{self, Footing};
use crate::{Arena, Dice, Stage};

/// A new monster appears this far from the humans, in metres, if one of a few places allows.
const BERTH: f32 = 25.0;
/// The same when all are to be spread evenly. More would sort the two sides into separate lands.
const EVEN_BERTH: f32 = 4.0;

/// A monster appears this near to a spawn that the level marks, in metres.
const DEN: f32 = 3.0;

/// One of the horde. It roams when it has no enemy.
#[derive(Component)]
pub struct Wild;

pub fn replenish_horde(world: &mut World) {
    let living = world.run_system_cached(count_wild).expect("it needs no resources");
    let stage = world.resource::<Stage>();
    let (arena, wanted) = (stage.arena.clone(), stage.options.horde as usize);
    for _ in living..wanted {
        let mut random = world.resource_mut::<Dice>().0.fork();
        let kind =
            *random.choice(&arena.level.plan.horde.kinds).expect("a horde is checked at load");
        let mesh = arena.mesh_for(&arena.content[kind]);
        let place = lair(world.resource(), world.resource(), mesh, &mut random);
        let stage = world.resource::<Stage>();
        if stage.is_besieged
            && !is_unseen(&arena.content[kind], mesh.feet_at(place), stage, world.resource())
        {
            continue;
        }
        match spawn::character(world, kind, Footing::on_mesh(mesh, place), Yaw(random.u16(..))) {
            Ok((_, mut entity)) => drop(entity.insert(Wild)),
            Err(_) => return,
        }
    }
}

fn count_wild(wild: Query<(), (With<Wild>, Without<Dead>)>) -> usize {
    wild.iter().len()
}

fn lair(stage: &Stage, crowd: &Crowd, mesh: &NavMesh, random: &mut fastrand::Rng) -> Place {
    let (plan, is_even) = (&stage.level.plan, stage.options.spreads_players);
    let berth = if is_even { EVEN_BERTH } else { BERTH };
    spawn::roomiest(berth, || {
        let den = random.choice(&plan.monster_spawns).filter(|_| !is_even);
        let place = match den.and_then(|den| mesh.ground_at(*den)) {
            Some(den) => Arena::beside(mesh, den, spawn::scatter(Vec3::ZERO, DEN, random).xz()),
            None => mesh.random_place(random),
        };
        let feet = mesh.feet_at(place);
        let from_spawn =
            if is_even { berth } else { feet.distance(stage.home) - plan.spawn_radius };
        let humans = crowd.around(Side::Humans, feet, berth);
        let room = humans.map(|human| human.hull.feet.distance(feet)).fold(from_spawn, f32::min);
        // Nor behind a closed door.
        let start = mesh.locate(stage.home).filter(|_| stage.is_besieged);
        (
            place,
            if start.is_some_and(|it| !mesh.reaches(it, place, stage.open_doors)) {
                -1.0
            } else {
                room
            },
        )
    })
}
