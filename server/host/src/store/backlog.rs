//! What has yet to reach the database. While that is away, a copy waits in a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, Connection};

use super::records::{Sanctions, Visit, random_id};
use super::tables::{SANCTIONS, VISITS, Values};

const PREFIX: &str = "unsaved-";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Backlog {
    pub visits: BTreeMap<String, Visit>,
    pub sanctions: Sanctions,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.visits.len() + self.sanctions.0.len()
    }

    pub fn add_visit(&mut self, visit: Visit) {
        if self.visits.get(&visit.id).is_none_or(|known| known.revision < visit.revision) {
            self.visits.insert(visit.id.clone(), visit);
        }
    }

    /// Forgets what `written` has, unless it has changed since.
    pub fn strike(&mut self, written: &Backlog) {
        self.visits.retain(|id, visit| written.visits.get(id) != Some(visit));
        self.sanctions.0.retain(|key, it| written.sanctions.0.get(key) != Some(it));
    }

    pub async fn write(&self, database: &mut AnyConnection) -> sqlx::Result<()> {
        if self.len() == 0 {
            return Ok(());
        }
        let visits: Vec<Values> = self.visits.values().map(Values::from).collect();
        let sanctions: Vec<Values> = self.sanctions.0.values().map(Values::from).collect();
        let mut transaction = database.begin().await?;
        VISITS.write(&mut transaction, &visits).await?;
        SANCTIONS.write(&mut transaction, &sanctions).await?;
        transaction.commit().await
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }

    /// A name for one run's file, since servers may share a folder.
    pub fn new_file_in(folder: &Path) -> PathBuf {
        folder.join(format!("{PREFIX}{}.json", random_id()))
    }

    /// All that earlier runs have left in a folder, and the files that it was in.
    pub fn left_in(folder: &Path) -> (Backlog, Vec<PathBuf>) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let entries = entries.filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX));
        let (mut all, mut files) = (Backlog::default(), Vec::new());
        for path in entries.map(|entry| entry.path()) {
            let read = || io::Result::Ok(serde_json::from_slice::<Backlog>(&fs::read(&path)?)?);
            match read() {
                Ok(Backlog { visits, sanctions }) => {
                    visits.into_values().for_each(|visit| all.add_visit(visit));
                    sanctions.0.into_values().for_each(|sanction| all.sanctions.add(sanction));
                    files.push(path);
                }
                Err(error) => {
                    tracing::warn!("{} cannot be read, and is left alone: {error}", path.display())
                }
            }
        }
        (all, files)
    }
}
