use fastrand::Rng;
use glam::{I8Vec2, Vec3};
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::ids::{ActorId, BulletId, CharacterId, ItemId, Kind};
use ravelin_shared::movement::Motion;
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::commands::{CommandNumber, Commands, MAX_COMMANDS};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::{Header, Own, Parcel, Snapshot, SnapshotWriter, Unread};
use ravelin_shared::protocol::table::{Change, Slot, Table};
use ravelin_shared::protocol::track::{Grain, Track};
use ravelin_shared::protocol::{Channel, MAX_MESSAGE_BYTES};
use ravelin_shared::time::{Moment, Tick, Ticks};

const GRAVITY: f32 = 18.0;

fn header(tick: Tick) -> Header {
    let own = Own { motion: Motion::at(Vec3::ONE), health: 1.0, ..Own::default() };
    Header { tick, last_command: CommandNumber(9), own }
}

fn any_track(random: &mut Rng, now: Tick) -> Track {
    let scale = random.f32().powi(8);
    let mut vector = |size: f32| Vec3::from_array([(); 3].map(|()| (random.f32() - 0.5) * size));
    let (position, velocity) = (vector(2000.0 * scale), vector(100.0 * scale));
    let (index, tick) = (random.usize(..4), now - Ticks(random.u32(..3)));
    let item = ItemId(3);
    let kind = [
        Kind::Bullet(BulletId(2)),
        Kind::Character(CharacterId(5)),
        Kind::Pickup(item),
        Kind::Loose(item),
    ][index];
    let action = Act::ALL
        .get(random.usize(..9))
        .map(|act| Action { act: *act, started: tick - Ticks(random.u32(..99)) });
    let (yaw, pitch) = (Yaw(random.u16(..)), Pitch(random.i16(..)));
    let look = Look::new(yaw, pitch, random.f32(), Stance::ALL[random.usize(..6)], action);
    let (grain, began) =
        ([Grain::Fine, Grain::Coarse][random.usize(..2)], now - Ticks(3 * random.u32(..3)));
    let track =
        Track::new(ActorId::new(index * 1000, index as u32), kind, look, Default::default());
    track.heading(began, position, velocity * f32::from(random.u8(..3)), grain)
}

fn any_command(random: &mut Rng, now: Tick) -> Command {
    let view = random
        .bool()
        .then(|| Moment { tick: now - Ticks(random.u32(..40)), fraction: random.u8(..) });
    let (movement, buttons) =
        (I8Vec2::new(random.i8(..), random.i8(..)), Buttons(random.u16(..1 << Buttons::COUNT)));
    Command {
        movement,
        yaw: Yaw(random.u16(..)),
        pitch: Pitch(random.i16(..)),
        focus: 0,
        buttons,
        select: random.bool().then(|| ItemId(random.u16(..))),
        view,
    }
}

fn read(message: &[u8], table: &Table) -> (Header, Snapshot) {
    let (header, updates) = Unread::open(Channel::split(message).unwrap().1).unwrap();
    (header, updates.read(table, GRAVITY).unwrap())
}

fn agree(a: Option<&Track>, b: Option<&Track>) -> bool {
    let facts = |track: Option<&Track>| track.map(|it| (it.id, it.kind, it.look, it.gear));
    facts(a) == facts(b) && a.zip(b).is_none_or(|(a, b)| a.goes_with(b))
}

#[test]
fn snapshots_read_back_exactly_and_fit_a_datagram_while_the_tick_wraps() {
    let (mut random, mut sent, mut heard) = (Rng::with_seed(1), Table::default(), Table::default());
    for step in 0..400 {
        let header = header(Tick(u32::MAX - 600) + Ticks(step * 3));
        let (mut writer, mut confirmed) =
            (SnapshotWriter::new(&header, GRAVITY, MAX_MESSAGE_BYTES), Vec::new());
        for slot in (0..random.u16(..400)).step_by(random.usize(1..4)).map(Slot) {
            let track = (random.u8(..4) > 0).then(|| any_track(&mut random, header.tick));
            let fits = match &track {
                None if random.bool() => {
                    confirmed.extend(writer.push_parcel(slot, Parcel::SAME).then_some(slot));
                    continue;
                }
                None => writer.push_parcel(slot, Parcel::CLEAR),
                Some(it) => {
                    writer.push_track(slot, sent.get(slot).filter(|old| old.id == it.id), it)
                }
            };
            if fits {
                sent.apply(&[Change { slot, track }]);
            }
        }
        let bytes = writer.finish();

        let (opened, snapshot) = read(&bytes, &heard);
        heard.apply(&snapshot.changes);
        assert!(bytes.len() <= MAX_MESSAGE_BYTES);
        assert_eq!((opened, snapshot.confirmed), (header, confirmed));
        assert!((0..400).map(Slot).all(|slot| agree(sent.get(slot), heard.get(slot))));
    }
}

