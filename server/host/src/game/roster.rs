//! Who has a seat: players come, drop out, come back, and are sent away.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use ravelin_net::PeerId;
use ravelin_shared::content::Hash;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::Refusal;
use ravelin_shared::protocol::snapshot::Score;
use ravelin_shared::protocol::{self, Channel};
use ravelin_shared::standing::Outcome;
use ravelin_simulation::Simulation;
use serde::Serialize;

use super::{Client, Game};
use crate::allowance::household;
use crate::store::{Figures, Visit};

/// A character waits this long for a player whose connection has failed.
const GRACE: Duration = Duration::from_secs(60);
/// A connection that ends after this long a silence has failed, and was not closed.
const SILENCE: Duration = Duration::from_secs(5);
/// A client that does not heed its farewell in this time is cut off.
const PARTING: Duration = Duration::from_secs(2);

/// Somebody whom the door has let in.
#[derive(Clone, Debug)]
pub struct Applicant {
    pub id: PlayerId,
    pub name: String,
    pub address: IpAddr,
    pub experience: u32,
    /// The level that they were told of.
    pub level: Hash,
    /// A blank record of their stay. `None` for the bots of a load test.
    pub visit: Option<Visit>,
    pub is_muted: bool,
    /// Said to them as they arrive.
    pub greeting: Option<String>,
}

impl Applicant {
    /// On this machine, with no past, and nothing is kept of them.
    pub fn guest(id: PlayerId, name: String, level: Hash) -> Applicant {
        let (address, (experience, visit, is_muted, greeting)) =
            (Ipv4Addr::LOCALHOST.into(), Default::default());
        Applicant { id, name, address, experience, level, visit, is_muted, greeting }
    }
}

/// A player with a character. It outlasts a connection.
pub(super) struct Member {
    pub who: Applicant,
    pub actor: ActorId,
    since: Duration,
}

impl Member {
    fn visit(&mut self, simulation: &Simulation, now: Duration) -> Option<Visit> {
        let (visit, career) = (self.who.visit.as_mut()?, simulation.career(self.actor)?);
        visit.revision += 1;
        visit.figures = Figures {
            seconds: (now - self.since).as_secs(),
            experience: career.experience.saturating_sub(self.who.experience).into(),
            kills: career.kills.into(),
            deaths: career.deaths.into(),
            shots: career.shots.into(),
            hits: career.hits.into(),
            ..visit.figures
        };
        Some(visit.clone())
    }
}

/// A player as a host sees them.
#[derive(Clone, Debug, Serialize)]
pub struct Player {
    pub name: String,
    pub id: PlayerId,
    pub address: IpAddr,
    pub seconds: u64,
    pub idle_seconds: u64,
    #[serde(rename = "muted")]
    pub is_muted: bool,
    #[serde(rename = "load_test")]
    pub is_load_test: bool,
    #[serde(flatten)]
    pub score: Score,
    #[serde(skip)]
    pub actor: ActorId,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Those who have a seat and have yet to connect.
    expected: BTreeMap<PeerId, Applicant>,
    /// Those whose connection has failed or who are loading new content, and since when.
    absent: BTreeMap<PlayerId, (Member, Duration)>,
    /// Those who have been sent away, with the message and since when.
    leaving: BTreeMap<PeerId, (Vec<u8>, Duration)>,
    finished: Vec<Visit>,
}

impl Roster {
    /// Their characters get idle commands, which keep them on the ground.
    pub fn absent(&self) -> impl Iterator<Item = ActorId> {
        self.absent.values().map(|(member, _)| member.actor)
    }
}

impl Game {
    pub fn check_room(
        &self,
        (id, address): (PlayerId, IpAddr),
        is_load_test: bool,
    ) -> Result<(), Refusal> {
        if self.peer_of(id).is_some() {
            return Ok(());
        }
        let seated = self.clients.values().map(|client| &client.member.who);
        let others = seated.chain(self.roster.expected.values()).filter(|it| it.id != id);
        let others: BTreeMap<PlayerId, &Applicant> = others.map(|it| (it.id, it)).collect();
        if others.len() >= self.terms.max_players as usize {
            return Err(Refusal::Full(self.terms.max_players));
        }
        let home = household(address);
        let neighbours =
            others.values().filter(|it| it.visit.is_some() && home.contains(&it.address));
        let is_exempt = address.is_loopback() || is_load_test;
        if !is_exempt && neighbours.count() >= self.terms.max_per_address as usize {
            return Err(Refusal::Crowded(self.terms.max_per_address));
        }
        Ok(())
    }

