//! The server's message: the player's own exact state, and news of the actors in view.

mod own;

use glam::Vec3;
pub use own::{Offer, Own, Score};
use serde::{Deserialize, Serialize};

use super::bits::{BitReader, BitSink, BitWriter, Bits};
use super::commands::CommandNumber;
use super::look::Look;
use super::patch::{Patch, Scope};
use super::table::{Change, Slot, Table};
use super::track::{Grain, Track};
use super::{Channel, MAX_MESSAGE_BYTES, Malformed};
use crate::ids::{AbilityId, ActorId, BulletId, CharacterId, FixtureId, ItemId, Kind};
use crate::kit::Gear;
use crate::time::{Tick, Ticks};

pub const SNAPSHOT_INTERVAL: Ticks = Ticks(3);

/// Moving actors this near, in metres, are in every snapshot...
pub const NEAR: f32 = 20.0;
/// ...or the nearest this many, in a crowd.
pub const MAX_NEAR: usize = 100;

/// Each update starts with one of these.
const SAME: Bits = Bits::new(0b1, 1);
const FRESH: Bits = Bits::new(0b10, 2);
const LATE: Bits = Bits::new(0b100, 3);
const WHOLE: Bits = Bits::new(0b1000, 4);
const CLEAR: Bits = Bits::new(0b0000, 4);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Of the news. It is a whole number of intervals from that of any other snapshot.
    pub tick: Tick,
    /// The last command that `own` reflects.
    pub last_command: CommandNumber,
    pub own: Own,
}

impl Header {
    /// Half of its bytes are zero, and those take one bit each.
    fn write(&self, writer: &mut BitWriter) {
        let mut bytes = Vec::with_capacity(size_of::<Header>());
        super::encode_onto(self, &mut bytes);
        writer.unsigned(bytes.len() as u32, 7);
        for byte in bytes.into_iter().map(u64::from) {
            let is_set = byte != 0;
            writer.put(byte << 1 | u64::from(is_set), 1 + 8 * u32::from(is_set));
        }
    }

    fn read(reader: &mut BitReader) -> Result<Header, Malformed> {
        let mut bytes = Vec::with_capacity(size_of::<Header>());
        for _ in 0..reader.unsigned(7)? {
            bytes.push(reader.optional(8)?.unwrap_or_default() as u8);
        }
        let (header, _) = super::decode::<Header, MAX_MESSAGE_BYTES>(&bytes)?;
        header.own.motion.is_plausible().then_some(header).ok_or(Malformed)
    }
}

/// What both sides assume of an actor that is new to a client, whose player stands at `feet`.
fn stranger((id, kind): (ActorId, Kind), tick: Tick, feet: Vec3) -> Track {
    let track = Track::new(id, kind, Look::usual(), Gear::default());
    track.heading(tick, feet, Vec3::ZERO, Grain::Fine)
}

/// An update in bits, for all the clients that have the track that it starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parcel(Bits);

impl Parcel {
    /// The track still holds.
    pub const SAME: Parcel = Parcel(SAME);
    /// The slot has no actor.
    pub const CLEAR: Parcel = Parcel(CLEAR);

    /// For a track that is new in the snapshot of `now`. It is empty if the two differ so much that
    /// it does not fit.
    #[inline(always)]
    pub fn between(known: &Track, track: &Track, now: Tick, gravity: f32) -> Parcel {
        let patch = Patch::between(known, track, now, gravity);
        debug_assert!(patch.is_fresh());
        Parcel(Bits::of(|word| {
            FRESH.write(word);
            patch.write(word, Scope::Fresh);
        }))
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.count()
    }
}

/// Writes updates, in rising order of slot. Each method says whether its own has fitted the datagram.
pub struct SnapshotWriter<'a> {
    writer: BitWriter,
    header: &'a Header,
    gravity: f32,
    next_slot: u32,
    max_bits: usize,
}

