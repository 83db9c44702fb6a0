//! The bots as a whole: how many there are, and what they measure second by second.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ravelin_client::Lost;
use ravelin_shared::protocol::farewell::Farewell;

use crate::audit::Share;
use crate::door::{self, Cast, Trouble};
use crate::flock::{News, Order, Shepherd};
use crate::progress::Progress;
use crate::server::Readings;
use crate::summary::{Sample, Summary};
use crate::tally::{BotNumber, Tally};
use crate::thresholds::Cause;
use crate::watch::{Admin, Reading};

/// From one sample to the next.
const BEAT: Duration = Duration::from_secs(1);
/// An interrupt is noticed within this time.
const ALERTNESS: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Joining,
    Playing,
    /// It has played, and is on its way to the next level.
    Following,
}

#[derive(Clone, Copy)]
enum Phase<'a> {
    Joining(usize),
    WarmingUp(Duration),
    /// With the words that lead its line of progress.
    Measuring(Duration, &'a str),
}

pub(crate) struct Load {
    flocks: Vec<Shepherd>,
    calls: Sender<Vec<BotNumber>>,
    news: Receiver<News>,
    bots: BTreeMap<BotNumber, Stage>,
    admin: Option<Admin>,
    interrupt: Arc<AtomicBool>,
    start: Instant,
    /// When the last tally was taken, and the server's figures then.
    beat: (Instant, Option<Reading>),
    /// These two are since the last change of size. The trouble is the first.
    dropped: usize,
    pub trouble: Option<Trouble>,
    pub progress: Progress,
    pub level: Option<String>,
    pub series: Vec<Sample>,
    pub missed_readings: usize,
    /// How often the admin port has had the bots where they are.
    pub recognised: Share,
}

impl Load {
    /// Fails at once if the admin port does not answer.
    pub fn start(
        cast: Cast,
        (threads, admin): (usize, Option<SocketAddr>),
        progress: Progress,
        interrupt: Arc<AtomicBool>,
    ) -> Result<Load> {
        let admin = admin.map(Admin);
        let first_reading = |admin: Admin| {
            admin.read().map_err(|why| {
                anyhow!("no Ravelin admin port answers at {} ({why}). Check --admin.", admin.0)
            })
        };
        let (reading, (teller, news)) = (admin.map(first_reading).transpose()?, mpsc::channel());
        let flocks = (0..threads).map(|index| Shepherd::start(index, threads, teller.clone()));
        let flocks = flocks.collect::<Result<Vec<_>, _>>()?;
        let calls =
            door::open(cast, flocks.iter().map(|it| it.arrivals.clone()).collect(), teller)?;
        admin.inspect(|admin| admin.audit(flocks.iter().map(|it| it.orders.clone()).collect()));
        let (bots, dropped, trouble, level, series, missed_readings, recognised) =
            Default::default();
        let start = Instant::now();
        Ok(Load {
            flocks,
            calls,
            news,
            bots,
            admin,
            interrupt,
            start,
            beat: (start, reading),
            dropped,
            trouble,
            progress,
            level,
            series,
            missed_readings,
            recognised,
        })
    }

