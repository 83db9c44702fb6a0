//! Sends monsters on trips. A hunter is all but blind, and never forgets who hurt it.

use std::sync::Arc;

use ravelin_shared::content::{Content, Files};
use ravelin_shared::level::Level;
use ravelin_simulation::{Arena, Mood};

use crate::game::*;

const FILE: &str = "characters/swordsman.ron";
const USUAL: &str = r#"ai: (weapon: "sword")"#;
const HUNTER: &str = "ai: (sight_range: 0.3, attack_range: 0.2, grudge: 3600.0, base_damage: 0.0)";

/// Swordsmen are hunters, with some more fields.
pub fn hunters_among(solids: &[Solid], fields: &str) -> Game {
    Game::edited_among(solids, FILE, USUAL, &format!("{fields} {HUNTER}"))
}

pub fn hunting_ground(speed: f32, level: impl FnOnce(&Content) -> Level) -> Arc<Arena> {
    let hunter = format!(r#"(side: Horde, body: "fiend", speed: {speed:?}, {HUNTER})"#);
    let content = Content::load(Files::embedded().with(FILE, hunter)).unwrap();
    let level = level(&content);
    Arena::new(content.into(), level.into()).unwrap().into()
}

pub fn set_on(game: &mut Game, hunter: ActorId, quarry: ActorId) {
    game.simulation.damage(hunter, 0.001, Some(quarry));
}

/// Walks all the trips at once. Returns those that are not over in time, with where each has got to.
pub fn walk_trips(game: &mut Game, trips: &[[Vec3; 2]], seconds: f32) -> Vec<([Vec3; 2], Vec3)> {
    let set_out = |trip: &[Vec3; 2]| {
        let (hunter, quarry) = (game.spawn("swordsman", trip[0]), game.spawn("dummy", trip[1]));
        set_on(game, hunter, quarry);
        (*trip, hunter, quarry)
    };
    let mut walking: Vec<_> = trips.iter().map(set_out).collect();
    let end = game.now() + seconds;
    while !walking.is_empty() && game.now() < end {
        game.run_for(0.1);
        walking.retain(|(trip, hunter, quarry)| {
            let report = game.report(*hunter);
            let is_there =
                report.mood == Some(Mood::Attack) && report.position.distance(trip[1]) < 1.5;
            if is_there {
                [hunter, quarry].into_iter().for_each(|it| game.simulation.remove(*it));
            }
            !is_there
        });
    }
    walking.into_iter().map(|(trip, hunter, _)| (trip, game.position(hunter))).collect()
}

/// Each between two random places that no closed door parts.
pub fn random_trips(arena: &Arena, count: usize, seed: u64) -> Vec<[Vec3; 2]> {
    let (mesh, mut random) = (&arena.mesh, fastrand::Rng::with_seed(seed));
    std::iter::repeat_with(|| [0, 1].map(|_| mesh.random_place(&mut random)))
        .filter(|[from, to]| mesh.reaches(*from, *to, Default::default()))
        .map(|ends| ends.map(|it| mesh.feet_at(it)))
        .take(count)
        .collect()
}
