//! Who is in one client's view, and which of them it needs news of.
//!
//! Nearly every slot is in step: the client has been sent the actor's track as of the last snapshot,
//! so the shared parcel is all that it needs. For such a slot only four bytes are ever read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use ravelin_shared::cache;
use ravelin_shared::protocol::snapshot::{Own, Parcel, SnapshotWriter};
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::{Tick, Ticks};

use super::atlas::{Brief, Point, Range, Square, stir};
use super::vista::Vista;

/// Nothing on foot crosses the view's margin in this time. Between scans, only arrivals are looked for.
const SCAN_PERIOD: Ticks = Ticks(6);

/// What the client has in a slot, unless a snapshot is lost.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Empty,
    /// Something that has gone.
    Vacated,
    InStep,
    /// The track that this range had at the last snapshot, for which there is no parcel.
    Turned(Range),
    /// An older track of the actor.
    Behind,
    /// Anything.
    Unknown,
}

/// An actor's index, over the bits of its stir that call for a look at the slot.
#[derive(Clone, Copy, Default)]
struct Watch(u32);

impl Watch {
    /// No stir has it.
    const ALWAYS: u8 = 1 << 3;

    fn of(index: usize, range: Range) -> Watch {
        Watch((index as u32) << 8 | u32::from(stir::parcel(range) | stir::BORN))
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize >> 8
    }

    #[inline(always)]
    fn range(self) -> Range {
        if self.0 as u8 & stir::parcel(Range::Near) != 0 { Range::Near } else { Range::Far }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// When the client was last told all about the slot, which makes any earlier loss harmless.
    restated: Tick,
    pub state: State,
    /// How many snapshots have had no room for its news.
    pub waited: u8,
    /// How much its velocity has changed in that time.
    pub swerve: u8,
    /// What is due has been sent once already.
    is_echo: bool,
}

#[derive(Clone, Copy)]
pub struct News {
    pub slot: Slot,
    /// `InStep` has a parcel. Any other takes a look at the entry.
    pub state: State,
    pub parcel: Parcel,
}

impl News {
    /// It only says that a near actor's track still holds, so its loss does no harm.
    #[inline(always)]
    pub fn is_confirmation(&self) -> bool {
        self.parcel == Parcel::SAME
    }
}

/// Room to work in, which is still in the cache from the client before.
#[derive(Default)]
pub struct Desk {
    /// By slot, as is the next.
    briefs: Vec<Brief>,
    calls: Vec<u8>,
    /// The places in the news for which no parcel will do.
    odd: Vec<u32>,
    pub news: Vec<News>,
    /// What does not go in this snapshot.
    pub rest: Vec<News>,
}

#[derive(Default)]
pub struct Interest {
    viewer: Point,
    /// By slot, as are the next two.
    watches: Vec<Watch>,
    entries: Vec<Entry>,
    /// What the client has of those that are behind.
    bases: Vec<Option<Track>>,
    /// Low slots go first, since gaps between slots cost bits and time.
    free: BinaryHeap<Reverse<Slot>>,
    /// By actor index: whether a slot has it.
    seated: FixedBitSet,
    /// The client's count of placings at the last scan.
    placings: Option<u8>,
}

impl Interest {
    pub fn warm(&self) {
        cache::warm(&self.watches[..]);
    }

    /// Everything worth telling, in rising order of slot. Each must then be written or passed over.
    pub fn gather(&mut self, vista: &Vista, own: &Own, desk: &mut Desk) {
        self.viewer = Point::of(own.motion.position);
        self.seat_newcomers(vista, own);
        let Desk { briefs, calls, odd, news, .. } = desk;
        briefs.clear();
        briefs.extend(self.watches.iter().map(|watch| vista.atlas.briefs[watch.index()]));
        calls.clear();
        calls.resize(briefs.len().next_multiple_of(64), 0);
        note_calls(&self.watches, briefs, self.viewer, calls);

        news.clear();
        odd.clear();
        for (run, first) in calls.as_chunks::<64>().0.iter().zip((0..).step_by(64)) {
            let mut called = nonzero(run);
            while called != 0 {
                let place = first + called.trailing_zeros() as usize;
                called &= called - 1;
                let (slot, watch) = (Slot(place as u16), self.watches[place]);
                let parcel = vista.parcel(watch.index(), watch.range());
                let is_plain = calls[place] & (stir::BORN | Watch::ALWAYS) == 0;
                let parcel = std::hint::select_unpredictable(is_plain, parcel, Parcel::default());
                news.push(News { slot, state: State::InStep, parcel });
            }
        }
        let mut count = 0;
        odd.resize(news.len(), 0);
        for (place, it) in news.iter().enumerate() {
            odd[count] = place as u32;
            count += usize::from(it.parcel.bits() == 0);
        }
        for place in &odd[..count] {
            cache::warm(&self.entries[news[*place as usize].slot.index()]);
        }
        for place in &odd[..count] {
            let it = &mut news[*place as usize];
            it.state = self.attend(it.slot, vista);
        }
    }

