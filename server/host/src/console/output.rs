//! The events that the console prints, one JSON object a line.

use std::collections::BTreeMap;

use glam::Vec3;
use ravelin_shared::content::Character;
use ravelin_simulation::{Mood, Report};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Record<'a> {
    Actor(Actor<'a>),
    Damage { target: String, source: Option<String>, amount: f32 },
    Death { target: String, source: Option<String> },
    Projectile { source: String },
    Path { complete: bool, length: f32, points: Vec<Vec3> },
    Status { level: &'a str, tick: u32, monsters: usize },
    Help { commands: Vec<String> },
}

impl Record<'_> {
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

#[derive(Serialize)]
pub struct Actor<'a> {
    name: &'a str,
    kind: &'a str,
    position: Vec3,
    /// In degrees.
    yaw: f32,
    alive: bool,
    health: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    experience: Option<u32>,
    items: BTreeMap<&'a str, f32>,
    selected: Option<&'a str>,
    guns: Vec<&'a str>,
}

impl<'a> Actor<'a> {
    pub fn new(name: &'a str, report: &Report, kind: &'a Character) -> Actor<'a> {
        let gun = kind.gun.as_ref().map(|gun| gun.id.as_str());
        let armor = (kind.armor > 0.0).then_some(("armor", report.armor));
        let state = report.mood.map(|mood| match mood {
            _ if report.health == 0.0 => "dead",
            Mood::Idle => "idle",
            Mood::Roam => "roam",
            Mood::Chase => "chase",
            Mood::Attack => "attack",
        });
        Actor {
            name,
            kind: &kind.id,
            position: report.position,
            yaw: f32::from(report.yaw.0) / 65_536.0 * 360.0,
            alive: report.health > 0.0,
            health: report.health,
            state,
            experience: report.score.map(|score| score.experience),
            items: [("health", report.health)]
                .into_iter()
                .chain(armor)
                .chain(gun.map(|id| (id, 1.0)))
                .collect(),
            selected: gun,
            guns: Vec::from_iter(gun),
        }
    }
}
