//! A stack of rock with a flat top, which only a flier can reach.

use fastrand::Rng;
use glam::{DVec2, DVec3, FloatExt, dvec2, dvec3};

use super::furniture::{standard, torch};
use crate::math::{between, heading, ramp, sin, speckle};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{loft, polygon};
use crate::valley::ruins::at;
use crate::valley::{flora, ivy};

pub const CENTRE: DVec2 = dvec2(-8.0, 46.0);

/// The height and radius of each bed's foot, and the paint above it. It has a waist, and no step
/// to stand on.
const BEDS: [(f64, f64, Paint); 11] = [
    (-1.0, 5.4, ROCK),
    (1.0, 4.6, ROCK),
    (2.0, 4.4, CLAY),
    (3.1, 4.0, ROCK),
    (4.2, 3.9, SANDSTONE),
    (5.2, 3.6, CLAY),
    (6.3, 3.8, ROCK),
    (7.4, 4.1, CLAY),
    (8.5, 4.9, SANDSTONE),
    (9.6, 5.1, MOSS),
    (10.0, 5.05, GRASS),
];

const SEED: u64 = 4;
const TOP: f64 = 10.0;
/// The crags that show: how many go round, their feet, their tops and how far they stand proud of
/// the solid. The lowest are thin enough to be walked into.
const TIERS: [(u32, f64, f64, f64); 3] =
    [(13, -0.6, 2.9, 0.4), (12, 1.5, 6.2, 0.55), (14, 5.0, TOP - 0.1, 0.4)];

fn outline(rng: &mut Rng) -> Vec<DVec2> {
    (0..9).map(|side| heading(40.0 * f64::from(side)) * between(rng, 0.8, 1.1)).collect()
}

/// Each bed is a solid of its own, too thin to leave room inside for a navigation mesh.
pub fn build() -> Mesh {
    let rng = &mut Rng::with_seed(SEED);
    let outline = outline(rng);
    let rings = BEDS.map(|(y, radius, paint)| {
        ([between(rng, -0.12, 0.12), y, between(rng, -0.12, 0.12)], [radius; 2], paint)
    });
    let beds = rings.windows(2).map(|ends| {
        let tone = between(rng, 0.8, 1.0);
        loft(&outline, ends).edited(|vertex| {
            let at = vertex.position;
            let (crag, dip) = (1.0 + 0.045 * speckle(27, at), 0.04 * at.x * sin(75.0 * at.y));
            let is_between_beds = (1.5..9.0).contains(&at.y);
            vertex.position =
                dvec3(at.x * crag, at.y + if is_between_beds { dip } else { 0.0 }, at.z * crag);
            vertex.colour =
                vertex.colour.lerp(ROCK.linear(), 0.7 * ramp(9.9, 9.0, at.y)) * (0.35 + tone);
        })
    });
    beds.collect()
}

/// The crags that show, the creepers on them, and a beacon on top that says to come up.
pub fn trimmings() -> Mesh {
    let (outline, rng) = (outline(&mut Rng::with_seed(SEED)), &mut Rng::with_seed(5));
    let mut decor = Mesh::default();
    for (count, foot, top, proud) in TIERS {
        for index in 0..count {
            let bearing = 360.0 * (f64::from(index) + between(rng, -0.25, 0.25)) / f64::from(count);
            let top = if top < TOP - 1.0 { top + between(rng, -1.5, 1.5) } else { top };
            decor.add(crag(rng, &outline, bearing, [foot, top], proud));
        }
    }
    for strand in 0..14 {
        let (bearing, length) = (137.5 * f64::from(strand), between(rng, 0.9, 2.1));
        let (out, leaves) = (heading(bearing), (length * length * 5.0) as u32);
        let top = face(&outline, bearing, TOP - 0.3, 0.55);
        for leaf in (0..leaves).map(f64::from) {
            let aside = out.perp() * 0.22 * (1.2 - leaf / f64::from(leaves)) * sin(130.0 * leaf);
            let stalk = top + dvec3(aside.x, -0.17 * leaf, aside.y);
            decor.add(ivy::leaf(stalk, dvec3(out.x, 0.0, out.y), 0.42).two_sided());
        }
    }
    for tuft in 0..22 {
        let bearing = 137.5 * f64::from(tuft);
        let foot = face(&outline, bearing, 0.0, between(rng, 0.4, 1.5));
        let size = DVec3::splat(between(rng, 0.6, 1.2));
        decor.add(match tuft % 4 {
            0 => flora::bush(rng).decor.scaled(size).moved(face(&outline, bearing, TOP, -0.2)),
            1 => flora::bush(rng).decor.scaled(size).moved(foot),
            _ => flora::pebble(rng, ROCK).scaled(size * 0.8).moved(foot),
        });
    }
    let (pole, cloth) = standard(4.2, COAT, GOLD);
    let rim = |bearing: f64, piece: Mesh| {
        let place = face(&outline, bearing, TOP, -0.5);
        at(piece.moved(DVec3::Y * TOP), place.x, place.z, 90.0 - bearing)
    };
    let pine = flora::pine(rng);
    let pine = Mesh::from_iter([pine.solid, pine.decor]).scaled(DVec3::splat(0.5));
    let beacon =
        [rim(250.0, Mesh::from_iter([pole, cloth])), rim(215.0, torch()), rim(130.0, pine)];
    beacon.into_iter().chain([decor]).collect()
}

/// The point at a bearing and a height that is `proud` of the solid's face.
fn face(outline: &[DVec2], bearing: f64, y: f64, proud: f64) -> DVec3 {
    let side = bearing.rem_euclid(360.0) / 40.0;
    let corner = |index: usize| outline[index % outline.len()];
    let point = corner(side as usize).lerp(corner(side as usize + 1), side.fract());
    let [low, high] = *BEDS.array_windows().find(|it| y <= it[1].0).unwrap_or(&[BEDS[9], BEDS[10]]);
    let radius = low.1.lerp(high.1, ((y - low.0) / (high.0 - low.0)).min(1.0));
    let point = point * radius + point.normalize() * proud;
    dvec3(point.x, y, point.y)
}

/// A shaft of rock that leans with the face, and has turf on its head.
fn crag(rng: &mut Rng, outline: &[DVec2], bearing: f64, [foot, top]: [f64; 2], proud: f64) -> Mesh {
    let (radius, proud) = (between(rng, 1.15, 1.6), proud * between(rng, 0.7, 1.3));
    let waist = foot.lerp(top, between(rng, 0.4, 0.6));
    let steps = [(foot, 0.8, ROCK), (waist, 1.0, ROCK), (top - 0.3, 1.0, MOSS), (top, 0.85, GRASS)];
    let rings = steps.map(|(y, share, paint)| {
        (face(outline, bearing, y, proud - 0.85 * radius).into(), [radius * share; 2], paint)
    });
    let twist = heading(between(rng, 0.0, 72.0));
    let section = Vec::from_iter(polygon(5).into_iter().map(|it| twist.rotate(it)));
    let stain = if rng.bool() { SANDSTONE } else { CLAY }.linear();
    let tone = ROCK.linear().lerp(stain, between(rng, 0.25, 0.7));
    loft(&section, &rings).roughened(rng.u64(..), 0.1).edited(|vertex| {
        if vertex.colour == ROCK.linear() {
            vertex.colour = tone * (0.7 + 0.55 * ramp(foot, top, vertex.position.y));
        }
    })
}
