//! What is stored. Each record is whole and has a version, so writing it twice, late or out of
//! order comes to the same as writing it once.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ipnet::IpNet;
use ravelin_shared::protocol::farewell::{Ban, Reason};
use ravelin_shared::protocol::identity::PlayerId;
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date(pub i64);

impl Date {
    pub const NEVER: Date = Date(i64::MAX);
    /// The start of the year 9999. Anything later is never.
    const LAST: Date = Date(253_370_764_800_000);

    pub fn now() -> Date {
        Date(0).after(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default())
    }

    pub fn after(self, span: Duration) -> Date {
        let later = i64::try_from(span.as_millis()).ok().and_then(|span| self.0.checked_add(span));
        later.map(Date).filter(|later| *later < Date::LAST).unwrap_or(Date::NEVER)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match u64::try_from(self.0).ok().filter(|_| *self < Date::LAST) {
            Some(since) => {
                humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(since))
                    .fmt(formatter)
            }
            None => formatter.write_str("never"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub seconds: u64,
    pub experience: u64,
    pub kills: u64,
    pub deaths: u64,
    pub shots: u64,
    pub hits: u64,
    pub wins: u64,
    pub losses: u64,
}

/// What a player has done in one stay on one server. A profile is the sum of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub id: String,
    pub player: PlayerId,
    pub began: Date,
    pub revision: u64,
    pub figures: Figures,
}

impl Visit {
    pub fn begin(player: PlayerId) -> Visit {
        Visit {
            id: random_id(),
            player,
            began: Date::now(),
            revision: 0,
            figures: Figures::default(),
        }
    }
}

pub(super) fn random_id() -> String {
    let half = || getrandom::u64().expect("every system that can run TLS has randomness");
    format!("{:016x}{:016x}", half(), half())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Penalty {
    Ban,
    Mute,
}

impl Penalty {
    pub fn name(self) -> &'static str {
        match self {
            Penalty::Ban => "ban",
            Penalty::Mute => "mute",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Subject {
    Network(IpNet),
    Player(PlayerId),
}

impl FromStr for Subject {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Subject, &'static str> {
        let network = text
            .parse::<IpNet>()
            .or_else(|_| text.parse::<IpAddr>().map(crate::allowance::household));
        let subject = network
            .map(|it| Subject::Network(it.trunc()))
            .or_else(|_| text.parse().map(Subject::Player));
        subject.map_err(|_| "it is neither a player's id nor an address")
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Subject::Network(network) => network.fmt(formatter),
            Subject::Player(id) => id.fmt(formatter),
        }
    }
}

impl From<Subject> for String {
    fn from(subject: Subject) -> String {
        subject.to_string()
    }
}

impl TryFrom<String> for Subject {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Subject, &'static str> {
        text.parse()
    }
}

/// One is lifted by a later one that has ended already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sanction {
    pub penalty: Penalty,
    pub subject: Subject,
    /// Of the player, if it was for one.
    pub name: String,
    pub reason: String,
    pub issued: Date,
    pub ends: Date,
}

impl Sanction {
    pub fn as_ban(&self, now: Date) -> Ban {
        let left = (self.ends != Date::NEVER).then(|| self.ends.0.abs_diff(now.0) / 1000);
        Ban { seconds_left: left, reason: Reason(self.reason.clone()) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<Sanction>", from = "Vec<Sanction>")]
pub struct Sanctions(pub(super) BTreeMap<(Penalty, Subject), Sanction>);

impl Sanctions {
    pub(super) fn add(&mut self, sanction: Sanction) {
        let known = self.0.entry((sanction.penalty, sanction.subject)).or_insert(sanction.clone());
        if known.issued < sanction.issued {
            *known = sanction;
        }
    }

    pub fn in_force(&self, now: Date) -> impl Iterator<Item = &Sanction> {
        self.0.values().filter(move |sanction| sanction.ends > now)
    }

    /// The longest that holds for a player at an address.
    pub fn on(
        &self,
        penalty: Penalty,
        (player, address): (PlayerId, IpAddr),
        now: Date,
    ) -> Option<&Sanction> {
        let networks = std::iter::successors(Some(IpNet::from(address)), IpNet::supernet);
        let subjects = networks.map(Subject::Network).chain([Subject::Player(player)]);
        let found = subjects.filter_map(|subject| self.0.get(&(penalty, subject)));
        found.filter(|it| it.ends > now).max_by_key(|it| it.ends)
    }
}

impl From<Sanctions> for Vec<Sanction> {
    fn from(sanctions: Sanctions) -> Vec<Sanction> {
        sanctions.0.into_values().collect()
    }
}

impl From<Vec<Sanction>> for Sanctions {
    fn from(list: Vec<Sanction>) -> Sanctions {
        let mut sanctions = Sanctions::default();
        list.into_iter().for_each(|sanction| sanctions.add(sanction));
        sanctions
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    pub name: String,
    pub id: PlayerId,
    pub visits: u64,
    #[serde(flatten)]
    pub figures: Figures,
}
