//! Polls a server's admin port during a run.

use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use ravelin_shared::protocol::{self, audit::Truth};
use serde::Deserialize;

/// A poll costs the server a millisecond or two, so it must be too rare to set the p99. It is a
/// little off two seconds, so that the polls meet every phase of the snapshots.
const PERIOD: Duration = Duration::from_millis(2013);

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Status {
    pub tick: u64,
    pub tick_ms_mean: f64,
    pub tick_ms_p99: f64,
}

pub struct Poll {
    pub at: Instant,
    pub status: Status,
    pub truth: Truth,
}

/// Fails at once if the port does not answer. The polls go on until one fails or nobody listens.
pub fn watch(admin: SocketAddr) -> Result<Receiver<Poll>> {
    poll(admin).map_err(|why| {
        anyhow!("no Ravelin admin port answers at {admin} ({why}). Check --admin.")
    })?;
    let (sender, polls) = mpsc::sync_channel(1);
    thread::spawn(move || {
        while poll(admin).is_ok_and(|poll| sender.send(poll).is_ok()) {
            thread::sleep(PERIOD);
        }
    });
    Ok(polls)
}

fn poll(admin: SocketAddr) -> Result<Poll> {
    let get = |path: &str| {
        let response = minreq::get(format!("http://{admin}/{path}")).with_timeout(5).send()?;
        ensure!(response.status_code == 200, "/{path} gave status {}", response.status_code);
        Ok(response.into_bytes())
    };
    let (status, at) = (serde_json::from_slice(&get("status")?)?, Instant::now());
    let (truth, _) = protocol::decode::<Truth, { Truth::MAX_BYTES }>(&get("positions")?)?;
    Ok(Poll { at, status, truth })
}
