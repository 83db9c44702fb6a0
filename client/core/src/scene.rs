//! Everyone else, as they are at the moment that is drawn.

use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::Content;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::{Action, Stance};
use ravelin_shared::protocol::Malformed;
use ravelin_shared::protocol::snapshot::{MAX_NEAR, NEAR, SNAPSHOT_INTERVAL, Snapshot, Unread};
use ravelin_shared::protocol::table::{Change, Slot};
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::{Moment, Tick};

use crate::reel::Reel;

/// An actor that is this far off course, in metres, was moved and did not travel.
const TELEPORT: f32 = 8.0;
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

pub struct Scene {
    gravity: f32,
    moment: Moment,
    reel: Reel,
    /// The newest snapshot that has been counted, and how many have since the last sample.
    counted: Tick,
    passed: u32,
    pub updates: Updates,
    pub near_news: NearNews,
}

impl Scene {
    /// For a first snapshot of `tick`.
    pub fn new(tick: Tick, gravity: f32) -> Scene {
        let (passed, updates, near_news) = Default::default();
        let (moment, reel, counted) = (tick.into(), Reel::new(tick), tick - SNAPSHOT_INTERVAL);
        Scene { gravity, moment, reel, counted, passed, updates, near_news }
    }

    /// Says whether it will be used. [`Scene::advance_to`] must follow before anything is drawn.
    pub fn push(&mut self, snapshot: Unread) -> bool {
        self.reel.push(snapshot)
    }

    pub fn advance_to(&mut self, moment: Moment, content: &Content) -> Result<(), Malformed> {
        self.moment = moment;
        while let Some(snapshot) = self.reel.pass(moment.tick, content)? {
            if !self.counted.has_reached(snapshot.tick) {
                self.count(&snapshot);
            }
        }
        Ok(())
    }

    fn count(&mut self, snapshot: &Snapshot) {
        self.counted = snapshot.tick;
        let tracks = snapshot.changes.iter().filter(|change| change.track.is_some()).count();
        self.updates.all += (tracks + snapshot.confirmed.len()) as u64;
        self.updates.confirmations += snapshot.confirmed.len() as u64;
        self.passed = (self.passed + 1) % SAMPLE_EVERY;
        if self.passed == 0 {
            self.count_near(snapshot);
        }
    }

    fn count_near(&mut self, snapshot: &Snapshot) {
        let (tick, viewer) = (snapshot.tick, snapshot.feet);
        let moving = self.reel.frame.table.iter().filter(|(_, track)| track.is_moving());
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
        let mut changes = self.reel.next.as_ref().map_or(&[][..], |next| &next.changes);
        self.reel.frame.table.iter().map(move |(slot, track)| {
            while let [first, rest @ ..] = changes
                && first.slot < slot
            {
                changes = rest;
            }
            self.sight(slot, track, changes.first().filter(|it| it.slot == slot), moment)
        })
    }

    pub fn get(&self, slot: Slot) -> Option<Sighting> {
        let change = self.reel.next.as_ref().and_then(|next| next.change_of(slot));
        Some(self.sight(slot, self.reel.frame.table.get(slot)?, change, self.moment))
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
        let from_tick = self.reel.frame.tick;
        let to_tick = self.reel.next.as_ref().map_or(from_tick, |next| next.tick);
        let share = moment.since(from_tick) / to_tick.since(from_tick).max(1) as f32;
        let (share, end) = (share.clamp(0.0, 1.0), to.position_at(to_tick, self.gravity));
        if end.distance(from.position_at(to_tick, self.gravity)) < TELEPORT {
            sighting.position = from.position_at(from_tick, self.gravity).lerp(end, share);
            sighting.yaw = sighting.yaw.lerp(to.look.yaw(), share);
        }
        if to.look.action().is_some_and(|action| moment.tick.has_reached(action.started)) {
            sighting.action = to.look.action();
        }
        sighting
    }
}
