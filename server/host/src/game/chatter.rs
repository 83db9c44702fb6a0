//! Passes chat and pings on to everyone, and answers requests for the scores.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ravelin_net::PeerId;
use ravelin_shared::protocol;
use ravelin_shared::protocol::post::{MAX_LETTER_BYTES, Notice, Petition, Row, tidy_chat};
use ravelin_shared::time::TICK_SECONDS;
use ravelin_simulation::Simulation;

use super::Client;

const MAX_ROWS: usize = 12;

/// How many of something may be done at once, and how many more each second.
#[derive(Clone, Copy)]
pub struct Allowance {
    left: f32,
    most: f32,
    rate: f32,
}

impl Allowance {
    pub const SPEECH: Allowance = Allowance { left: 5.0, most: 5.0, rate: 0.7 };
    pub const SCORES: Allowance = Allowance { left: 3.0, most: 3.0, rate: 2.0 };
    /// For all speakers together, since each line goes to every player.
    pub const BROADCASTS: Allowance = Allowance { left: 20.0, most: 20.0, rate: 10.0 };

    pub fn refill(&mut self) {
        self.left = (self.left + self.rate * TICK_SECONDS).min(self.most);
    }

    fn spend(&mut self) -> bool {
        let may = self.left >= 1.0;
        self.left -= f32::from(may);
        may
    }
}

fn tell_all(clients: &mut BTreeMap<PeerId, Client>, notice: &Notice) {
    clients.values_mut().for_each(|client| _ = client.mailbox.post(notice));
}

pub fn hear(
    (peer, petition): (PeerId, Petition),
    clients: &mut BTreeMap<PeerId, Client>,
    broadcasts: &mut Allowance,
    simulation: &Simulation,
) {
    let Some(client) = clients.get_mut(&peer) else { return };
    let name = client.name.clone();
    let notice = match petition {
        Petition::Scores if client.requests.spend() => {
            let scores = scores(peer, clients, simulation);
            return clients.get_mut(&peer).into_iter().for_each(|it| _ = it.mailbox.post(&scores));
        }
        Petition::Chat(text) => {
            tidy_chat(&text).map(|text| Notice::Chat { name: Some(name), text })
        }
        Petition::Ping(at) if at.length() < 8192.0 => Some(Notice::Ping { name, at }),
        Petition::Scores | Petition::Ping(_) => None,
    };
    let Some(notice) = notice else { return };
    if !(client.speech.spend() && broadcasts.spend()) {
        let text = "That was not sent: too much is being said at once.".into();
        client.mailbox.post(&Notice::Chat { name: None, text });
        return;
    }
    if let Notice::Chat { name: Some(name), text } = &notice {
        tracing::info!("{name:?} says {text:?}");
    }
    tell_all(clients, &notice);
}

fn scores(asker: PeerId, clients: &BTreeMap<PeerId, Client>, simulation: &Simulation) -> Notice {
    let scores = clients
        .iter()
        .filter_map(|(peer, it)| Some((*peer, &it.name, simulation.score(it.actor)?)));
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
