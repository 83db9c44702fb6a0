//! One thread's bots, played at 60 frames a second.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ravelin_client::Lost;
use ravelin_shared::time::TICK;

use crate::audit::{Audit, Share};
use crate::bot::Bot;
use crate::door::Trouble;
use crate::tally::{BotNumber, Tally};

/// Each truth is checked against this many bots in all, so that checking does not hold them up.
const AUDITED: usize = 24;
/// Bots that wait for the next frame. The door stands still behind them, so no seat grows stale.
const MAX_ARRIVALS: usize = 4;

pub(crate) enum Order {
    /// Those with a higher number leave.
    KeepUpTo(BotNumber),
    Check(Audit),
    /// With all that it has counted since the last such order.
    Report(Sender<Tally>),
    Stop,
}

/// What becomes of bots.
pub(crate) enum News {
    Playing {
        bot: BotNumber,
        level: String,
    },
    Lost(BotNumber, Lost),
    /// They got no seat, or did not ask once another had been refused.
    Refused(Vec<BotNumber>, Trouble),
    /// Whether the admin port's positions had most of them where they are.
    Recognised(bool),
}

/// The ways to a flock's thread. Dropping it sends the bots away.
pub(crate) struct Shepherd {
    pub orders: Sender<Order>,
    pub arrivals: SyncSender<Bot>,
    thread: Option<JoinHandle<()>>,
}

impl Shepherd {
    /// For one of so many threads.
    pub fn start(index: usize, threads: usize, news: Sender<News>) -> io::Result<Shepherd> {
        let ((orders, inbox), (arrivals, gate)) =
            (mpsc::channel(), mpsc::sync_channel(MAX_ARRIVALS));
        let (bots, tally, audit, frames, first_audited) = Default::default();
        let (audited, start) = (AUDITED.div_ceil(threads), Instant::now());
        let flock =
            Flock { index, bots, news, start, tally, frames, audit, audited, first_audited };
        let thread = thread::Builder::new().name(format!("flock {index}"));
        Ok(Shepherd { orders, arrivals, thread: Some(thread.spawn(|| flock.run(inbox, gate))?) })
    }
}

impl Drop for Shepherd {
    /// Waits for the goodbyes, which free the seats.
    fn drop(&mut self) {
        self.orders.send(Order::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

struct Flock {
    index: usize,
    bots: Vec<Bot>,
    news: Sender<News>,
    start: Instant,
    tally: Tally,
    frames: usize,
    audit: Option<Audit>,
    /// How many bots take part in that, and from which on.
    audited: usize,
    first_audited: usize,
}

impl Flock {
    fn run(mut self, orders: Receiver<Order>, arrivals: Receiver<Bot>) {
        let mut due = Duration::ZERO;
        loop {
            thread::sleep(due.saturating_sub(self.start.elapsed()));
            let began = self.start.elapsed();
            self.bots.extend(arrivals.try_iter());
            self.play();
            self.look();
            for order in orders.try_iter() {
                match order {
                    Order::KeepUpTo(last) => self.bots.retain(|bot| bot.number <= last),
                    Order::Check(audit) => {
                        self.recognise(&audit);
                        self.audit = Some(audit);
                        self.first_audited += self.audited;
                    }
                    Order::Report(reply) => {
                        let now = self.start.elapsed();
                        self.bots.iter_mut().for_each(|bot| bot.report(now, &mut self.tally));
                        reply.send(std::mem::take(&mut self.tally)).ok();
                    }
                    Order::Stop => return,
                }
            }
            let (ended, effort) =
                (self.start.elapsed(), self.tally.efforts.entry(self.index).or_default());
            effort.busy += ended - began;
            effort.late.count(began > due + TICK);
            let next = (due + TICK).max(ended.saturating_sub(TICK * 2));
            // A frame that is skipped is as late as can be.
            let skipped = (next - due - TICK).div_duration_f64(TICK) as u64;
            effort.late.add(Share { good: skipped, all: skipped });
            due = next;
        }
    }

    fn play(&mut self) {
        self.bots.retain_mut(|bot| {
            let (now, was_playing) = (self.start.elapsed(), bot.is_playing());
            let outcome = bot.frame(now, &mut self.tally);
            if bot.is_playing() && !was_playing {
                let level = bot.session.level().name.clone();
                self.news.send(News::Playing { bot: bot.number, level }).ok();
            }
            let Err(lost) = outcome else { return true };
            bot.report(now, &mut self.tally);
            self.news.send(News::Lost(bot.number, lost)).ok();
            false
        });
    }

    fn recognise(&self, audit: &Audit) {
        let mut found = Share::default();
        self.bots.iter().filter_map(|bot| audit.knows(&bot.session)).for_each(|it| found.count(it));
        found.value().inspect(|share| drop(self.news.send(News::Recognised(*share > 0.5))));
    }

    /// Looks through the eyes of a few bots, in turn.
    fn look(&mut self) {
        self.frames += 1;
        let count = self.bots.len();
        let Some(bot) = self.bots.get(self.frames % count.max(1)) else { return };
        if bot.is_playing() {
            let (actors, looks) = self.tally.visible;
            self.tally.visible = (actors + bot.session.actors().count(), looks + 1);
        }
        let (Some(audit), now) = (&mut self.audit, self.start.elapsed()) else { return };
        let audited = self.bots.iter().cycle().skip(self.first_audited % count);
        for bot in audited.take(self.audited.min(count)).filter(|bot| bot.has_settled(now)) {
            audit.check(&bot.session, &mut self.tally.accuracy);
        }
    }
}
