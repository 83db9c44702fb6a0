//! Names, experience, statistics, bans and mutes. The tick never waits for the database.
//!
//! Changes go into a backlog at once, and from there to the database whenever it is to be had.

mod backlog;
mod database;
mod names;
mod records;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use backlog::Backlog;
use database::within;
pub use database::{Database, Fault};
pub use names::{choices, likeness};
use ravelin_shared::private_file;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::Fingerprint;
pub use records::{Date, Figures, Penalty, Profile, Sanction, Sanctions, Subject, Visit};
use sqlx::{AnyConnection, Connection};
use tokio::time::timeout;
use tracing::{error, info};

/// For a piece of work that somebody waits for, with its wait for the connection.
const PATIENCE: Duration = Duration::from_millis(2500);
const MAX_UNSAVED: usize = 50_000;
const REMINDER: Duration = Duration::from_secs(60);

pub struct Store {
    database: Database,
    connection: tokio::sync::Mutex<Option<AnyConnection>>,
    /// Where this run's backlog waits.
    file: PathBuf,
    state: Mutex<State>,
}

struct State {
    backlog: Backlog,
    /// Files that can go once the backlog has been written.
    files: Vec<PathBuf>,
    /// The database's as of the last look, with the backlog's over them.
    sanctions: Sanctions,
    /// When a failure was last reported, until the next success.
    complained: Option<Instant>,
}

impl Store {
    /// A database that is away is waited for. Only one that can never serve is an error.
    pub async fn open(database: Database, folder: &Path) -> Result<Store> {
        let (backlog, files) = Backlog::left_in(folder);
        let state =
            State { sanctions: backlog.sanctions.clone(), backlog, files, complained: None };
        let (connection, file) = (Default::default(), Backlog::new_file_in(folder));
        let store = Store { database, connection, file, state: state.into() };
        match store.examine().await.and(store.exchange(PATIENCE).await) {
            Err(fault @ (Fault::Newer | Fault::Damaged)) => {
                return Err(fault).with_context(|| format!("cannot use {}", store.database));
            }
            outcome => store.report(outcome).await,
        }
        Ok(store)
    }

    /// A file that is too large to be checked in time passes.
    async fn examine(&self) -> Result<(), Fault> {
        let Database::File(_) = self.database else { return Ok(()) };
        let check = self.with(PATIENCE, async |database| {
            sqlx::query_scalar::<_, String>("PRAGMA quick_check(1)").fetch_one(database).await
        });
        match check.await {
            Ok(verdict) if verdict != "ok" => Err(Fault::Damaged),
            Err(Fault::Damaged) => Err(Fault::Damaged),
            _ => Ok(()),
        }
    }

