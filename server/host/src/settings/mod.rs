//! All that a host can set. [`Flags`] is the one list: each is a flag, a variable and a key.

mod flags;
mod layers;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
pub use flags::{Flags, LogFormat};
pub use layers::{Layers, TEMPLATE};
use ravelin_shared::content::Content;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::typed::composed;

use crate::game::{Setup, Terms};
use crate::store::Database;

/// It counts as wrong usage, which a supervisor does not answer with a restart.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct BadSettings(pub anyhow::Error);

#[derive(Clone)]
pub struct Settings {
    /// Port 0 takes any that is free.
    pub bind: SocketAddr,
    pub admin: Option<SocketAddr>,
    pub rcon: Option<(SocketAddr, Password)>,
    /// The port of an Agones sidecar.
    pub agones: Option<u16>,
    pub storage: Storage,
    /// Laid over the default content.
    pub content: Option<PathBuf>,
    /// An id in the content, or a glTF file.
    pub level: String,
    pub setup: Setup,
    /// A file for the recording, and the most bytes that it may have.
    pub record: Option<(PathBuf, u64)>,
    pub rules: HouseRules,
    pub policy: Policy,
    /// Reads the policy again, for `reload`.
    pub reread: Option<Arc<dyn Fn() -> Result<Policy> + Send + Sync>>,
}

impl Settings {
    /// A server that only this machine can reach, with no limits on its players.
    pub fn private(data: &Path, level: &str, setup: Setup) -> Settings {
        let (admin, rcon, agones, content, record, rules, policy, reread) = Default::default();
        let (bind, storage) = ((Ipv4Addr::LOCALHOST, 0).into(), Storage::in_folder(data));
        Settings {
            bind,
            admin,
            rcon,
            agones,
            storage,
            content,
            level: level.into(),
            setup,
            record,
            rules,
            policy,
            reread,
        }
    }
}

#[derive(Clone)]
pub struct Storage {
    pub data: PathBuf,
    pub config: PathBuf,
    pub key: PathBuf,
    pub database: Database,
}

impl Storage {
    pub const CONFIG: &str = "server.toml";
    pub const KEY: &str = "server.key";

    pub fn in_folder(data: &Path) -> Storage {
        let (config, key) = (data.join(Storage::CONFIG), data.join(Storage::KEY));
        Storage { data: data.into(), config, key, database: Database::in_folder(data) }
    }
}

/// What can change while the server runs.
#[derive(Clone, Default)]
pub struct Policy {
    pub terms: Terms,
    pub password: Option<Password>,
    pub load_test_key: Option<Password>,
    /// Empty lets everyone in.
    pub allow: Vec<PlayerId>,
    pub admins: Vec<PlayerId>,
    pub idle_kick: Option<Duration>,
    pub rotation: Vec<String>,
    /// How long a level of the rotation is played if it has no match.
    pub level_time: Option<Duration>,
}

impl Policy {
    pub fn allows(&self, player: PlayerId) -> bool {
        self.allow.is_empty() || self.allow.contains(&player) || self.admins.contains(&player)
    }
}

/// Only its hash is kept, which compares in constant time and cannot end up in a log.
#[derive(Clone, Copy, PartialEq)]
pub struct Password(blake3::Hash);

impl Password {
    /// Keyboards differ in how they spell an accent, and a pasted password may bring a space.
    pub fn new(text: &str) -> Password {
        Password(blake3::hash(composed(text.trim()).as_bytes()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

/// Settings that are laid over the content's rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct HouseRules {
    pub difficulty: Difficulty,
    pub friendly_fire: Option<bool>,
}

impl HouseRules {
    pub fn apply(self, mut content: Content) -> Content {
        content.rules.friendly_fire = self.friendly_fire.unwrap_or(content.rules.friendly_fire);
        content.rules.damage_to_humans *= match self.difficulty {
            Difficulty::Easy => 0.6,
            Difficulty::Normal => 1.0,
            Difficulty::Hard => 1.5,
        };
        content
    }
}
