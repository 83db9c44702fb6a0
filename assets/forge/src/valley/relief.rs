//! The shape of the land: hills, crags, the rim, and level ground for the meadow and the ruins.

use glam::{DVec2, FloatExt, dvec2};

use super::ruins::SITES;
use crate::math::{noise, ramp, speckle};

/// Wider than the 25 m that must be level, by the diagonal of a cell.
pub const MEADOW_RADIUS: f64 = 28.0;

/// X, Z, radius and height. They stand apart from each other and from the rim, to leave no pits.
const CRAGS: [[f64; 4]; 12] = [
    [-62.0, -88.0, 13.0, 13.0],
    [92.0, 22.0, 11.0, 11.0],
    [-30.0, 104.0, 12.0, 12.0],
    [-128.0, -8.0, 15.0, 14.0],
    [48.0, -138.0, 16.0, 15.0],
    [160.0, -48.0, 12.0, 10.0],
    [122.0, 160.0, 16.0, 14.0],
    [-168.0, 98.0, 11.0, 11.0],
    [-118.0, -176.0, 14.0, 12.0],
    [178.0, -168.0, 10.0, 12.0],
    [-72.0, 184.0, 12.0, 10.0],
    [186.0, 92.0, 10.0, 9.0],
];

pub fn height(point: DVec2) -> f64 {
    let mut land = hills(point);
    // A little unevenness gives each facet its own light.
    let mut unevenness = 0.11 * ramp(MEADOW_RADIUS, MEADOW_RADIUS + 10.0, point.length());
    for site in &SITES {
        let level = ramp(site.radius + 36.0, site.radius + 1.0, point.distance(site.centre));
        let level = level * ramp(MEADOW_RADIUS, MEADOW_RADIUS + 8.0, point.length());
        land = land.lerp(hills(site.centre), level);
        unevenness *= 1.0 - level;
    }
    let rock = crags(point) + rim(point);
    land + rock + (unevenness + 0.6 * ramp(2.0, 8.0, rock)) * speckle(1, point.extend(0.0))
}

/// How far a point is past the foot of the rim. It is negative in the valley.
pub fn past_rim(point: DVec2) -> f64 {
    const CORNER_RADIUS: f64 = 45.0;
    let corner = point.abs() - (232.0 - CORNER_RADIUS);
    let outside = corner.max(DVec2::ZERO).length() + corner.max_element().min(0.0) - CORNER_RADIUS;
    outside + 7.0 * noise(2, point, 55.0) + 3.2 * noise(3, point, 19.0)
}

fn hills(point: DVec2) -> f64 {
    let swell = ramp(-0.75, 0.95, noise(4, point, 115.0) + 0.35 * noise(5, point, 52.0));
    let land = 19.0 * swell + 0.7 * noise(6, point, 22.0);
    land * ramp(MEADOW_RADIUS, MEADOW_RADIUS + 85.0, point.length())
}

fn crags(point: DVec2) -> f64 {
    let wobble = 3.0 * noise(7, point, 14.0);
    let crag = |&[x, z, radius, height]: &[f64; 4]| {
        let inside = radius + wobble - point.distance(dvec2(x, z));
        height * (0.62 * ramp(0.0, 4.0, inside) + 0.38 * ramp(5.0, 9.0, inside))
    };
    CRAGS.iter().map(crag).sum()
}

/// A sheer cliff, and peaks behind it for a skyline.
fn rim(point: DVec2) -> f64 {
    let past = past_rim(point);
    let cliff = (past / 7.0).clamp(0.0, 1.0) * (23.0 + 4.0 * noise(8, point, 40.0));
    let ridge = 1.0 - (noise(9, point, 75.0) + 0.3 * noise(10, point, 24.0)).abs().min(1.0);
    cliff + ramp(8.0, 27.0, past) * (5.0 + 30.0 * ridge * ridge)
}
