//! The recording's own thread: it turns notes into entries, and writes each at once.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use ravelin_shared::content::{Files, Hash};
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol;
use ravelin_shared::protocol::roll::Roll;
use ravelin_simulation::Arena;

use super::entry::defaults;
use super::file::{FORMAT, MAGIC};
use super::{Entry, Note, Stage, frame};
use crate::game::Setup;

struct Scribe<W> {
    out: W,
    room: u64,
    roll: Roll,
    names: Vec<(ActorId, String)>,
    /// Those that are in the recording already.
    files: HashSet<Hash>,
}

/// Until the notes end, the file is full, or a write fails.
pub fn write(notes: Receiver<Note>, out: impl Write, max_bytes: u64) -> io::Result<()> {
    let (roll, names, files) = Default::default();
    let mut scribe = Scribe { out, room: max_bytes, roll, names, files };
    scribe.put(&[&MAGIC[..], &[FORMAT]].concat())?;
    let release = env!("CARGO_PKG_VERSION").into();
    scribe.enter(&Entry::Preface { release, defaults: defaults() })?;
    notes.into_iter().try_for_each(|note| scribe.take(note))
}

impl<W: Write> Scribe<W> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        let is_full = || io::Error::other("it is as long as --record-limit allows");
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(is_full)?;
        self.out.write_all(bytes)
    }

    fn enter(&mut self, entry: &Entry) -> io::Result<()> {
        self.put(&frame(&protocol::encode(entry)))
    }

    fn take(&mut self, note: Note) -> io::Result<()> {
        let entry = match note {
            Note::Stage(arena, setup) => Entry::Stage(self.stage(&arena, &setup)?),
            Note::Reload(arena, setup) => Entry::Reload(self.stage(&arena, &setup)?),
            Note::Tick(now, commands) => Entry::Tick(self.roll.encode(commands, now)),
            Note::Check(digest) => Entry::Check(digest.0),
            Note::Plain(entry) => entry,
        };
        match &entry {
            Entry::Stage(_) => (self.roll, self.names) = Default::default(),
            Entry::Join { actor: Some(actor), .. } => self.roll.add(*actor),
            Entry::Leave(actor) => self.roll.remove(*actor),
            Entry::Names(names) if *names == self.names => return Ok(()),
            Entry::Names(names) => self.names = names.clone(),
            _ => {}
        }
        self.enter(&entry)
    }

    /// Writes the files that it needs.
    fn stage(&mut self, arena: &Arena, setup: &Setup) -> io::Result<Stage> {
        let (usual, files) = (Files::embedded(), &arena.content.files);
        let lacking = usual.iter().filter(|(path, _)| files.get(path).is_none());
        let mut changes: BTreeMap<_, _> = lacking.map(|(path, _)| (path.into(), None)).collect();
        for (path, bytes) in files.iter().filter(|(path, it)| usual.get(path) != Some(it)) {
            let hash = blake3::hash(bytes).into();
            if self.files.insert(hash) {
                self.enter(&Entry::File(bytes.to_vec()))?;
            }
            changes.insert(path.into(), Some(hash));
        }
        Ok(Stage {
            level: arena.level.name.clone(),
            changes,
            friendly_fire: arena.content.rules.friendly_fire,
            damage_to_humans: arena.content.rules.damage_to_humans,
            monsters: setup.monsters,
            seed: setup.seed,
        })
    }
}
