//! Joins the bots, and plays them all on one thread at 60 frames a second.

use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use ravelin_client::join::{Address, KnownServers};
use ravelin_client::{Joiner, Lost, Session};
use ravelin_net::wire::{Impaired, Impairment, Udp, Wire};
use ravelin_shared::content::Content;
use ravelin_shared::time::TICK;

use crate::audit::Audit;
use crate::brain::Brain;
use crate::pilot::Chart;
use crate::summary::{Summary, Tally, Totals};
use crate::watch::{self, Poll};

/// A view takes this long to fill after a join or a respawn, and is not audited meanwhile.
const SETTLING: Duration = Duration::from_secs(1);
/// Each poll is checked against this many bots, so that checking does not hold them all up.
const AUDITED: usize = 24;

pub struct Plan {
    pub server: Address,
    pub known: KnownServers,
    pub admin: Option<SocketAddr>,
    pub count: usize,
    pub length: Duration,
    pub impairment: Impairment,
    pub gathers: bool,
    pub seed: u64,
}

struct Bot {
    session: Session,
    brain: Brain,
    /// Its count of placings, and since when it has had that.
    placed: Option<(u8, Duration)>,
    /// As they stood when the measuring began.
    totals: Totals,
}

impl Bot {
    fn frame(&mut self, now: Duration) -> Result<(), Lost> {
        self.session.receive(now)?;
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
    start: Instant,
    /// When the measuring began.
    began: Option<Instant>,
    due: Duration,
    tally: Tally,
    /// Why the first bot to fail did so.
    failure: Option<Error>,
}

/// Returns the figures, and the reason if any bot failed to join or was dropped.
pub fn run(plan: Plan, on_playing: impl FnOnce(usize)) -> Result<(Summary, Option<Error>)> {
    let (admin, length) = (plan.admin, plan.length);
    let polls = admin.map(watch::watch).transpose()?;
    let mut flock = Flock {
        bots: Vec::new(),
        start: Instant::now(),
        began: None,
        due: Duration::ZERO,
        tally: Tally::default(),
        failure: None,
    };
    flock.assemble(&join_all(plan)?);
    if !flock.bots.is_empty() {
        on_playing(flock.bots.len());
        flock.play(length, polls.as_ref());
    }
    Ok((flock.tally.summary(), flock.failure))
}

/// Joins on another thread, so that those who are in keep playing. It stops at the first failure.
fn join_all(plan: Plan) -> Result<Receiver<Result<Bot>>> {
    let Plan { server, known, count, impairment, gathers, seed, .. } = plan;
    let mut joiner = Joiner::new(Content::embedded()?.into(), known);
    let (mut random, chart) = (fastrand::Rng::with_seed(seed), Chart::default());
    let mut join = move |number: usize| {
        let seat = joiner.join(&server, &format!("bot {number}"))?;
        let udp =
            Udp::reach(seat.address).context("cannot open another socket, so raise `ulimit -n`")?;
        let wire: Box<dyn Wire> = match impairment == Impairment::default() {
            true => Box::new(udp),
            false => Box::new(Impaired::new(udp, impairment, random.u64(..))),
        };
        let (session, brain) =
            (Session::new(seat, wire)?, Brain::new(random.u64(..), gathers, chart.clone()));
        Ok(Bot { session, brain, placed: None, totals: Totals::default() })
    };
    let (sender, arrivals) = mpsc::sync_channel(4);
    thread::spawn(move || {
        for bot in (1..=count).map(&mut join) {
            let has_failed = bot.is_err();
            if sender.send(bot).is_err() || has_failed {
                return;
            }
        }
    });
    Ok(arrivals)
}

impl Flock {
    /// Plays until every bot that can join has had its first snapshot.
    fn assemble(&mut self, arrivals: &Receiver<Result<Bot>>) {
        loop {
            match arrivals.try_recv() {
                Ok(Ok(bot)) => self.bots.push(bot),
                Ok(Err(failure)) => drop(self.failure.get_or_insert(failure)),
                Err(TryRecvError::Disconnected)
                    if self.bots.iter().all(|bot| bot.placed.is_some()) =>
                {
                    break;
                }
                Err(_) => self.frame(),
            }
        }
        let dropped = self.tally.dropped;
        self.tally = Tally::new(self.bots.len() + dropped, dropped);
        self.bots.iter_mut().for_each(|bot| bot.totals = Totals::of(&bot.session));
    }

    fn play(&mut self, length: Duration, polls: Option<&Receiver<Poll>>) {
        let (began, mut audit, mut first_audited) = (*self.began.insert(Instant::now()), None, 0);
        for frame in (0..).take_while(|_| began.elapsed() < length) {
            self.frame();
            let Some(bot) = self.bots.get(frame % self.bots.len().max(1)) else { break };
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
        for bot in &self.bots {
            self.tally.count_bot(Totals::of(&bot.session), bot.totals, began.elapsed());
        }
    }

    fn frame(&mut self) {
        thread::sleep(self.due.saturating_sub(self.start.elapsed()));
        let began = self.start.elapsed();
        self.bots.retain_mut(|bot| {
            let Err(lost) = bot.frame(self.start.elapsed()) else { return true };
            self.tally.dropped += usize::from(bot.placed.is_some());
            if let Some(began) = self.began {
                self.tally.count_bot(Totals::of(&bot.session), bot.totals, began.elapsed());
            }
            self.failure.get_or_insert_with(|| anyhow::anyhow!("{lost}."));
            false
        });
        let ended = self.start.elapsed();
        self.tally.count_frame(ended - began, began > self.due + TICK);
        self.due = (self.due + TICK).max(ended.saturating_sub(TICK * 2));
    }
}
