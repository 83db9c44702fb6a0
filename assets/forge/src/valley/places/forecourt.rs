//! The setting of the horde's gate, which the match places 12 m behind the centre: black ramparts
//! round the back of a scorched court. Every gap in it is wide enough for the warlord.

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::furniture::{COVER, brazier, flame, hanging, standard, torch};
use super::{ashlar, blackened};
use crate::math::{between, heading};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, lump, rune, spike, square, tube};
use crate::valley::Feature;
use crate::valley::ruins::at;

/// The towers along the rampart, with their heights.
const TOWERS: [(DVec2, f64); 6] = [
    (dvec2(-23.0, 1.0), 7.0),
    (dvec2(-19.0, -12.0), 9.0),
    (dvec2(-8.0, -19.5), 13.0),
    (dvec2(8.0, -19.5), 13.0),
    (dvec2(19.0, -12.0), 9.0),
    (dvec2(23.0, 1.0), 7.0),
];

pub fn build(rng: &mut Rng) -> Feature {
    let mut court = Feature::default();
    for (ends, courses) in TOWERS.windows(2).zip([4, 6, 8, 6, 4]) {
        let (from, to) = (ends[0].0, ends[1].0);
        let twist = libm::atan2(from.y - to.y, to.x - from.x).to_degrees();
        court.put(rampart(rng, from.distance(to) / 2.0, courses), from.midpoint(to), twist);
    }
    for (place, height) in TOWERS {
        court.put(tower(rng, height), place, 0.0);
    }
    for side in [-1.0, 1.0] {
        court.put(obelisk(), dvec2(8.0 * side, -11.5), -15.0 * side);
        court.put(brazier(), dvec2(5.5 * side, -5.0), 0.0);
        court.put(standard(6.0, POPPY, SOOT), dvec2(6.5 * side, 23.0), 0.0);
        for (x, z, twist) in [(9.5, 4.0, 20.0), (15.0, -4.0, 60.0)] {
            let mut wall = ashlar(rng, [-2.0, 2.0], 0..1, 1.0).scaled(dvec3(1.0, COVER, 1.0));
            wall = blackened(wall, 1.6);
            court.solid.add(at(wall, x * side, z, twist * side));
        }
        court.decor.add(at(torch(), 7.0 * side, 5.6, 0.0));
        court.solid.add(at(shards(rng), 17.0 * side, 10.0, 70.0 * side));
        let tusk = [([0.0, -0.8, 0.0], 0.7), ([0.5, 2.5, 0.0], 0.5), ([-0.1, 4.8, 0.0], 0.3)];
        let tusk = tube(5, &[&tusk[..], &[([-1.6, 6.4, 0.0], 0.0)]].concat(), HIDE);
        court.solid.add(at(tusk, 22.0 * side, 7.5, 90.0 - 90.0 * side));
    }
    (0..14).for_each(|index| court.decor.add(crack(rng, 26.0 * f64::from(index))));
    court
}

fn rampart(rng: &mut Rng, half: f64, courses: u32) -> (Mesh, Mesh) {
    let top = f64::from(courses);
    let mut wall = blackened(ashlar(rng, [-half, half], 0..courses, 1.2), 1.3);
    for index in -3..=3 {
        let x = f64::from(index) * 1.4;
        wall.add(spike([x, top - 0.2, 0.0], [x, top + between(rng, 1.2, 2.0), 0.5], 0.55, SOOT));
    }
    let cloth = hanging(top * 0.55, POPPY, SOOT).moved(dvec3(half * 0.42, top - 0.4, 0.68));
    (wall, cloth.paired())
}

fn tower(rng: &mut Rng, height: f64) -> (Mesh, Mesh) {
    let radius = |y: f64| 2.5 - 0.7 * y / height;
    let drums = (0..height as u32).map(f64::from).map(|course| {
        let (base, tone) = (if course == 0.0 { -0.8 } else { course }, between(rng, 0.7, 1.3));
        lathe(6, &[base, course + 1.0].map(|y| (y, radius(y), BASALT)))
            .edited(|vertex| vertex.colour *= tone)
    });
    let mut tower = drums.collect::<Mesh>().hewn();
    tower.add(lathe(
        6,
        &[(height, 1.8, SOOT), (height + 0.8, 2.4, SOOT), (height + 3.2, 0.0, SOOT)],
    ));
    let claw = [
        ([0.0, height, 1.8], 0.4),
        ([0.0, height + 1.6, 2.8], 0.3),
        ([0.0, height + 3.6, 2.3], 0.0),
    ];
    let claws = (0..6).map(|index| tube(4, &claw, HORN).turned(0.0, 60.0 * f64::from(index), 0.0));
    let slit = block([0.0, height - 1.6, 1.68], [0.3, 1.3, 0.2], EMBER).glowing();
    let slits = (0..6).map(|index| slit.clone().turned(0.0, 30.0 + 60.0 * f64::from(index), 0.0));
    (tower, claws.chain(slits).collect())
}

fn obelisk() -> (Mesh, Mesh) {
    let rings = [(-0.5, 0.75, BASALT), (5.0, 0.6, SOOT), (5.5, 0.8, SOOT)];
    let stone = loft(&square(), &rings.map(|(y, half, paint)| ([0.0, y, 0.0], [half; 2], paint)));
    let runes = (0..3).map(|index| {
        let y = 1.6 + 1.2 * index as f64;
        rune(index + 1).scaled(DVec3::splat(0.85)).moved(dvec3(0.0, y, 0.74 - 0.027 * y))
    });
    (stone, runes.chain([flame(0.85).moved(DVec3::Y * 5.5)]).collect())
}

/// Black rock that has burst through the ground.
fn shards(rng: &mut Rng) -> Mesh {
    let shards = [(0.0, 1.2, 3.6), (1.2, 0.9, 2.2), (-1.1, 0.8, 1.7)].map(|(x, radius, top)| {
        let shard = lump(5, &[(-0.8, radius), (top * 0.6, radius * 0.75), (top, 0.0)], BASALT);
        shard.roughened(rng.u64(..), 0.15).moved(DVec3::X * x)
    });
    shards.into_iter().collect()
}

/// A glowing fissure that wanders out from the gate, and stops short of the ramparts.
fn crack(rng: &mut Rng, bearing: f64) -> Mesh {
    let stride = 1.7 + heading(bearing).y;
    let mut point = dvec2(0.0, -12.0) + heading(bearing) * 3.0;
    let path = [0.2, 0.17, 0.13, 0.09, 0.0].map(|radius| {
        let here = (point, radius);
        point += heading(bearing + between(rng, -40.0, 40.0)) * stride;
        here
    });
    // It zigzags between its bends, in a scorched bed.
    let steps = path.array_windows().flat_map(|&[(from, wide), (to, narrow)]| {
        [(0.0, 0.0), (0.36, 0.11), (0.64, -0.09)].map(|(share, aside)| {
            (from.lerp(to, share) + (to - from).perp() * aside, wide + (narrow - wide) * share)
        })
    });
    let steps = Vec::from_iter(steps.chain([path[4]]));
    let seam = |width: f64, y: f64, paint| {
        let path = steps.iter().map(|(at, radius)| ([at.x, 0.0, at.y], radius * width));
        tube(4, &Vec::from_iter(path), paint).scaled(dvec3(1.0, 0.03, 1.0)).moved(DVec3::Y * y)
    };
    Mesh::from_iter([seam(1.7, 0.01, SOOT), seam(0.55, 0.03, FLAME).burning()])
}
