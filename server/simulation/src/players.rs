//! Characters that people control: where they appear, and how they come back.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::command::Command;
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::{Gear, Kit};
use ravelin_shared::movement::Motion;
use ravelin_shared::protocol::snapshot::Score;
use ravelin_shared::standing::Percent;
use ravelin_shared::time::Ticks;

use crate::actors::{Actors, Body, Dead, Figure};
use crate::combat::{Acting, Vitals};
use crate::crowd::Crowd;
use crate::items::{Dropped, Drops};
use crate::schedule::Step;
use crate::siege::Revival;
use crate::spawn::{self, Footing, SpawnError};
use crate::usable::User;
use crate::{Arena, Dice, Now, Simulation, Stage};

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    schedule.add_systems(respawn.in_set(Step::Respawn));
}

/// On every character but a monster. It moves freely, may carry items and keeps a score.
#[derive(Component, Default)]
#[require(User)]
pub struct Hero {
    pub kit: Kit,
    /// What others see of the kit. It is worked out once in a snapshot interval.
    pub gear: Gear,
    pub picked_up: Option<(ItemId, u8)>,
    pub score: Score,
    /// Counts respawns and teleports.
    pub placings: u8,
    pub hurt_from: Option<Yaw>,
    /// What behaviours do to its speed.
    pub pace: Percent,
    /// Damage that the director has yet to hear of.
    pub suffered: f32,
    pub revival: Revival,
}

impl Hero {
    pub fn new(kind: &Character) -> Hero {
        Hero { kit: kind.kit.unwrap_or_default(), ..Hero::default() }
    }

    /// Its guns fall from it.
    pub fn let_go(&mut self, motion: &Motion) -> impl Iterator<Item = Dropped> + use<> {
        let (from, velocity) = (motion.position + Vec3::Y, motion.velocity / 2.0);
        self.kit.disarm().map(move |firearm| Dropped::Gun { firearm, from, velocity, by: None })
    }
}

/// The commands for the coming tick. A player's character runs these and no others.
#[derive(Component, Default)]
pub struct Player(pub Vec<Command>);

/// A player's score in the matches before this one, without its experience.
#[derive(Component, Default)]
pub struct Past(Score);

/// At one of the level's spawns, and clear of others where there is room.
fn entrance(stage: &Stage, crowd: &Crowd, random: &mut fastrand::Rng) -> Vec3 {
    const ROOM: f32 = 2.1;
    let (plan, mesh) = (&stage.level.plan, &stage.mesh);
    spawn::roomiest(ROOM, || {
        let offset = spawn::scatter(Vec3::ZERO, plan.spawn_radius, random);
        let near_spawn = match random.choice(&stage.spawns) {
            Some(spawn) => Some(Arena::beside(mesh, *spawn, offset.xz())),
            None => mesh.locate(stage.home + offset).filter(|place| mesh.is_on_mainland(*place)),
        };
        let place = near_spawn.filter(|_| !stage.options.spreads_players);
        let feet = mesh.feet_at(place.unwrap_or_else(|| mesh.random_place(random)));
        let distances = crowd
            .everyone_around(feet, ROOM)
            .map(|other| other.hull.feet.distance(feet) - other.hull.radius);
        (feet, distances.fold(ROOM, f32::min))
    })
}

/// How long a player stays dead, unless it is revived or gives up.
pub fn respawn_time(stage: &Stage) -> Ticks {
    stage.running_match().map_or(stage.content.rules.respawn_time, |plan| plan.respawn_time)
}

fn renew(world: &mut World, entity: Entity, score: Score) {
    let (arena, mut random) =
        (world.resource::<Stage>().arena.clone(), world.resource_mut::<Dice>().0.fork());
    let (kind, feet) = (
        &arena.content[arena.content.player],
        entrance(world.resource(), world.resource(), &mut random),
    );
    let mut entity = world.entity_mut(entity);
    let placings = entity.get::<Hero>().map_or(0, |hero| hero.placings.wrapping_add(1));
    let hero = Hero { score, placings, ..Hero::new(kind) };
    entity.remove::<Dead>().insert((
        hero,
        Body(Motion::at(feet)),
        Vitals::full(kind),
        Acting::default(),
    ));
}

fn respawn(world: &mut World, dead: &mut QueryState<(Entity, &Figure, &Dead, &Hero, Has<Player>)>) {
    let (stage, now) = (world.resource::<Stage>(), world.resource::<Now>().0);
    let due = dead.iter(world).filter(|(_, figure, dead, hero, is_played)| {
        (*is_played || (stage.is_besieged && figure.kind == stage.content.player))
            && (hero.revival.gives_up || now.has_reached(dead.since + respawn_time(stage)))
    });
    for (entity, score) in
        due.map(|(entity, _, _, hero, _)| (entity, hero.score)).collect::<Vec<_>>()
    {
        let motion = world.get::<Body>(entity).expect("every character has one").0;
        let guns = world.get_mut::<Hero>(entity).expect("it was found just now").let_go(&motion);
        world.resource_mut::<Drops>().0.extend(guns);
        renew(world, entity, score);
    }
}

/// For a new match. Only experience outlasts the old one.
pub fn start_afresh(world: &mut World) {
    let (mut heroes, player) =
        (world.query::<(Entity, &Figure, &Hero)>(), world.resource::<Stage>().content.player);
    let players = heroes.iter(world).filter(|(_, figure, _)| figure.kind == player);
    for (entity, score) in players.map(|(it, _, hero)| (it, hero.score)).collect::<Vec<_>>() {
        if let Some(mut past) = world.get_mut::<Past>(entity) {
            past.0 = past.and(Score { experience: 0, ..score });
        }
        renew(world, entity, Score { experience: score.experience, ..Score::default() });
    }
}

impl Past {
    fn and(&self, score: Score) -> Score {
        Score {
            kills: self.0.kills.saturating_add(score.kills),
            deaths: self.0.deaths.saturating_add(score.deaths),
            shots: self.0.shots.saturating_add(score.shots),
            hits: self.0.hits.saturating_add(score.hits),
            experience: score.experience,
        }
    }
}

impl Simulation {
    /// A player's score over all the matches that it has been in.
    pub fn career(&self, player: ActorId) -> Option<Score> {
        let entity = self.world.resource::<Actors>().entity(player)?;
        Some(self.world.get::<Past>(entity)?.and(self.world.get::<Hero>(entity)?.score))
    }

    /// For what a player brings with it.
    pub fn set_experience(&mut self, player: ActorId, experience: u32) {
        let entity = self.world.resource::<Actors>().entity(player);
        if let Some(mut hero) = entity.and_then(|entity| self.world.get_mut::<Hero>(entity)) {
            hero.score.experience = experience;
        }
    }

    /// A character that runs the commands that it is given, and respawns when it dies.
    pub fn add_player(&mut self) -> Result<ActorId, SpawnError> {
        crate::crowd::catch_up(&mut self.world);
        let mut random = self.world.resource_mut::<Dice>().0.fork();
        let feet = entrance(self.world.resource(), self.world.resource(), &mut random);
        let (kind, footing) = (self.arena.content.player, Footing { feet, place: None });
        let (id, mut entity) = spawn::character(&mut self.world, kind, footing, Yaw::default())?;
        entity.insert((Player::default(), Past::default()));
        Ok(id)
    }

    /// Adds a command to those that a player runs in the next tick.
    pub fn command(&mut self, player: ActorId, command: Command) {
        let entity = self.world.resource::<Actors>().entity(player);
        if let Some(mut player) = entity.and_then(|entity| self.world.get_mut::<Player>(entity)) {
            player.0.push(command);
        }
    }
}
