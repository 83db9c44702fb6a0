//! The subcommands for those who write content: `export` and `check`.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ravelin_server::baking::bakery;
use ravelin_server::level::{as_on_disk, open_level};
use ravelin_shared::content::{Content, Faults, Files};
use ravelin_shared::level::Level;

/// It writes nothing if that would lose anything.
pub fn export(folder: &Path) -> Result<()> {
    let files = Files::embedded();
    for (path, bytes) in files.iter() {
        let place = folder.join(path);
        match fs::read(&place) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            found => ensure!(
                found.with_context(|| format!("cannot use {}", place.display()))? == *bytes,
                "{} is there already, and differs. Export into a new folder.",
                place.display()
            ),
        }
    }
    for (path, bytes) in files.iter() {
        let place = folder.join(path);
        fs::create_dir_all(place.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&place, bytes))
            .with_context(|| format!("cannot write {}", place.display()))?;
    }
    let count = files.iter().count();
    Ok(writeln!(io::stdout(), "Wrote {count} files to {}.", folder.display())?)
}

/// The faults are its results, so they go to standard output.
pub fn check(folder: Option<&Path>, level: Option<&str>) -> Result<()> {
    let has_own =
        |it: &Path| ["characters", "levels", "models"].iter().any(|sort| it.join(sort).is_dir());
    let folder = folder.or(Some(Path::new(".")).filter(|it| level.is_none() && has_own(it)));
    let faults = match examine(Files::open(folder)?, level) {
        Ok(summary) => return Ok(writeln!(io::stdout(), "{summary}")?),
        Err(error) => error.downcast::<Faults>()?,
    };
    // A reader that has gone must not turn a failure into a success.
    writeln!(io::stdout(), "{faults}").ok();
    match faults.0.len() {
        1 => bail!("the content has 1 fault."),
        count => bail!("the content has {count} faults."),
    }
}

fn examine(files: Files, level: Option<&str>) -> Result<String> {
    let mut content = std::sync::Arc::new(Content::load(files)?);
    if let Some(level) = level {
        content = open_level(content, level)?.0;
    }
    let faults = Level::faults_with(&content, &bakery(None));
    if !faults.0.is_empty() {
        return Err(as_on_disk(faults, Path::new(level.unwrap_or_default())).into());
    }
    let built_in = Files::embedded();
    let own = content.files.iter().filter(|(path, bytes)| built_in.get(path) != Some(bytes));
    let (count, bytes) =
        own.fold((0, 0), |(count, sum), (_, bytes)| (count + 1, sum + bytes.len()));
    if count == 0 {
        eprintln!(
            "Only the default content was found. Name the folder that holds your `characters` or `levels`."
        );
    }
    Ok(format!(
        "No faults. Characters: {}. Items: {}. Abilities: {}. Levels: {}. Files for players to download: {count} ({} kB).",
        content.characters.len(),
        content.items.len(),
        content.abilities.len(),
        content.levels.len(),
        bytes.div_ceil(1000),
    ))
}
