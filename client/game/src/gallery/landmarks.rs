//! The level's landmarks by day and by night, and its horde on the march.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;
use ravelin_client::Sighting;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::{Landmark, Task};
use ravelin_shared::day::DUSK;
use ravelin_shared::ids::{ActorId, CharacterId, Kind};
use ravelin_shared::protocol::table::Slot;

use super::Picture;
use super::camera::Tripod;
use crate::convert::{ToBevy, ToRules};
use crate::link::Stage;
use crate::menus::armed;

const SIZE: UVec2 = uvec2(1280, 720);
/// As shares of the day.
const DAY: (&str, f32) = ("day", 0.27 * DUSK);
const NIGHT: (&str, f32) = ("night", DUSK + 0.3 * (1.0 - DUSK));
const TWILIGHTS: [(&str, f32); 2] = [("dawn", 0.06 * DUSK), ("dusk", 0.93 * DUSK)];
const MARCHERS: u32 = 120;

pub fn pictures(stage: &Stage) -> Vec<Picture> {
    let picture = |name: &str, (when, time), Landmark { at, from }, is_marching: bool| {
        let stage = stage.clone();
        Picture::new(format!("{name}-{when}"), SIZE, move |world| {
            let (from, at) = (from.to_bevy(), at.to_bevy());
            let mut company = Company { stage: &stage, actors: Vec::new() };
            company.man_the_level(from);
            if is_marching {
                company.march(from, at);
            }
            Tripod::new(from, at, time).stand(world, &stage, company.actors);
        })
    };
    let plan = &stage.level.plan;
    let landmarks = plan.landmarks.iter().flat_map(|(name, landmark)| {
        [DAY, NIGHT].map(|time| picture(&format!("landmark-{name}"), time, *landmark, false))
    });
    // The horde comes down the last stretch of a lane, or else across the spawn.
    let (at, from) = match plan.lanes.last().map(Vec::as_slice) {
        Some([.., at, from]) => (*at, *from),
        _ => (plan.spawn + glam::Vec3::NEG_X * 20.0, plan.spawn),
    };
    let view = Landmark { at: at + glam::Vec3::Y * 2.0, from: from + glam::Vec3::Y * 1.7 };
    let times = [TWILIGHTS[0], DAY, TWILIGHTS[1], NIGHT];
    landmarks.chain(times.map(|time| picture("horde", time, view, true))).collect()
}

/// All that the level and its match place.
pub fn posted(stage: &Stage) -> Vec<Sighting> {
    let mut company = Company { stage, actors: Vec::new() };
    company.man_the_level(stage.level.plan.spawn.to_bevy());
    company.actors
}

struct Company<'a> {
    stage: &'a Stage,
    actors: Vec<Sighting>,
}

impl Company<'_> {
    /// With all that the level and its match place. Guards face the tripod.
    fn man_the_level(&mut self, tripod: Vec3) {
        let plan = &self.stage.level.plan;
        for &(kind, at, yaw) in &plan.placed_characters {
            self.add(Kind::Character(kind), at.to_bevy(), yaw);
        }
        for &(kind, at, yaw) in &plan.placed_fixtures {
            self.add(Kind::Fixture(kind), at.to_bevy(), yaw);
        }
        for &(item, at) in &plan.placed_pickups {
            self.add(Kind::Pickup(item), at.to_bevy(), default());
        }
        let Some(siege) = self.stage.match_plan() else { return };
        let mut posts = vec![&siege.keep];
        for objective in &siege.objectives {
            if let Task::Destroy(targets) = &objective.task {
                posts.extend(targets);
            }
            let guards = objective.champions.kinds.iter().chain(&objective.guards.kinds);
            for (index, kind) in guards.enumerate() {
                let turn = Quat::from_rotation_y(0.382 * TAU * index as f32);
                let at = objective.at.to_bevy() + turn * Vec3::Z * 0.4 * objective.radius;
                self.add(Kind::Character(*kind), self.ground(at), facing(tripod - at));
            }
        }
        for post in posts {
            let (kind, yaw) =
                (CharacterId(post.kind.place), Yaw::from_radians(post.yaw.to_radians()));
            self.add(Kind::Character(kind), self.ground(post.at.to_bevy()), yaw);
        }
    }

    /// Every kind in the level's horde leads the way, and the rest follow in their shares.
    fn march(&mut self, tripod: Vec3, towards: Vec3) {
        let (horde, mut random) = (&self.stage.level.plan.horde.kinds, Rng::with_seed(4));
        let mut leaders = horde.clone();
        leaders.dedup();
        let ahead = (towards - tripod).with_y(0.0).normalize_or(Vec3::X);
        for index in 0..MARCHERS {
            let kind = leaders.get(index as usize).unwrap_or(&horde[random.usize(..horde.len())]);
            let away = 5.0 + 0.3 * index as f32;
            let aside = ((0.618 * index as f32).fract() - 0.5) * (5.0 + 0.35 * away);
            let at = self.ground(tripod + ahead * away + ahead.cross(Vec3::Y) * aside);
            let way = (tripod - at).with_y(0.0).normalize();
            let speed = self.stage.content[*kind].speed;
            self.add(Kind::Character(*kind), at, facing(way)).velocity = (way * speed).to_rules();
        }
    }

    /// The lowest floor at a place, which is under any roof.
    fn ground(&self, at: Vec3) -> Vec3 {
        let geometry = &self.stage.level.geometry;
        let (low, high) = geometry.bounds();
        let floors = std::iter::successors(Some(high.y + 1.0), |&y| {
            let from = at.with_y(y - 0.01).to_rules();
            geometry.cast_ray(from, glam::Vec3::NEG_Y, y - low.y + 1.0).map(|drop| from.y - drop)
        });
        at.with_y(floors.skip(1).take(64).last().unwrap_or(at.y))
    }

    fn add(&mut self, kind: Kind, feet: Vec3, yaw: Yaw) -> &mut Sighting {
        let index = self.actors.len() as u16;
        let gear = if let Kind::Character(id) = kind { armed(self.stage, id) } else { default() };
        self.actors.push_mut(Sighting {
            slot: Slot(index),
            // Not those of the title's parade, whose figures would be taken for these.
            id: ActorId::new(index.into(), 1),
            kind,
            position: feet.to_rules(),
            velocity: default(),
            yaw,
            pitch: default(),
            health: 1.0,
            stance: default(),
            action: None,
            gear,
        })
    }
}

fn facing(way: Vec3) -> Yaw {
    Yaw::towards(glam::vec2(way.x, way.z))
}
