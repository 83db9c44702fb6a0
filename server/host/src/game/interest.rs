//! Who is in one client's view, and which of them it needs news of.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ravelin_shared::cache;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::ledger::Slot;
use ravelin_shared::protocol::snapshot::{MAX_NEAR, Own, Update};
use ravelin_shared::time::{Tick, Ticks};

use super::archive::Revision;
use super::atlas::{Atlas, Brief, Point, Range, Square};
use super::vista::Vista;

/// Nothing on foot crosses the view's margin in this time. Between scans, only arrivals are looked for.
const SCAN_PERIOD: Ticks = Ticks(9);
/// A client ranks its neighbours a little differently, so a few more are served than must be.
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Empty,
    /// The slot has no actor, and the client has yet to hear that.
    Vacated,
    Seated,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    actor: ActorId,
    /// `None` if the client has yet to hear of the actor, or its last news was lost.
    told: Option<Revision>,
    /// What the client is known to have.
    settled: Option<Revision>,
    state: State,
    /// How many snapshots that told of the slot are yet to be vouched for.
    in_doubt: u8,
    /// How many snapshots have had no room for its news.
    waited: u8,
}

/// What a snapshot says of one slot.
#[derive(Clone, Copy)]
pub struct Told {
    pub slot: Slot,
    actor: ActorId,
    /// `None` empties the slot.
    revision: Option<Revision>,
}

#[derive(Clone, Copy)]
pub struct News {
    pub told: Told,
    settled: Option<Revision>,
    range: Range,
    /// It only says that a near actor's settled track still holds, so its loss does no harm.
    pub is_confirmation: bool,
    distance: Square,
}

impl News {
    #[inline]
    pub fn update<'a>(&self, vista: &'a Vista) -> Update<'a> {
        match self.told.revision {
            None => Update::Clear,
            revision if revision == self.settled => Update::Same,
            Some(_) => vista.update(self.told.actor, self.range, self.settled),
        }
    }

    #[inline]
    fn is_of_near_mover(&self) -> bool {
        (self.range == Range::NEAR) & self.told.revision.is_some_and(Revision::is_moving)
    }
}

#[derive(Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn fit(&mut self, count: usize) {
        self.0.resize(count.div_ceil(64), 0);
    }

    #[inline]
    fn has(&self, place: usize) -> bool {
        self.0[place / 64] >> (place % 64) & 1 == 1
    }

    #[inline]
    fn set(&mut self, place: usize, value: bool) {
        self.0[place / 64] =
            self.0[place / 64] & !(1 << (place % 64)) | u64::from(value) << (place % 64);
    }
}

/// The places of the bits that are set.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

#[derive(Default)]
pub struct Interest {
    viewer: Point,
    entries: Vec<Entry>,
    /// The entries that may need news.
    marks: Bits,
    /// Low slots go first, since gaps between slots cost bits and time.
    free: BinaryHeap<Reverse<Slot>>,
    /// By actor index: whether an entry has it.
    seated: Bits,
    /// The client's count of placings at the last scan, and when that was.
    scanned: Option<(u8, Tick)>,
    /// Within this, a moving actor is in every snapshot. A crowd shortens it.
    near_limit: Option<Square>,
}

impl Interest {
    pub fn warm(&self) {
        cache::warm(&self.entries[..]);
        cache::warm(&self.seated.0[..]);
    }

    /// Everything worth telling, in rising order of slot.
    pub fn gather(&mut self, vista: &Vista, own: &Own) -> Vec<News> {
        self.viewer = Point::of(own.motion.position);
        self.mark_entries(&vista.atlas);
        self.seat_newcomers(vista, own);

        let count = self.marks.0.iter().map(|word| word.count_ones() as usize).sum();
        let mut news = Vec::with_capacity(count);
        for (first, word) in (0..).step_by(64).zip(&self.marks.0) {
            news.extend(ones(*word).map(|place| self.news_of(first + place, vista)));
        }
        self.near_limit = near_limit(&news);
        if let Some(limit) = self.near_limit {
            let is_due = |it: &News| {
                it.distance <= limit || self.entries[it.told.slot.index()].told != it.told.revision
            };
            news.retain(|it| it.told.revision.is_none() || is_due(it));
        }
        news
    }

