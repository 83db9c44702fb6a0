//! Finds the level that a host names: one in the content, or a glTF file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ravelin_shared::content::Content;
use ravelin_shared::level::Level;
use ravelin_simulation::Arena;

pub fn open_arena(content: impl Into<Arc<Content>>, id_or_file: &str) -> Result<Arc<Arena>> {
    let content = content.into();
    let level = open(&content, id_or_file)?;
    Ok(Arena::new(content, level.into())?.into())
}

/// Better to hear of a wrong one now than when its turn comes.
pub(crate) fn check_rotation(content: &Content, levels: &[String]) -> Result<()> {
    levels.iter().try_for_each(|level| open(content, level).map(drop)).context("in the rotation")
}

fn open(content: &Content, id_or_file: &str) -> Result<Level> {
    let path = Path::new(id_or_file);
    let is_path = id_or_file.contains(['.', '/', '\\']) || path.is_file();
    if content.levels.contains_key(id_or_file) || !is_path {
        return Ok(Level::from_content(content, id_or_file)?);
    }
    let mut model = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Level::MAX_BYTES as u64 + 1).read_to_end(&mut model))
        .with_context(|| format!("cannot read the level {}", path.display()))?;
    let most = Level::MAX_BYTES >> 20;
    ensure!(
        model.len() <= Level::MAX_BYTES,
        "the level {} is over {most} MB, which is the most.",
        path.display()
    );
    // Clients are told this name, and have no business with the folder.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Level::from_model(content, &name, model.into())?)
}
