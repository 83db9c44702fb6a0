//! What the bots have counted over some time. Tallies add up, across threads and across seconds.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::time::Duration;

use ravelin_shared::time::TICK;

use crate::audit::{Accuracy, Share};
use crate::spread::Samples;

/// Bots count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BotNumber(pub usize);

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Seconds,
    BytesDown,
    BytesUp,
    Snapshots,
    MissedSnapshots,
    Corrections,
    Updates,
    Confirmations,
    NearMoving,
    NearTold,
    Kills,
    Deaths,
    Shots,
    Hits,
}

/// One of each [`Count`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums([f64; Count::Hits as usize + 1]);

impl Sums {
    pub fn plus(self, other: Sums) -> Sums {
        Sums(std::array::from_fn(|it| self.0[it] + other.0[it]))
    }

    pub fn minus(self, other: Sums) -> Sums {
        Sums(std::array::from_fn(|it| self.0[it] - other.0[it]))
    }

    /// `None` if there is none of `whole`.
    pub fn per(&self, count: Count, whole: Count) -> Option<f64> {
        (self[whole] > 0.0).then(|| self[count] / self[whole])
    }
}

impl Index<Count> for Sums {
    type Output = f64;

    fn index(&self, count: Count) -> &f64 {
        &self.0[count as usize]
    }
}

impl IndexMut<Count> for Sums {
    fn index_mut(&mut self, count: Count) -> &mut f64 {
        &mut self.0[count as usize]
    }
}

/// How hard one thread has worked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    pub busy: Duration,
    /// Of its frames, those that began over a frame late.
    pub late: Share,
}

impl Effort {
    pub fn busy_share(&self) -> f64 {
        self.busy.div_duration_f64(TICK) / self.late.all.max(1) as f64
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub bots: BTreeMap<BotNumber, Sums>,
    /// By thread.
    pub efforts: BTreeMap<usize, Effort>,
    pub round_trips_ms: Samples,
    pub snapshot_ages_ms: Samples,
    pub corrections_cm: Samples,
    pub down_bytes_per_second: Samples,
    /// Actors seen, and looks taken.
    pub visible: (usize, usize),
    pub accuracy: Accuracy,
}

impl Tally {
    pub fn credit(&mut self, bot: BotNumber, sums: Sums) {
        let known = self.bots.entry(bot).or_default();
        *known = known.plus(sums);
    }

    pub fn add(&mut self, other: &Tally) {
        other.bots.iter().for_each(|(bot, sums)| self.credit(*bot, *sums));
        for (thread, effort) in &other.efforts {
            let known = self.efforts.entry(*thread).or_default();
            known.busy += effort.busy;
            known.late.add(effort.late);
        }
        self.round_trips_ms.add(&other.round_trips_ms);
        self.snapshot_ages_ms.add(&other.snapshot_ages_ms);
        self.corrections_cm.add(&other.corrections_cm);
        self.down_bytes_per_second.add(&other.down_bytes_per_second);
        self.visible = (self.visible.0 + other.visible.0, self.visible.1 + other.visible.1);
        self.accuracy.near.add(other.accuracy.near);
        self.accuracy.far.add(other.accuracy.far);
        self.accuracy.known.add(other.accuracy.known);
    }
}
