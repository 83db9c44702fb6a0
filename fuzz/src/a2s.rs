//! A stranger sends any bytes as a server browser's query. Until it shows a challenge, it gets back
//! no more than it sent.

use std::cell::RefCell;

use ravelin_net::Client;
use ravelin_net::wire::{Plug, Route, Wire};
use ravelin_shared::protocol::join::MAX_NAME_CHARS;
use ravelin_shared::time::TICK;

use crate::rig::{FLAT, Rig};
use crate::{Target, pieces};

pub const TARGET: Target = Target { name: "a2s", seeds, run };

const MAX_PIECES: usize = 8;
const ASK_PLAYERS: &[u8] = b"\xff\xff\xff\xffU";
const ASK_INFO: &[u8] = b"\xff\xff\xff\xffTSource Engine Query\0";

struct Browser {
    rig: Rig,
    plug: Plug,
    /// So many, with names so long, that their list takes two datagrams.
    players: Vec<Client>,
    inputs: u64,
    /// The one before, which still holds, and the latest.
    challenges: [Vec<u8>; 2],
}

thread_local! {
    static BROWSER: RefCell<Browser> = {
        let (mut rig, name) = (Rig::new(&FLAT, Some(0)), "\u{1f3f0}".repeat(MAX_NAME_CHARS));
        let players = (0..13).map(|_| rig.seat(&name, rig.hub.plug())).collect();
        Browser { plug: rig.hub.plug(), rig, players, inputs: 0, challenges: Default::default() }.into()
    };
}

impl Browser {
    fn ask(&mut self, query: &[u8]) -> Vec<Vec<u8>> {
        let (now, mut replies) = (self.rig.now, Vec::new());
        self.plug.send(now, Route::to(self.rig.address), query);
        self.rig.game.doze(now);
        self.plug.receive(now, &mut |_, reply| replies.push(reply.to_vec()));
        replies
    }

    /// Lets time pass, so that challenges expire, and keeps the players connected.
    fn wait(&mut self) {
        for player in &mut self.players {
            player.receive(self.rig.now, drop);
            player.flush();
        }
        self.rig.tick(TICK * 30);
    }

    fn browse(&mut self, input: &[u8]) -> bool {
        if self.inputs.is_multiple_of(64) {
            self.wait();
        }
        self.inputs += 1;
        let challenge = self.ask(ASK_INFO)[0][5..].to_vec();
        if self.challenges[1] != challenge {
            self.challenges = [self.challenges[1].clone(), challenge.clone()];
        }
        let mut was_answered = false;
        for (how, piece) in pieces::cut(input).take(MAX_PIECES) {
            let query = [piece, if how % 2 == 1 { &challenge } else { &[] }].concat();
            let replies = self.ask(&query);
            let is_proven =
                query.windows(4).any(|it| self.challenges.iter().any(|known| known == it));
            assert!(is_proven || replies.concat().len() <= query.len());
            assert!(replies.iter().all(|reply| reply.len() <= 1212));
            was_answered |= !replies.is_empty();
        }
        was_answered
    }
}

fn run(input: &[u8]) -> bool {
    BROWSER.with_borrow_mut(|browser| browser.browse(input))
}

fn seeds() -> Vec<Vec<u8>> {
    let no_challenge = [ASK_PLAYERS, &[0xff; 4]].concat();
    vec![
        pieces::join([(0, ASK_INFO), (1, ASK_INFO)]),
        pieces::join([(0, &no_challenge[..]), (1, ASK_PLAYERS)]),
    ]
}
