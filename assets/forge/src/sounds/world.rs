//! Feet, doors, engines, weather and wildlife.

use fastrand::Rng;

use super::Recipe;
use super::sources::*;
use super::track::{Pass, Track, contour, fall};
use super::weapons::splash;
use crate::math::between;

pub fn recipes() -> Vec<Recipe> {
    vec![
        Recipe::new("step", 4, |rng| step(rng, 0.18, 110.0)),
        Recipe::new("stomp", 2, |rng| step(rng, 0.36, 52.0).driven(1.8)).dull(),
        Recipe::new("wade", 3, wade),
        Recipe::new("jump", 1, jump),
        Recipe::new("land", 2, land),
        Recipe::new("door", 1, door).dull(),
        Recipe::new("engine", 1, engine).dull().looping(),
        Recipe::new("thruster", 1, thruster).dull().looping(),
        Recipe::new("wind", 1, wind).dull().looping(),
        Recipe::new("crickets", 1, crickets).looping(),
        Recipe::new("lapping", 1, lapping).dull().looping(),
        Recipe::new("lava", 1, lava).dull().looping(),
        Recipe::new("vaults", 1, vaults).dull().looping(),
        Recipe::new("bird", 4, bird),
        Recipe::new("owl", 1, owl).dull(),
    ]
}

/// The heel, then the sole, on gritty ground.
fn step(rng: &mut Rng, seconds: f64, weight: f64) -> Track {
    Track::silence(seconds)
        .with(0.0, 0.8, thump(about(rng, weight, 0.15), seconds / 9.0))
        .with(0.0, 0.7, puff(rng, weight * 4.0, seconds / 10.0))
        .with(about(rng, seconds / 5.0, 0.3), 0.35, puff(rng, weight * 11.0, seconds / 8.0))
        .with(0.005, 0.3, debris(rng, weight * 24.0, seconds / 5.0))
}

fn wade(rng: &mut Rng) -> Track {
    let slosh = whoosh(rng, 0.3, &[450.0, 1300.0, 700.0]);
    Track::silence(0.4).with(0.0, 1.0, slosh).with(0.05, 0.6, splash(rng).low(3500.0))
}

fn jump(rng: &mut Rng) -> Track {
    step(rng, 0.22, 130.0).with(0.02, 0.5, whoosh(rng, 0.2, &[500.0, 1500.0]))
}

fn land(rng: &mut Rng) -> Track {
    step(rng, 0.28, 72.0).with(0.035, 0.6, step(rng, 0.2, 95.0)).with(
        0.05,
        0.18,
        clack(rng, 1700.0),
    )
}

/// A latch, a slab that grinds along, and its stop.
fn door(rng: &mut Rng) -> Track {
    let judder = drift(rng, 0.4, 60.0);
    let grind = hiss(rng, 0.4).band(330.0, 1.5).shaped(|time| 1.2 + judder(time));
    Track::silence(1.0)
        .with(0.0, 0.6, clack(rng, 600.0))
        .with(0.02, 0.7, grind.faded(0.05, 0.1))
        .with(0.04, 0.3, debris(rng, 1500.0, 0.15))
        .with(0.32, 1.0, thump(58.0, 0.08))
        .with(0.32, 0.4, metal(190.0, 0.1))
        .room(0.16, 0.22)
}

/// An uneven twin that fires 40 times a second.
fn engine(rng: &mut Rng) -> Track {
    let strokes = (0..64).fold(Track::silence(1.6), |track, stroke| {
        let is_second = stroke % 2 == 1;
        let start = f64::from(stroke) / 40.0 + if is_second { 0.003 } else { 0.0 };
        let bang = thump(78.0, 0.012).with(0.0, 0.6, puff(rng, 520.0, 0.008));
        track.with(start, about(rng, if is_second { 0.7 } else { 1.0 }, 0.15), bang)
    });
    strokes.driven(2.0).with(0.0, 0.07, saw(1.6, |_| 320.0).low(1400.0))
}

fn thruster(rng: &mut Rng) -> Track {
    let whine = sine(1.7, |time| 620.0 + 6.0 * wave(5.0, time));
    Track::silence(1.7)
        .with(0.0, 1.0, hiss(rng, 1.7).low(420.0))
        .with(0.0, 0.5, hiss(rng, 1.7).band(1700.0, 1.0))
        .with(0.0, 0.06, whine)
}