    /// Marks the entries that need news, and empties those whose actors have gone. This runs for
    /// every actor in every view, so its inner loop has no branches.
    fn mark_entries(&mut self, atlas: &Atlas) {
        self.marks.fit(self.entries.len());
        let blocks = self.entries.chunks_mut(64).zip(&mut self.marks.0);
        for (first, (block, marks)) in (0..).step_by(64).zip(blocks) {
            let (mut of_note, mut gone) = (0u64, 0u64);
            for entry in block.iter().rev() {
                let brief = &atlas.briefs[entry.actor.index()];
                let distance = brief.point.square_to(self.viewer);
                let (range, is_seated) = (Range::at(distance), entry.state == State::Seated);
                let revision = brief.revision(range);
                let is_gone = (brief.id != entry.actor) | !brief.stays_in_view(distance);
                let is_due = (entry.told != Some(revision))
                    | (revision.is_moving() & (range == Range::NEAR));
                of_note = of_note << 1 | u64::from(is_due & (entry.state != State::Empty));
                gone = gone << 1 | u64::from(is_gone & is_seated);
            }
            *marks = of_note | gone;
            for place in ones(gone) {
                (block[place].state, block[place].told) = (State::Vacated, None);
                self.seated.set(block[place].actor.index(), false);
                self.free.push(Reverse(Slot((first + place) as u16)));
            }
        }
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own) {
        let (atlas, mut newcomers) = (&vista.atlas, Vec::new());
        self.seated.fit(atlas.briefs.len());
        let mut consider = |brief: &Brief| {
            if brief.comes_into_view(brief.point.square_to(self.viewer))
                & !self.seated.has(brief.id.index())
            {
                newcomers.push(brief.id);
            }
        };
        atlas.arrivals().for_each(&mut consider);
        let is_fresh = |(placings, at): (u8, Tick)| {
            placings == own.placings && !vista.tick.has_reached(at + SCAN_PERIOD)
        };
        if !self.scanned.is_some_and(is_fresh) {
            self.scanned = Some((own.placings, vista.tick));
            atlas.around(self.viewer).for_each(|row| row.iter().for_each(&mut consider));
        }

        // They were found in copies of their briefs, which may be a few ticks old.
        for actor in newcomers {
            let brief = &atlas.briefs[actor.index()];
            let is_there =
                brief.id == actor && brief.stays_in_view(brief.point.square_to(self.viewer));
            if !is_there || actor == own.id || self.seated.has(actor.index()) {
                continue;
            }
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Reverse(Slot(self.entries.len() as u16)));
                self.entries.push(Entry::default());
                self.marks.fit(self.entries.len());
            }
            let Some(Reverse(slot)) = self.free.pop() else { return };
            let entry = &mut self.entries[slot.index()];
            *entry =
                Entry { actor, state: State::Seated, in_doubt: entry.in_doubt, ..Entry::default() };
            self.seated.set(actor.index(), true);
            self.marks.set(slot.index(), true);
        }
    }

    #[inline]
    fn news_of(&self, place: usize, vista: &Vista) -> News {
        let Entry { actor, told, settled, state, in_doubt, .. } = self.entries[place];
        let brief = &vista.atlas.briefs[actor.index()];
        let distance = brief.point.square_to(self.viewer);
        let range = Range::at(distance);
        let revision = (state == State::Seated).then_some(brief.revision(range));
        vista.warm(actor, range);
        let is_confirmation =
            told.is_some() & (told == revision) & (settled == revision) & (in_doubt == 0);
        News {
            told: Told { slot: Slot(place as u16), actor, revision },
            settled,
            range,
            is_confirmation,
            distance,
        }
    }

    /// Ranks news when not all of it fits. It grows while news waits, so that none waits for ever.
    pub fn urgency(&self, news: &News, vista: &Vista) -> f32 {
        let entry = &self.entries[news.told.slot.index()];
        let waited = f32::from(entry.waited) / 7.0;
        match news.told.revision {
            None => waited + 30.0,
            Some(_) if entry.settled.is_none() && entry.told.is_none() => {
                waited + 2.0 + 200.0 / (news.distance.metres() + 1.0)
            }
            Some(_)
                if news.is_of_near_mover()
                    && news.distance <= self.near_limit.unwrap_or(Square::ANY) =>
            {
                f32::INFINITY
            }
            Some(_) => waited + vista.misfit(news.told.actor, news.range),
        }
    }

    pub fn note_passed_over(&mut self, news: &News) {
        let entry = &mut self.entries[news.told.slot.index()];
        entry.waited = entry.waited.saturating_add(1);
    }

    pub fn note_sent(&mut self, all: &[Told]) {
        for told in all {
            let entry = &mut self.entries[told.slot.index()];
            (entry.told, entry.in_doubt, entry.waited) = (told.revision, entry.in_doubt + 1, 0);
            entry.state = if told.revision.is_some() { State::Seated } else { State::Empty };
        }
    }

    /// A receipt has told of a snapshot. Later news of a slot makes its loss harmless.
    pub fn settle(&mut self, all: &[Told], has_arrived: bool) {
        for told in all {
            let entry = &mut self.entries[told.slot.index()];
            entry.in_doubt -= 1;
            if has_arrived {
                entry.settled = told.revision.filter(|_| entry.actor == told.actor);
            } else if entry.in_doubt == 0 {
                entry.told = None;
                entry.state =
                    if entry.state == State::Empty { State::Vacated } else { entry.state };
            }
        }
    }
}

/// `None` unless there are more near movers than must be served.
fn near_limit(news: &[News]) -> Option<Square> {
    let near = news.iter().filter(|it| it.is_of_near_mover());
    (near.clone().count() > NEAR_COUNT).then(|| {
        let mut distances: Vec<Square> = near.map(|it| it.distance).collect();
        *distances.select_nth_unstable(NEAR_COUNT).1
    })
}
