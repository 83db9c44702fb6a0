//! What a host can read of the world between ticks.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::{Character, Side};
use ravelin_shared::ids::{ActorId, CharacterId, ItemId, Kind};
use ravelin_shared::kit::{Firearm, Gear, Kit};
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::{Own, Score};

use crate::actors::{Actors, Body, Dead, Figure, Orders, Serial};
use crate::combat::{Acting, Flight, Vitals};
use crate::fixtures::{Fixed, Heard};
use crate::items::{Loose, Lying};
use crate::monsters::{Mind, Mood};
use crate::players::Hero;
use crate::usable::User;
use crate::{Simulation, Stage};

/// An actor as anyone near it can see it.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub id: ActorId,
    pub kind: Kind,
    pub position: Vec3,
    pub velocity: Vec3,
    pub look: Look,
    pub gear: Gear,
    pub seen_from: f32,
}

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
    /// Puts every actor in `sights` at the index of its id. It must hold none before.
    pub fn survey(&mut self, sights: &mut Vec<Option<Sight>>) {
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
    characters: Query<((&Figure, &Body, &Orders), (&Vitals, &Acting, Option<&Hero>))>,
    flights: Query<&Flight>,
    items: Query<(&Lying, Option<&Loose>)>,
    (fixtures, heard): (Query<&Fixed>, Res<Heard>),
) {
    characters.iter().for_each(
        |((&Figure { id, kind }, Body(motion), orders), (vitals, acting, hero))| {
            let (character, is_dead) = (&stage.content[kind], vitals.health == 0.0);
            let stance = if is_dead { Stance::Dead } else { motion.stance() };
            // A monster aims a throw with its eyes alone, and its corpse stays where it fell.
            let pitch = hero.map(|_| orders.0.pitch).unwrap_or_default();
            let velocity = if hero.is_none() && is_dead { Vec3::ZERO } else { motion.velocity };
            let look = Look::new(
                motion.ride.map_or(orders.0.yaw, |ride| ride.yaw),
                pitch,
                vitals.health / character.hit_points,
                stance,
                acting.action,
            );
            let gear = hero.map(|hero| hero.gear).unwrap_or_default();
            let (kind, seen_from) = (Kind::Character(kind), character.seen_from);
            sights[id.index()] = Some(Sight {
                id,
                kind,
                position: motion.position,
                velocity,
                look,
                gear,
                seen_from,
            });
        },
    );

    let mut show = |id: ActorId, kind, position, velocity, look| {
        let (gear, seen_from) = (Gear::default(), Character::VIEW_DISTANCE);
        sights[id.index()] = Some(Sight { id, kind, position, velocity, look, gear, seen_from });
    };
    for &Flight { id, kind, position, velocity, exploded, .. } in &flights {
        let stance = if velocity == Vec3::ZERO { Stance::Standing } else { Stance::Airborne };
        let end = exploded.map(|started| Action { act: Act::Die, started });
        show(
            id,
            Kind::Bullet(kind),
            position,
            velocity,
            Look::new(Yaw::default(), Pitch::default(), 1.0, stance, end),
        );
    }
    for &Fixed { id, kind, position, velocity, yaw } in &fixtures {
        show(
            id,
            Kind::Fixture(kind),
            position,
            velocity,
            Look::after(yaw, heard.by_kind.get(&kind).copied()),
        );
    }
    for (&Lying { id, item, position, .. }, loose) in
        items.iter().filter(|(it, _)| it.taken.is_none())
    {
        match loose {
            Some(loose) => {
                show(id, Kind::Loose(item), position, loose.velocity, Look::tumbled(loose.rotation))
            }
            None => show(id, Kind::Pickup(item), position, Vec3::ZERO, Look::usual()),
        }
    }
}
