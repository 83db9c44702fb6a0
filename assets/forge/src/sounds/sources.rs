//! The raw stuff of sounds: noise, oscillators, and things that ring, thump or bubble.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::track::{Pass, RATE, Track, contour, fall};
use crate::math::between;

/// A value that is off by up to `share` of itself, so that no two takes are alike.
pub fn about(rng: &mut Rng, value: f64, share: f64) -> f64 {
    value * between(rng, 1.0 - share, 1.0 + share)
}

/// In hertz, so many semitones above the A of 440.
pub fn note(semitones: i32) -> f64 {
    440.0 * libm::exp2(f64::from(semitones) / 12.0)
}

pub fn wave(hertz: f64, time: f64) -> f64 {
    libm::sin(TAU * hertz * time)
}

/// Drifts between -1 and 1, and turns about `hertz` times a second.
pub fn drift(rng: &mut Rng, seconds: f64, hertz: f64) -> impl Fn(f64) -> f64 + use<> {
    let count = (seconds * hertz) as usize + 2;
    let values: Vec<_> = (0..count).map(|_| between(rng, -1.0, 1.0)).collect();
    move |time| contour(&values, time / seconds)
}

pub fn hiss(rng: &mut Rng, seconds: f64) -> Track {
    Track::of(seconds, |_| between(rng, -1.0, 1.0))
}

/// Single clicks, about so many a second. Most are faint.
pub fn crackle(rng: &mut Rng, seconds: f64, rate: impl Fn(f64) -> f64) -> Track {
    Track::of(seconds, |time| {
        let size = between(rng, -1.0, 1.0);
        if rng.f64() < rate(time) / RATE { size * size.abs() } else { 0.0 }
    })
}

/// `shape` is given the phase from 0 to 1, and how far that moves in a sample.
fn oscillate(seconds: f64, hertz: impl Fn(f64) -> f64, shape: fn(f64, f64) -> f64) -> Track {
    let mut phase = 0.0;
    Track::of(seconds, |time| {
        let step = hertz(time) / RATE;
        phase = (phase + step) % 1.0;
        shape(phase, step)
    })
}

pub fn sine(seconds: f64, hertz: impl Fn(f64) -> f64) -> Track {
    oscillate(seconds, hertz, |phase, _| wave(1.0, phase))
}

/// A sawtooth, with its edge rounded so that it does not alias.
pub fn saw(seconds: f64, hertz: impl Fn(f64) -> f64) -> Track {
    oscillate(seconds, hertz, |phase, step| {
        let (after, before) =
            ((1.0 - phase / step).max(0.0), (1.0 - (1.0 - phase) / step).max(0.0));
        2.0 * phase - 1.0 + after * after - before * before
    })
}

/// Partials as multiples of `hertz`. The higher are fainter, and die sooner.
fn ring(hertz: f64, decay: f64, partials: &[f64]) -> Track {
    let audible: Vec<_> = partials.iter().filter(|it| hertz * **it < RATE * 0.45).collect();
    Track::of(decay * 6.0, |time| {
        let partial = |it: &&f64| wave(hertz * **it, time) * fall(time, decay / it.sqrt()) / **it;
        audible.iter().map(partial).sum()
    })
}

pub fn metal(hertz: f64, decay: f64) -> Track {
    ring(hertz, decay, &[1.0, 1.47, 2.09, 2.76, 3.43, 4.61, 5.4])
}

pub fn bell(hertz: f64, decay: f64) -> Track {
    ring(hertz, decay, &[1.0, 2.003, 3.01, 4.17])
}

pub fn wood(hertz: f64) -> Track {
    ring(hertz, 0.018, &[1.0, 2.32, 3.9])
}

/// A low note that drops an octave and a half as it is struck, as a drum's does.
pub fn thump(hertz: f64, decay: f64) -> Track {
    sine(decay * 6.0, |time| hertz * (1.0 + 1.8 * fall(time, decay * 0.3))).struck(0.001, decay)
}

/// A burst of noise round a frequency.
pub fn puff(rng: &mut Rng, hertz: f64, decay: f64) -> Track {
    hiss(rng, decay * 6.0).band(about(rng, hertz, 0.15), 0.9).struck(0.001, decay)
}

/// Noise whose top end closes in as it dies, as that of a blast does.
pub fn roar(rng: &mut Rng, (from, to): (f64, f64), decay: f64) -> Track {
    let closing = |time| to + (from - to) * fall(time, decay * 0.6);
    hiss(rng, decay * 6.0).swept(Pass::Low, 0.8, closing).struck(0.001, decay)
}

/// Rushing air, whose pitch passes through some frequencies.
pub fn whoosh(rng: &mut Rng, seconds: f64, pitches: &[f64]) -> Track {
    hiss(rng, seconds)
        .swept(Pass::Band, 2.2, |time| contour(pitches, time / seconds))
        .low(4500.0)
        .faded(seconds * 0.4, seconds * 0.6)
}

/// Grains that fall and settle.
pub fn debris(rng: &mut Rng, hertz: f64, decay: f64) -> Track {
    crackle(rng, decay * 5.0, |time| 900.0 * fall(time, decay))
        .band(hertz, 1.4)
        .struck(0.004, decay * 1.6)
}

/// Two metal parts meeting.
pub fn clack(rng: &mut Rng, hertz: f64) -> Track {
    Track::silence(0.12)
        .with(0.0, 1.0, puff(rng, hertz * 2.0, 0.004))
        .with(0.0, 0.7, metal(about(rng, hertz, 0.05), 0.016))
        .with(0.0, 0.4, wood(hertz * 0.27))
}

/// A bubble's note rises as it nears the surface.
pub fn bubble(hertz: f64) -> Track {
    let decay = 14.0 / hertz;
    sine(decay * 5.0, |time| hertz * (1.0 + 0.22 * time / decay)).struck(0.002, decay)
}

/// So many things at random times, each with a random level of up to 1.
pub fn scatter(rng: &mut Rng, seconds: f64, count: u32, thing: fn(&mut Rng) -> Track) -> Track {
    (0..count).fold(Track::silence(seconds), |track, _| {
        track.with(rng.f64() * seconds * 0.92, between(rng, 0.25, 1.0), thing(rng))
    })
}

/// A horn: three sawteeth a little apart, which brighten as they are blown harder.
pub fn brass(hertz: f64, seconds: f64) -> Track {
    let lips = |time: f64| 1.0 - 0.04 * fall(time, 0.03) + 0.004 * wave(5.2, time);
    let section = [0.996, 1.0, 1.005].into_iter().fold(Track::silence(seconds), |track, off| {
        track.with(0.0, 1.0, saw(seconds, |time| hertz * off * lips(time)))
    });
    let breath = |time: f64| hertz * (1.5 + 5.0 * (1.0 - fall(time, 0.05)) * fall(time, seconds));
    section.swept(Pass::Low, 1.1, breath).faded(0.03, seconds * 0.45)
}
