//! Joins bots on a thread of its own, so that those who are in keep playing.

use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use ravelin_client::join::{Address, Identity, JoinError, KnownServers, Why};
use ravelin_client::{Joiner, Seat, Session};
use ravelin_net::wire::{Impaired, Impairment, Route, Udp, Wire};
use ravelin_shared::content::Content;
use ravelin_shared::level::Level;
use ravelin_shared::protocol::join::{Passes, Refusal};

use crate::bot::Bot;
use crate::brain::Brain;
use crate::flock::News;
use crate::pilot::Chart;
use crate::tally::BotNumber;
use crate::thresholds::Cause;

/// Handles that must stay free for joining, the admin port and the reports.
const SPARE_SOCKETS: usize = 8;
const NO_SOCKET: &str = "cannot open another socket, so raise `ulimit -n`";

/// Who the bots are, and how they reach the server.
pub struct Cast {
    pub server: Address,
    pub known: KnownServers,
    /// Each bot's own is derived from it.
    pub identity: Identity,
    pub passes: Passes,
    pub impairment: Impairment,
    /// How many may be joining at one time. At least 1.
    pub at_once: usize,
    pub gathers: bool,
    pub seed: u64,
}

/// Why a bot failed to join or was dropped.
#[derive(Clone, Debug)]
pub(crate) struct Trouble {
    pub cause: Cause,
    pub message: String,
}

impl From<anyhow::Error> for Trouble {
    fn from(error: anyhow::Error) -> Trouble {
        let cause = match error.downcast_ref::<JoinError>().map(|error| &error.why) {
            Some(Why::Refused(Refusal::Full(_))) => Cause::MaxPlayers,
            Some(Why::Refused(Refusal::Crowded(_) | Refusal::TooManyJoins)) => Cause::AddressLimit,
            None if error.is::<io::Error>() => Cause::Sockets,
            _ => Cause::Connections,
        };
        Trouble { cause, message: format!("{error:#}") }
    }
}

/// Each list of numbers that is sent is joined in order, up to the first failure, and shared out
/// among the flocks.
pub(crate) fn open(
    cast: Cast,
    flocks: Vec<SyncSender<Bot>>,
    news: Sender<News>,
) -> Result<Sender<Vec<BotNumber>>> {
    let mut joiner = Joiner::new(Content::embedded()?.into(), cast.known.clone());
    joiner.passes = cast.passes.clone();
    let random = fastrand::Rng::with_seed(cast.seed);
    let mut door =
        Door { cast, joiner, random, level: None, chart: Chart::default(), flocks, news };
    let (calls, lists) = mpsc::channel::<Vec<BotNumber>>();
    thread::Builder::new().name("door".into()).spawn(move || {
        while let Ok(mut list) = lists.recv() {
            // After a change of level, each bot comes in a list of its own.
            list.extend(lists.try_iter().flatten());
            door.admit(&list)?;
        }
        Some(())
    })?;
    Ok(calls)
}

struct Door {
    cast: Cast,
    joiner: Joiner,
    random: fastrand::Rng,
    /// The latest, and the mesh that its bots share.
    level: Option<Arc<Level>>,
    chart: Chart,
    flocks: Vec<SyncSender<Bot>>,
    news: Sender<News>,
}

fn ask(joiner: &mut Joiner, cast: &Cast, bot: BotNumber) -> Result<Seat> {
    // Otherwise the lack would pass for a server that does not answer.
    let spares = (0..SPARE_SOCKETS).map(|_| UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)));
    drop(spares.collect::<io::Result<Vec<_>>>().context(NO_SOCKET)?);
    joiner.identity = Some(cast.identity.numbered(bot.0));
    Ok(joiner.join(&cast.server, &format!("bot {}", bot.0))?)
}

impl Door {
    /// `None` once nobody listens.
    fn admit(&mut self, list: &[BotNumber]) -> Option<()> {
        let (mut refused, mut trouble) = (Vec::new(), None);
        for party in list.chunks(self.cast.at_once) {
            let mut seats =
                if trouble.is_none() { self.seats(party) } else { Vec::new() }.into_iter();
            for &number in party {
                match seats.next().map(|seat| self.start(number, seat?)).transpose() {
                    Ok(Some(bot)) => self.flocks[number.0 % self.flocks.len()].send(bot).ok()?,
                    other => {
                        refused.push(number);
                        trouble = trouble.or(other.err());
                    }
                }
            }
        }
        trouble.map_or(Some(()), |why| self.news.send(News::Refused(refused, why.into())).ok())
    }

    /// If the first gets none, the others do not ask.
    fn seats(&mut self, party: &[BotNumber]) -> Vec<Result<Seat>> {
        // It fetches the key, the content and the level for all who join with it.
        let first = ask(&mut self.joiner, &self.cast, party[0]);
        let (others, joiner, cast) =
            (if first.is_ok() { &party[1..] } else { &[] }, &self.joiner, &self.cast);
        thread::scope(|scope| {
            let calls = others.iter().map(|it| scope.spawn(|| ask(&mut joiner.clone(), cast, *it)));
            let seats =
                Vec::from_iter(calls).into_iter().map(|it| it.join().expect("no join panics"));
            [first].into_iter().chain(seats).collect()
        })
    }

    fn start(&mut self, number: BotNumber, seat: Seat) -> Result<Bot> {
        let Cast { impairment, gathers, .. } = self.cast;
        if self.level.replace(seat.level.clone()).is_none_or(|it| !Arc::ptr_eq(&it, &seat.level)) {
            self.chart = Chart::default();
        }
        let udp = Udp::reach(seat.address).context(NO_SOCKET)?;
        let wire: Box<dyn Wire> = if (Impairment { burst: 0.0, ..impairment }) == Impairment::NONE {
            Box::new(udp)
        } else {
            Box::new(Flushed(Impaired::new(udp, impairment, self.random.u64(..)), Duration::ZERO))
        };
        let brain = Brain::new(self.random.u64(..), gathers, self.chart.clone());
        Ok(Bot::new(number, Session::new(seat, wire)?, brain))
    }
}

/// A slow wire, and the time on it. What it holds goes out when it is dropped, or a bot's goodbye
/// would stay behind and the server would go on serving it.
struct Flushed(Impaired<Udp>, Duration);

impl Wire for Flushed {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        self.1 = now;
        self.0.receive(now, take);
    }

    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]) {
        self.0.send(now, route, datagram);
    }
}

impl Drop for Flushed {
    fn drop(&mut self) {
        self.0.receive(self.1 + Duration::from_secs(60), &mut |_, _| {});
    }
}
