//! The events that the console prints, one JSON object a line.

use std::collections::BTreeMap;

use glam::Vec3;
use ravelin_shared::content::Content;
use ravelin_shared::ids::ItemId;
use ravelin_shared::standing::Standing;
use ravelin_simulation::{Hindrance, ItemReport, Mood, Refusal, Report};
use serde::Serialize;
use serde_json::{Map, Value};

use super::mind::Mind;
use crate::game::Player;
use crate::status::Status;
use crate::store::{Penalty, Profile, Sanction, Subject};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Record<'a> {
    Actor(Box<Actor<'a>>),
    Damage {
        target: String,
        source: Option<String>,
        amount: f32,
    },
    Death {
        target: String,
        source: Option<String>,
    },
    Projectile {
        source: String,
    },
    Pickup {
        name: String,
        item: &'a str,
    },
    Refused {
        name: String,
        reason: String,
    },
    State {
        name: String,
        from: &'a str,
        to: &'a str,
    },
    Ability {
        name: String,
        ability: &'a str,
    },
    Objective {
        title: &'a str,
    },
    Match {
        result: String,
    },
    World {
        name: String,
    },
    Path {
        complete: bool,
        length: f32,
        points: Vec<Vec3>,
    },
    Status {
        level: &'a str,
        tick: u32,
        monsters: usize,
        #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
        standing: Option<Standing>,
    },
    Help {
        commands: Vec<String>,
    },
    Say {
        text: String,
    },
    /// The rest come only from a running server.
    #[serde(rename = "status")]
    Server(Box<Status>),
    Player(Player),
    Profile(Profile),
    Sanction {
        penalty: Penalty,
        subject: Subject,
        name: String,
        reason: String,
        ends: String,
    },
    Done {
        text: String,
    },
}

impl Record<'_> {
    pub fn refused(name: String, item: &str, why: Refusal) -> Record<'static> {
        let reason = match why {
            Refusal::Dead => "It is dead".into(),
            Refusal::CannotCarry => format!("It cannot carry {item}"),
            Refusal::NotNeeded => format!("It has no need of {item}"),
            Refusal::NoFreePlace => format!("It has no free place for {item}"),
            Refusal::Lacks => format!("You do not have {item}"),
        };
        Record::Refused { name, reason }
    }

    pub fn hindered(name: String, ability: &str, why: Hindrance) -> Record<'static> {
        let reason = match why {
            Hindrance::Dead => "It is dead".into(),
            Hindrance::Open => format!("{ability} is in use already"),
            Hindrance::CoolingDown => format!("{ability} is on cooldown"),
        };
        Record::Refused { name, reason }
    }

    pub fn sanction(sanction: &Sanction) -> Record<'static> {
        let Sanction { penalty, subject, name, reason, ends, .. } = sanction.clone();
        Record::Sanction { penalty, subject, name, reason, ends: ends.to_string() }
    }

    /// A record's JSON as lines of chat: its text, or else its plain fields with the name first.
    pub fn in_words(json: &str) -> Vec<String> {
        let mut fields: Map<String, Value> = serde_json::from_str(json).unwrap_or_default();
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        if let Some(Value::Array(commands)) = fields.get("commands") {
            let verbs = commands.iter().filter_map(|usage| usage.as_str()?.split(' ').next());
            return vec![verbs.collect::<Vec<_>>().join(", ")];
        }
        if let Some(text) = fields.get("text") {
            return vec![plain(text)];
        }
        fields.remove("t");
        let heads: Vec<_> =
            ["event", "name"].iter().filter_map(|key| fields.remove(*key)).collect();
        let rest = fields.iter().filter(|(_, value)| !value.is_object() && !value.is_null());
        let words =
            heads.iter().map(plain).chain(rest.map(|(key, it)| format!("{key}={}", plain(it))));
        words.collect::<Vec<_>>().chunks(8).map(|words| words.join(" ")).collect()
    }

    pub fn to_json(&self, t: f64) -> String {
        #[derive(Serialize)]
        struct Timed<'a> {
            t: f64,
            #[serde(flatten)]
            record: &'a Record<'a>,
        }
        serde_json::to_string(&Timed { t, record: self }).expect("every key is a string")
    }
}

#[derive(Default, Serialize)]
pub struct Actor<'a> {
    name: &'a str,
    kind: &'a str,
    position: Vec3,
    /// In degrees.
    yaw: f32,
    alive: bool,
    health: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    experience: Option<u32>,
    items: BTreeMap<&'a str, f32>,
    selected: Option<&'a str>,
    guns: Vec<&'a str>,
    /// The power-ups that are on.
    running: Vec<&'a str>,
    tags: Vec<&'a str>,
    behaviours: Vec<&'a str>,
    #[serde(flatten)]
    mind: Option<Mind>,
}

impl<'a> Actor<'a> {
    /// It is alive while it is there to be taken.
    pub fn item(name: &'a str, report: &ItemReport, content: &'a Content) -> Actor<'a> {
        let kind = content[report.item].id.as_str();
        let rounds = report.loose.map(|gun| (kind, gun.amount(content)));
        let items = rounds.into_iter().collect();
        Actor {
            name,
            kind,
            position: report.position,
            alive: report.is_active,
            items,
            ..Actor::default()
        }
    }

    pub fn character(
        name: &'a str,
        report: &Report,
        mind: Option<Mind>,
        content: &'a Content,
    ) -> Actor<'a> {
        let (kind, kit, id_of) =
            (&content[report.kind], &report.kit, |item: ItemId| content[item].id.as_str());
        let carried =
            content.item_ids().filter_map(|item| Some((id_of(item), kit.amount(item, content)?)));
        let armor = (kind.armor > 0.0).then_some(("armor", report.armor));
        let state = report.mood.map(|mood| match mood {
            Mood::Idle => "idle",
            Mood::Roam => "roam",
            Mood::Chase => "chase",
            Mood::Attack => "attack",
        });
        let state = state.or(mind.as_ref().map(|mind| mind.state.as_str()));
        let state = state.map(|state| if report.health == 0.0 { "dead" } else { state }.to_owned());
        Actor {
            name,
            kind: &kind.id,
            position: report.position,
            yaw: f32::from(report.yaw.0) / 65_536.0 * 360.0,
            alive: report.health > 0.0,
            health: report.health,
            state,
            tags: content.vocabulary.names(report.tags).collect(),
            behaviours: content.behaviours_in(report.behaviours).map(|it| it.id.as_str()).collect(),
            mind: mind.filter(|_| report.health > 0.0),
            experience: report.score.map(|score| score.experience),
            items: [("health", report.health)].into_iter().chain(armor).chain(carried).collect(),
            selected: kit.selected().map(id_of),
            guns: kit.guns().map(|gun| id_of(gun.item)).collect(),
            running: content
                .items
                .iter()
                .filter(|item| kit.is_running(item))
                .map(|item| item.id.as_str())
                .collect(),
        }
    }
}
