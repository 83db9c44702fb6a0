//! Holds the session, and plays it from a thread of its own whenever frames are late.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use ravelin_client::{Input, Lost, Seat, Session};
use ravelin_net::wire::Wire;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::time::TICK;

use super::clock::Clock;

/// The thread steps in when the session has been left alone for this long.
const LATE: Duration = Duration::from_millis(30);
/// How long a key counts as down if it came and went within one frame.
const TAP: Duration = Duration::from_millis(100);
/// With no frame for this long, nobody is at the controls.
const ABANDONED: Duration = Duration::from_secs(5);

/// What one frame saw of the controls.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    pub held: Input,
    /// The same, with the keys that were pressed and have been let go already.
    pub tapped: Option<Input>,
}

/// Dropping it leaves the match.
pub struct Keeper {
    line: Arc<Mutex<Line>>,
    thread: Option<JoinHandle<()>>,
}

struct Line {
    session: Session,
    clock: Clock,
    stepped: Duration,
    controls: Controls,
    lost: Option<Lost>,
}

/// The latest of each input, with when it came.
#[derive(Default)]
struct Controls {
    held: (Duration, Input),
    tapped: Option<(Duration, Input)>,
}

impl Keeper {
    /// Returns once the server has placed the player.
    pub fn start(seat: Seat, wire: Box<dyn Wire>, clock: Clock) -> Result<Keeper> {
        let session = Session::new(seat, wire)?;
        let (stepped, controls, lost) = Default::default();
        let mut line = Line { session, clock, stepped, controls, lost };
        while line.session.player().is_none() {
            line.step(|_| ()).map_err(explain)?;
            thread::sleep(TICK);
        }

        let line = Arc::new(Mutex::new(line));
        let shared = line.clone();
        let thread = thread::Builder::new().name("keeper".into()).spawn(move || keep(&shared))?;
        Ok(Keeper { line, thread: Some(thread) })
    }

    pub fn clock(&self) -> Clock {
        lock(&self.line).clock.clone()
    }

    /// Brings the session up to now, shows it to `look`, and plays.
    pub fn frame<T>(&mut self, intent: Intent, look: impl FnOnce(&mut Session) -> T) -> Result<T> {
        let mut line = lock(&self.line);
        let now = line.clock.now();
        line.controls.note(intent, now);
        line.step(look).map_err(explain)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if let Ok(mut line) = self.line.lock() {
            line.lost.get_or_insert(Lost::Dismissed(Farewell::Shutdown));
        }
        // A panic on that thread has been reported already.
        self.thread.take().map(JoinHandle::join);
    }
}

fn keep(line: &Mutex<Line>) {
    loop {
        thread::sleep(TICK / 2);
        let mut line = lock(line);
        let is_late = line.clock.now() > line.stepped + LATE;
        // A paused clock is never late.
        if line.lost.is_some() || (is_late && line.step(|_| ()).is_err()) {
            return;
        }
    }
}

fn lock(line: &Mutex<Line>) -> MutexGuard<'_, Line> {
    line.lock().expect("a session does not panic")
}

/// The reason that a session has ended, as a sentence.
#[derive(Debug, thiserror::Error)]
#[error("{0}.")]
pub struct Ended(pub Lost);

fn explain(lost: Lost) -> anyhow::Error {
    Ended(lost).into()
}

impl Line {
    fn step<T>(&mut self, look: impl FnOnce(&mut Session) -> T) -> Result<T, Lost> {
        self.lost.clone().map_or(Ok(()), Err)?;
        self.stepped = self.clock.now();
        self.session.receive(self.stepped).inspect_err(|lost| self.lost = Some(lost.clone()))?;
        let seen = look(&mut self.session);
        self.session.play(&self.controls.at(self.stepped));
        Ok(seen)
    }
}

impl Controls {
    fn note(&mut self, intent: Intent, now: Duration) {
        self.held = (now, intent.held);
        self.tapped = intent.tapped.map(|input| (now, input)).or(self.tapped);
    }

    fn at(&self, now: Duration) -> Input {
        let (seen, held) = self.held;
        let keys = match self.tapped {
            Some((since, tapped)) if now < since + TAP => {
                Input { buttons: tapped.buttons | held.buttons, ..tapped }
            }
            _ if now < seen + ABANDONED => held,
            _ => Input::default(),
        };
        Input { yaw: held.yaw, pitch: held.pitch, ..keys }
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::command::Buttons;

    use super::*;

    fn firing() -> Input {
        Input { buttons: Buttons::FIRE, ..Input::default() }
    }

    #[test]
    fn a_tap_counts_and_ends_before_the_next_slow_frame() {
        let mut controls = Controls::default();
        controls.note(Intent { held: Input::default(), tapped: Some(firing()) }, Duration::ZERO);

        assert_eq!(controls.at(TICK).buttons, Buttons::FIRE);
        assert_eq!(controls.at(Duration::from_millis(250)).buttons, Buttons::NONE);
    }

    #[test]
    fn a_tap_hides_no_button_that_comes_after_it() {
        let mut controls = Controls::default();
        let held = Input { buttons: Buttons::ABILITIES[0], ..Input::default() };
        controls.note(Intent { held: Input::default(), tapped: Some(firing()) }, Duration::ZERO);
        controls.note(Intent { held, tapped: None }, TICK);

        assert_eq!(controls.at(TICK).buttons, Buttons::FIRE | Buttons::ABILITIES[0]);
    }

    #[test]
    fn a_held_key_outlasts_a_slow_frame_but_not_a_frozen_window() {
        let mut controls = Controls::default();
        controls.note(Intent { held: firing(), tapped: None }, Duration::ZERO);

        assert_eq!(controls.at(Duration::from_secs(1)).buttons, Buttons::FIRE);
        assert_eq!(controls.at(Duration::from_secs(10)).buttons, Buttons::NONE);
    }
}
