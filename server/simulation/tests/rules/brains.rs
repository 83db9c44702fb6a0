//! Senses, trees and queries, tried on a kind that is made purely of content.

use ravelin_shared::content::Files;

use crate::game::*;
use crate::minds::*;

const SCOUT: &str = r#"(
    side: Horde, body: "humanoid", hit_points: 100.0, speed: 4.0, starts_with: ["nitro"],
    ai: (brain: "scout", sight_range: 20.0, sight_cone: 90.0, hearing: 25.0, grudge: 10.0),
)"#;

/// The scout stands at the origin and faces -Z. Its brain may ask the query `it`.
fn scout_among(solids: &[Solid], tree: &str, query: &str) -> (Game, ActorId) {
    let files = Files::embedded()
        .with("characters/scout.ron", SCOUT)
        .with("brains/scout.ron", format!("(tree: {tree})"))
        .with("queries/it.ron", query);
    let mut game = Game::new(arena(files, "flat", solids), Options::default());
    let scout = game.spawn("scout", Vec3::ZERO);
    (game, scout)
}

fn scout(tree: &str) -> (Game, ActorId) {
    scout_among(&[], tree, "(candidates: [Here])")
}

fn watcher(solids: &[Solid]) -> (Game, ActorId) {
    scout_among(solids, "Do(Wait(100.0))", "(candidates: [Here])")
}

#[test]
fn sight_is_a_range_a_cone_and_a_ray() {
    let (mut game, scout) = watcher(&[block(vec3(4.0, 0.0, -9.0), vec3(6.0, 3.0, -8.0))]);
    let dummy = game.spawn("dummy", Vec3::ZERO);
    let places =
        [(0.0, -19.5, true), (0.0, -20.5, false), (-9.0, -10.0, true), (-11.0, -10.0, false)];
    for (x, z, is_seen) in places.into_iter().chain([(0.0, 3.0, false), (7.0, -12.0, false)]) {
        game.teleport(dummy, vec3(x, 0.0, z));
        game.run_for(1.0);

        assert_eq!(game.knows(scout, Flag::SeesEnemy), is_seen, "at {x}, {z}");
        assert_eq!(game.whom(scout, Spot::Enemy), is_seen.then_some(dummy));
    }
}

#[test]
fn hearing_picks_up_shots_and_sprinting_within_a_radius() {
    let sprint = Buttons::SPRINT;
    let cases = [(20.0, Buttons::FIRE, true), (20.0, sprint, true), (20.0, Buttons::NONE, false)];
    for (z, buttons, is_heard) in cases.into_iter().chain([(26.0, Buttons::FIRE | sprint, false)]) {
        let (mut game, scout) = watcher(&[]);
        let player = game.join(vec3(5.0, 0.0, z));

        game.walk(player, Vec2::X, buttons);
        game.run_for(0.5);

        assert_eq!(game.whom(scout, Spot::Enemy), is_heard.then_some(player));
        assert!(!game.knows(scout, Flag::SeesEnemy));
    }
}

#[test]
fn it_remembers_for_a_time_where_it_last_sensed_an_enemy() {
    let (mut game, scout) = watcher(&[]);
    let dummy = game.spawn("dummy", Vec3::Z * -10.0);
    game.run_for(1.0);

    game.teleport(dummy, FAR);
    game.run_for(9.0);
    assert_eq!(game.mark(scout, Spot::LastSeen).unwrap().hull.feet, Vec3::Z * -10.0);
    game.run_for(1.5);

    assert_eq!(game.mark(scout, Spot::LastSeen), None);
}

#[test]
fn each_sort_of_node_answers_as_it_should() {
    let (yes, no) = ("Check(Knows(Home))", "Check(Armed)");
    let cases = [
        ("Sequence([Y, Y])", true),
        ("Sequence([Y, N, Do(Wait(9.0))])", false),
        ("Selector([N, Y, Do(Wait(9.0))])", true),
        ("Selector([N, N])", false),
        ("Invert(N)", true),
        ("Invert(Y)", false),
        ("Try(N)", true),
        ("When(Armed, Do(Wait(9.0)))", false),
        ("For(0.5, Repeat(Do(Wait(0.1))))", true),
        ("Repeat(Cooldown(5.0, Y))", false),
        ("Do(GoTo(Enemy, 1.0))", false),
        (r#"Do(Select("rifle"))"#, false),
    ];
    for (node, is_success) in cases {
        let node = node.replace('Y', yes).replace('N', no);
        let (mut game, scout) =
            scout(&format!("Selector([Sequence([{node}, Do(Wait(7.0))]), Do(Wait(8.0))])"));

        game.run_for(1.0);

        assert_eq!(
            game.action(scout),
            if is_success { "Wait(7.0)" } else { "Wait(8.0)" },
            "{node}"
        );
    }
}

#[test]
fn a_change_on_the_blackboard_aborts_the_running_branch_on_the_next_tick() {
    let (mut game, scout) =
        scout("Selector([When(HealthBelow(0.5), Do(Wait(60.0))), Do(Wait(99.0))])");
    game.run_for(1.05);
    assert_eq!(game.action(scout), "Wait(99.0)");

    game.simulation.damage(scout, 60.0, None);
    game.tick();
    assert_eq!(game.action(scout), "Wait(60.0)");

    game.simulation.give(scout, game.item("health"));
    game.run_for(0.2);
    assert_eq!(game.action(scout), "Wait(99.0)");
}

#[test]
fn a_branch_that_failed_is_not_tried_again_until_its_condition_changes() {
    let tree = "Selector([When(Knows(Enemy), Invert(Do(Taunt))), Do(Wait(99.0))])";
    let (mut game, scout) = scout(tree);
    let player = game.join(Vec3::Z * -19.0);
    game.walk(player, Vec2::Y * 0.3, Buttons::NONE);

    assert_eq!(game.acts_over(8.0, scout).len(), 1);
}

#[test]
fn states_that_lead_round_in_a_circle_do_not_stall_the_tick() {
    let state =
        |name, to| format!(r#"(name: "{name}", does: Do(Taunt), leaves: [(Knows(Home), "{to}")])"#);
    let (mut game, scout) = scout(&format!("States([{}, {}])", state("a", "b"), state("b", "a")));

    game.tick();

    assert_eq!(game.changes(scout).len(), 8);
}

#[test]
fn a_brain_can_use_a_power_up_and_heed_world_events() {
    let tree = r#"Selector([
        When(After(Noon), Sequence([Do(Select("nitro")), Do(GoTo(Home, 0.0)), Do(Wait(99.0))])),
        Do(Wait(999.0)),
    ])"#;
    let (mut game, scout) = scout(tree);
    game.teleport(scout, Vec3::X * 50.0);

    game.run_for(243.0);

    assert_near(game.position(scout).x, 50.0 - 2.9 * 8.0, 1.0);
}

