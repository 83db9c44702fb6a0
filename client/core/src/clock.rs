//! The moment at which everyone else is drawn. It runs smoothly, a little behind the snapshots.

use ravelin_shared::time::{Moment, Tick};

/// In ticks, as is everything here. Two snapshots, so that one can be lost.
const MIN_DELAY: f64 = 6.0;
const MAX_DELAY: f64 = 18.0;
/// The clock runs at most this much fast or slow.
const MAX_SLEW: f64 = 0.05;
/// An error past this is a stall or a new route, and is not worth easing out.
const JUMP: f64 = 20.0;
/// With no news, the world freezes this long after the newest snapshot.
const MAX_GUESS: f64 = 20.0;

pub struct DrawClock {
    newest: Tick,
    /// The tick of a snapshot that would arrive just now, after `newest`.
    arriving: f64,
    /// How far arrivals usually are from that.
    spread: f64,
    /// After `newest`, so usually negative.
    drawn: f64,
}

impl DrawClock {
    pub fn new(newest: Tick) -> DrawClock {
        DrawClock { newest, arriving: 0.0, spread: 0.0, drawn: -MIN_DELAY }
    }

    pub fn advance(&mut self, ticks: f64) {
        self.arriving += ticks;
        let delay = (4.0 + 3.0 * self.spread).clamp(MIN_DELAY, MAX_DELAY);
        let error = self.arriving - delay - (self.drawn + ticks);
        let slew = (error * 0.05).clamp(-MAX_SLEW, MAX_SLEW) * ticks;
        self.drawn += ticks + if error.abs() > JUMP { error } else { slew };
    }

    /// Notes the newest of the snapshots that have just arrived.
    pub fn hear(&mut self, tick: Tick) {
        let shift = f64::from(tick.since(self.newest));
        (self.newest, self.drawn) = (tick, self.drawn - shift);
        let lateness = self.arriving - shift;
        if lateness.abs() > JUMP {
            self.arriving = 0.0;
        } else {
            self.arriving = lateness * 0.95;
            self.spread += (lateness.abs() - self.spread) * 0.05;
        }
    }

    pub fn moment(&self) -> Moment {
        Moment::after(self.newest, self.drawn.min(MAX_GUESS))
    }
}
