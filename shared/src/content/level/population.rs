//! Who and what is strewn over a level. What a level leaves unsaid, it has from the default one.

use std::collections::BTreeMap;

use super::{Catalogue, Fixture, Kinds, LevelPlan, Source, Written};
use crate::content::FixtureRole;
use crate::ids::{FixtureId, ItemId};
use crate::level::DEFAULT_LEVEL;

/// In metres: round a spawn that the level marks, and round one that is found for it.
const MARKED_RADIUS: f32 = 3.0;
const FOUND_RADIUS: f32 = 12.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Unsaid {
    horde: bool,
    density: bool,
    pickups: bool,
    fixtures: bool,
}

impl LevelPlan {
    /// Without what has a place of its own, so that it suits any ground.
    pub fn unplaced(&self) -> LevelPlan {
        let unsaid = Unsaid { horde: true, density: true, pickups: true, fixtures: true };
        let mut plan = LevelPlan { unsaid, spawn_radius: FOUND_RADIUS, ..LevelPlan::default() };
        plan.take_after(self);
        plan
    }

    fn take_after(&mut self, other: &LevelPlan) {
        if self.unsaid.horde {
            self.horde = other.horde.clone();
        }
        if self.unsaid.density {
            self.monsters_per_hectare = other.monsters_per_hectare;
        }
        if self.unsaid.pickups {
            (self.armory, self.strewn) = (other.armory.clone(), other.strewn.clone());
        }
        if self.unsaid.fixtures {
            self.strewn_fixtures = other.strewn_fixtures.clone();
        }
    }
}

/// Once every level has been read.
pub fn share_out(levels: &mut Catalogue<LevelPlan>) {
    if let Some(Some(usual)) = levels.get(DEFAULT_LEVEL) {
        let usual = usual.unplaced();
        levels.values_mut().flatten().for_each(|plan| plan.take_after(&usual));
    }
}

pub(super) fn read(written: Written, plan: &mut LevelPlan, source: &mut Source, kinds: Kinds) {
    let Written { horde, pickups_at_spawn, pickups_per_hectare, fixtures_per_hectare, .. } =
        written;
    plan.unsaid = Unsaid {
        horde: horde.is_none(),
        density: written.monsters_per_hectare.is_none(),
        pickups: pickups_at_spawn.is_none()
            && pickups_per_hectare.is_none()
            && plan.placed_pickups.is_empty(),
        fixtures: fixtures_per_hectare.is_none(),
    };
    let radius = if plan.spawns.is_empty() { FOUND_RADIUS } else { MARKED_RADIUS };
    plan.spawn_radius = written.spawn_radius.unwrap_or(radius);
    plan.monsters_per_hectare = written.monsters_per_hectare.unwrap_or_default();
    source.check_range("spawn_radius", plan.spawn_radius, 0.0..=1024.0);
    source.check_range("monsters_per_hectare", plan.monsters_per_hectare, 0.0..=1000.0);

    plan.horde = horde.unwrap_or_default();
    if plan.horde.is_empty() && !plan.unsaid.horde {
        source.fault("horde", "the horde needs at least one kind with a share above 0.".into());
    } else if plan.unsaid.horde && source.id() == DEFAULT_LEVEL {
        let why =
            format!("{DEFAULT_LEVEL:?} needs a `horde`, since other levels take theirs from it.");
        source.fault("horde", why);
    }
    plan.horde.resolve(source, kinds.characters);
    for id in pickups_at_spawn.iter().flatten() {
        plan.armory.extend(source.find("item", id, kinds.items).map(|(place, _)| ItemId(place)));
    }
    for (place, _, density) in densities(pickups_per_hectare, source, "item", kinds.items) {
        plan.strewn.push((ItemId(place), density));
    }
    for (place, kind, density) in densities(fixtures_per_hectare, source, "fixture", kinds.fixtures)
    {
        if let Fixture { id, role: FixtureRole::Door(_), .. } = kind {
            let why = format!("{id:?} is a door, so it needs a place in `things`.");
            source.fault("fixtures_per_hectare", why);
        }
        plan.strewn_fixtures.push((FixtureId(place), density));
    }
}

fn densities<'a, T>(
    written: Option<BTreeMap<String, f32>>,
    source: &mut Source,
    what: &str,
    catalogue: &'a Catalogue<T>,
) -> Vec<(u16, &'a T, f32)> {
    let found = written.into_iter().flatten().filter_map(|(id, density)| {
        source.check_range(&id, density, 0.0..=100.0);
        source.find(what, &id, catalogue).map(|(place, kind)| (place, kind, density))
    });
    found.collect()
}
