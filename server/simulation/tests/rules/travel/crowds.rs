use super::hunt::*;
use crate::game::*;

/// Swordsmen in rows of five, each a step further along `back`.
fn ranks(game: &mut Game, count: usize, front: Vec3, back: Vec3) -> Vec<ActorId> {
    let place =
        |nth| front + back * (nth / 5) as f32 + back.cross(Vec3::Y) * ((nth % 5) as f32 - 2.0);
    (0..count).map(|nth| game.spawn("swordsman", place(nth))).collect()
}

fn worst_overlap(game: &Game, crowd: &[ActorId]) -> f32 {
    let places: Vec<_> = crowd.iter().map(|it| game.position(*it)).collect();
    let pairs =
        places.iter().enumerate().flat_map(|(nth, a)| places[..nth].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| 0.8 - a.distance(*b)).fold(0.0, f32::max)
}

/// Two groups change places. Returns how many seconds that takes.
fn cross(solids: &[Solid], count: usize) -> f32 {
    let mut game = hunters_among(solids, "");
    let groups = [1.0, -1.0].map(|side| {
        let group = ranks(&mut game, count, Vec3::Z * 4.0 * side, Vec3::Z * side);
        let quarry = game.spawn("dummy", Vec3::Z * -25.0 * side);
        group.iter().for_each(|hunter| set_on(&mut game, *hunter, quarry));
        (group, side)
    });
    let is_through = |game: &Game| {
        groups.iter().all(|(group, side)| group.iter().all(|it| game.position(*it).z * side < -3.0))
    };
    while !is_through(&game) && game.now() < 90.0 {
        game.run_for(0.1);
    }
    game.now()
}

fn doorway(width: f32, depth: f32) -> [Solid; 2] {
    let (near, far) = (vec3(width / 2.0, 0.0, -depth / 2.0), vec3(30.0, 3.0, depth / 2.0));
    [block(near, far), block(near.with_x(-far.x), far.with_x(-near.x))]
}

#[test]
fn a_crowd_round_its_target_keeps_apart_and_does_not_shove_a_dummy() {
    let mut game = Game::edited("characters/dummy.ron", "1000.0", "100000.0");
    let dummy = game.spawn("dummy", Vec3::ZERO);
    let places =
        (0..300).map(|nth| vec3(2.0 + (nth % 15) as f32 * 0.7, 0.0, (nth / 15) as f32 * 0.7 - 7.0));
    let crowd: Vec<_> = places.map(|feet| game.spawn("swordsman", feet)).collect();

    game.run_for(15.0);

    assert_eq!(game.position(dummy), Vec3::ZERO);
    assert!(worst_overlap(&game, &crowd) < 0.15);
}

#[test]
fn a_crowd_from_one_side_surrounds_its_target() {
    let mut game = Game::flat();
    game.spawn("dummy", Vec3::ZERO);
    let crowd = ranks(&mut game, 30, Vec3::X * 8.0, Vec3::X);

    game.run_for(15.0);

    let places: Vec<_> = crowd.iter().map(|it| game.position(*it).xz()).collect();
    for sixth in 0..6 {
        let way = Vec2::from_angle(sixth as f32 * std::f32::consts::FRAC_PI_3);
        assert!(places.iter().any(|it| it.length() < 1.5 && it.angle_to(way).abs() < 0.53));
    }
    assert!(places.iter().filter(|it| it.x < 0.0).count() >= 9);
}

#[test]
fn two_groups_walk_through_each_other() {
    assert!(cross(&[], 20) < 12.0);
}

#[test]
fn two_groups_pass_each_other_in_a_doorway() {
    assert!(cross(&doorway(3.0, 1.0), 20) < 30.0);
}

#[test]
fn two_walkers_squeeze_past_each_other_in_a_narrow_passage() {
    assert!(cross(&doorway(1.8, 5.0), 1) < 12.0);
}

#[test]
fn a_walker_goes_round_one_that_stands_in_its_way() {
    let mut game = hunters_among(&[], "");
    let (hunter, idler) =
        (game.spawn("swordsman", Vec3::ZERO), game.spawn("swordsman", Vec3::X * 3.0));
    let quarry = game.spawn("dummy", Vec3::X * 10.0);
    set_on(&mut game, hunter, quarry);

    game.run_for(4.0);

    assert!(game.position(hunter).x > 7.0);
    assert!(game.position(idler).distance(Vec3::X * 3.0) < 0.15);
}
