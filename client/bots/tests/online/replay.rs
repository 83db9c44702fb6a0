//! A recorded game plays back to the same state.

use std::io::{self, Write};
use std::sync::mpsc;
use std::sync::{Arc, Mutex};

use ravelin_server::console::Order;
use ravelin_server::level::open_arena;
use ravelin_server::replay::{Entry, Playback, Reader, Recorder, Verdict};
use ravelin_shared::content::{Content, Files};

use crate::table::*;

/// The bytes so far. The channel closes when the recorder has finished.
struct Tape(
    Arc<Mutex<Vec<u8>>>,
    #[expect(dead_code, reason = "it is only dropped")] mpsc::Sender<()>,
);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the recording, and the digest at its end.
fn record(max_bytes: u64, play: impl FnOnce(&mut Table)) -> (Vec<u8>, String) {
    let (bytes, (open, closed)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
    let mut table = Table::empty(&VALLEY, (None, 1));
    table.game.record(Recorder::writing_to(Tape(bytes.clone(), open), max_bytes).unwrap());
    play(&mut table);
    let digest = table.game.simulation.digest().to_string();
    table.game.stop();
    closed.recv().ok();
    let bytes = bytes.lock().unwrap().clone();
    (bytes, digest)
}

fn replay(bytes: &[u8], mut alter: impl FnMut(Entry) -> Entry) -> anyhow::Result<Verdict> {
    let (mut reader, mut playback) = (Reader::new(bytes)?, Playback::new(1));
    while let Some(entry) = reader.next_entry()? {
        playback.play(alter(entry), None)?;
    }
    playback.verdict()
}

fn fight(table: &mut Table, seconds: f32) {
    let mut brains = table.brains();
    for tick in ticks(seconds) {
        table.tick(|nth, session, now| brains[nth].think(session, now));
        // A host looks at its world, which a replay does not.
        if tick % 100 == 7 {
            drop((
                table.game.truth(),
                table.game.census(),
                table.game.simulation.sketch(Vec3::ZERO),
            ));
        }
    }
}

fn order(table: &mut Table, line: &str) -> bool {
    table.game.obey(Order::read(line).unwrap().unwrap()).is_ok()
}

fn skirmish(table: &mut Table) {
    (0..2).for_each(|_| table.join(POOR));
    order(table, "spawn swordsman 0 0 0 --count 20 --radius 20");
    fight(table, 6.0);
}

#[test]
fn joins_leaves_console_lines_levels_and_other_content_all_play_back() {
    let brute = Files::embedded().get("characters/brute.ron").unwrap().to_vec();
    let mut content = Content::load(Files::embedded().with("characters/ogre.ron", brute)).unwrap();
    content.rules.friendly_fire = true;
    let other = open_arena(content, "flat").unwrap();

    let (bytes, digest) = record(u64::MAX, |table| {
        (0..4).for_each(|_| table.join(AWFUL));
        fight(table, 6.0);
        assert!(order(table, "spawn stalker 0 0 0 --count 30 --radius 25 --name pack"));
        assert!(order(table, "give \"player 1\" grenade_launcher") && !order(table, "give x y"));
        assert!(order(table, "damage pack#3 20 --from \"player 2\""));
        table.plugs[3].set_cut(true);
        table.sessions.truncate(2);
        fight(table, 12.0);
        assert!(order(table, "match start"));
        fight(table, 1.0);

        table.game.change_level(other);
        table.sessions.clear();
        skirmish(table);
        assert!(order(table, "spawn ogre 0 0 0 --count 3 --radius 5"));
        fight(table, 2.0);
        assert!(table.game.census().monster_deaths > 10);
    });

    let verdict = replay(&bytes, |entry| entry).unwrap();
    assert_eq!((verdict.hash, verdict.ticks, verdict.complete), (digest, 27 * 60, true));
    assert!(verdict.checks > 12 && verdict.level == "flat");
}

#[test]
fn a_recording_is_good_up_to_a_cut_and_damage_or_another_outcome_is_named() {
    let (bytes, _) = record(u64::MAX, skirmish);

    let cut = replay(&bytes[..bytes.len() * 3 / 4], |entry| entry).unwrap();
    assert!(!cut.complete && (240..360).contains(&cut.ticks) && cut.checks >= 3, "{cut:?}");

    // The first is in a length, which then reaches past the end of the file.
    for place in [18, bytes.len() - 1] {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x40;
        assert!(replay(&damaged, |it| it).unwrap_err().to_string().contains("damaged at byte"));
    }

    let fewer = |entry| match entry {
        Entry::Order(line) => Entry::Order(line.replace("20", "19")),
        other => other,
    };
    assert!(replay(&bytes, fewer).unwrap_err().to_string().contains("parts from the recording"));
}

#[test]
fn a_recording_stops_at_its_limit_and_play_goes_on() {
    let (bytes, _) = record(2000, skirmish);

    assert!((1900..=2000).contains(&bytes.len()));
    assert!(replay(&bytes, |entry| entry).is_ok_and(|it| it.ticks > 50 && !it.complete));
}

#[test]
fn a_disk_that_hangs_holds_up_no_tick() {
    let (reader, writer) = io::pipe().unwrap();
    let mut table = Table::empty(&FLAT, (Some(0), 1));
    table.game.record(Recorder::writing_to(writer, u64::MAX).unwrap());

    // Far more than the pipe and the recorder's queue hold together.
    table.idle(600.0);

    assert_eq!(table.game.census().tick, 36_000);
    drop(reader);
}
