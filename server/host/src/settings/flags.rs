//! The settings as a host writes them.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum, value_parser};
use ravelin_shared::level::DEFAULT_LEVEL;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::MAX_PASSWORD_BYTES;
use ravelin_shared::protocol::post::is_unprintable;

use super::{Difficulty, HouseRules, Password, Policy, Settings, Storage};
use crate::game::{Setup, Terms};
use crate::store::Database;

const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// [`Layers`](super::Layers) gives each its variable and its key.
#[derive(Args, Clone)]
pub struct Flags {
    /// Where server.toml, the server's key and the database live. Made on first run
    #[arg(long, value_name = "DIR", global = true)]
    #[arg(default_value_os_t = dirs::data_dir().unwrap_or_default().join("ravelin-server"))]
    pub data: PathBuf,
    /// Another server.toml
    #[arg(long, value_name = "FILE", global = true)]
    pub config: Option<PathBuf>,
    /// Another server.key. Servers that share profiles must share their key
    #[arg(long, value_name = "FILE", global = true)]
    key: Option<PathBuf>,
    /// A postgres:// URL, in place of SQLite in the data folder
    #[arg(long, value_name = "URL", global = true, hide_env_values = true)]
    database: Option<String>,
    /// Where players reach the server: TCP to join, UDP to play and for A2S
    #[arg(long, value_name = "ADDR:PORT", default_value = "0.0.0.0:27500", value_parser = address)]
    bind: SocketAddr,
    /// Where /healthz, /status and /metrics are served, over plain HTTP with no password
    #[arg(long, value_name = "ADDR:PORT", global = true, default_value = "127.0.0.1:27501", value_parser = address)]
    pub admin: SocketAddr,
    /// Where Source RCON is served, if it has a password. It is not encrypted
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:27502", value_parser = address)]
    rcon: SocketAddr,
    /// Switches RCON on. Other users can see a flag, so prefer the variable or the file for secrets
    #[arg(long, value_name = "TEXT", hide_env_values = true)]
    rcon_password: Option<String>,
    /// What the server calls itself
    #[arg(long, value_name = "TEXT", default_value = "Ravelin", value_parser = name)]
    name: String,
    /// Players must give this
    #[arg(long, value_name = "TEXT", hide_env_values = true)]
    password: Option<String>,
    /// Lets bots past the password, the allow list and the limits for an address, unrecorded
    #[arg(long, value_name = "TEXT", hide_env_values = true)]
    load_test_key: Option<String>,
    /// How many can play at once
    #[arg(long, value_name = "N", default_value_t = Terms::default().max_players)]
    #[arg(value_parser = value_parser!(u32).range(1..=4096))]
    max_players: u32,
    /// How many can play from one address. Loopback is exempt
    #[arg(long, value_name = "N", default_value_t = Terms::default().max_per_address)]
    #[arg(value_parser = value_parser!(u32).range(1..=4096))]
    max_per_address: u32,
    /// Only these players, and the admins, may join
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    allow: Vec<PlayerId>,
    /// These players may use console commands in chat, after a slash
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    admins: Vec<PlayerId>,
    /// Remove a player who does nothing for this long, or `off`
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = span)]
    idle_kick: Duration,
    /// A folder of monsters, levels and more, laid over the default content. Players download it
    #[arg(long, value_name = "DIR", global = true)]
    pub content: Option<PathBuf>,
    /// A level in the content, or a glTF or RON file [default: the rotation's first, or valley; flat for `simulate`]
    #[arg(long, value_name = "ID|FILE", global = true)]
    pub level: Option<String>,
    /// Levels to play in turn, each until its match is over
    #[arg(long, value_name = "ID|FILE,...", value_delimiter = ',')]
    rotation: Vec<String>,
    /// How long a level of the rotation is played if it has no match, or `off`
    #[arg(long, value_name = "TIME", default_value = "20m", value_parser = span)]
    level_time: Duration,
    /// How hard attacks on the players' side hit
    #[arg(long, value_enum, ignore_case = true, global = true, default_value_t)]
    difficulty: Difficulty,
    /// Whether attacks hurt allies [default: false]
    #[arg(long, value_name = "BOOL", global = true, num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new())]
    friendly_fire: Option<bool>,
    /// In place of a match, keep this many monsters alive, and spread them and the players over the level
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Setup::MAX_MONSTERS)))]
    monsters: Option<u32>,
    /// The same seed gives the same start [default: random, or 0 for `simulate`]
    #[arg(long, value_name = "N", global = true)]
    pub seed: Option<u64>,
    /// How many threads share a tick. The result is the same for any number
    #[arg(long, value_name = "N", global = true, default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Write all commands to this file, for `replay`. An earlier recording there moves to FILE.1
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The recording stops at this size, and play goes on
    #[arg(long, value_name = "MB", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    record_limit: u32,
    /// How the log on standard error is written
    #[arg(long, value_enum, ignore_case = true, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,
}

