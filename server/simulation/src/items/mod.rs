//! Items on the ground: pickups, and guns that nobody holds.

mod loose;
mod supplies;
mod taking;

use bevy_ecs::prelude::*;
use glam::Vec3;
pub use loose::Loose;
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::Firearm;
use ravelin_shared::time::{Tick, Ticks};
use supplies::take_stock;
pub use supplies::{Supplies, Supply};
pub use taking::{Refusal, offer_items, swap_guns};

use crate::actors::{Actors, Serial};
use crate::schedule::Step;
use crate::spawn::{Placement, SpawnError, scatter};
use crate::{Dice, Now, Simulation, Stage};

const LOOSE_LIFE: Ticks = Ticks::from_seconds(120.0);
const LOOT_LIFE: Ticks = Ticks::from_seconds(30.0);

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<Drops>();
    world.init_resource::<Supplies>();
    world.insert_resource(loose::Physics::new(world.resource()));
    schedule.add_systems((
        take_stock.run_if(|supplies: Res<Supplies>| supplies.is_stale).in_set(Step::Prepare),
        take_stock.in_set(Step::Muster).in_set(Stocktaking),
        offer_items.in_set(Step::Offer),
        swap_guns.in_set(Step::Use),
        (loose::tumble, age_items, land_drops).chain().in_set(Step::Items),
    ));
}

/// After this, [`Supplies`] has what the tick has brought so far.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stocktaking;

#[derive(Component)]
pub struct Lying {
    pub id: ActorId,
    pub item: ItemId,
    pub position: Vec3,
    /// When it was taken, if it has been.
    pub taken: Option<Tick>,
    /// How long after that it returns. Zero is never.
    respawn: Ticks,
    expires: Option<Tick>,
}

pub enum Dropped {
    Loot {
        item: ItemId,
        feet: Vec3,
    },
    /// `by` does not pick it up again merely by standing there.
    Gun {
        firearm: Firearm,
        from: Vec3,
        velocity: Vec3,
        by: Option<ActorId>,
    },
}

/// What has left someone's hands this tick, and has yet to reach the ground.
#[derive(Resource, Default)]
pub struct Drops(pub Vec<Dropped>);

fn lay(
    world: &mut World,
    (item, position): (ItemId, Vec3),
    respawn: Ticks,
    life: Option<Ticks>,
) -> Result<(ActorId, EntityWorldMut<'_>), SpawnError> {
    let (id, serial, entity) = crate::spawn::enlist(world)?;
    let expires = life.map(|life| world.resource::<Now>().0 + life);
    let lying: (Lying, Serial) =
        (Lying { id, item, position, taken: None, respawn, expires }, serial);
    let mut entity = world.entity_mut(entity);
    entity.insert(lying);
    Ok((id, entity))
}

pub fn lay_pickup(world: &mut World, item: ItemId, feet: Vec3) -> Result<ActorId, SpawnError> {
    let respawn = world.resource::<Stage>().content[item].respawn;
    Ok(lay(world, (item, feet), respawn, None)?.0)
}

fn land(world: &mut World, dropped: Dropped) -> Result<ActorId, SpawnError> {
    match dropped {
        Dropped::Loot { item, feet } => Ok(lay(world, (item, feet), Ticks(0), Some(LOOT_LIFE))?.0),
        Dropped::Gun { firearm, from, velocity, by } => {
            let (id, entity) = lay(world, (firearm.item, from), Ticks(0), Some(LOOSE_LIFE))
                .map(|(id, it)| (id, it.id()))?;
            let (now, mut random) =
                (world.resource::<Now>().0, world.resource_mut::<Dice>().0.fork());
            let loose = world.resource_mut::<loose::Physics>().toss(
                firearm,
                (from, velocity),
                by,
                now,
                &mut random,
            );
            world.entity_mut(entity).insert(loose);
            Ok(id)
        }
    }
}

pub fn land_drops(world: &mut World) {
    for dropped in std::mem::take(&mut world.resource_mut::<Drops>().0) {
        // With no room for another actor, it is lost.
        land(world, dropped).ok();
    }
}

fn age_items(
    mut commands: Commands,
    (stage, now): (Res<Stage>, Res<Now>),
    (mut actors, mut physics): (ResMut<Actors>, ResMut<loose::Physics>),
    mut items: Query<(Entity, &mut Lying, Option<&mut Loose>)>,
) {
    for (entity, mut lying, loose) in &mut items {
        let is_spent = lying.taken.is_some() && lying.respawn == Ticks(0);
        let is_kept = stage.options.keeps_corpses && lying.expires.is_none();
        if (is_spent && !is_kept) || lying.expires.is_some_and(|expires| now.0.has_reached(expires))
        {
            if let Some(mut loose) = loose {
                physics.release(&mut loose);
            }
            actors.release(lying.id);
            commands.entity(entity).despawn();
        } else if !is_spent
            && lying.taken.is_some_and(|taken| {
                now.0.has_reached(taken + Ticks((lying.respawn.0 as f32 / stage.plenty) as u32))
            })
        {
            lying.taken = None;
        }
    }
}

/// Lays out the level's own pickups, where there are no items. They are in the same places in
/// every match.
pub fn furnish(world: &mut World) {
    world.insert_resource(loose::Physics::new(world.resource()));
    world.insert_resource(Drops::default());
    world.resource_mut::<Supplies>().is_stale = true;
    let arena = world.resource::<Stage>().arena.clone();
    let (plan, mesh, mut random) = (&arena.level.plan, &arena.mesh, fastrand::Rng::with_seed(0));
    let ring = plan.armory.iter().enumerate().filter_map(|(index, item)| {
        let way =
            Yaw::from_radians(index as f32 / plan.armory.len() as f32 * std::f32::consts::TAU);
        let offset = way.forward() * plan.spawn_radius;
        let in_ring = mesh.locate(arena.home + lift(offset, 0.0));
        let in_ring = in_ring.filter(|it| arena.spawns.is_empty() && mesh.is_on_mainland(*it));
        let short_of_it = || Some(crate::Arena::beside(mesh, mesh.locate(arena.home)?, offset));
        Some((*item, in_ring.or_else(short_of_it)?))
    });
    let strewn =
        plan.strewn.iter().flat_map(|(item, density)| (0..arena.count_at(*density)).map(|_| *item));
    for (item, place) in ring.chain(strewn.map(|item| (item, mesh.random_place(&mut random)))) {
        lay_pickup(world, item, mesh.feet_at(place)).ok();
    }
    for (item, at) in &plan.placed_pickups {
        lay_pickup(world, *item, crate::spawn::on_ground(&arena, *at)).ok();
    }
}

impl Simulation {
    fn scatter(&mut self, at: Placement) -> Vec3 {
        self.world.resource_mut::<Supplies>().is_stale = true;
        let point = scatter(at.feet, at.radius, &mut self.world.resource_mut::<Dice>().0);
        crate::spawn::above_ground(&self.arena, point)
    }

    pub fn spawn_pickup(&mut self, item: ItemId, at: Placement) -> Result<ActorId, SpawnError> {
        let feet = self.scatter(at);
        lay_pickup(&mut self.world, item, feet)
    }

    /// It falls from just above the place.
    pub fn drop_gun(&mut self, firearm: Firearm, at: Placement) -> Result<ActorId, SpawnError> {
        let from = self.scatter(at) + Vec3::Y * loose::HALF_SIZE.length();
        land(&mut self.world, Dropped::Gun { firearm, from, velocity: Vec3::ZERO, by: None })
    }
}
