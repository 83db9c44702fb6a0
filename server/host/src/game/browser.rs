//! Answers server browsers, in Valve's A2S protocol.
//!
//! Only a sender that returns a challenge, and so is really at its address, gets more than it sent.

use std::net::IpAddr;
use std::time::Duration;

use ravelin_net::wire::Route;

use super::Game;
use crate::allowance::{Allowance, Rate};

const WHOLE: &[u8] = b"\xff\xff\xff\xff";
const SPLIT: &[u8] = b"\xfe\xff\xff\xff";
const INFO: &[u8] = b"TSource Engine Query\0";
const PLAYERS: &[u8] = b"U";
/// Of a reply in one datagram, or of each piece of a longer one.
const MAX_BYTES: usize = 1200;
/// A challenge holds for this long at least, and twice that at most.
const EPOCH: Duration = Duration::from_secs(15);
/// Lists of players are long to make and to send.
const LISTS: Rate = Rate { burst: 20, period: Duration::from_millis(50) };

pub(super) struct Browsers {
    key: [u8; 32],
    lists: Allowance,
    /// Tells one split reply from the next.
    splits: u16,
}

impl Browsers {
    pub fn new() -> Browsers {
        let mut key = [0; 32];
        getrandom::fill(&mut key).expect("every system that can run TLS has randomness");
        Browsers { key, lists: Allowance::default(), splits: 0 }
    }

    fn challenge(&self, address: IpAddr, now: Duration) -> [u8; 4] {
        let epoch = now.as_secs() / EPOCH.as_secs();
        let hash = blake3::keyed_hash(&self.key, format!("{epoch} {address}").as_bytes());
        let [a, b, c, d, ..] = *hash.as_bytes();
        // Never -1, which asks for a challenge.
        [a, b, c, d & 0x7f]
    }

    fn datagrams(&mut self, reply: Vec<u8>) -> Vec<Vec<u8>> {
        if reply.len() <= MAX_BYTES {
            return vec![reply];
        }
        self.splits = self.splits.wrapping_add(1);
        let (id, total) =
            (u32::from(self.splits).to_le_bytes(), reply.len().div_ceil(MAX_BYTES) as u8);
        let size = (MAX_BYTES as u16).to_le_bytes();
        let pieces = reply.chunks(MAX_BYTES).zip(0..);
        pieces
            .map(|(piece, number)| [SPLIT, &id, &[total, number], &size, piece].concat())
            .collect()
    }
}

fn string(text: &str) -> Vec<u8> {
    text.bytes().filter(|byte| *byte != 0).chain([0]).collect()
}

fn byte(count: usize) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

impl Game {
    pub(super) fn answer_browser(&mut self, route: Route, query: &[u8]) -> Option<()> {
        let query = query.strip_prefix(WHOLE)?;
        let (is_info, shown) = match query.strip_prefix(INFO) {
            Some(shown) => (true, shown),
            None => (false, query.strip_prefix(PLAYERS).filter(|shown| shown.len() >= 4)?),
        };
        let challenges = [self.now, self.now.saturating_sub(EPOCH)]
            .map(|when| self.browsers.challenge(route.remote.ip(), when));
        let reply = match challenges.iter().any(|challenge| shown.starts_with(challenge)) {
            false => [WHOLE, b"A", &challenges[0]].concat(),
            true if is_info => self.info(),
            true => self.browsers.lists.spend(LISTS, self.now).then(|| self.list())?,
        };
        self.browsers.datagrams(reply).iter().for_each(|it| self.net.answer(route, it));
        Some(())
    }

    fn info(&self) -> Vec<u8> {
        const PROTOCOL: u8 = 17;
        const HAS_KEYWORDS: u8 = 0x20;
        let (players, most) = (self.clients.len(), self.terms.max_players as usize);
        let bots = self.clients.values().filter(|it| it.member.who.visit.is_none()).count();
        let system = match std::env::consts::OS {
            "windows" => b'w',
            "macos" => b'm',
            _ => b'l',
        };
        let names = [&*self.terms.name, &self.census.level, "ravelin", "Ravelin"].map(string);
        let (steam_id, is_dedicated, has_vac) = ([0, 0], b'd', 0);
        [
            WHOLE,
            &[b'I', PROTOCOL],
            &names.concat(),
            &steam_id,
            &[byte(players), byte(most), byte(bots), is_dedicated, system],
            &[self.terms.is_private.into(), has_vac],
            &string(env!("CARGO_PKG_VERSION")),
            &[HAS_KEYWORDS],
            // The counts above stop at 255.
            &string(&format!("players={players},max_players={most}")),
        ]
        .concat()
    }

    fn list(&self) -> Vec<u8> {
        let mut players = self.players();
        players.sort_by_key(|player| std::cmp::Reverse(player.score.kills));
        let mut reply = [WHOLE, &[b'D', byte(players.len())]].concat();
        for (index, player) in (0..u8::MAX).zip(&players) {
            let (kills, seconds) =
                (player.score.kills.to_le_bytes(), (player.seconds as f32).to_le_bytes());
            reply.extend([&[index], &string(&player.name)[..], &kills, &seconds].concat());
        }
        reply
    }
}
