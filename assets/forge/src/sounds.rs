//! Synthesised sounds, as 16-bit mono WAV files.

use crate::math::{ramp, sin};

/// Samples per second.
const RATE: u32 = 22_050;

/// A chime that rises by a fourth, from B5 to E6.
pub fn pickup() -> Vec<u8> {
    wav(0.4, |time| 0.45 * bell(987.77, time) + 0.55 * bell(1318.51, time - 0.08))
}

/// A note `time` seconds after it is struck. Its overtones die away first.
fn bell(hertz: f64, time: f64) -> f64 {
    let partials = [(1.0, 0.8), (2.0, 0.3), (3.0, 0.15)].map(|(multiple, level)| {
        level * sin(360.0 * hertz * multiple * time) * libm::exp(-(7.0 + 4.0 * multiple) * time)
    });
    ramp(0.0, 0.003, time) * partials.iter().sum::<f64>()
}

/// Samples a signal in -1..1, and fades its end so that it stops without a click.
fn wav(seconds: f64, signal: impl Fn(f64) -> f64) -> Vec<u8> {
    const PCM: u16 = 1;
    const CHANNELS: u16 = 1;
    const SAMPLE_BYTES: u16 = 2;
    let count = (seconds * f64::from(RATE)).round() as u32;
    let samples = (0..count).map(|index| {
        let time = f64::from(index) / f64::from(RATE);
        (signal(time) * ramp(seconds, seconds - 0.05, time) * f64::from(i16::MAX)).round() as i16
    });
    let format = [
        [PCM, CHANNELS].map(u16::to_le_bytes).concat(),
        [RATE, RATE * u32::from(SAMPLE_BYTES)].map(u32::to_le_bytes).concat(),
        [SAMPLE_BYTES, 8 * SAMPLE_BYTES].map(u16::to_le_bytes).concat(),
    ];
    let data: Vec<_> = samples.flat_map(i16::to_le_bytes).collect();
    let wave = [b"WAVE".to_vec(), chunk(b"fmt ", &format.concat()), chunk(b"data", &data)];
    chunk(b"RIFF", &wave.concat())
}

fn chunk(tag: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [&tag[..], &(contents.len() as u32).to_le_bytes(), contents].concat()
}
