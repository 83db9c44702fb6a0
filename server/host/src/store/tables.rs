//! The schema, and the SQL that SQLite and PostgreSQL both understand.

use sqlx::any::AnyRow;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, SqlSafeStr};

use super::names::likeness;
use super::records::{Date, Figures, Penalty, Profile, Sanction, Visit};
use ravelin_shared::protocol::identity::PlayerId;

/// Only ever added to: a database holds the checksum of each that it has had.
const MIGRATIONS: [(&str, &str); 1] = [(
    "players, visits and sanctions",
    "CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, likeness TEXT NOT NULL UNIQUE);
CREATE TABLE visits (
    id TEXT PRIMARY KEY, player TEXT NOT NULL, began BIGINT NOT NULL, revision BIGINT NOT NULL,
    seconds BIGINT NOT NULL, experience BIGINT NOT NULL, kills BIGINT NOT NULL,
    deaths BIGINT NOT NULL, shots BIGINT NOT NULL, hits BIGINT NOT NULL, wins BIGINT NOT NULL,
    losses BIGINT NOT NULL
);
CREATE INDEX visits_by_player ON visits (player);
CREATE TABLE sanctions (
    penalty TEXT NOT NULL, subject TEXT NOT NULL, name TEXT NOT NULL, reason TEXT NOT NULL,
    issued BIGINT NOT NULL, ends BIGINT NOT NULL, PRIMARY KEY (penalty, subject)
);
CREATE INDEX sanctions_by_end ON sanctions (ends);
CREATE TABLE keys (fingerprint TEXT PRIMARY KEY);",
)];
/// SQLite takes time by the square of a statement's parameters.
const ROWS_AT_ONCE: usize = 32;

pub fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (what, sql))| {
        Migration::new(version, what.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// Its columns of text, and then of numbers.
#[derive(Clone, Default)]
pub struct Values(Vec<String>, Vec<i64>);

pub struct Table {
    pub name: &'static str,
    texts: &'static [&'static str],
    numbers: &'static [&'static str],
    /// The key, and the column that says which of two rows is the later. Without, the first stays.
    version: Option<(&'static str, &'static str)>,
}

pub const PLAYERS: Table =
    Table { name: "players", texts: &["id", "name", "likeness"], numbers: &[], version: None };
pub const KEYS: Table =
    Table { name: "keys", texts: &["fingerprint"], numbers: &[], version: None };
pub const VISITS: Table = Table {
    name: "visits",
    texts: &["id", "player"],
    numbers: &[
        "began",
        "revision",
        "seconds",
        "experience",
        "kills",
        "deaths",
        "shots",
        "hits",
        "wins",
        "losses",
    ],
    version: Some(("id", "revision")),
};
pub const SANCTIONS: Table = Table {
    name: "sanctions",
    texts: &["penalty", "subject", "name", "reason"],
    numbers: &["issued", "ends"],
    version: Some(("penalty, subject", "issued")),
};

impl Table {
    fn columns(&self) -> Vec<&str> {
        [self.texts, self.numbers].concat()
    }

    pub async fn write(&self, database: &mut AnyConnection, rows: &[Values]) -> Result<()> {
        let (name, columns) = (self.name, self.columns());
        let otherwise = self.version.map_or("DO NOTHING".into(), |(key, version)| {
            let changes: Vec<_> =
                columns.iter().map(|it| format!("{it} = excluded.{it}")).collect();
            format!(
                "({key}) DO UPDATE SET {} WHERE excluded.{version} > {name}.{version}",
                changes.join(", ")
            )
        });
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let places: Vec<_> =
                (1..=rows.len() * columns.len()).map(|it| format!("${it}")).collect();
            let tuples: Vec<_> = places.chunks(columns.len()).map(|it| it.join(", ")).collect();
            let (columns, tuples) = (columns.join(", "), tuples.join("), ("));
            let sql =
                format!("INSERT INTO {name} ({columns}) VALUES ({tuples}) ON CONFLICT {otherwise}");
            let mut query = sqlx::query(AssertSqlSafe(sql));
            for Values(texts, numbers) in rows {
                query = texts.iter().fold(query, |query, text| query.bind(text.clone()));
                query = numbers.iter().fold(query, |query, number| query.bind(*number));
            }
            query.execute(&mut *database).await?;
        }
        Ok(())
    }

    pub async fn read_all(&self, database: &mut AnyConnection) -> Result<Vec<Values>> {
        self.read(database, "1 = $1", 1).await
    }

    async fn read(
        &self,
        database: &mut AnyConnection,
        test: &'static str,
        number: i64,
    ) -> Result<Vec<Values>> {
        let sql = format!("SELECT {} FROM {} WHERE {test}", self.columns().join(", "), self.name);
        let values = |row: AnyRow| {
            let texts = self.texts.iter().map(|it| row.try_get(*it)).collect::<Result<_>>()?;
            Ok(Values(
                texts,
                self.numbers.iter().map(|it| row.try_get(*it)).collect::<Result<_>>()?,
            ))
        };
        sqlx::query(AssertSqlSafe(sql)).bind(number).try_map(values).fetch_all(database).await
    }
}

