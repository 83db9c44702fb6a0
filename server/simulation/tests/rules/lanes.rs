//! Lane mobs, and the towers and engineers that they go for.

use crate::game::*;
use crate::minds::*;

const TOWER: &str = "characters/tower.ron";

fn with_harmless_towers(solids: &[Solid]) -> Game {
    Game::edited_among(solids, TOWER, "sight_range: 25.0", "sight_range: 0.7")
}

fn throws(game: &Game, grunt: ActorId) -> Vec<f32> {
    let throws = game.events.iter().filter(|(_, it)| *it == Event::Projectile { source: grunt });
    throws.map(|(time, _)| *time).collect()
}

fn phases(game: &Game, grunt: ActorId) -> Vec<String> {
    game.changes(grunt).into_iter().map(|(_, change)| change).collect()
}

#[test]
fn a_grunt_goes_for_each_tower_and_engineer_in_turn() {
    let mut game = Game::edited(TOWER, "hit_points: 600.0", "hit_points: 10.0");
    let targets =
        [("tower", -30.0), ("engineer", -70.0)].map(|(kind, z)| game.spawn(kind, Vec3::Z * z));
    for x in -6..6 {
        game.spawn("grunt", vec3(x as f32 * 2.0, 0.0, 20.0));
    }

    game.run_until(40.0, |game| !game.is_alive(targets[0]));
    assert!(game.is_alive(targets[1]));
    game.run_until(50.0, |game| !game.is_alive(targets[1]));
}

#[test]
fn a_grunt_keeps_to_its_lane() {
    let lanes = "lanes: [[(0, 0, 40), (50, 0, 40), (50, 0, -30), (0, 0, -30)]], spawn_radius";
    let mut game = Game::edited("levels/flat.ron", "spawn_radius", lanes);
    game.spawn("tower", Vec3::Z * -40.0);
    let grunt = game.spawn("grunt", vec3(3.0, 0.0, 42.0));

    for corner in [vec3(50.0, 0.0, 40.0), vec3(50.0, 0.0, -30.0), vec3(25.0, 0.0, -30.0)] {
        game.run_until(30.0, |game| game.position(grunt).distance(corner) < 4.5);
    }
}

#[test]
fn from_afar_it_stops_fires_one_projectile_and_walks_on() {
    let mut game = with_harmless_towers(&[]);
    let (grunt, tower) = (game.spawn("grunt", Vec3::ZERO), game.spawn("tower", Vec3::Z * -20.0));

    game.run_until(5.0, |game| game.state(grunt) == "deploy");
    let stood = game.position(grunt);
    assert_near(stood.z + 20.0 - 1.4, 9.9, 0.2);
    game.run_until(1.0, |game| {
        assert!(game.state(grunt) == "stow" || game.position(grunt) == stood);
        game.state(grunt) == "stow"
    });
    game.run_until(1.0, |game| game.state(grunt) == "idle");

    assert!(game.position(grunt).z < stood.z - 1.0);
    assert_eq!(
        phases(&game, grunt),
        ["idle > deploy", "deploy > firing", "firing > stow", "stow > idle"]
    );
    assert_eq!((throws(&game, grunt).len(), game.wounds(tower).len()), (1, 1));
}

#[test]
fn it_does_not_attack_while_its_delay_runs() {
    let mut game = Game::flat();
    let grunt = game.spawn("grunt", Vec3::ZERO);
    game.spawn("dummy", Vec3::Z * -10.0);

    game.run_for(12.0);

    let attacks = game.changes(grunt).into_iter().filter(|(_, it)| it == "deploy > firing");
    let times: Vec<f32> = attacks.map(|(time, _)| time).collect();
    assert_eq!(times.len(), 5);
    times.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], 2.5, 0.11));
}

#[test]
fn up_close_it_stops_firing_and_strikes_with_knockback() {
    let mut game = Game::flat();
    let (grunt, player) = (game.spawn("grunt", Vec3::ZERO), game.spawn("player", Vec3::Z * -1.2));

    game.run_for(1.5);

    assert_eq!((throws(&game, grunt).len(), game.wounds(player)[0].1), (0, 10.0));
    assert!(game.position(player).z < -1.3);
}

#[test]
fn a_target_must_be_the_first_thing_in_its_path_and_human() {
    let screen = [block(vec3(-0.5, 0.0, -4.0), vec3(0.5, 3.0, -3.0))];
    let scenes: [(&[Solid], &[(&str, f32, f32)], bool); 6] = [
        (&[], &[("dummy", 0.0, -8.0)], true),
        (&[], &[("dummy", 0.0, -12.0)], false),
        (&[], &[("dummy", 3.0, -8.0)], false),
        (&[], &[("sentry", 0.0, -8.0)], false),
        (&[], &[("dummy", 0.0, -8.0), ("grunt", 0.0, -4.0)], false),
        (&screen, &[("dummy", 0.0, -8.0)], false),
    ];
    for (solids, others, attacks) in scenes {
        let mut game = with_harmless_towers(solids);
        let grunt = game.spawn("grunt", Vec3::ZERO);
        game.spawn("tower", Vec3::Z * -28.0);
        for (kind, x, z) in others {
            game.spawn(kind, vec3(*x, 0.0, *z));
        }

        game.tick();

        assert_eq!(game.state(grunt) == "deploy", attacks, "{others:?}");
    }
}