fn name(text: &str) -> Result<String, String> {
    let fits = text.chars().count() <= MAX_NAME_CHARS && !text.contains(is_unprintable);
    fits.then(|| text.into())
        .ok_or(format!("it may have up to {MAX_NAME_CHARS} printable characters"))
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "write an IP address and a port, as in 0.0.0.0:27500 or 127.0.0.1:27501")
}

/// Zero for none.
fn span(text: &str) -> Result<Duration, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "off" | "false" | "0" => Ok(Duration::ZERO),
        text => humantime::parse_duration(text)
            .map_err(|_| "write a time such as 90s, 15m or 2h, or off"),
    }
}

fn secret(setting: &str, text: &Option<String>) -> Result<Option<Password>> {
    let text = text.as_deref().filter(|text| !text.trim().is_empty());
    let fits = text.is_none_or(|text| text.len() <= MAX_PASSWORD_BYTES);
    ensure!(fits, "{setting} is over {MAX_PASSWORD_BYTES} bytes, which is the most.");
    Ok(text.map(Password::new))
}

impl Flags {
    pub fn config_path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.data.join(Storage::CONFIG))
    }

    pub fn storage(&self) -> Result<Storage> {
        let usual = Storage::in_folder(&self.data);
        Ok(Storage {
            config: self.config_path(),
            key: self.key.clone().unwrap_or(usual.key),
            database: self.database.as_deref().map_or(Ok(usual.database), Database::at)?,
            data: usual.data,
        })
    }

    pub fn rules(&self) -> HouseRules {
        HouseRules { difficulty: self.difficulty, friendly_fire: self.friendly_fire }
    }

    pub fn policy(&self) -> Result<Policy> {
        let password = secret("password", &self.password)?;
        let Flags { max_players, max_per_address, .. } = *self;
        let is_private = password.is_some() || !self.allow.is_empty();
        Ok(Policy {
            terms: Terms { name: self.name.clone(), max_players, max_per_address, is_private },
            password,
            load_test_key: secret("load_test_key", &self.load_test_key)?,
            allow: self.allow.clone(),
            admins: self.admins.clone(),
            idle_kick: Some(self.idle_kick).filter(|it| !it.is_zero()),
            rotation: self.rotation.iter().map(|level| level.trim().into()).collect(),
            level_time: Some(self.level_time).filter(|it| !it.is_zero()),
        })
    }

    pub fn settings(&self) -> Result<Settings> {
        let policy = self.policy()?;
        // A key that a fleet lacks must not be made up, or each server would have its own.
        let missing = self.key.as_ref().filter(|key| !key.exists());
        missing.map_or(Ok(()), |key| {
            anyhow::bail!(
                "there is no key {0}. Make it with: ravelin-server key {0}",
                key.display()
            )
        })?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        Ok(Settings {
            bind: self.bind,
            admin: Some(self.admin),
            rcon: secret("rcon_password", &self.rcon_password)?.map(|it| (self.rcon, it)),
            agones: None,
            storage: self.storage()?,
            content: self.content.clone(),
            level: self
                .level
                .as_ref()
                .or(policy.rotation.first())
                .map_or(DEFAULT_LEVEL, |it| it)
                .into(),
            setup: Setup { monsters: self.monsters, seed, threads: self.threads.into() },
            record: self
                .record
                .clone()
                .map(|file| (file, u64::from(self.record_limit) * 1_000_000)),
            rules: self.rules(),
            policy,
            reread: None,
        })
    }
}
