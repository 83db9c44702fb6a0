use crate::game::*;

/// Lays a pickup at a player's feet, and says whether it was taken.
fn is_taken(game: &mut Game, player: ActorId, item: &str) -> bool {
    let pickup = game.lay(item, game.position(player));
    game.run_for(0.1);
    !game.is_active(pickup)
}

fn fire_for(game: &mut Game, player: ActorId, seconds: f32) {
    game.walk(player, Vec2::ZERO, Buttons::FIRE);
    game.run_for(seconds);
    game.hold(player, Command::default());
}

#[test]
fn an_item_that_you_lack_is_taken_and_one_that_is_full_is_left() {
    for item in [
        "shotgun",
        "grenade_launcher",
        "key_copper",
        "key_silver",
        "key_gold",
        "lift_belt",
        "nitro",
        "night_vision",
    ] {
        let mut game = Game::flat();
        let player = game.join(Vec3::ZERO);

        assert!(
            is_taken(&mut game, player, item) && game.carried(player).contains(&item.to_owned())
        );
        assert!(!is_taken(&mut game, player, item));
    }
    for item in ["rifle", "melee", "health", "armor", "ammo"] {
        let mut game = Game::flat();
        let player = game.join(Vec3::ZERO);

        assert!(!is_taken(&mut game, player, item), "{item}");
    }
}

#[test]
fn a_gun_is_refilled_once_it_has_been_fired() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    fire_for(&mut game, player, 0.1);

    assert!(is_taken(&mut game, player, "rifle"));
    assert_eq!((game.amount(player, "rifle"), game.report(player).kit.guns().count()), (280.0, 1));
}

#[test]
fn vitals_and_power_ups_are_set_to_their_most() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.simulation.damage(player, 90.0, None);
    game.give(player, "nitro");
    (0..2).for_each(|_| game.select(player, "nitro"));

    assert!(["health", "armor", "nitro"].iter().all(|item| is_taken(&mut game, player, item)));
    assert_eq!(
        (game.report(player).health, game.report(player).armor, game.amount(player, "nitro")),
        (100.0, 100.0, 30.0)
    );
}

#[test]
fn a_tired_arm_takes_no_melee_pickup() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.select(player, "melee");
    fire_for(&mut game, player, 2.0);

    assert!(!is_taken(&mut game, player, "melee"));
}

#[test]
fn ammunition_adds_magazines_to_each_gun_that_has_room() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.give(player, "shotgun");
    fire_for(&mut game, player, 21.0);
    game.select(player, "shotgun");
    fire_for(&mut game, player, 8.0);
    let magazines =
        |game: &Game| game.report(player).kit.guns().map(|gun| gun.magazines).collect::<Vec<_>>();
    assert_eq!(magazines(&game), [4, 3]);

    assert!(is_taken(&mut game, player, "ammo"));
    assert_eq!(magazines(&game), [5, 5]);
}

#[test]
fn a_taken_pickup_returns_after_its_respawn_time_if_it_has_one() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    let (nitro, key) = (game.lay("nitro", Vec3::ZERO), game.lay("key_gold", Vec3::ZERO));
    game.tick();
    game.teleport(player, Vec3::X * 9.0);

    game.run_for(44.9);
    assert!(!game.is_active(nitro));
    game.run_for(0.2);
    assert!(game.is_active(nitro) && !game.is_active(key));
}

#[test]
fn of_two_who_touch_a_pickup_in_one_tick_exactly_one_gets_it() {
    let mut game = Game::flat();
    let players = [-0.5, 0.5].map(|x| game.join(Vec3::X * x));

    game.lay("nitro", Vec3::ZERO);
    game.run_for(1.0);

    assert_eq!(players.iter().filter(|it| game.carried(**it).len() == 3).count(), 1);
}

#[test]
fn nothing_is_taken_through_a_wall_or_by_a_monster_a_dummy_or_the_dead() {
    let mut game = Game::among(&[wall(-0.42, 3.0, 0.05)]);
    game.join(Vec3::ZERO);
    let (dead, places) = (
        game.spawn("player", Vec3::X * 20.0),
        [Vec3::Z * -0.7, Vec3::X * 20.0, Vec3::X * -20.0, Vec3::Z * 25.0],
    );
    game.simulation.damage(dead, 999.0, None);
    game.spawn("dummy", places[2]);
    game.spawn("swordsman", places[3]);
    let pickups = places.map(|feet| game.lay("nitro", feet));

    game.run_for(1.0);

    assert!(pickups.iter().all(|pickup| game.is_active(*pickup)));
}

#[test]
fn loot_drops_where_a_monster_died_and_does_not_last() {
    let mut game = Game::flat();
    let brute = game.spawn("brute", Vec3::X * 7.0);

    game.simulation.damage(brute, 999.0, None);
    let [loot] = game.simulation.item_reports()[..] else { panic!() };
    assert_eq!((loot.item, loot.position), (game.item("ammo"), Vec3::X * 7.0));

    game.run_for(30.1);
    assert_eq!(game.simulation.item_reports(), []);
}

#[test]
fn a_gun_comes_to_hand_from_a_pickup_only_if_it_is_the_first() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.press(player, Command { buttons: Buttons::PUT_DOWN, ..Command::default() });
    game.teleport(player, Vec3::X * 20.0);

    assert!(is_taken(&mut game, player, "shotgun") && is_taken(&mut game, player, "rifle"));
    assert_eq!(game.selected(player), "shotgun");
}
