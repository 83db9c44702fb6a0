//! What has a place of its own in a level, whether the RON file or a node gives it.

use glam::Vec3;

use super::written::Basin;
use super::{Fault, Kinds, LevelPlan, Source, Written};
use crate::angle::Yaw;
use crate::content::FixtureRole;
use crate::ids::{CharacterId, FixtureId, ItemId};
use crate::level::{Door, OpenDoors, Pool, limits};

/// A point that needs ground, which can be checked only once the ground is built.
#[derive(Clone)]
pub struct Claim {
    /// As a message calls it.
    pub what: String,
    pub at: Vec3,
    pub need: Need,
    /// A file and a line.
    pub blame: (String, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Any floor, over it or under it.
    Floor,
    Walkable,
    /// A way on foot from the claim before it.
    Reachable,
}

pub(super) enum Role {
    Spawn,
    MonsterSpawn,
    HideSpot,
    /// A character, item or fixture.
    Thing(String, Yaw),
    /// The first point of one, or a further point.
    Lane {
        is_first: bool,
    },
    Route {
        is_first: bool,
    },
}

#[derive(Default)]
pub(super) struct Places {
    points: Vec<(Role, Claim)>,
    pub pools: Vec<Pool>,
}

impl Places {
    pub fn add(&mut self, role: Role, at: Vec3, what: String, blame: (String, usize)) {
        let need = match role {
            Role::Lane { is_first: false } | Role::Route { is_first: false } => Need::Reachable,
            Role::Thing(..) => Need::Floor,
            _ => Need::Walkable,
        };
        self.points.push((role, Claim { what, at, need, blame }));
    }

    pub fn written_in(written: &Written, source: &mut Source, kinds: Kinds) -> Places {
        let mut places = Places::default();
        let lists: [(_, _, fn() -> Role, _); 4] = [
            ("spawn", "the spawn", || Role::Spawn, written.spawn.as_slice()),
            ("spawns", "the spawn", || Role::Spawn, &written.spawns),
            ("monster_spawns", "the monster spawn", || Role::MonsterSpawn, &written.monster_spawns),
            ("hide_spots", "the hide spot", || Role::HideSpot, &written.hide_spots),
        ];
        for (field, what, role, points) in lists {
            let blame = source.place_of(field);
            points.iter().for_each(|at| places.add(role(), *at, what.into(), blame.clone()));
        }
        let lists: [(_, fn(bool) -> Role, _); 2] = [
            ("lanes", |is_first| Role::Lane { is_first }, &written.lanes),
            ("routes", |is_first| Role::Route { is_first }, &written.routes),
        ];
        for (field, role, lines) in lists {
            if lines.iter().any(|line| line.len() < 2) {
                source.fault(field, format!("each of the {field} needs at least two points."));
            }
            let blame = source.place_of(field);
            for (nth, at) in lines.iter().flat_map(|line| line.iter().enumerate()) {
                places.add(role(nth == 0), *at, format!("the point of the {field}"), blame.clone());
            }
        }
        let ids = kinds.ids();
        for (thing, blame) in written.things.iter().zip(source.places_in("things", "kind")) {
            source.check_range("yaw", thing.yaw, -360.0..=360.0);
            source.find("character, item or fixture", &thing.kind, &ids);
            let role = Role::Thing(thing.kind.clone(), Yaw::from_radians(thing.yaw.to_radians()));
            places.add(role, thing.at, format!("the {:?}", thing.kind), blame);
        }
        places.pools.extend(written.pools.iter().filter_map(|basin| pool_of(basin, source)));
        places
    }

