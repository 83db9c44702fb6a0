use ravelin_shared::time::Moment;

use crate::game::*;

/// Fires once at a point a metre above some feet.
fn shoot(game: &mut Game, player: ActorId, feet: Vec3, view: Option<Moment>) {
    let mut command = Command { buttons: Buttons::FIRE, view, ..Command::default() };
    command.look_at(feet + Vec3::Y - game.position(player) - Vec3::Y * 1.62);
    game.press(player, command);
}

#[test]
fn a_shot_hits_the_first_enemy_on_its_line_and_passes_through_allies() {
    for (mut game, expected) in [(Game::flat(), [0, 1, 0]), (Game::with_friendly_fire(), [1, 0, 0])]
    {
        let player = game.join(Vec3::ZERO);
        let line = [("dummy", 5.0), ("swordsman", 40.0), ("swordsman", 42.0)];
        let line = line.map(|(kind, x)| game.spawn(kind, Vec3::X * x));

        shoot(&mut game, player, Vec3::X * 40.0, None);

        assert_eq!(line.map(|it| game.wounds(it).len()), expected);
    }
}

#[test]
fn a_wall_or_the_end_of_its_range_stops_a_shot() {
    for (mut game, from, to) in
        [(Game::among(&[wall(-2.0, 3.0, 0.1)]), 0.0, -20.0), (Game::flat(), 51.0, -50.0)]
    {
        let (player, monster) = (game.join(Vec3::Z * from), game.spawn("swordsman", Vec3::Z * to));

        shoot(&mut game, player, Vec3::Z * to, None);

        assert_eq!((game.report(player).score.unwrap().shots, game.wounds(monster).len()), (1, 0));
    }
}

#[test]
fn a_held_trigger_fires_at_the_rate_of_the_gun() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.walk(player, Vec2::ZERO, Buttons::FIRE);

    game.run_for(2.0);

    assert_eq!(game.report(player).score.unwrap().shots, 15);
}

/// Whether a shot at where a running monster was some ticks ago hits, with or without a view.
fn hits_the_past(ticks: u32, says_when: bool) -> bool {
    let mut game = Game::flat();
    let (player, monster) = (game.join(Vec3::Z * 40.0), game.spawn("stalker", Vec3::ZERO));
    game.spawn("dummy", Vec3::X * 19.0);
    game.run_for(1.0);
    let (seen, then) = (game.position(monster), game.simulation.now());
    (1..ticks).for_each(|_| game.tick());

    shoot(&mut game, player, seen, says_when.then_some(then.into()));

    !game.wounds(monster).is_empty()
}

#[test]
fn a_shot_is_judged_where_the_shooter_saw_its_target() {
    assert!((1..=24).all(|ticks| hits_the_past(ticks, true)));
    assert!(!hits_the_past(12, false));
}

#[test]
fn no_shot_is_rewound_past_400_ms() {
    assert!(!hits_the_past(31, true));
}
