//! Who is in one client's view, and which of them it needs news of.
//!
//! Nearly every slot is in step: the client has been sent the actor's track as of the last snapshot,
//! so the shared parcel is all that it needs. For such a slot only four bytes are ever read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use ravelin_shared::cache;
use ravelin_shared::protocol::snapshot::{Own, Parcel, SNAPSHOT_INTERVAL, SnapshotWriter};
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::Ticks;
use slab::Slab;

use super::atlas::{Brief, Point, Range, stir};
use super::desk::{Desk, News, State, Wait, pick};
use super::vista::Vista;

/// Nothing on foot crosses the view's margin in this time. Between scans, only arrivals are looked for.
const SCAN_PERIOD: Ticks = Ticks(6);
/// While a view fills, it seats the nearest so that this many wait to be told, which is more than a
/// datagram holds. However many wait already, it seats a few.
const MAX_STRANGERS: usize = 96;
const MIN_STRANGERS: usize = 24;

/// An actor's index, over the bits of its stir that call for a look at the slot.
#[derive(Clone, Copy, Default)]
struct Watch(u32);

impl Watch {
    /// No stir has it.
    const ALWAYS: u8 = 1 << 3;

    fn of(index: usize, range: Range) -> Watch {
        Watch((index as u32) << 8 | u32::from(stir::parcel(range) | stir::BORN))
    }

    /// If it is due, the slot is looked at whatever its actor does.
    fn due(self, is_due: bool) -> Watch {
        Watch(self.0 & !u32::from(Watch::ALWAYS) | u32::from(Watch::ALWAYS * u8::from(is_due)))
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
struct Entry {
    state: State,
    wait: Wait,
    /// Of the track that the client has, if it is behind.
    base: u16,
}

#[derive(Default)]
pub struct Interest {
    /// By slot, as is the next.
    watches: Vec<Watch>,
    entries: Vec<Entry>,
    bases: Slab<Track>,
    /// Low slots go first, since gaps between slots cost bits and time.
    free: BinaryHeap<Reverse<Slot>>,
    /// By actor index: whether a slot has it.
    seated: FixedBitSet,
    /// The client's count of placings at the last scan, if that seated all that it found.
    placings: Option<u8>,
    /// How many the last snapshot had no room to tell whole.
    strangers: usize,
}

impl Interest {
    pub fn warm(&self) {
        cache::warm(&self.watches[..]);
        cache::warm(self.seated.as_slice());
    }

    /// Everything worth telling. Each piece of news must then be written or passed over.
    pub fn gather(&mut self, vista: &Vista, own: &Own, desk: &mut Desk) {
        desk.viewer = Point::of(own.motion.position);
        self.seat_newcomers(vista, own, desk);
        let Desk { viewer, briefs, calls, news, places, .. } = desk;
        briefs.clear();
        briefs.extend(self.watches.iter().map(|watch| vista.atlas.briefs[watch.index()]));
        calls.clear();
        calls.resize(briefs.len().next_multiple_of(64), 0);
        note_calls(&self.watches, briefs, *viewer, calls);

        places.clear();
        for (run, first) in calls.as_chunks::<64>().0.iter().zip((0..).step_by(64)) {
            let mut called = nonzero(run);
            places.extend((0..called.count_ones()).map(|_| {
                let place = first + called.trailing_zeros();
                called &= called - 1;
                place
            }));
        }
        let parcel_of = |place: usize| {
            let watch = self.watches[place];
            vista.parcel(watch.index(), watch.range(), briefs[place].stir())
        };
        places.iter().for_each(|place| cache::warm(parcel_of(*place as usize)));
        news.clear();
        news.extend(places.iter().map(|place| {
            let (slot, place) = (Slot(*place as u16), *place as usize);
            let (watch, parcel) = (self.watches[place], *parcel_of(place));
            let is_plain = calls[place] & (stir::BORN | Watch::ALWAYS) == 0;
            let parcel = std::hint::select_unpredictable(is_plain, parcel, Parcel::default());
            News { slot, range: watch.range(), state: State::InStep, wait: Wait::default(), parcel }
        }));

        pick(places, news.len(), (0..).zip(news.iter().map(|it| it.parcel.bits() == 0)));
        for place in &*places {
            cache::warm(&self.entries[news[*place as usize].slot.index()]);
        }
        for place in &*places {
            let it = &mut news[*place as usize];
            self.attend(it.slot, briefs[it.slot.index()], *viewer);
            let Entry { state, wait, .. } = self.entries[it.slot.index()];
            (it.state, it.wait, it.range) = (state, wait, self.watches[it.slot.index()].range());
        }
    }

    /// Looks at a slot for which no parcel will do.
    fn attend(&mut self, slot: Slot, brief: Brief, viewer: Point) {
        let (watch, state) = (self.watches[slot.index()], self.entries[slot.index()].state);
        if state == State::Vacated {
            return;
        }
        let distance = brief.point.square_to(viewer);
        if !brief.stays_in_view(distance) {
            self.seated.set(watch.index(), false);
            self.free.push(Reverse(slot));
            return self.set(slot, Watch::default(), State::Vacated);
        }
        let next = Watch::of(watch.index(), watch.range().at(distance));
        match state {
            _ if brief.stir() & stir::BORN != 0 => self.set(slot, next, State::Unknown),
            State::InStep if next.range() == watch.range() => self.set(slot, next, State::Outrun),
            State::InStep => self.set(slot, next, State::Turned),
            _ => self.watches[slot.index()] = next.due(true),
        }
    }

    /// Its news has then not waited.
    fn set(&mut self, slot: Slot, watch: Watch, state: State) {
        let old =
            std::mem::replace(&mut self.entries[slot.index()], Entry { state, ..Entry::default() });
        if old.state == State::Behind {
            self.bases.remove(old.base.into());
        }
        self.watches[slot.index()] = watch.due(!matches!(state, State::Empty | State::InStep));
    }

    /// The track that the client has of some news's actor, if it has one.
    #[inline]
    fn known<'a>(&'a self, news: &News, vista: &'a Vista) -> Option<&'a Track> {
        let index = self.watches[news.slot.index()].index();
        match news.state {
            State::InStep | State::Outrun => Some(vista.last_track(index, news.range)),
            State::Turned => Some(vista.last_track(index, news.range.other())),
            State::Behind => Some(&self.bases[self.entries[news.slot.index()].base.into()]),
            State::Empty | State::Vacated | State::Unknown => None,
        }
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own, desk: &mut Desk) {
        let (atlas, Desk { viewer, places, nearest, .. }) = (&vista.atlas, desk);
        self.seated.grow(atlas.briefs.len());
        let is_placed = self.placings.replace(own.placings) != Some(own.placings);
        let turn = own.id.index() * SNAPSHOT_INTERVAL.0 as usize;
        let rows = match is_placed || vista.tick.is_turn_of(turn, SCAN_PERIOD) {
            true => atlas.around(*viewer).collect(),
            false => vec![&atlas.arrivals[..]],
        };
        let candidates = rows.iter().copied().flatten();
        let unseated = candidates.map(|index| (*index, !self.seated.contains(*index as usize)));
        pick(places, rows.iter().map(|row| row.len()).sum(), unseated);
        let in_view = places.iter().map(|index| {
            let brief = &atlas.briefs[*index as usize];
            let distance = brief.point.square_to(*viewer);
            (
                (distance, *index),
                brief.comes_into_view(distance) & (*index as usize != own.id.index()),
            )
        });
        pick(nearest, places.len(), in_view);

        let most =
            MAX_STRANGERS.saturating_sub(std::mem::take(&mut self.strangers)).max(MIN_STRANGERS);
        if nearest.len() > most {
            nearest.select_nth_unstable(most);
            nearest.truncate(most);
            self.placings = None;
        }
        for index in nearest.iter().map(|(_, index)| *index as usize) {
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Reverse(Slot(self.entries.len() as u16)));
                self.entries.push(Entry::default());
                self.watches.push(Watch::default());
            }
            let Some(Reverse(slot)) = self.free.pop() else { return };
            self.seated.insert(index);
            self.set(slot, Watch::of(index, Range::Far), State::Unknown);
        }
    }

