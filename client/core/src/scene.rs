//! Everyone else, as they are at the moment that is drawn.

use std::collections::VecDeque;

use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::Content;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::{Action, Stance};
use ravelin_shared::protocol::Malformed;
use ravelin_shared::protocol::snapshot::{MAX_NEAR, NEAR, SNAPSHOT_INTERVAL, Snapshot};
use ravelin_shared::protocol::table::{Change, Slot, Table};
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::{Moment, Tick};

/// An actor that is this far off course, in metres, was moved and did not travel.
const TELEPORT: f32 = 8.0;
/// Snapshots that wait to be drawn. More means that the clock is far out.
const MAX_WAITING: usize = 32;
/// Counting who is near takes a pass over the whole view, so it is done on a sample.
const SAMPLE_EVERY: u32 = 19;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub slot: Slot,
    pub id: ActorId,
    pub kind: Kind,
    /// The feet of a character or a pickup, or the centre of a bullet or a loose gun.
    pub position: Vec3,
    pub velocity: Vec3,
    pub yaw: Yaw,
    pub pitch: Pitch,
    /// From 0 to 1.
    pub health: f32,
    pub stance: Stance,
    /// The latest act that has begun. It may be over.
    pub action: Option<Action>,
    pub gear: Gear,
}

/// Of the moving actors nearby at sampled snapshots, how many those snapshots told of.
#[derive(Clone, Copy, Debug, Default)]
pub struct NearNews {
    pub moving: u64,
    pub told: u64,
}

/// Each time that a snapshot gave an actor's state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Updates {
    pub all: u64,
    /// Those that only said, in one bit, that its track still holds.
    pub confirmations: u64,
}

/// Each snapshot follows on from the one before. So they wait unread, in order, until they are to be
/// drawn, and one that has been overtaken on its way is still of use.
pub struct Scene {
    gravity: f32,
    moment: Moment,
    /// As of the last snapshot that the moment has passed.
    from: Table,
    from_tick: Tick,
    waiting: VecDeque<(Tick, Vec<u8>)>,
    /// The first that waits, once it has been read.
    next: Option<Snapshot>,
    passed: u32,
    pub updates: Updates,
    pub near_news: NearNews,
}

impl Scene {
    /// For a first snapshot of `tick`.
    pub fn new(tick: Tick, gravity: f32) -> Scene {
        let (from, waiting, next, passed, updates, near_news) = Default::default();
        let (moment, from_tick) = (tick.into(), tick - SNAPSHOT_INTERVAL);
        Scene { gravity, moment, from, from_tick, waiting, next, passed, updates, near_news }
    }

    /// Says whether it will be used: it is neither too late nor here already.
    pub fn push(&mut self, tick: Tick, snapshot: &[u8]) -> bool {
        let age = |tick: Tick| tick.since(self.from_tick);
        let place = self.waiting.binary_search_by_key(&age(tick), |(it, _)| age(*it));
        let Some(place) = place.err().filter(|_| age(tick) > 0) else { return false };
        self.waiting.insert(place, (tick, snapshot.into()));
        self.next.take_if(|_| place == 0);
        true
    }

    pub fn advance_to(&mut self, moment: Moment, content: &Content) -> Result<(), Malformed> {
        self.moment = moment;
        while let Some((tick, bytes)) = self.waiting.front() {
            if self.next.is_none() {
                let next = Snapshot::read(bytes, &self.from, self.gravity)?;
                if !next.changes.iter().flat_map(|it| &it.track).all(|it| content.has(it.kind)) {
                    return Err(Malformed);
                }
                self.next = Some(next);
            }
            let is_due = moment.tick.has_reached(*tick) || self.waiting.len() > MAX_WAITING;
            let Some(snapshot) = self.next.take_if(|_| is_due) else { break };
            self.waiting.pop_front();
            self.pass(&snapshot);
        }
        Ok(())
    }

    fn pass(&mut self, snapshot: &Snapshot) {
        self.from.apply(&snapshot.changes);
        self.from_tick = snapshot.header.tick;
        let tracks = snapshot.changes.iter().filter(|change| change.track.is_some()).count();
        self.updates.all += (tracks + snapshot.confirmed.len()) as u64;
        self.updates.confirmations += snapshot.confirmed.len() as u64;
        self.passed = (self.passed + 1) % SAMPLE_EVERY;
        if self.passed == 0 {
            self.count_near(snapshot);
        }
    }

    fn count_near(&mut self, snapshot: &Snapshot) {
        let (tick, viewer) = (snapshot.header.tick, snapshot.header.own.motion.position);
        let moving = self.from.iter().filter(|(_, track)| track.is_moving());
        let distance = |track: &Track| track.position_at(tick, self.gravity).distance(viewer);
        let mut near: Vec<(f32, Slot)> = moving
            .map(|(slot, track)| (distance(track), slot))
            .filter(|near| near.0 <= NEAR)
            .collect();
        if near.len() > MAX_NEAR {
            near.select_nth_unstable_by(MAX_NEAR, |a, b| a.0.total_cmp(&b.0));
        }
        for (_, slot) in near.iter().take(MAX_NEAR) {
            let is_told = snapshot.confirmed.binary_search(slot).is_ok()
                || snapshot.change_of(*slot).is_some();
            self.near_news.moving += 1;
            self.near_news.told += u64::from(is_told);
        }
    }

    pub fn moment(&self) -> Moment {
        self.moment
    }

    pub fn all_at(&self, moment: Moment) -> impl Iterator<Item = Sighting> {
        let mut changes = self.next.as_ref().map_or(&[][..], |next| &next.changes);
        self.from.iter().map(move |(slot, track)| {
            while let [first, rest @ ..] = changes
                && first.slot < slot
            {
                changes = rest;
            }
            self.sight(slot, track, changes.first().filter(|it| it.slot == slot), moment)
        })
    }

    pub fn get(&self, slot: Slot) -> Option<Sighting> {
        let change = self.next.as_ref().and_then(|next| next.change_of(slot));
        Some(self.sight(slot, self.from.get(slot)?, change, self.moment))
    }

    /// `change` is what the first snapshot that waits does to the slot.
    #[inline(always)]
    fn sight(&self, slot: Slot, from: &Track, change: Option<&Change>, moment: Moment) -> Sighting {
        let mut sighting = Sighting {
            slot,
            id: from.id,
            kind: from.kind,
            position: from.position_at(moment, self.gravity),
            velocity: from.velocity(),
            yaw: from.look.yaw(),
            pitch: from.look.pitch(),
            health: from.look.health(),
            stance: from.look.stance(),
            action: from.look.action(),
            gear: from.gear,
        };
        let Some(to) = change.and_then(|it| it.track.as_ref()).filter(|to| to.id == from.id) else {
            return sighting;
        };
        let to_tick = self.next.as_ref().map_or(self.from_tick, |next| next.header.tick);
        let share = moment.since(self.from_tick) / to_tick.since(self.from_tick).max(1) as f32;
        let (share, end) = (share.clamp(0.0, 1.0), to.position_at(to_tick, self.gravity));
        if end.distance(from.position_at(to_tick, self.gravity)) < TELEPORT {
            sighting.position = from.position_at(self.from_tick, self.gravity).lerp(end, share);
            sighting.yaw = sighting.yaw.lerp(to.look.yaw(), share);
        }
        if to.look.action().is_some_and(|action| moment.tick.has_reached(action.started)) {
            sighting.action = to.look.action();
        }
        sighting
    }
}
