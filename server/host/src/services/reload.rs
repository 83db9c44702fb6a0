//! `reload`: reads the settings and the content again. If either is faulty, nothing changes.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ravelin_shared::content::Faults;

use super::{Loaded, Office};
use crate::level::{check_rotation, open_content};

impl Office {
    /// Says what has come of it.
    pub(super) async fn reload(&self) -> Result<String> {
        let _turn = self.levels.turn.lock().await;
        let (settings, old, policy) = (self.settings.clone(), self.levels.current(), self.policy());
        let (name, bakery) = (old.name.clone(), old.bakery.clone());
        let read = move || -> Result<_> {
            let policy = settings.reread.map_or(Ok(policy), |reread| reread().map(Arc::new))?;
            let content = settings.rules.apply(open_content(settings.content.as_deref())?);
            let level = Loaded::open(content.into(), &name, bakery)?;
            check_rotation(&level.content, &policy.rotation)?;
            Ok((policy, Arc::new(level)))
        };
        let (policy, new) = tokio::task::spawn_blocking(read)
            .await?
            .map_err(|error| if error.is::<Faults>() { anyhow!("\n{error}") } else { error })
            .context("the old settings and content stay")?;

        let terms = policy.terms.clone();
        self.policy.send_replace(policy);
        self.errands.ask(|host| host.game.terms = terms).await?;
        let content = if new.hash == old.hash {
            "The content has not changed."
        } else if new.arena.has_places_of(&old.arena) {
            self.switch_to(new, |host, arena| host.game.change_content(arena)).await?;
            "The content is reloaded, and play goes on."
        } else {
            self.play(new).await?;
            "The content is reloaded. A level or a match has changed, so the level starts afresh."
        };
        Ok(format!(
            "{content} The settings for players and the rotation are reloaded. Flags and variables still beat the file, and other settings take a restart."
        ))
    }
}
