//! Joins the bots, and plays them all on one thread at 60 frames a second.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use ravelin_client::join::{Address, Identity, JoinError, KnownServers};
use ravelin_client::{Joiner, Lost, Seat, Session};
use ravelin_net::wire::{Impaired, Impairment, Udp, Wire};
use ravelin_shared::content::Content;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::join::Passes;
use ravelin_shared::time::TICK;

use crate::audit::Audit;
use crate::brain::Brain;
use crate::pilot::Chart;
use crate::summary::{Meter, Summary, Tally};
use crate::watch::{self, Poll};

/// A view takes this long to fill after a join or a respawn, and is not audited meanwhile.
const SETTLING: Duration = Duration::from_secs(1);
/// Each poll is checked against this many bots, so that checking does not hold them all up.
const AUDITED: usize = 24;

pub struct Plan {
    pub server: Address,
    pub known: KnownServers,
    /// Each bot's own is derived from it.
    pub identity: Identity,
    pub passes: Passes,
    pub admin: Option<SocketAddr>,
    pub count: usize,
    /// How many may be joining at one time. At least 1.
    pub at_once: usize,
    pub length: Duration,
    pub impairment: Impairment,
    pub gathers: bool,
    pub seed: u64,
}

struct Bot {
    number: usize,
    session: Session,
    brain: Brain,
    /// Its count of placings, and since when it has had that.
    placed: Option<(u8, Duration)>,
    meter: Meter,
}

impl Bot {
    fn frame(&mut self, now: Duration) -> Result<(), Lost> {
        self.session.receive(now)?;
        self.meter.follow(&self.session);
        let placings = self.session.player().map(|player| player.own.placings);
        if placings != self.placed.map(|(placings, _)| placings) {
            self.placed = placings.map(|placings| (placings, now));
        }
        let input = self.brain.think(&self.session, now);
        self.session.play(&input);
        Ok(())
    }
}

struct Flock {
    bots: Vec<Bot>,
    /// The numbers of those who are to join, how they fared, and how many are yet to be heard of.
    calls: Sender<usize>,
    arrivals: Receiver<Result<Bot>>,
    awaited: usize,
    start: Instant,
    is_measuring: bool,
    due: Duration,
    tally: Tally,
    /// Why the first bot to fail did so.
    failure: Option<Error>,
}

/// Returns the figures, and the reason if any bot failed to join or was dropped.
pub fn run(plan: Plan, on_playing: impl FnOnce(usize)) -> Result<(Summary, Option<Error>)> {
    let (admin, length, count) = (plan.admin, plan.length, plan.count);
    let polls = admin.map(watch::watch).transpose()?;
    let (calls, arrivals) = start_joiner(plan)?;
    (1..=count).try_for_each(|number| calls.send(number)).ok();
    let mut flock = Flock {
        bots: Vec::new(),
        calls,
        arrivals,
        awaited: count,
        start: Instant::now(),
        is_measuring: false,
        due: Duration::ZERO,
        tally: Tally::default(),
        failure: None,
    };
    flock.assemble();
    if !flock.bots.is_empty() {
        on_playing(flock.bots.len());
        flock.play(length, polls.as_ref());
    }
    Ok((flock.tally.summary(), flock.failure))
}

