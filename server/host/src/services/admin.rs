//! The admin port: plain HTTP, read only.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use ravelin_shared::protocol;
use tokio::net::TcpListener;
use tokio::time::timeout;

use super::Office;
use crate::status::Status;
use crate::ticker::Host;

/// Errands run between ticks, so one that takes this long means that ticks have stopped.
const PATIENCE: Duration = Duration::from_secs(2);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Stalled = (StatusCode, &'static str);

pub async fn serve(listener: TcpListener, office: Arc<Office>) {
    let routes = Router::new()
        .route("/healthz", get(health))
        .route("/status", get(status))
        .route("/metrics", get(metrics))
        .route("/positions", get(positions));
    axum::serve(listener, routes.with_state(office)).await.expect("it never returns");
}

pub(super) async fn ask_briefly<T: Send + 'static>(
    office: &Office,
    errand: impl FnOnce(&mut Host) -> T + Send + 'static,
) -> Result<T, Stalled> {
    let answer = timeout(PATIENCE, office.errands.ask(errand)).await.ok().and_then(Result::ok);
    answer.ok_or((StatusCode::SERVICE_UNAVAILABLE, "ticks have stopped\n"))
}

async fn health(State(office): State<Arc<Office>>) -> Result<&'static str, Stalled> {
    ask_briefly(&office, |_| "ok\n").await
}

async fn status(State(office): State<Arc<Office>>) -> Result<Json<Status>, Stalled> {
    ask_briefly(&office, Host::status).await.map(Json)
}

/// If ticks have stopped, it has the last figures that there were.
async fn metrics(State(office): State<Arc<Office>>) -> impl IntoResponse {
    let census = ask_briefly(&office, |host| host.game.census()).await.ok();
    ([(CONTENT_TYPE, OPEN_METRICS)], office.metrics.render(census, office.store.health()))
}

async fn positions(State(office): State<Arc<Office>>) -> Result<Vec<u8>, Stalled> {
    Ok(protocol::encode(&ask_briefly(&office, |host| host.game.truth()).await?))
}