#[test]
fn a_target_with_no_combat_stats_is_immune_and_is_not_attacked() {
    let mut game = Game::flat();
    let (grunt, dummy) = (game.spawn("grunt", Vec3::ZERO), game.spawn("villager", Vec3::Z * -6.0));

    game.simulation.damage(dummy, 5.0, None);
    game.run_for(2.5);

    assert_eq!((game.whom(grunt, Spot::Ahead), phases(&game, grunt).len()), (Some(dummy), 0));
    assert_eq!(game.wounds(dummy), []);
}

#[test]
fn it_runs_whichever_task_has_the_highest_priority() {
    let mut game = Game::edited("brains/grunt.ron", "priority: 60", "priority: 22");
    let grunt = game.spawn("grunt", Vec3::ZERO);
    game.spawn("dummy", Vec3::Z * -8.0);

    game.run_for(2.0);

    assert_eq!((game.action(grunt).as_str(), phases(&game, grunt).len()), ("GoTo(Enemy, 0.3)", 0));
}

#[test]
fn another_task_takes_over_only_once_firing_has_ended() {
    let urgent =
        r#"Tasks([(name: "run", priority: 99, when: HealthBelow(0.9), does: Do(GoTo(Home, 0.0))),"#;
    for phase in ["deploy", "firing"] {
        let mut game = Game::edited("brains/grunt.ron", "Tasks([", urgent);
        let grunt = game.spawn("grunt", Vec3::X * 20.0);
        game.teleport(grunt, Vec3::ZERO);
        game.spawn("dummy", Vec3::Z * -8.0);
        game.run_until(1.0, |game| game.state(grunt) == phase);

        game.simulation.damage(grunt, 10.0, None);
        game.run_until(1.0, |game| game.action(grunt) == "GoTo(Home, 0.0)");

        assert_eq!((game.state(grunt).as_str(), throws(&game, grunt).len()), ("stow", 1));
    }
}

#[test]
fn a_tower_shoots_the_highest_threat_first_and_cannot_be_shoved() {
    let mut game = Game::flat();
    let (tower, player) = (game.spawn("tower", Vec3::ZERO), game.join(Vec3::Z * 3.0));
    game.walk(player, Vec2::NEG_Y, Buttons::NONE);
    let (grunt, brute) =
        (game.spawn("grunt", Vec3::X * 14.0), game.spawn("brute", Vec3::X * -20.0));

    game.run_until(20.0, |game| !game.is_alive(grunt) && !game.is_alive(brute));

    assert_eq!((game.victims_of(tower)[0], game.position(tower)), (brute, Vec3::ZERO));
}

#[test]
fn an_engineer_repairs_the_worst_tower_first_and_no_further_than_whole() {
    let mut game = Game::flat();
    let towers = [(-10.0, 30.0), (15.0, 240.0)].map(|(x, damage)| {
        let tower = game.spawn("tower", Vec3::X * x);
        game.simulation.damage(tower, damage, None);
        tower
    });
    game.spawn("engineer", Vec3::ZERO);

    game.run_for(8.0);
    assert!(game.report(towers[0]).health == 570.0 && game.report(towers[1]).health > 390.0);
    game.run_for(40.0);

    assert_eq!(towers.map(|tower| game.report(tower).health), [600.0; 2]);
}

#[test]
fn each_lane_of_the_valley_leads_a_grunt_to_a_tower() {
    for lane in &VALLEY.level.plan.lanes {
        let mut game = Game::siege(1);
        let grunt = game.spawn("grunt", lane[0]);

        game.run_until(90.0, |game| !game.wounds(grunt).is_empty());

        let Some((_, Event::Damage { source: Some(source), .. })) = game
            .events
            .iter()
            .find(|(_, it)| matches!(it, Event::Damage { target, .. } if *target == grunt))
        else {
            unreachable!("it was hurt by somebody")
        };
        assert_eq!(VALLEY.content[game.report(*source).kind].id, "tower");
    }
}

#[test]
fn a_grunt_passes_over_a_goal_with_no_way_to_it_and_a_lane_that_leads_away() {
    let mut game = Game::new(VALLEY.clone(), Options::default());
    game.spawn("grunt", vec3(10.0, 0.0, -14.0));
    game.spawn("engineer", vec3(29.0, 0.0, -14.0));
    let free = game.spawn("engineer", vec3(-25.0, 0.0, -14.0));
    game.run_until(20.0, |game| !game.wounds(free).is_empty());

    let mut game = Game::edited(
        "levels/flat.ron",
        "spawn_radius",
        "lanes: [[(0, 0, 0), (0, 0, 80)]], spawn_radius",
    );
    let tower = game.spawn("tower", Vec3::Z * -60.0);
    let grunt = game.spawn("grunt", Vec3::ZERO);
    game.run_for(5.0);
    assert!(game.position(grunt).distance(game.position(tower)) < 50.0);
}
