//! A run of samples, and the ways to shape, filter and layer it. Times are in seconds.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::FloatExt;

use crate::math::ramp;

/// Samples a second.
pub const RATE: f64 = 22_050.0;

#[derive(Clone, Default)]
pub struct Track(pub Vec<f64>);

#[derive(Clone, Copy)]
pub enum Pass {
    Low,
    Band,
    High,
}

pub fn samples_in(seconds: f64) -> usize {
    (seconds * RATE).round() as usize
}

/// Falls from 1 by a factor of e every `decay`.
pub fn fall(time: f64, decay: f64) -> f64 {
    libm::exp(-time / decay)
}

/// Passes smoothly through values that are evenly spread from 0 to 1.
pub fn contour(values: &[f64], share: f64) -> f64 {
    let along = share.clamp(0.0, 1.0) * (values.len() - 1) as f64;
    let index = (along as usize).min(values.len() - 2);
    values[index].lerp(values[index + 1], ramp(0.0, 1.0, along - index as f64))
}

impl Track {
    pub fn of(seconds: f64, signal: impl FnMut(f64) -> f64) -> Track {
        Track((0..samples_in(seconds)).map(|index| index as f64 / RATE).map(signal).collect())
    }

    pub fn silence(seconds: f64) -> Track {
        Track::of(seconds, |_| 0.0)
    }

    pub fn seconds(&self) -> f64 {
        self.0.len() as f64 / RATE
    }

    pub fn peak(&self) -> f64 {
        self.0.iter().fold(1e-12, |peak, sample| sample.abs().max(peak))
    }

    /// Replaces each sample, given its time and its value.
    fn mapped(mut self, mut change: impl FnMut(f64, f64) -> f64) -> Track {
        for (index, sample) in self.0.iter_mut().enumerate() {
            *sample = change(index as f64 / RATE, *sample);
        }
        self
    }

    pub fn shaped(self, mut gain: impl FnMut(f64) -> f64) -> Track {
        self.mapped(|time, sample| sample * gain(time))
    }

    /// The envelope of something that is hit.
    pub fn struck(self, attack: f64, decay: f64) -> Track {
        self.shaped(|time| ramp(0.0, attack, time) * fall((time - attack).max(0.0), decay))
    }

    /// Rises from nothing at its start, and sinks to nothing at its end.
    pub fn faded(self, attack: f64, release: f64) -> Track {
        let last = self.seconds() - 1.0 / RATE;
        self.shaped(|time| ramp(0.0, attack, time) * ramp(last, last - release, time))
    }

    /// Saturates it. From about 3 on, it is harsh.
    pub fn driven(self, amount: f64) -> Track {
        let gain = amount / self.peak();
        self.mapped(|_, sample| libm::tanh(sample * gain))
    }

    /// Lays another over it from `start` on, with its peak at `level`. What does not fit is lost.
    pub fn with(mut self, start: f64, level: f64, layer: Track) -> Track {
        let gain = level / layer.peak();
        let layer = layer.faded(0.0005, 0.01);
        for (sample, other) in self.0.iter_mut().skip(samples_in(start)).zip(layer.0) {
            *sample += other * gain;
        }
        self
    }

    /// A two-pole state-variable filter, which stays stable while its frequency moves.
    pub fn swept(self, pass: Pass, resonance: f64, hertz: impl Fn(f64) -> f64) -> Track {
        /// Samples between two looks at the frequency.
        const STRIDE: usize = 8;
        let (damping, mut state, mut pull, mut count) = (1.0 / resonance, [0.0; 2], 0.0, 0);
        self.mapped(|time, input| {
            if count % STRIDE == 0 {
                pull = libm::tan(PI * (hertz(time) / RATE).clamp(0.0, 0.47));
            }
            count += 1;
            let band = (state[0] + pull * (input - state[1])) / (1.0 + pull * (pull + damping));
            let low = state[1] + pull * band;
            state = [2.0 * band - state[0], 2.0 * low - state[1]];
            match pass {
                Pass::Low => low,
                Pass::Band => band * damping,
                Pass::High => input - damping * band - low,
            }
        })
    }

    pub fn low(self, hertz: f64) -> Track {
        self.swept(Pass::Low, 0.7, |_| hertz)
    }

    pub fn high(self, hertz: f64) -> Track {
        self.swept(Pass::High, 0.7, |_| hertz)
    }

    pub fn band(self, hertz: f64, resonance: f64) -> Track {
        self.swept(Pass::Band, resonance, |_| hertz)
    }

    /// Adds dull echoes that die by a factor of e every `decay`, with their peak at `wet` of its own.
    pub fn room(self, decay: f64, wet: f64) -> Track {
        /// In samples. No two share a factor, so the echoes never line up.
        const COMBS: [usize; 6] = [557, 641, 727, 811, 907, 1013];
        const DIFFUSERS: [usize; 3] = [223, 89, 31];
        let mut tail = vec![0.0; self.0.len()];
        for delay in COMBS {
            let (kept, mut dull) = (fall(delay as f64 / RATE, decay), 0.0);
            let mut line = self.0.clone();
            for index in delay..line.len() {
                dull = dull.lerp(line[index - delay], 0.6);
                line[index] += dull * kept;
                tail[index] += dull;
            }
        }
        for delay in DIFFUSERS {
            let mut line = vec![0.0; delay];
            for (index, sample) in tail.iter_mut().enumerate() {
                let held = line[index % delay];
                line[index % delay] = *sample + 0.6 * held;
                *sample = held - 0.6 * line[index % delay];
            }
        }
        let level = self.peak() * wet;
        self.with(0.0, level, Track(tail).high(140.0))
    }

    /// Drops its first `overlap`, and blends that into its end, so that it repeats without a seam.
    pub fn looped(mut self, overlap: f64) -> Track {
        let head: Vec<f64> = self.0.drain(..samples_in(overlap)).collect();
        let from = self.0.len() - head.len();
        for (index, (sample, first)) in self.0[from..].iter_mut().zip(&head).enumerate() {
            let (rising, falling) = libm::sincos(FRAC_PI_2 * index as f64 / head.len() as f64);
            *sample = *sample * falling + first * rising;
        }
        self
    }
}