impl<'a> SnapshotWriter<'a> {
    /// The message takes at most `max_bytes`, which is no more than fits a datagram.
    pub fn new(header: &'a Header, gravity: f32, max_bytes: usize) -> SnapshotWriter<'a> {
        let mut bytes = Vec::with_capacity(MAX_MESSAGE_BYTES + 128);
        super::encode_onto(&Channel::Play, &mut bytes);
        let mut writer = BitWriter::after(bytes);
        header.write(&mut writer);
        SnapshotWriter { writer, header, gravity, next_slot: 0, max_bits: max_bytes * 8 }
    }

    pub fn spare_bits(&self) -> usize {
        self.max_bits.saturating_sub(self.writer.len())
    }

    #[inline(always)]
    pub fn push_parcel(&mut self, slot: Slot, parcel: Parcel) -> bool {
        self.push(slot, |writer| parcel.0.write(writer))
    }

    /// `known` is the track of the same actor that the client has in the slot, if it has any.
    pub fn push_track(&mut self, slot: Slot, known: Option<&Track>, track: &Track) -> bool {
        let stranger =
            stranger((track.id, track.kind), self.header.tick, self.header.own.motion.position);
        let patch =
            Patch::between(known.unwrap_or(&stranger), track, self.header.tick, self.gravity);
        let (tag, scope) = match known {
            Some(_) if patch.is_fresh() => (FRESH, Scope::Fresh),
            Some(_) => (LATE, Scope::Late),
            None => (WHOLE, Scope::Whole),
        };
        self.push(slot, |writer| {
            tag.write(writer);
            if scope == Scope::Whole {
                write_identity(writer, track);
            }
            patch.write(writer, scope);
        })
    }

    #[inline(always)]
    fn push(&mut self, slot: Slot, write: impl FnOnce(&mut BitWriter)) -> bool {
        let before = self.writer.len();
        self.writer.unsigned(u32::from(slot.0) - self.next_slot, 2);
        write(&mut self.writer);
        let fits = self.writer.len() <= self.max_bits;
        if fits {
            self.next_slot = u32::from(slot.0) + 1;
        } else {
            self.writer.truncate(before);
        }
        fits
    }

    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}

fn write_identity(writer: &mut BitWriter, track: &Track) {
    let (sort, place) = match track.kind {
        Kind::Bullet(BulletId(place)) => (0, place),
        Kind::Character(CharacterId(place)) => (1, place),
        Kind::Pickup(ItemId(place)) => (2, place),
        Kind::Loose(ItemId(place)) => (3, place),
        Kind::Fixture(FixtureId(place)) => (4, place),
        Kind::Flash(AbilityId(place)) => (5, place),
    };
    writer.unsigned(track.id.index() as u32, 14);
    writer.unsigned(track.id.generation(), 4);
    writer.unsigned(sort, 1);
    writer.unsigned(place.into(), 2);
}

fn read_identity(reader: &mut BitReader) -> Result<(ActorId, Kind), Malformed> {
    let (index, generation) = (reader.unsigned(14)? as usize, reader.unsigned(4)?);
    let kind = match (reader.unsigned(1)?, reader.unsigned(2)? as u16) {
        (0, place) => Kind::Bullet(BulletId(place)),
        (1, place) => Kind::Character(CharacterId(place)),
        (2, place) => Kind::Pickup(ItemId(place)),
        (3, place) => Kind::Loose(ItemId(place)),
        (4, place) => Kind::Fixture(FixtureId(place)),
        (5, place) => Kind::Flash(AbilityId(place)),
        _ => return Err(Malformed),
    };
    (index < ActorId::MAX_ACTORS).then(|| (ActorId::new(index, generation), kind)).ok_or(Malformed)
}

/// What [`SnapshotWriter`] wrote. Both lists are in rising order of slot.
#[derive(Debug, PartialEq)]
pub struct Snapshot {
    pub tick: Tick,
    /// The player's.
    pub feet: Vec3,
    pub changes: Vec<Change>,
    /// The slots whose tracks still hold.
    pub confirmed: Vec<Slot>,
}

impl Snapshot {
    pub fn change_of(&self, slot: Slot) -> Option<&Change> {
        self.changes.binary_search_by_key(&slot, |it| it.slot).ok().map(|at| &self.changes[at])
    }
}

/// A snapshot's updates, as they came. They follow on from those of the snapshot before.
pub struct Unread {
    pub tick: Tick,
    feet: Vec3,
    bytes: Vec<u8>,
    /// How many bits the header takes.
    start: usize,
}

impl Unread {
    pub fn open(snapshot: &[u8]) -> Result<(Header, Unread), Malformed> {
        let mut reader = BitReader::new(snapshot);
        let header = Header::read(&mut reader)?;
        let (tick, feet) = (header.tick, header.own.motion.position);
        Ok((header, Unread { tick, feet, bytes: snapshot.into(), start: reader.position() }))
    }

    /// `known` has the changes of every earlier snapshot that has arrived. If one is lacking, a patch
    /// may be for a slot that is empty there, and is left out.
    pub fn read(&self, known: &Table, gravity: f32) -> Result<Snapshot, Malformed> {
        let Unread { tick, feet, ref bytes, start } = *self;
        let mut reader = BitReader::resume(bytes, start);
        // The tracks are looked up afterwards, when they have had time to reach the cache.
        let mut updates = Vec::with_capacity(bytes.len() / 4);
        let (mut confirmed, mut next_slot) = (Vec::with_capacity(2 * MAX_NEAR), 0);
        while !reader.is_finished() {
            let index = next_slot + reader.unsigned(2)? as usize;
            if index >= Slot::COUNT {
                return Err(Malformed);
            }
            next_slot = index + 1;
            let slot = Slot(index as u16);
            if reader.flag()? {
                confirmed.push(slot);
                continue;
            }
            known.warm(slot);
            let (scope, stranger) = if reader.flag()? {
                (Scope::Fresh, None)
            } else if reader.flag()? {
                (Scope::Late, None)
            } else if reader.flag()? {
                (Scope::Whole, Some(read_identity(&mut reader)?))
            } else {
                updates.push((slot, None, None));
                continue;
            };
            updates.push((slot, Some(Patch::read(&mut reader, scope)?), stranger));
        }

        let mut changes = Vec::with_capacity(updates.len());
        changes.extend(updates.iter().filter_map(|(slot, patch, identity)| {
            let Some(patch) = patch else { return Some(Change { slot: *slot, track: None }) };
            let stranger = identity.map(|it| stranger(it, tick, feet));
            let track = patch.apply(stranger.as_ref().or(known.get(*slot))?, tick, gravity);
            Some(Change { slot: *slot, track: Some(track) })
        }));
        Ok(Snapshot { tick, feet, changes, confirmed })
    }
}
