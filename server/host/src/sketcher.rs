//! Fetches the AI's debug lines from a server in the same process, and never waits for them.

use glam::Vec3;
use ravelin_simulation::Stroke;
use tokio::sync::oneshot::error::TryRecvError;
use tokio::sync::{mpsc, oneshot};

use crate::services::Errand;

pub struct Sketcher {
    /// It must not keep the tick thread alive.
    errands: mpsc::WeakSender<Errand>,
    awaited: Option<oneshot::Receiver<Vec<Stroke>>>,
    latest: Vec<Stroke>,
}

impl Sketcher {
    pub(crate) fn new(errands: mpsc::WeakSender<Errand>) -> Sketcher {
        Sketcher { errands, awaited: None, latest: Vec::new() }
    }

    /// The last lines that arrived. The next will be of what is round `centre`.
    pub fn around(&mut self, centre: Vec3) -> &[Stroke] {
        match self.awaited.as_mut().map(oneshot::Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return &self.latest,
            Some(Ok(strokes)) => self.latest = strokes,
            Some(Err(TryRecvError::Closed)) | None => {}
        }
        let (reply, awaited) = oneshot::channel();
        let sent =
            self.errands.upgrade().and_then(|it| it.try_send(Errand::Sketch(centre, reply)).ok());
        self.awaited = sent.map(|()| awaited);
        &self.latest
    }
}
