//! The figures of a load run.

use std::fmt;
use std::time::{Duration, Instant};

use ravelin_client::{Counts, Session};
use ravelin_shared::protocol::snapshot::Score;
use ravelin_shared::time::TICK;
use serde::Serialize;

use crate::audit::{Accuracy, Share};
use crate::watch::Status;

/// Bots that start more than this share of their frames over a frame late are the bottleneck.
const MAX_LATE_SHARE: f64 = 0.02;
/// The server's tick times cover this long, so earlier polls reach back before the run.
const STATUS_WINDOW: Duration = Duration::from_secs(10);

/// Means are per bot. Bytes include IP and UDP headers.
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
    pub down_bytes_per_second_max: f64,
    pub up_bytes_per_second_mean: f64,
    pub snapshots_per_second_mean: f64,
    pub near_update_hz_mean: f64,
    pub corrections_per_minute_mean: f64,
    /// The share of their thread's time that the bots took.
    pub busy: f64,
    pub saturated: bool,
    /// With `--admin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<ServerSummary>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ServerSummary {
    pub ticks_per_second: f64,
    pub tick_ms_mean: f64,
    /// Of the worst ten seconds.
    pub tick_ms_p99: f64,
    /// Shares from 0 to 1.
    pub drawn_within_10_cm_inside_20_m: Option<f64>,
    pub drawn_within_50_cm_beyond: Option<f64>,
    pub known_within_60_m: Option<f64>,
    pub positions_compared: u64,
}

/// What one bot has done since it was started.
pub(crate) struct Meter {
    since: Instant,
    before: Counts,
    /// Kills, deaths, shots and hits: as the server last had them, and what they have gained.
    score: Option<[u32; 4]>,
    gained: [u64; 4],
}

impl Meter {
    pub fn start(session: &Session) -> Meter {
        Meter { since: Instant::now(), before: session.counts(), score: None, gained: [0; 4] }
    }

    /// Scores start again with each match, so only their rises count.
    pub fn follow(&mut self, session: &Session) {
        let score = session.player().map(|player| player.own.score);
        let score =
            score.map(|Score { kills, deaths, shots, hits, .. }| [kills, deaths, shots, hits]);
        if let Some((old, new)) = std::mem::replace(&mut self.score, score).zip(score) {
            (0..4).for_each(|it| self.gained[it] += u64::from(new[it].saturating_sub(old[it])));
        }
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub dropped: usize,
    pub accuracy: Accuracy,
    /// With sums in place of means.
    sums: Summary,
    bots: u32,
    near_news: Share,
    /// Actors seen, and looks taken.
    visible: (usize, u32),
    /// Of the frames, those that were late.
    late: Share,
    busy: Duration,
    statuses: Vec<(Duration, Status)>,
}

impl Tally {
    pub fn new(joined: usize, dropped: usize) -> Tally {
        Tally { dropped, sums: Summary { joined, ..Summary::default() }, ..Tally::default() }
    }

    pub fn count_frame(&mut self, took: Duration, was_late: bool) {
        self.busy += took;
        self.late.count(was_late);
    }

    pub fn count_visible(&mut self, actors: usize) {
        self.visible = (self.visible.0 + actors, self.visible.1 + 1);
    }

    pub fn count_status(&mut self, at: Duration, status: Status) {
        self.statuses.push((at, status));
    }

    pub fn finish(&mut self, length: Duration) {
        self.sums.seconds = length.as_secs_f64();
    }

    pub fn count_bot(&mut self, meter: &Meter, session: &Session) {
        let (counts, before, [kills, deaths, shots, hits]) =
            (session.counts(), meter.before, meter.gained);
        let (sums, seconds) = (&mut self.sums, meter.since.elapsed().as_secs_f64());
        let rate = |end: u64, start: u64| (end - start) as f64 / seconds;
        let down = rate(counts.traffic.down, before.traffic.down);
        sums.kills += kills;
        sums.deaths += deaths;
        sums.shots += shots;
        sums.hits += hits;
        sums.down_bytes_per_second_mean += down;
        sums.down_bytes_per_second_max = sums.down_bytes_per_second_max.max(down);
        sums.up_bytes_per_second_mean += rate(counts.traffic.up, before.traffic.up);
        sums.snapshots_per_second_mean += rate(counts.snapshots, before.snapshots);
        sums.corrections_per_minute_mean += rate(counts.corrections, before.corrections) * 60.0;
        self.near_news.good += counts.near_news.told - before.near_news.told;
        self.near_news.all += counts.near_news.moving - before.near_news.moving;
        self.bots += 1;
    }

