use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use ravelin_shared::command::Buttons;
use ravelin_shared::content::Files;
use ravelin_simulation::Options;

use crate::game::*;

/// A plain 64 m square, 5 m up.
fn plain(strokes: &str, fields: &str, options: Options) -> Game {
    let plan = format!("(landscape: (size: 64, base: 5, strokes: [{strokes}]), {fields})");
    Game::new(arena(Files::embedded().with("levels/mine.ron", plan), "mine", &[]), options)
}

fn arrivals(game: &mut Game) -> Vec<Vec3> {
    let arrive = |_| game.simulation.add_player().map(|player| game.position(player)).unwrap();
    (0..30).map(arrive).collect()
}

#[test]
fn with_no_spawn_players_start_on_the_plain_and_not_on_the_pinnacle_at_the_origin() {
    let pinnacle = "(brush: Raise, at: (0, 0), size: 16, strength: 20, hardness: 1)";

    assert!(arrivals(&mut plain(pinnacle, "", Options::default())).iter().all(|it| it.y < 5.5));
}

#[test]
fn players_and_monsters_start_at_each_of_their_spawns() {
    let fields = r#"spawns: [(-20, 0, -20), (-20, 0, 20)], monster_spawns: [(20, 0, 0)], horde: {"brute": 1}"#;
    let mut game = plain("", fields, Options { horde: 10, ..Options::default() });
    let monsters = game.simulation.reports().into_iter().map(|it| it.position).collect::<Vec<_>>();
    let players = arrivals(&mut game);
    let near =
        |all: &[Vec3], x, z| all.iter().filter(|it| it.distance(vec3(x, 5.0, z)) < 3.1).count();
    let [north, south] = [-20.0, 20.0].map(|z| near(&players, -20.0, z));

    assert!(north > 5 && south > 5 && north + south == 30);
    assert_eq!(near(&monsters, 20.0, 0.0), 10);
}

#[test]
fn a_level_with_no_match_has_its_characters_too() {
    let options = Options { is_furnished: true, ..Options::default() };
    let mut game = plain("", r#"things: [(kind: "tower", at: (9, 0, 9))]"#, options);

    assert!(game.simulation.reports().iter().any(|it| it.position == vec3(9.0, 5.0, 9.0)));
}

#[test]
fn whoever_walks_off_the_edge_dies_and_comes_back() {
    let mut game = plain("", "", Options::default());
    let player = game.join(vec3(31.0, 5.0, 0.0));
    game.walk(player, Vec2::X, Buttons::NONE);

    game.run_for(4.0);
    assert!(!game.is_alive(player));

    game.walk(player, Vec2::ZERO, Buttons::NONE);
    game.run_for(5.0);
    assert!(game.is_alive(player) && game.position(player).xz().length() < 13.0);
}

#[test]
fn a_monster_goes_round_lava_on_flat_ground() {
    let plan = "(ground: Flat(40), spawn: (15, 0, 15), pools: [(liquid: Lava, centre: (0, 0.2, 0), radius: 4)])";
    let files = Files::embedded().with("levels/mine.ron", plan);
    let mut game = Game::new(arena(files, "mine", &[]), Options::default());
    game.spawn("dummy", Vec3::X * 7.0);
    let monster = game.spawn("swordsman", Vec3::X * -7.0);

    for _ in 0..60 {
        game.run_for(0.25);
        assert!(game.position(monster).length() > 3.9);
    }

    assert!(game.position(monster).x > 4.0);
}
