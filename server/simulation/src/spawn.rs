//! Puts characters into the world, moves them about in it, and takes them out.

use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::command::Command;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::movement::Motion;
use ravelin_shared::navigation::{NavMesh, Place};

use crate::actors::{Actors, Body, Figure, Orders, Serial};
use crate::ai::Agent;
use crate::combat::{Acting, Vitals};
use crate::crowd::Crowd;
use crate::items::{Drops, land_drops};
use crate::monsters::Mind;
use crate::motion::{Pushed, Walker};
use crate::players::Hero;
use crate::squads::Comrade;
use crate::travel::Route;
use crate::{Arena, Dice, Now, Simulation, Stage};

#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub feet: Vec3,
    pub yaw: Yaw,
    /// It lands at random within this distance of `feet`.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpawnError {
    #[error("an AI needs walkable ground, and there is none near that point")]
    NoGround,
    #[error("there are {} actors already, which is the most", ActorId::MAX_ACTORS)]
    TooMany,
}

/// Where a character stands. A monster has a place on the navigation mesh too.
#[derive(Clone, Copy)]
pub struct Footing {
    pub feet: Vec3,
    pub place: Option<Place>,
}

impl Footing {
    pub fn on_mesh(mesh: &NavMesh, place: Place) -> Footing {
        Footing { feet: mesh.feet_at(place), place: Some(place) }
    }

    /// A monster goes to the nearest walkable ground. Others are only lifted out of the ground.
    pub fn near(arena: &Arena, kind: CharacterId, feet: Vec3) -> Result<Footing, SpawnError> {
        if arena.content[kind].ai.is_some() {
            let mesh = arena.mesh_for(&arena.content[kind]);
            return Ok(Footing::on_mesh(mesh, mesh.locate(feet).ok_or(SpawnError::NoGround)?));
        }
        Ok(Footing { feet: above_ground(arena, feet), place: None })
    }
}

/// Lifts a point out of the ground, and out of whatever stands there.
pub fn above_ground(arena: &Arena, feet: Vec3) -> Vec3 {
    let (mesh, step) = (&arena.mesh, arena.content.rules.step_height);
    let lowest = mesh.floors.under(feet, step).map_or(feet.y, |(_, height)| height.max(feet.y));
    let is_open = |height: &f32| {
        let at = feet.with_y(*height);
        let is_walked =
            |place| mesh.is_on_mainland(place) && mesh.feet_at(place).distance(at) < step;
        !arena.level.geometry.buries(at + Vec3::Y * 0.05) || mesh.locate(at).is_some_and(is_walked)
    };
    let above =
        mesh.floors.at(feet.xz()).map(|(_, height)| height).filter(|height| *height > lowest);
    feet.with_y(above.chain([lowest]).filter(is_open).reduce(f32::min).unwrap_or(lowest))
}

/// Lifts or lowers a point to where something would stand.
pub fn on_ground(arena: &Arena, point: Vec3) -> Vec3 {
    let feet = above_ground(arena, point);
    feet.with_y(arena.mesh.floors.under(feet, 0.01).map_or(feet.y, |(_, height)| height))
}

/// Every part of the disc is equally likely.
pub fn scatter(centre: Vec3, radius: f32, random: &mut fastrand::Rng) -> Vec3 {
    centre
        + lift(Yaw::from_radians(random.f32() * TAU).forward() * radius * random.f32().sqrt(), 0.0)
}

/// The first of a few candidates that has `enough` room, or else the one that has most.
pub fn roomiest<T>(enough: f32, mut candidate: impl FnMut() -> (T, f32)) -> T {
    const TRIES: usize = 8;
    let mut best = candidate();
    for _ in 1..TRIES {
        if best.1 >= enough {
            break;
        }
        best = std::cmp::max_by(best, candidate(), |a, b| a.1.total_cmp(&b.1));
    }
    best.0
}

/// An empty entity, with an id.
pub fn admit(world: &mut World) -> Result<(ActorId, Entity), SpawnError> {
    let entity = world.spawn_empty().id();
    let id = world.resource_mut::<Actors>().admit(entity);
    if id.is_none() {
        world.despawn(entity);
    }
    Ok((id.ok_or(SpawnError::TooMany)?, entity))
}

/// The same, for one that the console can name.
pub fn enlist(world: &mut World) -> Result<(ActorId, Serial, Entity), SpawnError> {
    let (id, entity) = admit(world)?;
    let mut actors = world.resource_mut::<Actors>();
    actors.last_serial += 1;
    Ok((id, Serial(actors.last_serial), entity))
}

