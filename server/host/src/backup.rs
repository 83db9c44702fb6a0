//! Copies all that a server keeps into a folder that another can run from, and back.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use ravelin_shared::private_file;

use crate::settings::Storage;
use crate::store::{Database, add_backlog};

/// A backup has its own key and database, so its settings must name no others.
fn self_contained(settings: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(settings);
    let lines = text.lines().map(|line| {
        let key = line.split('=').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        format!("{}{line}\n", if ["key", "database"].contains(&key) { "#" } else { "" })
    });
    lines.collect()
}

/// The folder appears whole or not at all. Says what it has copied.
pub async fn back_up(storage: &Storage, folder: &Path) -> Result<String> {
    let cannot_write = || format!("cannot write {}", folder.display());
    let is_taken = fs::read_dir(folder).map_or(folder.exists(), |mut it| it.next().is_some());
    ensure!(!is_taken, "{} is there already. Name a new or an empty folder.", folder.display());
    let key = fs::read(&storage.key).with_context(|| {
        format!(
            "cannot read the key {}, so give the same --data as the server has",
            storage.key.display()
        )
    })?;

    let path = path::absolute(folder)?;
    let parent = path.parent().with_context(cannot_write)?;
    let draft = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent));
    let draft = draft.with_context(cannot_write)?;
    let (inner, copy) =
        (draft.path().join("backup"), Database::in_folder(&draft.path().join("backup")));
    private_file::create(&inner.join(Storage::KEY), &key).with_context(cannot_write)?;
    if storage.config.exists() {
        let settings = fs::read(&storage.config)
            .with_context(|| format!("cannot read {}", storage.config.display()))?;
        private_file::create(&inner.join(Storage::CONFIG), self_contained(&settings).as_bytes())
            .with_context(cannot_write)?;
    }
    // The backlog first, since a running server deletes it once the database has it.
    add_backlog(&storage.data, &copy).await.with_context(cannot_write)?;
    let counts = storage.database.copy_to(&copy).await?;
    fs::remove_dir(&path).ok();
    fs::rename(inner, path).with_context(cannot_write)?;
    Ok(format!("{} now has the key, and {counts} from {}.", folder.display(), storage.database))
}

/// Adds a backup's records to the database. It brings the key and settings where there are none.
pub async fn restore(storage: &Storage, folder: &Path) -> Result<String> {
    let (key, settings) = (folder.join(Storage::KEY), folder.join(Storage::CONFIG));
    let key = fs::read(key).ok().filter(|_| folder.join(Database::FILE).is_file());
    let key = key.with_context(|| format!("{} holds no backup.", folder.display()))?;
    let create = |path: &Path, bytes: &[u8]| {
        private_file::create(path, bytes)
            .with_context(|| format!("cannot write {}", path.display()))
    };
    if !storage.key.exists() {
        create(&storage.key, &key)?;
    }
    ensure!(
        fs::read(&storage.key)? == key,
        "{} is another key than the backup's, and profiles belong to a key. Move it away, or choose another --data.",
        storage.key.display()
    );
    if let Some(settings) = fs::read(settings).ok().filter(|_| !storage.config.exists()) {
        create(&storage.config, &settings)?;
    }
    let counts = Database::in_folder(folder).copy_to(&storage.database).await?;
    Ok(format!("{} now has the backup's {counts}.", storage.database))
}
