//! The light of a level that sets its own sun.

use std::f32::consts::PI;

use bevy::prelude::*;
use ravelin_shared::content::Sun;
use ravelin_shared::day::DUSK;

use super::lighting::{HIGHEST, Lighting};
use crate::convert::ToBevy;

pub(super) fn light(sun: Sun, time: f32) -> Lighting {
    let towards = sun.direction().to_bevy();
    // One that stands still has the light of the afternoon hour at which the usual sun is as high.
    let hour = DUSK * (1.0 - (towards.y / HIGHEST.y).min(1.0).asin() / PI);
    let mut lighting = Lighting::at(if sun.moves { time } else { hour });
    let (usual, rising) = (lighting.towards_sun, towards.cross(Vec3::Y).normalize());
    lighting.towards_sun =
        if sun.moves { rising * usual.x + towards * usual.y / HIGHEST.y } else { towards };
    lighting.towards_light = lighting.towards_sun;
    if !lighting.is_night {
        let light = lighting.hues.sunlight.to_linear().to_vec3();
        let light = light * sun.colour.0.to_bevy() * sun.strength;
        lighting.hues.sunlight = LinearRgba::from_vec3(light).into();
    }
    lighting
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sun_is_where_the_level_puts_it_all_day_or_at_noon() {
        let still = Sun { bearing: 90.0, elevation: 30.0, ..default() };
        let (moving, east) = (Sun { moves: true, ..still }, Vec3::new(0.866, 0.5, 0.0));
        let is_there = |sun, time| light(sun, time).towards_sun.distance(east) < 0.01;

        assert!([0.1, 0.35, 0.9].iter().all(|time| is_there(still, *time)));
        assert!(is_there(moving, DUSK / 2.0) && !is_there(moving, 0.1));
        assert!(light(moving, 0.9).is_night && !light(still, 0.9).is_night);
    }
}
