//! Decides which notes get a voice, and sums the voices without clipping.

use bevy::prelude::*;

use super::voice::{Bus, Ears, Note, Voice};

/// Frames that are made at once.
pub const BLOCK: usize = 128;
const MOST_VOICES: usize = 32;
/// Loops have voices of their own, so that a fight does not cut holes in them.
const MOST_LOOPS: usize = 12;
/// The limiter holds the sum under this, and lets go over so many seconds.
const CEILING: f32 = 0.95;
const RECOVERY: f32 = 0.25;

pub struct Mixer {
    /// Frames a second.
    rate: f32,
    ears: Ears,
    /// By [`Bus`].
    volumes: [f32; 2],
    voices: Vec<Voice>,
    /// The limiter's, from 0 to 1.
    gain: f32,
}

impl Mixer {
    pub fn new(rate: u32) -> Mixer {
        Mixer {
            rate: rate as f32,
            ears: default(),
            volumes: [1.0; 2],
            voices: Vec::new(),
            gain: 1.0,
        }
    }

    pub fn set_volume(&mut self, bus: Bus, volume: f32) {
        self.volumes[bus as usize] = volume;
    }

    /// Takes one frame's notes. A loop that is not among them fades out.
    pub fn conduct(&mut self, ears: Ears, notes: impl IntoIterator<Item = Note>) {
        self.ears = ears;
        for voice in self.voices.iter_mut().filter(|voice| voice.note.held.is_some()) {
            voice.is_released = true;
        }
        for note in notes {
            if note.held.is_some() { self.hold(note) } else { self.strike(note) }
        }
        self.voices.retain(|voice| !voice.is_over());
    }

    fn hold(&mut self, note: Note) {
        let loops = self.voices.iter().filter(|voice| voice.note.held.is_some()).count();
        let is_same = |it: &&mut Voice| (it.note.sound, it.note.held) == (note.sound, note.held);
        match self.voices.iter_mut().find(is_same) {
            Some(voice) => {
                voice.note = Note { recording: voice.note.recording.clone(), ..note };
                voice.is_released = false;
            }
            None if loops < MOST_LOOPS => self.voices.push(Voice::new(note)),
            None => {}
        }
    }

    /// With its sound's voices taken, or all of them, it must beat the weakest to play.
    fn strike(&mut self, note: Note) {
        let counts = |voice: &Voice| !voice.is_released && voice.note.held.is_none();
        let is_alike = |voice: &Voice| counts(voice) && voice.note.sound == note.sound;
        let is_capped = self.voices.iter().filter(|it| is_alike(it)).count() >= note.voices;
        if is_capped || self.voices.iter().filter(|it| counts(it)).count() >= MOST_VOICES {
            let ears = &self.ears;
            let rivals =
                self.voices.iter_mut().filter(|it| is_alike(it) || (!is_capped && counts(it)));
            match rivals.min_by(|a, b| a.claim(ears).total_cmp(&b.claim(ears))) {
                Some(weakest) if weakest.claim(ears) < note.claim(ears) => {
                    weakest.is_released = true
                }
                _ => return,
            }
        }
        self.voices.push(Voice::new(note));
    }

