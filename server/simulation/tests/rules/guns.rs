use ravelin_shared::angle::Pitch;
use ravelin_shared::kit::Firearm;
use ravelin_shared::protocol::snapshot::Offer;

use crate::game::*;

fn button(buttons: Buttons) -> Command {
    Command { buttons, ..Command::default() }
}

fn in_hand(game: &Game, player: ActorId) -> (u16, u8) {
    game.report(player).kit.gun_in_hand().map(|gun| (gun.rounds, gun.magazines)).unwrap()
}

fn loose_guns(game: &mut Game) -> Vec<Firearm> {
    game.simulation.item_reports().into_iter().filter_map(|report| report.loose).collect()
}

/// A player with a gun in hand and ready.
fn armed(game: &mut Game, gun: &str, feet: Vec3) -> ActorId {
    let player = game.join(feet);
    game.give(player, gun);
    game.select(player, gun);
    game.run_for(0.3);
    player
}

#[test]
fn reloading_costs_a_magazine_and_starts_on_request_or_when_the_gun_runs_empty() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.press(player, button(Buttons::RELOAD));
    game.press(player, button(Buttons::FIRE));
    assert_eq!(in_hand(&game, player), (39, 6));

    game.press(player, button(Buttons::RELOAD));
    game.hold(player, button(Buttons::FIRE));
    game.run_for(1.2);
    assert_eq!(in_hand(&game, player), (40, 5));

    game.run_for(5.5);
    game.hold(player, Command::default());
    game.run_for(1.2);
    assert_eq!(in_hand(&game, player), (40, 4));
}

#[test]
fn two_rifles_each_have_their_own_ammunition_and_the_second_comes_out_when_the_first_is_used_up() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.give(player, "rifle");
    game.hold(player, button(Buttons::FIRE));

    game.run_for(46.0);
    assert!(game.report(player).kit.guns().map(|gun| gun.magazines).eq([6, 0]));

    game.run_for(46.0);
    assert_eq!((game.report(player).score.unwrap().shots, &*game.selected(player)), (560, "melee"));
}

#[test]
fn no_way_of_pressing_or_switching_fires_faster_than_the_gun() {
    let (mut game, mut random) = (Game::flat(), fastrand::Rng::with_seed(1));
    let player = armed(&mut game, "shotgun", Vec3::ZERO);
    game.press(player, button(Buttons::FIRE));
    let items = ["rifle", "shotgun", "melee"].map(|item| game.item(item));

    for _ in 0..41 {
        let select = random.choice(items).filter(|_| random.bool());
        game.press(
            player,
            Command { select, buttons: Buttons(random.u16(..128)), ..Command::default() },
        );
    }

    assert_eq!(game.report(player).score.unwrap().shots, 1);
}

#[test]
fn a_shotguns_pellets_all_hit_up_close_and_scatter_with_distance() {
    let pellets_at = |distance: f32| {
        let mut game = Game::edited("characters/brute.ron", "speed: 3.0", "speed: 0.0");
        let (player, brute) =
            (armed(&mut game, "shotgun", Vec3::ZERO), game.spawn("brute", Vec3::Z * -distance));
        game.press(
            player,
            Command { pitch: Pitch::towards(vec3(0.0, -0.55, distance)), ..button(Buttons::FIRE) },
        );
        game.wounds(brute).len()
    };

    assert_eq!(pellets_at(3.0), 9);
    assert!((1..9).contains(&pellets_at(14.0)));
    assert_eq!(pellets_at(32.0), 0);
}

#[test]
fn a_grenade_bounces_and_explodes_with_falloff_and_walls_block_the_blast() {
    let solids = [block(vec3(-3.0, 0.0, -9.0), vec3(-2.5, 4.0, 9.0))];
    let mut game = Game::edited_among(&solids, "characters/brute.ron", "speed: 3.0", "speed: 0.0");
    let player = armed(&mut game, "grenade_launcher", Vec3::ZERO);
    let brutes = [2.5, 4.5, 7.0, -4.0].map(|x| game.spawn("brute", Vec3::X * x));

    game.press(player, Command { pitch: Pitch(i16::MIN), ..button(Buttons::FIRE) });
    let heights = game.watch(1.9, |game| game.bullets()[0].position.y);
    assert!(heights.windows(2).any(|pair| pair[1] > pair[0]));
    assert_eq!(game.wounds(brutes[0]), []);
    game.run_for(1.0);

    let [near, far, beyond, hidden] = brutes.map(|brute| 150.0 - game.report(brute).health);
    assert!(near > far + 20.0 && far > 20.0, "{near} {far}");
    assert_eq!((beyond, hidden, game.wounds(player).len()), (0.0, 0.0, 0));
    assert!(game.bullets().is_empty());
}

#[test]
fn a_grenade_explodes_on_touching_an_enemy() {
    let mut game = Game::flat();
    let (player, brute) =
        (armed(&mut game, "grenade_launcher", Vec3::ZERO), game.spawn("brute", Vec3::Z * -6.0));

    game.press(player, button(Buttons::FIRE));
    game.run_for(0.3);

    assert_near(game.report(brute).health, 60.0, 2.0);
}

#[test]
fn a_gun_that_is_put_down_falls_keeps_its_ammunition_and_expires_after_two_minutes() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.press(player, button(Buttons::FIRE));

    game.press(player, button(Buttons::PUT_DOWN));
    game.run_for(119.0);

    let [gun] = game.simulation.item_reports()[..] else { panic!() };
    assert!(gun.position.z < -0.5 && (0.0..0.11).contains(&gun.position.y), "{}", gun.position);
    assert_eq!((gun.loose.unwrap().rounds, &*game.selected(player)), (39, "melee"));
    game.run_for(1.1);
    assert_eq!(loose_guns(&mut game), []);
}

