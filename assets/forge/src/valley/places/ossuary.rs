//! What the crypt is dressed with: flagstones, ribs, niches and a ring of candles within, and
//! tracery without. None of it is solid.

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::crypt::{AISLES, CEILING, EAVES, HALF, INNER, PILLARS, ROSE};
use super::furniture::{flame, hanging};
use crate::math::{between, heading, sin};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{bead, block, hoop, lathe, lump, polygon, rod, rune, sheet, spike, tube};
use crate::valley::ruins::at;

/// The side of a flagstone, and how far it lies above the ground.
const FLAG: f64 = 1.75;
const FLOOR: f64 = 0.02;

pub fn dress() -> Mesh {
    let rng = &mut Rng::with_seed(8);
    let mut decor = Mesh::from_iter([flagstones(rng), ribs(), circle(), chandelier(), front()]);
    for twist in [90.0, 180.0, 270.0] {
        let mut wall = Mesh::default();
        for x in [-7.3, 0.0, 7.3] {
            wall.add(niche(rng).moved(DVec3::X * x));
        }
        wall.add(hanging(2.8, BLOOD, HIDE).moved(dvec3(2.3, 4.5, 0.15)).paired());
        decor.add(at(wall, 0.0, -INNER, 0.0).turned(0.0, twist + 180.0, 0.0));
    }
    for [x, z] in PILLARS.into_iter().flat_map(|[x, z]| [[x, z], [-x, z], [x, -z], [-x, -z]]) {
        let out = heading(between(rng, 0.0, 360.0));
        decor.add(at(candles(rng), x + out.x, z + out.y, 0.0));
        decor.add(at(skull().moved(DVec3::Y * 0.14), x - out.y, z + out.x, 57.0 * z));
    }
    decor
}

/// The fire of the dead.
pub fn ghostly(fire: Mesh) -> Mesh {
    fire.edited(|vertex| (vertex.colour, vertex.glow) = (VENOM.linear(), VENOM.linear()))
}

/// A few are missing, and a carpet runs from the door to the middle.
fn flagstones(rng: &mut Rng) -> Mesh {
    let count = (INNER / FLAG) as i32;
    let cells = (-count..count).flat_map(|x| (-count..count).map(move |z| (x, z)));
    let flags = cells.filter_map(|(x, z)| {
        let centre = (dvec2(x.into(), z.into()) + 0.5) * FLAG;
        let paint = [ROCK, STEEL][((x + z) & 1) as usize];
        let tone = paint.linear() * between(rng, 0.55, 0.9);
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|corner| {
            let point = centre + DVec2::from(corner) * (FLAG / 2.0 - between(rng, 0.03, 0.09));
            [point.x, FLOOR, point.y]
        });
        (rng.u32(..14) > 0).then(|| Mesh::fan(&corners, tone))
    });
    let strip = |half: f64, y: f64, paint: Paint| {
        let corners = [(0.0, 3.4), (-half, 4.4), (-half, INNER), (half, INNER), (half, 4.4)];
        Mesh::fan(&corners.map(|(x, z)| [x, y, z + 1.4 - half]), paint.linear() * 0.7)
    };
    flags.chain([strip(1.4, 1.4 * FLOOR, BRASS), strip(1.25, 1.8 * FLOOR, BLOOD)]).collect()
}

/// Arches from pillar to pillar, and on to the walls.
fn ribs() -> Mesh {
    let [a, b, c, d] = PILLARS.map(DVec2::from);
    let (across, along) = (dvec2(-1.0, 1.0), dvec2(1.0, -1.0));
    let spans = [(a, b), (a, c), (b, d), (c, d), (c, c.with_x(INNER)), (b, b.with_y(INNER))];
    let arch = |(from, to): (DVec2, DVec2)| {
        let path = [0.0, 22.0, 55.0, 90.0, 125.0, 158.0, 180.0].map(|angle| {
            let point = from.lerp(to, 0.5 - 0.5 * heading(angle).x);
            ([point.x, CEILING - 2.2 + 2.1 * sin(angle), point.y], 0.3)
        });
        tube(4, &path, ROCK)
    };
    let half = spans.map(arch).into_iter().collect::<Mesh>().paired();
    let half = Mesh::from_iter([half, arch((a, a * across)), arch((b, b * across))]);
    let sides = Mesh::from_iter([arch((a, a * along)), arch((c, c * along))]).paired();
    Mesh::from_iter([half.clone().turned(0.0, 180.0, 0.0), half, sides])
}

/// Lines and runes that burn in the floor.
fn circle() -> Mesh {
    let point = |angle: f64, radius: f64| {
        let point = heading(angle) * radius;
        [point.x, 0.0, point.y]
    };
    let stroke = |from, to| rod(from, to, 0.045, VENOM);
    let rings = (0..18).map(|side| 20.0 * f64::from(side)).flat_map(|angle| {
        [2.3, 3.2].map(|radius| stroke(point(angle, radius), point(angle + 20.0, radius)))
    });
    // The horde's eye, as on its banners.
    let eye = [(2.3, 1.1), (0.5, 1.1)].into_iter().flat_map(|(wide, tall)| {
        [0.0, 180.0].into_iter().flat_map(move |angle| {
            [90.0, 270.0].map(|lid| stroke(point(angle, wide), point(lid, tall)))
        })
    });
    let runes = (0..9).map(|index| {
        let mark = rune(index).scaled(DVec3::splat(0.6)).turned(90.0, 0.0, 0.0);
        at(mark, 0.0, 2.75, 0.0).turned(0.0, 40.0 * index as f64, 0.0)
    });
    let lines = rings.chain(eye).chain(runes).collect::<Mesh>().scaled(dvec3(1.0, 0.25, 1.0));
    ghostly(lines.moved(DVec3::Y * FLOOR))
}

