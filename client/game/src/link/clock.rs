//! The time that a session runs on. In solo play its server shares it, so a pause stops both.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Clock(Arc<Mutex<Dial>>);

struct Dial {
    /// What it read when it was last stopped.
    read: Duration,
    /// `None` while it stands still.
    started: Option<Instant>,
}

impl Clock {
    pub fn start() -> Clock {
        Clock(Arc::new(Mutex::new(Dial { read: Duration::ZERO, started: Some(Instant::now()) })))
    }

    pub fn now(&self) -> Duration {
        let dial = self.dial();
        dial.read + dial.started.map_or(Duration::ZERO, |it| it.elapsed())
    }

    pub fn set_running(&self, is_running: bool) {
        let mut dial = self.dial();
        if is_running {
            dial.started.get_or_insert_with(Instant::now);
        } else if let Some(started) = dial.started.take() {
            dial.read += started.elapsed();
        }
    }

    fn dial(&self) -> MutexGuard<'_, Dial> {
        self.0.lock().expect("reading the time does not panic")
    }
}
