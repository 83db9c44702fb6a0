//! What a host can read of the world between ticks.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::{Side, Tags};
use ravelin_shared::ids::{ActorId, CharacterId, ItemId};
use ravelin_shared::kit::{Firearm, Kit};
use ravelin_shared::pose::Action;
use ravelin_shared::protocol::snapshot::{Own, Score};
use ravelin_shared::standing::Downed;
use ravelin_shared::time::Ticks;

use crate::abilities::{Statuses, Uses};
use crate::actors::{Actors, Body, Dead, Figure, Label, Orders, Serial};
use crate::combat::{Acting, Vitals};
use crate::items::{Loose, Lying};
use crate::monsters::{Mind, Mood};
use crate::motion::Walker;
use crate::players::{Hero, respawn_time};
use crate::usable::User;
use crate::{Simulation, Stage};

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
    pub tags: Tags,
    /// A bit for each that lasts on it.
    pub behaviours: u64,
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
        let (
            &Hero { kit, picked_up, score, placings, hurt_from, pace, revival, .. },
            &Vitals { health, armor, .. },
        ) = (entity.get()?, entity.get()?);
        let (stage, now) = (self.world.resource::<Stage>(), self.now());
        let downed = entity.get::<Dead>().filter(|_| stage.is_besieged).map(|dead| {
            let left = Ticks((dead.since + respawn_time(stage)).since(now).max(0) as u32);
            Downed { seconds_left: left.seconds().ceil() as u8, revived: revival.progress(stage) }
        });
        let kind = &self.arena.content[entity.get::<Figure>()?.kind];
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
            cooldowns: self.world.resource::<Uses>().cooldowns(id, kind, now),
            behaviours: self.world.resource::<Statuses>().behaviours_of(id),
            pace,
            downed,
            standing: self.standing(),
        })
    }

    pub fn score(&self, id: ActorId) -> Option<Score> {
        Some(self.entity(id)?.get::<Hero>()?.score)
    }

    /// The name that the content gives a character or an item, or else `KIND#N`.
    pub fn name_of(&self, id: ActorId) -> Option<String> {
        let (entity, content) = (self.entity(id)?, &self.arena.content);
        let character = entity.get::<Figure>().map(|figure| &content[figure.kind].id);
        let kind = character.or(entity.get::<Lying>().map(|lying| &content[lying.item].id))?;
        let serial = entity.get::<Serial>()?.0;
        Some(entity.get::<Label>().map_or_else(|| format!("{kind}#{serial}"), |it| it.0.clone()))
    }

    /// Every character and item, with its name.
    pub fn names(&self) -> impl Iterator<Item = (ActorId, String)> {
        self.world.resource::<Actors>().all().filter_map(|(id, _)| Some((id, self.name_of(id)?)))
    }

    pub fn report(&self, id: ActorId) -> Option<Report> {
        let entity = self.entity(id)?;
        let &Vitals { health, armor, .. } = entity.get()?;
        let statuses = self.world.resource::<Statuses>();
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
            tags: statuses.tags_of(id, &self.arena.content[entity.get::<Figure>()?.kind]),
            behaviours: statuses.behaviours_of(id),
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

    /// Everything in its world, so that a leak shows.
    pub fn entity_count(&self) -> usize {
        self.world.entities().count_spawned() as usize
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
