//! Which level is played. A new one is loaded beside the tick, and play goes on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ravelin_shared::content::Hash;
use ravelin_shared::protocol::join::{Answer, Welcome, frame};
use ravelin_shared::time::TICK;
use ravelin_simulation::Arena;
use tokio::sync::watch;
use tokio::time::sleep;

use super::Office;
use crate::level::open_arena;
use crate::ticker::Host;

const PERIOD: Duration = Duration::from_millis(500);

pub struct Levels {
    pub content_hash: Hash,
    current: watch::Sender<Arc<Loaded>>,
}

pub struct Loaded {
    /// As the host named it.
    pub name: String,
    pub arena: Arc<Arena>,
    /// The answer that holds the level, if that is the host's own.
    pub download: Option<Arc<[u8]>>,
}

impl Loaded {
    fn new(name: String, arena: Arc<Arena>) -> Loaded {
        let level = &arena.level;
        let own_model =
            level.model.as_ref().filter(|_| !arena.content.levels.contains_key(&level.name));
        let download = own_model.map(|model| {
            frame(&Answer::Ok(Welcome::Level { name: level.name.clone(), model: model.to_vec() }))
                .into()
        });
        Loaded { name, arena, download }
    }
}

impl Levels {
    pub fn new(name: &str, arena: Arc<Arena>) -> Levels {
        let content_hash = arena.content.files.hash();
        Levels { content_hash, current: watch::Sender::new(Loaded::new(name.into(), arena).into()) }
    }

    pub fn current(&self) -> Arc<Loaded> {
        self.current.borrow().clone()
    }

    pub async fn load(&self, name: String) -> Result<Arc<Loaded>> {
        let content = self.current().arena.content.clone();
        let load = move || Ok(Loaded::new(name.clone(), open_arena(content, &name)?).into());
        tokio::task::spawn_blocking(load).await?
    }
}

impl Office {
    pub(super) async fn play(&self, level: Arc<Loaded>) -> Result<()> {
        tracing::info!("The level is now {:?}", level.name);
        let current = self.levels.current.clone();
        Ok(self
            .errands
            .ask(move |host| {
                host.change_level(level.arena.clone());
                current.send_replace(level);
            })
            .await?)
    }
}

/// How long the level has been played, and the seconds for which its results will still show.
fn progress(host: &mut Host) -> (Duration, Option<Option<u8>>) {
    let simulation = &host.game.simulation;
    (TICK * simulation.now().0, simulation.standing().map(|it| Some(it.outcome?.1)))
}

pub async fn rotate(office: Arc<Office>) {
    // The place in the rotation, since a level may be in it twice.
    let mut place = 0;
    loop {
        sleep(PERIOD).await;
        let (policy, current) = (office.policy(), office.levels.current());
        let count = policy.rotation.len();
        if policy.rotation.iter().all(|name| *name == current.name) {
            continue;
        }
        let Ok((played, results)) = office.errands.ask(progress).await else { return };
        if !results.map_or(policy.level_time.is_some_and(|time| played >= time), |it| it.is_some())
        {
            continue;
        }
        let here = (place..place + count).find(|it| policy.rotation[it % count] == current.name);
        let mut next = None;
        for candidate in (0..count).map(|step| (here.map_or(0, |it| it + 1) + step) % count) {
            match office.levels.load(policy.rotation[candidate].clone()).await {
                Ok(level) => {
                    (next, place) = (Some(level), candidate);
                    break;
                }
                Err(error) => tracing::error!("A level of the rotation is passed over: {error:#}"),
            }
        }
        while office.errands.ask(progress).await.is_ok_and(|it| it.1.flatten() > Some(1)) {
            sleep(PERIOD).await;
        }
        // Unless an admin has chosen one meanwhile.
        if Arc::ptr_eq(&current, &office.levels.current()) {
            office.play(next.unwrap_or(current)).await.ok();
        }
    }
}
