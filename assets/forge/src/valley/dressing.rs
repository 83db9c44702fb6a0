//! Small things that nobody collides with: torches, paving, reeds, pebbles, toadstools, bones, and the
//! pines on the rim.

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2};

use super::earthworks::{self, LAKE, LAVA_PIT};
use super::ground::Ground;
use super::places::furniture::torch;
use super::relief::past_rim;
use super::ruins::FORECOURT;
use super::{Plot, flora, roads, vault};
use crate::math::{between, heading, noise, ramp};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{horn, lathe, lump, tube};

/// In metres.
const TORCH_SPACING: f64 = 21.0;
const VERGE: f64 = 4.6;
const COBBLE: f64 = 0.72;

struct Dresser<'a> {
    ground: &'a Ground,
    rng: Rng,
    pieces: Vec<(DVec2, Mesh)>,
}

/// Each piece in level space, with the X and Z that it stands on. `shadows` are under trees and rocks.
pub fn strew(ground: &Ground, shadows: &[Plot]) -> Vec<(DVec2, Mesh)> {
    let mut dresser = Dresser { ground, rng: Rng::with_seed(6), pieces: Vec::new() };
    dresser.roads();
    dresser.shores();
    dresser.boneyard();
    dresser.rim();
    for plot in shadows.iter().filter(|plot| plot.centre.length() < 130.0).step_by(3) {
        for size in [1.4, 0.9] {
            let place = dresser.around(plot.centre, [0.25, 0.35].map(|it| it * plot.radius));
            if !earthworks::is_bare(place) {
                dresser.put(place, flora::toadstool(), size);
            }
        }
    }
    dresser.paving();
    dresser.pieces.push((vault::CENTRE, vault::trim().moved(ground.surface(vault::CENTRE))));
    dresser.fissures();
    dresser.pieces
}

