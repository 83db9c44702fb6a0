//! The part of a server's `/metrics` that says how long its ticks take.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::spread::Spread;

/// Totals since the server started, or what they have gained between two readings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics {
    /// In rising order: a time in milliseconds, and the ticks that took no longer.
    ticks_within: Vec<(f64, f64)>,
    pub ticks: f64,
    pub tick_seconds: f64,
    pub late_ticks: f64,
    pub step_seconds: BTreeMap<String, f64>,
    /// Not a total. It is 0 where the server cannot tell.
    pub resident_bytes: f64,
}

/// The ticks that took longer than the bucket before allows, and no longer than this one does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bucket {
    /// The last bucket has no bound.
    pub up_to_ms: Option<f64>,
    pub ticks: u64,
}

/// To the microsecond, so that a bucket's bound equals the same number typed as a threshold.
fn rounded(milliseconds: f64) -> f64 {
    (milliseconds * 1e3).round() / 1e3
}

impl Metrics {
    /// Lines that it does not know are passed over.
    pub fn parse(text: &str) -> Metrics {
        let mut metrics = Metrics::default();
        for line in text.lines().filter_map(|line| line.strip_prefix("ravelin_")) {
            let Some((series, value)) = line.rsplit_once(' ') else { continue };
            let Ok(value) = value.parse() else { continue };
            let label = series.split('"').nth(1).unwrap_or_default();
            match series.split('{').next().unwrap_or_default() {
                "tick_seconds_bucket" => {
                    let bound = label.parse::<f64>().ok();
                    metrics.ticks_within.extend(bound.map(|it| (rounded(it * 1e3), value)));
                }
                "tick_seconds_count" => metrics.ticks = value,
                "tick_seconds_sum" => metrics.tick_seconds = value,
                "late_ticks_total" => metrics.late_ticks = value,
                "step_seconds_total" => _ = metrics.step_seconds.insert(label.into(), value),
                "resident_bytes" => metrics.resident_bytes = value,
                _ => {}
            }
        }
        metrics
    }

    pub fn since(&self, earlier: &Metrics) -> Metrics {
        let gain = |now: f64, then: f64| (now - then).max(0.0);
        let buckets = self.ticks_within.iter().zip(&earlier.ticks_within);
        let steps = self.step_seconds.iter().map(|(step, seconds)| {
            (step.clone(), gain(*seconds, earlier.step_seconds.get(step).copied().unwrap_or(0.0)))
        });
        Metrics {
            ticks_within: buckets.map(|(now, then)| (now.0, gain(now.1, then.1))).collect(),
            ticks: gain(self.ticks, earlier.ticks),
            tick_seconds: gain(self.tick_seconds, earlier.tick_seconds),
            late_ticks: gain(self.late_ticks, earlier.late_ticks),
            step_seconds: steps.collect(),
            resident_bytes: self.resident_bytes,
        }
    }

    /// Each bucket's two bounds, each with the ticks that took no longer.
    fn spans(&self) -> impl Iterator<Item = ((f64, f64), (f64, f64))> {
        let tops = self.ticks_within.iter().copied();
        [(0.0, 0.0)].into_iter().chain(tops.clone()).zip(tops)
    }

    pub fn buckets(&self) -> Vec<Bucket> {
        let buckets = self.spans().map(|((_, below), (bound, within))| Bucket {
            up_to_ms: bound.is_finite().then_some(bound),
            ticks: (within - below) as u64,
        });
        buckets.collect()
    }

    /// As Prometheus does, it takes a bucket's ticks to be spread evenly, and those of the last
    /// bucket to lie at its lower bound.
    pub fn spread_ms(&self) -> Option<Spread> {
        let all = self.ticks_within.last().map(|it| it.1).filter(|all| *all > 0.0)?;
        Some(Spread::by(|share| {
            let rank = all * share;
            let ((low, below), (high, within)) =
                self.spans().find(|(_, top)| top.1 >= rank).expect("the last holds them all");
            let width = if high.is_finite() { high - low } else { 0.0 };
            rounded(low + width * (rank - below) / (within - below))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(within: [u32; 4], send_seconds: f64) -> Metrics {
        let [a, b, c, all] = within;
        Metrics::parse(&format!(
            "# TYPE ravelin_tick_seconds histogram
ravelin_tick_seconds_count {all}
ravelin_tick_seconds_bucket{{le=\"0.004\"}} {a}
ravelin_tick_seconds_bucket{{le=\"0.0167\"}} {b}
ravelin_tick_seconds_bucket{{le=\"0.025\"}} {c}
ravelin_tick_seconds_bucket{{le=\"+Inf\"}} {all}
ravelin_step_seconds_total{{step=\"send\"}} {send_seconds}
ravelin_players nonsense"
        ))
    }

    #[test]
    fn only_the_ticks_between_two_readings_count() {
        let gain = page([100, 105, 110, 1100], 3.5).since(&page([0, 5, 10, 1000], 1.0));

        assert_eq!(gain.spread_ms(), Some(Spread { p50: 2.0, p90: 3.6, p99: 3.96, max: 4.0 }));
        assert_eq!((gain.ticks, gain.step_seconds["send"]), (100.0, 2.5));
        assert_eq!(gain.since(&gain).spread_ms(), None);
    }

    #[test]
    fn the_p99_is_over_the_budget_just_when_one_tick_in_a_hundred_is() {
        let p99 = |late: u32| page([0, 1000 - late, 1000, 1000], 0.0).spread_ms().unwrap().p99;

        assert!(p99(10) <= 16.7 && p99(11) > 16.7);
    }

    #[test]
    fn a_tick_past_the_last_bound_counts_as_that_bound() {
        let metrics = page([9, 9, 9, 10], 0.0);

        assert_eq!(metrics.spread_ms().unwrap().max, 25.0);
        assert_eq!(metrics.buckets()[3], Bucket { up_to_ms: None, ticks: 1 });
    }
}
