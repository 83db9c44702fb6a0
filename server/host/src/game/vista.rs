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
use ravelin_shared::time::{Tick, Ticks};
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
    /// The last snapshot that had its actor.
    seen: Tick,
}

pub struct Vista {
    pub tick: Tick,
    pub gravity: f32,
    pub atlas: Atlas,
    /// By the index of the id.
    records: Vec<Option<Record>>,
    /// By range and then by index, after one that confirms: what brings a client from the last
    /// snapshot's track to this one's. It is stale unless the brief's stir says otherwise.
    parcels: [Vec<Parcel>; 2],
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
        let before = std::mem::replace(&mut self.tick, simulation.now());
        self.records.resize(span, None);
        self.parcels.iter_mut().for_each(|parcels| parcels.resize(1 + span, Parcel::SAME));
        self.replaced.clear();
        self.atlas.begin(span);
        for (place, sight) in sights.iter().enumerate() {
            if let Some(later) = sights.get(place + cache::LEAD) {
                cache::warm(&self.records[later.id.index()]);
            }
            let brief = self.revise(sight, before);
            self.atlas.enter(sight.id.index(), brief);
        }
        self.atlas.finish();
        self.sights = sights;
    }

    #[inline(always)]
    fn revise(&mut self, sight: &Sight, before: Tick) -> Brief {
        let (index, now, gravity) = (sight.id.index(), self.tick, self.gravity);
        let (mut stirred, mut swerve) = (0, 0.0_f32);
        let record = self.records[index].as_mut();
        let Some(record) = record.filter(|it| it.tracks[0].id == sight.id && it.seen == before)
        else {
            self.introduce(sight);
            return Brief::new(sight.position, sight.seen_from, 0.0, stir::BORN);
        };
        record.seen = now;
        for range in Range::BOTH {
            let (track, tolerance) =
                (&mut record.tracks[range as usize], &TOLERANCES[range as usize]);
            let drift = track.position_at(now, gravity).distance_squared(sight.position);
            let strays = (drift >= tolerance.metres * tolerance.metres)
                | sight.look.differs_from(&track.look, tolerance.turn)
                | (sight.gear != track.gear);
            if strays {
                record.replaced[range as usize] = self.replaced.len() as u32;
                self.replaced.push(*track);
                let (new, change) = renew(track, sight, range, drift.sqrt(), (now, gravity));
                (self.parcels[range as usize][1 + index], swerve) = (new, swerve.max(change));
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
        self.records[sight.id.index()] = Some(Record { tracks, replaced: [0; 2], seen: self.tick });
        self.atlas.arrivals.push(sight.id.index() as u32);
    }

    /// `stirred` is from the actor's brief.
    #[inline(always)]
    pub fn parcel(&self, index: usize, range: Range, stirred: u8) -> &Parcel {
        let is_renewed = stirred & stir::renewed(range) != 0;
        &self.parcels[range as usize][(1 + index) * usize::from(is_renewed)]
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
        match self.atlas.briefs[index].stir() & stir::renewed(range) != 0 {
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

/// An actor that has soon left a track without turning is being jostled. It is then likelier to keep
/// some of its mean velocity on that track than all of the one that it has just now.
#[inline(always)]
fn steadied(old: &Track, sight: &Sight, now: Tick) -> Vec3 {
    const SOON: f32 = 1.0;
    const SHARE: f32 = 0.35;
    /// In m/s. More is a blow or a leap.
    const MOST: f32 = 5.0;
    let seconds = Ticks(now.since(old.tick()) as u32).seconds();
    let mean = (sight.position - old.position_at(old.tick(), 0.0)) / seconds;
    let is_jostled = (seconds <= SOON)
        & (sight.look.stance() == Stance::Standing)
        & !sight.look.differs_from(&old.look, TOLERANCES[Range::Far as usize].turn)
        & (sight.velocity != Vec3::ZERO)
        & (mean.distance_squared(sight.velocity) < MOST * MOST);
    if is_jostled { sight.velocity.lerp(mean, SHARE) } else { sight.velocity }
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
        let velocity = steadied(&old, sight, now);
        *track = on_course(*track, &Sight { velocity, ..*sight }, range, now);
    }
    (Parcel::between(&old, track, now, gravity), swerve)
}
