//! Any bytes are played as a recording. It plays, or is refused with a reason.

use std::cell::RefCell;
use std::io::Read;

use ravelin_server::console::Order;
use ravelin_server::replay::{Entry, Playback, Reader, Recorder, frame};
use ravelin_shared::protocol::encode;
use ravelin_shared::time::TICK;

use crate::console::MAX_COUNT;
use crate::rig::{FLAT, Rig};
use crate::{Target, commands, pieces};

pub const TARGET: Target = Target { name: "replay", seeds, run };

/// How a piece goes into the file. Chance would never get a checksum right.
const FRAMED: u8 = 0;
const AS_IT_IS: u8 = 1;

thread_local! {
    static PLAYBACK: RefCell<Playback> = Playback::new(1).into();
}

fn run(input: &[u8]) -> bool {
    let part =
        |(how, piece): (u8, &[u8])| if how == AS_IT_IS { piece.into() } else { frame(piece) };
    let file: Vec<u8> = pieces::cut(input).flat_map(part).collect();
    PLAYBACK.with_borrow_mut(|playback| play(&file, playback).is_some())
}

fn play(file: &[u8], playback: &mut Playback) -> Option<()> {
    let mut reader = Reader::new(file).ok()?;
    playback.rewind();
    while let Some(entry) = reader.next_entry().ok()? {
        let count = match &entry {
            Entry::Stage(stage) => stage.monsters,
            Entry::Order(line) => Order::read(line).ok().flatten().map(|order| order.count()),
            _ => None,
        };
        (count <= Some(MAX_COUNT)).then_some(())?;
        playback.play(entry, Some(&mut std::io::sink())).ok()?;
    }
    playback.inspect(std::io::sink()).ok()
}

fn seeds() -> Vec<Vec<u8>> {
    let (mut rig, (mut tape, out)) = (Rig::new(&FLAT, Some(2)), std::io::pipe().unwrap());
    rig.game.record(Recorder::writing_to(out, u64::MAX).unwrap());
    let mut client = rig.seat("me", rig.hub.plug());
    rig.game.obey(Order::read("give me shotgun").unwrap().unwrap()).unwrap();
    client.send(commands::message(1, 16));
    client.flush();
    (0..8).for_each(|_| rig.tick(TICK));
    drop(client);
    rig.tick(TICK);
    rig.game.stop();

    let mut file = Vec::new();
    tape.read_to_end(&mut file).unwrap();
    let mut reader = Reader::new(&file[..]).unwrap();
    let whole: Vec<Entry> = std::iter::from_fn(|| reader.next_entry().unwrap()).collect();
    // Without its digests, a mutation is played to the end.
    let mut unchecked = whole.clone();
    unchecked.retain(|entry| !matches!(entry, Entry::Check(_)));
    unchecked.insert(1, Entry::File(b"()".into()));
    let seed = |entries: Vec<Entry>| {
        let frames = entries.iter().map(|entry| (FRAMED, encode(entry)));
        pieces::join([(AS_IT_IS, file[..16].to_vec())].into_iter().chain(frames))
    };
    vec![seed(whole), seed(unchecked)]
}