    /// Holds a seat, and returns the connect token for it.
    pub fn admit(&mut self, applicant: Applicant) -> Result<Vec<u8>, Refusal> {
        self.check_room((applicant.id, applicant.address), applicant.visit.is_none())?;
        let earlier = self.roster.expected.extract_if(.., |_, it| it.id == applicant.id);
        earlier.for_each(|(peer, _)| self.net.dismiss(peer));
        let (peer, token) = self.net.invite();
        self.roster.expected.insert(peer, applicant);
        Ok(token)
    }

    fn peer_of(&self, player: PlayerId) -> Option<PeerId> {
        self.clients
            .iter()
            .find(|(_, client)| client.member.who.id == player)
            .map(|(peer, _)| *peer)
    }

    /// Whether nobody plays, is about to, or is yet to be told goodbye.
    pub fn is_empty(&self) -> bool {
        self.clients.is_empty() && self.roster.expected.is_empty() && self.roster.leaving.is_empty()
    }

    pub(super) fn seat(&mut self, peer: PeerId) {
        let Some(mut who) = self.roster.expected.remove(&peer) else { return };
        if who.level != self.simulation.arena().level.hash {
            return self.bid_farewell(peer, &Farewell::NextLevel);
        }
        let (name, greeting) = (who.name.clone(), who.greeting.take());
        let replaced = self.peer_of(who.id).and_then(|old| self.detach(old, &Farewell::Replaced));
        let member = match replaced.or_else(|| Some(self.roster.absent.remove(&who.id)?.0)) {
            Some(Member { who: old, actor, since }) => {
                tracing::info!("{name:?} is back, from {}", who.address);
                self.shelter(actor, false);
                Member {
                    who: Applicant { experience: old.experience, visit: old.visit, ..who },
                    actor,
                    since,
                }
            }
            None => {
                let Some(actor) = self.add_character(who.experience) else {
                    let why = protocol::farewell::Reason("the level has no room".into());
                    return self.bid_farewell(peer, &Farewell::Kicked(why));
                };
                tracing::info!("{name:?} joined from {}, with id {}", who.address, who.id);
                Member { who, actor, since: self.now }
            }
        };
        let mut client = Client::new(member, self.next_turn(), self.now);
        greeting.inspect(|text| client.tell(text));
        self.clients.insert(peer, client);
    }

    /// The connection is over.
    pub(super) fn lose(&mut self, peer: PeerId) {
        self.roster.expected.remove(&peer);
        self.roster.leaving.remove(&peer);
        let Some(Client { member, last_heard, .. }) = self.clients.remove(&peer) else { return };
        if self.now < last_heard + SILENCE {
            tracing::info!("{:?} left", member.who.name);
            self.count_disconnect("left");
            return self.retire(member);
        }
        tracing::info!("{:?} has stopped answering", member.who.name);
        self.count_disconnect("timed_out");
        self.roster.absent.insert(member.who.id, (member, self.now));
        // They hold no seat, so nothing else limits their number.
        if self.roster.absent.len() > self.terms.max_players as usize {
            let longest = self.roster.absent.iter().min_by_key(|(_, (_, since))| *since);
            let gone = longest.map(|(id, _)| *id).and_then(|id| self.roster.absent.remove(&id));
            gone.into_iter().for_each(|(member, _)| self.retire(member));
        }
    }

    fn count_disconnect(&mut self, reason: &'static str) {
        *self.census.disconnects.entry(reason).or_default() += 1;
    }

    fn retire(&mut self, mut member: Member) {
        self.roster.finished.extend(member.visit(&self.simulation, self.now));
        self.remove_character(member.actor);
    }