impl Dresser<'_> {
    fn roads(&mut self) {
        let is_open = |at: DVec2| at.length() > 24.0 && at.distance(FORECOURT.centre) > 30.0;
        for ((middle, right), side) in
            roads::paces(TORCH_SPACING).into_iter().zip([1.0, -1.0].iter().cycle())
        {
            let place = middle + right * VERGE * *side;
            if is_open(place) && roads::TOWERS.iter().all(|tower| tower.distance(place) > 3.0) {
                self.put(place, torch(), 1.0);
            }
        }
        for (middle, right) in roads::paces(1.1) {
            let aside = between(&mut self.rng, -1.0, 1.0);
            self.pebble(middle + right * VERGE * aside.signum() * aside.abs().sqrt(), ROCK, 0.24);
        }
        for _ in 0..40 {
            let place = self.around(DVec2::ZERO, [4.0, 11.0]);
            self.pebble(place, ROCK, 0.2);
        }
    }

    /// What is left of it: patches along the roads near the keep, and most round its foot.
    fn paving(&mut self) {
        let cells = (-80..80).flat_map(|x| (-80..80).map(move |z| (x, z)));
        for (x, z) in cells {
            let cell = dvec2(f64::from(x) + 0.5 * f64::from(z & 1), 0.87 * f64::from(z)) * COBBLE;
            let place = cell + heading(between(&mut self.rng, 0.0, 360.0)) * 0.08;
            let (out, aside) = (place.length(), roads::distance(place));
            let kept =
                ramp(9.5, 3.0, out).max(0.55 * ramp(3.6, 2.0, aside) * ramp(70.0, 10.0, out));
            if out > 3.4 && kept * (1.0 + noise(42, place, 4.0)) > between(&mut self.rng, 0.25, 0.9)
            {
                self.cobble(place);
            }
        }
    }

    fn cobble(&mut self, place: DVec2) {
        let (twist, size) = (between(&mut self.rng, 0.0, 72.0), between(&mut self.rng, 0.3, 0.48));
        let corners = [4.0, 3.0, 2.0, 1.0, 0.0].map(|corner| {
            let way = heading(twist + 72.0 * corner + between(&mut self.rng, -14.0, 14.0));
            (self.ground.surface(place + way * size * COBBLE) + DVec3::Y * 0.015).to_array()
        });
        let tone = SANDSTONE.linear().lerp(ROCK.linear(), between(&mut self.rng, 0.25, 0.8));
        self.pieces.push((place, Mesh::fan(&corners, tone.lerp(DIRT.linear(), 0.3))));
    }

    fn shores(&mut self) {
        for _ in 0..150 {
            let place = self.around(LAKE.centre, [22.3, 25.5]);
            if noise(34, place, 9.0) > 0.05 {
                let reeds = flora::reeds(&mut self.rng);
                self.put(place, reeds, 1.0);
            } else {
                self.pebble(place, ROCK, 0.4);
            }
        }
        for _ in 0..70 {
            let place = self.around(LAVA_PIT.centre, [7.6, 10.5]);
            self.pebble(place, BASALT, 0.8);
        }
    }

    /// Lava seeps out into its banks, between low columns of basalt.
    fn fissures(&mut self) {
        for bearing in (0..15).map(|nth| 24.0 * f64::from(nth)) {
            let mut place = LAVA_PIT.centre + heading(bearing) * 6.4;
            let stride = between(&mut self.rng, 0.5, 0.95);
            let path = [0.16, 0.14, 0.11, 0.09, 0.07, 0.04, 0.0].map(|radius| {
                let here = self.ground.surface(place) - DVec3::Y * 0.4 * radius;
                place += heading(bearing + between(&mut self.rng, -55.0, 55.0)) * stride;
                (here.to_array(), radius)
            });
            self.pieces.push((place, tube(4, &path, FLAME).burning()));
            for _ in 0..self.rng.u32(2..7) {
                let (aside, out) =
                    (between(&mut self.rng, 7.0, 17.0), between(&mut self.rng, 6.7, 7.9));
                let top = between(&mut self.rng, 0.15, 0.6);
                let steps = [(-0.4, 0.36, SOOT), (top - 0.05, 0.34, BASALT), (top, 0.28, BASALT)];
                self.put(LAVA_PIT.centre + heading(bearing + aside) * out, lathe(6, &steps), 1.0);
            }
        }
    }

    /// Ribs and skulls, on the way up to the gate.
    fn boneyard(&mut self) {
        for index in 0..36 {
            let place = self.around(FORECOURT.centre, [12.0, 40.0]);
            let rib =
                |z: f64| horn(&[[0.3, -0.1, z], [0.34, 0.25, z], [0.08, 0.5, z]], 0.035, HIDE);
            let bones = match index % 2 {
                0 => Mesh::from_iter([-0.2, 0.0, 0.2].map(rib)).paired(),
                _ => lump(5, &[(-0.05, 0.1), (0.12, 0.16), (0.24, 0.08)], HIDE),
            };
            self.put(place, bones, 1.0);
        }
    }

    fn rim(&mut self) {
        for _ in 0..12_000 {
            let place = (dvec2(self.rng.f64(), self.rng.f64()) - 0.5) * 506.0;
            let is_shelf = past_rim(place) > 7.0 && self.ground.slope(place) < 1.0;
            if is_shelf && self.ground.height(place) < 48.0 && noise(35, place, 50.0) > -0.25 {
                let size = between(&mut self.rng, 0.8, 1.5);
                self.put(place, flora::far_pine(), size);
            }
        }
    }

    fn around(&mut self, centre: DVec2, [near, far]: [f64; 2]) -> DVec2 {
        centre + heading(between(&mut self.rng, 0.0, 360.0)) * between(&mut self.rng, near, far)
    }

    fn pebble(&mut self, place: DVec2, paint: Paint, largest: f64) {
        let size = largest * between(&mut self.rng, 0.35, 1.0);
        let pebble = flora::pebble(&mut self.rng, paint);
        self.put(place, pebble, size);
    }

    fn put(&mut self, place: DVec2, piece: Mesh, size: f64) {
        let piece =
            piece.scaled(DVec3::splat(size)).turned(0.0, between(&mut self.rng, 0.0, 360.0), 0.0);
        self.pieces.push((place, piece.moved(self.ground.surface(place))));
    }
}
