//! Doors, the vehicle, liquids and world events.

use ravelin_shared::day::WorldEvent;
use ravelin_shared::level::DoorId;
use ravelin_shared::movement::Support;
use ravelin_shared::navigation::Search;
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::Offer;

use crate::game::*;

const EAST: Vec2 = Vec2::X;
const OUTSIDE: Vec3 = vec3(22.0, 0.0, -14.0);
const INSIDE: Vec3 = vec3(26.0, 0.0, -14.0);
const BUGGY: Vec3 = vec3(-16.0, 0.0, -14.0);
const LAKE: Vec3 = vec3(-55.0, -0.3, 38.0);

fn valley() -> Game {
    Game::new(VALLEY.clone(), Options { is_furnished: true, ..Options::default() })
}

fn interact(game: &mut Game, player: ActorId) {
    game.press(player, Command { buttons: Buttons::INTERACT, ..Command::default() });
    game.tick();
}

fn is_open(game: &Game) -> bool {
    game.simulation.solids().open.has(DoorId(0))
}

fn with_open_door() -> (Game, ActorId) {
    let mut game = valley();
    let player = game.join(OUTSIDE);
    game.give(player, "key_copper");
    interact(&mut game, player);
    (game, player)
}

/// Where each fixture of a kind is, and the model that it shows.
fn fixtures(game: &mut Game, id: &str) -> Vec<(Vec3, Option<&'static str>)> {
    let sights = game.simulation.survey();
    let shown = sights.into_iter().filter_map(|sight| {
        let Kind::Fixture(kind) = sight.kind else { return None };
        let kind = &VALLEY.content[kind];
        (kind.id == id)
            .then(|| (sight.position, kind.model_after(Look::event(sight.look.health()))))
    });
    shown.collect()
}

#[test]
fn a_locked_door_opens_only_to_its_key_and_only_within_reach() {
    let mut game = valley();
    let (keyless, distant) = (game.join(OUTSIDE), game.join(OUTSIDE - Vec3::X * 2.0));
    game.give(keyless, "key_silver");
    game.give(distant, "key_copper");

    [keyless, distant].into_iter().for_each(|player| interact(&mut game, player));
    assert!(!is_open(&game));
    assert!(matches!(game.events.last(), Some((_, Event::Refused { who, .. })) if *who == keyless));

    game.give(keyless, "key_copper");
    interact(&mut game, keyless);
    assert!(is_open(&game));
}

#[test]
fn a_door_blocks_players_monsters_shots_and_paths_only_while_it_is_closed() {
    for (mut game, is_open) in [(valley(), false), (with_open_door().0, true)] {
        let (mesh, solids) = (&VALLEY.mesh, game.simulation.solids());
        assert_eq!(mesh.route_between(&mut Search::default(), OUTSIDE, INSIDE, solids).1, is_open);
        assert_eq!(solids.is_clear(OUTSIDE + Vec3::Y, INSIDE + Vec3::Y), is_open);

        let (player, monster) =
            (game.join(OUTSIDE + Vec3::Z), game.spawn("brute", INSIDE + vec3(2.0, 0.0, 1.0)));
        let mut shot = Command { buttons: Buttons::FIRE, ..Command::default() };
        shot.look_at(Vec3::X);
        game.press(player, shot);
        assert_eq!(!game.wounds(monster).is_empty(), is_open);

        game.teleport(player, OUTSIDE - Vec3::X * 5.0);
        game.run_for(4.0);
        assert_eq!(game.position(monster).x < 24.0, is_open, "{}", game.position(monster));

        game.simulation.remove(monster);
        game.walk(player, EAST, Buttons::SPRINT);
        game.run_for(2.0);
        assert_eq!(game.position(player).x > 24.0, is_open);
    }
}

#[test]
fn a_door_closes_on_request_or_in_time_but_never_on_anyone() {
    let (mut game, player) = with_open_door();
    interact(&mut game, player);
    assert!(!is_open(&game));

    interact(&mut game, player);
    game.teleport(player, vec3(23.7, 0.0, -14.0));
    game.run_for(25.0);
    assert!(is_open(&game));

    game.teleport(player, OUTSIDE);
    game.run_for(0.1);
    assert!(!is_open(&game));
}

#[test]
fn a_vehicle_is_entered_driven_and_left() {
    let mut game = valley();
    let (driver, other) = (game.join(BUGGY + Vec3::X * 1.5), game.join(BUGGY - Vec3::X * 2.0));
    interact(&mut game, driver);
    assert_eq!(game.simulation.own(other).unwrap().offer, None);

    game.walk(driver, Vec2::NEG_Y, Buttons::FIRE);
    game.run_for(1.0);
    let own = game.simulation.own(driver).unwrap();
    assert_near(own.motion.velocity.z, -10.0, 0.5);
    assert_eq!((own.score.shots, fixtures(&mut game, "buggy")[0].0), (0, own.motion.position));

    game.walk(driver, Vec2::new(0.7, -0.7), Buttons::NONE);
    game.run_for(0.3);
    let turned = game.simulation.own(driver).unwrap().motion;
    assert!(turned.velocity.x > 4.0, "{turned:?}");

    game.hold(driver, Command::default());
    game.run_for(2.0);
    interact(&mut game, driver);
    game.run_for(0.5);
    assert_near(fixtures(&mut game, "buggy")[0].0.distance(game.position(driver)), 1.35, 0.3);
    assert!(matches!(game.simulation.own(driver).unwrap().offer, Some(Offer::Enter(_))));
}

