//! Throats: a buzz of vocal folds and breath, through resonances that glide from vowel to vowel.

use fastrand::Rng;

use super::Recipe;
use super::sources::{about, debris, drift, hiss, saw, sine};
use super::track::{Pass, Track, contour};

/// The first three resonances of a man's throat, in hertz.
type Vowel = [f64; 3];
const AH: Vowel = [730.0, 1120.0, 2450.0];
const EH: Vowel = [540.0, 1800.0, 2500.0];
const EE: Vowel = [300.0, 2250.0, 3000.0];
const OH: Vowel = [520.0, 850.0, 2400.0];
const OO: Vowel = [320.0, 800.0, 2250.0];
const UH: Vowel = [620.0, 1200.0, 2400.0];
const ER: Vowel = [470.0, 1330.0, 1680.0];

#[derive(Clone, Copy)]
struct Throat {
    name: &'static str,
    hertz: f64,
    /// As a share of a man's. A longer one has lower resonances.
    length: f64,
    /// From 0 to 1, as are the next two: every other pulse weakens, air leaks, and bones rattle.
    growl: f64,
    breath: f64,
    rattle: f64,
    /// Multiplies how long each call lasts.
    drawl: f64,
}

const MAN: Throat = Throat {
    name: "man",
    hertz: 135.0,
    length: 1.0,
    growl: 0.12,
    breath: 0.2,
    rattle: 0.0,
    drawl: 0.8,
};
const THROATS: [Throat; 5] = [
    MAN,
    Throat { name: "ghoul", hertz: 98.0, growl: 0.5, breath: 0.7, rattle: 0.3, drawl: 1.0, ..MAN },
    Throat { name: "imp", hertz: 330.0, length: 0.68, growl: 0.35, breath: 0.55, ..MAN },
    Throat { name: "beast", hertz: 84.0, length: 1.3, growl: 0.9, breath: 0.45, drawl: 1.0, ..MAN },
    Throat { name: "giant", hertz: 56.0, length: 1.7, growl: 0.8, breath: 0.35, drawl: 1.5, ..MAN },
];

/// Each list is spread evenly over the call.
struct Call {
    name: &'static str,
    seconds: f64,
    pitch: &'static [f64],
    effort: &'static [f64],
    /// One of these for each take.
    vowels: [&'static [Vowel]; 2],
}

const CALLS: [Call; 4] = [
    Call {
        name: "taunt",
        seconds: 0.85,
        pitch: &[0.85, 1.3, 1.42, 1.3, 0.9],
        effort: &[0.3, 0.9, 1.0, 0.9, 0.7, 0.0],
        vowels: [&[ER, AH, AH, UH], &[OO, OH, AH, ER]],
    },
    // It rises, to say that a blow is coming.
    Call {
        name: "wind_up",
        seconds: 0.4,
        pitch: &[0.95, 1.15, 1.65],
        effort: &[0.25, 0.55, 1.0, 0.6],
        vowels: [&[ER, UH, AH], &[EE, EH, AH]],
    },
    Call {
        name: "hurt",
        seconds: 0.24,
        pitch: &[1.6, 1.4, 0.95],
        effort: &[1.0, 0.8, 0.1],
        vowels: [&[UH, ER], &[EH, UH]],
    },
    Call {
        name: "death",
        seconds: 0.85,
        pitch: &[1.5, 1.65, 1.2, 0.8, 0.5],
        effort: &[0.9, 1.0, 0.7, 0.4, 0.2, 0.0],
        vowels: [&[AH, AH, UH, OO], &[EH, AH, OH, ER]],
    },
];

pub fn recipes() -> Vec<Recipe> {
    let calls = THROATS.into_iter().flat_map(|throat| CALLS.iter().map(move |call| (throat, call)));
    let recipes = calls.map(|(throat, call)| {
        let mut takes = call.vowels.into_iter().cycle();
        let make = move |rng: &mut Rng| utter(rng, throat, call, takes.next().expect("it cycles"));
        let recipe = Recipe::new(&format!("{}_{}", throat.name, call.name), 2, make);
        if throat.length > 1.0 { recipe.dull() } else { recipe }
    });
    recipes.collect()
}

fn utter(rng: &mut Rng, throat: Throat, call: &Call, vowels: &[Vowel]) -> Track {
    let seconds = about(rng, call.seconds * throat.drawl, 0.08);
    let (base, quaver) = (about(rng, throat.hertz, 0.07), drift(rng, seconds, 11.0));
    let (jitter, shimmer) = (drift(rng, seconds, 90.0), drift(rng, seconds, 40.0));
    let hertz = |time: f64| {
        let unsteady = 0.03 * quaver(time) + 0.09 * throat.growl * jitter(time);
        base * contour(call.pitch, time / seconds) * (1.0 + unsteady)
    };
    let mut undertone = sine(seconds, |time| hertz(time) / 2.0).0.into_iter();
    let source = Track::silence(seconds)
        .with(0.0, 1.0, saw(seconds, hertz))
        .with(0.0, throat.breath, hiss(rng, seconds))
        .shaped(|time| {
            1.0 + throat.growl * (undertone.next().unwrap_or(0.0) + 0.5 * shimmer(time))
        });

    let mut voice = Track::silence(seconds + 0.12).with(0.0, 0.3, source.clone().low(base * 2.0));
    for (index, (level, sharpness)) in
        [(1.0, 6.0), (0.7, 9.0), (0.35, 11.0)].into_iter().enumerate()
    {
        let path: Vec<_> = vowels.iter().map(|vowel| vowel[index] / throat.length).collect();
        let formant =
            source.clone().swept(Pass::Band, sharpness, |it| contour(&path, it / seconds));
        voice = voice.with(0.0, level, formant);
    }
    let release = |time| crate::math::ramp(seconds, seconds - 0.05, time);
    voice
        .driven(1.2 + 2.0 * throat.growl)
        .low(4200.0 / throat.length)
        .with(seconds * 0.2, throat.rattle, debris(rng, 1500.0, seconds * 0.4))
        .shaped(|time| contour(call.effort, time / seconds) * release(time))
        .faded(0.012, 0.01)
        .room(0.05, 0.12)
}
