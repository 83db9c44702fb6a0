//! All that a level's preview shows over it. It is worked out on the thread that loads.

use std::path::Path;

use bevy::prelude::*;
use ravelin_server::level::as_on_disk;
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::content::Faults;
use ravelin_simulation::Arena;

use crate::convert::ToBevy;
use crate::palette::sketch::{HARM, LANDMARK, PLAN, SCORES, SIGHT};
use crate::palette::{COMRADE, chart};

/// A line follows the ground in steps of this many metres, unless that would take too many.
const STEP: f32 = 1.5;
const MAX_STEPS: f32 = 200.0;

#[derive(Resource, Clone)]
pub struct Survey {
    /// Of the standard mesh: with whether it is the mainland, and whether it is a boundary.
    pub faces: Vec<([Vec3; 3], bool)>,
    pub edges: Vec<([Vec3; 2], bool)>,
    pub pins: Vec<Pin>,
    /// Lanes and routes, along the ground.
    pub lines: Vec<(Vec<Vec3>, Color)>,
    pub facts: Vec<String>,
    /// What `check` would say.
    pub faults: Vec<String>,
}

#[derive(Clone)]
pub struct Pin {
    pub name: String,
    pub feet: Vec3,
    pub colour: Color,
    /// Of a ring on the ground, in metres.
    pub radius: f32,
    pub facing: Option<Vec3>,
}

impl Survey {
    /// `named` is the level as it was asked for.
    pub fn of(arena: &Arena, named: &str) -> Survey {
        let (level, mesh) = (&arena.level, &arena.mesh);
        let misplaced = as_on_disk(Faults(level.misplaced(&arena.content, mesh)), Path::new(named));
        let faults = match arena.check_room() {
            Ok(()) => misplaced.0.iter().map(ToString::to_string).collect(),
            Err(why) => vec![why.to_string()],
        };
        let (low, high) = level.geometry.bounds();
        let glam::Vec3 { x, y, z } = high - low;
        let facts = vec![
            format!("{x:.1} by {z:.1} m, and {y:.1} m high"),
            format!("Solid triangles: {}", level.geometry.triangles().count()),
            format!("Played on: {:.0} m²", mesh.area()),
        ];
        let faces = mesh.draped_faces().into_iter().map(|it| (it.0.map(ToBevy::to_bevy), it.1));
        let edges = mesh.draped_edges().into_iter().map(|it| (it.0.map(ToBevy::to_bevy), it.1));
        let lanes = level.plan.lanes.iter().map(|it| (follow(arena, it, false), chart::LANE));
        let routes = level.plan.routes.iter().map(|it| (follow(arena, it, true), SCORES[1]));
        let (faces, edges, lines) =
            (faces.collect(), edges.collect(), lanes.chain(routes).collect());
        Survey { faces, edges, pins: pins(arena), lines, facts, faults }
    }
}

fn on_ground(arena: &Arena, point: glam::Vec3) -> glam::Vec3 {
    let floor = || arena.mesh.floors.under(point, 0.5).map_or(point, |it| point.with_y(it.1));
    arena.mesh.ground_at(point).map_or_else(floor, |it| point.with_y(arena.mesh.feet_at(it).y))
}

fn follow(arena: &Arena, points: &[glam::Vec3], is_ring: bool) -> Vec<Vec3> {
    let ends = points.iter().chain(points.first().filter(|_| is_ring));
    let ends: Vec<_> = ends.map(|it| on_ground(arena, *it)).collect();
    let steps = ends.array_windows().flat_map(|&[from, to]| {
        let count = (from.distance(to) / STEP).ceil().clamp(1.0, MAX_STEPS);
        (0..=count as u16).map(move |nth| from.lerp(to, f32::from(nth) / count))
    });
    steps
        .map(|it| arena.mesh.floors.under(it, 2.0).map_or(it, |floor| it.with_y(floor.1)).to_bevy())
        .collect()
}

fn pins(arena: &Arena) -> Vec<Pin> {
    let (content, plan) = (&arena.content, &arena.level.plan);
    let pin = |name: &str, at: &glam::Vec3, colour, yaw: Option<Yaw>| Pin {
        name: name.into(),
        feet: on_ground(arena, *at).to_bevy(),
        colour,
        radius: 0.5,
        facing: yaw.map(|it| lift(it.forward(), 0.0).to_bevy()),
    };
    let is_found = plan.spawns.is_empty() && !arena.mesh.is_empty();
    let spawns = plan.spawns.iter().chain(is_found.then_some(&arena.home));
    let spawns = spawns.map(|at| Pin { radius: plan.spawn_radius, ..pin("spawn", at, PLAN, None) });
    let mut pins: Vec<_> = spawns.collect();
    pins.extend(plan.monster_spawns.iter().map(|at| pin("monster spawn", at, HARM, None)));
    pins.extend(
        plan.doors.iter().map(|it| pin(&content[it.fixture].id, &it.feet, SCORES[0], Some(it.yaw))),
    );
    pins.extend(
        plan.placed_characters.iter().map(|it| pin(&content[it.0].id, &it.1, COMRADE, Some(it.2))),
    );
    pins.extend(
        plan.placed_fixtures.iter().map(|it| pin(&content[it.0].id, &it.1, SCORES[0], Some(it.2))),
    );
    pins.extend(plan.placed_pickups.iter().map(|it| pin(&content[it.0].id, &it.1, SIGHT, None)));
    for (what, lines, colour) in
        [("lane", &plan.lanes, chart::LANE), ("route", &plan.routes, SCORES[1])]
    {
        let firsts = (1..).zip(lines).filter_map(|(nth, line)| Some((nth, line.first()?)));
        pins.extend(firsts.map(|(nth, at)| pin(&format!("{what} {nth}"), at, colour, None)));
    }
    pins.extend(plan.pools.iter().map(|pool| Pin {
        feet: pool.centre.to_bevy(),
        ..pin(&format!("{:?}", pool.liquid).to_lowercase(), &pool.centre, PLAN, None)
    }));
    pins.extend(plan.hide_spots.iter().map(|at| pin("hide", at, LANDMARK, None)));
    pins
}

#[cfg(test)]
mod tests {
    use ravelin_server::level::open_arena;
    use ravelin_shared::content::Content;

    use super::*;

    #[test]
    fn the_valley_shows_its_spawn_its_doors_and_a_mesh_that_lies_on_the_ground() {
        let arena = open_arena(Content::embedded().unwrap(), "valley").unwrap();
        let survey = Survey::of(&arena, "valley");
        let area = |[a, b, c]: [Vec3; 3]| (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0;
        let mainland = survey.faces.iter().filter(|it| it.1).map(|it| f64::from(area(it.0)));

        assert!(survey.faults.is_empty());
        assert_eq!(survey.pins.iter().filter(|it| it.name.ends_with("_door")).count(), 3);
        assert!(survey.pins[0].name == "spawn" && survey.pins[0].feet.length() < 0.01);
        assert!((mainland.sum::<f64>() / f64::from(arena.mesh.area()) - 1.0).abs() < 0.001);
    }
}
