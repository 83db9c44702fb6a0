//! Who is in one client's view, and which of them it needs news of.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::ledger::{Change, Slot, Table};
use ravelin_shared::protocol::snapshot::{MAX_NEAR, Own};
use ravelin_shared::time::{Tick, Ticks};

use super::vista::{Marker, Range, Vista};

/// In metres past an actor's view distance. The first gives news time to arrive, and the gap to
/// the second keeps an actor on the edge from coming and going.
const ENTER_MARGIN: f32 = 3.5;
const LEAVE_MARGIN: f32 = 5.0;
/// Nothing on foot crosses the margin in this time. Between scans, only arrivals are looked for.
const SCAN_PERIOD: Ticks = Ticks(12);
/// A client ranks its neighbours a little differently, so a few more are served than must be.
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Empty,
    /// The slot has no actor, and the client has yet to hear that.
    Vacated,
    /// The client has yet to hear of the actor, or its last news was lost.
    Untold,
    Told,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    actor: ActorId,
    state: State,
    /// When the client was last told of the slot.
    told: Tick,
    /// Of the track that it was told.
    revision: Tick,
}

/// How an entry compares with the truth.
#[derive(Clone, Copy)]
struct Gauge {
    distance_squared: f32,
    is_gone: bool,
    is_outdated: bool,
    is_near_mover: bool,
    is_far: bool,
}

impl Entry {
    /// This runs for every actor in every view, so it has no branches.
    #[inline(always)]
    fn gauge(&self, vista: &Vista, viewer: Vec2) -> Gauge {
        let brief = &vista.briefs[self.actor.index()];
        let distance_squared = brief.marker.point.distance_squared(viewer);
        let range = Range::at(distance_squared);
        Gauge {
            distance_squared,
            is_gone: (brief.marker.id != self.actor)
                | !brief.marker.is_seen(distance_squared, LEAVE_MARGIN),
            is_outdated: (self.state != State::Told) | (brief.revision(range) != self.revision),
            is_near_mover: brief.is_moving & (range == Range::NEAR),
            is_far: range != Range::NEAR,
        }
    }
}

/// Both lists are in rising order of slot.
#[derive(Default)]
pub struct News {
    pub changes: Vec<Change>,
    /// Near actors whose settled track still holds.
    pub on_course: Vec<Slot>,
}

#[derive(Default)]
pub struct Interest {
    viewer: Vec2,
    entries: Vec<Entry>,
    /// A bit for each entry that was beyond the near range at the last snapshot. It sits this one
    /// out, which nearly halves the work and delays distant news by an interval at most.
    resting: Vec<u64>,
    /// Low slots go first, since gaps between slots cost bits and time.
    free: BinaryHeap<Reverse<Slot>>,
    /// By actor index: the tag of the actor that has a slot, or zero.
    seated: Vec<u8>,
    /// The client's count of placings at the last scan, and when that was.
    scanned: Option<(u8, Tick)>,
    /// The squared distance within which a moving actor is in every snapshot. A crowd shortens it.
    near_limit: f32,
}

/// Tells an actor from the last few that had its index.
#[inline]
fn tag(id: ActorId) -> u8 {
    id.generation() as u8 | 0x80
}

impl Interest {
    /// Everything worth telling. The client has settled all up to `base`.
    pub fn gather(&mut self, vista: &Vista, own: &Own, base: Tick) -> News {
        self.viewer = own.motion.position.xz();
        if self.scanned.take_if(|(placings, _)| *placings != own.placings).is_some() {
            // The new view gets the old one's slots.
            self.resting.clear();
            let gone = self.gauge_all(vista).into_iter().filter(|(_, gauge)| gauge.is_gone);
            gone.for_each(|(slot, _)| self.vacate(slot));
        }
        self.seat_newcomers(vista, own);
        let mut gauges = self.gauge_all(vista);
        self.near_limit = near_limit(&gauges);

        let mut on_course = Vec::with_capacity(NEAR_COUNT);
        gauges.retain_mut(|(slot, gauge)| {
            if gauge.is_gone {
                self.vacate(*slot);
            }
            let entry = &self.entries[slot.index()];
            gauge.is_gone |= entry.state == State::Vacated;
            let (has_changed, is_due) =
                (gauge.is_gone | gauge.is_outdated, gauge.distance_squared <= self.near_limit);
            if !has_changed & is_due & base.has_reached(entry.told) {
                on_course.push(*slot);
                return false;
            }
            has_changed | is_due
        });
        // Fetching the tracks in a loop of its own lets the cache misses overlap.
        let news = gauges.iter().map(|(slot, gauge)| {
            let track =
                vista.track(self.entries[slot.index()].actor, Range::at(gauge.distance_squared));
            Change { slot: *slot, track: track.filter(|_| !gauge.is_gone) }
        });
        News { changes: news.collect(), on_course }
    }

