//! The flat square that everyone walks on, and how they walk.

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::prelude::*;
use fastrand::Rng;
use lightyear::prelude::input::native::ActionState;

use crate::protocol::{Position, Steering, TICK, Yaw};

/// The length of a side, in metres.
pub const SIDE: f32 = 512.0;
/// In m/s.
const PLAYER_SPEED: f32 = 6.0;
/// How long a wanderer holds its heading: one to five seconds.
const TICKS_BETWEEN_TURNS: Range<u32> = 60..300;

pub fn random_position(rng: &mut Rng) -> Position {
    Position(Vec3::new(rng.f32() * SIDE, 0.0, rng.f32() * SIDE))
}

/// Where one tick at `speed` (in m/s) leads. The edges stop nobody: wanderers turn back there.
pub fn step(from: Position, yaw: Yaw, speed: f32) -> Position {
    let (sin, cos) = yaw.0.sin_cos();
    Position(from.0 + Vec3::new(cos, 0.0, sin) * speed * TICK.as_secs_f32())
}

/// Runs on the server for every player, and on a client for the one that it predicts.
pub fn move_players(mut players: Query<(&mut Position, &mut Yaw, &ActionState<Steering>)>) {
    for (mut position, mut facing, steering) in &mut players {
        let Steering::Run { yaw } = steering.0 else { continue };
        // Replication sends whatever was written to, changed or not.
        facing.set_if_neq(Yaw(yaw));
        *position = step(*position, *facing, PLAYER_SPEED);
    }
}

/// Picks a new heading now and then. Monsters and bots both steer by it.
#[derive(Component)]
pub struct Wanderer {
    rng: Rng,
    heading: Yaw,
    ticks_to_turn: u32,
}

impl Wanderer {
    pub fn new(mut rng: Rng) -> Self {
        let heading = Yaw(rng.f32() * TAU);
        // From zero, so that a crowd turns at its usual rate from the first tick.
        let ticks_to_turn = rng.u32(..TICKS_BETWEEN_TURNS.end);
        Self { rng, heading, ticks_to_turn }
    }

    /// The heading for this tick.
    pub fn steer(&mut self, position: Position) -> Yaw {
        if self.ticks_to_turn == 0 {
            self.heading = Yaw(self.rng.f32() * TAU);
            self.ticks_to_turn = self.rng.u32(TICKS_BETWEEN_TURNS);
        }
        self.ticks_to_turn -= 1;

        // Bouncing off the edges keeps a crowd evenly spread.
        let here = position.0.xz();
        let beyond_edge = here - here.clamp(Vec2::ZERO, Vec2::splat(SIDE));
        if beyond_edge != Vec2::ZERO {
            let direction = Vec2::from_angle(self.heading.0);
            let leaving = (direction * beyond_edge).cmpgt(Vec2::ZERO);
            if leaving.any() {
                self.heading = Yaw(Vec2::select(leaving, -direction, direction).to_angle());
            }
        }
        self.heading
    }
}