    /// Looks at a slot for which no parcel will do, and says what state it is in.
    fn attend(&mut self, slot: Slot, vista: &Vista) -> State {
        let (watch, entry) = (self.watches[slot.index()], self.entries[slot.index()]);
        if entry.state == State::Vacated {
            return entry.state;
        }
        let (index, (brief, distance)) = (watch.index(), self.sight(slot, vista));
        if !brief.stays_in_view(distance) {
            self.seated.set(index, false);
            self.free.push(Reverse(slot));
            return self.reset(slot, Watch::default(), State::Vacated);
        }
        let next = Watch::of(index, watch.range().at(distance));
        if brief.stir() & stir::BORN != 0 {
            return self.reset(slot, next, State::Unknown);
        }
        self.watches[slot.index()] = next;
        self.set(
            slot,
            if entry.state == State::InStep { State::Turned(watch.range()) } else { entry.state },
        )
    }

    fn set(&mut self, slot: Slot, state: State) -> State {
        let (watch, is_due) =
            (&mut self.watches[slot.index()].0, !matches!(state, State::Empty | State::InStep));
        *watch = *watch & !u32::from(Watch::ALWAYS) | u32::from(Watch::ALWAYS * u8::from(is_due));
        self.entries[slot.index()].state = state;
        state
    }

    /// For another actor, or none.
    fn reset(&mut self, slot: Slot, watch: Watch, state: State) -> State {
        let entry = &mut self.entries[slot.index()];
        (*entry, self.watches[slot.index()]) =
            (Entry { restated: entry.restated, ..Entry::default() }, watch);
        self.set(slot, state)
    }