#[test]
fn guns_dropped_all_over_the_valley_stay_on_the_ground() {
    let (mut game, mut random) =
        (Game::new(VALLEY.clone(), Options::default()), fastrand::Rng::with_seed(2));
    for height in 0..100 {
        game.drop(
            "rifle",
            VALLEY.mesh.feet_at(VALLEY.mesh.random_place(&mut random))
                + Vec3::Y * height as f32 * 0.2,
        );
    }

    game.run_for(10.0);

    for gun in game.simulation.item_reports() {
        assert!(
            VALLEY
                .level
                .geometry
                .cast_ray(gun.position + Vec3::Y * 0.1, Vec3::NEG_Y, 0.8)
                .is_some(),
            "{gun:?}"
        );
    }
}

#[test]
fn a_loose_gun_goes_to_the_hand_of_someone_with_a_free_place() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);

    game.drop("shotgun", Vec3::ZERO);
    game.run_for(0.5);

    assert_eq!((&*game.selected(player), game.report(player).kit.guns().count()), ("shotgun", 2));
    assert_eq!(loose_guns(&mut game), []);
}

#[test]
fn with_two_guns_a_third_waits_until_interacting_swaps_the_one_in_hand() {
    for is_loose in [true, false] {
        let mut game = Game::flat();
        let player = armed(&mut game, "shotgun", Vec3::ZERO);
        let third = if is_loose {
            game.drop("grenade_launcher", Vec3::ZERO)
        } else {
            game.lay("grenade_launcher", Vec3::ZERO)
        };
        game.run_for(1.0);
        assert_eq!(
            game.simulation.own(player).unwrap().offer,
            Some(Offer::Gun(game.item("grenade_launcher")))
        );

        game.hold(player, button(Buttons::INTERACT));
        game.run_for(1.0);

        assert_eq!(game.carried(player), ["grenade_launcher", "melee", "rifle"]);
        assert!(
            !game.is_active(third)
                && loose_guns(&mut game).iter().map(|gun| gun.item).eq([game.item("shotgun")])
        );
    }
}

#[test]
fn interacting_with_a_gun_out_of_reach_changes_nothing() {
    let mut game = Game::flat();
    let (player, gun) = (game.join(Vec3::ZERO), game.drop("shotgun", Vec3::X * 2.6));
    game.run_for(1.0);

    game.press(player, button(Buttons::INTERACT));

    assert!(game.is_active(gun) && game.selected(player) == "rifle");
}

#[test]
fn dying_or_leaving_drops_both_guns() {
    let mut game = Game::flat();
    let [dying, leaving] = [0.0, 20.0].map(|x| armed(&mut game, "shotgun", Vec3::X * x));

    game.simulation.damage(dying, 999.0, None);
    game.simulation.remove(leaving);

    assert_eq!((loose_guns(&mut game).len(), game.report(dying).kit.guns().count()), (4, 0));
}

#[test]
fn no_order_of_pickup_drop_swap_death_and_disconnect_doubles_or_loses_a_gun() {
    for seed in 0..20 {
        let (mut game, mut random) = (Game::flat(), fastrand::Rng::with_seed(seed));
        let mut spot = {
            let mut random = random.fork();
            move || vec3(random.f32() * 3.0, 0.0, random.f32() * 3.0)
        };
        let guns = ["rifle", "shotgun", "grenade_launcher"];
        let items = [guns[0], guns[1], guns[2], "melee"].map(|item| game.item(item));
        // Every gun enters by a starting kit, a drop or a pickup, and these count them by kind.
        let (mut made, mut players, mut pickups) = ([0; 3], Vec::new(), Vec::new());
        for _ in 0..280 {
            let (kind, nth) = (random.usize(..3), random.usize(..players.len().max(1)));
            match (random.u8(..12), players.get(nth).copied()) {
                (0, _) | (_, None) => {
                    players.push(game.join(spot()));
                    made[0] += 1;
                }
                (1, _) => {
                    game.drop(guns[kind], spot());
                    made[kind] += 1;
                }
                (2, _) => pickups.push((game.lay(guns[kind], spot()), kind)),
                (3, Some(player)) => game.simulation.damage(player, 999.0, None),
                (4, Some(_)) => game.simulation.remove(players.swap_remove(nth)),
                (5, Some(player)) => game.teleport(player, spot()),
                (_, Some(player)) => {
                    for _ in 0..random.u8(1..4) {
                        let buttons = random
                            .choice([Buttons::INTERACT, Buttons::PUT_DOWN, Buttons::NONE])
                            .unwrap();
                        game.simulation.command(
                            player,
                            Command { select: random.choice(items), ..button(buttons) },
                        );
                    }
                }
            }
            game.tick();
            pickups
                .extract_if(.., |(pickup, _)| !game.is_active(*pickup))
                .for_each(|(_, kind)| made[kind] += 1);

            let mut all = loose_guns(&mut game);
            players.iter().for_each(|player| all.extend(game.report(*player).kit.guns()));
            assert_eq!(
                [0, 1, 2].map(|kind| all.iter().filter(|gun| gun.item == items[kind]).count()),
                made,
                "seed {seed}"
            );
        }
        assert!(
            game.events.iter().filter(|(_, event)| matches!(event, Event::Pickup { .. })).count()
                > 10
        );
    }
}
