//! The tick's end of a recording. It only hands notes to another thread, and never waits for that.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ravelin_shared::command::Command;
use ravelin_shared::ids::ActorId;
use ravelin_shared::time::Tick;
use ravelin_simulation::{Arena, Digest};

use super::file::MAGIC;
use super::{Entry, scribe};
use crate::game::Setup;

/// Half a minute of ticks. A disk that is further behind ends the recording.
const MAX_WAITING: usize = 2048;
/// For the last notes to be written.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) enum Note {
    Stage(Arc<Arena>, Setup),
    Reload(Arc<Arena>, Setup),
    /// The commands for the tick after this one.
    Tick(Tick, Vec<(ActorId, Command)>),
    Check(Digest),
    Plain(Entry),
}

/// The default one records nothing. Dropping it waits a little for the rest to be written.
#[derive(Default)]
pub struct Recorder {
    notes: Option<SyncSender<Note>>,
    /// It closes when the other thread ends.
    done: Option<Receiver<()>>,
}

impl Recorder {
    /// An earlier recording there moves to `PATH.1`, so that a restart after a crash keeps it.
    pub fn create(path: &Path, max_bytes: u64) -> Result<Recorder> {
        let open = || {
            if path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
                let mut start = [0; MAGIC.len()];
                let is_ours = File::open(path)?.read_exact(&mut start).is_ok() && start == *MAGIC;
                ensure!(is_ours, "a file that is no recording is there. Choose another name");
                fs::rename(path, path.with_added_extension("1"))?;
            }
            Recorder::writing_to(File::create(path)?, max_bytes)
        };
        open().with_context(|| format!("cannot record to {}", path.display()))
    }

    pub fn writing_to(out: impl Write + Send + 'static, max_bytes: u64) -> Result<Recorder> {
        let ((notes, waiting), (running, done)) =
            (mpsc::sync_channel(MAX_WAITING), mpsc::channel());
        thread::Builder::new().name("recorder".into()).spawn(move || {
            let _running: mpsc::Sender<()> = running;
            if let Err(error) = scribe::write(waiting, out, max_bytes) {
                tracing::warn!("The recording has ended, and play goes on: {error}");
            }
        })?;
        Ok(Recorder { notes: Some(notes), done: Some(done) })
    }

    pub fn is_on(&self) -> bool {
        self.notes.is_some()
    }

    /// What has been noted is still written.
    pub(crate) fn close(&mut self) {
        self.notes = None;
    }

    pub(crate) fn note(&mut self, note: impl FnOnce() -> Note) {
        let Some(Err(error)) = self.notes.as_ref().map(|notes| notes.try_send(note())) else {
            return;
        };
        if matches!(error, TrySendError::Full(_)) {
            tracing::warn!("The recording has ended, and play goes on: its disk is too slow");
        }
        self.close();
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.close();
        self.done.take().map(|done| done.recv_timeout(PATIENCE));
    }
}
