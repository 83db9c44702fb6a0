//! Percentiles.

use hdrhistogram::Histogram;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

impl Spread {
    /// From the value that a share of the samples, from 0 to 1, does not exceed.
    pub fn by(quantile: impl Fn(f64) -> f64) -> Spread {
        let [p50, p90, p99, max] = [0.5, 0.9, 0.99, 1.0].map(quantile);
        Spread { p50, p90, p99, max }
    }
}

/// Any number of values in little memory. Each is kept in thousandths, to three digits.
#[derive(Clone)]
pub(crate) struct Samples(Histogram<u64>);

impl Default for Samples {
    fn default() -> Samples {
        Samples(Histogram::new(3).expect("it takes up to five digits"))
    }
}

impl Samples {
    pub fn record(&mut self, value: f64) {
        /// Nothing measured comes near it, and it bounds the histogram's growth.
        const MOST: f64 = 1e12;
        self.0.record((value.min(MOST) * 1e3).round() as u64).expect("it grows to fit");
    }

    pub fn add(&mut self, other: &Samples) {
        self.0.add(&other.0).expect("it grows to fit");
    }

    /// `None` with nothing recorded.
    pub fn spread(&self) -> Option<Spread> {
        let quantile = |share| self.0.value_at_quantile(share) as f64 / 1e3;
        (!self.0.is_empty()).then(|| Spread::by(quantile))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_that_were_kept_apart_give_the_percentiles_of_all() {
        let (mut low, mut high) = (Samples::default(), Samples::default());
        assert_eq!(low.spread(), None);
        (1..=500).for_each(|value| low.record(value.into()));
        (501..=1000).for_each(|value| high.record(value.into()));

        low.add(&high);

        let Spread { p50, p90, p99, max } = low.spread().unwrap();
        for (found, true_value) in [(p50, 500.0), (p90, 900.0), (p99, 990.0), (max, 1000.0)] {
            assert!((found / true_value - 1.0).abs() < 0.002, "{found} for {true_value}");
        }
    }
}
