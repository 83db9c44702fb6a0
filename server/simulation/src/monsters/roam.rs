//! How a wild monster passes the time: straight strolls, with a pause now and then.

use ravelin_shared::angle::Yaw;
use ravelin_shared::command::Command;
use ravelin_shared::navigation::{NavMesh, Place};
use ravelin_shared::time::Ticks;

/// In m/s. A faster monster saves its speed for the chase.
const STROLL_SPEED: f32 = 2.0;
const PAUSE_CHANCE: f32 = 0.2;

/// The next leg, and how long it lasts.
pub fn next_leg(
    from: Place,
    facing: Yaw,
    top_speed: f32,
    mesh: &NavMesh,
    random: &mut fastrand::Rng,
) -> (Command, Ticks) {
    if top_speed == 0.0 || random.f32() < PAUSE_CHANCE {
        let pause = Ticks::from_seconds(1.0 + 2.0 * random.f32());
        return (Command { yaw: facing, ..Command::default() }, pause);
    }
    let mut command = Command { yaw: Yaw(random.u16(..)), ..Command::default() };
    let speed = top_speed.min(STROLL_SPEED);
    command.set_movement(glam::Vec2::Y * speed / top_speed);
    let stop = mesh.cast(from, command.yaw.forward() * (8.0 + 16.0 * random.f32()));
    // It turns before it reaches a wall.
    (command, Ticks::from_seconds((stop.place.point.distance(from.point) - 0.5) / speed))
}
