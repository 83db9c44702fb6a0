//! Where the ruins and the horde's places stand, and how the ruins are laid out. No ruin has a room
//! with only one way in.

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::Feature;
use super::masonry::{PILLAR, arch, pillar, rubble, slab, wall};
use super::places::furniture::torch;
use super::places::{crypt, forecourt, fort, stockade};
use crate::math::heading;
use crate::mesh::Mesh;

pub struct Site {
    pub centre: DVec2,
    /// The ground is level this far out.
    pub radius: f64,
    /// The site whose trail leads on to this one. Without one, the trail starts in the meadow.
    pub reached_from: Option<usize>,
    plan: Plan,
}

/// A layout with its front toward +Z.
#[derive(Clone, Copy)]
enum Layout {
    /// It faces its trail.
    Ruin(fn(&mut Rng) -> Mesh),
    /// It faces the keep, and its trail ends before it.
    Outpost(fn(&mut Rng) -> Feature),
    /// It is not turned, and has the lanes in place of a trail.
    Forecourt,
}

/// A layout, and the radius that it needs.
type Plan = (Layout, f64);

const TEMPLE: Plan = (Layout::Ruin(temple), 12.0);
const GATE: Plan = (Layout::Ruin(gate), 12.0);
const HALL: Plan = (Layout::Ruin(hall), 11.0);
const CIRCLE: Plan = (Layout::Ruin(circle), 10.0);
const AQUEDUCT: Plan = (Layout::Ruin(aqueduct), 13.0);
const STOCKADE: Plan = (Layout::Outpost(stockade::build), 23.0);
const FORT: Plan = (Layout::Outpost(fort::build), 22.0);
const CRYPT: Plan = (Layout::Outpost(crypt::build), 25.0);

pub const FORECOURT: Site = site(-22.0, -160.0, (Layout::Forecourt, 28.0), None);
pub const CRYPT_SITE: Site = site(-142.0, -92.0, CRYPT, Some(2));

const fn site(x: f64, z: f64, plan: Plan, reached_from: Option<usize>) -> Site {
    Site { centre: dvec2(x, z), radius: plan.1, reached_from, plan }
}

pub const SITES: [Site; 13] = [
    site(10.0, -54.0, TEMPLE, None),
    site(20.0, 44.0, GATE, None),
    site(-50.0, 12.0, AQUEDUCT, None),
    site(98.0, -78.0, STOCKADE, Some(0)),
    FORECOURT,
    site(44.0, 138.0, FORT, Some(1)),
    site(128.0, 78.0, AQUEDUCT, Some(1)),
    site(-104.0, 76.0, HALL, Some(2)),
    CRYPT_SITE,
    site(124.0, -176.0, GATE, Some(3)),
    site(184.0, 14.0, HALL, Some(6)),
    site(-146.0, 164.0, TEMPLE, Some(7)),
    site(-188.0, 26.0, CIRCLE, Some(7)),
];

impl Site {
    /// The site at the origin, turned the way that it faces.
    pub fn build(&self, rng: &mut Rng) -> Feature {
        let (Feature { solid, decor }, front) = match self.plan.0 {
            Layout::Ruin(build) => {
                let decor = at(torch(), 2.9, self.radius - 2.0, 0.0).paired();
                (Feature { solid: build(rng), decor }, self.start() - self.centre)
            }
            Layout::Outpost(build) => (build(rng), -self.centre),
            Layout::Forecourt => (forecourt::build(rng), DVec2::Y),
        };
        let twist = libm::atan2(front.x, front.y).to_degrees();
        Feature { solid: solid.turned(0.0, twist, 0.0), decor: decor.turned(0.0, twist, 0.0) }
    }

    /// Whether the horde holds it. Nothing grows in such a place.
    pub fn is_held(&self) -> bool {
        !matches!(self.plan.0, Layout::Ruin(_))
    }

    /// The two ends of the trail that leads to it.
    pub fn trail(&self) -> Option<[DVec2; 2]> {
        match self.plan.0 {
            Layout::Ruin(_) => Some([self.start(), self.centre]),
            Layout::Outpost(_) => {
                Some([self.start(), self.centre - self.centre.normalize() * (self.radius - 3.0)])
            }
            Layout::Forecourt => None,
        }
    }

    fn start(&self) -> DVec2 {
        self.reached_from.map_or(DVec2::ZERO, |index| SITES[index].centre)
    }
}

/// Twists a piece, and then moves it over the ground.
pub fn at(piece: Mesh, x: f64, z: f64, twist: f64) -> Mesh {
    piece.turned(0.0, twist, 0.0).moved(dvec3(x, 0.0, z))
}

fn strewn(rng: &mut Rng, places: &[(f64, f64)]) -> Mesh {
    places.iter().map(|&(x, z)| at(rubble(rng), x, z, 0.0)).collect()
}

