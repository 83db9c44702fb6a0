//! What a host can read of the world between ticks.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::{Character, Side};
use ravelin_shared::ids::{ActorId, CharacterId, Kind};
use ravelin_shared::pose::{Action, Stance};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::{Own, Score};

use crate::actors::{Actors, Body, Dead, Figure, Orders, Serial};
use crate::combat::{Acting, Flight, Vitals};
use crate::monsters::{Mind, Mood};
use crate::players::Hero;
use crate::{Simulation, Stage};

/// An actor as anyone near it can see it.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub id: ActorId,
    pub kind: Kind,
    pub position: Vec3,
    pub velocity: Vec3,
    pub look: Look,
    pub seen_from: f32,
}

/// A character in full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub id: ActorId,
    pub kind: CharacterId,
    /// Counts characters from 1 in the order of their spawning.
    pub serial: u64,
    pub position: Vec3,
    pub yaw: Yaw,
    pub health: f32,
    pub armor: f32,
    pub action: Option<Action>,
    /// Of a monster.
    pub mood: Option<Mood>,
    /// Of anyone else.
    pub score: Option<Score>,
}

impl Simulation {
    /// Fills `sights` with every actor, each at the index of its id.
    pub fn survey(&mut self, sights: &mut Vec<Option<Sight>>) {
        sights.clear();
        sights.resize(self.world.resource::<Actors>().span(), None);
        self.world
            .run_system_cached_with(fill_sights, sights)
            .expect("its resources are there from the start");
    }

    fn entity(&self, id: ActorId) -> Option<EntityRef<'_>> {
        self.world.get_entity(self.world.resource::<Actors>().entity(id)?).ok()
    }

    /// `None` for a monster.
    pub fn own(&self, id: ActorId) -> Option<Own> {
        let entity = self.entity(id)?;
        let (&Hero { trigger, score, placings, hurt_from }, &Vitals { health, armor }) =
            (entity.get()?, entity.get()?);
        Some(Own {
            id,
            placings,
            motion: entity.get::<Body>()?.0,
            trigger,
            health,
            armor,
            hurt_from,
            score,
        })
    }

    pub fn report(&self, id: ActorId) -> Option<Report> {
        let entity = self.entity(id)?;
        let &Vitals { health, armor } = entity.get()?;
        Some(Report {
            id,
            kind: entity.get::<Figure>()?.kind,
            serial: entity.get::<Serial>()?.0,
            position: entity.get::<Body>()?.0.position,
            yaw: entity.get::<Orders>()?.0.yaw,
            health,
            armor,
            action: entity.get::<Acting>()?.action,
            mood: entity.get::<Mind>().map(|mind| mind.mood),
            score: entity.get::<Hero>().map(|hero| hero.score),
        })
    }

    /// Every character, oldest first.
    pub fn reports(&mut self) -> Vec<Report> {
        let mut figures = self.world.query::<&Figure>();
        let mut reports: Vec<_> =
            figures.iter(&self.world).filter_map(|it| self.report(it.id)).collect();
        reports.sort_by_key(|report| report.serial);
        reports
    }

    /// The living AI on the horde's side.
    pub fn monster_count(&mut self) -> usize {
        let mut living = self.world.query_filtered::<&Figure, (With<Mind>, Without<Dead>)>();
        living
            .iter(&self.world)
            .filter(|it| self.arena.content[it.kind].side == Side::Horde)
            .count()
    }
}

fn fill_sights(
    InMut(sights): InMut<Vec<Option<Sight>>>,
    stage: Res<Stage>,
    characters: Query<(&Figure, &Body, &Orders, &Vitals, &Acting, Has<Mind>)>,
    flights: Query<&Flight>,
) {
    characters.iter().for_each(
        |(&Figure { id, kind }, Body(motion), Orders(command), vitals, acting, is_monster)| {
            let (character, is_dead) = (&stage.content[kind], vitals.health == 0.0);
            let stance = if is_dead { Stance::Dead } else { motion.stance() };
            // A monster aims a throw with its eyes alone, and its corpse stays where it fell.
            let pitch = if is_monster { Pitch::default() } else { command.pitch };
            let velocity = if is_monster && is_dead { Vec3::ZERO } else { motion.velocity };
            let look = Look::new(
                command.yaw,
                pitch,
                vitals.health / character.hit_points,
                stance,
                acting.action,
            );
            let (kind, seen_from) = (Kind::Character(kind), character.seen_from);
            sights[id.index()] =
                Some(Sight { id, kind, position: motion.position, velocity, look, seen_from });
        },
    );
    for &Flight { id, kind, position, velocity, .. } in &flights {
        let stance = if velocity == Vec3::ZERO { Stance::Standing } else { Stance::Airborne };
        let look = Look::new(Yaw::default(), Pitch::default(), 1.0, stance, None);
        let (kind, seen_from) = (Kind::Bullet(kind), Character::VIEW_DISTANCE);
        sights[id.index()] = Some(Sight { id, kind, position, velocity, look, seen_from });
    }
}
