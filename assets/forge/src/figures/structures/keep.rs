//! The players' keep: a round donjon with four turrets and four banners, under a tall blue spire.
//! Parts are modelled at +Z and turned into place.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::{BASE, BODY, Habit, Structure, falls};
use crate::math::{between, cos, ramp, sin, turn};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, loft_forward, pipe, polygon, sheet, square, tube};

/// The wall falls in this many slices, each two stones wide.
const SLICES: u32 = 8;
const STONE: f64 = 180.0 / SLICES as f64;
const COURSE: f64 = 0.66;
const PLINTH: f64 = 0.6;
const COURSES: u32 = 10;
const DECK: f64 = PLINTH + COURSES as f64 * COURSE;
/// The foot of the spire, and the height of the flag on it.
const EAVES: f64 = DECK + 6.0 * COURSE;
const FLAG: f64 = EAVES + 5.4;
/// The height that the banners hang from.
const BANNER: f64 = DECK - 1.3;
/// The courses that are left standing in each slice of the ruin.
const STUMP: [u32; SLICES as usize] = [4, 2, 1, 3, 4, 2, 1, 2];

pub fn keep() -> Structure {
    let (mut keep, rng) = (Structure::new("keep", 0.6), &mut Rng::with_seed(11));
    let steps = [(-0.6, 3.6, ROCK), (0.3, 3.5, ROCK), (PLINTH, 3.3, HORN), (PLINTH, 0.0, HORN)];
    let footing = lathe(2 * SLICES, &steps).edited(|vertex| {
        vertex.colour = vertex.colour.lerp(MOSS.linear(), 0.7 * ramp(0.4, -0.5, vertex.position.y));
    });
    keep.fix(BASE, footing);
    keep.fix(BODY, doorway());
    (0..SLICES).for_each(|slice| raise_slice(&mut keep, rng, slice));

    let fall = falls(0.7, [0.1, -0.6, -0.2], [-14.0, 30.0, 10.0]);
    keep.hang("lantern", BODY, DVec3::Y * DECK, lantern(rng), fall);
    let fall = falls(0.45, [1.6, 2.1, 2.4], [78.0, 0.0, -35.0]);
    let spire = keep.hang("spire", BODY, DVec3::Y * EAVES, spire(), fall);
    let cloth = [(0.0, 0.0, 0.5), (0.14, 0.8, 0.44), (-0.14, 1.7, 0.28), (0.1, 2.8, 0.0)];
    let cloth = cloth.map(|(x, z, half)| ([x, FLAG, z], [0.03, half], GOLD));
    let flag = loft_forward(&polygon(4), &cloth).turned(0.0, 70.0, 0.0);
    keep.hang("flag", spire, DVec3::Y * FLAG, flag, Habit::Sways(DVec3::Y * 20.0));
    keep
}

fn radius(height: f64) -> f64 {
    3.22 - 0.04 * (height - PLINTH)
}

/// A stone between two heights, centred `bearing` degrees round, with its face `out` from the axis.
fn stone(rng: &mut Rng, bearing: f64, width: f64, [bed, top]: [f64; 2], out: [f64; 2]) -> Mesh {
    let stain = if rng.bool() { ROCK } else { CLAY }.linear();
    let tone = SANDSTONE.linear().lerp(stain, between(rng, 0.0, 0.55));
    let bevel = [width.to_radians() * out[0], top - bed].map(|side| 0.5 - 0.06 / side);
    let rings = [(0.0, [0.5; 2]), (0.9, [0.5; 2]), (1.0, bevel)];
    loft_forward(&square(), &rings.map(|(z, half)| ([0.0, 0.5, z], half, SANDSTONE))).edited(
        |vertex| {
            let DVec3 { x, y, z } = vertex.position;
            let (angle, out) =
                (bearing + x * width, out[0] + (out[1] - out[0]) * y - 0.55 * (1.0 - z));
            vertex.position = dvec3(sin(angle) * out, bed + (top - bed) * y, cos(angle) * out);
            vertex.colour = tone * (0.88 + 0.2 * y) * if z == 0.9 { 0.6 } else { 1.0 };
        },
    )
}

