//! The figures of a stretch of a load run.

use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use serde::Serialize;

use crate::server::{Readings, ServerSummary};
use crate::spread::{Samples, Spread};
use crate::tally::{Count, Effort, Sums, Tally};

/// Bots that start more than this share of their frames over a frame late are the bottleneck.
const MAX_LATE_SHARE: f64 = 0.02;

/// Means are per bot. Bytes include IP and UDP headers. `None` is for nothing to measure.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    pub joined: usize,
    pub dropped: usize,
    pub seconds: f64,
    pub kills: u64,
    pub deaths: u64,
    pub shots: u64,
    pub hits: u64,
    pub visible_actors_mean: f64,
    pub down_bytes_per_second_mean: f64,
    /// The mean of the bot that got most.
    pub down_bytes_per_second_max: f64,
    pub up_bytes_per_second_mean: f64,
    /// All bytes down, over each time that a snapshot gave an actor's state.
    pub bytes_per_update_mean: Option<f64>,
    /// The same bytes, over those of the updates that were no mere confirmation.
    pub bytes_per_new_track_mean: Option<f64>,
    pub updates_per_second_mean: f64,
    pub snapshots_per_second_mean: f64,
    /// The share, from 0 to 1, that never came or came after a newer one.
    pub snapshots_lost: f64,
    /// The server's pace, going by the ticks that its snapshots bear.
    pub ticks_per_second_seen: f64,
    pub near_update_hz_mean: f64,
    /// Whether that figure had any moving actor to go by.
    #[serde(skip)]
    pub has_near_movers: bool,
    pub corrections_per_minute_mean: f64,
    /// At each snapshot.
    pub round_trip_ms: Option<Spread>,
    /// At each frame.
    pub snapshot_age_ms: Option<Spread>,
    /// Over the bots.
    pub corrections_per_minute: Option<Spread>,
    /// Over the corrections.
    pub correction_cm: Option<Spread>,
    /// Over each second of each bot.
    pub down_bytes_per_second: Option<Spread>,
    pub threads: usize,
    /// The share of its time that the busiest thread took.
    pub busy: f64,
    /// The share of frames that began over a frame late, on the worst thread.
    pub late_frames: f64,
    pub saturated: bool,
    /// With `--admin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<ServerSummary>,
}

impl Summary {
    /// With nobody counted as joined or dropped.
    pub(crate) fn of(tally: &Tally, readings: &Readings, seconds: f64) -> Summary {
        let all = tally.bots.values().copied().fold(Sums::default(), Sums::plus);
        let rates = |count| tally.bots.values().filter_map(move |it| it.per(count, Count::Seconds));
        let mean =
            |count| rates(count).fold(0.0, |a, b| a + b) / rates(count).count().max(1) as f64;
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let worst = |of: fn(&Effort) -> f64| tally.efforts.values().map(of).fold(0.0, f64::max);

        let mut corrections = Samples::default();
        rates(Count::Corrections).for_each(|rate| corrections.record(rate * 60.0));
        let (snapshots, missed) = (mean(Count::Snapshots), mean(Count::MissedSnapshots));
        let near_share = all.per(Count::NearTold, Count::NearMoving);
        let new_tracks = all[Count::Updates] - all[Count::Confirmations];
        let late_frames = worst(|effort| effort.late.value().unwrap_or(0.0));
        Summary {
            joined: 0,
            dropped: 0,
            seconds,
            kills: all[Count::Kills] as u64,
            deaths: all[Count::Deaths] as u64,
            shots: all[Count::Shots] as u64,
            hits: all[Count::Hits] as u64,
            visible_actors_mean: tally.visible.0 as f64 / tally.visible.1.max(1) as f64,
            down_bytes_per_second_mean: mean(Count::BytesDown),
            down_bytes_per_second_max: rates(Count::BytesDown).fold(0.0, f64::max),
            up_bytes_per_second_mean: mean(Count::BytesUp),
            bytes_per_update_mean: all.per(Count::BytesDown, Count::Updates),
            bytes_per_new_track_mean: ratio(all[Count::BytesDown], new_tracks),
            updates_per_second_mean: mean(Count::Updates),
            snapshots_per_second_mean: snapshots,
            snapshots_lost: ratio(missed, snapshots + missed).unwrap_or(0.0),
            ticks_per_second_seen: (snapshots + missed) * f64::from(SNAPSHOT_INTERVAL.0),
            near_update_hz_mean: snapshots * near_share.unwrap_or(0.0),
            has_near_movers: near_share.is_some(),
            corrections_per_minute_mean: mean(Count::Corrections) * 60.0,
            round_trip_ms: tally.round_trips_ms.spread(),
            snapshot_age_ms: tally.snapshot_ages_ms.spread(),
            corrections_per_minute: corrections.spread(),
            correction_cm: tally.corrections_cm.spread(),
            down_bytes_per_second: tally.down_bytes_per_second.spread(),
            threads: tally.efforts.len(),
            busy: worst(Effort::busy_share),
            late_frames,
            saturated: late_frames > MAX_LATE_SHARE,
            server: readings.summary(tally.accuracy),
        }
    }

    /// The server's own count if there is one.
    pub fn ticks_per_second(&self) -> f64 {
        self.server.as_ref().map_or(self.ticks_per_second_seen, |it| it.ticks_per_second)
    }

