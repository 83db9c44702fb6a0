//! Abilities.

use fastrand::Rng;

use super::Recipe;
use super::signals::chimes;
use super::sources::*;
use super::track::{Pass, Track, fall};
use crate::math::between;

pub fn recipes() -> Vec<Recipe> {
    vec![
        Recipe::new("mend", 1, mend),
        Recipe::new("shock", 1, shock).dull(),
        Recipe::new("blaze", 1, blaze),
        Recipe::new("ward", 1, ward).dull(),
        Recipe::new("frost", 1, frost),
        Recipe::new("hex", 1, hex).dull(),
        Recipe::new("burst", 1, burst).dull(),
    ]
}

fn mend(rng: &mut Rng) -> Track {
    chimes(1.0, 0.07, &[3, 7, 10, 15, 19]).with(0.0, 0.4, whoosh(rng, 0.7, &[600.0, 3200.0]))
}

fn shock(rng: &mut Rng) -> Track {
    let dive = saw(0.7, |time| 38.0 + 260.0 * fall(time, 0.07)).low(900.0).struck(0.003, 0.16);
    Track::silence(1.0)
        .with(0.0, 1.0, thump(50.0, 0.13))
        .with(0.0, 0.7, dive)
        .with(0.0, 0.7, roar(rng, (4500.0, 250.0), 0.09))
        .driven(2.2)
        .with(0.03, 0.35, whoosh(rng, 0.6, &[2200.0, 700.0, 250.0]))
        .room(0.2, 0.2)
}

fn blaze(rng: &mut Rng) -> Track {
    let flutter = drift(rng, 1.0, 35.0);
    let flame = hiss(rng, 1.0)
        .swept(Pass::Low, 1.2, |time| 300.0 + 20_000.0 * time * fall(time, 0.16))
        .shaped(|time| 1.6 + flutter(time));
    Track::silence(1.0)
        .with(0.0, 1.0, flame.struck(0.06, 0.26))
        .with(0.02, 0.5, thump(65.0, 0.09))
        .driven(1.8)
        .with(0.1, 0.45, debris(rng, 3000.0, 0.25))
}

fn ward(rng: &mut Rng) -> Track {
    let chord = [-19, -12, -7, 0].into_iter().fold(Track::silence(1.0), |track, semitones| {
        let hertz = about(rng, note(semitones), 0.003);
        track.with(0.0, 1.0, saw(1.0, |time| hertz * (1.0 - 0.3 * fall(time, 0.05))))
    });
    let hum = chord.swept(Pass::Low, 3.0, |time| 400.0 + 14_000.0 * time * fall(time, 0.2));
    Track::silence(1.1)
        .with(0.0, 1.0, hum.faded(0.08, 0.7))
        .with(0.08, 0.6, metal(note(5), 0.2))
        .room(0.2, 0.2)
}

fn frost(rng: &mut Rng) -> Track {
    let shards = scatter(rng, 0.75, 22, |rng| metal(between(rng, 2000.0, 4600.0), 0.035));
    Track::silence(0.9)
        .with(0.0, 0.8, puff(rng, 2400.0, 0.02))
        .with(0.0, 0.6, whoosh(rng, 0.6, &[4500.0, 1500.0]))
        .with(0.0, 1.0, shards.struck(0.01, 0.3))
        .room(0.14, 0.25)
}

/// A choir on a diminished chord, sagging.
fn hex(rng: &mut Rng) -> Track {
    let choir = [-24, -18, -15, -12].into_iter().fold(Track::silence(1.1), |track, semitones| {
        let waver = drift(rng, 1.1, 7.0);
        let hertz = |time: f64| note(semitones) * (1.0 - 0.06 * time + 0.015 * waver(time));
        track.with(0.0, 1.0, saw(1.1, hertz))
    });
    let vowel = choir.clone().band(480.0, 4.0).with(0.0, 0.5, choir.band(850.0, 6.0));
    Track::silence(1.3)
        .with(0.0, 1.0, vowel.faded(0.2, 0.6))
        .with(0.0, 0.3, whoosh(rng, 0.9, &[2500.0, 500.0]))
        .room(0.25, 0.35)
}

fn burst(rng: &mut Rng) -> Track {
    let spatter = scatter(rng, 0.6, 20, |rng| bubble(between(rng, 180.0, 800.0)));
    Track::silence(0.8)
        .with(0.0, 1.0, thump(70.0, 0.07))
        .with(0.0, 0.9, roar(rng, (3200.0, 400.0), 0.1))
        .driven(2.2)
        .with(0.03, 0.55, spatter.struck(0.01, 0.3))
        .room(0.12, 0.15)
}
