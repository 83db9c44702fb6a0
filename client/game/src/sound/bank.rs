//! The content's sounds, decoded, and the choice of a variant for each cue.

use std::sync::Arc;

use bevy::prelude::*;
use ravelin_shared::content::{Content, Cue, Maker, Recording};

use super::device::Device;
use super::voice::Note;
use crate::link::{Begin, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, stock_for_menus.run_if(resource_exists::<Device>))
        .add_systems(Begin, stock_for_match.run_if(resource_exists::<Device>));
}

/// The latest match's. The menus go on using it.
#[derive(Resource)]
pub struct Bank {
    content: Arc<Content>,
    /// By `SoundId`, each with the variant that played last.
    takes: Vec<(Vec<Arc<Recording>>, usize)>,
}

fn stock_for_menus(mut commands: Commands) {
    // Faulty content is reported by whatever needs it for a match.
    if let Ok(content) = Content::embedded() {
        commands.insert_resource(Bank::new(content.into()));
    }
}

fn stock_for_match(mut commands: Commands, stage: Res<Stage>) {
    commands.insert_resource(Bank::new(stage.content.clone()));
}

impl Bank {
    fn new(content: Arc<Content>) -> Bank {
        let read = |path: &String| Recording::read(content.files.get(path)?).ok().map(Arc::new);
        let sounds = content.soundscape.sounds.iter();
        let takes =
            sounds.map(|sound| (sound.takes.iter().filter_map(read).collect(), 0)).collect();
        Bank { content, takes }
    }

    /// Never the same variant twice running.
    pub fn note(&mut self, maker: Maker, cue: Cue) -> Option<Note> {
        let (id, pitch) = self.content.soundscape.answer(maker, cue)?;
        let sound = &self.content.soundscape.sounds[usize::from(id.0)];
        let (takes, last) = &mut self.takes[usize::from(id.0)];
        *last = (*last + fastrand::usize(1..takes.len().max(2))).checked_rem(takes.len())?;
        let pitch = pitch * (1.0 + sound.detune * (2.0 * fastrand::f32() - 1.0));
        Some(Note { pitch, ..Note::new(id, sound, takes[*last].clone()) })
    }
}

/// Keeps the first `most` notes, and of one sound no more than it has voices.
pub fn thin(notes: &mut Vec<Note>, most: usize) {
    let mut kept = Vec::with_capacity(most);
    notes.retain(|note| {
        let alike = || kept.iter().filter(|id| **id == note.sound).count();
        let has_room = kept.len() < most && alike() < note.voices;
        kept.extend(has_room.then_some(note.sound));
        has_room
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bank() -> Bank {
        Bank::new(Content::embedded().unwrap().into())
    }

    #[test]
    fn every_variant_plays_and_none_twice_running() {
        let mut bank = bank();
        let mut step = || Arc::as_ptr(&bank.note(Maker::Anything, Cue::Step).unwrap().recording);
        let mut steps: Vec<_> = (0..200).map(|_| step()).collect();

        assert!(steps.windows(2).all(|pair| pair[0] != pair[1]));
        steps.sort();
        steps.dedup();
        assert_eq!(steps.len(), 4);
    }

    #[test]
    fn a_thousand_steps_leave_room_for_a_shot() {
        let mut bank = bank();
        let cues = std::iter::repeat_n(Cue::Step, 1000).chain([Cue::Fire]);
        let mut notes: Vec<_> = cues.filter_map(|cue| bank.note(Maker::Anything, cue)).collect();
        let (voices, shot) = (notes[0].voices, notes[1000].sound);

        thin(&mut notes, 48);

        assert_eq!((notes.len(), notes[voices].sound), (voices + 1, shot));
    }
}
