//! The level's lanes, routes and hide spots, and the characters that it places.

use bevy_ecs::prelude::*;
use glam::Vec3;

use crate::spawn::{self, Footing, on_ground};
use crate::{Arena, Stage};

/// With each point on the ground, whatever height the level's file gives it.
pub struct Landmarks {
    pub lanes: Vec<Vec<Vec3>>,
    pub routes: Vec<Vec<Vec3>>,
    pub hide_spots: Vec<Vec3>,
}

impl Landmarks {
    pub fn of(arena: &Arena) -> Landmarks {
        let settle = |points: &Vec<Vec3>| points.iter().map(|at| on_ground(arena, *at)).collect();
        let plan = &arena.level.plan;
        Landmarks {
            lanes: plan.lanes.iter().map(settle).collect(),
            routes: plan.routes.iter().map(settle).collect(),
            hide_spots: settle(&plan.hide_spots),
        }
    }
}

pub fn garrison(world: &mut World) {
    let arena = world.resource::<Stage>().arena.clone();
    for (kind, at, yaw) in &arena.level.plan.placed_characters {
        let footing = Footing::near(&arena, *kind, on_ground(&arena, *at));
        footing.and_then(|footing| spawn::character(world, *kind, footing, *yaw).map(drop)).ok();
    }
}
