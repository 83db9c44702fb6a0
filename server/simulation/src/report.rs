//! What a host can read of the world between ticks.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::Side;
use ravelin_shared::ids::{ActorId, CharacterId, ItemId};
use ravelin_shared::kit::{Firearm, Kit};
use ravelin_shared::pose::Action;
use ravelin_shared::protocol::snapshot::{Own, Score};

use crate::Simulation;
use crate::actors::{Actors, Body, Dead, Figure, Orders, Serial};
use crate::combat::{Acting, Vitals};
use crate::items::{Loose, Lying};
use crate::monsters::{Mind, Mood};
use crate::motion::Walker;
use crate::players::Hero;
use crate::usable::User;

/// A character in full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    pub id: ActorId,
    pub kind: CharacterId,
    /// Counts characters and items from 1 in the order of their spawning.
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
    pub kit: Kit,
}

/// A pickup or a loose gun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemReport {
    pub id: ActorId,
    pub item: ItemId,
    pub serial: u64,
    pub position: Vec3,
    /// Whether it is there to be taken.
    pub is_active: bool,
    pub loose: Option<Firearm>,
}

impl Simulation {
    fn entity(&self, id: ActorId) -> Option<EntityRef<'_>> {
        self.world.get_entity(self.world.resource::<Actors>().entity(id)?).ok()
    }

    /// `None` for a monster.
    pub fn own(&self, id: ActorId) -> Option<Own> {
        let entity = self.entity(id)?;
        let (&Hero { kit, picked_up, score, placings, hurt_from, .. }, &Vitals { health, armor }) =
            (entity.get()?, entity.get()?);
        Some(Own {
            id,
            placings,
            motion: entity.get::<Body>()?.0,
            kit,
            offer: entity.get::<User>()?.offer(),
            open_doors: self.solids().open,
            picked_up,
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
            kit: entity.get::<Hero>().map(|hero| hero.kit).unwrap_or_default(),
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

    /// Every pickup and loose gun, oldest first.
    pub fn item_reports(&mut self) -> Vec<ItemReport> {
        let mut items = self.world.query::<(&Lying, &Serial, Option<&Loose>)>();
        let report = |(lying, serial, loose): (&Lying, &Serial, Option<&Loose>)| {
            let &Lying { id, item, position, taken, .. } = lying;
            ItemReport {
                id,
                item,
                serial: serial.0,
                position,
                is_active: taken.is_none(),
                loose: loose.map(|it| it.firearm),
            }
        };
        let mut reports: Vec<_> = items.iter(&self.world).map(report).collect();
        reports.sort_by_key(|report| report.serial);
        reports
    }

    /// The serial of the character or item that was spawned last.
    pub fn last_serial(&self) -> u64 {
        self.world.resource::<Actors>().last_serial
    }

    /// The living AI on the horde's side.
    pub fn monster_count(&mut self) -> usize {
        let mut living = self.world.query_filtered::<&Figure, (With<Walker>, Without<Dead>)>();
        living
            .iter(&self.world)
            .filter(|it| self.arena.content[it.kind].side == Side::Horde)
            .count()
    }
}
