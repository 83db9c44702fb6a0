//! The items that are there to be taken, filed by place.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::content::Content;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::Firearm;
use ravelin_shared::level::Cells;

use super::{Loose, Lying};
use crate::Stage;

const CELL_SIDE: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Supply {
    pub entity: Entity,
    pub id: ActorId,
    pub item: ItemId,
    pub position: Vec3,
    pub loose: Option<Firearm>,
    pub is_falling: bool,
}

impl Supply {
    pub fn is_loaded_gun(&self, content: &Content) -> bool {
        self.loose.map_or_else(|| content[self.item].gun().is_some(), |gun| !gun.is_used_up())
    }
}

#[derive(Resource, Default)]
pub struct Supplies {
    /// Set when items are laid out between ticks.
    pub is_stale: bool,
    cells: Cells<Supply>,
    unfiled: Vec<Supply>,
}

impl Supplies {
    pub fn all(&self) -> impl Iterator<Item = &Supply> {
        self.unfiled.iter()
    }

    /// All within `radius` over the ground, and some more.
    pub fn around(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = &Supply> {
        self.cells.around(centre, radius)
    }
}

pub fn take_stock(
    stage: Res<Stage>,
    mut supplies: ResMut<Supplies>,
    items: Query<(Entity, &Lying, Option<&Loose>)>,
) {
    let Supplies { is_stale, cells, unfiled } = &mut *supplies;
    *is_stale = false;
    unfiled.clear();
    items.iter().for_each(|(entity, &Lying { id, item, position, taken, .. }, loose)| {
        let (is_falling, loose) = (loose.is_some_and(Loose::is_moving), loose.map(|it| it.firearm));
        unfiled.extend(taken.is_none().then_some(Supply {
            entity,
            id,
            item,
            position,
            loose,
            is_falling,
        }));
    });
    cells.refill(stage.level.lattice(CELL_SIDE), unfiled, |supply| supply.position.xz());
}
