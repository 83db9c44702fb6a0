//! Notices when the server cannot keep its pace, and when it can again.

use std::time::Duration;

use ravelin_shared::time::TICKS_PER_SECOND;

/// The pace is taken over this long, so that one slow tick is no news.
const SPAN: Duration = Duration::from_secs(2);
/// Under this share of the full pace, it is overloaded.
const SLOW: f64 = 0.95;
/// It has recovered after this many spans in a row at the full pace.
const CALM_SPANS: u8 = 3;

#[derive(Debug, PartialEq)]
pub enum Change {
    /// With the ticks that it manages in a second.
    Overloaded(f64),
    Recovered,
}

#[derive(Default)]
pub struct Strain {
    /// When this span began, and its ticks so far.
    span: (Duration, u32),
    /// `Some` while it is overloaded.
    calm_spans: Option<u8>,
}

impl Strain {
    pub fn is_overloaded(&self) -> bool {
        self.calm_spans.is_some()
    }

    /// An empty server does not tick, and is in no hurry.
    pub fn rest(&mut self, now: Duration) -> Option<Change> {
        self.span = (now, 0);
        self.calm_spans.take().map(|_| Change::Recovered)
    }

    pub fn count_tick(&mut self, ended: Duration) -> Option<Change> {
        self.span.1 += 1;
        let (length, ticks) = (ended - self.span.0, self.span.1);
        if length < SPAN {
            return None;
        }
        self.span = (ended, 0);
        let pace = f64::from(ticks) / length.as_secs_f64();
        if pace < SLOW * f64::from(TICKS_PER_SECOND) {
            return self.calm_spans.replace(0).is_none().then_some(Change::Overloaded(pace));
        }
        *self.calm_spans.as_mut()? += 1;
        self.calm_spans.take_if(|spans| *spans == CALM_SPANS).map(|_| Change::Recovered)
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::time::TICK;

    use super::*;

    #[test]
    fn it_says_once_that_it_is_overloaded_and_once_that_it_has_recovered() {
        let (mut strain, mut now) = (Strain::default(), Duration::ZERO);
        let mut run = |ticks, each| {
            Vec::from_iter((0..ticks).filter_map(|_| {
                now += each;
                strain.count_tick(now)
            }))
        };

        assert_eq!((run(1, TICK * 4), run(600, TICK)), (vec![], vec![]));
        assert!(matches!(run(600, TICK * 2)[..], [Change::Overloaded(pace)] if pace < 40.0));
        assert_eq!((run(180, TICK), run(120, TICK * 2)), (vec![], vec![]));
        assert_eq!(run(900, TICK), [Change::Recovered]);
    }
}
