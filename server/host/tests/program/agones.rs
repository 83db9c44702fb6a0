//! Against a mock of the sidecar's REST interface, as Agones publishes it in `sdk.proto` and `beta.proto`.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{patch, post};
use axum::{Json, Router};
use ravelin_client::join::Identity;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::rig::{ANY, Server, host, until};

#[derive(Default)]
struct Sidecar {
    states: Vec<String>,
    pings: u32,
    /// The count and the capacity of `players`.
    counter: (i64, i64),
}

type Shared = Arc<Mutex<Sidecar>>;

async fn call(
    State(it): State<Shared>,
    Path(verb): Path<String>,
    Json(_): Json<Value>,
) -> StatusCode {
    match verb.as_str() {
        "health" => it.lock().unwrap().pings += 1,
        "ready" | "allocate" | "shutdown" => it.lock().unwrap().states.push(verb),
        _ => return StatusCode::NOT_FOUND,
    }
    StatusCode::OK
}

async fn update(
    State(it): State<Shared>,
    Json(body): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    let number = |key: &str| body[key].as_str()?.parse::<i64>().ok();
    let counter =
        number("count").zip(number("capacity")).filter(|(count, most)| (0..=*most).contains(count));
    it.lock().unwrap().counter = counter.ok_or(StatusCode::BAD_REQUEST)?;
    Ok(Json(json!({"name": "players", "count": body["count"], "capacity": body["capacity"]})))
}

#[test]
fn a_sidecar_that_starts_late_hears_of_the_servers_whole_life() {
    let (data, address) =
        (tempdir().unwrap(), TcpListener::bind(ANY).unwrap().local_addr().unwrap());
    let mut command = host(data.path());
    let mut server = Server::start(command.env("AGONES_SDK_HTTP_PORT", address.port().to_string()));
    server.logged("Agones has yet to hear us");

    let sidecar = Shared::default();
    let routes = Router::new()
        .route("/{verb}", post(call))
        .route("/v1beta1/counters/players", patch(update));
    let routes = routes.with_state(sidecar.clone());
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::bind(address).await?, routes).await
        })
    });
    let counts =
        |players| until(|| (sidecar.lock().unwrap().counter == (players, 512)).then_some(()));
    counts(0);
    let player = server.join(Identity::random(), "Ann").unwrap();
    counts(1);
    drop(player);
    counts(0);
    server.quit();

    let sidecar = sidecar.lock().unwrap();
    assert_eq!(sidecar.states, ["ready", "allocate", "ready", "shutdown"]);
    assert!(sidecar.pings >= 3);
}
