//! Characters that people control: where they appear, and how they come back.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::Yaw;
use ravelin_shared::command::Command;
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::{Gear, Kit};
use ravelin_shared::movement::Motion;
use ravelin_shared::protocol::snapshot::Score;

use crate::actors::{Actors, Body, Dead, Figure};
use crate::combat::{Acting, Vitals};
use crate::crowd::Crowd;
use crate::items::Dropped;
use crate::schedule::Step;
use crate::spawn::{self, Footing, SpawnError};
use crate::usable::User;
use crate::{Dice, Now, Simulation, Stage};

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

/// At the level's spawn if that is on walkable ground, and clear of others where there is room.
fn entrance(stage: &Stage, crowd: &Crowd, random: &mut fastrand::Rng) -> Vec3 {
    const ROOM: f32 = 2.5;
    let (plan, mesh) = (&stage.level.plan, &stage.mesh);
    spawn::roomiest(ROOM, || {
        let near_spawn = mesh.locate(spawn::scatter(plan.spawn, plan.spawn_radius, random));
        let place = near_spawn
            .filter(|place| !stage.options.spreads_players && mesh.is_on_mainland(*place));
        let feet = mesh.feet_at(place.unwrap_or_else(|| mesh.random_place(random)));
        let distances =
            crowd.everyone_around(feet, ROOM).map(|other| other.hull.feet.distance(feet));
        (feet, distances.fold(ROOM, f32::min))
    })
}

fn respawn(
    mut commands: Commands,
    (stage, now, crowd): (Res<Stage>, Res<Now>, Res<Crowd>),
    mut dice: ResMut<Dice>,
    mut dead: Query<(Entity, &Figure, &Dead, &mut Body, &mut Hero), With<Player>>,
) {
    for (entity, figure, dead, mut body, mut hero) in &mut dead {
        if now.0.has_reached(dead.since + stage.content.rules.respawn_time) {
            body.0 = Motion::at(entrance(&stage, &crowd, &mut dice.0));
            *hero = Hero {
                score: hero.score,
                placings: hero.placings.wrapping_add(1),
                ..Hero::new(&stage.content[figure.kind])
            };
            let fresh = (Vitals::full(&stage.content[figure.kind]), Acting::default());
            commands.entity(entity).remove::<Dead>().insert(fresh);
        }
    }
}

impl Simulation {
    /// A character that runs the commands that it is given, and respawns when it dies.
    pub fn add_player(&mut self) -> Result<ActorId, SpawnError> {
        let mut random = self.world.resource_mut::<Dice>().0.fork();
        let feet = entrance(self.world.resource(), self.world.resource(), &mut random);
        let (kind, footing) = (self.arena.content.player, Footing { feet, place: None });
        let (id, mut entity) = spawn::character(&mut self.world, kind, footing, Yaw::default())?;
        entity.insert(Player::default());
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
