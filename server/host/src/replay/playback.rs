//! Runs a recording's entries through a simulation, and holds that to the recorded digests.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use bytes::Bytes;
use ravelin_shared::content::{Content, Files, Hash};
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::Level;
use ravelin_shared::protocol::manifest::Manifest;
use ravelin_shared::protocol::roll::Roll;
use ravelin_simulation::{Arena, Digest, Simulation};
use serde::Serialize;

use super::entry::defaults;
use super::{Entry, Stage};
use crate::console::{Console, Names, Order, World};
use crate::game::{Setup, start_simulation};

/// How a replay has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(tag = "event", rename = "replay")]
pub struct Verdict {
    pub level: String,
    /// Over all its levels.
    pub ticks: u64,
    /// How many recorded digests it has matched.
    pub checks: u64,
    pub hash: String,
    /// The recording was closed, and not cut off.
    pub complete: bool,
}

struct Scene {
    simulation: Simulation,
    roll: Roll,
    names: Names,
    players: HashMap<ActorId, String>,
}

#[derive(Default)]
pub struct Playback {
    threads: usize,
    /// Of the program that made the recording.
    release: Option<String>,
    files: HashMap<Hash, Bytes>,
    /// The last that was loaded, which a match that starts afresh uses again.
    arena: Option<(Stage, Arc<Arena>)>,
    scene: Option<Scene>,
    verdict: Verdict,
    /// The count of ticks at the last digest that matched.
    agreed: u64,
}

impl Playback {
    pub fn new(threads: usize) -> Playback {
        Playback { threads, ..Playback::default() }
    }

    /// For another recording. It keeps only the level that it has loaded.
    pub fn rewind(&mut self) {
        *self = Playback { arena: self.arena.take(), ..Playback::new(self.threads) };
    }

    pub fn ticks(&self) -> u64 {
        self.verdict.ticks
    }

    pub fn verdict(&mut self) -> Result<Verdict> {
        let hash = self.scene()?.simulation.digest().to_string();
        Ok(Verdict { hash, ..self.verdict.clone() })
    }

    /// Prints every actor.
    pub fn inspect(&mut self, out: impl Write) -> Result<()> {
        self.scene()?.console(out).run(World::Inspect { who: None })
    }

    /// `events` gets what happens, one JSON object a line.
    pub fn play(&mut self, entry: Entry, events: Option<&mut dyn Write>) -> Result<()> {
        match entry {
            Entry::Preface { release, defaults: theirs } => {
                let release: String = release.chars().take(40).collect();
                let why = "has other default content than this program. Use the build that made it";
                ensure!(theirs == defaults(), "it was made by release {release:?}, which {why}");
                self.release = Some(release);
            }
            Entry::File(bytes) => _ = self.files.insert(blake3::hash(&bytes).into(), bytes.into()),
            Entry::Stage(stage) => self.begin(stage)?,
            Entry::Join { actor, experience } => {
                let scene = self.scene()?;
                let added = scene.simulation.add_player().ok();
                added.inspect(|it| scene.simulation.set_experience(*it, experience));
                added.inspect(|it| scene.roll.add(*it));
                ensure!(added == actor, self.parting("a player has another id"));
            }
            Entry::Leave(actor) => {
                let scene = self.scene()?;
                scene.simulation.remove(actor);
                scene.roll.remove(actor);
            }
            Entry::Names(names) => self.scene()?.players = names.into_iter().collect(),
            Entry::Order(text) => {
                let order = Order::read(&text).ok().flatten();
                let order = order.context("it holds a console line that cannot be read")?;
                // One that failed then fails now, after the same part of its work.
                self.scene()?.console(events.unwrap_or(&mut io::sink())).run(order.line).ok();
            }
            Entry::Tick(commands) => {
                self.scene()?.tick(&commands, events)?;
                self.verdict.ticks += 1;
            }
            Entry::Check(recorded) => {
                let (ours, recorded) = (self.scene()?.simulation.digest(), Digest(recorded));
                ensure!(ours == recorded, self.parting(&format!("{ours} is not {recorded}")));
                (self.verdict.checks, self.agreed) = (self.verdict.checks + 1, self.verdict.ticks);
            }
            Entry::Reload(stage) => {
                let arena = self.arena_for(&stage)?;
                let simulation = &mut self.scene()?.simulation;
                ensure!(simulation.arena().has_places_of(&arena), "it reloads as no server does");
                simulation.adopt(arena);
            }
            Entry::Shelter(actor, is_sheltered) => {
                self.scene()?.simulation.shelter(actor, is_sheltered)
            }
            Entry::End => self.verdict.complete = true,
        }
        Ok(())
    }

