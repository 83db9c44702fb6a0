//! Starts a server's two threads, and runs its ticks on time.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ravelin_net::wire::Udp;
use ravelin_shared::content::Content;
use ravelin_shared::protocol::join::Fingerprint;
use ravelin_shared::time::TICK;
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio::sync::oneshot;

use crate::game::{Game, Setup};
use crate::key::Key;
use crate::level::open_arena;
use crate::services::{Errand, Services};
use crate::sketcher::Sketcher;
use crate::status::{Status, TickTimes};

/// A server that is further behind than this gives up on the lost time.
const MAX_LAG: Duration = Duration::from_millis(500);
const MAX_ERRANDS_PER_TICK: usize = 16;

#[derive(Clone, Debug)]
pub struct Settings {
    pub name: String,
    /// Port 0 takes any that is free.
    pub bind: SocketAddr,
    pub admin: Option<SocketAddr>,
    pub data: PathBuf,
    /// An id in the content, or a glTF file.
    pub level: String,
    pub setup: Setup,
}

/// Dropping it tells the players and stops the server.
pub struct Running {
    pub address: SocketAddr,
    pub admin: Option<SocketAddr>,
    pub fingerprint: Fingerprint,
    errands: mpsc::WeakSender<Errand>,
    stop: Option<oneshot::Sender<()>>,
    threads: Vec<JoinHandle<()>>,
}

/// Returns once players can join.
pub fn start(settings: Settings) -> Result<Running> {
    let Settings { name, bind, admin, data, level, setup } = settings;
    let (door, socket) = bind_both(bind).map_err(|error| cannot_listen(bind, "--bind", &error))?;
    let listen =
        |admin| TcpListener::bind(admin).map_err(|error| cannot_listen(admin, "--admin", &error));
    let office = admin.map(listen).transpose()?;
    let (address, admin) =
        (door.local_addr()?, office.as_ref().map(TcpListener::local_addr).transpose()?);
    let Key { fingerprint, tls } = Key::load_or_make(&data)?;

    let arena = open_arena(Content::embedded()?, &level)?;
    let game = Game::new(arena.clone(), &setup, Box::new(Udp::serve(socket)?));
    let (errands, inbox) = mpsc::channel(256);
    let weak = errands.downgrade();
    let (stop, services) = Services { door, office, tls, arena, errands }.spawn()?;
    let ticker =
        thread::Builder::new().name("tick".into()).spawn(move || run_ticks(game, inbox, &name))?;
    Ok(Running {
        address,
        admin,
        fingerprint,
        errands: weak,
        stop: Some(stop),
        threads: vec![services, ticker],
    })
}

fn bind_both(address: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    let bind = || {
        let door = TcpListener::bind(address)?;
        let socket = UdpSocket::bind(door.local_addr()?)?;
        Ok((door, socket))
    };
    // A port that is free for TCP may be taken for UDP.
    let retries = if address.port() == 0 { 8 } else { 0 };
    (0..retries).fold(bind(), |bound: io::Result<_>, _| bound.or_else(|_| bind()))
}

fn cannot_listen(address: SocketAddr, flag: &str, error: &io::Error) -> anyhow::Error {
    let port = address.port();
    match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!(
                "port {port} is in use. Stop the program that has it, or choose another with {flag}."
            )
        }
        kind => anyhow!("cannot listen on {address} ({kind}). Choose another address with {flag}."),
    }
}

/// Runs until the services have gone.
fn run_ticks(mut game: Game, mut inbox: mpsc::Receiver<Errand>, name: &str) {
    let (start, mut due, mut times) = (Instant::now(), Duration::ZERO, TickTimes::default());
    loop {
        let began = start.elapsed();
        game.tick(began);
        for _ in 0..MAX_ERRANDS_PER_TICK {
            // A reply fails only if whoever asked has hung up.
            match inbox.try_recv() {
                Ok(Errand::Admit(player, reply)) => drop(reply.send(game.admit(player))),
                Ok(Errand::Truth(reply)) => drop(reply.send(game.truth())),
                Ok(Errand::Sketch(centre, reply)) => {
                    drop(reply.send(game.simulation.sketch(centre)))
                }
                Ok(Errand::Status(reply)) => {
                    let (census, (tick_ms_mean, tick_ms_p99)) = (game.census(), times.summary());
                    drop(reply.send(Status {
                        name: name.into(),
                        census,
                        tick_ms_mean,
                        tick_ms_p99,
                    }));
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return game.stop(),
            }
        }
        let ended = start.elapsed();
        times.record(began, ended - began);
        due = (due + TICK).max(ended.saturating_sub(MAX_LAG));
        thread::sleep(due.saturating_sub(ended));
    }
}

impl Running {
    pub fn sketcher(&self) -> Sketcher {
        Sketcher::new(self.errands.clone())
    }

    /// False only after a fault in the server itself.
    pub fn is_ticking(&self) -> bool {
        !self.threads.iter().any(JoinHandle::is_finished)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.take();
        // A panic on a thread has been reported already.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
