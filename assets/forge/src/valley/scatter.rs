//! Decides where everything stands.

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec2};

use super::ground::Ground;
use super::masonry::COURSE;
use super::places::{bailey, ledge};
use super::relief::{MEADOW_RADIUS, past_rim};
use super::ruins::{SITES, Site};
use super::{Feature, Plot, dressing, earthworks, flora, roads, turf, vault};
use crate::math::{between, heading, noise, ramp};
use crate::palette::{LEAF, RUST};

const TREES: usize = 700;
const BOULDERS: usize = 250;
const BUSHES: usize = 350;
/// The gap left between solid things, wide enough for a large monster.
const PASSAGE: f64 = 2.0;
/// With the passage, this keeps trunks over 7 m from a tower.
const TOWER_GLADE: f64 = 5.5;

#[derive(Default)]
pub struct Scenery {
    /// In level space, each with the X and Z that it stands on.
    pub features: Vec<(DVec2, Feature)>,
    /// Where the ground is shaded.
    pub shadows: Vec<Plot>,
}

struct Planter<'a> {
    /// The land before the earthworks. Places are chosen on it, so that digging in one spot
    /// does not reshuffle the whole valley.
    wild: &'a Ground,
    ground: &'a Ground,
    rng: Rng,
    taken: Vec<Plot>,
    scenery: Scenery,
}

pub fn populate(wild: &Ground, ground: &Ground) -> Scenery {
    let meadow = Plot { centre: DVec2::ZERO, radius: MEADOW_RADIUS };
    let (rng, scenery) = (Rng::with_seed(1), Scenery::default());
    let mut planter = Planter { wild, ground, rng, taken: vec![meadow], scenery };
    for site in &SITES {
        let floor = wild.surface(site.centre);
        // Footings and rubble follow the ground down, where a ruin reaches into the lake.
        let Feature { solid, decor } = site.build(&mut planter.rng);
        let solid = solid.moved(floor).edited(|vertex| {
            if vertex.position.y < floor.y + COURSE - 0.01 {
                let point = vertex.position.xz();
                vertex.position.y += ground.height(point) - wild.height(point);
            }
        });
        planter.scenery.features.push((site.centre, Feature { solid, decor: decor.moved(floor) }));
        planter.taken.push(Plot { centre: site.centre, radius: site.radius });
    }
    planter.taken.extend(roads::TOWERS.map(|centre| Plot { centre, radius: TOWER_GLADE }));
    (0..BOULDERS).for_each(|_| planter.boulder());
    (0..TREES).for_each(|_| planter.tree());
    (0..BUSHES).for_each(|_| planter.bush());
    let mut scenery = planter.scenery;
    scenery.shadows.retain(|plot| !earthworks::is_bare(plot.centre));
    let solid = vault::build().moved(ground.surface(vault::CENTRE));
    scenery.features.push((vault::CENTRE, Feature { solid, ..Feature::default() }));
    let (stack, foot) = (ledge::build(), ground.surface(ledge::CENTRE));
    let decor = ledge::trimmings().moved(foot);
    scenery.features.push((ledge::CENTRE, Feature { solid: stack.moved(foot), decor }));
    scenery.shadows.push(Plot { centre: ledge::CENTRE, radius: 10.0 });
    scenery.features.push((DVec2::ZERO, bailey::build()));
    let trimmings = dressing::strew(ground, &scenery.shadows).into_iter();
    scenery
        .features
        .extend(trimmings.map(|(at, decor)| (at, Feature { decor, ..Feature::default() })));
    scenery
}

/// The chance of a tree: high in the groves, and in a belt that frames the meadow. The ruins
/// stand in glades, to be seen from afar.
fn woodland(point: DVec2) -> f64 {
    let belt = 0.4 * ramp(95.0, 45.0, point.length());
    let glades =
        SITES.iter().map(|site| ramp(6.0, 16.0, point.distance(site.centre) - site.radius));
    (0.02 + ramp(0.1, 0.55, noise(17, point, 62.0) + belt)) * glades.product::<f64>()
}

impl Planter<'_> {
    fn boulder(&mut self) {
        let size = self.rng.f64();
        let radius = 0.7 + 2.4 * size * size;
        let place = self.claim(radius, |point| 0.06 + ramp(0.25, 0.6, noise(18, point, 40.0)));
        let boulder = flora::boulder(&mut self.rng);
        self.plant(place, boulder, radius);
        self.scenery.shadows.push(Plot { centre: place, radius: radius + 2.0 });
    }

    fn tree(&mut self) {
        let place = self.claim(1.1, woodland);
        let stand = noise(19, place, 85.0) + between(&mut self.rng, -0.35, 0.35);
        let tree = match stand + (self.wild.height(place) - 7.0) / 40.0 {
            0.1.. => flora::pine(&mut self.rng),
            -0.2.. => flora::oak(&mut self.rng, LEAF),
            -0.38.. => flora::birch(&mut self.rng),
            _ => flora::oak(&mut self.rng, RUST),
        };
        let scale = between(&mut self.rng, 0.95, 1.55);
        self.plant(place, tree, scale);
        self.scenery.shadows.push(Plot { centre: place, radius: 4.2 * scale });
    }

    fn bush(&mut self) {
        let place = self.find(|point| woodland(point) * ramp(24.0, 30.0, point.length()));
        let (bush, scale) = (flora::bush(&mut self.rng), between(&mut self.rng, 0.8, 1.4));
        self.plant(place, bush, scale);
    }

    /// Draws points until one is on gentle, untrodden ground and passes its `chance`.
    fn find(&mut self, chance: impl Fn(DVec2) -> f64) -> DVec2 {
        loop {
            let point = (dvec2(self.rng.f64(), self.rng.f64()) - 0.5) * 470.0;
            if self.rng.f64() < chance(point) && past_rim(point) < -5.0 && self.is_open(point) {
                return point;
            }
        }
    }

    /// Finds and takes room for something solid, with a way round it on every side.
    fn claim(&mut self, radius: f64, chance: impl Fn(DVec2) -> f64) -> DVec2 {
        let room = radius + PASSAGE;
        loop {
            let centre = self.find(&chance);
            let mut around = (0..8).map(|step| centre + heading(45.0 * f64::from(step)) * room);
            if self.taken.iter().all(|plot| plot.centre.distance(centre) > plot.radius + room)
                && around.all(|point| self.is_open(point))
            {
                self.taken.push(Plot { centre, radius });
                return centre;
            }
        }
    }

    fn is_open(&self, point: DVec2) -> bool {
        let holds = |site: &Site| site.is_held() && site.centre.distance(point) < site.radius;
        !SITES.iter().any(holds) && self.wild.slope(point) < 0.5 && turf::wear(point) < 0.05
    }

    fn plant(&mut self, place: DVec2, feature: Feature, scale: f64) {
        let twist = between(&mut self.rng, 0.0, 360.0);
        if earthworks::is_bare(place) {
            return;
        }
        let [solid, decor] = [feature.solid, feature.decor].map(|mesh| {
            let mesh = mesh.scaled(DVec3::splat(scale)).turned(0.0, twist, 0.0);
            mesh.moved(self.ground.surface(place))
        });
        self.scenery.features.push((place, Feature { solid, decor }));
    }
}
