//! The tick thread: it runs the game on time, and errands for the other threads between ticks.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_simulation::Arena;
use tokio::sync::{mpsc, oneshot};

use crate::console::Order;
use crate::game::{Game, next_tick_due};
use crate::metrics::Metrics;
use crate::status::{Census, Status, TickTimes};
use crate::store::Visit;
use crate::strain::{Change, Strain};

const MAX_ERRANDS_PER_TICK: usize = 32;
/// An empty server looks for datagrams this often, and wakes at once for an errand.
const DOZE: Duration = Duration::from_millis(50);
/// It runs for this long after a command has changed its world, so that the outcome can be seen.
const WAKEFUL: Duration = Duration::from_secs(60);

type Errand = Box<dyn FnOnce(&mut Host) + Send>;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the server is stopping.")]
pub struct Stopped;

/// The way to the tick thread, and that thread, to wake it.
#[derive(Clone)]
pub struct Errands(mpsc::Sender<Errand>, thread::Thread);

impl Errands {
    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host) -> T + Send + 'static,
    ) -> Result<T, Stopped> {
        let (reply, answer) = oneshot::channel();
        // A reply fails only if whoever asked has hung up.
        let errand = Box::new(move |host: &mut Host| drop(reply.send(work(host))));
        self.0.send(errand).await.map_err(|_| Stopped)?;
        self.1.unpark();
        answer.await.map_err(|_| Stopped)
    }
}

/// All that an errand can reach.
pub struct Host {
    pub game: Game,
    times: TickTimes,
    strain: Strain,
    start: Instant,
    awake_until: Duration,
    is_stopped: bool,
}

impl Host {
    pub fn status(&mut self) -> Status {
        self.times.forget_before(self.start.elapsed());
        let (tick_ms_mean, tick_ms_p99) = self.times.summary();
        Status { census: self.census(), tick_ms_mean, tick_ms_p99 }
    }

    pub fn census(&mut self) -> Census {
        Census { overloaded: self.strain.is_overloaded(), ..self.game.census() }
    }

    /// Those that wait, as far as the quota goes.
    fn run_errands(&mut self, inbox: &mut mpsc::Receiver<Errand>, quota: &mut usize) {
        while *quota > 0
            && !self.is_stopped
            && let Ok(errand) = inbox.try_recv()
        {
            *quota -= 1;
            errand(self);
        }
    }

    fn announce(&mut self, change: Option<Change>) {
        match change {
            Some(Change::Overloaded(pace)) => {
                let Census { players, monsters, .. } = self.game.census();
                tracing::warn!(
                    "The server is overloaded: with {players} players and {monsters} monsters it runs {pace:.0} ticks a second, and not 60, so the world has slowed down. Lower max_players or monsters, or give it more threads or an idle core"
                );
            }
            Some(Change::Recovered) => tracing::info!("The server has recovered its full pace"),
            None => {}
        }
    }

    /// Returns the events that come of it at once.
    pub fn run(&mut self, order: Order) -> Result<String> {
        if !order.line.only_looks() {
            self.awake_until = self.start.elapsed() + WAKEFUL;
        }
        self.game.obey(order)
    }

    pub fn change_level(&mut self, arena: Arc<Arena>) {
        self.game.change_level(arena);
    }

    /// Tells the players, and returns what they have done.
    pub fn stop(&mut self) -> Vec<Visit> {
        self.is_stopped = true;
        self.game.stop();
        self.game.take_visits()
    }
}

/// The thread runs until an errand stops it. Players' commands go to `orders`.
pub fn spawn(
    mut game: Game,
    metrics: Arc<Metrics>,
    orders: mpsc::Sender<(PlayerId, String)>,
) -> std::io::Result<(Errands, thread::JoinHandle<()>)> {
    let (errands, mut inbox) = mpsc::channel::<Errand>(256);
    game.report_steps_to(metrics.clone().laps());
    let (times, strain, awake_until, is_stopped) = Default::default();
    let mut host = Host { game, times, strain, start: Instant::now(), awake_until, is_stopped };
    let run = move || {
        // The second is the time of the errands since the last tick, which counts towards the next.
        let (mut due, mut meanwhile) = (Duration::ZERO, Duration::ZERO);
        while !host.is_stopped && !inbox.is_closed() {
            let began = host.start.elapsed();
            let dozes = host.game.is_empty() && began > host.awake_until && due > Duration::ZERO;
            metrics.lap();
            if dozes {
                host.game.doze(began)
            } else {
                drop(host.game.tick(began))
            }
            host.game.take_orders().into_iter().for_each(|order| drop(orders.try_send(order)));
            let mut quota = MAX_ERRANDS_PER_TICK;
            host.run_errands(&mut inbox, &mut quota);

            let ended = host.start.elapsed();
            if dozes {
                if host.game.is_empty() && inbox.is_empty() && !host.is_stopped {
                    thread::park_timeout(DOZE);
                }
                due = host.start.elapsed();
                let change = host.strain.rest(due);
                host.announce(change);
                continue;
            }
            let took = ended - began + std::mem::take(&mut meanwhile);
            host.times.record(began, took);
            metrics.count_tick(took);
            let change = host.strain.count_tick(ended);
            host.announce(change);
            due = next_tick_due(due, ended);
            while let Some(rest) =
                due.checked_sub(host.start.elapsed()).filter(|_| !host.is_stopped)
            {
                thread::park_timeout(rest);
                let woke = Instant::now();
                host.run_errands(&mut inbox, &mut quota);
                meanwhile += woke.elapsed();
            }
        }
    };
    let thread = thread::Builder::new().name("tick".into()).spawn(run)?;
    Ok((Errands(errands, thread.thread().clone()), thread))
}
