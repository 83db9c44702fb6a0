//! Passes chat and pings on to everyone, and answers requests for the scores.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use ravelin_net::PeerId;
use ravelin_shared::protocol;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::post::{MAX_LETTER_BYTES, Notice, Petition, Row, tidy_chat};
use ravelin_simulation::Simulation;

use super::{Client, Game};
use crate::allowance::Rate;

const MAX_ROWS: usize = 12;
const SPEECH: Rate = Rate { burst: 5, period: Duration::from_millis(1430) };
const SCORES: Rate = Rate { burst: 3, period: Duration::from_millis(500) };
/// For all speakers together, since each line goes to every player.
const BROADCASTS: Rate = Rate { burst: 20, period: Duration::from_millis(100) };
const MAX_ORDERS: usize = 16;

impl Client {
    pub(super) fn tell(&mut self, text: &str) {
        tidy_chat(text).inspect(|text| {
            _ = self.mailbox.post(&Notice::Chat { name: None, text: text.clone() })
        });
    }
}

impl Game {
    /// In the server's own voice, to one player or to all.
    pub fn tell(&mut self, player: Option<PlayerId>, text: &str) {
        let clients = self.clients.values_mut();
        clients
            .filter(|it| player.is_none_or(|id| id == it.member.who.id))
            .for_each(|it| it.tell(text));
    }

    /// What players have typed after a slash. Nothing has checked that they are admins.
    pub fn take_orders(&mut self) -> Vec<(PlayerId, String)> {
        std::mem::take(&mut self.orders)
    }

    pub(super) fn hear_petition(&mut self, peer: PeerId, petition: Petition) {
        let Some(client) = self.clients.get_mut(&peer) else { return };
        let name = client.member.who.name.clone();
        let notice = match petition {
            Petition::Scores if client.requests.spend(SCORES, self.now) => {
                let scores = scores(peer, &self.clients, &self.simulation);
                return self
                    .clients
                    .get_mut(&peer)
                    .into_iter()
                    .for_each(|it| _ = it.mailbox.post(&scores));
            }
            Petition::Chat(text) => {
                client.last_active = self.now;
                tidy_chat(&text).map(|text| Notice::Chat { name: Some(name), text })
            }
            Petition::Ping(at) if at.length() < 8192.0 => Some(Notice::Ping { name, at }),
            Petition::Scores | Petition::Ping(_) => None,
        };
        let Some(notice) = notice else { return };
        let may_speak = client.speech.spend(SPEECH, self.now);
        match &notice {
            _ if !may_speak => {}
            Notice::Chat { text, .. } if text.starts_with('/') => {
                self.orders.push((client.member.who.id, text[1..].into()));
                return self.orders.truncate(MAX_ORDERS);
            }
            _ if client.member.who.is_muted => {
                return client.tell("That was not sent: you are muted.");
            }
            _ if self.broadcasts.spend(BROADCASTS, self.now) => {
                if let Notice::Chat { name: Some(name), text } = &notice {
                    tracing::info!("{name:?} says {text:?}");
                }
                return self.clients.values_mut().for_each(|it| _ = it.mailbox.post(&notice));
            }
            _ => {}
        }
        client.tell("That was not sent: too much is being said at once.");
    }
}

fn scores(asker: PeerId, clients: &BTreeMap<PeerId, Client>, simulation: &Simulation) -> Notice {
    let scores = clients.iter().filter_map(|(peer, it)| {
        Some((*peer, &it.member.who.name, simulation.score(it.member.actor)?))
    });
    let mut ranked: Vec<_> = scores.collect();
    ranked.sort_by_key(|(.., score)| (Reverse(score.kills), score.deaths));
    let shown = ranked
        .iter()
        .zip(1..)
        .filter(|((peer, ..), rank)| *rank <= MAX_ROWS as u32 || *peer == asker);
    let mut rows: Vec<Row> = shown
        .map(|((peer, name, score), rank)| Row {
            rank,
            name: name.to_string(),
            score: *score,
            is_own: *peer == asker,
        })
        .collect();
    // Long names in a wide script leave room for fewer.
    while protocol::encode(&rows).len() > MAX_LETTER_BYTES - 8 {
        rows.remove(rows.iter().rposition(|row| !row.is_own).expect("one row always fits"));
    }
    Notice::Scores { players: ranked.len() as u32, rows }
}
