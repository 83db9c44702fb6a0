//! Where the third person's camera can be: over the right shoulder, and never beyond a wall.

use bevy::prelude::*;
use ravelin_shared::level::Solids;

use crate::convert::ToRules;

/// From the head, as the view is turned, in metres.
pub const ON_FOOT: Vec3 = Vec3::new(0.75, 0.42, 3.0);
pub const DRIVING: Vec3 = Vec3::new(0.0, 1.1, 5.5);
/// The camera is a ball of this radius, in metres.
const RADIUS: f32 = 0.22;

/// The share of an offset from the head that is free.
pub fn free_share(solids: Solids, head: Vec3, offset: Vec3) -> f32 {
    let (from, to) = (head.to_rules(), (head + offset).to_rules());
    // A ball that starts against a low ceiling may pass through it, and a ray does not.
    let ray = solids.cast_ray(from, to - from, 1.0).map(|share| share - RADIUS / offset.length());
    let ball = solids.walls_along(from, to, RADIUS).cast_ball(from, to, RADIUS).map(|it| it.share);
    ray.into_iter().chain(ball).fold(1.0, f32::min).max(0.0)
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;
    use ravelin_shared::level::Level;

    use super::*;
    use crate::convert::ToBevy;

    #[test]
    fn the_camera_stays_above_the_ground_as_the_player_looks_up() {
        let level = Level::from_content(&Content::embedded().unwrap(), "flat").unwrap();
        let head = Vec3::Y * 1.6;
        let camera = |pitch: f32| {
            let offset = Quat::from_rotation_x(pitch) * ON_FOOT;
            head + offset * free_share(level.solids(default()), head, offset)
        };

        assert_eq!(camera(0.0), head + ON_FOOT);
        assert!((0..16u8).all(|step| camera(f32::from(step) / 10.0).y > RADIUS - 0.02));
    }

    #[test]
    fn a_closed_door_behind_the_player_holds_the_camera_in() {
        let level = Level::from_content(&Content::embedded().unwrap(), "valley").unwrap();
        let door = &level.plan.doors[0];
        let through = door.yaw.rotation().to_bevy() * Vec3::Z;

        let share =
            free_share(level.solids(default()), door.centre().to_bevy() - through, through * 3.0);

        assert!(
            (0.4..1.0 - door.kind.size.z / 2.0 - RADIUS + 0.02).contains(&(share * 3.0)),
            "{share}"
        );
    }
}