    /// Left in `x`, and right in `y`.
    pub fn render(&mut self) -> [Vec2; BLOCK] {
        let mut block = [Vec2::ZERO; BLOCK];
        self.voices.retain_mut(|voice| {
            voice.render(&mut block, self.rate, &self.ears, self.volumes[voice.note.bus as usize]);
            !voice.is_over()
        });
        for frame in &mut block {
            let recovered = self.gain + (1.0 - self.gain) / (RECOVERY * self.rate);
            self.gain = recovered.min(CEILING / frame.abs().max_element());
            *frame *= self.gain;
        }
        block
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ravelin_shared::content::{Recording, Sound};
    use ravelin_shared::ids::SoundId;

    use super::super::voice::LoopId;
    use super::*;

    const RATE: u32 = 8000;

    /// A second of a low tone, which reaches 30 m and has three voices.
    fn note(sound: u16, place: Option<Vec3>) -> Note {
        let samples = (0..RATE).map(|index| (index as f32 * std::f32::consts::TAU / 80.0).sin());
        let recording = Arc::new(Recording { rate: RATE, samples: samples.collect() });
        Note { place, ..Note::new(SoundId(sound), &Sound::default(), recording) }
    }

    fn playing(notes: impl IntoIterator<Item = Note>) -> Mixer {
        let mut mixer = Mixer::new(RATE);
        mixer.conduct(Ears::default(), notes);
        mixer
    }

    /// Of each ear, in the last block of so many seconds.
    fn peak_after(mixer: &mut Mixer, seconds: f32) -> Vec2 {
        let blocks = (seconds * RATE as f32) as usize / BLOCK + 1;
        let last = (0..blocks).fold([Vec2::ZERO; BLOCK], |_, _| mixer.render());
        last.iter().fold(Vec2::ZERO, |peak, frame| peak.max(frame.abs()))
    }

    fn peak_from(place: Vec3) -> Vec2 {
        peak_after(&mut playing([note(0, Some(place))]), 0.1)
    }

    #[test]
    fn a_sound_is_louder_in_the_nearer_ear_and_follows_a_turn_of_the_head() {
        let mut mixer = playing([note(0, Some(Vec3::X * 5.0))]);
        let before = peak_after(&mut mixer, 0.1);
        mixer.conduct(Ears { rotation: Quat::from_rotation_y(3.1), ..default() }, []);
        let after = peak_after(&mut mixer, 0.1);

        assert!(before.y > 4.0 * before.x && after.x > 4.0 * after.y, "{before} {after}");
    }

    #[test]
    fn a_sound_halves_as_the_distance_doubles_and_ends_at_its_reach() {
        let [near, far, beyond] = [4.0, 8.0, 30.0].map(|it| peak_from(Vec3::NEG_Z * it).x);

        assert!((near / far - 2.0).abs() < 0.05);
        assert_eq!(beyond, 0.0);
    }

    #[test]
    fn a_horde_keeps_only_the_nearest_of_its_sound() {
        let mixer =
            playing((1..=200u8).rev().map(|it| note(0, Some(Vec3::X * f32::from(it) / 8.0 + 3.0))));

        assert_eq!(mixer.voices.len(), 3);
        assert!(mixer.voices.iter().all(|voice| voice.note.place.unwrap().x < 3.5));
    }

    #[test]
    fn a_gun_takes_a_voice_from_a_full_mixer_and_a_whisper_does_not() {
        let mut mixer = playing((0..100).map(|sound| note(sound, Some(Vec3::X * 3.0))));
        mixer.conduct(Ears::default(), [note(200, None), note(201, Some(Vec3::X * 20.0))]);
        let has = |sound| mixer.voices.iter().any(|voice| voice.note.sound == SoundId(sound));

        assert_eq!((mixer.voices.len(), has(200), has(201)), (MOST_VOICES, true, false));
    }

    #[test]
    fn nothing_piles_up_while_the_device_takes_nothing() {
        let mut mixer = Mixer::new(RATE);
        for frame in 0..300 {
            let louder = Note { volume: f32::from(frame), ..note(frame, None) };
            let held = Note { held: Some(LoopId(frame.into())), ..louder.clone() };
            mixer.conduct(Ears::default(), [louder, held]);
        }

        assert!(mixer.voices.len() <= MOST_VOICES + MOST_LOOPS);
    }

    #[test]
    fn the_loudest_din_does_not_clip() {
        let peak = peak_after(&mut playing((0..32).map(|sound| note(sound, None))), 0.0);

        assert!((0.9..=CEILING + 1e-5).contains(&peak.x), "{peak}");
    }

    #[test]
    fn a_loop_plays_while_it_is_asked_for_and_follows_its_volume() {
        let mut mixer =
            playing([Note { held: Some(LoopId(0)), bus: Bus::Ambience, ..note(0, None) }]);
        let full = peak_after(&mut mixer, 3.0).x;
        mixer.set_volume(Bus::Ambience, 0.5);
        let half = peak_after(&mut mixer, 1.0).x;
        mixer.conduct(Ears::default(), []);

        assert!(full > 0.45 && (half / full - 0.5).abs() < 0.01, "{full} {half}");
        assert_eq!((peak_after(&mut mixer, 2.0), mixer.voices.len()), (Vec2::ZERO, 0));
    }

    #[test]
    fn a_delayed_note_waits() {
        let mut mixer = playing([Note { delay: 0.3, ..note(0, None) }]);

        assert_eq!(peak_after(&mut mixer, 0.25), Vec2::ZERO);
        assert!(peak_after(&mut mixer, 0.1).x > 0.4);
    }
}
