use fastrand::Rng;
use glam::{I8Vec2, Vec3};
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::ids::{ActorId, BulletId, CharacterId, ItemId, Kind};
use ravelin_shared::movement::Motion;
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::commands::{CommandNumber, Commands, MAX_COMMANDS};
use ravelin_shared::protocol::ledger::{Change, Receipt, Slot, Table};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::{
    DeltaWriter, Header, Own, SnapshotWriter, Update, read_changes,
};
use ravelin_shared::protocol::track::Track;
use ravelin_shared::protocol::{Channel, MAX_MESSAGE_BYTES};
use ravelin_shared::time::{Moment, Tick, Ticks};

const GRAVITY: f32 = 18.0;

fn header(tick: Tick) -> Header {
    let own = Own { motion: Motion::at(Vec3::ONE), health: 1.0, ..Own::default() };
    Header { tick, base_age: 3, last_command: CommandNumber(9), own }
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
    Track::new(ActorId::new(index * 1000, index as u32), kind, tick, position, velocity, look)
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

#[test]
fn snapshots_read_back_exactly_and_fit_a_datagram_while_the_tick_wraps() {
    let (mut random, mut table) = (Rng::with_seed(1), Table::default());
    let mut deltas = DeltaWriter::default();
    for step in 0..400 {
        let header = header(Tick(u32::MAX - 600) + Ticks(step * 3));
        let mut changes = Vec::new();
        for slot in (0..random.u16(..400)).step_by(random.usize(1..4)).map(Slot) {
            let track = match random.u8(..4) {
                0 => None,
                1 => table.get(slot).copied(),
                _ => Some(any_track(&mut random, header.tick)),
            };
            changes.push(Change { slot, track });
        }
        let mut writer = SnapshotWriter::new(&header, GRAVITY);
        changes.retain(|Change { slot, track }| {
            let Some(track) = track else { return writer.push(*slot, Update::Clear) };
            let known = table.get(*slot).filter(|known| known.id == track.id);
            let delta = known.and_then(|known| deltas.between(known, track, GRAVITY));
            let update = match &delta {
                _ if known == Some(track) => Update::Same,
                Some(delta) => Update::Delta(track.tick, delta),
                None => Update::Track { known, track },
            };
            writer.push(*slot, update)
        });
        let bytes = writer.finish();

        let (read, rest) = Header::split(Channel::split(&bytes).unwrap().1).unwrap();
        assert!(bytes.len() <= MAX_MESSAGE_BYTES && read == header);
        assert_eq!(read_changes(rest, &header, &table, GRAVITY).unwrap(), changes);
        table.apply(&changes);
    }
}

#[test]
fn the_most_commands_read_back_exactly_and_fit_a_datagram() {
    let mut random = Rng::with_seed(2);
    for count in 0..=MAX_COMMANDS {
        let newest = Tick(random.u32(..));
        let receipt = Receipt { base: newest - Ticks(30), newest, arrived: random.u64(..1 << 10).into() };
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
    for _ in 0..20_000 {
        let mask = random.u8(..) | random.u8(..);
        let bytes: Vec<u8> = (0..random.usize(..80)).map(|_| random.u8(..) & mask).collect();

        assert!(
            Commands::decode(&bytes)
                .ok()
                .is_none_or(|message| message.commands.len() <= MAX_COMMANDS)
        );
        assert!(
            Header::split(&bytes).ok().is_none_or(|(header, _)| header.own.motion.is_plausible())
        );
        for change in read_changes(&bytes, &header, &table, GRAVITY).unwrap_or_default() {
            assert!(
                change
                    .track
                    .is_none_or(|track| track.position_at(header.tick, GRAVITY).is_finite())
            );
        }
    }
}
