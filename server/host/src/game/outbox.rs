//! Keeps a client's snapshots until they have arrived, and sends again those that may not have.
//!
//! Repeats are the same bytes, so they cost no work. They share one allowance with new snapshots,
//! so neither loss nor a false receipt makes the server send more than that.

use std::collections::VecDeque;

use ravelin_shared::protocol::MAX_MESSAGE_BYTES;
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::SNAPSHOT_INTERVAL;
use ravelin_shared::time::{Tick, Ticks};

/// In bytes: what each snapshot earns, which comes to 26 kB/s, and what IP, UDP and netcode add to one.
const ALLOWANCE: isize = 1300;
const OVERHEAD: isize = 48;
/// A second's allowance can be saved up, and half of that borrowed for what is known to be lost.
const MAX_CREDIT: isize = 20 * ALLOWANCE;
const MAX_DEBT: isize = 10 * ALLOWANCE;
/// Spare copies leave this much for what is known to be lost.
const RESERVE: isize = 2 * ALLOWANCE;
/// A snapshot is shorter by this part of a debt, down to half its size.
const INSTALMENTS: isize = 8;

/// For this long after a loss, everything is sent twice if the allowance covers that. The copy of a
/// lost snapshot then comes before it is to be drawn, and not a round trip later.
const CAUTION: Ticks = Ticks::from_seconds(10.0);
/// A client that has confirmed nothing for this long is cut off, and gets no spare copies.
const SILENCE: Ticks = Ticks::from_seconds(0.8);
/// A snapshot counts as lost once one that was sent this much later has arrived.
const OVERTAKEN: Ticks = Ticks(2 * SNAPSHOT_INTERVAL.0);

struct Sent {
    tick: Tick,
    message: Vec<u8>,
    /// The snapshot with which it last went, spare copies aside.
    last_sent: Tick,
}

#[derive(Default)]
pub struct Outbox {
    /// Those that no receipt has vouched for, oldest first.
    unsure: VecDeque<Sent>,
    receipt: Option<Receipt>,
    last_lost: Option<Tick>,
    /// In bytes.
    credit: isize,
}

impl Outbox {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        if self.receipt.is_none_or(|known| receipt.newest.has_reached(known.newest)) {
            self.receipt = Some(receipt);
        }
    }

    /// Forgets what has arrived. Returns false, and forgets the rest too, if that is too old to be
    /// sent again, or if what is lost comes to more than `max_bytes`.
    pub fn settle(&mut self, now: Tick, max_bytes: usize) -> bool {
        self.credit = (self.credit + ALLOWANCE).min(MAX_CREDIT);
        let receipt = self.receipt;
        self.unsure.retain(|it| !receipt.is_some_and(|receipt| receipt.includes(it.tick)));
        let lost = self.unsure.iter().filter(|it| it.is_lost(receipt));
        let lost_bytes: usize = lost.map(|it| it.message.len()).sum();
        if lost_bytes > 0 {
            self.last_lost = Some(now);
        }
        let is_old = |it: &Sent| now.has_reached(it.tick + Receipt::REACH);
        let gives_up = lost_bytes > max_bytes || self.unsure.front().is_some_and(is_old);
        if gives_up {
            self.unsure.clear();
        }
        !gives_up
    }

    /// What goes again with the snapshot of `now`.
    pub fn repeat(&mut self, now: Tick, send: &mut impl FnMut(Vec<u8>)) {
        let is_cautious = self.last_lost.is_some_and(|at| !now.has_reached(at + CAUTION))
            && self.receipt.is_some_and(|it| !now.has_reached(it.newest + SILENCE));
        for sent in &mut self.unsure {
            let left = self.credit - cost_of(&sent.message);
            if sent.is_lost(self.receipt) && left >= -MAX_DEBT {
                sent.last_sent = now;
            } else if !(is_cautious && sent.last_sent + SNAPSHOT_INTERVAL == now && left >= RESERVE)
            {
                continue;
            }
            self.credit = left;
            send(sent.message.clone());
        }
    }

    /// The most bytes that a new snapshot may take.
    pub fn room(&self) -> usize {
        let instalment = self.credit.min(0).unsigned_abs() / INSTALMENTS.unsigned_abs();
        MAX_MESSAGE_BYTES - instalment.min(MAX_MESSAGE_BYTES / 2)
    }

    pub fn keep(&mut self, tick: Tick, message: &[u8]) {
        self.credit -= cost_of(message);
        self.unsure.push_back(Sent { tick, message: message.into(), last_sent: tick });
    }
}

impl Sent {
    fn is_lost(&self, receipt: Option<Receipt>) -> bool {
        receipt.is_some_and(|it| it.newest.has_reached(self.last_sent + OVERTAKEN))
    }
}

fn cost_of(message: &[u8]) -> isize {
    message.len() as isize + OVERHEAD
}
