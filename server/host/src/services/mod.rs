//! What runs on tokio beside the tick, and reaches it through errands.

mod admin;
mod door;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use glam::Vec3;
use ravelin_shared::protocol::audit::Truth;
use ravelin_shared::protocol::join::Refusal;
use ravelin_simulation::{Arena, Stroke};
use tokio::sync::{mpsc, oneshot};

use crate::status::Status;

pub enum Errand {
    /// A seat for the player of this name. The reply is a connect token.
    Admit(String, oneshot::Sender<Result<Vec<u8>, Refusal>>),
    Status(oneshot::Sender<Status>),
    Truth(oneshot::Sender<Truth>),
    /// Of the AI round a point.
    Sketch(Vec3, oneshot::Sender<Vec<Stroke>>),
}

pub struct Services {
    /// For joining.
    pub door: TcpListener,
    /// For admin.
    pub office: Option<TcpListener>,
    pub tls: Arc<rustls::ServerConfig>,
    pub arena: Arc<Arena>,
    pub errands: mpsc::Sender<Errand>,
}

impl Services {
    /// Their thread runs until the sender is dropped.
    pub fn spawn(self) -> io::Result<(oneshot::Sender<()>, JoinHandle<()>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let adopt = |listener: TcpListener| {
            let _context = runtime.enter();
            listener.set_nonblocking(true)?;
            tokio::net::TcpListener::from_std(listener)
        };
        if let Some(office) = self.office {
            runtime.spawn(admin::serve(adopt(office)?, self.errands.clone()));
        }
        runtime.spawn(door::Door::new(self.tls, self.arena, self.errands).serve(adopt(self.door)?));
        let (stop, stopped) = oneshot::channel();
        let serve = move || drop(runtime.block_on(stopped));
        Ok((stop, thread::Builder::new().name("services".into()).spawn(serve)?))
    }
}

/// `None` if the tick thread has ended.
async fn ask<T>(
    errands: &mpsc::Sender<Errand>,
    errand: impl FnOnce(oneshot::Sender<T>) -> Errand,
) -> Option<T> {
    let (reply, answer) = oneshot::channel();
    errands.send(errand(reply)).await.ok()?;
    answer.await.ok()
}
