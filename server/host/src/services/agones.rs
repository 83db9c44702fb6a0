//! Reports to the Agones sidecar, over its REST interface. It may start after we do.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use minreq::{Method, Request};
use serde_json::{Value, json};
use tokio::time::sleep;
use tracing::{info, warn};

use super::Office;
use super::admin::ask_briefly;

const PERIOD: Duration = Duration::from_secs(1);

/// What the sidecar has been told.
#[derive(Default)]
struct Told {
    has_players: Option<bool>,
    count: Option<(usize, u32)>,
}

pub async fn serve(port: u16, office: Arc<Office>) {
    let (mut told, mut was_heard) = (Told::default(), None);
    loop {
        // Without ticks there is no health to report, and Agones then replaces the server.
        if let Ok(census) = ask_briefly(&office, |host| host.game.census()).await {
            let outcome = report(port, &mut told, (census.players, census.max_players)).await;
            match outcome.as_ref().err().filter(|_| was_heard != Some(false)) {
                Some(error) => warn!("Agones has yet to hear us, so we keep trying: {error}"),
                None if outcome.is_ok() && was_heard != Some(true) => info!("Agones hears us"),
                None => {}
            }
            was_heard = Some(outcome.is_ok());
        }
        sleep(PERIOD).await;
    }
}

async fn report(port: u16, told: &mut Told, (players, most): (usize, u32)) -> Result<()> {
    let post = |path| call(port, Method::Post, path, json!({}));
    post("health").await?;
    if told.has_players.is_none_or(|had_players| had_players && players == 0) {
        post("ready").await?;
        told.has_players = Some(false);
    }
    // A fleet that shrinks removes only servers that are not allocated.
    if told.has_players == Some(false) && players > 0 {
        post("allocate").await?;
        told.has_players = Some(true);
    }
    if told.count != Some((players, most)) {
        // Its 64-bit numbers are strings, and it refuses a count above the capacity.
        let body = json!({"count": players.to_string(), "capacity": players.max(most as usize).to_string()});
        call(port, Method::Patch, "v1beta1/counters/players", body).await?;
        told.count = Some((players, most));
    }
    Ok(())
}

pub async fn shut_down(port: u16) {
    if let Err(error) = call(port, Method::Post, "shutdown", json!({})).await {
        warn!("Agones was not told of the shutdown: {error}");
    }
}

async fn call(port: u16, method: Method, path: &'static str, body: Value) -> Result<()> {
    let request = Request::new(method, format!("http://127.0.0.1:{port}/{path}"))
        .with_header("Content-Type", "application/json")
        .with_body(body.to_string())
        .with_timeout(2);
    let status = tokio::task::spawn_blocking(|| request.send()).await??.status_code;
    ensure!(status == 200, "/{path} gave status {status}");
    Ok(())
}