fn wind(rng: &mut Rng) -> Track {
    const SECONDS: f64 = 9.0;
    let (gust, leaves) = (drift(rng, SECONDS, 0.7), drift(rng, SECONDS, 1.6));
    let air = hiss(rng, SECONDS).swept(Pass::Band, 1.3, |time| 380.0 + 150.0 * gust(time));
    let rustle = hiss(rng, SECONDS).band(2600.0, 0.7).shaped(|time| 1.3 + leaves(time));
    Track::silence(SECONDS)
        .with(0.0, 1.0, air.low(1200.0).shaped(|time| 1.0 + 0.4 * gust(time)))
        .with(0.0, 0.4, hiss(rng, SECONDS).low(130.0))
        .with(0.0, 0.16, rustle)
}

/// Each has its own note and beat, and all the beats fit the loop.
fn crickets(rng: &mut Rng) -> Track {
    const SECONDS: f64 = 3.0 + Recipe::OVERLAP;
    let singers =
        [(4300.0, 7.0, 1.0), (4750.0, 5.0, 0.55), (3850.0, 9.0, 0.35), (5200.0, 4.0, 0.25)];
    let chorus =
        singers.into_iter().fold(Track::silence(SECONDS), |track, (hertz, beats, level)| {
            let late = rng.f64();
            let song = sine(SECONDS, |_| hertz).shaped(|time| {
                let chirp = (wave(beats / 3.0, time + late) - 0.45).max(0.0);
                chirp * wave(17.0, time) * wave(17.0, time)
            });
            track.with(0.0, level, song)
        });
    chorus.room(0.12, 0.3).with(0.0, 0.12, hiss(rng, SECONDS).low(300.0))
}

fn lapping(rng: &mut Rng) -> Track {
    const SECONDS: f64 = 5.4;
    let swell = |time: f64| 1.0 + 0.5 * wave(0.4, time) + 0.25 * wave(1.0, time + 0.3);
    let wash = hiss(rng, SECONDS).swept(Pass::Band, 0.8, |time| 350.0 + 450.0 * swell(time));
    let drips = scatter(rng, SECONDS, 70, |rng| bubble(between(rng, 380.0, 1500.0)));
    Track::silence(SECONDS).with(0.0, 1.0, wash.shaped(swell)).with(0.0, 0.55, drips)
}

fn lava(rng: &mut Rng) -> Track {
    const SECONDS: f64 = 4.4;
    let blurps = scatter(rng, SECONDS, 20, |rng| bubble(between(rng, 70.0, 230.0)));
    Track::silence(SECONDS)
        .with(0.0, 1.0, hiss(rng, SECONDS).low(140.0))
        .with(0.0, 0.8, blurps)
        .with(0.0, 0.45, crackle(rng, SECONDS, |_| 45.0).band(2300.0, 1.0))
}

/// Air moaning under a stone roof, and water dripping from it.
fn vaults(rng: &mut Rng) -> Track {
    const SECONDS: f64 = 5.4;
    let drips = scatter(rng, SECONDS - 1.0, 4, |rng| bubble(between(rng, 900.0, 1700.0)));
    [(73.0, 1.0), (110.0, 0.7), (156.0, 0.5), (311.0, 0.2)]
        .into_iter()
        .fold(Track::silence(SECONDS), |track, (hertz, level)| {
            track.with(0.0, level, hiss(rng, SECONDS).band(hertz, 14.0).low(hertz * 2.0))
        })
        .with(0.5, 0.5, drips.room(0.35, 0.5))
}

/// A phrase of one call repeated, and a flourish.
fn bird(rng: &mut Rng) -> Track {
    let (hertz, count) = (between(rng, 2300.0, 3700.0), rng.u32(3..=6));
    let gap = 0.45 / f64::from(count);
    let mut chirp = |seconds: f64| {
        let shape = [(); 4].map(|()| about(rng, hertz, 0.25));
        sine(seconds, |time| contour(&shape, time / seconds)).faded(seconds * 0.3, seconds * 0.5)
    };
    let (call, flourish) = (chirp(gap * 0.65), chirp(0.14));
    let phrase = (0..count).map(f64::from).fold(Track::silence(0.75), |track, index| {
        track.with(index * gap, 1.0 - 0.5 * fall(index, 1.5), call.clone())
    });
    phrase.with(0.47, 0.9, flourish).room(0.07, 0.15)
}

fn owl(rng: &mut Rng) -> Track {
    let hoots = [(0.0, 0.28), (0.55, 0.1), (0.72, 0.45)];
    let call = hoots.into_iter().fold(Track::silence(1.5), |track, (start, seconds)| {
        let hoot = sine(seconds, |time| contour(&[370.0, 410.0, 395.0, 350.0], time / seconds))
            .with(0.0, 0.12, hiss(rng, seconds).band(800.0, 4.0));
        track.with(start, 1.0, hoot.faded(0.04, seconds * 0.5))
    });
    call.room(0.16, 0.25)
}
