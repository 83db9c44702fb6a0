//! A player with a seat sends any bytes as commands, receipts and letters. The game goes on, and the
//! character keeps to the rules.

use glam::{I8Vec2, Vec3};
use ravelin_net::State;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::ids::ItemId;
use ravelin_shared::protocol::commands::{CommandNumber, Commands};
use ravelin_shared::protocol::post::{Mailbox, Petition};
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::{Channel, MAX_MESSAGE_BYTES};
use ravelin_shared::time::{TICK, Tick};

use crate::rig::{FLAT, Rig};
use crate::{Target, pieces};

pub const TARGET: Target = Target { name: "commands", seeds, run };

const MAX_PIECES: usize = 24;
/// Set in a piece's first byte, it has the receipt name a recent tick, which chance seldom would.
const IS_RECENT: u8 = 0x80;

fn run(input: &[u8]) -> bool {
    let message =
        |(how, piece): (u8, &[u8])| (how, piece[..piece.len().min(MAX_MESSAGE_BYTES)].into());
    let messages: Vec<(u8, Vec<u8>)> = pieces::cut(input).take(MAX_PIECES).map(message).collect();
    // A game is slow beside a parser, and ignores what cannot be read.
    let is_good = messages.iter().filter(|(_, message)| can_be_read(message)).count() > 0;
    if is_good {
        Rig::lend(&FLAT, 12, |rig| play(rig, messages));
    }
    is_good
}

fn can_be_read(message: &[u8]) -> bool {
    match Channel::split(message) {
        Ok((Channel::Play, bytes)) => Commands::decode(bytes)
            .map(|commands| assert_eq!(Commands::decode(&commands.encode()[1..]), Ok(commands)))
            .is_ok(),
        Ok((Channel::Post, bytes)) => Mailbox::default().open::<Petition>(bytes).is_ok(),
        _ => false,
    }
}

fn play(rig: &mut Rig, messages: Vec<(u8, Vec<u8>)>) {
    let mut client = rig.seat("fuzzer", rig.hub.plug());
    let (actor, began) = (rig.game.players()[0].actor, rig.game.simulation.now());
    for (how, mut message) in messages {
        if let Some(newest) = message.get_mut(1..5).filter(|_| how & IS_RECENT != 0) {
            let tick = rig.game.simulation.now().0.wrapping_sub((how / 4 % 16).into());
            newest.copy_from_slice(&tick.to_le_bytes());
        }
        client.send(message);
        client.flush();
        (0..how % 4).for_each(|_| rig.tick(TICK));
        client.receive(rig.now, drop);
    }
    rig.tick(TICK);

    let own = rig.game.simulation.own(actor).unwrap();
    assert!(own.motion.is_plausible() && own.suits(&FLAT.content, &FLAT.level));
    let quickest = FLAT.content.items.iter().filter_map(|it| Some(it.gun()?.interval.0)).min();
    // A newcomer has ten commands in hand.
    let earned = rig.game.simulation.now().since(began) as u32 + 12;
    assert!(own.score.shots <= earned / quickest.unwrap() + 1);
    assert_eq!(client.state(), State::Connected);
    drop(client);
    rig.tick(TICK);
}

pub fn message(first: u16, count: u16) -> Vec<u8> {
    let command = |nth: u16| Command {
        movement: I8Vec2::new(nth as i8 % 3 * 60, 127),
        yaw: Yaw(nth * 300),
        pitch: Pitch(nth as i16 * -50),
        buttons: Buttons(1 << (nth / 2 % 13)),
        select: (nth % 9 == 8).then_some(ItemId(nth / 9)),
        view: (nth % 26 < 2).then_some(Tick(93).into()),
        ..Command::default()
    };
    let receipt = Receipt { newest: Tick(99), earlier: 0b1011 };
    let commands = (first..first + count).map(command).collect();
    Commands { receipt, first: CommandNumber(first.into()), commands }.encode()
}

fn seeds() -> Vec<Vec<u8>> {
    let letters = |petitions: &[Petition]| {
        let mut mailbox = Mailbox::default();
        petitions.iter().for_each(|petition| assert!(mailbox.post(petition)));
        pieces::join([(1, mailbox.collect(TICK).unwrap()), (1, message(1, 2))])
    };
    vec![
        pieces::join((0..12).map(|nth| (IS_RECENT + 2, message(2 * nth + 1, 4)))),
        pieces::join([(3, message(1, 48))]),
        letters(&[Petition::Chat("Hello, caf\u{e9}".into()), Petition::Chat("/status".into())]),
        letters(&[Petition::Scores, Petition::Ping(Vec3::ONE)]),
    ]
}
