//! Where the database is, and a connection to it with the schema up to date.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use ravelin_shared::private_file;
use sqlx::migrate::MigrateError;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AnyConnection, Connection};

use super::tables::{self, KEYS, PLAYERS, SANCTIONS, VISITS};

#[derive(Clone)]
pub enum Database {
    File(PathBuf),
    /// The URL may hold a password, so only the second is ever shown.
    Postgres {
        url: String,
        shown: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it was written by a newer Ravelin. Run that release, or restore a backup")]
    Newer,
    #[error(
        "it is damaged, or is no database. Move it away, and then restore a backup or start afresh"
    )]
    Damaged,
    #[error("it does not answer")]
    Silent,
    #[error("{0}")]
    Other(sqlx::Error),
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Fault {
        // SQLITE_CORRUPT and SQLITE_NOTADB. PostgreSQL's codes have five characters.
        match error.as_database_error().and_then(|error| error.code()).as_deref() {
            Some("11" | "26") => Fault::Damaged,
            _ => Fault::Other(error),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Other(error.into())
    }
}

pub async fn within<T>(
    patience: Duration,
    work: impl Future<Output = Result<T, Fault>>,
) -> Result<T, Fault> {
    tokio::time::timeout(patience, work).await.unwrap_or(Err(Fault::Silent))
}

impl Database {
    /// For work that nobody in the game waits for.
    pub const PATIENCE: Duration = Duration::from_secs(10);
    pub const FILE: &str = "ravelin.sqlite";

    pub fn in_folder(folder: &Path) -> Database {
        Database::File(folder.join(Database::FILE))
    }

    pub fn at(url: &str) -> Result<Database> {
        const FORM: &str = "write the database as postgres://USER:PASSWORD@HOST/NAME, with any of :/?#@% in the password percent-encoded.";
        ensure!(url.starts_with("postgres://") || url.starts_with("postgresql://"), FORM);
        // The parser's own error may quote the password.
        let options: PgConnectOptions = url.parse().ok().context(FORM)?;
        let (host, port) = (options.get_host(), options.get_port());
        Ok(Database::Postgres { url: url.into(), shown: format!("PostgreSQL at {host}:{port}") })
    }

    /// Connecting would make it.
    pub fn is_missing(&self) -> bool {
        matches!(self, Database::File(path) if !path.exists())
    }

    pub async fn connect(&self) -> Result<AnyConnection, Fault> {
        sqlx::any::install_default_drivers();
        let mut connection = match self {
            Database::Postgres { url, .. } => AnyConnection::connect(url).await?,
            Database::File(path) => {
                // SQLite gives its other files the permissions of this one.
                if !path.exists() {
                    private_file::create(path, &[])?;
                }
                let path = path::absolute(path)?;
                let url = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
                let mut connection = AnyConnection::connect(&format!("sqlite:{url}")).await?;
                // So that a backup's reads hold up no write.
                sqlx::query("PRAGMA journal_mode = WAL").execute(&mut connection).await?;
                connection
            }
        };
        match tables::migrator().run_direct(None, &mut connection, false).await {
            Ok(()) => Ok(connection),
            Err(MigrateError::VersionMissing(_)) => Err(Fault::Newer),
            Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => {
                Err(error.into())
            }
            Err(error) => Err(Fault::Other(error.into())),
        }
    }

    /// Adds all that this has to another. Where both have a record, the later stays. Says how
    /// many of each kind there were.
    pub async fn copy_to(&self, other: &Database) -> Result<String> {
        ensure!(
            !self.is_missing(),
            "there is no {self}. If the server has a --database, give the same here."
        );
        let (reading, writing) =
            (|| format!("cannot read {self}"), || format!("cannot write {other}"));
        let mut from = within(Database::PATIENCE, self.connect()).await.with_context(reading)?;
        let mut to = within(Database::PATIENCE, other.connect()).await.with_context(writing)?;
        let mut transaction = to.begin().await.with_context(writing)?;
        // A player is stored before their visits, so each visit that is copied has its name.
        let mut counts = Vec::new();
        for table in [VISITS, PLAYERS, SANCTIONS, KEYS] {
            let rows = table.read_all(&mut from).await.with_context(reading)?;
            table.write(&mut transaction, &rows).await.with_context(writing)?;
            counts.push(format!("{} {}", rows.len(), table.name));
        }
        transaction.commit().await.with_context(writing)?;
        from.close().await.with_context(reading)?;
        to.close().await.with_context(writing)?;
        Ok(counts[..3].join(", "))
    }
}

impl fmt::Display for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Database::File(path) => path.display().fmt(formatter),
            Database::Postgres { shown, .. } => shown.fmt(formatter),
        }
    }
}
