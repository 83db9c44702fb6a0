//! One bot, and what is measured of it. A frame with no snapshot costs one histogram entry.

use std::time::Duration;

use ravelin_client::{Counts, Lost, Session};
use ravelin_shared::protocol::snapshot::{Own, Score};

use crate::brain::Brain;
use crate::tally::{BotNumber, Count, Sums, Tally};

/// A view takes this long to fill after a join or a respawn, and is not audited meanwhile.
const SETTLING: Duration = Duration::from_secs(1);
/// A shorter time, in seconds, holds too few snapshots to give a rate.
const MIN_RATE_SPAN: f64 = 0.5;

pub(crate) struct Bot {
    pub number: BotNumber,
    pub session: Session,
    brain: Brain,
    /// From its first snapshot on.
    meter: Option<Meter>,
}

struct Meter {
    /// As of the latest snapshot.
    counts: Counts,
    score: Score,
    /// Its count of placings, and since when it has had that.
    placed: (u8, Duration),
    /// Scores start again with each match, so only their rises count.
    gains: Sums,
    /// The part of its totals that a tally has had.
    reported: Sums,
}

impl Bot {
    pub fn new(number: BotNumber, session: Session, brain: Brain) -> Bot {
        Bot { number, session, brain, meter: None }
    }

    /// Whether it has had a snapshot.
    pub fn is_playing(&self) -> bool {
        self.meter.is_some()
    }

    pub fn has_settled(&self, now: Duration) -> bool {
        self.meter.as_ref().is_some_and(|meter| meter.placed.1 + SETTLING <= now)
    }

    pub fn frame(&mut self, now: Duration, tally: &mut Tally) -> Result<(), Lost> {
        self.session.receive(now)?;
        match &mut self.meter {
            Some(meter) => meter.follow(&self.session, now, tally),
            None => self.meter = Meter::start(&self.session, now),
        }
        let input = self.brain.think(&self.session, now);
        self.session.play(&input);
        Ok(())
    }

    /// Adds what it has done since the last call.
    pub fn report(&mut self, now: Duration, tally: &mut Tally) {
        let Some(meter) = &mut self.meter else { return };
        let totals = totals(&self.session, now).plus(meter.gains);
        let sums = totals.minus(std::mem::replace(&mut meter.reported, totals));
        if sums[Count::Seconds] >= MIN_RATE_SPAN {
            tally.down_bytes_per_second.record(sums[Count::BytesDown] / sums[Count::Seconds]);
        }
        tally.credit(self.number, sums);
    }
}

fn totals(session: &Session, now: Duration) -> Sums {
    let (counts, mut sums) = (session.counts(), Sums::default());
    sums[Count::Seconds] = now.as_secs_f64();
    for (count, total) in [
        (Count::BytesDown, counts.traffic.down),
        (Count::BytesUp, counts.traffic.up),
        (Count::Snapshots, counts.snapshots),
        (Count::MissedSnapshots, session.pulse().missed),
        (Count::Corrections, counts.corrections),
        (Count::Updates, counts.updates),
        (Count::Confirmations, counts.confirmations),
        (Count::NearMoving, counts.near_news.moving),
        (Count::NearTold, counts.near_news.told),
    ] {
        sums[count] = total as f64;
    }
    sums
}

impl Meter {
    fn start(session: &Session, now: Duration) -> Option<Meter> {
        let Own { score, placings, .. } = session.player()?.own;
        let (counts, gains, reported) = (session.counts(), Sums::default(), totals(session, now));
        Some(Meter { counts, score, placed: (placings, now), gains, reported })
    }

    fn follow(&mut self, session: &Session, now: Duration, tally: &mut Tally) {
        let (counts, pulse) = (session.counts(), session.pulse());
        tally.snapshot_ages_ms.record(pulse.silence.as_secs_f64() * 1e3);
        if counts.snapshots == self.counts.snapshots {
            return;
        }
        // It is zero until the server has run a command.
        if !pulse.round_trip.is_zero() {
            tally.round_trips_ms.record(pulse.round_trip.as_secs_f64() * 1e3);
        }
        let before = std::mem::replace(&mut self.counts, counts);
        let corrections = counts.corrections - before.corrections;
        for _ in 0..corrections {
            let metres = (counts.corrected_metres - before.corrected_metres) / corrections as f64;
            tally.corrections_cm.record(metres * 100.0);
        }

        let Own { score, placings, .. } = session.player().expect("it has had a snapshot").own;
        let old = std::mem::replace(&mut self.score, score);
        for (count, old, new) in [
            (Count::Kills, old.kills, score.kills),
            (Count::Deaths, old.deaths, score.deaths),
            (Count::Shots, old.shots, score.shots),
            (Count::Hits, old.hits, score.hits),
        ] {
            self.gains[count] += f64::from(new.saturating_sub(old));
        }
        if placings != self.placed.0 {
            self.placed = (placings, now);
        }
    }
}
