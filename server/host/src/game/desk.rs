//! The news for one snapshot, while it is gathered and sorted.

use ravelin_shared::protocol::snapshot::Parcel;
use ravelin_shared::protocol::table::Slot;

use super::atlas::{Brief, Point, Range, Square};

/// What the client has in a slot, once all that was sent has arrived.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Empty,
    /// Something that has gone.
    Vacated,
    InStep,
    /// The track that the other range had at the last snapshot, for which there is no parcel.
    Turned,
    /// The track that this range had at the last snapshot, which differs too much for a parcel.
    Outrun,
    /// An older track of the actor.
    Behind,
    /// Anything.
    Unknown,
}

/// How long some news has had no room.
#[derive(Clone, Copy, Default)]
pub struct Wait {
    pub snapshots: u8,
    /// How much its actor's velocity has changed in that time, in [`Brief::SWERVE_STEP`]s.
    pub swerve: u8,
}

#[derive(Clone, Copy)]
pub struct News {
    pub slot: Slot,
    pub range: Range,
    /// Only `InStep` has a parcel.
    pub state: State,
    pub wait: Wait,
    pub parcel: Parcel,
}

impl News {
    /// Roughly what it takes to tell all about an actor.
    pub const WHOLE_BITS: usize = 105;

    /// It only says that a near actor's track still holds, so leaving it out does no harm.
    #[inline(always)]
    pub fn is_confirmation(&self) -> bool {
        self.parcel == Parcel::SAME
    }

    /// Roughly how many bits it takes, with its slot's number.
    #[inline(always)]
    pub fn bits(&self) -> usize {
        const BY_STATE: [u8; 7] = [4, 4, 0, 48, 64, 40, News::WHOLE_BITS as u8];
        4 + self.parcel.bits() as usize + usize::from(BY_STATE[self.state as usize])
    }
}

/// Room to work in, which is still in the cache from the client before.
#[derive(Default)]
pub struct Desk {
    pub viewer: Point,
    /// By slot, as is the next.
    pub briefs: Vec<Brief>,
    pub calls: Vec<u8>,
    /// In rising order of slot.
    pub news: Vec<News>,
    /// What does not go in this snapshot.
    pub rest: Vec<News>,
    /// Each of these holds nothing from one step to the next.
    pub places: Vec<u32>,
    pub nearest: Vec<(Square, u32)>,
    pub ranks: Vec<u8>,
}

/// Replaces a list with the items that come with `true`. It has no branch on that, for when the
/// processor could not foresee it. There must be no more than `most` items in all.
#[inline(always)]
pub fn pick<T: Copy + Default>(
    list: &mut Vec<T>,
    most: usize,
    items: impl Iterator<Item = (T, bool)>,
) {
    list.resize(most, T::default());
    let room = &mut list[..];
    let count = items.fold(0, |count, (item, is_picked)| {
        room[count] = item;
        count + usize::from(is_picked)
    });
    list.truncate(count);
}
