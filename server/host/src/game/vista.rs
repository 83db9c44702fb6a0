//! The tracks that clients are sent. They are worked out and encoded once, for all clients.
//!
//! A client carries each actor on along its last track. The server does the same, and makes a new
//! track when the two have drifted further apart than the eye forgives. That depends on the
//! distance, so each actor has a near track and a far one.

use glam::Vec3;
use ravelin_shared::cache;
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::snapshot::Parcel;
use ravelin_shared::protocol::track::{Grain, Track};
use ravelin_shared::time::Tick;
use ravelin_simulation::{Arena, Sight, Simulation};

use super::atlas::{Atlas, Brief, Range, stir};

/// How far off an actor may be.
pub struct Tolerance {
    pub metres: f32,
    /// In steps of its facing.
    turn: u8,
    /// A track that is renewed for its look gets a new course too, unless the old one would hold
    /// for this many seconds more.
    lead: f32,
}

/// By range.
pub const TOLERANCES: [Tolerance; 2] = [
    Tolerance { metres: 0.085, turn: 2, lead: 0.2 },
    Tolerance { metres: 0.44, turn: 8, lead: 0.4 },
];
/// An actor that is this far off its track, in metres, was put there.
const LEAP: f32 = 4.0;

#[derive(Clone, Copy)]
struct Record {
    /// By range, as is the next.
    tracks: [Track; 2],
    /// Where the list of replaced tracks has the ones before, if these are new.
    replaced: [u32; 2],
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    pub atlas: Atlas,
    /// By the index of the id, as is the next.
    records: Vec<Option<Record>>,
    /// For each range, what brings a client from the last snapshot's track to this one's. It is
    /// stale unless the brief's stir says otherwise.
    parcels: Vec<[Parcel; 2]>,
    replaced: Vec<Track>,
    sights: Vec<Sight>,
}

impl Vista {
    pub fn new(arena: &Arena) -> Vista {
        let (tick, records, parcels, replaced, sights) = Default::default();
        let (gravity, atlas) = (arena.content.rules.gravity, Atlas::new(&arena.level));
        Vista { tick, gravity, atlas, records, parcels, replaced, sights }
    }

    /// Moves on to the next snapshot.
    pub fn refresh(&mut self, simulation: &mut Simulation) {
        let mut sights = std::mem::take(&mut self.sights);
        simulation.survey_into(&mut sights);
        let span = simulation.index_span().max(self.records.len());
        self.tick = simulation.now();
        self.records.resize(span, None);
        self.parcels.resize(span, Default::default());
        self.replaced.clear();
        self.atlas.begin(span);
        for (place, sight) in sights.iter().enumerate() {
            if let Some(later) = sights.get(place + cache::LEAD) {
                cache::warm(&self.records[later.id.index()]);
            }
            let brief = self.revise(sight);
            self.atlas.enter(sight.id.index(), brief);
        }
        self.atlas.finish();
        self.sights = sights;
    }

    #[inline(always)]
    fn revise(&mut self, sight: &Sight) -> Brief {
        let (index, now, gravity) = (sight.id.index(), self.tick, self.gravity);
        let (mut stirred, mut swerve) = (0, 0.0_f32);
        let record = self.records[index].as_mut();
        let Some(record) = record.filter(|it| it.tracks[0].id == sight.id && self.atlas.had(index))
        else {
            self.introduce(sight);
            return Brief::new(sight.position, sight.seen_from, 0.0, stir::BORN);
        };
        for range in Range::BOTH {
            let (track, tolerance) =
                (&mut record.tracks[range as usize], &TOLERANCES[range as usize]);
            let drift = track.position_at(now, gravity).distance_squared(sight.position);
            let strays = (drift >= tolerance.metres * tolerance.metres)
                | sight.look.differs_from(&track.look, tolerance.turn)
                | (sight.gear != track.gear);
            let parcel = &mut self.parcels[index][range as usize];
            if strays {
                record.replaced[range as usize] = self.replaced.len() as u32;
                self.replaced.push(*track);
                let (new, change) = renew(track, sight, range, drift.sqrt(), (now, gravity));
                (*parcel, swerve) = (new, swerve.max(change));
                stirred |= stir::parcel(range) | stir::renewed(range);
                if range == Range::Near && drift > LEAP * LEAP {
                    self.atlas.arrivals.push(index as u32);
                }
            }
        }
        stirred |=
            (stir::MOVES | stir::parcel(Range::Near)) * u8::from(record.tracks[0].is_moving());
        Brief::new(sight.position, sight.seen_from, swerve, stirred)
    }

    #[inline(never)]
    fn introduce(&mut self, sight: &Sight) {
        let track = Track::new(sight.id, sight.kind, sight.look, sight.gear);
        let tracks = Range::BOTH.map(|range| on_course(track, sight, range, self.tick));
        self.records[sight.id.index()] = Some(Record { tracks, replaced: [0; 2] });
        self.atlas.arrivals.push(sight.id.index() as u32);
    }

    #[inline(always)]
    pub fn parcel(&self, index: usize, range: Range) -> Parcel {
        let parcel = self.parcels[index][range as usize];
        std::hint::select_unpredictable(self.is_renewed(index, range), parcel, Parcel::SAME)
    }

    #[inline(always)]
    fn is_renewed(&self, index: usize, range: Range) -> bool {
        self.atlas.briefs[index].stir() & stir::renewed(range) != 0
    }

    /// Starts to fetch an actor's tracks.
    #[inline]
    pub fn warm(&self, index: usize) {
        cache::warm(&self.records[index]);
    }

    fn record(&self, index: usize) -> &Record {
        self.records[index].as_ref().expect("what is in the atlas has a record")
    }

    pub fn track(&self, index: usize, range: Range) -> &Track {
        &self.record(index).tracks[range as usize]
    }

    /// The track that held at the last snapshot, of an actor that was there then.
    pub fn last_track(&self, index: usize, range: Range) -> &Track {
        match self.is_renewed(index, range) {
            true => &self.replaced[self.record(index).replaced[range as usize] as usize],
            false => self.track(index, range),
        }
    }
}

/// What stands still is always placed finely, or it would hover or sink.
#[inline(always)]
fn on_course(track: Track, sight: &Sight, range: Range, now: Tick) -> Track {
    let is_coarse = range == Range::Far && sight.velocity.length_squared() > 0.25;
    let grain = if is_coarse { Grain::Coarse } else { Grain::Fine };
    track.heading(now, sight.position, sight.velocity, grain)
}

/// Changes no more of a track than is worth its bits. Returns how, and by how much its velocity was off.
#[inline(never)]
fn renew(
    track: &mut Track,
    sight: &Sight,
    range: Range,
    drift: f32,
    (now, gravity): (Tick, f32),
) -> (Parcel, f32) {
    let (old, tolerance) = (*track, &TOLERANCES[range as usize]);
    let swerve = old.velocity_at(now, gravity).distance(sight.velocity);
    (track.look, track.gear) = (sight.look.facing_as(&old.look, tolerance.turn / 2), sight.gear);
    if drift + swerve * tolerance.lead >= tolerance.metres
        || old.is_falling() != (sight.look.stance() == Stance::Airborne)
        || (old.is_moving() && sight.velocity == Vec3::ZERO)
    {
        *track = on_course(*track, sight, range, now);
    }
    (Parcel::between(&old, track, now, gravity), swerve)
}
