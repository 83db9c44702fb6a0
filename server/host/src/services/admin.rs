//! The admin port: plain HTTP, read only.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use ravelin_shared::protocol;
use tokio::net::TcpListener;
use tokio::time::timeout;

use super::Office;
use super::callers::accept;
use crate::status::Status;
use crate::ticker::Host;

/// Errands run between ticks, so one that takes this long means that ticks have stopped.
const PATIENCE: Duration = Duration::from_secs(2);
const MAX_CALLERS: usize = 64;
/// For a request and its answer. Each caller gets one.
const CALL: Duration = Duration::from_secs(10);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Stalled = (StatusCode, &'static str);

pub async fn serve(listener: TcpListener, office: Arc<Office>) {
    let routes = Router::new()
        .route("/healthz", get(health))
        .route("/status", get(status))
        .route("/metrics", get(metrics))
        .route("/positions", get(positions))
        .with_state(office);
    accept(listener, MAX_CALLERS, move |socket, _, _| {
        let service = TowerToHyperService::new(routes.clone());
        let call =
            http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
        async { timeout(CALL, call).await?.map_err(std::io::Error::other) }
    })
    .await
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
    let census = ask_briefly(&office, |host| host.census()).await.ok();
    ([(CONTENT_TYPE, OPEN_METRICS)], office.metrics.render(census, office.store.health()))
}

async fn positions(State(office): State<Arc<Office>>) -> Result<Vec<u8>, Stalled> {
    Ok(protocol::encode(&ask_briefly(&office, |host| host.game.truth()).await?))
}