    /// Players derive their identities for a key, so under another they are all strangers.
    pub async fn check_key(&self, key: Fingerprint) {
        let check = self.with(PATIENCE, async |it| tables::is_its_key(it, key.to_string()).await);
        if self.health().0 && check.await.is_ok_and(|is_its_key| !is_its_key) {
            error!(
                "The profiles in {} belong to another server key, so nobody will get theirs. Put that server.key back, or name it with --key",
                self.database
            );
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it is held")
    }

    /// Whether the last `sync` worked, and how many records wait.
    pub fn health(&self) -> (bool, usize) {
        let state = self.state();
        (state.complained.is_none(), state.backlog.len())
    }

    pub fn keep(&self, visits: Vec<Visit>) {
        let mut state = self.state();
        let is_full = |state: &State| state.backlog.visits.len() >= MAX_UNSAVED;
        let was_full = is_full(&state);
        for visit in visits {
            if !is_full(&state) || state.backlog.visits.contains_key(&visit.id) {
                state.backlog.add_visit(visit);
            }
        }
        if is_full(&state) && !was_full {
            tracing::warn!(
                "{MAX_UNSAVED} visits wait for the database, and later ones are not kept"
            );
        }
    }

    /// It holds on this server at once, and on the others after the next `sync` of each.
    pub fn impose(&self, mut sanction: Sanction) {
        let mut state = self.state();
        // Another server's clock may be ahead of ours.
        let known = state.sanctions.0.get(&(sanction.penalty, sanction.subject));
        sanction.issued = known
            .map_or(sanction.issued, |it| sanction.issued.max(Date(it.issued.0.saturating_add(1))));
        state.sanctions.add(sanction.clone());
        state.backlog.sanctions.add(sanction);
    }

    pub fn sanctions<T>(&self, read: impl FnOnce(&Sanctions) -> T) -> T {
        read(&self.state().sanctions)
    }

    /// A connection whose work fails or is cut off is not trusted again, unless the database itself
    /// said no: a full disk would not let SQLite open another.
    async fn with<T>(
        &self,
        patience: Duration,
        work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, Fault> {
        let attempt = async {
            let mut place = self.connection.lock().await;
            if place.take_if(|_| self.database.is_missing()).is_some() {
                error!(
                    "{} has gone, so a new one is made. Restore a backup into it",
                    self.database
                );
            }
            let mut connection = match place.take() {
                Some(connection) => connection,
                None => self.database.connect().await?,
            };
            let outcome = work(&mut connection).await;
            let is_file = matches!(self.database, Database::File(_));
            *place = (outcome.is_ok() || is_file).then_some(connection);
            Ok(outcome?)
        };
        within(patience, attempt).await
    }

    async fn write_backlog(&self, database: &mut AnyConnection) -> sqlx::Result<()> {
        let backlog = self.state().backlog.clone();
        backlog.write(database).await?;
        self.state().backlog.strike(&backlog);
        Ok(())
    }

    async fn exchange(&self, patience: Duration) -> Result<(), Fault> {
        self.with(patience, async |database| {
            let written = self.write_backlog(database).await;
            let mut sanctions = Sanctions::from(tables::sanctions(database, Date::now()).await?);
            let mut state = self.state();
            state.backlog.sanctions.0.values().for_each(|it| sanctions.add(it.clone()));
            state.sanctions = sanctions;
            written
        })
        .await
    }

    /// Writes the backlog, and reads the sanctions.
    pub async fn sync(&self) {
        self.report(self.exchange(Database::PATIENCE).await).await;
    }

    /// The same for somebody who waits.
    pub async fn sync_briefly(&self) {
        self.report(self.exchange(PATIENCE).await).await;
    }

    async fn report(&self, outcome: Result<(), Fault>) {
        let database = &self.database;
        let Err(fault) = outcome else {
            let mut state = self.state();
            state.complained.take().inspect(|_| info!("{database} is back, and has caught up"));
            return state.files.drain(..).for_each(|file| drop(std::fs::remove_file(file)));
        };
        if self.state().complained.is_none_or(|at| at.elapsed() >= REMINDER) {
            error!("Cannot save to {database}: {fault}. Records wait until it can take them");
            self.state().complained = Some(Instant::now());
        }
        // A disk that is too full for this has been reported just now.
        self.set_aside().await.ok();
    }

    /// Copies the backlog to this run's file.
    pub async fn set_aside(&self) -> std::io::Result<()> {
        let (backlog, file) = (self.state().backlog.clone(), self.file.clone());
        if backlog.len() > 0 {
            self.state().files.retain(|it| *it != file);
            self.state().files.push(file.clone());
            let write = move || private_file::replace(&file, backlog.to_json().as_bytes());
            tokio::task::spawn_blocking(write).await??;
        }
        Ok(())
    }

    /// What cannot be written in time waits in a file for the next start.
    pub async fn close(&self) {
        let outcome = self.exchange(PATIENCE).await;
        let has_failed = outcome.is_err();
        self.report(outcome).await;
        if has_failed && self.set_aside().await.is_err() {
            let (file, json) = (self.file.display(), self.state().backlog.to_json());
            error!("Some progress is not saved. To recover it, put this in {file}: {json}");
        }
        if let Some(connection) = self.connection.try_lock().ok().and_then(|mut it| it.take()) {
            timeout(PATIENCE / 5, connection.close()).await.ok();
        }
    }

    /// A player's profile, under the name that they want if nobody else has it. It has no name if
    /// they are new and none could be stored.
    pub async fn enrol(&self, player: PlayerId, wanted: &str) -> Result<Profile, Fault> {
        let choices = choices(wanted, player);
        self.with(PATIENCE, async |database| {
            let mut profile = self.read_profile(database, player).await?;
            // Who has a name already keeps it rather than take a marked one.
            let count = if profile.name.is_empty() { choices.len() } else { 1 };
            for name in choices.into_iter().take(count) {
                if profile.name == name
                    || tables::claim(database, player, &name).await.unwrap_or(false)
                {
                    profile.name = name;
                    break;
                }
            }
            Ok(profile)
        })
        .await
    }

    async fn read_profile(
        &self,
        database: &mut AnyConnection,
        player: PlayerId,
    ) -> sqlx::Result<Profile> {
        if self.state().backlog.visits.values().any(|visit| visit.player == player) {
            // If that fails, the profile lags for now, and nothing is lost.
            self.write_backlog(database).await.ok();
        }
        tables::profile(database, player).await
    }

    /// By id or by name.
    pub async fn find(&self, who: &str) -> Result<Option<Profile>, Fault> {
        self.with(PATIENCE, async |database| {
            let Some(player) = tables::owner_of(database, who).await?.or(who.parse().ok()) else {
                return Ok(None);
            };
            let profile = self.read_profile(database, player).await?;
            Ok(Some(profile).filter(|it| !it.name.is_empty() || it.visits > 0))
        })
        .await
    }
}

/// Adds to a database what servers that use a folder have yet to save.
pub async fn add_backlog(folder: &Path, database: &Database) -> Result<(), Fault> {
    let mut connection = database.connect().await?;
    Backlog::left_in(folder).0.write(&mut connection).await?;
    Ok(connection.close().await?)
}