    pub fn settle(self, plan: &mut LevelPlan, source: &mut Source, kinds: Kinds) {
        let reach = limits::MAX_COORDINATE;
        let count = self.points.len();
        for (role, mut claim) in self.points {
            let at = claim.at;
            if !at.abs().cmple(Vec3::splat(reach)).all() {
                source.report(claim.fault(&format!("must be within {reach} m of the origin")));
            }
            let extend = |lines: &mut Vec<Vec<Vec3>>, is_first: bool| match lines.last_mut() {
                Some(line) if !is_first => line.push(at),
                _ => lines.push(vec![at]),
            };
            match role {
                Role::Spawn => plan.spawns.push(at),
                Role::MonsterSpawn => plan.monster_spawns.push(at),
                Role::HideSpot => plan.hide_spots.push(at),
                Role::Lane { is_first } => extend(&mut plan.lanes, is_first),
                Role::Route { is_first } => extend(&mut plan.routes, is_first),
                Role::Thing(id, yaw) => claim.need = kinds.place(&id, at, yaw, plan),
            }
            plan.claims.push(claim);
        }
        (plan.spawn, plan.pools) = (plan.spawns.first().copied().unwrap_or_default(), self.pools);
        for (near, what, count, most) in [
            ("things", "things, spawns and other points", count, limits::MAX_PLACES),
            ("things", "doors", plan.doors.len(), OpenDoors::MAX),
            ("pools", "pools", plan.pools.len(), limits::MAX_POOLS),
            ("dark", "dark places", plan.dark.len(), limits::MAX_POOLS),
        ] {
            if count > most {
                source.fault(near, format!("a level can have {most} {what} at most, not {count}."));
            }
        }
    }
}

impl Claim {
    pub fn fault(&self, why: &str) -> Fault {
        let (what, Vec3 { x, y, z }) = (&self.what, self.at);
        let (file, line) = self.blame.clone();
        Fault { file, line, message: format!("{what} at ({x:.1}, {y:.1}, {z:.1}) {why}.") }
    }
}

impl Kinds<'_> {
    fn ids(self) -> super::Catalogue<()> {
        let ids = self.characters.keys().chain(self.items.keys()).chain(self.fixtures.keys());
        ids.map(|id| (id.clone(), Some(()))).collect()
    }

    /// Passes over a kind that is missing or faulty, which is reported elsewhere.
    fn place(self, id: &str, at: Vec3, yaw: Yaw, plan: &mut LevelPlan) -> Need {
        fn find<'a, T>(catalogue: &'a super::Catalogue<T>, id: &str) -> Option<(u16, &'a T)> {
            let found = catalogue.get(id)?.as_ref()?;
            Some((catalogue.keys().position(|known| known == id)? as u16, found))
        }
        if let Some((place, kind)) = find(self.characters, id) {
            plan.placed_characters.push((CharacterId(place), at, yaw));
            return if kind.ai.is_some() { Need::Walkable } else { Need::Floor };
        } else if let Some((place, _)) = find(self.items, id) {
            plan.placed_pickups.push((ItemId(place), at));
        } else if let Some((place, fixture)) = find(self.fixtures, id) {
            match &fixture.role {
                FixtureRole::Door(door) => {
                    plan.doors.push(Door::new(FixtureId(place), door.clone(), at, yaw));
                }
                _ => plan.placed_fixtures.push((FixtureId(place), at, yaw)),
            }
        }
        Need::Floor
    }
}

fn pool_of(basin: &Basin, source: &mut Source) -> Option<Pool> {
    let Basin { liquid, centre, radius, size, yaw, depth } = *basin;
    source.check_range("centre", centre.length(), 0.0..=limits::MAX_COORDINATE);
    source.check_range("yaw", yaw, -360.0..=360.0);
    depth.inspect(|it| source.check_range("depth", *it, 0.05..=limits::MAX_SIDE));
    let pool = match (radius, size) {
        (Some(radius), None) => {
            source.check_range("radius", radius, 0.1..=limits::MAX_SIDE);
            Pool::round(liquid, centre, radius)
        }
        (None, Some(size)) => {
            (0..2)
                .for_each(|it| source.check_range("size", size[it], 0.1..=limits::MAX_COORDINATE));
            let forward = Yaw::from_radians(yaw.to_radians()).forward();
            Pool::oblong(liquid, centre, [forward.perp() * size.x / 2.0, forward * size.y / 2.0])
        }
        _ => {
            source.fault("pools", "a pool needs a `radius` or a `size`, and not both.".into());
            return None;
        }
    };
    Some(Pool { depth, ..pool })
}
