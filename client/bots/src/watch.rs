//! Polls a server's admin port during a run.

use std::net::SocketAddr;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ravelin_shared::protocol::{self, audit::Truth};
use serde::Deserialize;

use crate::audit::Audit;
use crate::flock::Order;
use crate::metrics::Metrics;

/// Every position costs the server a millisecond or two, so it must be too rare to set the p99. It
/// is a little off two seconds, so that the polls meet every phase of the snapshots.
const AUDIT_PERIOD: Duration = Duration::from_millis(2013);
/// Progress stands still while the run waits for an answer.
const PATIENCE_SECONDS: u64 = 2;

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Status {
    pub name: String,
    pub tick: u64,
    pub players: usize,
    pub max_players: usize,
    pub monsters: usize,
    pub tick_ms_mean: f64,
    pub tick_ms_p99: f64,
}

/// The server's own figures at one moment.
#[derive(Clone)]
pub(crate) struct Reading {
    pub at: Instant,
    pub status: Status,
    pub metrics: Metrics,
}

#[derive(Clone, Copy)]
pub(crate) struct Admin(pub SocketAddr);

impl Admin {
    fn get(self, path: &str) -> Result<Vec<u8>> {
        let request = minreq::get(format!("http://{}/{path}", self.0));
        let response = request.with_timeout(PATIENCE_SECONDS).send()?;
        ensure!(response.status_code == 200, "what answers there has no /{path}");
        Ok(response.into_bytes())
    }

    pub fn read(self) -> Result<Reading> {
        let (status, at) = (serde_json::from_slice(&self.get("status")?)?, Instant::now());
        let metrics = Metrics::parse(&String::from_utf8_lossy(&self.get("metrics")?));
        Ok(Reading { at, status, metrics })
    }

    fn truth(self) -> Result<Truth> {
        Ok(protocol::decode::<Truth, { Truth::MAX_BYTES }>(&self.get("positions")?)?.0)
    }

    /// Hands the flocks the true positions now and then, for as long as they listen.
    pub fn audit(self, flocks: Vec<Sender<Order>>) {
        thread::spawn(move || {
            loop {
                if let Ok(audit) = self.truth().map(Audit::new)
                    && flocks.iter().any(|flock| flock.send(Order::Check(audit.clone())).is_err())
                {
                    return;
                }
                thread::sleep(AUDIT_PERIOD);
            }
        });
    }
}
