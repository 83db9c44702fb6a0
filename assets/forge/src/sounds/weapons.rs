//! Guns, blades and missiles, and what they do to the things that they hit.

use fastrand::Rng;

use super::Recipe;
use super::sources::*;
use super::track::{Pass, Track, fall};
use crate::math::between;

pub fn recipes() -> Vec<Recipe> {
    vec![
        Recipe::new("rifle", 3, rifle),
        Recipe::new("shotgun", 2, shotgun),
        Recipe::new("launcher", 2, launcher),
        Recipe::new("dry_fire", 1, |rng| clacks(rng, 0.14, &[(0.0, 2300.0), (0.035, 1500.0)])),
        Recipe::new("magazine_out", 1, |rng| slide(rng, (1900.0, 900.0), 0.13)),
        Recipe::new("magazine_in", 1, |rng| seat(rng, 1100.0)),
        Recipe::new("bolt", 1, |rng| slide(rng, (1500.0, 2100.0), 0.11)),
        Recipe::new("breech_open", 1, |rng| slide(rng, (950.0, 620.0), 0.16)),
        Recipe::new("shells", 1, shells),
        Recipe::new("breech_shut", 1, |rng| seat(rng, 720.0)),
        Recipe::new("ratchet", 1, ratchet),
        Recipe::new("draw", 1, draw),
        Recipe::new("unsheathe", 1, unsheathe),
        Recipe::new("swing", 3, swing),
        Recipe::new("throw", 2, throw),
        Recipe::new("ballista", 2, ballista),
        Recipe::new("blow", 3, blow),
        Recipe::new("hit_flesh", 3, hit_flesh),
        Recipe::new("hit_earth", 3, hit_earth),
        Recipe::new("hit_stone", 3, hit_stone),
        Recipe::new("hit_metal", 2, hit_metal),
        Recipe::new("splash", 2, splash),
        Recipe::new("sizzle", 2, sizzle),
        Recipe::new("explosion", 2, explosion).dull(),
        Recipe::new("collapse", 1, collapse).dull(),
    ]
}

/// The crack, the blast and the punch of a shot, pressed together, and then the valley's answer.
fn shot(rng: &mut Rng, seconds: f64, punch: f64, decay: f64) -> Track {
    let echo = hiss(rng, seconds).band(punch * 6.0, 0.6).low(1800.0).struck(0.04, seconds / 4.5);
    Track::silence(seconds)
        .with(0.0, 0.9, hiss(rng, 0.04).high(1800.0).struck(0.0003, 0.005))
        .with(0.0, 1.0, roar(rng, (7500.0, 800.0), decay))
        .with(0.0, 0.6, puff(rng, punch * 7.0, decay * 0.8))
        .with(0.001, 0.5, thump(about(rng, punch, 0.06), decay))
        .driven(3.6)
        .with(0.02, 0.13, echo)
        .room(seconds / 5.0, 0.16)
}

fn rifle(rng: &mut Rng) -> Track {
    shot(rng, 0.55, 105.0, 0.028).with(0.055, 0.16, clack(rng, 1900.0))
}

fn shotgun(rng: &mut Rng) -> Track {
    shot(rng, 0.85, 66.0, 0.07).with(0.36, 0.2, slide(rng, (1000.0, 1350.0), 0.12))
}

/// The hollow note of a tube, more than a bang.
fn launcher(rng: &mut Rng) -> Track {
    let tube = about(rng, 250.0, 0.06);
    let hollow = hiss(rng, 0.3).swept(Pass::Band, 9.0, |time| tube * (1.0 + fall(time, 0.03)));
    Track::silence(0.55)
        .with(0.0, 1.0, thump(tube * 0.4, 0.05))
        .with(0.0, 0.9, hollow.struck(0.002, 0.06))
        .with(0.0, 0.4, roar(rng, (4000.0, 500.0), 0.03))
        .driven(1.8)
        .with(0.3, 0.18, clack(rng, 900.0))
        .room(0.1, 0.14)
}

