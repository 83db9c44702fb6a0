//! A clip is a run of evenly spaced poses, with the facts that the game needs about it.

use super::pose::Pose;
use crate::math::ramp;

const FRAMES_PER_SECOND: f64 = 40.0;

pub struct Clip<P = Pose> {
    pub name: &'static str,
    pub seconds: f64,
    /// The first is at 0 and the last at `seconds`.
    pub frames: Vec<P>,
    /// The ground speed at which the feet do not slide, in m/s.
    pub speed: Option<f64>,
    /// Names, with seconds from the start.
    pub events: &'static [(&'static str, f64)],
}

/// How a movement arrives at a key.
#[derive(Clone, Copy)]
pub enum Ease {
    Smooth,
    Faster,
    Steady,
    Slower,
}

impl<P> Clip<P> {
    /// Samples a function of the share of the clip that has passed.
    pub fn sampled(name: &'static str, seconds: f64, pose: impl Fn(f64) -> P) -> Self {
        let steps = (seconds * FRAMES_PER_SECOND).round() as u32;
        let frames = (0..=steps).map(|step| pose(f64::from(step) / f64::from(steps))).collect();
        Self { name, seconds, frames, speed: None, events: &[] }
    }
}

impl Clip {
    /// Moves from standing through poses, each reached at its time in seconds.
    pub fn keyed(name: &'static str, keys: &[(f64, Ease, Pose)]) -> Self {
        let seconds = keys[keys.len() - 1].0;
        Self::sampled(name, seconds, |share| {
            let now = share * seconds;
            let (mut since, mut from) = (0.0, Pose::standing());
            for &(until, ease, to) in keys {
                if now < until {
                    return from.lerp(&to, ease.apply((now - since) / (until - since)));
                }
                (since, from) = (until, to);
            }
            from
        })
    }
}

impl Ease {
    fn apply(self, t: f64) -> f64 {
        match self {
            Self::Smooth => ramp(0.0, 1.0, t),
            Self::Faster => t * t,
            Self::Steady => t,
            Self::Slower => t * (2.0 - t),
        }
    }
}
