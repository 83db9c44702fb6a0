//! The player's own character, run ahead of the server through the same code.

use std::collections::VecDeque;

use glam::{Vec2, Vec3};
use ravelin_shared::command::Command;
use ravelin_shared::content::Content;
use ravelin_shared::kit::{Deed, Kit};
use ravelin_shared::level::Level;
use ravelin_shared::movement::{self, Motion};
use ravelin_shared::protocol::commands::{CommandNumber, MAX_COMMANDS};
use ravelin_shared::protocol::snapshot::{Header, Own};
use ravelin_shared::standing::Cooldowns;

/// A prediction that is out by more than this, in metres, counts as a correction.
pub const CORRECTION_DISTANCE: f32 = 0.05;
/// An error halves on screen in this many ticks.
const FADE_HALF_LIFE: f32 = 5.0;
/// Commands that wait for the server. Any older were lost for good.
const MAX_PENDING: usize = 240;

#[derive(Clone, Copy, Debug)]
pub struct Player {
    /// The server's latest word.
    pub own: Own,
    /// These three are after every command so far.
    pub motion: Motion,
    pub kit: Kit,
    pub cooldowns: Cooldowns,
    /// Where to draw the feet: between ticks, and with errors still fading.
    pub position: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
struct State {
    motion: Motion,
    kit: Kit,
}

pub struct Prediction {
    own: Own,
    /// The number of the command before `pending[0]`, and what we took it to leave.
    done: (CommandNumber, State),
    /// Each with the state that it leaves.
    pending: VecDeque<(Command, State)>,
    /// They run on the server's ticks and not on commands, so they are no part of a state.
    cooldowns: Cooldowns,
    /// What the newest command moved it by.
    last_move: Vec3,
    error: Vec3,
}

impl State {
    fn of(own: &Own) -> State {
        State { motion: own.motion, kit: own.kit }
    }

    fn step(
        &mut self,
        command: &Command,
        own: &Own,
        content: &Content,
        level: &Level,
    ) -> Option<Deed> {
        let command = if own.is_alive() { *command } else { command.idle() };
        let character = &content[content.player];
        let deed = self.kit.step(&self.motion.allows(&command), content);
        let outside = (Vec2::ZERO, self.kit.boost(content).at(own.pace));
        movement::step(
            &mut self.motion,
            &command,
            outside,
            character,
            content,
            level.solids(own.open_doors),
        );
        deed
    }
}

fn cool(cooldowns: Cooldowns, command: &Command, own: &Own, content: &Content) -> Cooldowns {
    let caster = (&content[content.player], own.score.experience);
    cooldowns.after(command.buttons.when(own.is_alive()), caster, content)
}

impl Prediction {
    pub fn new(header: &Header) -> Prediction {
        let (done, pending) = ((header.last_command, State::of(&header.own)), VecDeque::new());
        Prediction {
            own: header.own,
            done,
            pending,
            cooldowns: header.own.cooldowns,
            last_move: Vec3::ZERO,
            error: Vec3::ZERO,
        }
    }

    fn state(&self) -> State {
        self.pending.back().map_or(self.done.1, |(_, state)| *state)
    }

    /// Runs the next command, and returns what it set off.
    pub fn run(&mut self, command: Command, content: &Content, level: &Level) -> Option<Deed> {
        let (mut state, before) = (self.state(), self.state().motion.position);
        let deed = state.step(&command, &self.own, content, level);
        self.last_move = state.motion.position - before;
        self.pending.push_back((command, state));
        self.cooldowns = cool(self.cooldowns, &command, &self.own, content);
        if self.pending.len() > MAX_PENDING {
            self.retire_one();
        }
        deed
    }

    fn retire_one(&mut self) -> Option<()> {
        self.done = (self.done.0.plus(1), self.pending.pop_front()?.1);
        Some(())
    }

    /// Takes the server's word, and returns how far that moves the character. A respawn is no error.
    pub fn reconcile(&mut self, header: &Header, content: &Content, level: &Level) -> f32 {
        while header.last_command.is_after(self.done.0) && self.retire_one().is_some() {}
        let (before, known) =
            (self.state().motion.position, std::mem::replace(&mut self.own, header.own));
        let commands = self.pending.iter().map(|(command, _)| command);
        self.cooldowns =
            commands.fold(self.own.cooldowns, |it, command| cool(it, command, &self.own, content));
        let (mut state, was_placed) = (State::of(&self.own), known.placings != self.own.placings);
        if state == self.done.1
            && (known.is_alive(), known.open_doors, known.pace)
                == (self.own.is_alive(), self.own.open_doors, self.own.pace)
            && !was_placed
        {
            return 0.0;
        }
        self.done.1 = state;
        for (command, after) in &mut self.pending {
            state.step(command, &self.own, content, level);
            *after = state;
        }
        if was_placed {
            (self.error, self.last_move) = (Vec3::ZERO, Vec3::ZERO);
            return 0.0;
        }
        self.error += before - state.motion.position;
        before.distance(state.motion.position)
    }

    pub fn fade(&mut self, ticks: f32) {
        self.error *= 0.5f32.powf(ticks / FADE_HALF_LIFE);
    }

    /// `share` is how much of the newest command's tick has passed.
    pub fn player(&self, share: f32) -> Player {
        let State { motion, kit } = self.state();
        let position = motion.position - self.last_move * (1.0 - share) + self.error;
        Player { own: self.own, motion, kit, cooldowns: self.cooldowns, position }
    }

    /// The newest commands that the server has not run, and the number of the first.
    pub fn unacknowledged(&self) -> (CommandNumber, Vec<Command>) {
        let skipped = self.pending.len().saturating_sub(MAX_COMMANDS);
        let commands = self.pending.range(skipped..).map(|(command, _)| *command);
        (self.done.0.plus(skipped + 1), commands.collect())
    }
}
