//! Who is in one client's view, and whose news is worth the bytes.
//!
//! The client carries each actor on along its last track. The server does the same, and sends a new
//! track when the two have drifted further apart than the eye would forgive at that distance.

use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::ledger::{Change, Ledger, Slot};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::{MAX_NEAR, NEAR, Own};
use ravelin_shared::protocol::track::Course;
use ravelin_shared::time::{Tick, Ticks};

use super::vista::{Marker, Vista};

/// In metres past an actor's view distance. The first gives news time to arrive, and the gap to
/// the second keeps an actor on the edge from coming and going.
const ENTER_MARGIN: f32 = 4.0;
const LEAVE_MARGIN: f32 = 6.0;
/// Nothing on foot crosses the margin in this time. Between scans, only arrivals are looked for.
const SCAN_PERIOD: Ticks = Ticks(9);
/// The client is a little ahead of where the server has it, so "near" reaches a little further.
const NEAR_REACH: f32 = NEAR + 2.0;
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;
/// How far off course an actor may be, in metres: when near, and at the view distance.
const TOLERANCE: (f32, f32) = (0.045, 0.3);

pub struct News {
    pub change: Change,
    /// From 1 upwards. It grows while news waits, so that none waits for ever.
    pub urgency: f32,
}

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
    is_moving: bool,
    /// When the client was last told of the slot, and what.
    told: Tick,
    course: Course,
    look: Look,
}

/// An entry that may need news.
#[derive(Clone, Copy, Default)]
struct Gauge {
    slot: u16,
    is_gone: bool,
    is_near_mover: bool,
    distance: f32,
    urgency: f32,
}

#[derive(Default)]
pub struct Interest {
    entries: Vec<Entry>,
    free: Vec<Slot>,
    /// By actor index: the tag of the actor that has a slot, or zero.
    seated: Vec<u8>,
    /// The client's count of placings at the last scan, and when that was.
    scanned: Option<(u8, Tick)>,
}

/// Tells an actor from the last few that had its index.
#[inline]
fn tag(id: ActorId) -> u8 {
    id.generation() as u8 | 0x80
}

impl Interest {
    /// Everything worth telling, in rising order of slot.
    pub fn gather(&mut self, vista: &Vista, own: &Own, ledger: &Ledger) -> Vec<News> {
        self.seat_newcomers(vista, own);
        let gauges = self.gauge_all(vista, own.motion.position.xz());
        let near_limit = near_limit(&gauges);

        let mut news = Vec::with_capacity(gauges.len());
        for Gauge { slot, is_gone, is_near_mover, distance, urgency } in gauges {
            let (slot, entry) = (Slot(slot), &mut self.entries[usize::from(slot)]);
            if is_gone && matches!(entry.state, State::Untold | State::Told) {
                let seated = &mut self.seated[entry.actor.index()];
                *seated = if *seated == tag(entry.actor) { 0 } else { *seated };
                entry.state = State::Vacated;
                self.free.push(slot);
            }
            let is_due = is_near_mover && distance <= near_limit;
            let (track, urgency) = match entry.state {
                State::Empty => continue,
                State::Vacated => (None, 100.0),
                State::Untold => {
                    (vista.track(entry.actor), 4.0 + (200.0 / (distance + 1.0)).powi(2))
                }
                State::Told if is_due && urgency < 1.0 && ledger.base().has_reached(entry.told) => {
                    (ledger.settled().get(slot).copied(), f32::INFINITY)
                }
                State::Told if is_due => (vista.track(entry.actor), f32::INFINITY),
                State::Told if urgency >= 1.0 => (vista.track(entry.actor), urgency),
                State::Told => continue,
            };
            news.push(News { change: Change { slot, track }, urgency });
        }
        news
    }

