//! Where on the screen a place in the world is marked, in view or not.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// From the middle of the screen, rightwards and downwards.
    pub offset: Vec2,
    /// The place is beyond the edge, in the direction of the offset.
    pub is_beyond: bool,
}

/// `place` is as the camera has it, with -Z ahead. `focal` is the offset of what lies at 45 degrees,
/// and `limit` the largest offset.
pub fn spot(place: Vec3, focal: f32, limit: Vec2) -> Spot {
    let (across, depth) = (Vec2::new(place.x, -place.y), -place.z);
    let offset = across * focal / depth;
    if depth > 0.0 && offset.abs().cmple(limit).all() {
        return Spot { offset, is_beyond: false };
    }
    // What is behind slides along the bottom, and so does not leap from side to side.
    let way = (across - Vec2::Y * depth.min(0.0)).normalize_or(Vec2::Y);
    Spot { offset: way / (way.abs() / limit).max_element(), is_beyond: true }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Vec2 = Vec2::new(512.0, 256.0);

    fn at(x: f32, y: f32, z: f32) -> Spot {
        spot(Vec3::new(x, y, z), 500.0, LIMIT)
    }

    #[test]
    fn a_place_in_view_is_marked_where_it_is() {
        assert_eq!(at(2.0, 1.0, -10.0), Spot { offset: Vec2::new(100.0, -50.0), is_beyond: false });
    }

    #[test]
    fn a_place_out_of_view_is_marked_at_the_edge_on_its_side() {
        let beyond = |x, y| Spot { offset: Vec2::new(x, y), is_beyond: true };

        assert_eq!(at(-30.0, 0.0, -1.0), beyond(-512.0, 0.0));
        assert_eq!(at(0.0, 30.0, -1.0), beyond(0.0, -256.0));
        assert_eq!(at(0.0, 0.0, 30.0), beyond(0.0, 256.0));
        assert_eq!(at(0.0, 0.0, 0.0), beyond(0.0, 256.0));
        assert!(at(10.0, 0.0, 30.0).offset.x > 0.0);
    }

    #[test]
    fn a_mark_stays_on_screen_and_never_leaps_as_the_player_turns() {
        let offset = |step: u16| {
            let (x, z) = (f32::from(step) / 10.0).to_radians().sin_cos();
            at(50.0 * x, 5.0, 50.0 * z).offset
        };
        for step in 0..3600 {
            assert!(offset(step).abs().cmple(LIMIT + 0.01).all(), "at step {step}");
            assert!(offset(step).distance(offset(step + 1)) < 4.0, "at step {step}");
        }
    }
}