    /// The track that the client has of the actor in a slot, if it has one.
    fn known<'a>(&'a self, slot: Slot, state: State, vista: &'a Vista) -> Option<&'a Track> {
        let watch = self.watches[slot.index()];
        match state {
            State::InStep => Some(vista.last_track(watch.index(), watch.range())),
            State::Turned(range) => Some(vista.last_track(watch.index(), range)),
            State::Behind => self.bases[slot.index()].as_ref(),
            State::Empty | State::Vacated | State::Unknown => None,
        }
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own) {
        let (atlas, mut newcomers) = (&vista.atlas, Vec::new());
        self.seated.grow(atlas.briefs.len());
        let mut consider = |indices: &[u32]| {
            for index in indices.iter().map(|index| *index as usize) {
                let brief = &atlas.briefs[index];
                let is_in_view = brief.comes_into_view(brief.point.square_to(self.viewer));
                if is_in_view & !self.seated.contains(index) {
                    newcomers.push(index);
                }
            }
        };
        let is_placed = self.placings.replace(own.placings) != Some(own.placings);
        if is_placed || vista.tick.is_turn_of(own.id.index() * 3, SCAN_PERIOD) {
            atlas.around(self.viewer).for_each(&mut consider);
        } else {
            consider(&atlas.arrivals);
        }

        for index in newcomers.into_iter().filter(|index| *index != own.id.index()) {
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Reverse(Slot(self.entries.len() as u16)));
                self.entries.push(Entry { restated: vista.tick, ..Entry::default() });
                self.watches.push(Watch::default());
            }
            let Some(Reverse(slot)) = self.free.pop() else { return };
            self.seated.insert(index);
            self.reset(slot, Watch::of(index, Range::Far), State::Unknown);
        }
    }

    pub fn entry(&self, slot: Slot) -> &Entry {
        &self.entries[slot.index()]
    }

    #[inline]
    pub fn range_of(&self, slot: Slot) -> Range {
        self.watches[slot.index()].range()
    }

    /// The actor in a slot, and how far off it is.
    #[inline]
    pub fn sight<'a>(&self, slot: Slot, vista: &'a Vista) -> (&'a Brief, Square) {
        let brief = &vista.atlas.briefs[self.watches[slot.index()].index()];
        (brief, brief.point.square_to(self.viewer))
    }

    /// Starts to fetch what it takes to write some news without a parcel, or to pass it over.
    #[inline]
    pub fn warm_for(&self, news: &News, vista: &Vista) {
        vista.warm(self.watches[news.slot.index()].index());
        cache::warm(&self.entries[news.slot.index()]);
        self.bases.get(news.slot.index()).into_iter().for_each(cache::warm);
    }

    /// Says whether it fitted.
    #[inline(always)]
    pub fn write(&mut self, news: &News, writer: &mut SnapshotWriter, vista: &Vista) -> bool {
        match news.state {
            State::InStep => writer.push_parcel(news.slot, news.parcel),
            _ => self.write_odd(news.slot, news.state, writer, vista),
        }
    }

    #[inline(never)]
    fn write_odd(
        &mut self,
        slot: Slot,
        state: State,
        writer: &mut SnapshotWriter,
        vista: &Vista,
    ) -> bool {
        let (watch, known) = (self.watches[slot.index()], self.known(slot, state, vista));
        let is_behind = known.is_some();
        let fits = if state == State::Vacated {
            writer.push_parcel(slot, Parcel::CLEAR)
        } else {
            writer.push_track(slot, known, vista.track(watch.index(), watch.range()))
        };
        if fits {
            let entry = &mut self.entries[slot.index()];
            let restated = if is_behind { entry.restated } else { vista.tick };
            *entry = Entry { restated, waited: 0, swerve: 0, ..*entry };
            self.set(slot, if state == State::Vacated { State::Empty } else { State::InStep });
        }
        fits
    }

    /// For news that is no confirmation.
    pub fn pass_over(&mut self, news: &News, vista: &Vista) {
        if let State::InStep | State::Turned(_) = news.state {
            let (place, known) =
                (news.slot.index(), self.known(news.slot, news.state, vista).copied());
            self.bases.resize(self.bases.len().max(place + 1), None);
            self.bases[place] = known;
            self.set(news.slot, State::Behind);
        }
        let swerve = self.sight(news.slot, vista).0.swerve();
        let entry = &mut self.entries[news.slot.index()];
        (entry.waited, entry.swerve) = (entry.waited.saturating_add(1), entry.swerve.max(swerve));
    }

    /// The slot is to be told whole.
    fn doubt(&mut self, slot: Slot) {
        let is_empty = matches!(self.entries[slot.index()].state, State::Empty | State::Vacated);
        self.set(slot, if is_empty { State::Vacated } else { State::Unknown });
    }

    /// The snapshot of `tick` told of these, and never arrived.
    pub fn lose(&mut self, tick: Tick, slots: &[Slot]) {
        for slot in slots {
            let entry = &mut self.entries[slot.index()];
            if tick.has_reached(entry.restated) {
                entry.is_echo = false;
                self.doubt(*slot);
            }
        }
    }

    /// Has news that was just written told once more, unless it was that repeat. Says whether it will be.
    pub fn echo(&mut self, slot: Slot, has_room: bool) -> bool {
        let is_echo = &mut self.entries[slot.index()].is_echo;
        *is_echo = has_room && !*is_echo;
        (*is_echo).then(|| self.doubt(slot)).is_some()
    }

    /// For a client that has had no part in a snapshot.
    pub fn doubt_all(&mut self) {
        self.placings = None;
        (0..self.entries.len()).for_each(|place| self.doubt(Slot(place as u16)));
    }
}

/// This runs for every actor in every view, so it is written for vector instructions.
#[inline(never)]
fn note_calls(watches: &[Watch], briefs: &[Brief], viewer: Point, calls: &mut [u8]) {
    for ((watch, brief), call) in watches.iter().zip(briefs).zip(calls) {
        let (distance, range) = (brief.point.square_to(viewer), watch.range());
        let stays = brief.stays_in_view(distance) & (range.at(distance) == range);
        *call = (brief.stir() | Watch::ALWAYS | if stays { 0 } else { stir::BORN }) & watch.0 as u8;
    }
}

/// A bit for each byte that is not zero. None may have its top bit set.
#[inline(always)]
fn nonzero(bytes: &[u8; 64]) -> u64 {
    let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
    words.rev().fold(0, |bits, word| {
        let tops = (word + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101;
        bits << 8 | tops.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}
