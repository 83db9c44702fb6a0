//! Which snapshots have reached a client in time to be used.

use super::Malformed;
use super::bits::{BitReader, BitSink};
use super::snapshot::SNAPSHOT_INTERVAL;
use crate::time::{Tick, Ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub newest: Tick,
    /// Bit 0 is the snapshot before the newest.
    pub earlier: u32,
}

impl Receipt {
    /// How far back it can vouch for a snapshot. Any older one counts as lost.
    pub const REACH: Ticks = Ticks(u32::BITS * SNAPSHOT_INTERVAL.0);

    pub fn of_only(newest: Tick) -> Receipt {
        Receipt { newest, earlier: 0 }
    }

    /// With one more snapshot.
    pub fn and(self, tick: Tick) -> Receipt {
        let gap = (tick.since(self.newest).unsigned_abs() / SNAPSHOT_INTERVAL.0).saturating_sub(1);
        if self.newest.has_reached(tick) {
            let late = u32::from(tick != self.newest).unbounded_shl(gap);
            return Receipt { earlier: self.earlier | late, ..self };
        }
        Receipt { newest: tick, earlier: (self.earlier << 1 | 1).unbounded_shl(gap) }
    }

    pub fn includes(&self, tick: Tick) -> bool {
        let age = self.newest.since(tick) as u32 / SNAPSHOT_INTERVAL.0;
        (u64::from(self.earlier) << 1 | 1).unbounded_shr(age) & 1 == 1
    }

    pub(super) fn write(&self, writer: &mut impl BitSink) {
        writer.bits(self.newest.0, 32);
        writer.optional(Some(self.earlier).filter(|it| *it != u32::MAX), 32);
    }

    pub(super) fn read(reader: &mut BitReader) -> Result<Receipt, Malformed> {
        let newest = Tick(reader.bits(32)?);
        Ok(Receipt { newest, earlier: reader.optional(32)?.unwrap_or(u32::MAX) })
    }
}
