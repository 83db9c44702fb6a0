//! Who is in one client's view, and which of them it needs news of.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use ravelin_shared::cache;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::ledger::Slot;
use ravelin_shared::protocol::snapshot::{MAX_NEAR, Own, Update};
use ravelin_shared::time::{Tick, Ticks};

use super::archive::Revision;
use super::atlas::{Brief, Point, Range, Square};
use super::vista::Vista;
use super::watches::Watches;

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

impl Entry {
    #[inline]
    fn news(&self, slot: Slot, brief: &Brief, distance: Square) -> News {
        let (Entry { actor, told, settled, state, in_doubt, .. }, range) =
            (*self, Range::at(distance));
        let revision = (state == State::Seated).then_some(brief.revision(range));
        let is_confirmation =
            told.is_some() & (told == revision) & (settled == revision) & (in_doubt == 0);
        News { told: Told { slot, actor, revision }, settled, range, is_confirmation, distance }
    }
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
    const BLANK: News = News {
        told: Told { slot: Slot(0), actor: ActorId::new(0, 0), revision: None },
        settled: None,
        range: Range::NEAR,
        is_confirmation: false,
        distance: Square::ANY,
    };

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
pub struct Interest {
    viewer: Point,
    entries: Vec<Entry>,
    watches: Watches,
    /// Low slots go first, since gaps between slots cost bits and time.
    free: BinaryHeap<Reverse<Slot>>,
    /// By actor index: whether an entry has it.
    seated: FixedBitSet,
    /// The client's count of placings at the last scan, and when that was.
    scanned: Option<(u8, Tick)>,
    /// Within this, a moving actor is in every snapshot. A crowd shortens it.
    near_limit: Option<Square>,
    /// After an outage, all that is in doubt is news again, and what was lost goes before the rest.
    pub is_recovering: bool,
}

impl Interest {
    pub fn warm(&self) {
        cache::warm(&self.entries[..]);
        cache::warm(self.seated.as_slice());
    }

    /// Everything worth telling, in rising order of slot.
    pub fn gather(&mut self, vista: &Vista, own: &Own, news: &mut Vec<News>) {
        if self.is_recovering {
            let in_doubt = self.entries.iter().zip(0..).filter(|(entry, _)| entry.in_doubt > 0);
            in_doubt.for_each(|(_, place)| self.watches.alert(Slot(place)));
        }
        self.viewer = Point::of(own.motion.position);
        self.examine_entries(vista, own, news);
        self.seat_newcomers(vista, own, news);
        self.near_limit = near_limit(news);
        if let Some(limit) = self.near_limit {
            let is_due = |it: &News| {
                it.distance <= limit || self.entries[it.told.slot.index()].told != it.told.revision
            };
            news.retain(|it| it.told.revision.is_none() || is_due(it));
        }
    }

    /// Finds the entries that need news, and empties those whose actors have gone. This runs for
    /// half the actors in every view, so its loop has no branch that is often taken.
    fn examine_entries(&mut self, vista: &Vista, own: &Own, news: &mut Vec<News>) {
        let alerted = self.watches.alerted(vista.atlas.stirs(), vista.tick, own.placings);
        news.resize(alerted.len(), News::BLANK);
        let mut count = 0;
        for (place, &slot) in alerted.iter().enumerate() {
            let later = alerted[(place + cache::LEAD).min(alerted.len() - 1)];
            cache::warm(&vista.atlas.briefs[self.entries[later.index()].actor.index()]);
            let entry = &mut self.entries[slot.index()];
            let brief = &vista.atlas.briefs[entry.actor.index()];
            let distance = brief.point.square_to(self.viewer);
            let is_gone = (brief.id != entry.actor) | !brief.stays_in_view(distance);
            if is_gone & (entry.state == State::Seated) {
                (entry.state, entry.told) = (State::Vacated, None);
                self.seated.set(entry.actor.index(), false);
                self.free.push(Reverse(slot));
            }
            let it = entry.news(slot, brief, distance);
            self.watches.relax(slot, entry.actor, distance, entry.state == State::Seated);
            let is_due = entry.told.is_none() | (entry.told != it.told.revision);
            vista.warm(entry.actor, it.range);
            news[count] = it;
            let is_news = (is_due | it.is_of_near_mover()) & (entry.state != State::Empty);
            count += usize::from(is_news | (self.is_recovering & (entry.in_doubt > 0)));
        }
        news.truncate(count);
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own, news: &mut Vec<News>) {
        let (atlas, mut newcomers) = (&vista.atlas, Vec::new());
        self.seated.grow(atlas.briefs.len());
        let mut consider = |brief: &Brief| {
            if brief.comes_into_view(brief.point.square_to(self.viewer))
                & !self.seated.contains(brief.id.index())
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
            let distance = brief.point.square_to(self.viewer);
            let is_there = brief.id == actor && brief.stays_in_view(distance);
            if !is_there || actor == own.id || self.seated.contains(actor.index()) {
                continue;
            }
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Reverse(Slot(self.entries.len() as u16)));
                self.entries.push(Entry::default());
                self.watches.add();
            }
            let Some(Reverse(slot)) = self.free.pop() else { return };
            let entry = &mut self.entries[slot.index()];
            *entry =
                Entry { actor, state: State::Seated, in_doubt: entry.in_doubt, ..Entry::default() };
            self.seated.set(actor.index(), true);
            self.watches.relax(slot, actor, distance, true);
            let it = entry.news(slot, brief, distance);
            vista.warm(actor, it.range);
            match news.binary_search_by_key(&slot, |it| it.told.slot) {
                Ok(place) => news[place] = it,
                Err(place) => news.insert(place, it),
            }
        }
    }

    /// Ranks news when not all of it fits. It grows while news waits, so that none waits for ever.
    pub fn urgency(&self, news: &News, vista: &Vista) -> f32 {
        let entry = &self.entries[news.told.slot.index()];
        let waited = f32::from(entry.waited) / 7.0;
        match news.told.revision {
            None => waited + 30.0,
            Some(_) if (entry.settled.is_none() || self.is_recovering) && entry.told.is_none() => {
                waited + 2.0 + 200.0 / (news.distance.metres() + 1.0)
            }
            Some(_)
                if news.is_of_near_mover()
                    && !self.is_recovering
                    && news.distance <= self.near_limit.unwrap_or(Square::ANY) =>
            {
                f32::INFINITY
            }
            revision if revision == entry.told => waited,
            Some(_) => waited + vista.misfit(news.told.actor, news.range),
        }
    }

    pub fn note_passed_over(&mut self, news: &News) {
        let entry = &mut self.entries[news.told.slot.index()];
        entry.waited = entry.waited.saturating_add(1);
        self.watches.alert(news.told.slot);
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
                self.watches.alert(told.slot);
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
