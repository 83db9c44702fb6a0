//! The actors in a client's view. They sit in numbered slots, and a snapshot changes some of those.

use super::track::Track;

/// A place in one client's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u16);

impl Slot {
    pub const COUNT: usize = 1 << 15;

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub slot: Slot,
    /// `None` empties the slot.
    pub track: Option<Track>,
}

/// The track in each slot.
#[derive(Clone, Debug, Default)]
pub struct Table(Vec<Option<Track>>);

impl Table {
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&Track> {
        self.0.get(slot.index())?.as_ref()
    }

    /// Starts to fetch a slot.
    #[inline]
    pub fn warm(&self, slot: Slot) {
        self.0.get(slot.index()).into_iter().for_each(crate::cache::warm);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Track)> {
        let slots = self.0.iter().enumerate();
        slots.filter_map(|(index, track)| Some((Slot(index as u16), track.as_ref()?)))
    }

    pub fn apply(&mut self, changes: &[Change]) {
        changes.iter().for_each(|change| self.warm(change.slot));
        for change in changes {
            if self.0.len() <= change.slot.index() {
                self.0.resize(change.slot.index() + 1, None);
            }
            self.0[change.slot.index()] = change.track;
        }
    }
}
