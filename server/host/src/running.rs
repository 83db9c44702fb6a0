//! Starts a server's two threads, and stops them.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use ravelin_net::wire::Udp;
use ravelin_shared::protocol::join::Fingerprint;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{mpsc, oneshot};

use crate::game::Game;
use crate::key::Key;
use crate::level::{check_rotation, open_content};
use crate::metrics::Metrics;
use crate::replay::Recorder;
use crate::services::{Listeners, Loaded, Office, Rank};
use crate::settings::{BadSettings, Settings};
use crate::store::Store;
use crate::ticker::{self, Host, Stopped};

/// Dropping it tells the players, saves and stops the server.
pub struct Running {
    pub address: SocketAddr,
    pub admin: Option<SocketAddr>,
    pub rcon: Option<SocketAddr>,
    pub fingerprint: Fingerprint,
    remote: Remote,
    stop: Option<oneshot::Sender<()>>,
    /// The services' says whether the tick's has heard that it is to stop.
    threads: Option<(JoinHandle<bool>, JoinHandle<()>)>,
}

/// Reaches a server from any thread that is not one of its own. Its calls block.
#[derive(Clone)]
pub struct Remote {
    office: Arc<Office>,
    runtime: Handle,
}

/// Returns once players can join.
pub fn start(settings: Settings) -> Result<Running> {
    let bind = settings.bind;
    let (door, socket) = bind_both(bind).map_err(|error| cannot_listen(bind, "--bind", &error))?;
    let listen = |address: Option<SocketAddr>, flag| {
        let listen = |at| TcpListener::bind(at).map_err(|error| cannot_listen(at, flag, &error));
        address.map(listen).transpose()
    };
    let listeners = Listeners {
        door,
        admin: listen(settings.admin, "--admin")?,
        rcon: listen(settings.rcon.map(|(address, _)| address), "--rcon")?,
    };
    let address = listeners.door.local_addr()?;
    let [admin, rcon] =
        [&listeners.admin, &listeners.rcon].map(|it| it.as_ref()?.local_addr().ok());
    let Key { fingerprint, tls } = Key::load_or_make(&settings.storage.key)?;

    let content = open_content(settings.content.as_deref()).map_err(BadSettings)?;
    let bakery = crate::baking::bakery(Some(&settings.storage.data));
    let level = Loaded::open(settings.rules.apply(content).into(), &settings.level, bakery)
        .map_err(BadSettings)?;
    check_rotation(&level.content, &settings.policy.rotation).map_err(BadSettings)?;
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let store =
        runtime.block_on(Store::open(settings.storage.database.clone(), &settings.storage.data))?;
    runtime.block_on(store.check_key(fingerprint));
    let mut game = Game::new(level.arena.clone(), &settings.setup, Box::new(Udp::serve(socket)?));
    game.terms = settings.policy.terms.clone();
    if let Some((file, max_bytes)) = &settings.record {
        game.record(Recorder::create(file, *max_bytes).map_err(BadSettings)?);
    }

    let (metrics, (orders, typed), (stop, stopped)) =
        (Arc::new(Metrics::new()), mpsc::channel(64), oneshot::channel());
    let (errands, ticker) = ticker::spawn(game, metrics.clone(), orders)?;
    let office = Arc::new(Office::new(settings, level, store, errands, metrics));
    let remote = Remote { office: office.clone(), runtime: runtime.handle().clone() };
    let work = {
        let _context = runtime.enter();
        office.open((listeners, tls), typed, stopped)?
    };
    let serve = move || {
        let has_heard = runtime.block_on(work);
        // A level may still be loading.
        runtime.shutdown_background();
        has_heard
    };
    let services = thread::Builder::new().name("services".into()).spawn(serve)?;
    Ok(Running {
        address,
        admin,
        rcon,
        fingerprint,
        remote,
        stop: Some(stop),
        threads: Some((services, ticker)),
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

impl Remote {
    fn wait_for<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.runtime.spawn(async move { reply.send(work.await).ok() });
        answer.blocking_recv().ok().context(Stopped)
    }

    /// Runs a console line, and returns its events, one JSON object a line.
    pub fn command(&self, line: &str) -> Result<String> {
        let (office, line) = (self.office.clone(), line.to_owned());
        self.wait_for(async move { office.obey(&line, Rank::Host, "The console").await })?
    }

    /// Works on the game between two ticks.
    pub fn with_game<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Game) -> T + Send + 'static,
    ) -> Result<T> {
        let errands = self.office.errands.clone();
        Ok(self
            .wait_for(async move { errands.ask(|host: &mut Host| work(&mut host.game)).await })??)
    }
}

impl Running {
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// False only after a fault in the server itself.
    pub fn is_ticking(&self) -> bool {
        self.threads
            .as_ref()
            .is_some_and(|(services, ticker)| !services.is_finished() && !ticker.is_finished())
    }

    /// Whether the console has said `quit`.
    pub fn has_quit(&self) -> bool {
        self.remote.office.has_quit.load(Ordering::Relaxed)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.take();
        let Some((services, ticker)) = self.threads.take() else { return };
        // A panic on a thread has been reported already, and a tick that hangs is not waited for.
        if services.join().unwrap_or(false) {
            ticker.join().ok();
        }
    }
}