    pub fn tick_ms(&self) -> Option<Spread> {
        self.server.as_ref()?.tick_ms
    }

    pub fn near_update_hz(&self) -> Option<f64> {
        self.has_near_movers.then_some(self.near_update_hz_mean)
    }

    /// From 0 to 1.
    pub fn hit_rate(&self) -> Option<f64> {
        (self.shots > 0).then(|| self.hits as f64 / self.shots as f64)
    }

    /// What to do about bots that ran late.
    pub fn remedy(&self) -> &'static str {
        /// Bots that are late though less busy than this were kept from running.
        const FULL: f64 = 0.8;
        if self.busy > FULL {
            "Spread them over idle cores with --threads, or over several machines"
        } else {
            "Something else takes their core at times: run them on an idle one, apart from the server's"
        }
    }

    /// What is wrong and what to do, if the bots were the bottleneck.
    pub fn saturation(&self) -> Option<String> {
        let remedy = self.remedy();
        self.saturated.then(|| {
            format!(
                "The bots are the bottleneck, so these figures do not count. They began {:.0}% of their frames late, and were busy {:.0}% of the time. {remedy}.",
                self.late_frames * 100.0,
                self.busy * 100.0,
            )
        })
    }
}

/// About a second of a run.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sample {
    /// At its end, in seconds since the program began to join.
    pub t: f64,
    /// False while bots join or warm up.
    pub measured: bool,
    pub bots: usize,
    pub ticks_per_second: f64,
    pub snapshots_per_second: f64,
    pub near_update_hz: Option<f64>,
    pub visible_actors: f64,
    pub corrections_per_minute: f64,
    pub round_trip_ms: Option<Spread>,
    pub snapshot_age_ms: Option<Spread>,
    pub down_bytes_per_second: Option<Spread>,
    pub busy: f64,
    /// These three are with `--admin`.
    pub tick_ms_mean: Option<f64>,
    pub tick_ms: Option<Spread>,
    pub monsters: Option<usize>,
}

impl Sample {
    pub(crate) fn of(summary: &Summary, t: f64, measured: bool, bots: usize) -> Sample {
        Sample {
            t,
            measured,
            bots,
            ticks_per_second: summary.ticks_per_second(),
            snapshots_per_second: summary.snapshots_per_second_mean,
            near_update_hz: summary.near_update_hz(),
            visible_actors: summary.visible_actors_mean,
            corrections_per_minute: summary.corrections_per_minute_mean,
            round_trip_ms: summary.round_trip_ms,
            snapshot_age_ms: summary.snapshot_age_ms,
            down_bytes_per_second: summary.down_bytes_per_second,
            busy: summary.busy,
            tick_ms_mean: summary.server.as_ref().map(|it| it.tick_ms_mean),
            tick_ms: summary.tick_ms(),
            monsters: summary.server.as_ref().map(|it| it.monsters),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::Share;
    use crate::tally::BotNumber;

    fn second(bot: usize, counts: &[(Count, f64)]) -> Tally {
        let (mut tally, mut sums) = (Tally::default(), Sums::default());
        sums[Count::Seconds] = 1.0;
        counts.iter().for_each(|(count, value)| sums[*count] = *value);
        tally.credit(BotNumber(bot), sums);
        tally
    }

    fn summary_of(tallies: &[Tally]) -> Summary {
        let mut all = Tally::default();
        tallies.iter().for_each(|tally| all.add(tally));
        Summary::of(&all, &Readings::default(), 2.0)
    }

    #[test]
    fn a_mean_is_over_bots_and_an_update_bears_its_share_of_every_byte() {
        let news = |bytes| {
            [(Count::BytesDown, bytes), (Count::Updates, 1000.0), (Count::Confirmations, 750.0)]
        };
        let seconds = [(1, 1000.0), (1, 3000.0), (2, 8000.0)].map(|it| second(it.0, &news(it.1)));

        let it = summary_of(&seconds);

        assert_eq!((it.down_bytes_per_second_mean, it.down_bytes_per_second_max), (5e3, 8e3));
        assert_eq!(
            (it.bytes_per_update_mean, it.bytes_per_new_track_mean),
            (Some(4.0), Some(16.0))
        );
    }

    #[test]
    fn lost_snapshots_are_told_apart_from_a_slow_server() {
        let lossy =
            summary_of(&[second(1, &[(Count::Snapshots, 15.0), (Count::MissedSnapshots, 5.0)])]);
        let slow = summary_of(&[second(1, &[(Count::Snapshots, 15.0)])]);

        assert_eq!((lossy.ticks_per_second(), lossy.snapshots_lost), (60.0, 0.25));
        assert_eq!((slow.ticks_per_second(), slow.snapshots_lost), (45.0, 0.0));
    }

    #[test]
    fn one_late_thread_is_enough_to_saturate_a_run() {
        let thread = |index, late| {
            let effort = Effort { late: Share { good: late, all: 100 }, ..Effort::default() };
            Tally { efforts: [(index, effort)].into(), ..Tally::default() }
        };

        assert!(!summary_of(&[thread(0, 2), thread(1, 2)]).saturated);
        assert!(summary_of(&[thread(0, 0), thread(1, 3)]).saturation().is_some());
    }
}
