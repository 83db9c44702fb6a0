//! `fixtures/*.ron`: doors, vehicles, and scenery that reacts to world events.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::{Catalogue, Item, Source};
use crate::day::WorldEvent;
use crate::ids::ItemId;
use crate::time::Ticks;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fixture {
    #[serde(skip)]
    pub id: String,
    /// As the HUD writes it.
    pub name: String,
    pub model: String,
    pub role: FixtureRole,
}

#[derive(Clone, Debug, Deserialize)]
pub enum FixtureRole {
    Door(DoorKind),
    Vehicle(Vehicle),
    Scenery(BTreeMap<WorldEvent, Reaction>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoorKind {
    /// Width, height and thickness.
    pub size: Vec3,
    key: Option<String>,
    /// What opens it, if it is locked.
    #[serde(skip)]
    pub needs: Option<ItemId>,
    /// After this it closes, once the doorway is clear. Without it, it opens for good.
    pub stays_open: Option<Ticks>,
    /// Whenever it is opened.
    pub raises: Option<WorldEvent>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vehicle {
    pub radius: f32,
    /// In m/s, m/s² and degrees a second.
    pub speed: f32,
    pub acceleration: f32,
    pub turn_speed: f32,
    /// Damage for each m/s to an enemy that it runs into.
    pub ram: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub enum Reaction {
    /// Another model.
    Show(String),
    Hide,
}

impl Fixture {
    pub fn vehicle(&self) -> Option<&Vehicle> {
        if let FixtureRole::Vehicle(vehicle) = &self.role { Some(vehicle) } else { None }
    }

    pub fn reaction_to(&self, event: WorldEvent) -> Option<&Reaction> {
        if let FixtureRole::Scenery(reactions) = &self.role { reactions.get(&event) } else { None }
    }

    /// What it looks like, given the last event that it reacted to. `None` while it hides.
    pub fn model_after(&self, event: Option<WorldEvent>) -> Option<&str> {
        match event.and_then(|event| self.reaction_to(event)) {
            Some(Reaction::Show(model)) => Some(model),
            Some(Reaction::Hide) => None,
            None => Some(&self.model),
        }
    }

    /// Every model that it can have.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let events = WorldEvent::ALL.into_iter().map(Some).chain([None]);
        events.filter_map(|event| self.model_after(event))
    }
}

pub(super) fn load(source: &mut Source, items: &Catalogue<Item>) -> Option<Fixture> {
    let mut fixture = Fixture { id: source.id().to_owned(), ..source.parse()? };
    for model in fixture.models().collect::<std::collections::BTreeSet<_>>() {
        source.model(model);
    }
    match &mut fixture.role {
        FixtureRole::Door(door) => {
            door.size
                .to_array()
                .into_iter()
                .for_each(|side| source.check_range("size", side, 0.05..=30.0));
            if let Some(key) = &door.key {
                door.needs = source.find("item", key, items).map(|it| ItemId(it.0));
            }
        }
        FixtureRole::Vehicle(vehicle) => {
            source.check_range("radius", vehicle.radius, 0.3..=5.0);
            source.check_range("speed", vehicle.speed, 0.1..=50.0);
            source.check_range("acceleration", vehicle.acceleration, 0.1..=100.0);
            source.check_range("turn_speed", vehicle.turn_speed, 1.0..=720.0);
            source.check_range("ram", vehicle.ram, 0.0..=1e6);
        }
        FixtureRole::Scenery(_) => {}
    }
    Some(fixture)
}
