//! What a recording holds. A change here needs a new number for the format.

use std::collections::BTreeMap;

use ravelin_shared::content::{Files, Hash};
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::manifest::Manifest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Entry {
    /// The program that made the recording, and the content that it carries.
    Preface {
        release: String,
        defaults: Hash,
    },
    /// One that is not in the default content, for a later stage.
    File(Vec<u8>),
    Stage(Stage),
    /// `actor` is `None` if the level had no room.
    Join {
        actor: Option<ActorId>,
        experience: u32,
    },
    Leave(ActorId),
    /// What the console calls the players, from here on.
    Names(Vec<(ActorId, String)>),
    Order(String),
    /// With the players' commands, as a `Roll` writes them.
    Tick(Vec<u8>),
    /// The simulation's digest.
    Check(u64),
    /// The recording was closed, and not cut off.
    End,
    /// The same level goes on under other content.
    Reload(Stage),
    /// Whether nothing can hurt a player, from here on.
    Shelter(ActorId, bool),
}

/// A level, from its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    pub level: String,
    /// By path: how the content differs from the default. `None` is a file that it lacks.
    pub changes: BTreeMap<String, Option<Hash>>,
    /// These two are after the host's settings.
    pub friendly_fire: bool,
    pub damage_to_humans: f32,
    pub monsters: Option<u32>,
    pub seed: u64,
}

pub(super) fn defaults() -> Hash {
    static HASH: std::sync::OnceLock<Hash> = std::sync::OnceLock::new();
    *HASH.get_or_init(|| Manifest::of(&Files::embedded()).hash())
}
