//! Why a server sends a player away.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::post::tidy_chat;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Farewell {
    #[error("the server has shut down. Join again when it is back")]
    Shutdown,
    /// The client should join again at once.
    #[error("the server has changed its level or its content. Join again")]
    NextLevel,
    #[error("you have joined this server again from another window or machine")]
    Replaced,
    #[error("you were idle for too long. Join again when you are back")]
    Idle,
    #[error("an admin has removed you{0}")]
    Kicked(Reason),
    #[error(transparent)]
    Banned(Ban),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("you are banned from the server{}{reason}", span(*seconds_left))]
pub struct Ban {
    /// `None` is for good.
    pub seconds_left: Option<u64>,
    pub reason: Reason,
}

/// An admin's words, which may be none. It shows as the end of a sentence, in plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason(pub String);

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        tidy_chat(&self.0).map_or(Ok(()), |reason| write!(formatter, " ({reason})"))
    }
}

fn span(seconds: Option<u64>) -> String {
    match seconds.map(|seconds| seconds.div_ceil(60)) {
        None => String::new(),
        Some(..=1) => " for another minute".into(),
        Some(minutes @ ..120) => format!(" for {minutes} more minutes"),
        Some(minutes @ ..2880) => format!(" for {} more hours", minutes.div_ceil(60)),
        Some(minutes) => format!(" for {} more days", minutes.div_ceil(1440)),
    }
}