    fn bid_farewell(&mut self, peer: PeerId, why: &Farewell) {
        self.roster.leaving.insert(peer, (protocol::encode(&(Channel::Farewell, why)), self.now));
    }

    fn detach(&mut self, peer: PeerId, why: &Farewell) -> Option<Member> {
        self.bid_farewell(peer, why);
        self.count_disconnect(match why {
            Farewell::Shutdown => "shutdown",
            Farewell::NextLevel => "next_level",
            Farewell::Replaced => "replaced",
            Farewell::Idle => "idle",
            Farewell::Kicked(_) => "kicked",
            Farewell::Banned(_) => "banned",
        });
        self.clients.remove(&peer).map(|client| client.member)
    }

    pub fn dismiss(&mut self, player: PlayerId, why: &Farewell) {
        if let Some(member) = self.peer_of(player).and_then(|peer| self.detach(peer, why)) {
            tracing::info!("{:?} is sent away: {why}", member.who.name);
            self.retire(member);
        }
    }

    /// Sends everyone away, and keeps their characters as those of the absent.
    pub(super) fn suspend_all(&mut self, why: &Farewell) {
        // What they were told of is over, even if the next level has the same ground.
        self.roster.expected.values_mut().for_each(|who| who.level = Hash::default());
        for peer in self.clients.keys().copied().collect::<Vec<_>>() {
            let member = self.detach(peer, why).expect("it is among the clients");
            self.roster.absent.insert(member.who.id, (member, self.now));
        }
    }

    pub(super) fn dismiss_all(&mut self, why: &Farewell) {
        self.suspend_all(why);
        let absent = std::mem::take(&mut self.roster.absent);
        absent.into_values().for_each(|(member, _)| self.retire(member));
    }

    /// Repeats farewells, and removes the characters of those who have been absent too long.
    pub(super) fn see_off(&mut self) {
        for (peer, (message, since)) in &self.roster.leaving {
            if self.now < *since + PARTING {
                self.net.send(*peer, message.clone());
            } else {
                self.net.dismiss(*peer);
            }
        }
        let overdue = self.roster.absent.extract_if(.., |_, (_, since)| self.now >= *since + GRACE);
        for (_, (member, _)) in overdue.collect::<Vec<_>>() {
            self.retire(member);
        }
    }

    pub(super) fn credit(&mut self, outcome: Outcome) {
        for visit in self.clients.values_mut().filter_map(|it| it.member.who.visit.as_mut()) {
            visit.figures.wins += u64::from(outcome == Outcome::Won);
            visit.figures.losses += u64::from(outcome == Outcome::Lost);
        }
    }

    pub fn set_muted(&mut self, player: PlayerId, is_muted: bool) {
        if let Some(client) = self.peer_of(player).and_then(|peer| self.clients.get_mut(&peer)) {
            client.member.who.is_muted = is_muted;
            client.tell(if is_muted { "You are muted." } else { "You are no longer muted." });
        }
    }

    pub fn players(&self) -> Vec<Player> {
        let player = |client: &Client| {
            let Member { who, actor, since } = &client.member;
            Player {
                name: who.name.clone(),
                id: who.id,
                address: who.address,
                seconds: (self.now - *since).as_secs(),
                idle_seconds: (self.now - client.last_active).as_secs(),
                is_muted: who.is_muted,
                is_load_test: who.visit.is_none(),
                score: self.simulation.score(*actor).unwrap_or_default(),
                actor: *actor,
            }
        };
        self.clients.values().map(player).collect()
    }

    /// The visits that have ended since the last call.
    pub fn take_finished_visits(&mut self) -> Vec<Visit> {
        std::mem::take(&mut self.roster.finished)
    }

    /// Those, and all that go on, as they stand.
    pub fn take_visits(&mut self) -> Vec<Visit> {
        let mut visits = self.take_finished_visits();
        let present = self.clients.values_mut().map(|client| &mut client.member);
        let members = present.chain(self.roster.absent.values_mut().map(|it| &mut it.0));
        visits.extend(members.filter_map(|member| member.visit(&self.simulation, self.now)));
        visits
    }
}
