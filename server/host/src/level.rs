//! Finds the content and the level that a host names.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use ravelin_shared::content::{Content, Faults, Files};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::Bakery;
use ravelin_simulation::Arena;

/// In m². So little ground is more often a wrong scale than a design.
const CRAMPED: f32 = 100.0;

/// The default content, under a folder if there is one.
pub fn open_content(folder: Option<&Path>) -> Result<Content> {
    Ok(Content::load(Files::open(folder)?)?)
}

pub fn open_arena(content: impl Into<Arc<Content>>, id_or_file: &str) -> Result<Arc<Arena>> {
    Ok(survey_arena(content, id_or_file, &Bakery::default())?.playable()?.into())
}

/// It may have no walkable ground. What the level puts where there is none is logged.
pub fn survey_arena(
    content: impl Into<Arc<Content>>,
    id_or_file: &str,
    bakery: &Bakery,
) -> Result<Arena> {
    let (content, level) = open_level(content.into(), id_or_file)?;
    let arena = Arena::survey(content, level.into(), bakery)?;
    let misplaced = Faults(arena.level.misplaced(&arena.content, &arena.mesh));
    as_on_disk(misplaced, Path::new(id_or_file)).0.iter().for_each(|it| tracing::warn!("{it}"));
    if !arena.mesh.is_empty() && arena.mesh.area() < CRAMPED {
        tracing::warn!(
            "Level {:?} has only {:.0} m² to walk on. If it is not in metres, give it a `scale` in a \
             RON file beside it",
            arena.level.name,
            arena.mesh.area()
        );
    }
    Ok(arena)
}

/// Better to hear of a wrong one now than when its turn comes.
pub(crate) fn check_rotation(content: &Arc<Content>, levels: &[String]) -> Result<()> {
    let check = |level: &String| open_level(content.clone(), level).map(drop);
    levels.iter().try_for_each(check).context("in the rotation")
}

/// A level in the content, or a file, which then becomes part of the content that is returned.
pub fn open_level(content: Arc<Content>, id_or_file: &str) -> Result<(Arc<Content>, Level)> {
    let (path, id) = (Path::new(id_or_file), ravelin_shared::typed::composed(id_or_file));
    let is_path = id_or_file.contains(['.', '/', '\\']) || path.is_file();
    if content.levels.contains_key(&id) || !is_path {
        let level = Level::from_content(&content, &id)?;
        return Ok((content, level));
    }
    let complaint = || format!("cannot read the level {}", path.display());
    let (files, id) = content.files.clone().with_level(path).with_context(complaint)?;
    let mut wider = Content::load(files).map_err(|faults| as_on_disk(faults, path))?;
    // The host's settings have been laid over these.
    wider.rules = content.rules.clone();
    let level = Level::from_content(&wider, &id)?;
    Ok((wider.into(), level))
}

/// With the names that the host knows a level's files by.
pub fn as_on_disk(mut faults: Faults, level: &Path) -> Faults {
    let plan = Some(level.with_extension("ron")).filter(|plan| plan.is_file());
    for fault in faults.0.iter_mut().filter(|it| it.file.starts_with(Files::OWN_LEVEL)) {
        fault.file = plan.as_deref().unwrap_or(level).display().to_string();
        fault.message = fault.message.replace(Files::OWN_LEVEL, "");
    }
    faults
}
