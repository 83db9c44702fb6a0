//! Monsters that only walk, so that what is measured is the cost of sending them.

use bevy::prelude::*;
use fastrand::Rng;
use lightyear::prelude::*;

use crate::level::{self, Wanderer};
use crate::protocol::{Health, Position, Yaw};

/// In m/s.
const SPEED: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, walk);
}

pub(super) fn spawn(world: &mut World, count: u32) {
    let mut rng = Rng::with_seed(1);
    for _ in 0..count {
        world.spawn((
            level::random_position(&mut rng),
            Yaw(0.0),
            Health::FULL,
            Wanderer::new(rng.fork()),
            Replicate::to_clients(NetworkTarget::All),
            InterpolationTarget::to_clients(NetworkTarget::All),
        ));
    }
}

fn walk(mut monsters: Query<(&mut Position, &mut Yaw, &mut Wanderer)>) {
    for (mut position, mut yaw, mut wanderer) in &mut monsters {
        // Replication sends whatever was written to, changed or not.
        yaw.set_if_neq(wanderer.steer(*position));
        *position = level::step(*position, *yaw, SPEED);
    }
}