    /// One check can fail by chance, as when a lone bot has just come back to life elsewhere.
    pub fn has_wrong_admin(&self) -> bool {
        self.recognised.all > 1 && self.recognised.good == 0
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub fn playing(&self) -> usize {
        self.bots.values().filter(|stage| **stage == Stage::Playing).count()
    }

    /// Adds or removes bots, and returns once each that can join has had its first snapshot.
    pub fn resize(&mut self, count: usize) {
        // One that is still on its way could not be sent away.
        if self.playing() < self.bots.len() {
            self.spend(Phase::Joining(self.bots.len()));
        }
        (self.dropped, self.trouble) = (0, None);
        self.bots.retain(|bot, _| bot.0 <= count);
        self.flocks.iter().for_each(|it| _ = it.orders.send(Order::KeepUpTo(BotNumber(count))));
        let numbers = (1..=count).map(BotNumber).filter(|bot| !self.bots.contains_key(bot));
        let newcomers: Vec<BotNumber> = numbers.collect();
        self.bots.extend(newcomers.iter().map(|bot| (*bot, Stage::Joining)));
        self.calls.send(newcomers).ok();
        self.spend(Phase::Joining(count));
    }

    pub fn warm_up(&mut self, length: Duration) {
        if !length.is_zero() {
            self.spend(Phase::WarmingUp(length));
        }
    }

    /// It ends early on an interrupt, or once no bot is left.
    pub fn measure(&mut self, length: Duration, title: &str) -> Summary {
        let present = self.bots.values().filter(|stage| **stage != Stage::Joining).count();
        let joined = present + self.dropped;
        let summary = match present == 0 || self.is_interrupted() {
            true => Summary::default(),
            false => self.spend(Phase::Measuring(length, title)),
        };
        Summary { joined, dropped: self.dropped, ..summary }
    }

    fn spend(&mut self, phase: Phase) -> Summary {
        let (began, mut tally, mut readings) = (self.beat.0, Tally::default(), Readings::default());
        self.beat.1.iter().for_each(|reading| readings.add(reading));
        let end = match phase {
            Phase::Joining(_) => None,
            Phase::WarmingUp(length) | Phase::Measuring(length, _) => Some(began + length),
        };
        let is_over = |load: &Load| {
            let is_done = match end {
                Some(end) => Instant::now() >= end || load.bots.is_empty(),
                None => load.playing() == load.bots.len(),
            };
            is_done || load.is_interrupted()
        };
        loop {
            // A sliver at the end goes with the beat before it.
            let due = self.beat.0 + BEAT;
            let due = end.filter(|end| *end < due + BEAT / 2).unwrap_or(due);
            while Instant::now() < due && !is_over(self) {
                let wait = due.saturating_duration_since(Instant::now()).min(ALERTNESS);
                self.news.recv_timeout(wait).into_iter().for_each(|news| self.hear(news));
            }
            let is_last = is_over(self);
            tally.add(&self.take_beat(phase, began));
            self.beat.1.iter().for_each(|reading| readings.add(reading));
            if is_last {
                return Summary::of(&tally, &readings, (self.beat.0 - began).as_secs_f64());
            }
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Playing { bot, level } => {
                self.bots.entry(bot).and_modify(|stage| *stage = Stage::Playing);
                self.level = Some(level);
            }
            News::Lost(bot, Lost::Dismissed(Farewell::NextLevel)) => {
                let Some(stage) = self.bots.get_mut(&bot) else { return };
                if *stage == Stage::Playing {
                    *stage = Stage::Following;
                }
                self.calls.send(vec![bot]).ok();
            }
            News::Lost(bot, why) => {
                self.lose(&[bot], Trouble { cause: Cause::Connections, message: format!("{why}.") })
            }
            News::Refused(bots, trouble) => self.lose(&bots, trouble),
            News::Recognised(is_known) => self.recognised.count(is_known),
        }
    }

    fn lose(&mut self, bots: &[BotNumber], trouble: Trouble) {
        for stage in bots.iter().filter_map(|bot| self.bots.remove(bot)) {
            self.dropped += usize::from(stage != Stage::Joining);
            self.trouble.get_or_insert_with(|| trouble.clone());
        }
    }

    /// Returns what has been counted since the last beat, and notes and shows a sample of it.
    fn take_beat(&mut self, phase: Phase, began: Instant) -> Tally {
        let (reply, tallies) = mpsc::channel();
        for flock in &self.flocks {
            flock.orders.send(Order::Report(reply.clone())).expect("a flock runs until it is told");
        }
        drop(reply);
        let (mut tally, mut readings) = (Tally::default(), Readings::default());
        tallies.iter().for_each(|part| tally.add(&part));
        // A server that hangs keeps its answer back, and the next beat must not follow on its heels.
        let (reading, now) = (self.admin.and_then(|admin| admin.read().ok()), Instant::now());
        self.missed_readings += usize::from(self.admin.is_some() && reading.is_none());
        let (then, earlier) = std::mem::replace(&mut self.beat, (now, reading));
        earlier.iter().chain(&self.beat.1).for_each(|reading| readings.add(reading));
        if now - then < BEAT / 2 {
            return tally;
        }

        let summary = Summary::of(&tally, &readings, (now - then).as_secs_f64());
        let (playing, elapsed) = (self.playing(), (now - began).as_secs_f64());
        match phase {
            Phase::Joining(count) => self.progress.joining(playing, count),
            Phase::WarmingUp(_) => self.progress.playing("Warming up", playing, &summary),
            Phase::Measuring(length, title) => {
                let lead = format!("{title}{elapsed:.0}/{:.0} s", length.as_secs_f64());
                self.progress.playing(&lead, playing, &summary);
            }
        }
        let (t, measured) =
            ((now - self.start).as_secs_f64(), matches!(phase, Phase::Measuring(..)));
        self.series.push(Sample::of(&summary, t, measured, playing));
        tally
    }
}
