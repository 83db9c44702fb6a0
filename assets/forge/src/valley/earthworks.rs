//! Where the land is dug or levelled: the lake, the lava pit, the vault's yard and the ledge's foot.

use glam::{DVec2, FloatExt, dvec2};

use super::places::ledge;
use super::vault;
use crate::math::ramp;

/// A level terrace with a hollow in it. Each pair of radii is where something starts and where
/// it is complete, going inward.
pub struct Earthwork {
    pub centre: DVec2,
    /// The terrace's height.
    level: f64,
    terrace: [f64; 2],
    /// How far the bed lies under the terrace.
    depth: f64,
    hollow: [f64; 2],
    /// Nothing grows within this radius.
    pub bare: f64,
}

/// Holds water 24 m in radius, up to a height of -0.3.
pub const LAKE: Earthwork = Earthwork {
    centre: dvec2(-55.0, 35.0),
    level: 0.0,
    terrace: [50.0, 20.0],
    depth: 4.3,
    hollow: [26.0, 7.0],
    bare: 27.0,
};

/// Holds lava 8 m in radius, up to a height of 2.7.
pub const LAVA_PIT: Earthwork = Earthwork {
    centre: dvec2(60.0, 25.0),
    level: 3.0,
    terrace: [22.0, 8.0],
    depth: 0.9,
    hollow: [8.2, 4.8],
    bare: 14.0,
};

/// Level with the meadow that it borders.
pub const YARD: Earthwork = Earthwork {
    centre: vault::CENTRE,
    level: 0.0,
    terrace: [16.0, 9.5],
    depth: 0.0,
    hollow: [1.0, 0.0],
    bare: 10.0,
};

const LEDGE_FOOT: Earthwork = Earthwork { centre: ledge::CENTRE, bare: 15.0, ..YARD };

const ALL: [Earthwork; 4] = [LEDGE_FOOT, LAKE, LAVA_PIT, YARD];

/// The finished height at a point where the untouched land has the height `wild`.
pub fn height(point: DVec2, wild: f64) -> f64 {
    ALL.iter().fold(wild, |land, work| {
        let within = |[from, to]: [f64; 2]| ramp(from, to, point.distance(work.centre));
        land.lerp(work.level, within(work.terrace)) - work.depth * within(work.hollow)
    })
}

pub fn is_bare(point: DVec2) -> bool {
    ALL.iter().any(|work| point.distance(work.centre) < work.bare)
}