    fn vacate(&mut self, slot: Slot) {
        let entry = &mut self.entries[slot.index()];
        if matches!(entry.state, State::Untold | State::Told) {
            let seated = &mut self.seated[entry.actor.index()];
            *seated = if *seated == tag(entry.actor) { 0 } else { *seated };
            entry.state = State::Vacated;
            self.free.push(Reverse(slot));
        }
    }

    /// The entries that may need news. They are marked first, as a branch on each would mispredict.
    fn gauge_all(&mut self, vista: &Vista) -> Vec<(Slot, Gauge)> {
        let used = self
            .entries
            .iter()
            .rposition(|entry| entry.state != State::Empty)
            .map_or(0, |last| last + 1);
        self.resting.resize(used.div_ceil(64), 0);
        let mut gauges = Vec::with_capacity(used / 2);
        let blocks = self.entries[..used].chunks(64).zip(&mut self.resting);
        for (first, (block, resting)) in (0..).step_by(64).zip(blocks) {
            let (awake, mut marks, mut far) = (!*resting & u64::MAX >> (64 - block.len()), 0, 0);
            for place in ones(awake) {
                let (entry, gauge) = (&block[place], block[place].gauge(vista, self.viewer));
                let is_of_note = gauge.is_gone | gauge.is_outdated | gauge.is_near_mover;
                marks |= u64::from(is_of_note & (entry.state != State::Empty)) << place;
                far |= u64::from(gauge.is_far & !gauge.is_gone & (entry.state == State::Told))
                    << place;
            }
            *resting = far;
            gauges.extend(ones(marks).map(|place| {
                (Slot((first + place) as u16), block[place].gauge(vista, self.viewer))
            }));
        }
        gauges
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own) {
        let mut newcomers = Vec::new();
        self.seated.resize(vista.briefs.len(), 0);
        let consider = |marker: &Marker| {
            let is_in_view =
                marker.is_seen(marker.point.distance_squared(self.viewer), ENTER_MARGIN);
            if is_in_view & (self.seated[marker.id.index()] != tag(marker.id)) {
                self.seated[marker.id.index()] = tag(marker.id);
                newcomers.push(marker.id);
            }
        };
        if self.scanned.is_some_and(|(_, at)| !vista.tick.has_reached(at + SCAN_PERIOD)) {
            vista.arrivals().for_each(consider);
        } else {
            self.scanned = Some((own.placings, vista.tick));
            vista.around(self.viewer, ENTER_MARGIN).for_each(consider);
        }

        for actor in newcomers.into_iter().filter(|id| *id != own.id) {
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Reverse(Slot(self.entries.len() as u16)));
                self.entries.push(Entry::default());
            }
            match self.free.pop() {
                Some(Reverse(slot)) => {
                    self.entries[slot.index()] =
                        Entry { actor, state: State::Untold, told: vista.tick, ..Entry::default() }
                }
                None => self.seated[actor.index()] = 0,
            }
        }
    }

    /// Ranks news when not all of it fits. It grows while news waits, so that none waits for ever.
    pub fn urgency(&self, change: &Change, vista: &Vista, settled: &Table) -> f32 {
        let (entry, Some(track)) = (&self.entries[change.slot.index()], &change.track) else {
            return 30.0;
        };
        let gauge = entry.gauge(vista, self.viewer);
        let waited = vista.tick.since(entry.told) as f32 / 20.0;
        match settled.get(change.slot).filter(|known| known.id == track.id) {
            None if entry.state == State::Untold => {
                waited + 2.0 + 200.0 / (gauge.distance_squared.sqrt() + 1.0)
            }
            _ if gauge.is_near_mover && gauge.distance_squared <= self.near_limit => f32::INFINITY,
            None => waited,
            Some(known) => {
                let [believed, real] =
                    [known, track].map(|it| it.position_at(vista.tick, vista.gravity));
                waited + believed.distance(real) / Range::at(gauge.distance_squared).tolerance()
            }
        }
    }

    pub fn note_sent(&mut self, changes: &[Change], tick: Tick) {
        for change in changes {
            let entry = &mut self.entries[change.slot.index()];
            (entry.told, entry.state) = (tick, State::Empty);
            if let Some(track) = &change.track {
                (entry.state, entry.revision) = (State::Told, track.tick);
            }
        }
    }

    /// The snapshot of `tick` never arrived. Later news of a slot makes that harmless.
    pub fn note_lost(&mut self, changes: &[Change], tick: Tick) {
        for change in changes {
            let entry = &mut self.entries[change.slot.index()];
            entry.state = match entry.state {
                State::Told if entry.told == tick => State::Untold,
                State::Empty if entry.told == tick => State::Vacated,
                state => state,
            };
        }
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

fn near_limit(gauges: &[(Slot, Gauge)]) -> f32 {
    let near = gauges.iter().filter(|(_, gauge)| gauge.is_near_mover);
    if near.clone().count() <= NEAR_COUNT {
        return f32::INFINITY;
    }
    let mut distances: Vec<f32> = near.map(|(_, gauge)| gauge.distance_squared).collect();
    *distances.select_nth_unstable_by(NEAR_COUNT, f32::total_cmp).1
}
