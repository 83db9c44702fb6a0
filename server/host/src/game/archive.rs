//! Tracks that have lately been replaced. A client that is a round trip behind has settled on one
//! of them, so the server keeps only its revision for each client, and finds the track here.

use std::num::NonZeroU16;

use ravelin_shared::protocol::track::Track;

/// About a second's worth at full load. A client that is further behind is told a track whole.
const CAPACITY: u32 = 1 << 16;
/// The most that one search looks through.
const MAX_DEPTH: usize = 32;

/// Tells one of an actor's tracks from the others. The lowest bit says whether it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(NonZeroU16);

impl Revision {
    pub const FIRST: Revision = Revision(NonZeroU16::new(2).unwrap());

    pub fn after(last: Option<Revision>, is_moving: bool) -> Revision {
        let count = last.and_then(|last| (last.0 | 1).checked_add(1)).unwrap_or(Revision::FIRST.0);
        Revision(count | u16::from(is_moving))
    }

    #[inline]
    pub fn is_moving(self) -> bool {
        self.0.get() & 1 == 1
    }
}

#[derive(Clone, Copy)]
pub struct Edition {
    pub track: Track,
    pub revision: Revision,
}

/// Where the archive has the last of one actor's tracks. It counts all that were ever shelved.
#[derive(Clone, Copy, Default)]
pub struct Shelf(Option<std::num::NonZeroU64>);

/// A ring, in which each entry leads to the same actor's one before.
#[derive(Default)]
pub struct Archive {
    ring: Vec<(Edition, Shelf)>,
    count: u64,
}

impl Archive {
    #[inline]
    pub fn shelve(&mut self, edition: Edition, shelf: &mut Shelf) {
        match self.ring.get_mut((self.count % u64::from(CAPACITY)) as usize) {
            Some(entry) => *entry = (edition, *shelf),
            None => self.ring.push((edition, *shelf)),
        }
        self.count += 1;
        *shelf = Shelf(self.count.try_into().ok());
    }

    pub fn find(&self, shelf: Shelf, revision: Revision) -> Option<&Edition> {
        let entry = |shelf: Shelf| {
            let place = shelf.0?.get() - 1;
            let is_kept = self.count - place <= u64::from(CAPACITY);
            is_kept.then(|| &self.ring[(place % u64::from(CAPACITY)) as usize])
        };
        let entries = std::iter::successors(entry(shelf), |(_, before)| entry(*before));
        entries.take(MAX_DEPTH).map(|(edition, _)| edition).find(|it| it.revision == revision)
    }
}
