//! The tower's masonry and its timber gallery. Parts are modelled at +Z and turned into place.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::{BASE, Fall, SHAFT, Tower};
use crate::math::{between, cos, ramp, sin, turn};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, pipe, square, tube};

const SIDES: u32 = 12;
/// The angle that one side spans.
const SIDE: f64 = 360.0 / SIDES as f64;
/// The height of one course of stones.
const COURSE: f64 = 0.46;
/// The top of the footing.
const PLINTH: f64 = 0.34;
/// The height in stones of what is left standing on each side of the ruin.
const STUMP: [u32; SIDES as usize] = [0, 1, 1, 2, 1, 1, 1, 2, 2, 1, 1, 0];

pub fn build(tower: &mut Tower) {
    let rng = &mut Rng::with_seed(7);
    let steps = [(-0.6, 1.16, ROCK), (0.2, 1.1, ROCK), (PLINTH, 1.0, HORN), (PLINTH, 0.0, HORN)];
    let footing = lathe(SIDES, &steps).edited(|vertex| {
        vertex.colour = vertex.colour.lerp(MOSS.linear(), 0.7 * ramp(0.3, -0.5, vertex.position.y));
    });
    tower.fix(BASE, footing);
    for course in 0..5 {
        (0..SIDES).for_each(|side| lay_stone(tower, rng, course, side));
    }
    (0..SIDES / 2).for_each(|bay| raise_bay(tower, rng, bay));

    let deck = lathe(SIDES, &[(2.62, 0.8, BARK), (2.7, 1.02, WALNUT), (2.8, 1.02, WALNUT)]);
    let deck = deck.scaled(dvec3(0.96, 1.0, 0.96));
    let joint = tower.loose("deck", DVec3::Y * 2.7, deck);
    let (lands, rotation) = (dvec3(0.05, 0.62, 0.12), turn(dvec3(16.0, 25.0, -6.0)));
    tower.falls.push(Fall { joint, starts: 0.3, lands, rotation });
}

fn lay_stone(tower: &mut Tower, rng: &mut Rng, course: u32, side: u32) {
    let bed = PLINTH + f64::from(course) * COURSE;
    let radius = |y: f64| 0.98 - 0.075 * (y - PLINTH);
    let proud = 0.025 * f64::from((course + side) % 2);
    let stain = if rng.bool() { ROCK } else { CLAY }.linear();
    let tone = SANDSTONE.linear().lerp(stain, between(rng, 0.0, 0.6));
    let mut stone = block([0.0, 0.5, 0.5], [1.0; 3], SANDSTONE).edited(|vertex| {
        let DVec3 { x, y, z } = vertex.position;
        let height = bed + y * COURSE;
        let out = radius(height) + proud - 0.3 * (1.0 - z);
        vertex.position = dvec3(sin(x * SIDE) * out, height, cos(x * SIDE) * out);
        vertex.colour = tone * (0.76 + 0.24 * y);
    });
    let centre = dvec3(0.0, bed + COURSE / 2.0, radius(bed) - 0.18);
    if course == 2 && side.is_multiple_of(2) {
        stone.add(block([0.0, centre.y, radius(centre.y) - 0.04], [0.09, 0.38, 0.06], SOOT));
    }
    let bearing = SIDE * (f64::from(side) + f64::from(course % 2) / 2.0 + 1.0);
    let around = turn(DVec3::Y * bearing);
    let stone = stone.rotated(around);
    if course < STUMP[side as usize] {
        return tower.fix(SHAFT, stone);
    }
    let joint = tower.loose("stone", around * centre, stone);
    // Stones that land near the wall lie on those that fell before them.
    let out = between(rng, 1.05, 1.75);
    let lands = dvec3(between(rng, -0.3, 0.3), 0.04 + 0.4 * ramp(1.5, 1.0, out), out);
    let tumble = dvec3(between(rng, 55.0, 125.0), between(rng, -40.0, 40.0), 0.0);
    tower.falls.push(Fall {
        joint,
        starts: 0.1 + 0.045 * f64::from(course) + between(rng, 0.0, 0.12),
        lands: around * lands,
        rotation: around * turn(tumble) * around.inverse(),
    });
}

/// A sixth of the gallery: a merlon with a shield and a hanging, and the low wall beside it.
fn raise_bay(tower: &mut Tower, rng: &mut Rng, bay: u32) {
    let boards = |top: f64, paint| {
        let rings = [
            ([0.0, 2.64, 1.0], [0.285, 0.06], BARK),
            ([0.0, 2.82, 1.0], [0.285, 0.06], paint),
            ([0.0, 2.821, 1.0], [0.276, 0.035], paint),
            ([0.0, top, 1.04], [0.288, 0.035], paint),
        ];
        let rail = block([0.0, top, 1.04], [0.6, 0.08, 0.13], BARK);
        Mesh::from_iter([loft(&square(), &rings), rail])
    };
    let hanging = loft(
        &square(),
        &[
            ([0.0, 2.08, 1.075], [0.0, 0.0], GOLD),
            ([0.0, 2.3, 1.075], [0.2, 0.012], COAT),
            ([0.0, 3.4, 1.095], [0.2, 0.012], COAT),
        ],
    );
    let boss = pipe(4, &[(1.09, 0.15, CREAM), (1.15, 0.0, CREAM)]).scaled(dvec3(0.85, 1.3, 1.0));
    let strut = tube(4, &[([0.0, 1.95, 0.8], 0.075), ([0.0, 2.68, 1.0], 0.085)], BARK);
    let merlon = Mesh::from_iter([boards(3.44, WALNUT), hanging, boss.moved(DVec3::Y * 3.02)]);
    let crenel = Mesh::from_iter([boards(3.16, WALNUT), strut]);
    for (step, panel) in [(0.0, crenel), (1.0, merlon)] {
        let around = turn(DVec3::Y * SIDE * (2.0 * f64::from(bay) + step));
        let joint = tower.loose("panel", around * dvec3(0.0, 2.8, 1.0), panel.rotated(around));
        // It slides off the heap face up, and leans on it.
        let tumble = dvec3(between(rng, -72.0, -50.0), 0.0, 0.0);
        let skew = turn(DVec3::Y * between(rng, -45.0, 45.0));
        let lands = dvec3(0.0, between(rng, 0.25, 0.5), between(rng, 1.2, 1.55));
        tower.falls.push(Fall {
            joint,
            starts: between(rng, 0.26, 0.44),
            lands: around * lands,
            rotation: around * skew * turn(tumble) * around.inverse(),
        });
    }
}
