//! A client's commands on their way into the simulation: each runs once, and in order.
//!
//! Every 60th of a second earns the right to run one. A client that was held up can catch up on what
//! it has earned, and one with a fast clock gains nothing. It goes by the time and not by the ticks,
//! so that on an overloaded server players still move as they predict.

use std::collections::VecDeque;
use std::time::Duration;

use ravelin_shared::command::Command;
use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::time::{TICK, Ticks};

/// A thousandth over one, for honest clocks that run a little fast.
const CREDIT_PER_TICK: f32 = 1.001;
const MAX_CREDIT: f32 = 30.0;
/// A backlog up to this long is jitter. Past it, commands run faster, or are dropped if unearned.
const SHORT: usize = 10;
const MAX_PER_TICK: usize = 4;
/// After this long with no command the server fills in idle ones, so that nobody hangs in the air.
const PATIENCE: Ticks = Ticks::from_seconds(0.25);
/// A backlog that never ran dry in this long is only delay.
const WATCH: Ticks = Ticks(30);
/// So much of it is kept against jitter.
const SPARE: usize = 2;

pub struct Queue {
    waiting: VecDeque<(CommandNumber, Command)>,
    last: (CommandNumber, Command),
    credit: f32,
    silence: Ticks,
    /// How long the backlog has been watched, and the shortest that it was.
    watched: (Ticks, usize),
}

impl Default for Queue {
    fn default() -> Queue {
        let (waiting, last, silence, watched) = Default::default();
        Queue { waiting, last, credit: SHORT as f32, silence, watched }
    }
}

impl Queue {
    pub fn last_run(&self) -> CommandNumber {
        self.last.0
    }

    pub fn accept(&mut self, first: CommandNumber, commands: Vec<Command>) {
        let newest = self.waiting.back().unwrap_or(&self.last).0;
        let numbered =
            commands.into_iter().enumerate().map(|(index, command)| (first.plus(index), command));
        self.waiting.extend(numbered.filter(|(number, _)| number.is_after(newest)));
        self.shed(self.waiting.len().saturating_sub(self.credit as usize + SHORT));
    }

    /// Drops commands that have not been earned. The oldest that press and release nothing go first,
    /// so that a tap survives.
    fn shed(&mut self, mut count: usize) {
        if count == 0 {
            return;
        }
        let (mut before, newest) = (self.last.1.buttons, self.waiting.back().map(|it| it.0));
        self.waiting.retain(|(number, command)| {
            let is_same = std::mem::replace(&mut before, command.buttons) == command.buttons;
            // Without the newest, its repeat would be taken for another.
            let goes = count > 0 && is_same && command.select.is_none() && Some(*number) != newest;
            count -= usize::from(goes);
            !goes
        });
        self.waiting.drain(..count);
    }

    /// Hands over this tick's commands. `passed` is the time since the last tick.
    pub fn release(&mut self, passed: Duration, mut run: impl FnMut(Command)) {
        let earned = passed.div_duration_f32(TICK) * CREDIT_PER_TICK;
        self.credit = (self.credit + earned).min(MAX_CREDIT);
        self.silence =
            Ticks(if self.waiting.is_empty() { self.silence.0.saturating_add(1) } else { 0 });
        if self.silence > PATIENCE {
            self.credit -= 1.0;
            return run(self.last.1.idle());
        }
        let count = self.share().min(self.credit as usize).min(self.waiting.len());
        self.credit -= count as f32;
        for next in self.waiting.drain(..count) {
            self.last = next;
            run(next.1);
        }
    }

