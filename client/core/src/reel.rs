//! Puts snapshots in order, and reads each as the drawn moment comes to it.
//!
//! Each follows on from the one before. Play goes on past one that is lacking, wrong only about the
//! actors that it told of. When it comes after all, those since are read again on top of it.

use std::collections::VecDeque;

use ravelin_shared::content::Content;
use ravelin_shared::protocol::Malformed;
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::{SNAPSHOT_INTERVAL, Snapshot, Unread};
use ravelin_shared::protocol::table::Table;
use ravelin_shared::time::Tick;

/// Snapshots that wait to be drawn. More means that the clock is far out.
const MAX_WAITING: usize = 32;

/// The view as of one snapshot.
#[derive(Clone)]
pub struct Frame {
    pub tick: Tick,
    pub table: Table,
}

/// One or more snapshots that are lacking.
struct Gap {
    before: Frame,
    /// Those that have been passed since, up to the next gap. There is at least one.
    after: Vec<Unread>,
}

pub struct Reel {
    /// As of the last snapshot that has been passed.
    pub frame: Frame,
    /// The first that waits, once it has been read.
    pub next: Option<Snapshot>,
    waiting: VecDeque<Unread>,
    /// Those that the server may yet fill.
    gaps: VecDeque<Gap>,
}

impl Reel {
    /// `tick` is that of the first snapshot to arrive. Others may have been sent before it.
    pub fn new(tick: Tick) -> Reel {
        let frame =
            Frame { tick: tick - Receipt::REACH - SNAPSHOT_INTERVAL, table: Table::default() };
        Reel { frame, next: None, waiting: VecDeque::new(), gaps: VecDeque::new() }
    }

    /// Says whether it will be used: it is neither too late nor here already.
    pub fn push(&mut self, snapshot: Unread) -> bool {
        let tick = snapshot.tick;
        let lacks =
            |gap: &Gap| tick.since(gap.before.tick) > 0 && gap.after[0].tick.since(tick) > 0;
        if let Some(place) = self.gaps.iter().position(lacks) {
            self.rewind_to(place);
        }
        let age = |tick: Tick| tick.since(self.frame.tick);
        let place = self.waiting.binary_search_by_key(&age(tick), |it| age(it.tick));
        let Some(place) = place.err().filter(|_| age(tick) > 0) else { return false };
        self.waiting.insert(place, snapshot);
        self.next.take_if(|_| place == 0);
        true
    }

    fn rewind_to(&mut self, gap: usize) {
        for Gap { before, after } in self.gaps.drain(gap..).rev() {
            after.into_iter().rev().for_each(|it| self.waiting.push_front(it));
            (self.frame, self.next) = (before, None);
        }
    }

    /// Passes the next snapshot, if it is due by `tick`. After a rewind, some come a second time.
    pub fn pass(&mut self, tick: Tick, content: &Content) -> Result<Option<Snapshot>, Malformed> {
        if let (None, Some(first)) = (&self.next, self.waiting.front()) {
            let next = first.read(&self.frame.table, content.rules.gravity)?;
            if !next.changes.iter().flat_map(|it| &it.track).all(|it| content.has(it.kind)) {
                return Err(Malformed);
            }
            self.next = Some(next);
        }
        let is_due =
            |it: &mut Snapshot| tick.has_reached(it.tick) || self.waiting.len() > MAX_WAITING;
        let Some(snapshot) = self.next.take_if(is_due) else { return Ok(None) };

        let is_given_up =
            |gap: &mut Gap| snapshot.tick.since(gap.after[0].tick) as u32 > Receipt::REACH.0;
        while self.gaps.pop_front_if(is_given_up).is_some() {}
        if snapshot.tick.since(self.frame.tick) as u32 > SNAPSHOT_INTERVAL.0 {
            self.gaps.push_back(Gap { before: self.frame.clone(), after: Vec::new() });
        }
        if let (Some(unread), Some(gap)) = (self.waiting.pop_front(), self.gaps.back_mut()) {
            gap.after.push(unread);
        }
        self.frame.table.apply(&snapshot.changes);
        self.frame.tick = snapshot.tick;
        Ok(Some(snapshot))
    }
}
