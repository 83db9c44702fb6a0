//! Starts abilities, watches their areas, and fires their validators.

mod effects;
mod statuses;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use effects::Origin;
use glam::Vec3;
use ravelin_shared::angle::Yaw;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::{Ability, Area, Character, Trigger};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{AbilityId, ActorId};
use ravelin_shared::standing::{self, Cooldowns};
use ravelin_shared::time::Tick;
pub use statuses::Statuses;

use crate::actors::{Actors, Body, Dead, Figure, Orders};
use crate::crowd::{Crowd, Member};
use crate::events::{Event, Events};
use crate::schedule::Step;
use crate::{Now, Simulation, Stage, spawn};

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<Casts>();
    world.init_resource::<Uses>();
    world.init_resource::<Statuses>();
    schedule.add_systems((statuses::endure, cast, watch, fade).chain().in_set(Step::Cast));
}

/// Why an ability did not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Dead,
    Open,
    CoolingDown,
}

/// Abilities that have been asked for. One that cannot start is dropped.
#[derive(Resource, Default)]
pub struct Casts(Vec<(ActorId, AbilityId)>);

impl Casts {
    pub fn press(&mut self, who: ActorId, buttons: Buttons, kind: &Character, experience: u32) {
        self.0.extend(standing::pressed(buttons, kind, experience).map(|(_, id)| (who, id)));
    }

    pub fn trigger(&mut self, who: ActorId, kind: &Character, happened: Trigger) {
        let started = kind.reflexes.iter().filter(|(trigger, _)| *trigger == happened);
        self.0.extend(started.map(|(_, id)| (who, *id)));
    }
}

struct Use {
    closes: Tick,
    /// A bit for each validator.
    fired: u64,
}

#[derive(Resource, Default)]
pub struct Uses {
    open: BTreeMap<(ActorId, AbilityId), Use>,
    /// When each cooldown ends.
    cooling: BTreeMap<(ActorId, AbilityId), Tick>,
}

impl Uses {
    pub fn cooldowns(&self, who: ActorId, kind: &Character, now: Tick) -> Cooldowns {
        Cooldowns(std::array::from_fn(|slot| {
            let Some(key) = kind.abilities.get(slot).map(|it| (who, it.id)) else { return 0 };
            let ends = self
                .cooling
                .get(&key)
                .copied()
                .into_iter()
                .chain(self.open.get(&key).map(|it| it.closes));
            ends.map(|end| end.since(now).max(0) as u16).max().unwrap_or(0)
        }))
    }
}

/// The sign that an ability has fired. It does nothing.
#[derive(Component)]
pub struct Flash {
    pub id: ActorId,
    pub ability: AbilityId,
    /// The caster's middle.
    pub position: Vec3,
    pub yaw: Yaw,
    pub began: Tick,
}

fn begin(world: &mut World, who: ActorId, id: AbilityId) -> Result<(), Hindrance> {
    let (ability, now) = (&world.resource::<Stage>().content[id], world.resource::<Now>().0);
    origin_of(world, who, ability.on == Some(Trigger::Death)).ok_or(Hindrance::Dead)?;
    let (closes, mut uses) = (now + ability.duration, world.resource_mut::<Uses>());
    if uses.cooling.get(&(who, id)).is_some_and(|ends| !now.has_reached(*ends)) {
        return Err(Hindrance::CoolingDown);
    }
    if uses.open.contains_key(&(who, id)) {
        return Err(Hindrance::Open);
    }
    uses.open.insert((who, id), Use { closes, fired: 0 });
    Ok(())
}

fn cast(world: &mut World) {
    for (who, id) in std::mem::take(&mut world.resource_mut::<Casts>().0) {
        begin(world, who, id).ok();
    }
}

fn origin_of(world: &World, who: ActorId, may_be_dead: bool) -> Option<Origin> {
    let entity = world.get_entity(world.resource::<Actors>().entity(who)?).ok()?;
    let member = Member::new(
        entity.get::<Figure>()?,
        entity.get::<Body>()?,
        &world.resource::<Stage>().content,
    );
    let command = entity.get::<Orders>()?.0;
    (may_be_dead || !entity.contains::<Dead>()).then_some(Origin { member, command })
}

