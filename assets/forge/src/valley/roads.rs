//! The three lanes from the horde's gate to the keep. `levels/valley.ron` has the same points.

use glam::{DVec2, dvec2};

use crate::math::{noise, ramp};

/// A road is bare earth this far from its middle, and fades into grass over the verge.
const HALF_WIDTH: f64 = 3.0;
const VERGE: f64 = 2.0;

/// West, north and east, as X and Z.
#[rustfmt::skip]
const LANES: [&[[f64; 2]]; 3] = [
    &[[-22.0, -152.0], [-44.0, -135.0], [-70.0, -121.0], [-87.0, -104.0], [-92.0, -84.0],
      [-88.0, -60.0], [-77.0, -36.0], [-58.0, -16.0], [-26.0, -4.0], [-8.0, -1.0]],
    &[[-22.0, -152.0], [-22.0, -128.0], [-15.0, -102.0], [-16.0, -80.0], [-12.0, -58.0],
      [-6.0, -26.0], [-2.0, -8.0]],
    &[[-22.0, -152.0], [2.0, -134.0], [22.0, -110.0], [45.0, -88.0], [59.0, -61.0],
      [62.0, -34.0], [57.0, -16.0], [44.0, -1.0], [26.0, 3.0], [8.0, 1.0]],
];

/// Where the towers stand, two beside each lane. Nothing is planted in their field of fire.
pub const TOWERS: [DVec2; 6] = [
    dvec2(-27.0, -0.1),
    dvec2(-55.8, -19.4),
    dvec2(-2.1, -26.8),
    dvec2(-16.0, -57.3),
    dvec2(26.2, 7.0),
    dvec2(60.5, -14.1),
];

pub fn distance_to_line(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

/// Points every `spacing` metres along each lane, each with the way to the right of the road.
pub fn paces(spacing: f64) -> Vec<(DVec2, DVec2)> {
    let mut paces = Vec::new();
    for lane in LANES {
        let mut along = spacing / 2.0;
        for [from, to] in lane.windows(2).map(|leg| [leg[0], leg[1]].map(DVec2::from)) {
            let (way, length) = (to - from).normalize_and_length();
            while along < length {
                paces.push((from + way * along, way.perp()));
                along += spacing;
            }
            along -= length;
        }
    }
    paces
}

/// To the middle of the nearest road.
pub fn distance(point: DVec2) -> f64 {
    let legs = LANES.iter().flat_map(|lane| lane.windows(2));
    legs.map(|leg| distance_to_line(point, leg[0].into(), leg[1].into())).fold(f64::MAX, f64::min)
}

/// From 0 on grass to 1 on a road.
pub fn wear(point: DVec2) -> f64 {
    let verge = VERGE + 0.8 * noise(23, point, 9.0);
    ramp(HALF_WIDTH + verge, HALF_WIDTH, distance(point))
}
