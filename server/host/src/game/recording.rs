//! Every way in which a host changes its simulation. Commands and console lines are recorded before
//! they run, so that a replay runs into any crash that they cause.

use std::sync::Arc;

use anyhow::Result;
use ravelin_shared::command::Command;
use ravelin_shared::ids::ActorId;
use ravelin_shared::time::Ticks;
use ravelin_simulation::Arena;

use super::Game;
use crate::console::{Console, Order};
use crate::replay::{Entry, Note, Recorder};

/// A digest takes a pass over all actors.
const CHECK_PERIOD: Ticks = Ticks(120);

impl Game {
    /// Only before the level's first tick, player or console line.
    pub fn record(&mut self, recorder: Recorder) {
        self.recorder = recorder;
        self.record_stage();
    }

    pub(super) fn record_stage(&mut self) {
        self.recorder.note(|| Note::Stage(self.simulation.arena().clone(), self.setup.clone()));
        self.record_check();
    }

    pub(super) fn record_check(&mut self) {
        self.recorder.note(|| Note::Check(self.simulation.digest()));
    }

    pub(super) fn record_names(&mut self) {
        if self.recorder.is_on() {
            let names = self.names_of_players();
            self.recorder.note(|| Note::Plain(Entry::Names(names)));
        }
    }

    pub(super) fn close_recording(&mut self) {
        if self.recorder.is_on() {
            let (ticks, digest) = (self.census.tick, self.simulation.digest());
            tracing::info!("The recording ends after {ticks} ticks, with the state hash {digest}");
        }
        self.record_check();
        self.recorder.note(|| Note::Plain(Entry::End));
        self.recorder.close();
    }

    /// `None` if the level has no room.
    pub(super) fn add_character(&mut self, experience: u32) -> Option<ActorId> {
        let actor = self.simulation.add_player().ok();
        self.recorder.note(|| Note::Plain(Entry::Join { actor, experience }));
        actor.inspect(|actor| self.simulation.set_experience(*actor, experience))
    }

    pub(super) fn remove_character(&mut self, actor: ActorId) {
        self.recorder.note(|| Note::Plain(Entry::Leave(actor)));
        self.simulation.remove(actor);
    }

    pub(super) fn adopt(&mut self, arena: Arc<Arena>) {
        self.recorder.note(|| Note::Reload(arena.clone(), self.setup.clone()));
        self.simulation.adopt(arena);
        self.record_check();
    }

    pub(super) fn shelter(&mut self, actor: ActorId, is_sheltered: bool) {
        self.recorder.note(|| Note::Plain(Entry::Shelter(actor, is_sheltered)));
        self.simulation.shelter(actor, is_sheltered);
    }

    pub(super) fn simulate(&mut self, commands: Vec<(ActorId, Command)>) {
        commands.iter().for_each(|(player, command)| self.simulation.command(*player, *command));
        self.recorder.note(|| Note::Tick(self.simulation.now(), commands));
        self.simulation.tick();
        if self.simulation.now().is_turn_of(0, CHECK_PERIOD) {
            self.record_check();
            self.record_names();
        }
    }

    /// Runs a console line between two ticks, and returns the events that come of it at once.
    pub fn obey(&mut self, Order { line, text }: Order) -> Result<String> {
        self.record_names();
        self.recorder.note(|| Note::Plain(Entry::Order(text)));
        let players = self.names_of_players().into_iter().collect();
        let mut console = Console::new(&mut self.simulation, &mut self.names, players, Vec::new());
        let outcome = console.run(line);
        let (out, events) = console.finish();
        self.take_note(&events);
        outcome.map(|()| String::from_utf8_lossy(&out).into())
    }

    fn names_of_players(&self) -> Vec<(ActorId, String)> {
        self.clients.values().map(|it| (it.member.actor, it.member.who.name.clone())).collect()
    }
}