/// Joins on another thread, so that those who are in keep playing. It stops at the first failure.
fn start_joiner(plan: Plan) -> Result<(Sender<usize>, Receiver<Result<Bot>>)> {
    let Plan { server, known, identity, passes, impairment, gathers, seed, at_once, .. } = plan;
    let mut joiner = Joiner::new(Content::embedded()?.into(), known);
    joiner.passes = passes;
    let (mut random, mut level, mut chart) =
        (fastrand::Rng::with_seed(seed), None, Chart::default());
    let ask = move |joiner: &mut Joiner, number: usize| {
        joiner.identity = Some(identity.numbered(number));
        (number, joiner.join(&server, &format!("bot {number}")))
    };
    let mut start = move |(number, seat): (usize, Result<Seat, JoinError>)| {
        let seat = seat?;
        if level.replace(seat.level.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &seat.level)) {
            chart = Chart::default();
        }
        let udp =
            Udp::reach(seat.address).context("cannot open another socket, so raise `ulimit -n`")?;
        let wire: Box<dyn Wire> =
            match (Impairment { burst: 0.0, ..impairment }) == Impairment::NONE {
                true => Box::new(udp),
                false => Box::new(Impaired::new(udp, impairment, random.u64(..))),
            };
        let (session, brain) =
            (Session::new(seat, wire)?, Brain::new(random.u64(..), gathers, chart.clone()));
        Ok(Bot { number, meter: Meter::start(&session), session, brain, placed: None })
    };
    let ((calls, numbers), (sender, arrivals)) = (mpsc::channel(), mpsc::sync_channel(4));
    thread::spawn(move || {
        while let Ok(first) = numbers.recv() {
            // It fetches the key, the content and the level for all who join with it.
            let first = ask(&mut joiner, first);
            let seats: Vec<_> = thread::scope(|scope| {
                let (ask, joiner) = (&ask, &joiner);
                let others = numbers.try_iter().take(at_once - 1);
                let calls = others.map(|it| scope.spawn(move || ask(&mut joiner.clone(), it)));
                Vec::from_iter(calls)
                    .into_iter()
                    .map(|it| it.join().expect("no join panics"))
                    .collect()
            });
            for bot in [first].into_iter().chain(seats).map(&mut start) {
                let has_failed = bot.is_err();
                if sender.send(bot).is_err() || has_failed {
                    return;
                }
            }
        }
    });
    Ok((calls, arrivals))
}

impl Flock {
    /// Plays until every bot that can join has had its first snapshot.
    fn assemble(&mut self) {
        while self.awaited > 0 || self.bots.iter().any(|bot| bot.placed.is_none()) {
            self.frame();
        }
        let dropped = self.tally.dropped;
        self.tally = Tally::new(self.bots.len() + dropped, dropped);
        self.bots.iter_mut().for_each(|bot| bot.meter = Meter::start(&bot.session));
        self.is_measuring = true;
    }

    fn play(&mut self, length: Duration, polls: Option<&Receiver<Poll>>) {
        let (began, mut audit, mut first_audited) = (Instant::now(), None, 0);
        for frame in (0..).take_while(|_| began.elapsed() < length) {
            self.frame();
            let bot = match self.bots.get(frame % self.bots.len().max(1)) {
                Some(bot) => bot,
                None if self.awaited > 0 => continue,
                None => break,
            };
            self.tally.count_visible(bot.session.actors().count());

            if let Some(poll) =
                polls.and_then(|polls| polls.try_recv().ok()).filter(|poll| poll.at >= began)
            {
                self.tally.count_status(poll.at - began, poll.status);
                (audit, first_audited) = (Some(Audit::new(poll.truth)), first_audited + AUDITED);
            }
            let Some(audit) = &mut audit else { continue };
            let audited = self.bots.iter().cycle().skip(first_audited % self.bots.len());
            for bot in audited.take(AUDITED.min(self.bots.len())) {
                if bot.placed.is_some_and(|(_, since)| since + SETTLING <= self.due) {
                    audit.check(&bot.session, &mut self.tally.accuracy);
                }
            }
        }
        self.bots.iter().for_each(|bot| self.tally.count_bot(&bot.meter, &bot.session));
        self.tally.finish(began.elapsed());
    }

    fn greet_arrivals(&mut self) {
        for arrival in self.arrivals.try_iter() {
            self.awaited -= 1;
            match arrival {
                Ok(bot) => self.bots.push(bot),
                Err(failure) => {
                    // Those who were still to follow a change of level are lost with it.
                    self.tally.dropped += if self.is_measuring { self.awaited + 1 } else { 0 };
                    self.awaited = 0;
                    self.failure.get_or_insert(failure);
                }
            }
        }
    }

    fn frame(&mut self) {
        thread::sleep(self.due.saturating_sub(self.start.elapsed()));
        let began = self.start.elapsed();
        self.greet_arrivals();
        self.bots.retain_mut(|bot| {
            let Err(lost) = bot.frame(self.start.elapsed()) else { return true };
            if self.is_measuring {
                self.tally.count_bot(&bot.meter, &bot.session);
            }
            if lost == Lost::Dismissed(Farewell::NextLevel) && self.calls.send(bot.number).is_ok() {
                self.awaited += 1;
                return false;
            }
            self.tally.dropped += usize::from(bot.placed.is_some());
            self.failure.get_or_insert_with(|| anyhow::anyhow!("{lost}."));
            false
        });
        let ended = self.start.elapsed();
        self.tally.count_frame(ended - began, began > self.due + TICK);
        self.due = (self.due + TICK).max(ended.saturating_sub(TICK * 2));
    }
}
