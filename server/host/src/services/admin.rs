//! The admin port: plain HTTP, read only.

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use ravelin_shared::protocol;
use tokio::net::TcpListener;
use tokio::sync::mpsc::Sender;

use super::{Errand, ask};
use crate::status::Status;

pub async fn serve(listener: TcpListener, errands: Sender<Errand>) -> std::io::Result<()> {
    let routes = Router::new().route("/status", get(status)).route("/positions", get(positions));
    axum::serve(listener, routes.with_state(errands)).await
}

async fn status(State(errands): State<Sender<Errand>>) -> Result<Json<Status>, StatusCode> {
    ask(&errands, Errand::Status).await.map(Json).ok_or(StatusCode::SERVICE_UNAVAILABLE)
}

async fn positions(State(errands): State<Sender<Errand>>) -> Result<Vec<u8>, StatusCode> {
    let truth = ask(&errands, Errand::Truth).await.ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(protocol::encode(&truth))
}
