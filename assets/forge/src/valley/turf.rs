//! Colours the ground: grass, trails, sand, ash, bare rock, and the shade under what stands on it.

use glam::{DVec2, DVec3, dvec2};

use super::earthworks::{LAKE, LAVA_PIT, YARD};
use super::ground::{self, Ground};
use super::ruins::{CRYPT_SITE, FORECOURT, SITES};
use super::{Plot, roads};
use crate::math::{heading, noise, ramp, sin, speckle};
use crate::palette::*;

/// A colour for each corner of the grid.
pub fn paint(ground: &Ground, shadows: &[Plot]) -> Vec<DVec3> {
    let colour = |point: DVec2| {
        let soil = grass(ground, point).lerp(DIRT.linear(), wear(point));
        let soil = worked(blighted(soil, point), ground.surface(point));
        let bare = ramp(0.62, 1.0, ground.slope(point)).max(ramp(44.0, 52.0, ground.height(point)));
        // Sand lies on the lake's bed, however steep.
        let bare = bare * ramp(LAKE.bare - 1.0, LAKE.bare + 3.0, point.distance(LAKE.centre));
        let colour = soil.lerp(rock(ground.surface(point)), bare);
        colour * light(ground, shadows, point) * (1.0 + 0.06 * speckle(11, point.extend(0.0)))
    };
    ground::corners().map(colour).collect()
}

/// Lush in the hollows and dry on the heights.
fn grass(ground: &Ground, point: DVec2) -> DVec3 {
    let patches = 0.6 * noise(12, point, 42.0) + 0.55 * noise(13, point, 9.0);
    let dryness = patches + ground.height(point).min(20.0) / 34.0 + 0.05;
    let green = MOSS.linear().lerp(GRASS.linear(), ramp(-0.75, 0.0, dryness));
    green.lerp(HAY.linear(), ramp(0.0, 0.95, dryness))
}

/// From 0 on untrodden grass to 1 on a road. One trail leads to each site.
pub fn wear(point: DVec2) -> f64 {
    let drift = dvec2(noise(14, point, 38.0), noise(15, point, 38.0)) * 6.0;
    let worn = SITES.iter().map(|site| {
        let from_centre = point.distance(site.centre);
        // A trail straightens as it nears an outpost, so as to meet the way in.
        let (winds, trodden) = match site.is_held() {
            true => (ramp(0.0, 25.0, from_centre - site.radius), 0.8),
            false => (1.0, 0.4),
        };
        let trail = site.trail().map_or(0.0, |[start, end]| {
            let winding = roads::distance_to_line(point + drift * winds, start, end);
            ramp(2.6, 0.7, winding)
        });
        (0.9 * trail).max(0.7 * ramp(site.radius, site.radius * trodden, from_centre))
    });
    let bailey = 0.9 * ramp(10.0, 6.0, point.length());
    worn.fold(roads::wear(point).max(bailey), f64::max)
}

/// Darkens the middle of the roads, burns the ground before the gate, and greys it at the crypt.
fn blighted(soil: DVec3, point: DVec2) -> DVec3 {
    let mottle = noise(26, point, 6.0);
    let rutted = ramp(2.6, 0.5, roads::distance(point)) * (0.55 + 0.3 * mottle);
    let from_court = point.distance(FORECOURT.centre) + 2.5 * mottle;
    // Ash, pale enough for black armour to show against it.
    let burnt = 0.5 + 0.5 * ramp(24.0, 4.0, from_court + 8.0 * mottle);
    let cinders = ROCK.linear().lerp(HORN.linear(), burnt);
    let from_crypt = point.distance(CRYPT_SITE.centre) + 1.5 * mottle;
    let dust = ROCK.linear().lerp(IRON.linear(), 0.6 + 0.4 * mottle);
    soil.lerp(CLAY.linear(), rutted)
        .lerp(CLAY.linear(), 0.7 * ramp(38.0, 27.0, from_court))
        .lerp(cinders, ramp(31.0, 22.0, from_court))
        .lerp(dust, ramp(26.0, 19.0, from_crypt))
}

/// Lays sand round the lake, ash round the lava pit and trodden earth in the vault's yard.
fn worked(soil: DVec3, place: DVec3) -> DVec3 {
    let point = dvec2(place.x, place.z);
    let from = |centre| point.distance(centre) + 1.2 * noise(22, point, 7.0);
    let sand = SAND.linear().lerp(SILT.linear(), ramp(-0.5, -4.0, place.y));
    let ash = CLAY.linear().lerp(SOOT.linear(), ramp(15.0, 9.5, from(LAVA_PIT.centre)));
    soil.lerp(sand, ramp(LAKE.bare + 3.0, LAKE.bare - 1.0, from(LAKE.centre)))
        .lerp(ash, ramp(LAVA_PIT.bare + 2.0, LAVA_PIT.bare - 2.0, from(LAVA_PIT.centre)))
        .lerp(DIRT.linear(), 0.85 * ramp(YARD.bare - 1.0, YARD.bare - 4.5, from(YARD.centre)))
}

pub fn rock(place: DVec3) -> DVec3 {
    let stratum = sin(place.y * 34.0 + 120.0 * noise(16, dvec2(place.x, place.z), 45.0));
    let stone = ROCK.linear().lerp(SLATE.linear(), 0.5);
    let banded =
        stone.lerp(CLAY.linear(), 0.45 * ramp(-0.3, 0.7, stratum) * ramp(50.0, 20.0, place.y));
    let snowline = 72.0 + 8.0 * noise(28, dvec2(place.x, place.z), 25.0);
    banded.lerp(CREAM.linear(), ramp(snowline - 3.0, snowline + 3.0, place.y))
}

/// The share of the sky's light that reaches a point, roughly.
fn light(ground: &Ground, shadows: &[Plot], point: DVec2) -> f64 {
    let around = (0..6).map(|step| ground.height(point + heading(60.0 * f64::from(step)) * 5.0));
    let depth = around.sum::<f64>() / 6.0 - ground.height(point);
    let near = shadows.iter().filter(|plot| (plot.centre.x - point.x).abs() < plot.radius);
    let shade = near.map(|plot| ramp(plot.radius, 0.0, plot.centre.distance(point))).sum::<f64>();
    (1.0 - 0.3 * ramp(0.0, 3.0, depth)) * (1.0 - 0.4 * shade.min(1.0))
}