impl From<&Visit> for Values {
    fn from(Visit { id, player, began, revision, figures }: &Visit) -> Values {
        let Figures { seconds, experience, kills, deaths, shots, hits, wins, losses } = *figures;
        let counts = [*revision, seconds, experience, kills, deaths, shots, hits, wins, losses];
        Values(
            vec![id.clone(), player.to_string()],
            [began.0].into_iter().chain(counts.map(u64::cast_signed)).collect(),
        )
    }
}

impl From<&Sanction> for Values {
    fn from(Sanction { penalty, subject, name, reason, issued, ends }: &Sanction) -> Values {
        let texts = vec![penalty.name().into(), subject.to_string(), name.clone(), reason.clone()];
        Values(texts, vec![issued.0, ends.0])
    }
}

/// Those that end after a date. A row that makes no sense is passed over.
pub async fn sanctions(database: &mut AnyConnection, after: Date) -> Result<Vec<Sanction>> {
    let sanction = |Values(texts, numbers)| {
        let [penalty, subject, name, reason]: [String; 4] = texts.try_into().ok()?;
        let penalty = [Penalty::Ban, Penalty::Mute].into_iter().find(|it| it.name() == penalty)?;
        let (issued, ends) = (Date(numbers[0]), Date(numbers[1]));
        Some(Sanction { penalty, subject: subject.parse().ok()?, name, reason, issued, ends })
    };
    Ok(SANCTIONS
        .read(database, "ends > $1", after.0)
        .await?
        .into_iter()
        .filter_map(sanction)
        .collect())
}

/// Whether it is the key that the profiles belong to, which the first to be shown becomes.
pub async fn is_its_key(database: &mut AnyConnection, fingerprint: String) -> Result<bool> {
    let known = KEYS.read_all(database).await?;
    if known.is_empty() {
        return KEYS.write(database, &[Values(vec![fingerprint], Vec::new())]).await.map(|()| true);
    }
    Ok(known.iter().any(|it| it.0[0] == fingerprint))
}

pub async fn owner_of(database: &mut AnyConnection, name: &str) -> Result<Option<PlayerId>> {
    let query =
        sqlx::query_scalar("SELECT id FROM players WHERE likeness = $1").bind(likeness(name));
    Ok(query.fetch_optional(database).await?.and_then(|id: String| id.parse().ok()))
}

pub async fn name_of(database: &mut AnyConnection, player: PlayerId) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT name FROM players WHERE id = $1");
    query.bind(player.to_string()).fetch_optional(database).await
}

/// Gives a player a name in place of any other, unless it is somebody else's.
pub async fn claim(database: &mut AnyConnection, player: PlayerId, name: &str) -> Result<bool> {
    let sql = "INSERT INTO players (id, name, likeness) VALUES ($1, $2, $3)
        ON CONFLICT (id) DO UPDATE SET name = excluded.name, likeness = excluded.likeness";
    let query =
        sqlx::query(sql).bind(player.to_string()).bind(name.to_owned()).bind(likeness(name));
    match query.execute(database).await {
        Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

pub async fn profile(database: &mut AnyConnection, id: PlayerId) -> Result<Profile> {
    let name = name_of(database, id).await?.unwrap_or_default();
    let sums =
        VISITS.numbers[2..].iter().map(|it| format!(", CAST(COALESCE(SUM({it}), 0) AS BIGINT)"));
    let sql = format!("SELECT COUNT(*){} FROM visits WHERE player = $1", sums.collect::<String>());
    let row = sqlx::query(AssertSqlSafe(sql)).bind(id.to_string()).fetch_one(database).await?;
    let mut counts = [0; 9];
    for (place, count) in counts.iter_mut().enumerate() {
        *count = row.try_get::<i64, _>(place)?.max(0).cast_unsigned();
    }
    let [visits, seconds, experience, kills, deaths, shots, hits, wins, losses] = counts;
    let figures = Figures { seconds, experience, kills, deaths, shots, hits, wins, losses };
    Ok(Profile { name, id, visits, figures })
}
