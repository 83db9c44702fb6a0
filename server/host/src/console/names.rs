//! What the console calls actors: the name given with `--name`, or else the simulation's.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use ravelin_shared::ids::ActorId;
use ravelin_shared::typed::closest;
use ravelin_simulation::Simulation;

/// Past this many names, those of actors that have gone are forgotten.
const MAX_NAMES: usize = 1 << 19;

#[derive(Default)]
pub struct Names {
    given: HashMap<ActorId, String>,
    /// Every name that has been given or looked up.
    holders: HashMap<String, ActorId>,
}

impl Names {
    /// A name with a number from a spawn of many cannot clash with the level's own.
    pub fn give(
        &mut self,
        id: ActorId,
        name: String,
        is_single: bool,
        simulation: &Simulation,
    ) -> Result<()> {
        let rival = self.holders.get(&name).and_then(|old| simulation.name_of(*old));
        let is_its_own = |(id, it): (ActorId, String)| it == name && !self.given.contains_key(&id);
        let is_in_level = is_single && simulation.names().any(is_its_own);
        ensure!(rival.is_none() && !is_in_level, "the name {name:?} is taken.");
        self.holders.insert(name.clone(), id);
        self.given.insert(id, name);
        Ok(())
    }

    pub fn of(&self, id: ActorId, simulation: &Simulation) -> Option<String> {
        self.given.get(&id).cloned().or_else(|| simulation.name_of(id))
    }

    /// `others` are more names to suggest.
    pub fn find<'a>(
        &'a mut self,
        who: &str,
        others: impl Iterator<Item = &'a String>,
        simulation: &Simulation,
    ) -> Result<ActorId> {
        let is_there = |id: &ActorId| simulation.name_of(*id).is_some();
        if let Some(id) = self.holders.get(who).copied().filter(is_there) {
            return Ok(id);
        }
        if self.holders.len() > MAX_NAMES {
            self.holders.retain(|_, id| is_there(id));
            self.given.retain(|id, _| is_there(id));
        }
        // The rest get their names when one of them is first asked for.
        for (id, name) in simulation.names().filter(|(id, _)| !self.given.contains_key(id)) {
            let known = self.holders.entry(name).or_insert(id);
            *known = if is_there(known) { *known } else { id };
        }
        match self.holders.get(who) {
            Some(id) if is_there(id) => Ok(*id),
            Some(_) => bail!("{who:?} is gone."),
            None => {
                let mut names: Vec<&str> =
                    self.holders.keys().chain(others).map(String::as_str).collect();
                names.sort_unstable();
                bail!("nobody is named {who:?}.{}", closest(who, names))
            }
        }
    }
}