fn raise_slice(keep: &mut Structure, rng: &mut Rng, slice: u32) {
    let around = turn(DVec3::Y * 2.0 * STONE * f64::from(slice));
    let stump = STUMP[slice as usize];
    let [mut standing, mut lower, mut upper] = <[Mesh; 3]>::default();
    for course in 0..COURSES {
        let span = [course, course + 1].map(|bed| PLINTH + f64::from(bed) * COURSE);
        let part = match course {
            7.. => &mut upper,
            _ if course >= stump => &mut lower,
            _ => &mut standing,
        };
        for side in [-0.5, 0.5] {
            let bearing = STONE * (side + f64::from(course % 2) / 2.0);
            part.add(stone(rng, bearing, STONE, span, span.map(radius)));
        }
    }
    for side in [-0.5, 0.5] {
        upper.add(stone(rng, STONE * side, 8.0, [DECK - 0.7, DECK], [3.0, 3.45]));
        upper.add(stone(rng, STONE * side, STONE, [DECK, DECK + 0.8], [3.5; 2]));
    }
    if slice.is_multiple_of(2) {
        upper.add(window(radius(5.6)).moved(DVec3::Y * 5.1));
        upper.add(stone(rng, 0.0, STONE, [DECK + 0.8, DECK + 1.55], [3.46; 2]));
    } else {
        upper.add(turret().moved(dvec3(0.0, DECK, 3.35)));
    }
    keep.fix(BODY, standing.rotated(around));

    let mut drop = |part: Mesh, height: f64, starts: f64, lands: DVec3| {
        let tumble = turn(dvec3(between(rng, 72.0, 100.0), between(rng, -25.0, 25.0), 0.0));
        let (starts, lands) = (starts + between(rng, 0.0, 0.3), around * lands);
        let fall = Habit::Falls { starts, lands, rotation: around * tumble * around.inverse() };
        keep.hang("wall", BODY, around * dvec3(0.0, height, 2.8), part.rotated(around), fall)
    };
    drop(lower, PLINTH + COURSE * f64::from(stump + 7) / 2.0, 0.5, dvec3(0.0, 0.45, 4.1));
    let top = drop(upper, 6.8, 0.15, dvec3(0.3, 0.6, 5.0));
    if slice % 2 == 1 {
        let (rest, sway) = (around * dvec3(0.0, BANNER, 3.1), around * DVec3::Z * 2.0);
        keep.hang("banner", top, rest, banner().rotated(around), Habit::Sways(sway));
    }
}

/// It lies round the wall, so that it shows no edge from the side.
fn banner() -> Mesh {
    let strip = |[left, right]: [f64; 2], paint| {
        let hem = |x: f64| 2.3 + 0.9 * x.abs();
        let corners = [[left, BANNER], [left, hem(left)], [right, hem(right)], [right, BANNER]];
        sheet(&corners.map(|[x, y]| [x, y, 0.0]), paint)
    };
    let cloth = Mesh::from_iter([strip([0.0, 0.58], COAT), strip([0.58, 0.72], GOLD)]).paired();
    let rod = block([0.0, BANNER, 0.04], [1.6, 0.14, 0.14], BRASS);
    let badge = pipe(4, &[(0.03, 0.4, CREAM), (0.1, 0.0, CREAM)]).scaled(dvec3(1.0, 1.6, 1.0));
    Mesh::from_iter([cloth, rod, badge.moved(DVec3::Y * 4.4)]).edited(|vertex| {
        let DVec3 { x, y, z } = vertex.position;
        vertex.position.z = z + radius(y) + 0.1 - 0.09 * x * x;
    })
}

/// It stands on y = 0, in a wall that is `out` from the axis.
fn window(out: f64) -> Mesh {
    let arch = |half: f64, [sill, top]: [f64; 2], depth: f64, paint| {
        let rings = [(sill, half), (top - half, half), (top, 0.2 * half)];
        loft(&square(), &rings.map(|(y, half)| ([0.0, y, out - 0.1], [half, depth], paint)))
    };
    let sill = block([0.0, -0.1, out], [0.8, 0.16, 0.36], CREAM);
    let pane = arch(0.17, [0.05, 1.0], 0.2, EMBER).burning();
    Mesh::from_iter([arch(0.3, [-0.05, 1.15], 0.18, HORN), pane, sill])
}