    fn parting(&self, how: &str) -> String {
        format!(
            "the replay parts from the recording between ticks {} and {}: {how}. It was made by release {:?}. Use the same build, on the same kind of processor",
            self.agreed,
            self.verdict.ticks,
            self.release.as_deref().unwrap_or_default()
        )
    }

    fn scene(&mut self) -> Result<&mut Scene> {
        self.scene.as_mut().context("it lacks the start of a level")
    }

    fn arena_for(&mut self, stage: &Stage) -> Result<Arc<Arena>> {
        let is_sound = self.release.is_some()
            && stage.monsters <= Some(Setup::MAX_MONSTERS)
            && (0.0..=1e6).contains(&stage.damage_to_humans);
        ensure!(is_sound, "it starts a level as no server does");
        let is_same = |(it, _): &(Stage, _)| {
            (&it.level, &it.changes, it.friendly_fire, it.damage_to_humans)
                == (&stage.level, &stage.changes, stage.friendly_fire, stage.damage_to_humans)
        };
        let arena = match self.arena.clone().filter(is_same) {
            Some((_, arena)) => arena,
            None => self.load(stage).context("its content cannot be used")?,
        };
        self.arena = Some((stage.clone(), arena.clone()));
        Ok(arena)
    }

    fn begin(&mut self, stage: Stage) -> Result<()> {
        let arena = self.arena_for(&stage)?;
        let setup = Setup { monsters: stage.monsters, seed: stage.seed, threads: self.threads };
        let (simulation, (roll, names, players)) =
            (start_simulation(arena, &setup), Default::default());
        self.scene = Some(Scene { simulation, roll, names, players });
        self.verdict.level = stage.level;
        Ok(())
    }

    fn load(&self, stage: &Stage) -> Result<Arc<Arena>> {
        let mut files: BTreeMap<String, Bytes> =
            Files::embedded().iter().map(|(path, bytes)| (path.into(), bytes.clone())).collect();
        for (path, hash) in &stage.changes {
            files.remove(path);
            let Some(hash) = hash else { continue };
            let bytes = self.files.get(hash).ok_or_else(|| anyhow!("{path:?} is missing"))?;
            files.insert(path.clone(), bytes.clone());
        }
        let size: usize = files.values().map(Bytes::len).sum();
        ensure!(size <= Files::MAX_BYTES, "it is over {} MB", Files::MAX_BYTES >> 20);
        let files: Files = files.into_iter().collect();
        Manifest::of(&files).check()?;
        let mut content = Content::load(files)?;
        content.rules.friendly_fire = stage.friendly_fire;
        content.rules.damage_to_humans = stage.damage_to_humans;
        let level = Level::from_content(&content, &stage.level)?;
        Ok(Arena::new(content.into(), level.into())?.into())
    }
}

impl Scene {
    fn console<W: Write>(&mut self, out: W) -> Console<'_, W> {
        Console::new(&mut self.simulation, &mut self.names, self.players.clone(), out)
    }

    fn tick(&mut self, commands: &[u8], events: Option<&mut dyn Write>) -> Result<()> {
        let commands = self.roll.decode(commands, self.simulation.now()).ok();
        for (player, command) in commands.context("it holds commands that cannot be read")? {
            self.simulation.command(player, command);
        }
        self.simulation.tick();
        match events {
            Some(out) => self.console(out).print_events()?,
            None => drop(self.simulation.take_events()),
        }
        Ok(())
    }
}