pub fn character(
    world: &mut World,
    kind: CharacterId,
    footing: Footing,
    yaw: Yaw,
) -> Result<(ActorId, EntityWorldMut<'_>), SpawnError> {
    let recruit = enlist(world)?;
    Ok((recruit.0, embody(world, recruit, kind, footing, yaw)))
}

/// Makes a character of an empty entity that has been enlisted.
pub fn embody(
    world: &mut World,
    (id, serial, entity): (ActorId, Serial, Entity),
    kind: CharacterId,
    footing: Footing,
    yaw: Yaw,
) -> EntityWorldMut<'_> {
    let arena = world.resource::<Stage>().arena.clone();
    let random = world.resource_mut::<Dice>().0.fork();

    let (body, orders) =
        (Body(Motion::at(footing.feet)), Orders(Command { yaw, ..Command::default() }));
    let vitals = Vitals::full(&arena.content[kind]);
    let basics =
        (Figure::new(id, kind), serial, body, orders, vitals, Acting::default(), Pushed::default());
    let (kind, now) = (&arena.content[kind], world.resource::<Now>().0);
    let mut entity = world.entity_mut(entity);
    let Some((ai, place)) = kind.ai.as_ref().zip(footing.place) else {
        entity.insert((basics, Hero::new(kind)));
        return entity;
    };
    match ai.brain().map(|brain| &arena.content[brain]) {
        Some(brain) => {
            entity.insert((basics, Agent::new(brain, footing.feet, random, now), Walker::at(place)))
        }
        None => entity.insert((basics, Mind::new(random), Walker::at(place))),
    };
    if kind.kit.is_some() {
        entity.insert(Hero::new(kind));
    }
    if ai.squad {
        entity.insert(Comrade::default());
    }
    entity
}

impl Simulation {
    /// A monster that is placed like this stands until it has an enemy.
    pub fn spawn(&mut self, kind: CharacterId, at: Placement) -> Result<ActorId, SpawnError> {
        // A disc may reach over a wall or a cliff, so a miss is tried again.
        const TRIES: usize = 64;
        let random = &mut self.world.resource_mut::<Dice>().into_inner().0;
        let mut tries = (0..TRIES)
            .map(|_| Footing::near(&self.arena, kind, scatter(at.feet, at.radius, random)));
        let footing = tries.find(Result::is_ok).unwrap_or(Err(SpawnError::NoGround))?;
        self.world.resource_mut::<Crowd>().is_stale = true;
        let id = character(&mut self.world, kind, footing, at.yaw)?.0;
        if kind == self.arena.content.player {
            // It gets the team's keys.
            crate::siege::take_note(&mut self.world);
        }
        Ok(id)
    }

    /// Does nothing if the actor is gone.
    pub fn teleport(&mut self, id: ActorId, feet: Vec3) -> Result<(), SpawnError> {
        let Some(entity) = self.world.resource::<Actors>().entity(id) else { return Ok(()) };
        let Some(figure) = self.world.get::<Figure>(entity) else { return Ok(()) };
        let footing = Footing::near(&self.arena, figure.kind, feet)?;
        self.world.resource_mut::<Crowd>().is_stale = true;
        let mut entity = self.world.entity_mut(entity);
        entity.insert((Body(Motion::at(footing.feet)), Pushed::default()));
        if let Some(place) = footing.place {
            let mut walker = Walker::at(place);
            walker.boost = entity.get::<Walker>().map_or(1.0, |old| old.boost);
            entity.insert((walker, Route::default()));
        }
        if let Some(mut hero) = entity.get_mut::<Hero>() {
            hero.placings = hero.placings.wrapping_add(1);
        }
        Ok(())
    }

    /// Takes a character out. Its guns fall where it stood.
    pub fn remove(&mut self, id: ActorId) {
        if self.report(id).is_none() {
            return;
        }
        let entity = self.world.resource_mut::<Actors>().release(id).expect("it has a report");
        let mut entity = self.world.entity_mut(entity);
        let motion = entity.get::<Body>().expect("every character has one").0;
        let guns = entity.get_mut::<Hero>().map(|mut hero| hero.let_go(&motion));
        entity.despawn();
        self.world.resource_mut::<Crowd>().is_stale = true;
        self.world.resource_mut::<Drops>().0.extend(guns.into_iter().flatten());
        land_drops(&mut self.world);
    }
}
