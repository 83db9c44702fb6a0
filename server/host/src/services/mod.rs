//! What runs on tokio beside the tick, and reaches it through errands.

mod admin;
mod agones;
mod callers;
mod door;
mod guard;
mod levels;
mod moderation;
mod orders;
pub mod rcon;
mod reload;
mod steward;

use std::io;
use std::net::TcpListener;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use levels::Levels;
pub use levels::Loaded;
pub use orders::Rank;
use ravelin_shared::protocol::identity::PlayerId;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::metrics::Metrics;
use crate::settings::{Policy, Settings};
use crate::store::Store;
use crate::ticker::Errands;

/// What every service can reach.
pub struct Office {
    pub errands: Errands,
    /// Visits go into it inside the errand that takes them, so no cancelled task can drop one.
    store: Arc<Store>,
    /// The console has said `quit`.
    pub has_quit: AtomicBool,
    settings: Settings,
    policy: watch::Sender<Arc<Policy>>,
    levels: Levels,
    metrics: Arc<Metrics>,
    limits: Mutex<guard::Limits>,
    start: Instant,
}

pub struct Listeners {
    pub door: TcpListener,
    pub admin: Option<TcpListener>,
    pub rcon: Option<TcpListener>,
}

impl Office {
    pub fn new(
        settings: Settings,
        level: Loaded,
        store: Store,
        errands: Errands,
        metrics: Arc<Metrics>,
    ) -> Office {
        Office {
            errands,
            store: store.into(),
            has_quit: false.into(),
            policy: watch::Sender::new(settings.policy.clone().into()),
            levels: Levels::new(level),
            settings,
            metrics,
            limits: Mutex::default(),
            start: Instant::now(),
        }
    }

    fn policy(&self) -> Arc<Policy> {
        self.policy.borrow().clone()
    }

    /// Starts every service. The future that it returns runs until `stop`, and then tells the
    /// players and saves. It says whether the tick thread has heard.
    pub fn open(
        self: Arc<Office>,
        (listeners, tls): (Listeners, Arc<rustls::ServerConfig>),
        orders: mpsc::Receiver<(PlayerId, String)>,
        stop: oneshot::Receiver<()>,
    ) -> io::Result<impl Future<Output = bool>> {
        let adopt = |listener: TcpListener| {
            listener.set_nonblocking(true)?;
            tokio::net::TcpListener::from_std(listener)
        };
        let mut services = JoinSet::new();
        services.spawn(door::serve(adopt(listeners.door)?, tls.into(), self.clone()));
        if let Some(listener) = listeners.admin {
            services.spawn(admin::serve(adopt(listener)?, self.clone()));
        }
        if let Some((listener, (_, password))) = listeners.rcon.zip(self.settings.rcon) {
            services.spawn(rcon::serve(adopt(listener)?, password, self.clone()));
        }
        if let Some(port) = self.settings.agones {
            services.spawn(agones::serve(port, self.clone()));
        }
        services.spawn(orders::serve(orders, self.clone()));
        services.spawn(levels::rotate(self.clone()));
        services.spawn(steward::keep_order(self.clone()));
        services.spawn(steward::keep_books(self.clone()));
        Ok(async move {
            stop.await.ok();
            services.shutdown().await;
            self.close().await
        })
    }

    /// Its waits add up to under five seconds.
    async fn close(&self) -> bool {
        const PATIENCE: Duration = Duration::from_millis(750);
        let store = self.store.clone();
        let stop = self.errands.ask(move |host| store.keep(host.stop()));
        let has_heard = timeout(PATIENCE, stop).await.is_ok_and(|it| it.is_ok());
        self.store.close().await;
        if let Some(port) = self.settings.agones {
            timeout(PATIENCE, agones::shut_down(port)).await.ok();
        }
        has_heard
    }
}