    /// Starts to fetch what it takes to write some news without a parcel, or to pass it over.
    #[inline]
    pub fn warm_for(&self, news: &News, vista: &Vista) {
        vista.warm(self.watches[news.slot.index()].index());
        match news.state {
            State::Behind => self.known(news, vista).into_iter().for_each(cache::warm),
            _ => cache::warm(&self.entries[news.slot.index()]),
        }
    }

    /// Says whether it fitted.
    #[inline(always)]
    pub fn write(&mut self, news: &News, writer: &mut SnapshotWriter, vista: &Vista) -> bool {
        match news.state {
            State::InStep => writer.push_parcel(news.slot, news.parcel),
            _ => self.write_odd(news, writer, vista),
        }
    }

    #[inline(never)]
    fn write_odd(&mut self, news: &News, writer: &mut SnapshotWriter, vista: &Vista) -> bool {
        let (slot, watch) = (news.slot, self.watches[news.slot.index()]);
        let (fits, state) = if news.state == State::Vacated {
            (writer.push_parcel(slot, Parcel::CLEAR), State::Empty)
        } else {
            let track = vista.track(watch.index(), news.range);
            (writer.push_track(slot, self.known(news, vista), track), State::InStep)
        };
        if fits {
            self.set(slot, watch, state);
        }
        fits
    }

    /// For news that is no confirmation. `swerve` is its actor's latest.
    pub fn pass_over(&mut self, news: &News, swerve: u8, vista: &Vista) {
        let place = news.slot.index();
        if news.state != State::Behind
            && let Some(known) = self.known(news, vista).copied()
        {
            self.set(news.slot, self.watches[place], State::Behind);
            self.entries[place].base = self.bases.insert(known) as u16;
        }
        self.strangers += usize::from(news.state == State::Unknown);
        let snapshots = news.wait.snapshots.saturating_add(1);
        self.entries[place].wait = Wait { snapshots, swerve: news.wait.swerve.max(swerve) };
    }

    /// How many actors are in view.
    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Has every slot told whole, for a client that may have anything in it.
    pub fn doubt_all(&mut self) {
        self.placings = None;
        for place in 0..self.entries.len() {
            let is_empty = matches!(self.entries[place].state, State::Empty | State::Vacated);
            let state = if is_empty { State::Vacated } else { State::Unknown };
            self.set(Slot(place as u16), self.watches[place], state);
        }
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