/// Each at its time and its pitch.
pub fn clacks(rng: &mut Rng, seconds: f64, each: &[(f64, f64)]) -> Track {
    each.iter().fold(Track::silence(seconds), |track, &(start, hertz)| {
        track.with(start, between(rng, 0.6, 1.0), clack(rng, hertz))
    })
}

/// A catch lets go, and a part scrapes along to its stop.
fn slide(rng: &mut Rng, (from, to): (f64, f64), travel: f64) -> Track {
    let scrape = whoosh(rng, travel, &[from * 1.5, to * 2.0]);
    clacks(rng, travel + 0.13, &[(0.0, from), (travel, to)]).with(0.01, 0.3, scrape)
}

/// A part is slapped home.
fn seat(rng: &mut Rng, hertz: f64) -> Track {
    clacks(rng, 0.2, &[(0.0, hertz), (0.028, hertz * 1.7)]).with(0.0, 0.7, thump(hertz / 7.0, 0.02))
}

fn shells(rng: &mut Rng) -> Track {
    [0.0, 0.13].into_iter().fold(Track::silence(0.3), |track, start| {
        let pushed = track.with(start, 0.35, whoosh(rng, 0.05, &[1500.0, 2600.0]));
        pushed.with(start + 0.04, 1.0, wood(about(rng, 520.0, 0.08)))
    })
}

fn ratchet(rng: &mut Rng) -> Track {
    let teeth = [0.0, 0.04, 0.085, 0.135, 0.2].map(|start| (start, 1500.0 - 2500.0 * start));
    clacks(rng, 0.32, &teeth)
}

fn draw(rng: &mut Rng) -> Track {
    let cloth = whoosh(rng, 0.18, &[700.0, 1900.0]);
    clacks(rng, 0.3, &[(0.15, 1250.0), (0.18, 1900.0)]).with(0.0, 0.55, cloth)
}

fn unsheathe(rng: &mut Rng) -> Track {
    let scrape = hiss(rng, 0.22).swept(Pass::Band, 6.0, |time| 2600.0 + 14_000.0 * time);
    Track::silence(0.55).with(0.0, 0.8, scrape.faded(0.08, 0.06)).with(
        0.16,
        0.6,
        metal(2150.0, 0.11),
    )
}

fn swing(rng: &mut Rng) -> Track {
    let top = about(rng, 1500.0, 0.2);
    Track::silence(0.3).with(0.0, 1.0, whoosh(rng, 0.3, &[300.0, top, top * 0.45, 250.0])).with(
        0.02,
        0.5,
        whoosh(rng, 0.24, &[140.0, 330.0, 150.0]),
    )
}

fn throw(rng: &mut Rng) -> Track {
    let flutter = drift(rng, 0.4, 45.0);
    let flame = whoosh(rng, 0.4, &[250.0, 950.0, 500.0, 300.0]).shaped(|time| 1.5 + flutter(time));
    Track::silence(0.4).with(0.0, 1.0, flame).with(0.08, 0.4, debris(rng, 3200.0, 0.08))
}

fn ballista(rng: &mut Rng) -> Track {
    let cord = about(rng, 92.0, 0.06);
    let twang =
        saw(0.4, |time| cord * (1.0 + 0.4 * fall(time, 0.03)))
            .swept(Pass::Low, 2.0, |time| 250.0 + 2600.0 * fall(time, 0.05));
    Track::silence(0.42).with(0.0, 0.8, wood(240.0)).with(0.0, 1.0, twang.struck(0.002, 0.08)).with(
        0.02,
        0.4,
        whoosh(rng, 0.25, &[2400.0, 900.0]),
    )
}

/// A heavy hit on a body in armor.
fn blow(rng: &mut Rng) -> Track {
    Track::silence(0.3)
        .with(0.0, 1.0, thump(about(rng, 85.0, 0.15), 0.045))
        .with(0.0, 0.8, puff(rng, 900.0, 0.025))
        .with(0.005, 0.4, debris(rng, 2000.0, 0.025))
        .driven(2.0)
        .with(0.0, 0.2, metal(about(rng, 1300.0, 0.2), 0.045))
}

