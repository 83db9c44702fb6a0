//! Says how a run goes, on standard error.

use std::time::{Duration, Instant};

use console::{Term, truncate_str};

use crate::summary::Summary;

/// Between two lines, where one cannot take the other's place.
const LOG_PERIOD: Duration = Duration::from_millis(4900);

/// A reader that has gone is no reason to end a run, so a line that cannot be written is lost.
pub struct Progress {
    out: Term,
    is_quiet: bool,
    logged: Instant,
}

impl Progress {
    /// A quiet one keeps to [`Progress::note`].
    pub fn new(is_quiet: bool) -> Progress {
        Progress { out: Term::stderr(), is_quiet, logged: Instant::now() }
    }

    /// A line that stays.
    pub(crate) fn note(&mut self, line: &str) {
        self.clear();
        self.out.write_line(line).ok();
        self.logged = Instant::now();
    }

    pub(crate) fn joining(&mut self, playing: usize, count: usize) {
        self.show(&format!("Joining: {playing} of {count} playing"));
    }

    /// With the figures of the last second.
    pub(crate) fn playing(&mut self, lead: &str, bots: usize, second: &Summary) {
        let parts = [
            Some(format!("{lead}: {bots} bots")),
            second.saturated.then(|| "RUNNING LATE".into()),
            Some(format!("{:.0} ticks/s", second.ticks_per_second())),
            second.server.as_ref().map(|it| format!("tick {:.1} ms", it.tick_ms_mean)),
            second.round_trip_ms.map(|it| format!("trip {:.0} ms", it.p50)),
            Some(format!("{:.1} kB/s", second.down_bytes_per_second_mean / 1e3)),
            Some(format!("busy {:.0}%", second.busy * 100.0)),
        ];
        self.show(&parts.into_iter().flatten().collect::<Vec<String>>().join(", "));
    }

    fn is_live(&self) -> bool {
        !self.is_quiet && self.out.is_term() && !console::is_dumb()
    }

    fn show(&mut self, line: &str) {
        if self.is_live() {
            // A line that wraps cannot be cleared.
            let columns = usize::from(self.out.size().1).saturating_sub(1);
            self.clear();
            self.out.write_str(&truncate_str(line, columns, "")).ok();
        } else if !self.is_quiet && self.logged.elapsed() >= LOG_PERIOD {
            self.note(line);
        }
    }

    fn clear(&self) {
        if self.is_live() {
            self.out.clear_line().ok();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
