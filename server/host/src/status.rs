//! What `/status` reports.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::Serialize;

/// Tick times are taken over this long.
const WINDOW: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub struct Status {
    #[serde(flatten)]
    pub census: Census,
    pub tick_ms_mean: f64,
    pub tick_ms_p99: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Census {
    pub name: String,
    pub level: String,
    pub tick: u64,
    pub players: usize,
    pub max_players: u32,
    pub monsters: usize,
    /// All that the simulation holds, alive or not.
    pub entities: usize,
    /// Connections that still take memory, those that have lately ended included.
    pub links: usize,
    /// It cannot keep its pace.
    pub overloaded: bool,
    /// Since the server started, as are the rest.
    pub monster_deaths: u64,
    pub player_deaths: u64,
    pub sent_bytes: u64,
    pub received_bytes: u64,
    pub dropped_datagrams: u64,
    /// By reason.
    pub disconnects: BTreeMap<&'static str, u64>,
}

/// When each recent tick began, and how long it took.
#[derive(Default)]
pub struct TickTimes(VecDeque<(Duration, Duration)>);

impl TickTimes {
    pub fn record(&mut self, began: Duration, took: Duration) {
        self.forget_before(began);
        self.0.push_back((began, took));
    }

    pub fn forget_before(&mut self, now: Duration) {
        while self.0.pop_front_if(|(earlier, _)| *earlier + WINDOW <= now).is_some() {}
    }

    /// The mean and the 99th percentile, in milliseconds.
    pub fn summary(&self) -> (f64, f64) {
        let mut times: Vec<f64> =
            self.0.iter().map(|(_, took)| took.as_micros() as f64 / 1e3).collect();
        times.sort_by(f64::total_cmp);
        let p99 = times.get(times.len() * 99 / 100).copied().unwrap_or_default();
        (times.iter().fold(0.0, |sum, time| sum + time) / times.len().max(1) as f64, p99)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_ten_seconds_count() {
        let mut times = TickTimes::default();
        times.record(Duration::ZERO, Duration::from_secs(1));
        for tick in 0..200 {
            let took = Duration::from_millis(if tick % 50 == 0 { 51 } else { 1 });
            times.record(WINDOW + Duration::from_millis(tick), took);
        }
        assert_eq!(times.summary(), (2.0, 51.0));
    }
}
