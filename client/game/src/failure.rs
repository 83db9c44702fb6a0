//! Carries the reason for stopping out of the app, so that `main` can report it.

use std::sync::{Arc, OnceLock};

use anyhow::anyhow;
use bevy::prelude::*;

/// Only the first reason is kept, since the rest follow from it.
#[derive(Resource, Clone, Default)]
pub struct Failure(Arc<OnceLock<String>>);

impl Failure {
    pub fn check(&self) -> anyhow::Result<()> {
        self.0.get().map_or(Ok(()), |reason| Err(anyhow!("{reason}")))
    }

    pub fn record(&self, reason: String) -> AppExit {
        self.0.get_or_init(|| reason);
        AppExit::error()
    }
}

/// Pipe a system into this to end the game when it fails.
pub fn stop_on_error(
    In(outcome): In<anyhow::Result<()>>,
    failure: Res<Failure>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Err(error) = outcome {
        exit.write(failure.record(format!("{error:#}")));
    }
}
