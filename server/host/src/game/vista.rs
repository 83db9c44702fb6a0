//! The tracks that clients are sent. They are worked out and encoded once, for all clients.
//!
//! A client carries each actor on along its last track. The server does the same, and makes a new
//! track when the two would drift further apart than the eye forgives. That depends on the
//! distance, so each actor has a track for each of three ranges.

use ravelin_shared::cache;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::snapshot::{Delta, DeltaWriter, Update};
use ravelin_shared::protocol::track::{self, Track};
use ravelin_shared::time::{Tick, Ticks};
use ravelin_simulation::{Arena, Changes, Sight, Simulation};

use super::archive::{Archive, Edition, Revision, Shelf};
use super::atlas::{Atlas, Brief, Range};

/// For each range, how far off an actor may be: in metres, and in steps of its facing.
const TOLERANCES: [(f32, u8); 3] = [(0.075, 2), (0.36, 6), (0.44, 8)];
/// An actor that is this far off its track, in metres, was put there.
const LEAP: f32 = 4.0;
/// A parcel's swerve counts in steps of this many m/s.
const SWERVE_STEP: f32 = 0.125;

/// A track as its difference from the one before, which is the one that most clients have.
#[derive(Clone, Copy, Default)]
struct Parcel {
    delta: Delta,
    tick: Tick,
    base: Option<Revision>,
    /// How much the two velocities differ.
    swerve: u8,
}

/// The tracks that hold for an actor, from near to far.
#[derive(Clone, Copy)]
struct Record {
    editions: [Edition; 3],
    shelf: Shelf,
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    pub atlas: Atlas,
    /// By the index of the id, as is the next.
    records: Vec<Option<Record>>,
    parcels: Vec<[Parcel; 3]>,
    archive: Archive,
    changes: Changes,
    deltas: DeltaWriter,
}

impl Vista {
    pub fn new(arena: &Arena) -> Vista {
        let (tick, records, parcels, archive, changes, deltas) = Default::default();
        let (gravity, atlas) = (arena.content.rules.gravity, Atlas::new(&arena.level));
        Vista { tick, gravity, atlas, records, parcels, archive, changes, deltas }
    }

    /// It must run on every tick on which there are clients.
    pub fn refresh(&mut self, simulation: &mut Simulation) {
        let has_paused = self.tick + Ticks(1) != simulation.now();
        self.tick = simulation.now();
        let mut changes = std::mem::take(&mut self.changes);
        simulation.survey_changes(&mut changes, has_paused);
        self.records.resize(changes.span, None);
        self.parcels.resize(changes.span, Default::default());
        self.atlas.begin(self.tick, changes.span);
        changes.gone.iter().for_each(|index| self.atlas.erase(*index));
        for (place, sight) in changes.sights.iter().enumerate() {
            if let Some(index) =
                changes.sights.get(place + cache::LEAD).map(|later| later.id.index())
            {
                cache::warm(&self.records[index]);
                cache::warm(&self.parcels[index]);
                cache::warm(&self.atlas.briefs[index]);
            }
            self.revise(sight);
        }
        self.atlas.finish();
        self.changes = changes;
    }

    /// A new track for one range serves the nearer ones too.
    #[inline]
    fn revise(&mut self, sight: &Sight) {
        let (index, is_known) = (sight.id.index(), self.atlas.holds(sight.id));
        let record = self.records[index].as_ref().filter(|_| is_known);
        let Some(editions) = record.map(|record| &record.editions) else {
            return self.publish(sight, 2, true);
        };
        // It may not be looked at again for a few ticks, so the tracks must hold until then.
        let until = self.tick + sight.holds_for;
        let expected = track::carry(
            sight.position,
            sight.velocity,
            &sight.look,
            sight.holds_for.seconds(),
            self.gravity,
        );
        let drift =
            |track: &Track| track.position_at(until, self.gravity).distance_squared(expected);
        let strays = |range: usize| {
            let (track, (metres, steps)) = (&editions[range].track, TOLERANCES[range]);
            (drift(track) >= metres * metres)
                | sight.look.differs_from(&track.look, steps)
                | (sight.gear != track.gear)
        };
        match [strays(2), strays(1), strays(0)] {
            [false, false, false] => self.atlas.follow(sight),
            [false, is_middle_off, _] => self.publish(sight, is_middle_off.into(), false),
            [true, ..] => self.publish(sight, 2, drift(&editions[0].track) > LEAP * LEAP),
        }
    }

    fn publish(&mut self, sight: &Sight, furthest: usize, has_arrived: bool) {
        let Sight { id, kind, position, velocity, look, gear, .. } = *sight;
        let track = Track::new(id, kind, self.tick, position, velocity, look).with(gear);
        let (record, parcels) = (&mut self.records[id.index()], &mut self.parcels[id.index()]);
        // Revisions go on from one holder of an index to the next.
        let last = record.as_ref().map(|record| record.editions[0].revision);
        let edition = Edition { revision: Revision::after(last, track.is_moving()), track };
        match record.as_mut().filter(|record| record.editions[0].track.id == id) {
            Some(Record { editions, shelf }) => {
                let mut parcel = Parcel::default();
                for range in 0..=furthest {
                    let old = std::mem::replace(&mut editions[range], edition);
                    if range == 0 || parcel.base != Some(old.revision) {
                        let delta = self.deltas.between(&old.track, &track, self.gravity);
                        let swerve = (old.track.velocity().distance(velocity) / SWERVE_STEP) as u8;
                        let (base, delta) =
                            (delta.map(|_| old.revision), delta.unwrap_or_default());
                        parcel = Parcel { delta, tick: self.tick, base, swerve };
                    }
                    parcels[range] = parcel;
                    if editions.get(range + 1).is_none_or(|next| next.revision != old.revision) {
                        self.archive.shelve(old, shelf);
                    }
                }
            }
            None => {
                *record = Some(Record { editions: [edition; 3], shelf: Shelf::default() });
                *parcels = [Parcel { tick: self.tick, ..Parcel::default() }; 3];
            }
        }
        self.atlas.enter(Brief::new(sight, edition.revision), furthest, has_arrived);
    }

    /// Brings a track's parcel into the cache.
    #[inline]
    pub fn warm(&self, id: ActorId, range: Range) {
        cache::warm(&self.parcels[id.index()][range.index()]);
    }

    /// How to tell an actor's track for a range to a client that has settled on another.
    #[inline]
    pub fn update(&self, id: ActorId, range: Range, settled: Option<Revision>) -> Update<'_> {
        let parcel = &self.parcels[id.index()][range.index()];
        if settled.is_some() && parcel.base == settled {
            return Update::Delta(parcel.tick, &parcel.delta);
        }
        let record = self.records[id.index()].as_ref().expect("what is in the atlas has a record");
        let known = settled.and_then(|settled| {
            let current = record.editions.iter().find(|it| it.revision == settled);
            current.or_else(|| self.archive.find(record.shelf, settled))
        });
        Update::Track {
            known: known.map(|it| &it.track),
            track: &record.editions[range.index()].track,
        }
    }

    /// Roughly how far off a client is that has yet to hear of a track, in tolerances.
    pub fn misfit(&self, id: ActorId, range: Range) -> f32 {
        let parcel = &self.parcels[id.index()][range.index()];
        let age = Ticks(self.tick.since(parcel.tick) as u32).seconds();
        1.0 + f32::from(parcel.swerve) * SWERVE_STEP * age / TOLERANCES[range.index()].0
    }
}