fn is_within(area: Area, centre: Vec3, facing: Yaw, hull: &Hull) -> bool {
    let ahead = facing.rotation() * Vec3::NEG_Z;
    match area {
        Area::Sphere { radius } => hull.gap_to_point(centre) <= radius,
        Area::Capsule { radius, length } => hull.cast(centre, ahead, length, radius).is_some(),
        Area::Box { size, ahead: far } => {
            hull.touches_box(centre + ahead * far, facing.rotation(), size / 2.0)
        }
    }
}

fn watch(world: &mut World) {
    let (arena, now) = (world.resource::<Stage>().arena.clone(), world.resource::<Now>().0);
    let mut open = std::mem::take(&mut world.resource_mut::<Uses>().open);
    open.retain(|(who, id), it| {
        let ability = &arena.content[*id];
        let Some(origin) = origin_of(world, *who, ability.on == Some(Trigger::Death)) else {
            return false;
        };
        let (centre, yaw) = (origin.member.hull.middle(), origin.command.yaw);
        let (crowd, statuses) = (world.resource::<Crowd>(), world.resource::<Statuses>());
        let inside = ability.area.iter().flat_map(|area| {
            crowd
                .everyone_around(centre, area.reach())
                .filter(|other| other.id != *who && is_within(*area, centre, yaw, &other.hull))
        });
        let inside: Vec<_> =
            inside.map(|it| (*it, statuses.tags_of(it.id, &arena.content[it.kind]))).collect();

        let before = it.fired;
        for (place, validator) in
            ability.validators.iter().enumerate().filter(|(place, _)| before >> place & 1 == 0)
        {
            let is_sure = validator.query.is_empty();
            let targets =
                || inside.iter().filter(|(_, tags)| is_sure || validator.query.matches(*tags));
            if is_sure || targets().count() >= validator.count as usize {
                it.fired |= 1 << place;
                world.resource_mut::<Events>().0.push(Event::Ability { who: *who, ability: *id });
                effects::apply(world, &validator.on_caster, &origin, &origin.member);
                targets().for_each(|(target, _)| {
                    effects::apply(world, &validator.on_targets, &origin, target)
                });
            }
        }
        if it.fired != before {
            world.resource_mut::<Uses>().cooling.insert((*who, *id), now + ability.downtime());
            if let Ok((actor, entity)) = spawn::admit(world) {
                world.entity_mut(entity).insert(Flash {
                    id: actor,
                    ability: *id,
                    position: centre,
                    yaw,
                    began: now,
                });
            }
        }
        !now.has_reached(it.closes) && (it.fired.count_ones() as usize) < ability.validators.len()
    });
    world.resource_mut::<Uses>().open = open;
}

fn fade(
    mut commands: Commands,
    (now, mut actors, mut uses): (Res<Now>, ResMut<Actors>, ResMut<Uses>),
    flashes: Query<(Entity, &Flash)>,
) {
    for (entity, flash) in
        flashes.iter().filter(|(_, it)| now.0.has_reached(it.began + Ability::FLASH))
    {
        actors.release(flash.id);
        commands.entity(entity).despawn();
    }
    if now.0.is_turn_of(0, Ability::FLASH) {
        uses.cooling.retain(|_, ends| !now.0.has_reached(*ends));
    }
}

/// For a new match.
pub fn forget_all(world: &mut World) {
    world.insert_resource(Casts::default());
    world.insert_resource(Uses::default());
    world.insert_resource(Statuses::default());
}

impl Simulation {
    /// At once, and whether or not the character has the ability.
    pub fn use_ability(&mut self, who: ActorId, ability: AbilityId) {
        crate::crowd::catch_up(&mut self.world);
        match begin(&mut self.world, who, ability) {
            Ok(()) => watch(&mut self.world),
            Err(why) => {
                self.world.resource_mut::<Events>().0.push(Event::Hindered { who, ability, why })
            }
        }
        self.settle();
    }
}