    /// How many commands should run now.
    fn share(&mut self) -> usize {
        let (watched, shortest) =
            (Ticks(self.watched.0.0 + 1), self.watched.1.min(self.waiting.len()));
        self.watched = if watched < WATCH { (watched, shortest) } else { (Ticks(0), usize::MAX) };
        // After an outage there is no credit to work such a backlog off, and it would stay as lag.
        if watched == WATCH {
            let extra = (self.credit as usize).saturating_sub(1);
            self.shed(shortest.saturating_sub(extra + SPARE));
        }
        match shortest {
            _ if self.waiting.len() > SHORT => MAX_PER_TICK,
            3.. if watched == WATCH => (shortest - 1).min(MAX_PER_TICK),
            _ => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::angle::Yaw;
    use ravelin_shared::command::Buttons;

    use super::*;

    /// Commands `from..=to`, each with its number as its yaw.
    fn send(queue: &mut Queue, from: u16, to: u16) {
        let command =
            |number| Command { yaw: Yaw(number), buttons: Buttons::FIRE, ..Command::default() };
        queue.accept(CommandNumber(from.into()), (from..=to).map(command).collect());
    }

    /// The numbers of the commands that run, with `None` for an idle one.
    fn run(queue: &mut Queue, ticks: usize) -> Vec<Option<u16>> {
        let mut ran = Vec::new();
        for _ in 0..ticks {
            queue.release(TICK, |command| {
                ran.push(command.buttons.has(Buttons::FIRE).then_some(command.yaw.0))
            });
        }
        ran
    }

    #[test]
    fn repeated_and_late_commands_run_once_and_in_order() {
        let mut queue = Queue::default();
        send(&mut queue, 1, 2);
        send(&mut queue, 1, 4);
        let early = run(&mut queue, 3);
        send(&mut queue, 1, 3);
        send(&mut queue, 2, 5);

        assert_eq!([early, run(&mut queue, 5)].concat(), [1, 2, 3, 4, 5].map(Some));
        assert_eq!(queue.last_run(), CommandNumber(5));
    }

    #[test]
    fn a_fast_clock_buys_no_more_than_a_head_start() {
        let (mut queue, mut ran) = (Queue::default(), 0);
        for tick in 0..600 {
            send(&mut queue, tick * 3 + 1, tick * 3 + 3);
            ran += run(&mut queue, 1).len();
        }
        assert!((600..=600 + SHORT).contains(&ran), "{ran}");
    }

    #[test]
    fn a_client_that_was_held_up_loses_nothing_and_catches_up() {
        let mut queue = Queue::default();
        let mut ran = run(&mut queue, 14);
        for tick in 15..200 {
            let unacknowledged = queue.last_run().0 as u16 + 1;
            send(&mut queue, unacknowledged, tick);
            ran.extend(run(&mut queue, 1));
        }
        assert!(ran.len() >= 198);
        assert!(ran.iter().copied().eq((1..=ran.len() as u16).map(Some)));
    }

    #[test]
    fn a_server_at_half_its_pace_still_runs_every_command() {
        let (mut queue, mut ran) = (Queue::default(), 0);
        for tick in 0..300 {
            send(&mut queue, tick * 2 + 1, tick * 2 + 2);
            queue.release(TICK * 2, |_| ran += 1);
        }
        assert!(ran == queue.last_run().0 && ran >= 600 - SHORT as u32, "{ran}");
    }

    #[test]
    fn an_outage_leaves_no_lag_behind() {
        let mut queue = Queue::default();
        run(&mut queue, 300);
        for tick in 300..390 {
            send(&mut queue, tick - 47, tick);
            run(&mut queue, 1);
        }
        assert!(queue.last_run().0 >= 389 - SPARE as u32, "{:?}", queue.last_run());
    }

    #[test]
    fn numbers_go_on_past_their_wrap() {
        let (mut queue, mut ran) = (Queue::default(), Vec::new());
        for (first, count) in [(u32::MAX / 2, 1), (u32::MAX - 3, 3), (u32::MAX - 3, 6)] {
            queue.accept(CommandNumber(first), vec![Command::default(); count]);
            ran.extend(run(&mut queue, 4));
        }

        assert_eq!((ran.len(), queue.last_run()), (7, CommandNumber(1)));
    }

    #[test]
    fn silence_is_filled_after_a_quarter_of_a_second() {
        let mut queue = Queue::default();
        assert_eq!(run(&mut queue, 15), []);
        assert_eq!(run(&mut queue, 2), [None, None]);
    }
}
