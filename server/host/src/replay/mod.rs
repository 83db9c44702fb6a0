//! Records all that a server's simulation is told, and plays that back. `docs/replays.md` is the manual.

mod entry;
mod file;
mod playback;
mod recorder;
mod scribe;

pub use entry::{Entry, Stage};
pub use file::{BadRecording, Reader, frame};
pub use playback::{Playback, Verdict};
pub(crate) use recorder::Note;
pub use recorder::Recorder;
