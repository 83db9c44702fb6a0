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

/// While this exists, a failed match leads back to the menu, which takes the reason from here.
#[derive(Resource, Default)]
pub struct Setback(pub Option<anyhow::Error>);

/// Pipe a system into this to end the match when it fails, and the game too if no menu is waiting.
pub fn stop_on_error(
    In(outcome): In<anyhow::Result<()>>,
    (failure, setback): (Res<Failure>, Option<ResMut<Setback>>),
    mut exit: MessageWriter<AppExit>,
) {
    match (outcome, setback) {
        (Ok(()), _) => {}
        (Err(error), Some(mut setback)) => _ = setback.0.get_or_insert(error),
        (Err(error), None) => _ = exit.write(failure.record(format!("{error:#}"))),
    }
}