    pub fn summary(&self) -> Summary {
        let (sums, bots) = (self.sums.clone(), f64::from(self.bots.max(1)));
        let snapshots_per_second_mean = sums.snapshots_per_second_mean / bots;
        Summary {
            dropped: self.dropped,
            visible_actors_mean: self.visible.0 as f64 / f64::from(self.visible.1.max(1)),
            down_bytes_per_second_mean: sums.down_bytes_per_second_mean / bots,
            up_bytes_per_second_mean: sums.up_bytes_per_second_mean / bots,
            snapshots_per_second_mean,
            near_update_hz_mean: snapshots_per_second_mean * self.near_news.value().unwrap_or(0.0),
            corrections_per_minute_mean: sums.corrections_per_minute_mean / bots,
            busy: self.busy.div_duration_f64(TICK) / self.late.all.max(1) as f64,
            saturated: self.late.value().is_some_and(|late| late > MAX_LATE_SHARE),
            server: self.server(),
            ..sums
        }
    }

    fn server(&self) -> Option<ServerSummary> {
        let [(start, first), .., (end, last)] = self.statuses[..] else { return None };
        let within = self.statuses.iter().filter(|(at, _)| *at >= STATUS_WINDOW.min(end));
        let within: Vec<Status> = within.map(|(_, status)| *status).collect();
        let Accuracy { near, far, known } = self.accuracy;
        Some(ServerSummary {
            ticks_per_second: last.tick.saturating_sub(first.tick) as f64
                / (end - start).as_secs_f64(),
            tick_ms_mean: within.iter().map(|status| status.tick_ms_mean).sum::<f64>()
                / within.len() as f64,
            tick_ms_p99: within.iter().map(|status| status.tick_ms_p99).fold(0.0, f64::max),
            drawn_within_10_cm_inside_20_m: near.value(),
            drawn_within_50_cm_beyond: far.value(),
            known_within_60_m: known.value(),
            positions_compared: near.all + far.all,
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let percent =
            |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.2}%", share * 100.0));
        let (down, most) =
            (self.down_bytes_per_second_mean / 1e3, self.down_bytes_per_second_max / 1e3);
        let hit = percent(Share { good: self.hits, all: self.shots }.value());
        writeln!(
            out,
            "Bots         {} joined, {} dropped, {:.0} s played",
            self.joined, self.dropped, self.seconds
        )?;
        writeln!(
            out,
            "Fighting     {} kills, {} deaths, {} shots, {hit} hit",
            self.kills, self.deaths, self.shots
        )?;
        writeln!(out, "In view      {:.0} actors", self.visible_actors_mean)?;
        writeln!(out, "Down         {down:.1} kB/s a bot, {most:.1} at most")?;
        writeln!(out, "Up           {:.1} kB/s a bot", self.up_bytes_per_second_mean / 1e3)?;
        writeln!(out, "Snapshots    {:.1} a second", self.snapshots_per_second_mean)?;
        writeln!(
            out,
            "Near news    {:.1} a second of each moving actor within 20 m",
            self.near_update_hz_mean
        )?;
        writeln!(out, "Corrections  {:.2} a minute over 5 cm", self.corrections_per_minute_mean)?;
        if let Some(server) = &self.server {
            let ServerSummary {
                ticks_per_second: rate, tick_ms_mean: mean, tick_ms_p99: p99, ..
            } = server;
            let (near, far) = (
                percent(server.drawn_within_10_cm_inside_20_m),
                percent(server.drawn_within_50_cm_beyond),
            );
            writeln!(
                out,
                "Server       {rate:.1} ticks a second, mean {mean:.2} ms, worst p99 {p99:.2} ms"
            )?;
            writeln!(
                out,
                "Drawn        {near} within 10 cm inside 20 m, {far} within 50 cm beyond"
            )?;
            writeln!(
                out,
                "Known        {} of the actors within 60 m",
                percent(server.known_within_60_m)
            )?;
        }
        let verdict =
            if self.saturated { ". The bots ran late, so these figures do not count" } else { "" };
        write!(out, "Own load     {:.0}% of a core{verdict}", self.busy * 100.0)
    }
}