/// A cone of slates in overlapping rows, which stands on y = 0 and ends in a brass point.
fn slates(sides: u32, rows: u32, radius: f64, height: f64) -> Mesh {
    let step = |row: u32| {
        let share = f64::from(row) / f64::from(rows);
        // It flares at the eaves.
        (height * share, radius * (1.0 - share) * (1.0 - 0.35 * share))
    };
    let rows = (0..rows).map(|row| {
        let ((foot, wide), (top, narrow)) = (step(row), step(row + 1));
        lathe(sides, &[(foot - 0.08, wide + 0.06, COAT), (top, narrow, COAT)])
            .edited(|it| it.colour *= 1.35 - 0.55 * ramp(foot, top, it.position.y))
    });
    let point = [(-0.15, 0.05), (0.0, 0.1), (0.25, 0.0)];
    let point = point.map(|(y, wide)| (height + y * radius, wide * radius, BRASS));
    rows.chain([lathe(4, &point)]).collect()
}

/// It hangs on the parapet, with its floor at y = 0.
fn turret() -> Mesh {
    let steps = [
        (-1.15, 0.15, ROCK),
        (-0.2, 0.82, CREAM),
        (0.0, 0.82, SANDSTONE),
        (0.0, 0.74, SANDSTONE),
        (1.75, 0.74, BARK),
        (1.95, 0.9, BARK),
    ];
    let slit = block([0.0, 1.0, 0.72], [0.14, 0.7, 0.1], SOOT);
    Mesh::from_iter([lathe(8, &steps), slit, slates(8, 3, 0.98, 2.0).moved(DVec3::Y * 1.95)])
}

fn doorway() -> Mesh {
    let arch = |half: f64, top: f64, depth: f64, paint| {
        let rings = [(0.0, half), (top - 0.7, half), (top - 0.25, half * 0.7), (top, half * 0.2)];
        loft(&square(), &rings.map(|(y, half)| ([0.0, y, 3.15], [half, depth], paint)))
    };
    let straps = [0.7, 1.7].map(|y| block([0.0, y, 3.58], [1.36, 0.14, 0.06], IRON));
    let seam = block([0.0, 1.3, 3.57], [0.05, 2.6, 0.04], SOOT);
    let leaves = [arch(1.0, 3.0, 0.36, ROCK), arch(0.7, 2.65, 0.42, WALNUT), seam];
    leaves.into_iter().chain(straps).collect()
}

/// The deck, and the upper storey that stands on it.
fn lantern(rng: &mut Rng) -> Mesh {
    let mut lantern = lathe(12, &[(DECK - 0.1, 3.0, WALNUT), (DECK + 0.1, 3.0, WALNUT)]);
    for (course, index) in (0..6).flat_map(|course| (0..12).map(move |it| (course, it))) {
        let span = [course, course + 1].map(|bed| DECK + f64::from(bed) * COURSE);
        let bearing = 30.0 * (f64::from(index) + f64::from(course % 2) / 2.0);
        lantern.add(stone(rng, bearing, 30.0, span, [2.0; 2]));
    }
    for side in 0..4 {
        lantern.add(window(2.0).moved(DVec3::Y * (EAVES - 1.8)).turned(
            0.0,
            90.0 * f64::from(side),
            0.0,
        ));
    }
    lantern
}

fn spire() -> Mesh {
    let cornice = lathe(12, &[(-0.35, 2.0, BARK), (0.0, 2.35, BARK)]);
    let staff = tube(4, &[([0.0, 4.0, 0.0], 0.07), ([0.0, FLAG - EAVES + 0.6, 0.0], 0.05)], BARK);
    Mesh::from_iter([cornice, slates(12, 5, 2.5, 4.2), staff]).moved(DVec3::Y * EAVES)
}
