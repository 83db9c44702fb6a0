use crate::game::*;

/// A slinger throws once at a dummy that is gone before the bullet comes.
fn missed_throw(solids: &[Solid]) -> Game {
    let mut game = Game::among(solids);
    let (slinger, dummy) =
        (game.spawn("slinger", Vec3::Z * 4.0), game.spawn("dummy", Vec3::Z * -6.0));
    game.run_for(0.45);
    game.simulation.remove(slinger);
    game.simulation.remove(dummy);
    game
}

#[test]
fn a_slinger_stops_12_metres_off_and_each_bullet_hurts_once_and_is_gone() {
    let mut game = Game::flat();
    let (slinger, dummy) = (game.spawn("slinger", Vec3::ZERO), game.spawn("dummy", Vec3::X * 14.8));

    game.run_for(5.3);

    assert_near(game.position(slinger).x, 2.0, 0.05);
    assert_eq!(game.wounds(dummy).iter().map(|(_, amount)| *amount).collect::<Vec<_>>(), [1.0; 3]);
    assert!(game.bullets().is_empty());
}

#[test]
fn a_throw_allows_for_the_drop() {
    for feet in [vec3(0.0, 6.0, -9.0), vec3(0.0, 0.0, -12.5), vec3(0.0, 0.0, -1.5)] {
        let mut game = Game::among(&[block(feet.with_y(-0.5) - 0.2, feet + vec3(0.2, 0.0, 0.2))]);
        game.spawn("slinger", Vec3::ZERO);
        let dummy = game.spawn("dummy", feet);

        game.run_for(1.4);

        assert_eq!(game.wounds(dummy).len(), 1, "{feet}");
    }
}

#[test]
fn a_bullet_that_misses_bounces_comes_to_rest_and_expires() {
    let mut game = missed_throw(&[]);

    let flight = game.watch(2.5, |game| game.bullets()[0]);
    game.run_for(0.5);

    assert!(flight.windows(2).any(|pair| pair[0].velocity.y < -1.0 && pair[1].velocity.y > 1.0));
    assert!(flight.iter().all(|bullet| bullet.position.y > 0.11));
    assert_eq!(flight.last().unwrap().velocity, Vec3::ZERO);
    assert!(game.bullets().is_empty());
}

#[test]
fn a_bullet_bounces_back_off_a_thin_wall() {
    let mut game = missed_throw(&[wall(-2.0, 6.0, 0.02)]);

    let flight = game.watch(2.0, |game| game.bullets()[0].position.z);

    assert!(flight.iter().all(|z| *z > -1.9));
    assert!(*flight.last().unwrap() > -1.0);
}

#[test]
fn a_bullet_at_rest_is_harmless_and_can_be_kicked() {
    let mut game = missed_throw(&[]);
    game.run_for(1.7);
    let rest = game.bullets()[0].position;
    let player = game.join(rest.with_y(0.0) - Vec3::X);

    game.walk(player, Vec2::X, Buttons::NONE);
    game.run_for(1.0);

    assert!(game.bullets()[0].position.x > rest.x + 2.0);
    assert_eq!(game.wounds(player), []);
}

#[test]
fn a_muzzle_inside_a_wall_does_not_shoot_through_it() {
    let mut game = Game::edited_among(
        &[wall(-2.0, 9.0, 0.05)],
        "characters/slinger.ron",
        "side",
        "scale: 2.0, side",
    );
    let (slinger, dummy) =
        (game.spawn("slinger", Vec3::Z * -1.9), game.spawn("dummy", Vec3::Z * -5.0));
    let content = &game.simulation.arena().content;
    let muzzle = content[game.report(slinger).kind].throw.as_ref().unwrap().muzzle;
    assert!(game.position(slinger).z + muzzle.z < -2.2, "the hand must pass the wall");

    let bullets = game.watch(1.4, Game::bullets).concat();

    assert!(!bullets.is_empty() && bullets.iter().all(|bullet| bullet.position.z > -2.0));
    assert_eq!(game.wounds(dummy), []);
}

#[test]
fn a_bullet_passes_through_allies() {
    let mut game = Game::flat();
    game.spawn("slinger", Vec3::ZERO);
    let (ally, dummy) = (game.spawn("brute", Vec3::X * 3.0), game.spawn("dummy", Vec3::X * 10.0));

    game.run_for(1.2);

    assert_eq!((game.wounds(ally).len(), game.wounds(dummy).len()), (0, 1));
}

#[test]
fn a_skirmisher_throws_on_the_move_and_swings_in_range() {
    let mut game = Game::flat();
    let monster = game.spawn("skirmisher", Vec3::ZERO);
    game.spawn("dummy", Vec3::X * 12.0);

    let acts = game.acts_over(5.0, monster);
    assert!(acts.iter().map(|(act, _)| *act).eq([Act::Throw; 4]));
    assert_near(game.position(monster).x, 10.0, 0.05);

    assert!(game.acts_over(3.0, monster).iter().map(|(act, _)| *act).eq([Act::Swing; 2]));
}