/// A colonnade on a platform with steps on every side.
fn temple(rng: &mut Rng) -> Mesh {
    const RISE: f64 = 0.25;
    const TREAD: f64 = 0.6;
    const STEPS: u32 = 5;
    let mut ruin = Mesh::default();
    for step in (0..STEPS).map(f64::from) {
        let side = 17.0 - 2.0 * TREAD * step;
        ruin.add(slab(rng, [side, side], RISE * step, RISE * (step + 1.0)));
    }
    let mut top = Mesh::default();
    let rows = [(4.8, [4, 2, 1, 4]), (-4.8, [4, 4, 4, 4])];
    for (z, row) in rows {
        for (x, drums) in [-4.8, -1.7, 1.7, 4.8].into_iter().zip(row) {
            top.add(at(pillar(rng, drums), x, z, 0.0));
        }
    }
    for (x, z, drums) in [(-4.8, 1.6, 4), (-4.8, -1.6, 4), (4.8, 1.6, 3), (4.8, -1.6, 1)] {
        top.add(at(pillar(rng, drums), x, z, 0.0));
    }
    let beam = PILLAR + 0.8;
    top.add(at(slab(rng, [10.9, 1.05], PILLAR, beam), 0.0, -4.8, 0.0));
    top.add(at(slab(rng, [1.05, 9.6], PILLAR, beam), -4.8, 0.525, 0.0));
    for (course, width) in [11.4, 8.2, 5.0, 1.9].into_iter().enumerate() {
        let base = beam + 0.55 * course as f64;
        top.add(at(slab(rng, [width, 1.3], base, base + 0.55), 0.0, -4.8, 0.0));
    }
    ruin.add(top.moved(DVec3::Y * RISE * f64::from(STEPS)));
    ruin.add(strewn(rng, &[(10.2, 2.0), (-4.0, 10.4)]));
    ruin
}

fn gate(rng: &mut Rng) -> Mesh {
    Mesh::from_iter([
        arch(rng),
        at(wall(rng, 5, 7.5, 1.5), 6.8, 0.0, 0.0),
        at(wall(rng, 4, 6.5, 0.8), -6.05, 0.0, 180.0),
        at(pillar(rng, 4), -4.2, 5.5, 0.0),
        at(pillar(rng, 2), 4.2, 5.5, 0.0),
        strewn(rng, &[(8.0, 3.4), (-7.5, -3.2), (5.0, -4.0)]),
    ])
}

fn hall(rng: &mut Rng) -> Mesh {
    Mesh::from_iter([
        at(arch(rng), 0.0, 7.0, 0.0),
        at(wall(rng, 2, 5.5, 3.5), 4.55, 7.0, 0.0),
        at(wall(rng, 2, 5.5, 2.5), -4.55, 7.0, 180.0),
        at(wall(rng, 5, 4.5, 0.8), 5.6, 2.8, 90.0),
        at(wall(rng, 6, 8.5, 1.5), -5.6, -2.0, -90.0),
        at(wall(rng, 5, 8.5, 1.5), -2.3, -6.95, 0.0),
        at(pillar(rng, 3), 5.6, -6.9, 0.0),
        strewn(rng, &[(1.5, -2.0), (8.6, 0.0)]),
    ])
}

fn circle(rng: &mut Rng) -> Mesh {
    let mut ruin = slab(rng, [4.0, 4.0], 0.0, 0.25);
    ruin.add(slab(rng, [1.4, 1.4], 0.25, 1.3));
    for (index, drums) in [4, 4, 2, 4, 1, 3, 4, 4, 1, 2].into_iter().enumerate() {
        let angle = 36.0 * index as f64;
        let place = heading(angle) * 7.5;
        ruin.add(at(pillar(rng, drums), place.x, place.y, -angle));
    }
    for angle in [18.0, 234.0] {
        let place = heading(angle) * 7.13;
        let lintel = slab(rng, [1.0, 5.8], PILLAR, PILLAR + 0.7);
        ruin.add(at(lintel, place.x, place.y, -angle));
    }
    ruin
}

fn aqueduct(rng: &mut Rng) -> Mesh {
    let mut ruin: Mesh = [-6.5, 0.0, 6.5].map(|x| at(arch(rng), x, 0.0, 0.0)).into_iter().collect();
    for x in [-3.25, 3.25] {
        ruin.add(at(slab(rng, [1.6, 0.9], 2.8, 4.4), x, 0.0, 0.0));
        ruin.add(at(slab(rng, [3.7, 0.95], 4.4, 5.75), x, 0.0, 0.0));
    }
    for (index, courses) in [1, 2, 3, 3, 2, 2, 2, 1].into_iter().enumerate() {
        for base in (0..courses).map(|course| 5.75 + 0.6 * f64::from(course)) {
            ruin.add(at(
                slab(rng, [1.75, 1.25], base, base + 0.6),
                1.75 * index as f64 - 6.1,
                0.0,
                0.0,
            ));
        }
    }
    ruin.add(strewn(rng, &[(11.4, 2.2), (8.0, -3.6), (-10.5, 3.4)]));
    ruin
}
