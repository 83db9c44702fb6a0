//! What the server and its clients agree on: rates, replicated components and inputs.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use lightyear::prelude::input::InputConfig;
use lightyear::prelude::input::native::InputPlugin;
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

/// 60 Hz.
pub const TICK: Duration = Duration::from_nanos(16_666_667);
/// Between replication sends: 20 Hz.
pub const SEND_INTERVAL: Duration = TICK.saturating_mul(3);
/// Between input messages: 30 Hz.
const INPUT_INTERVAL: Duration = TICK.saturating_mul(2);

/// Goes after lightyear's own plugins, and before any link is spawned.
pub fn plugin(app: &mut App) {
    let config = InputConfig { send_interval: INPUT_INTERVAL, ..default() };
    app.add_plugins(InputPlugin::<Steering> { config });

    // Each replicated component costs the server a look-up per actor and client, even where the
    // actor is hidden. So there are no markers for monsters and players, only these three.
    app.component::<Position>().replicate().predict().add_interpolation_with(Position::lerp);
    app.component::<Yaw>().replicate().predict().add_interpolation_with(Yaw::lerp);
    app.component::<Health>().replicate();
}

/// Where an actor stands, in metres from the level's corner.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec3);

impl Position {
    fn lerp(from: Self, to: Self, fraction: f32) -> Self {
        Self(from.0.lerp(to.0, fraction))
    }
}

/// Which way an actor faces, in radians from +X towards +Z.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Yaw(pub f32);

impl Yaw {
    fn lerp(from: Self, to: Self, fraction: f32) -> Self {
        let shortest_turn = (to.0 - from.0 + PI).rem_euclid(TAU) - PI;
        Self(from.0 + shortest_turn * fraction)
    }
}

/// Nothing does damage here, so this is sent only as an actor comes into view.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u16);

impl Health {
    pub const FULL: Self = Self(100);
}

/// A player's input for one tick.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Steering {
    #[default]
    Stand,
    Run {
        /// In radians, like [`Yaw`].
        yaw: f32,
    },
}

impl MapEntities for Steering {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}
