//! The figures that need the server's admin port.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use crate::audit::Accuracy;
use crate::metrics::Bucket;
use crate::spread::Spread;
use crate::watch::Reading;

/// The tick times in `/status` cover this long, so earlier readings reach back before the run.
const STATUS_WINDOW: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, Serialize)]
pub struct ServerSummary {
    /// These four are as at the end.
    pub name: String,
    pub players: usize,
    pub max_players: usize,
    pub monsters: usize,
    pub ticks_per_second: f64,
    pub tick_ms_mean: f64,
    /// Of the worst ten seconds.
    pub tick_ms_p99: f64,
    /// Of all the ticks, from the next field.
    pub tick_ms: Option<Spread>,
    pub tick_histogram: Vec<Bucket>,
    pub late_ticks: u64,
    pub step_ms_mean: BTreeMap<String, f64>,
    pub resident_bytes_max: Option<u64>,
    /// Shares from 0 to 1.
    pub drawn_within_10_cm_inside_20_m: Option<f64>,
    pub drawn_within_50_cm_beyond: Option<f64>,
    pub known_within_60_m: Option<f64>,
    pub positions_compared: u64,
}

/// The readings of some stretch of time.
#[derive(Default)]
pub(crate) struct Readings {
    first: Option<Reading>,
    /// Only once there are two.
    last: Option<Reading>,
    worst_p99: Option<f64>,
    most_bytes: u64,
}

impl Readings {
    pub fn add(&mut self, reading: &Reading) {
        self.most_bytes = self.most_bytes.max(reading.metrics.resident_bytes as u64);
        let Some(first) = &self.first else { return self.first = Some(reading.clone()) };
        if reading.at >= first.at + STATUS_WINDOW {
            self.worst_p99 = Some(reading.status.tick_ms_p99.max(self.worst_p99.unwrap_or(0.0)));
        }
        self.last = Some(reading.clone());
    }

    pub fn summary(&self, Accuracy { near, far, known }: Accuracy) -> Option<ServerSummary> {
        let (first, last) = self.first.as_ref().zip(self.last.as_ref())?;
        let (status, gain) = (&last.status, last.metrics.since(&first.metrics));
        let ms_a_tick = |seconds: f64| seconds * 1e3 / gain.ticks.max(1.0);
        let steps = gain.step_seconds.iter().map(|(step, it)| (step.clone(), ms_a_tick(*it)));
        Some(ServerSummary {
            name: status.name.clone(),
            players: status.players,
            max_players: status.max_players,
            monsters: status.monsters,
            ticks_per_second: status.tick.saturating_sub(first.status.tick) as f64
                / (last.at - first.at).as_secs_f64(),
            tick_ms_mean: match gain.ticks > 0.0 {
                true => ms_a_tick(gain.tick_seconds),
                false => status.tick_ms_mean,
            },
            tick_ms_p99: self.worst_p99.unwrap_or(status.tick_ms_p99),
            tick_ms: gain.spread_ms(),
            tick_histogram: gain.buckets(),
            late_ticks: gain.late_ticks as u64,
            step_ms_mean: steps.collect(),
            resident_bytes_max: Some(self.most_bytes).filter(|bytes| *bytes > 0),
            drawn_within_10_cm_inside_20_m: near.value(),
            drawn_within_50_cm_beyond: far.value(),
            known_within_60_m: known.value(),
            positions_compared: near.all + far.all,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::watch::Status;

    #[test]
    fn the_worst_ten_seconds_leave_out_what_came_before_the_run() {
        let (start, mut readings) = (Instant::now(), Readings::default());
        for (second, tick_ms_p99) in [(0, 90.0), (9, 80.0), (10, 5.0), (15, 12.0), (20, 6.0)] {
            let status = Status { tick: 500 + second * 60, tick_ms_p99, ..Status::default() };
            let at = start + Duration::from_secs(second);
            readings.add(&Reading { at, status, metrics: Default::default() });
        }

        let summary = readings.summary(Accuracy::default()).unwrap();

        assert_eq!((summary.tick_ms_p99, summary.ticks_per_second), (12.0, 60.0));
    }
}
