//! A ring of sheer wall round a courtyard and a beacon, with one doorway.

use fastrand::Rng;
use glam::{DVec3, dvec2, dvec3};

use super::furniture::{COVER, barrel, brazier, chest, flame, hanging, torch};
use super::{ashlar, pierced};
use crate::math::{between, heading};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe};
use crate::valley::Feature;
use crate::valley::masonry::slab;
use crate::valley::ruins::at;

const SIDES: u32 = 12;
/// From the centre to the middle of the wall, where the door stands.
const RADIUS: f64 = 15.4;
/// Half of one side, and the distance to a corner.
const HALF_SIDE: f64 = 4.13;
const CORNER: f64 = 15.94;
const DEPTH: f64 = 1.0;
const HEIGHT: u32 = 5;

pub fn build(rng: &mut Rng) -> Feature {
    let mut fort = Feature::default();
    for side in 0..SIDES {
        let twist = 360.0 * f64::from(side) / f64::from(SIDES);
        let (mut wall, top) = match side {
            0 => (pierced(rng, HALF_SIDE, HEIGHT + 1, DEPTH), f64::from(HEIGHT + 1)),
            _ => (ashlar(rng, [-HALF_SIDE, HALF_SIDE], 0..HEIGHT, DEPTH), f64::from(HEIGHT)),
        };
        for x in [-2.0, 0.0, 2.0] {
            wall.add(at(slab(rng, [1.1, DEPTH], top, top + 0.8), x, 0.0, 0.0));
        }
        fort.solid.add(at(wall, 0.0, RADIUS, 0.0).turned(0.0, twist, 0.0));
        let (turret, windows) = match side {
            0 | 11 => turret(rng, 1.7, 8),
            2 | 4 | 7 | 9 => turret(rng, 1.5, 7),
            _ => (drums(rng, 1.0, 6), Mesh::default()),
        };
        fort.decor.add(at(windows, 0.0, CORNER, 0.0).turned(0.0, twist + 15.0, 0.0));
        fort.solid.add(at(turret, 0.0, CORNER, 0.0).turned(0.0, twist + 15.0, 0.0));
    }
    fort.decor.add(hanging(2.4, POPPY, SOOT).moved(dvec3(0.0, 5.7, RADIUS + 0.58)));
    for x in [-4.0, 4.0] {
        fort.put(brazier(), dvec2(x, 19.0), 0.0);
    }
    fort.decor.add(at(torch(), 10.0, 6.0, 0.0).paired());
    fort.put(beacon(rng), dvec2(0.0, -6.0), 0.0);
    // Breastworks face the door from either hand, and leave the way to the centre open.
    for (x, z, twist) in [(-5.0, 5.0, 35.0), (5.0, 5.0, -35.0)] {
        for (base, top, width) in [(0.0, 0.7, 3.6), (0.7, COVER, 3.5)] {
            fort.solid.add(at(slab(rng, [width, 0.8], base, top), x, z, twist));
        }
    }
    for (x, z, twist) in [(-9.0, -3.0, 10.0), (-8.7, -4.4, 25.0), (9.0, -3.0, -20.0)] {
        fort.solid.add(at(chest(rng), x, z, twist));
    }
    fort.solid.add(at(barrel(rng), 8.7, -4.2, 0.0));
    fort
}

/// A round pier in courses of 1 m.
fn drums(rng: &mut Rng, radius: f64, courses: u32) -> Mesh {
    let drums = (0..courses).map(f64::from).map(|course| {
        let tone = SANDSTONE.linear().lerp(ROCK.linear(), between(rng, 0.15, 0.7));
        let base = if course == 0.0 { -0.6 } else { course };
        lathe(8, &[(base, radius, ROCK), (course + 1.0, radius, ROCK)])
            .edited(|vertex| vertex.colour = tone * (0.8 + 0.2 * (vertex.position.y - course)))
    });
    drums.collect::<Mesh>().hewn()
}

/// With the light in its slits.
fn turret(rng: &mut Rng, radius: f64, courses: u32) -> (Mesh, Mesh) {
    let top = f64::from(courses);
    let steps = [(top - 0.4, radius, BARK), (top, radius + 0.4, RUST), (top + 3.0, 0.0, RUST)];
    let mut turret = Mesh::from_iter([drums(rng, radius, courses), lathe(8, &steps)]);
    let mut windows = Mesh::default();
    for bearing in [67.5, 112.5] {
        let place = heading(bearing) * radius * 0.91;
        let slit = block([0.0, top - 1.6, 0.0], [0.2, 1.0, 0.1], SOOT);
        turret.add(at(slit, place.x, place.y, 90.0 - bearing));
        let pane = block([0.0, top - 1.6, 0.05], [0.24, 1.04, 0.12], EMBER).glowing();
        windows.add(at(pane, place.x, place.y, 90.0 - bearing));
    }
    (turret, windows)
}

/// Its fire shows over the wall.
fn beacon(rng: &mut Rng) -> (Mesh, Mesh) {
    let bowl = [(6.0, 0.7, IRON), (6.5, 1.4, BRASS), (6.9, 1.6, SOOT), (6.9, 0.0, SOOT)];
    let plinth =
        [(0.0, 0.4, 3.2), (0.4, 1.4, 2.2)].map(|(base, top, side)| slab(rng, [side; 2], base, top));
    let column = [drums(rng, 0.85, 6), lathe(8, &bowl)];
    (plinth.into_iter().chain(column).collect(), flame(1.7).moved(DVec3::Y * 6.9))
}