fn chandelier() -> Mesh {
    let rim = [(0.0, 1.0), (0.0, 1.15), (0.16, 1.15), (0.16, 1.0)];
    let mut wheel = hoop(&polygon(6), &rim.map(|(y, radius)| ([0.0, y, 0.0], [radius; 2], IRON)));
    for point in polygon(6).into_iter().map(|it| it * 1.07) {
        wheel.add(rod([point.x, 0.1, point.y], [0.0, 1.5, 0.0], 0.025, SOOT));
        wheel.add(spike([point.x, 0.05, point.y], [point.x, -0.45, point.y], 0.08, HIDE));
        wheel.add(ghostly(flame(0.24)).moved(dvec3(point.x, 0.16, point.y)));
    }
    wheel.moved(DVec3::Y * (CEILING - 1.5))
}

/// A pointed arch, 1 high and 1 wide, that faces +Z.
fn lancet(depth: f64, paint: Paint) -> Mesh {
    let outline = [(0.0, 1.0), (-0.36, 0.85), (-0.5, 0.62), (-0.5, 0.0)];
    let mirrored = outline[1..].iter().rev().map(|&(x, y)| (-x, y));
    let corners = outline.into_iter().chain(mirrored).map(|(x, y)| [x, y, depth]);
    Mesh::fan(&Vec::from_iter(corners), paint.linear())
}

/// Shelves of skulls, on a wall that faces +Z.
fn niche(rng: &mut Rng) -> Mesh {
    let frame = lancet(0.08, STEEL).scaled(dvec3(2.6, 3.4, 1.0)).moved(DVec3::Y * 0.6);
    let hollow = lancet(0.1, SOOT).scaled(dvec3(2.1, 2.9, 1.0)).moved(DVec3::Y * 0.8);
    let mut niche = Mesh::from_iter([frame, hollow]);
    for y in [1.5, 2.3] {
        niche.add(block([0.0, y, 0.18], [2.2, 0.1, 0.36], ROCK));
        for x in [-0.65, 0.0, 0.65] {
            let piece = if rng.u32(..3) == 0 { candle(0.3) } else { skull() };
            niche.add(at(piece.moved(DVec3::Y * (y + 0.16)), x, 0.24, between(rng, -25.0, 25.0)));
        }
    }
    niche
}

fn skull() -> Mesh {
    let bone = lump(5, &[(-0.14, 0.1), (0.04, 0.19), (0.2, 0.11)], HIDE);
    let eye = [[0.03, 0.02, 0.2], [0.11, -0.03, 0.17], [0.13, 0.08, 0.16]];
    Mesh::from_iter([bone, sheet(&eye, SOOT).paired()])
}

/// Its flame does not sway, and so is given no light of its own.
fn candle(height: f64) -> Mesh {
    let wax = lathe(4, &[(-0.15, 0.07, CREAM), (height, 0.055, CREAM)]);
    Mesh::from_iter([wax, bead([0.0, height + 0.09, 0.0], [0.04, 0.09, 0.04], EMBER).glowing()])
}

fn candles(rng: &mut Rng) -> Mesh {
    let places = polygon(3).into_iter().map(|it| it * 0.13);
    places.map(|it| at(candle(between(rng, 0.12, 0.5)), it.x, it.y, 0.0)).collect()
}

/// Pale edges to the gables, tracery in the rose, and a slit of green light in each bay.
fn front() -> Mesh {
    let (wall, roof) = (2.0 * HALF - INNER, 2.0 * HALF - INNER + 0.3);
    let verge = |x: f64, half: f64, rise: f64, z: f64| {
        let (peak, tip) = ([x, EAVES + rise, z], [x, EAVES + rise + 1.3, z]);
        let sides = [-half, half].map(|foot| rod([x + foot, EAVES, z], peak, 0.24, STEEL));
        sides.into_iter().chain([spike(peak, tip, 0.22, STEEL)]).collect::<Mesh>()
    };
    let window = |x: f64, y: f64, z: f64, [width, height]: [f64; 2]| {
        let frame = lancet(0.08, STEEL).scaled(dvec3(width + 0.5, height + 0.5, 1.0));
        let pane = ghostly(lancet(0.1, VENOM)).scaled(dvec3(width, height, 1.0));
        let bars = [block([0.0, height / 2.0, 0.11], [0.07, height, 0.04], SOOT), {
            block([0.0, height * 0.6, 0.11], [width, 0.07, 0.04], SOOT)
        }];
        let parts = [frame.moved(DVec3::Y * -0.2), pane].into_iter().chain(bars);
        parts.collect::<Mesh>().moved(dvec3(x, y, z))
    };
    let mut side = Mesh::default();
    for (x, bay) in AISLES.into_iter().zip([6.3, 12.1]) {
        side.add(verge(x, 2.75, 3.2, roof));
        side.add(window(x, EAVES + 0.5, roof, [0.5, 1.1]));
        side.add(window(bay, 1.9, wall, [0.7, 2.1]));
    }
    let spoke = rod([-0.8, 0.0, 0.0], [0.8, 0.0, 0.0], 0.06, SOOT);
    let spokes = (0..4).map(|index| spoke.clone().turned(0.0, 0.0, 45.0 * f64::from(index)));
    let tracery = spokes.collect::<Mesh>().moved(dvec3(0.0, ROSE, roof + 0.47));
    Mesh::from_iter([side.paired(), verge(0.0, 4.4, 6.5, roof + 0.2), tracery])
}
