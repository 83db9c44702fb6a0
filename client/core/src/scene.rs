//! Everyone else, as they are at the moment that is drawn.

use std::collections::VecDeque;

use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::{Action, Stance};
use ravelin_shared::protocol::snapshot::{MAX_NEAR, NEAR};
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

pub struct Arrival {
    pub tick: Tick,
    pub viewer: Vec3,
    /// These two are in rising order of slot.
    pub changes: Vec<Change>,
    pub confirmed: Vec<Slot>,
}

impl Arrival {
    fn change_of(&self, slot: Slot) -> Option<&Change> {
        self.changes.binary_search_by_key(&slot, |it| it.slot).ok().map(|at| &self.changes[at])
    }
}

pub struct Scene {
    gravity: f32,
    moment: Moment,
    /// As of the last snapshot that the moment has passed.
    from: Table,
    from_tick: Tick,
    waiting: VecDeque<Arrival>,
    passed: u32,
    pub near_news: NearNews,
}

impl Scene {
    pub fn new(tick: Tick, gravity: f32) -> Scene {
        let (from, waiting, near_news) = Default::default();
        Scene { gravity, moment: tick.into(), from, from_tick: tick, waiting, passed: 0, near_news }
    }

    pub fn push(&mut self, arrival: Arrival) {
        self.waiting.push_back(arrival);
    }

    pub fn advance_to(&mut self, moment: Moment) {
        self.moment = moment;
        loop {
            let is_crowded = self.waiting.len() > MAX_WAITING;
            let is_due =
                |arrival: &mut Arrival| is_crowded || moment.tick.has_reached(arrival.tick);
            let Some(arrival) = self.waiting.pop_front_if(is_due) else { return };
            self.from.apply(&arrival.changes);
            self.from_tick = arrival.tick;
            self.passed = (self.passed + 1) % SAMPLE_EVERY;
            if self.passed == 0 {
                self.count_near(&arrival);
            }
        }
    }

    fn count_near(&mut self, arrival: &Arrival) {
        let moving = self.from.iter().filter(|(_, track)| track.is_moving());
        let distance =
            |track: &Track| track.position_at(arrival.tick, self.gravity).distance(arrival.viewer);
        let mut near: Vec<(f32, Slot)> = moving
            .map(|(slot, track)| (distance(track), slot))
            .filter(|near| near.0 <= NEAR)
            .collect();
        if near.len() > MAX_NEAR {
            near.select_nth_unstable_by(MAX_NEAR, |a, b| a.0.total_cmp(&b.0));
        }
        for (_, slot) in near.iter().take(MAX_NEAR) {
            let is_told =
                arrival.confirmed.binary_search(slot).is_ok() || arrival.change_of(*slot).is_some();
            self.near_news.moving += 1;
            self.near_news.told += u64::from(is_told);
        }
    }

    pub fn moment(&self) -> Moment {
        self.moment
    }

    pub fn all_at(&self, moment: Moment) -> impl Iterator<Item = Sighting> {
        let mut changes = self.waiting.front().map_or(&[][..], |next| &next.changes);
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
        let change = self.waiting.front().and_then(|next| next.change_of(slot));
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
        let to_tick = self.waiting.front().map_or(self.from_tick, |arrival| arrival.tick);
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
