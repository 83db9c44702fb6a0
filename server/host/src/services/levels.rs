//! Which level is played. A new one is loaded beside the tick, and play goes on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ravelin_shared::content::{Content, Hash};
use ravelin_shared::navigation::Bakery;
use ravelin_shared::protocol::join::{Answer, Welcome, frame};
use ravelin_shared::protocol::manifest::Manifest;
use ravelin_shared::time::TICK;
use ravelin_simulation::Arena;
use tokio::sync::{Mutex, watch};
use tokio::time::sleep;

use super::Office;
use crate::level::survey_arena;
use crate::ticker::Host;

const PERIOD: Duration = Duration::from_millis(500);

pub struct Levels {
    current: watch::Sender<Arc<Loaded>>,
    /// Held from loading to playing, so that no change undoes another.
    pub turn: Mutex<()>,
}

pub struct Loaded {
    /// As the host named it.
    pub name: String,
    /// Without the level, if that is a file from outside it.
    pub content: Arc<Content>,
    pub arena: Arc<Arena>,
    /// Of the arena's content.
    pub hash: Hash,
    /// The answer that lists the files of that.
    pub listing: Arc<[u8]>,
    /// For the levels that follow.
    pub bakery: Bakery,
}

impl Loaded {
    pub fn open(content: Arc<Content>, name: &str, bakery: Bakery) -> Result<Loaded> {
        let arena = Arc::new(survey_arena(content.clone(), name, &bakery)?.playable()?);
        let (manifest, level) = (Manifest::of(&arena.content.files), arena.level.name.clone());
        let hash = manifest.hash();
        let listing = frame(&Answer::Ok(Welcome::Content { manifest, level })).into();
        Ok(Loaded { name: name.into(), content, arena, hash, listing, bakery })
    }
}

impl Levels {
    pub fn new(first: Loaded) -> Levels {
        Levels { current: watch::Sender::new(first.into()), turn: Mutex::default() }
    }

    pub fn current(&self) -> Arc<Loaded> {
        self.current.borrow().clone()
    }

    pub async fn load(&self, name: String) -> Result<Arc<Loaded>> {
        let (content, bakery) = (self.current().content.clone(), self.current().bakery.clone());
        Ok(tokio::task::spawn_blocking(move || Loaded::open(content, &name, bakery)).await??.into())
    }
}

impl Office {
    pub(super) async fn play(&self, level: Arc<Loaded>) -> Result<()> {
        tracing::info!("The level is now {:?}", level.name);
        self.switch_to(level, Host::change_level).await
    }

    /// The game and the door change together.
    pub(super) async fn switch_to(
        &self,
        level: Arc<Loaded>,
        change: fn(&mut Host, Arc<Arena>),
    ) -> Result<()> {
        let current = self.levels.current.clone();
        let switch = move |host: &mut Host| {
            change(host, level.arena.clone());
            current.send_replace(level);
        };
        Ok(self.errands.ask(switch).await?)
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
        // Unless an admin has chosen one meanwhile, or reloaded.
        let _turn = office.levels.turn.lock().await;
        if Arc::ptr_eq(&current, &office.levels.current()) {
            office.play(next.unwrap_or(current)).await.ok();
        }
    }
}