fn hit_flesh(rng: &mut Rng) -> Track {
    Track::silence(0.16)
        .with(0.0, 0.9, thump(about(rng, 150.0, 0.2), 0.022))
        .with(0.0, 1.0, puff(rng, 1100.0, 0.014))
        .with(0.008, 0.35, debris(rng, 1700.0, 0.02))
        .driven(1.6)
}

fn hit_earth(rng: &mut Rng) -> Track {
    Track::silence(0.24)
        .with(0.0, 0.7, thump(about(rng, 120.0, 0.2), 0.018))
        .with(0.0, 1.0, puff(rng, 650.0, 0.022))
        .with(0.02, 0.35, debris(rng, 2600.0, 0.05))
}

fn hit_stone(rng: &mut Rng) -> Track {
    let pitch = about(rng, 3200.0, 0.25);
    let ricochet = hiss(rng, 0.26).swept(Pass::Band, 30.0, |time| pitch * fall(time, 0.35));
    Track::silence(0.28)
        .with(0.0, 1.0, puff(rng, 2700.0, 0.008))
        .with(0.0, 0.5, wood(about(rng, 700.0, 0.2)))
        .with(0.01, 0.4, debris(rng, 3600.0, 0.045))
        .with(0.015, 0.25, ricochet.struck(0.02, 0.07))
}

fn hit_metal(rng: &mut Rng) -> Track {
    Track::silence(0.36).with(0.0, 0.9, puff(rng, 3800.0, 0.005)).with(
        0.0,
        1.0,
        metal(about(rng, 1150.0, 0.25), 0.07),
    )
}

pub fn splash(rng: &mut Rng) -> Track {
    let drops = scatter(rng, 0.4, 14, |rng| bubble(between(rng, 700.0, 2400.0)));
    Track::silence(0.45)
        .with(0.0, 0.6, bubble(about(rng, 260.0, 0.2)))
        .with(0.0, 1.0, hiss(rng, 0.45).band(2200.0, 0.6).struck(0.012, 0.08))
        .with(0.04, 0.45, drops.struck(0.01, 0.2))
}

fn sizzle(rng: &mut Rng) -> Track {
    Track::silence(0.36)
        .with(0.0, 0.7, puff(rng, 420.0, 0.03))
        .with(0.0, 0.5, hiss(rng, 0.36).high(3500.0).struck(0.01, 0.09))
        .with(0.0, 0.8, debris(rng, 3000.0, 0.08))
}

fn explosion(rng: &mut Rng) -> Track {
    let rolling = drift(rng, 1.9, 14.0);
    let rumble = hiss(rng, 1.9).low(170.0).shaped(|time| 1.4 + rolling(time)).struck(0.03, 0.45);
    Track::silence(1.9)
        .with(0.0, 1.0, roar(rng, (5000.0, 350.0), 0.17))
        .with(0.0, 0.9, thump(about(rng, 46.0, 0.1), 0.16))
        .with(0.0, 0.6, rumble)
        .driven(3.0)
        .with(0.2, 0.2, debris(rng, 1900.0, 0.33))
        .room(0.3, 0.2)
}

fn collapse(rng: &mut Rng) -> Track {
    let stones = scatter(rng, 1.9, 46, |rng| {
        let size = between(rng, 70.0, 260.0);
        thump(size, 0.03).with(0.0, 0.9, puff(rng, size * 5.0, 0.025))
    });
    Track::silence(2.2)
        .with(0.0, 0.8, roar(rng, (2500.0, 140.0), 0.4))
        .with(0.05, 1.0, stones.struck(0.1, 0.8))
        .with(0.1, 0.35, debris(rng, 1500.0, 0.45))
        .driven(1.7)
        .room(0.25, 0.2)
}
