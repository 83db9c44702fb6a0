//! Synthesised sounds, as 16-bit mono WAV files. All are about as loud as each other, and
//! `sounds.ron` sets the balance.

mod magic;
mod signals;
mod sources;
mod track;
mod voices;
mod weapons;
mod world;

use fastrand::Rng;
use track::{RATE, Track, samples_in};

/// The root mean square of the loudest tenth of a second, unless the peak would pass the next.
const LOUDNESS: f64 = 0.25;
const PEAK: f64 = 0.89;

struct Recipe {
    name: String,
    /// Each is made with its own seed.
    takes: u64,
    make: Box<dyn FnMut(&mut Rng) -> Track>,
    is_dull: bool,
    loops: bool,
}

/// Each file's path and contents.
pub fn all() -> Vec<(String, Vec<u8>)> {
    let books =
        [weapons::recipes, voices::recipes, world::recipes, magic::recipes, signals::recipes];
    let mut files = Vec::new();
    for mut recipe in books.into_iter().flat_map(|book| book()) {
        for take in 1..=recipe.takes {
            files.push((format!("sounds/{}_{take}.wav", recipe.name), recipe.record(take)));
        }
    }
    files
}

impl Recipe {
    /// The seconds that a loop loses to blending its ends.
    const OVERLAP: f64 = 0.4;

    fn new(name: &str, takes: u64, make: impl FnMut(&mut Rng) -> Track + 'static) -> Recipe {
        Recipe { name: name.into(), takes, make: Box::new(make), is_dull: false, loops: false }
    }

    /// It has little above 5 kHz, so half the rate will do.
    fn dull(self) -> Recipe {
        Recipe { is_dull: true, ..self }
    }

    fn looping(self) -> Recipe {
        Recipe { loops: true, ..self }
    }

    fn record(&mut self, take: u64) -> Vec<u8> {
        let seed =
            self.name.bytes().fold(take, |seed, byte| seed.wrapping_mul(131) ^ u64::from(byte));
        let mut track = (self.make)(&mut Rng::with_seed(seed)).high(28.0);
        if self.is_dull {
            track = track.low(4200.0).low(4200.0).low(4600.0);
        }
        let release = track.seconds() * 0.2;
        track = if self.loops { track.looped(Self::OVERLAP) } else { track.faded(0.0007, release) };
        let gain = (LOUDNESS / loudness(&track)).min(PEAK / track.peak()) * f64::from(i16::MAX);
        let stride = if self.is_dull { 2 } else { 1 };
        let samples = track.0.iter().step_by(stride).map(|sample| (sample * gain).round() as i16);
        wav(RATE as u32 / stride as u32, samples)
    }
}

fn loudness(track: &Track) -> f64 {
    let window = samples_in(0.1);
    let energy = |from| track.0.iter().skip(from).take(window).map(|it| it * it).sum::<f64>();
    let most = (0..track.0.len()).step_by(window / 4).map(energy).fold(0.0, f64::max);
    (most / window as f64).sqrt()
}

fn wav(rate: u32, samples: impl Iterator<Item = i16>) -> Vec<u8> {
    const PCM: u16 = 1;
    const CHANNELS: u16 = 1;
    const SAMPLE_BYTES: u16 = 2;
    let format = [
        [PCM, CHANNELS].map(u16::to_le_bytes).concat(),
        [rate, rate * u32::from(SAMPLE_BYTES)].map(u32::to_le_bytes).concat(),
        [SAMPLE_BYTES, 8 * SAMPLE_BYTES].map(u16::to_le_bytes).concat(),
    ];
    let data: Vec<_> = samples.flat_map(i16::to_le_bytes).collect();
    let wave = [b"WAVE".to_vec(), chunk(b"fmt ", &format.concat()), chunk(b"data", &data)];
    chunk(b"RIFF", &wave.concat())
}

fn chunk(tag: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [&tag[..], &(contents.len() as u32).to_le_bytes(), contents].concat()
}