#[test]
fn a_vehicle_rams_enemies_and_is_freed_when_its_driver_dies_or_leaves() {
    for leaves in [false, true] {
        let mut game = valley();
        let (driver, monster) = (game.join(BUGGY), game.spawn("slinger", BUGGY - Vec3::Z * 9.0));
        interact(&mut game, driver);
        game.walk(driver, Vec2::NEG_Y, Buttons::NONE);
        game.run_for(1.6);
        assert_eq!(game.report(monster).health, 0.0);

        if leaves {
            game.simulation.remove(driver)
        } else {
            game.simulation.damage(driver, 999.0, None)
        }
        game.run_for(0.5);
        let parked = fixtures(&mut game, "buggy")[0].0;
        let next = game.join(parked);
        interact(&mut game, next);

        assert!(game.simulation.own(next).unwrap().motion.ride.is_some());
    }
}

#[test]
fn a_swimmer_floats_dives_and_climbs_out_and_water_breaks_a_fall() {
    let mut game = valley();
    let player = game.join(LAKE + Vec3::Y * 15.0);
    game.run_for(5.0);
    let motion = game.simulation.own(player).unwrap().motion;
    assert_eq!((motion.support, game.wounds(player).len()), (Support::Water, 0));
    assert_near(motion.position.y, LAKE.y - 1.26, 0.02);

    game.walk(player, Vec2::ZERO, Buttons::CROUCH);
    game.run_for(1.0);
    assert!(game.position(player).y < -3.5);

    game.walk(player, EAST, Buttons::NONE);
    game.run_for(9.0);
    assert!(game.position(player).y > LAKE.y);
    assert_eq!(game.simulation.own(player).unwrap().motion.support, Support::Ground);
}

#[test]
fn lava_drains_health_smoothly_whatever_the_armor() {
    let mut game = valley();
    let player = game.spawn("player", vec3(60.0, 0.0, 25.0));

    let health = game.watch(2.0, |game| game.report(player).health);

    assert!(health.windows(2).all(|pair| (pair[0] - pair[1] - 0.5).abs() < 1e-3));
    assert_eq!(game.report(player).armor, 100.0);
}

#[test]
fn monsters_keep_out_of_lava_and_deep_water() {
    let mut game = Game::new(
        VALLEY.clone(),
        Options { horde: 3000, spreads_players: true, ..Options::default() },
    );
    for bait in [LAKE + Vec3::X * 12.0, vec3(60.0, 0.0, 25.0)] {
        game.spawn("dummy", bait);
    }

    game.run_for(8.0);

    for monster in game.simulation.reports().iter().filter(|it| it.mood.is_some()) {
        assert!(
            !VALLEY.level.plan.pools.iter().any(|pool| pool.is_shunned_at(monster.position)),
            "{monster:?}"
        );
    }
}

#[test]
fn the_day_brings_noon_dusk_and_dawn_in_turn() {
    let mut game = Game::edited("rules.ron", "day: 1200.0", "day: 10.0");

    game.run_for(12.1);

    let expected = [
        (2.0, WorldEvent::Noon),
        (5.5, WorldEvent::Dusk),
        (8.5, WorldEvent::Dawn),
        (12.0, WorldEvent::Noon),
    ];
    assert_eq!(game.events.len(), expected.len());
    for ((time, event), (due, expected)) in game.events.iter().zip(expected) {
        assert_eq!(*event, Event::World(expected));
        assert_near(*time, due, 1e-3);
    }
}

#[test]
fn at_noon_flowers_open_and_frogs_hide_and_an_alarm_scares_only_the_frogs() {
    let looks = |game: &mut Game| ["flower", "frog"].map(|id| fixtures(game, id)[0].1);
    let mut game = valley();
    assert_eq!(looks(&mut game), [Some("models/flower_closed.glb"), Some("models/frog.glb")]);

    game.run_for(240.1);
    assert_eq!(looks(&mut game), [Some("models/flower_open.glb"), None]);

    assert_eq!(looks(&mut with_open_door().0), [Some("models/flower_closed.glb"), None]);
}

#[test]
fn every_pickup_that_the_valley_places_itself_can_be_touched() {
    let mut game = valley();
    let pickups = game.simulation.item_reports();
    for pickup in &pickups[pickups.len() - VALLEY.level.plan.placed_pickups.len()..] {
        let player = game.join(pickup.position);
        game.simulation.damage(player, 9.0, None);
        game.press(player, Command { buttons: Buttons::FIRE, ..Command::default() });
        game.press(player, Command { buttons: Buttons::RELOAD, ..Command::default() });
        game.run_for(1.3);

        assert!(!game.is_active(pickup.id), "{pickup:?}");
    }
}

#[test]
fn a_blade_does_not_reach_through_a_closed_door() {
    let mut game = valley();
    let (dummy, brute) =
        (game.spawn("dummy", vec3(24.25, 0.0, -14.0)), game.spawn("brute", OUTSIDE));

    assert!(game.acts_over(4.0, brute).iter().any(|(act, _)| *act == Act::Swing));
    assert_eq!(game.wounds(dummy), []);
}

#[test]
fn a_flier_cannot_leave_the_valley_over_its_rim() {
    let mut game = valley();
    let player = game.join(Vec3::X * 200.0);
    for item in ["lift_belt", "nitro"] {
        game.give(player, item);
        game.select(player, item);
    }

    game.walk(player, EAST, Buttons::JUMP);
    game.run_for(25.0);

    assert!(
        game.position(player).abs_diff_eq(vec3(254.6, 75.0, 0.0), 0.5),
        "{}",
        game.position(player)
    );
}
