//! Picks out the slots of a view that are worth a look. Most actors in a view are far off, and
//! have kept to their tracks since the last snapshot.

use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::ledger::Slot;
use ravelin_shared::protocol::snapshot::{NEAR, SNAPSHOT_INTERVAL};
use ravelin_shared::time::Tick;

use super::atlas::{Range, Square, Stir};

/// Without a new track, an actor is looked at in every snapshot if it is within the first of these,
/// in every third within the second, and else in every sixth. At 40 m/s it takes that long to come
/// within the near range.
const BANDS: [Square; 2] = [Square::of(NEAR + 7.0), Square::of(NEAR + 13.0)];
const PERIODS: [u8; 3] = [1, 3, 6];
const EVERY_SNAPSHOT: u8 = 1 << Stir::RANGE_BITS;

/// An actor's index, over the [`Stir`] bits and the bit of the period that call for a look.
#[derive(Clone, Copy, Default)]
struct Watch(u32);

#[derive(Default)]
pub struct Watches {
    by_slot: Vec<Watch>,
    /// Counts snapshots, round the longest period.
    beat: u8,
    /// The last snapshot's tick, and the client's count of placings then.
    last: Option<(Tick, u8)>,
}

impl Watches {
    pub fn add(&mut self) {
        self.by_slot.push(Watch::default());
    }

    /// The slot is looked at in the next snapshot.
    pub fn alert(&mut self, slot: Slot) {
        self.by_slot[slot.index()].0 |= u32::from(EVERY_SNAPSHOT);
    }

    /// The slot has been looked at.
    #[inline]
    pub fn relax(&mut self, slot: Slot, actor: ActorId, distance: Square, is_seated: bool) {
        let band = u8::from(distance > BANDS[0]) + u8::from(distance > BANDS[1]);
        let calls =
            (Stir::in_range(Range::at(distance)).0 | EVERY_SNAPSHOT << band) * u8::from(is_seated);
        self.by_slot[slot.index()] = Watch((actor.index() as u32) << 8 | u32::from(calls));
    }

    /// In rising order. After a snapshot with no news, or a leap of the viewer, it is all in use.
    pub fn alerted(&mut self, stirs: &[Stir], tick: Tick, placings: u8) -> Vec<Slot> {
        let follows =
            self.last.replace((tick, placings)) == Some((tick - SNAPSHOT_INTERVAL, placings));
        self.beat = (self.beat + 1) % PERIODS[2];
        let due =
            (0..).zip(PERIODS).filter(|(_, period)| !follows || self.beat.is_multiple_of(*period));
        let pulse = due.fold(0, |pulse, (band, _)| pulse | EVERY_SNAPSHOT << band);

        let (mut slots, mut count) = (vec![Slot(0); self.by_slot.len()], 0);
        for (place, Watch(watch)) in self.by_slot.iter().enumerate() {
            slots[count] = Slot(place as u16);
            count += usize::from((stirs[*watch as usize >> 8].0 | pulse) & *watch as u8 != 0);
        }
        slots.truncate(count);
        slots
    }
}