#[test]
fn a_query_filters_and_weighs_its_candidates_and_shows_why() {
    let query = r#"(
        candidates: [Pickups(radius: 20.0, kinds: ["ammo"])],
        tests: [AtLeast(Distance(Me), 3.0), Weigh(Distance(Me), -1.0), AtMost(Walk, 15.0)],
    )"#;
    let (mut game, scout) =
        scout_among(&[wall(-2.0, 3.0, 1.0)], r#"Sequence([Do(Find("it")), Do(Wait(9.0))])"#, query);
    let places = [Vec3::X * 2.0, Vec3::Z * -4.0, Vec3::Z * 6.0, Vec3::Z * 9.0, Vec3::Z * 25.0];
    places.iter().for_each(|feet| _ = game.lay("ammo", *feet));
    game.lay("health", Vec3::Z * 4.0);

    game.run_for(0.5);

    let (_, scores) = game.simulation.thoughts(scout).unwrap().query.unwrap();
    let verdicts =
        Vec::from_iter(scores.iter().map(|it| (it.mark.hull.feet, it.score, it.verdict)));
    let expected = [
        (places[1], -4.0, Verdict::Dropped(2)),
        (places[2], -6.0, Verdict::Chosen),
        (places[3], -9.0, Verdict::Outscored),
        (places[0], 0.0, Verdict::Dropped(0)),
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn queries_wait_their_turn_and_all_are_answered() {
    let query = "(candidates: [Ring(radius: 5.0, count: 40)])";
    let (mut game, _) = scout_among(&[], r#"Sequence([Do(Find("it")), Do(Wait(99.0))])"#, query);
    let scouts: Vec<_> =
        (0..100).map(|nth| game.spawn("scout", Vec3::X * nth as f32 * 0.9)).collect();
    let answered =
        |game: &Game| scouts.iter().filter(|it| game.mark(**it, Spot::Point).is_some()).count();

    game.tick();
    assert!((1..20).contains(&answered(&game)));
    game.run_for(0.5);

    assert_eq!(answered(&game), 100);
}

#[test]
fn an_ai_opens_a_locked_door_on_its_way_only_if_it_has_the_key() {
    for has_key in [true, false] {
        let mut game = Game::new(VALLEY.clone(), Options::default());
        let raider = game.spawn("raider", vec3(15.0, 0.0, -14.0));
        game.drop_rifles(1, vec3(29.0, 0.0, -14.0), 0.0);
        if has_key {
            game.simulation.give(raider, game.item("key_copper"));
        }

        game.run_for(6.0);

        assert_eq!(game.report(raider).kit.loaded_guns(), usize::from(has_key));
    }
}

#[test]
fn the_sketch_shows_ranges_paths_blades_the_mesh_and_scored_points() {
    use ravelin_simulation::Ink;
    let mut game = Game::among(&[wall(-12.0, 3.0, 1.0)]);
    game.spawn("dummy", Vec3::Z * -8.0);
    game.spawn("swordsman", vec3(1.2, 0.0, -8.0));
    let raider = game.spawn("raider", Vec3::ZERO);
    game.arm(raider);

    let strokes = game.watch(1.0, |game| game.simulation.sketch(Vec3::ZERO)).concat();

    for ink in
        [Ink::Mesh, Ink::MeshEdge, Ink::Sight, Ink::AttackRange, Ink::Blade, Ink::Path, Ink::Chosen]
    {
        assert!(strokes.iter().any(|stroke| stroke.ink == ink), "{ink:?}");
    }
    assert!(strokes.iter().all(|stroke| stroke.from.is_finite() && stroke.to.is_finite()));
}
