//! Bakes navigation meshes where a host can see how it goes, and keeps them.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::{Baked, Bakery, SizeClass};
use tracing::info;

use crate::level::open_content;

/// Of the bar, in characters.
const WIDTH: usize = 30;
/// Between two drawings of the bar, and between two lines of a log.
const REDRAW: Duration = Duration::from_millis(50);
const PERIOD: Duration = Duration::from_secs(1);

/// It keeps its meshes under a data folder, if it is given one.
pub fn bakery(data: Option<&Path>) -> Bakery {
    // When the bake that is running began, and when it was last shown.
    let times = Mutex::new(None);
    let show = move |level: &str, share: f32| {
        let (mut times, now) = (times.lock().expect("showing does not panic"), Instant::now());
        let (is_first, is_last, has_bar) =
            (times.is_none(), share >= 1.0, io::stderr().is_terminal());
        let (began, shown) = times.unwrap_or((now, now));
        if !is_first && !is_last && now - shown < if has_bar { REDRAW } else { PERIOD } {
            return;
        }
        *times = Some((began, now)).filter(|_| !is_last);
        let (percent, seconds) = ((share * 100.0) as u8, (now - began).as_secs_f32());
        if has_bar {
            let (bar, end) =
                ("#".repeat((share * WIDTH as f32) as usize), ["", "\n"][usize::from(is_last)]);
            write!(
                io::stderr(),
                "\rBaking navigation [{bar:WIDTH$}] {percent:3}% {seconds:.1} s{end}"
            )
            .ok();
        } else {
            info!("Baking navigation for {level:?}: {percent}% after {seconds:.1} s");
        }
    };
    Bakery { cache: data.map(|it| it.join("cache/navigation")), progress: Some(Arc::new(show)) }
}

/// Writes into a content folder each level's meshes that the content lacks, and says which.
pub fn bake(folder: &Path, mut out: impl Write) -> Result<()> {
    let content = open_content(Some(folder))?;
    for (id, _) in content.levels.iter().filter(|(_, plan)| plan.flat_side.is_none()) {
        let level = Level::from_content(&content, id)?;
        let is_current = |class| Baked::shipped(&content, &level, class).is_some();
        if SizeClass::used_by(&content).into_iter().all(is_current) {
            info!("The navigation of {id:?} is up to date");
            continue;
        }
        let (path, bytes) =
            (folder.join(Baked::path_for(id)), bakery(None).file_for(&content, &level)?);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
        writeln!(out, "{}", path.display())?;
    }
    Ok(())
}
