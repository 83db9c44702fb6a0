//! Sounds that tell the player something: pickups, hits, the turns of a match, and the menus.
//! The tuned ones share the key of C, major for good news and minor for bad.

use fastrand::Rng;

use super::Recipe;
use super::sources::*;
use super::track::{Pass, Track};
use super::weapons::clacks;

pub fn recipes() -> Vec<Recipe> {
    vec![
        Recipe::new("pickup", 1, |_| chimes(0.45, 0.07, &[10, 15])),
        Recipe::new("pickup_health", 1, |_| chimes(0.6, 0.06, &[3, 7, 10])),
        Recipe::new("pickup_key", 1, |_| chimes(1.0, 0.085, &[10, 15, 19, 22, 27])),
        Recipe::new("pickup_armor", 1, armor),
        Recipe::new("pickup_ammo", 1, |rng| {
            clacks(rng, 0.3, &[(0.0, 900.0), (0.05, 2200.0), (0.08, 1700.0), (0.15, 1200.0)])
        }),
        Recipe::new("power_up", 1, power_up),
        Recipe::new("hit", 1, |rng| tick(rng, 0.08, 1750.0)),
        Recipe::new("kill", 1, kill),
        Recipe::new("heartbeat", 1, heartbeat).dull(),
        Recipe::new("war_horn", 1, war_horn).dull(),
        Recipe::new("objective", 1, objective).dull(),
        Recipe::new("victory", 1, victory).dull(),
        Recipe::new("defeat", 1, defeat).dull(),
        Recipe::new("ping", 1, |_| chimes(0.5, 0.11, &[22, 22])),
        Recipe::new("hover", 1, |rng| tick(rng, 0.06, note(15))),
        Recipe::new("click", 1, |rng| knocks(rng, [3, 10])),
        Recipe::new("back", 1, |rng| knocks(rng, [3, -2])),
        Recipe::new("refusal", 1, refusal).dull(),
    ]
}

/// Bells, one `gap` after another.
pub fn chimes(seconds: f64, gap: f64, notes: &[i32]) -> Track {
    let bells = notes.iter().zip(0..).fold(Track::silence(seconds), |track, (semitones, index)| {
        track.with(f64::from(index) * gap, 1.0, bell(note(*semitones), seconds / 6.0))
    });
    bells.room(seconds / 6.0, 0.18)
}

fn armor(rng: &mut Rng) -> Track {
    clacks(rng, 0.5, &[(0.0, 700.0), (0.09, 950.0)]).with(0.09, 0.7, metal(note(3), 0.09))
}

fn power_up(rng: &mut Rng) -> Track {
    let rise = saw(0.4, |time| note(-21) * libm::exp2(time * 5.0))
        .swept(Pass::Low, 4.0, |time| 400.0 + 8000.0 * time);
    Track::silence(0.7)
        .with(0.0, 0.4, clack(rng, 1400.0))
        .with(0.0, 0.8, rise.faded(0.1, 0.12))
        .with(0.32, 0.8, bell(note(15), 0.08))
}

fn tick(rng: &mut Rng, seconds: f64, hertz: f64) -> Track {
    Track::silence(seconds).with(0.0, 1.0, wood(hertz)).with(0.0, 0.4, puff(rng, 4000.0, 0.002))
}

fn knocks(rng: &mut Rng, [first, second]: [i32; 2]) -> Track {
    tick(rng, 0.2, note(first)).with(0.05, 0.9, bell(note(second), 0.03))
}

fn kill(rng: &mut Rng) -> Track {
    tick(rng, 0.35, 1300.0).with(0.0, 0.8, thump(130.0, 0.03)).with(0.04, 0.8, bell(note(22), 0.06))
}

fn heartbeat(_: &mut Rng) -> Track {
    let beats = Track::silence(0.55).with(0.0, 1.0, thump(56.0, 0.045));
    beats.with(0.24, 0.7, thump(66.0, 0.035)).driven(1.8).low(320.0)
}

fn refusal(_: &mut Rng) -> Track {
    let buzz = |semitones| saw(0.1, move |_| note(semitones)).low(900.0).faded(0.005, 0.04);
    Track::silence(0.24).with(0.0, 1.0, buzz(-18)).with(0.11, 1.0, buzz(-21))
}

/// Each chord has its start, its length and its notes, and a drum marks those that are held.
fn fanfare(rng: &mut Rng, seconds: f64, chords: &[(f64, f64, &[i32])]) -> Track {
    let mut track = Track::silence(seconds);
    for &(start, length, notes) in chords {
        for semitones in notes {
            track = track.with(start, 0.6, brass(note(*semitones), length));
        }
        if length > 0.4 {
            let drum = thump(note(-33), 0.13).with(0.0, 0.4, puff(rng, 300.0, 0.04));
            track = track.with(start, 0.9, drum);
        }
    }
    track.room(0.3, 0.3)
}

fn war_horn(rng: &mut Rng) -> Track {
    fanfare(rng, 2.3, &[(0.0, 0.45, &[-26]), (0.35, 1.5, &[-21, -33])]).driven(1.6)
}

fn objective(rng: &mut Rng) -> Track {
    fanfare(rng, 1.7, &[(0.0, 0.16, &[-14]), (0.15, 0.16, &[-9]), (0.3, 0.95, &[-2, -5, -9])])
}

fn victory(rng: &mut Rng) -> Track {
    let chords: [(f64, f64, &[i32]); 6] = [
        (0.0, 0.15, &[-9, -14]),
        (0.15, 0.15, &[-9, -14]),
        (0.3, 0.15, &[-9, -14]),
        (0.45, 0.5, &[-1, -6, -13]),
        (0.9, 0.5, &[1, -4, -11]),
        (1.35, 1.6, &[3, -2, -5, -21]),
    ];
    fanfare(rng, 3.4, &chords).with(1.35, 0.5, chimes(1.6, 0.09, &[15, 19, 22, 27]))
}

fn defeat(rng: &mut Rng) -> Track {
    let chords: [(f64, f64, &[i32]); 3] = [
        (0.0, 0.7, &[-6, -14, -21]),
        (0.6, 0.7, &[-7, -13, -28]),
        (1.2, 1.8, &[-9, -18, -26, -33]),
    ];
    fanfare(rng, 3.4, &chords).with(1.2, 0.5, metal(note(-21), 0.4))
}