#[test]
fn a_parcel_serves_any_slot_and_a_client_that_lacks_its_start_still_reads_the_rest() {
    let (header, mut table) = (header(Tick(30)), Table::default());
    let actor = Track::new(
        ActorId::new(7, 1),
        Kind::Character(CharacterId(0)),
        Look::usual(),
        Default::default(),
    );
    let old = actor.heading(Tick(0), Vec3::ONE, Vec3::X * 2.0, Grain::Coarse);
    let new = actor.heading(header.tick, Vec3::new(2.3, 1.0, 1.3), Vec3::Z * 2.0, Grain::Coarse);
    table.apply(&[Change { slot: Slot(9), track: Some(old) }]);
    let parcel = Parcel::between(&old, &new, header.tick, GRAVITY);

    let mut writer = SnapshotWriter::new(&header, GRAVITY, MAX_MESSAGE_BYTES);
    assert!([4, 9].into_iter().all(|slot| writer.push_parcel(Slot(slot), parcel)));

    assert!((1..=32).contains(&parcel.bits()));
    assert_eq!(
        read(&writer.finish(), &table).1.changes,
        [Change { slot: Slot(9), track: Some(new) }]
    );
}

#[test]
fn a_receipt_vouches_only_for_what_has_arrived_lately() {
    let arrivals = [3, 12, 9, 102, 96, 102].map(Tick);
    let receipt = arrivals.into_iter().fold(Receipt::of_only(Tick(0)), Receipt::and);

    let vouched = (0..40).map(|nth| Tick(nth * 3)).filter(|tick| receipt.includes(*tick));

    assert_eq!(Vec::from_iter(vouched), [9, 12, 96, 102].map(Tick));
}

#[test]
fn the_most_commands_read_back_exactly_and_fit_a_datagram() {
    let mut random = Rng::with_seed(2);
    for count in 0..=MAX_COMMANDS {
        let newest = Tick(random.u32(..));
        let receipt = Receipt { newest, earlier: [u32::MAX, random.u32(..)][count % 2] };
        let commands = (0..count).map(|_| any_command(&mut random, newest)).collect();
        let message = Commands { receipt, first: CommandNumber(random.u32(..)), commands };

        assert!(message.encode().len() <= MAX_MESSAGE_BYTES);
        assert_eq!(Commands::decode(Channel::split(&message.encode()).unwrap().1), Ok(message));
    }
}

#[test]
fn random_bytes_are_refused_or_read_within_bounds() {
    let (mut random, mut table, header) = (Rng::with_seed(3), Table::default(), header(Tick(7)));
    let full = (0..64)
        .map(|slot| Change { slot: Slot(slot), track: Some(any_track(&mut random, header.tick)) });
    table.apply(&full.collect::<Vec<_>>());
    let (start, mut read) = (SnapshotWriter::new(&header, GRAVITY, MAX_MESSAGE_BYTES).finish(), 0);
    for _ in 0..20_000 {
        let mask = random.u8(..) | random.u8(..);
        let bytes: Vec<u8> = (0..random.usize(..80)).map(|_| random.u8(..) & mask).collect();

        assert!(
            Commands::decode(&bytes)
                .ok()
                .is_none_or(|message| message.commands.len() <= MAX_COMMANDS)
        );
        let mut message = start.clone();
        message.truncate(random.usize(1..start.len() * 2));
        message.extend(&bytes);
        let Ok((opened, updates)) = Unread::open(&message[1..]) else { continue };
        assert!(opened.own.motion.is_plausible());
        let Ok(snapshot) = updates.read(&table, GRAVITY) else { continue };
        let mut tracks = snapshot.changes.iter().flat_map(|change| change.track);
        assert!(tracks.all(|track| track.position_at(header.tick, GRAVITY).is_finite()));
        read += snapshot.changes.len();
    }
    assert!(read > 100, "{read}");
}
