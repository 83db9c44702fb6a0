//! One sound as it plays: how loud it is in each ear, and how dull.

use std::f32::consts::{FRAC_PI_4, SQRT_2, TAU};
use std::sync::Arc;

use bevy::prelude::*;
use ravelin_shared::content::{Recording, Sound};
use ravelin_shared::ids::SoundId;

/// A sound is at full volume within this share of its reach.
const NEAR: f32 = 0.07;
/// The player's own sounds count this many times over when voices are scarce.
const OWN_PRIORITY: f32 = 4.0;
/// How far to one side a sound can be, as a share. The far ear always hears a little.
const WIDTH: f32 = 0.8;
/// In hertz: where the top is cut off from a near sound, and from one at the end of its reach.
const BRIGHT: f32 = 20_000.0;
const DISTANT: f32 = 1800.0;
/// What these do to the cut-off: being behind the listener, behind a wall, and heard under water.
const BEHIND: f32 = 0.4;
const HIDDEN: f32 = 0.12;
const SUBMERGED: f32 = 0.03;
/// What a wall does to the volume.
const HIDDEN_VOLUME: f32 = 0.55;
/// Seconds to follow a change of volume, for a sound and for a loop.
const EASING: (f32, f32) = (0.006, 0.12);

#[derive(Clone, Copy, Default)]
pub struct Ears {
    pub position: Vec3,
    pub rotation: Quat,
    pub is_submerged: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bus {
    Effects,
    Ambience,
}

/// Tells one loop from the others of its sound. It plays for as long as each frame asks for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LoopId(pub usize);

#[derive(Clone)]
pub struct Note {
    pub sound: SoundId,
    pub recording: Arc<Recording>,
    pub volume: f32,
    pub pitch: f32,
    pub reach: f32,
    pub priority: f32,
    pub voices: usize,
    pub bus: Bus,
    /// With none, it is in the listener's head.
    pub place: Option<Vec3>,
    /// There is a wall in between.
    pub is_hidden: bool,
    /// In seconds.
    pub delay: f32,
    pub held: Option<LoopId>,
}

impl Note {
    pub fn new(id: SoundId, sound: &Sound, recording: Arc<Recording>) -> Note {
        Note {
            sound: id,
            recording,
            volume: sound.volume,
            pitch: 1.0,
            reach: sound.reach,
            priority: sound.priority,
            voices: sound.voices.into(),
            bus: Bus::Effects,
            place: None,
            is_hidden: false,
            delay: 0.0,
            held: None,
        }
    }

    /// As a share of its reach.
    fn remoteness(&self, ears: &Ears) -> f32 {
        self.place.map_or(0.0, |place| (place.distance(ears.position) / self.reach).min(1.0))
    }

    /// It halves as the distance doubles, and tapers to nothing at its reach.
    fn loudness(&self, ears: &Ears) -> f32 {
        let remoteness = self.remoteness(ears);
        let wall = if self.is_hidden { HIDDEN_VOLUME } else { 1.0 };
        self.volume * wall * NEAR / remoteness.max(NEAR) * (1.0 - remoteness.powi(4))
    }

    /// How much it deserves a voice.
    pub fn claim(&self, ears: &Ears) -> f32 {
        self.loudness(ears) * self.priority * if self.place.is_none() { OWN_PRIORITY } else { 1.0 }
    }

    /// The gain of each ear, and the cut-off in hertz.
    fn heard(&self, ears: &Ears) -> (Vec2, f32) {
        let offset =
            self.place.map_or(Vec3::ZERO, |it| ears.rotation.inverse() * (it - ears.position));
        // Within a metre it drifts to the middle, and so does not leap from ear to ear.
        let way = offset / offset.length().max(1.0);
        let balance = Vec2::from_angle((1.0 + way.x * WIDTH) * FRAC_PI_4) * SQRT_2;
        let cut_off = BRIGHT
            * (DISTANT / BRIGHT).powf(self.remoteness(ears).sqrt())
            * 1.0.lerp(BEHIND, way.z.max(0.0))
            * if self.is_hidden { HIDDEN } else { 1.0 };
        let under_water = if ears.is_submerged { BRIGHT * SUBMERGED } else { BRIGHT };
        (balance * self.loudness(ears), cut_off.min(under_water))
    }
}

pub struct Voice {
    pub note: Note,
    /// It is fading out, and no longer counts.
    pub is_released: bool,
    /// In samples of the recording.
    position: f64,
    /// `None` until it has sounded.
    gains: Option<Vec2>,
    dulled: f32,
}

impl Voice {
    pub fn new(note: Note) -> Voice {
        let gains = note.held.map(|_| Vec2::ZERO);
        Voice { note, is_released: false, position: 0.0, gains, dulled: 0.0 }
    }

    /// A sound gives way more readily as it nears its end.
    pub fn claim(&self, ears: &Ears) -> f32 {
        let left = 1.0 - self.position as f32 / self.note.recording.samples.len() as f32;
        self.note.claim(ears) * left * left
    }

    pub fn is_over(&self) -> bool {
        let is_silent = self.gains.is_none_or(|gains| gains.max_element() < 1e-4);
        (self.is_released && is_silent)
            || self.position as usize >= self.note.recording.samples.len()
    }

    /// Adds itself to a block that plays at `rate` frames a second.
    pub fn render(&mut self, block: &mut [Vec2], rate: f32, ears: &Ears, volume: f32) {
        let Note { recording, pitch, delay, held, .. } = &self.note;
        if *delay > 0.0 {
            self.note.delay -= block.len() as f32 / rate;
            return;
        }
        let (wanted, cut_off) = self.note.heard(ears);
        let wanted = if self.is_released { Vec2::ZERO } else { wanted * volume };
        let easing = 1.0 / (rate * if held.is_some() { EASING.1 } else { EASING.0 });
        let openness = 1.0 - (-TAU * cut_off / rate).exp();
        let step = f64::from(recording.rate as f32 * pitch / rate);
        let (samples, mut gains) = (&recording.samples[..], self.gains.unwrap_or(wanted));
        let at = |index: usize| match samples.get(index) {
            Some(sample) => *sample,
            None if held.is_some() => samples[index % samples.len()],
            None => 0.0,
        };
        for frame in block {
            // A cubic through four samples, since a line through two would hiss at these rates.
            let index = self.position as usize;
            let share = (self.position - index as f64) as f32;
            let (a, b, c, d) = (at(index), at(index + 1), at(index + 2), at(index + 3));
            let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + share * (3.0 * (b - c) + d - a);
            let sample = b + 0.5 * share * (c - a + share * bend);
            self.dulled += (sample - self.dulled) * openness;
            gains += (wanted - gains) * easing;
            *frame += gains * self.dulled;
            self.position += step;
        }
        if held.is_some() {
            self.position %= samples.len() as f64;
        }
        self.gains = Some(gains);
    }
}
