//! How well the connection does, from what the protocol carries anyway.

use std::collections::VecDeque;
use std::time::Duration;

use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use ravelin_shared::time::Tick;

/// Messages whose answers are awaited. Any older were lost for good.
const MAX_AWAITED: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pulse {
    /// From sending a command to the latest snapshot that had run it. That includes its wait at
    /// the server, so it is a little longer than a bare ping.
    pub round_trip: Duration,
    /// The age of the newest snapshot.
    pub silence: Duration,
    /// Snapshots that never came, or came after a newer one, since the session began.
    pub missed: u64,
}

#[derive(Default)]
pub struct Monitor {
    pulse: Pulse,
    /// The newest command in each message, and when that went.
    awaited: VecDeque<(CommandNumber, Duration)>,
    heard: Option<(Tick, Duration)>,
}

impl Monitor {
    pub fn note_sent(&mut self, newest: CommandNumber, now: Duration) {
        self.awaited.push_back((newest, now));
        self.awaited.drain(..self.awaited.len().saturating_sub(MAX_AWAITED));
    }

    pub fn note_snapshot(&mut self, tick: Tick, last_run: CommandNumber, now: Duration) {
        if let Some((before, _)) = self.heard.replace((tick, now)) {
            let due = tick.since(before).max(0) as u32 / SNAPSHOT_INTERVAL.0;
            self.pulse.missed += u64::from(due.saturating_sub(1));
        }
        while let Some((_, sent)) = self.awaited.pop_front_if(|it| !it.0.is_after(last_run)) {
            self.pulse.round_trip = now.saturating_sub(sent);
        }
    }

    pub fn pulse(&self, now: Duration) -> Pulse {
        let silence = self.heard.map_or(Duration::ZERO, |(_, at)| now.saturating_sub(at));
        Pulse { silence, ..self.pulse }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn the_round_trip_is_that_of_the_newest_command_that_has_run() {
        let mut monitor = Monitor::default();
        (1..=4).for_each(|nth| monitor.note_sent(CommandNumber(2 * nth), ms(30) * nth));
        monitor.note_snapshot(Tick(0), CommandNumber(5), ms(200));

        assert_eq!(monitor.pulse(ms(200)).round_trip, ms(140));
    }

    #[test]
    fn a_gap_counts_as_missed_snapshots_and_then_silence_grows() {
        let mut monitor = Monitor::default();
        for nth in [0, 1, 4, 5] {
            monitor.note_snapshot(
                Tick(7 + nth * SNAPSHOT_INTERVAL.0),
                CommandNumber(0),
                ms(50) * nth,
            );
        }
        let Pulse { missed, silence, .. } = monitor.pulse(ms(1250));

        assert_eq!((missed, silence), (2, ms(1000)));
    }
}