    /// This runs for every actor in every view, so it has no branch that depends on the actor.
    fn gauge_all(&self, vista: &Vista, viewer: Vec2) -> Vec<Gauge> {
        let (mut gauges, mut count) = (vec![Gauge::default(); self.entries.len()], 0);
        for (slot, entry) in self.entries.iter().enumerate() {
            let brief = &vista.briefs[entry.actor.index()];
            let distance = brief.position.xz().distance(viewer);
            let is_gone = (brief.id != entry.actor)
                | (brief.seen_from == 0.0)
                | (distance > brief.seen_from + LEAVE_MARGIN);
            let is_near_mover = entry.is_moving & (distance <= NEAR_REACH) & !is_gone;

            let farness = ((distance - NEAR_REACH)
                * (Character::VIEW_DISTANCE - NEAR_REACH).recip())
            .clamp(0.0, 1.0);
            let tolerance = TOLERANCE.0 + (TOLERANCE.1 - TOLERANCE.0) * farness;
            let drift =
                entry.course.position_at(vista.tick.into()).distance_squared(brief.position);
            let looks_different = brief.look.differs_from(&entry.look, 1 + (farness * 8.0) as u8);
            let staleness = 1.0 + vista.tick.since(entry.told) as f32 * 0.1;
            let urgency =
                drift / (tolerance * tolerance) + f32::from(u8::from(looks_different)) * staleness;

            gauges[count] = Gauge { slot: slot as u16, is_gone, is_near_mover, distance, urgency };
            let is_of_note =
                is_gone | is_near_mover | (urgency >= 1.0) | (entry.state != State::Told);
            count += usize::from(is_of_note & (entry.state != State::Empty));
        }
        gauges.truncate(count);
        gauges
    }

    fn seat_newcomers(&mut self, vista: &Vista, own: &Own) {
        let (viewer, mut newcomers) = (own.motion.position.xz(), Vec::new());
        self.seated.resize(vista.briefs.len(), 0);
        let consider = |&Marker { id, point, seen_from }: &Marker| {
            let is_in_view = point.distance_squared(viewer) <= (seen_from + ENTER_MARGIN).powi(2);
            if is_in_view & (self.seated[id.index()] != tag(id)) {
                newcomers.push(id);
            }
        };
        let is_recent =
            |(placings, at)| placings == own.placings && !vista.tick.has_reached(at + SCAN_PERIOD);
        if self.scanned.is_some_and(is_recent) {
            vista.arrivals.iter().for_each(consider);
        } else {
            self.scanned = Some((own.placings, vista.tick));
            vista.around(viewer, ENTER_MARGIN).for_each(consider);
        }

        // Low slots go first, since gaps between slots cost bits.
        self.free.sort_unstable_by(|a, b| b.cmp(a));
        for actor in newcomers.into_iter().filter(|id| *id != own.id) {
            if self.free.is_empty() && self.entries.len() < Slot::COUNT {
                self.free.push(Slot(self.entries.len() as u16));
                self.entries.push(Entry::default());
            }
            let Some(slot) = self.free.pop() else { return };
            self.entries[slot.index()] = Entry { actor, state: State::Untold, ..Entry::default() };
            self.seated[actor.index()] = tag(actor);
        }
    }

    pub fn note_sent(&mut self, changes: &[Change], vista: &Vista) {
        for change in changes {
            let entry = &mut self.entries[change.slot.index()];
            (entry.told, entry.state) = (vista.tick, State::Empty);
            if let Some(track) = &change.track {
                (entry.state, entry.look) = (State::Told, track.look);
                (entry.course, entry.is_moving) = (track.course(vista.gravity), track.is_moving());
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

/// How near a moving actor must be to be in every snapshot. In a crowd it is less than usual.
fn near_limit(gauges: &[Gauge]) -> f32 {
    let near = gauges.iter().filter(|gauge| gauge.is_near_mover);
    if near.clone().count() <= NEAR_COUNT {
        return NEAR_REACH;
    }
    let mut distances: Vec<f32> = near.map(|gauge| gauge.distance).collect();
    *distances.select_nth_unstable_by(NEAR_COUNT, f32::total_cmp).1
}
