//! The sentry's table, cell by cell. Each test leads a sentry into a state, and then provokes it.

use ravelin_shared::angle::Yaw;

use crate::game::*;
use crate::minds::*;

struct Post {
    game: Game,
    sentry: ActorId,
    /// Out of the way until a test moves it.
    enemy: ActorId,
}

#[derive(Clone, Copy, Debug)]
enum Cause {
    Needy,
    ShotAt,
    /// In sight, and out of range.
    Detected,
    InRange,
    Lost,
    AtHome,
    FarFromHome,
    Healed,
}
use Cause::*;

impl Post {
    /// At the origin, in `home`, before its first thought.
    fn new(mut game: Game) -> Post {
        let (sentry, enemy) = (game.spawn("sentry", Vec3::ZERO), game.spawn("dummy", FAR));
        Post { game, sentry, enemy }
    }

    fn in_state(state: &str) -> Post {
        let mut post = match state {
            "home" => Post::in_state("seek").then(&[FarFromHome]),
            "seek" => Post::new(Game::flat()),
            "pursue" => Post::in_state("seek").then(&[Detected]),
            "attack" => Post::in_state("seek").then(&[InRange]),
            "follow_suspected" => Post::in_state("pursue").then(&[Lost]),
            "dodge" => Post::in_state("seek").then(&[ShotAt]),
            "flee" => Post::in_state("pursue").then(&[Needy]),
            "regroup" => Post::in_state("seek").then(&[Needy]),
            _ => unreachable!(),
        };
        post.game.run_until(1.0, |game| game.state(post.sentry) == state);
        post.game.events.clear();
        post
    }

    fn ahead(&self, metres: f32) -> Vec3 {
        let report = self.game.report(self.sentry);
        report.position + report.yaw.rotation() * Vec3::NEG_Z * metres
    }

    /// All at once.
    fn then(mut self, causes: &[Cause]) -> Post {
        for cause in causes {
            match cause {
                Needy => self.game.simulation.damage(self.sentry, 80.0, None),
                // From a comrade, so that it learns of no enemy.
                ShotAt => self.game.simulation.damage(self.sentry, 0.1, Some(self.sentry)),
                Detected => self.game.teleport(self.enemy, self.ahead(28.0)),
                InRange => self.game.teleport(self.enemy, self.ahead(10.0)),
                Lost => self.game.teleport(self.enemy, FAR),
                AtHome => self.game.teleport(self.sentry, Vec3::ZERO),
                FarFromHome => self.game.teleport(self.sentry, Vec3::X * -40.0),
                Healed => self.game.simulation.give(self.sentry, self.game.item("health")),
            }
        }
        self
    }

    /// The first state that it leaves for.
    #[track_caller]
    fn leaves_for(&mut self, within: f32) -> String {
        let (sentry, from) = (self.sentry, self.game.state(self.sentry));
        self.game.run_until(within, |game| !game.changes(sentry).is_empty());
        self.game.changes(sentry)[0].1.strip_prefix(&format!("{from} > ")).unwrap().to_owned()
    }

    /// Brings about slow causes first, and the sudden ones on the tick on which those take hold.
    fn coincide(state: &str, slow: &[Cause], sudden: &[Cause]) -> Post {
        let mut trial = Post::in_state(state).then(slow);
        let began = trial.game.now();
        trial.leaves_for(15.0);
        let mut post = Post::in_state(state).then(slow);
        post.game.run_for(trial.game.now() - began - TICK_SECONDS);
        post.then(sudden)
    }
}

#[track_caller]
fn assert_row(state: &str, cells: &[(&[Cause], &str)]) {
    for (causes, to) in cells {
        assert_eq!(Post::in_state(state).then(causes).leaves_for(1.0), *to, "after {causes:?}");
    }
}

/// Each is a slow cause, the sudden ones that come with it, and the state that wins.
#[track_caller]
fn assert_order(state: &str, races: &[(&[Cause], &[Cause], &str)]) {
    for (slow, sudden, to) in races {
        let mut post = Post::coincide(state, slow, sudden);
        assert_eq!(post.leaves_for(0.02), *to, "after {slow:?} and {sudden:?}");
    }
}

#[test]
fn it_starts_at_home_and_goes_on_to_seek() {
    let mut post = Post::new(Game::flat());
    assert_eq!(post.game.state(post.sentry), "home");
    assert_eq!(post.leaves_for(0.1), "seek");
}

#[test]
fn home_is_left_for_each_reason_in_its_order() {
    assert_row(
        "home",
        &[
            (&[Needy], "regroup"),
            (&[ShotAt], "dodge"),
            (&[Detected], "pursue"),
            (&[AtHome], "seek"),
            (&[Needy, ShotAt], "regroup"),
        ],
    );
    assert_order("home", &[(&[Detected], &[ShotAt], "dodge")]);
    let mut post = Post::new(Game::flat()).then(&[Detected]);
    assert_eq!(post.leaves_for(0.02), "pursue");
}

#[test]
fn seek_is_left_for_each_reason_in_its_order() {
    assert_row(
        "seek",
        &[
            (&[Needy], "regroup"),
            (&[ShotAt], "dodge"),
            (&[Detected], "pursue"),
            (&[FarFromHome], "home"),
            (&[Needy, ShotAt], "regroup"),
        ],
    );
    assert_order(
        "seek",
        &[(&[Detected], &[ShotAt], "dodge"), (&[Detected], &[FarFromHome, Detected], "pursue")],
    );
}

#[test]
fn pursue_is_left_for_each_reason_in_its_order() {
    assert_row(
        "pursue",
        &[
            (&[Needy], "flee"),
            (&[ShotAt], "dodge"),
            (&[Lost], "follow_suspected"),
            (&[InRange], "attack"),
            (&[Needy, ShotAt], "flee"),
        ],
    );
    assert_order("pursue", &[(&[Lost], &[ShotAt], "dodge"), (&[InRange], &[ShotAt], "dodge")]);
}

#[test]
fn follow_suspected_is_left_for_each_reason_in_its_order() {
    let state = "follow_suspected";
    assert_row(
        state,
        &[
            (&[Needy], "flee"),
            (&[ShotAt], "dodge"),
            (&[Detected], "pursue"),
            (&[Needy, ShotAt], "flee"),
        ],
    );
    assert_order(state, &[(&[Detected], &[ShotAt], "dodge"), (&[], &[ShotAt], "dodge")]);

    let mut post = Post::in_state(state);
    let last_seen = post.game.mark(post.sentry, Spot::LastSeen).unwrap().hull.feet;
    assert_eq!(post.leaves_for(10.0), "regroup");
    assert!(post.game.position(post.sentry).distance(last_seen) < 1.0);

    // It looks round on every twelfth tick, so it is put at its goal just before one.
    let mut both = Post::coincide(state, &[Detected], &[]);
    both.game.teleport(both.sentry, last_seen);
    assert_eq!(both.then(&[Detected]).leaves_for(0.02), "pursue");
}

#[test]
fn attack_is_left_for_each_reason_in_its_order() {
    assert_row(
        "attack",
        &[
            (&[ShotAt], "dodge"),
            (&[Detected], "pursue"),
            (&[Needy], "flee"),
            (&[Needy, ShotAt], "dodge"),
        ],
    );
    assert_order("attack", &[(&[Detected], &[ShotAt], "dodge"), (&[Detected], &[Needy], "pursue")]);
    assert_eq!(Post::in_state("attack").then(&[Lost]).leaves_for(1.0), "follow_suspected");

    for (sudden, to) in [(Needy, "follow_suspected"), (ShotAt, "dodge")] {
        let mut post = Post::in_state("attack");
        post.game.simulation.remove(post.enemy);
        assert_eq!(post.then(&[sudden]).leaves_for(0.02), to);
    }
}

#[test]
fn an_enemy_that_steps_behind_a_wall_is_lost_and_not_merely_out_of_range() {
    let mut post = Post::new(Game::among(&[block(vec3(3.0, 0.0, -9.0), vec3(12.0, 3.0, -8.0))]));
    post = post.then(&[InRange]);
    post.game.run_for(1.0);
    post.game.events.clear();

    post.game.teleport(post.enemy, vec3(7.0, 0.0, -11.0));

    assert_eq!(post.leaves_for(1.0), "follow_suspected");
}

#[test]
fn a_dodge_runs_to_its_end_and_then_leads_to_flight_or_a_search() {
    for (causes, to) in [(&[ShotAt, Detected][..], "follow_suspected"), (&[Needy], "flee")] {
        let mut post = Post::in_state("dodge").then(causes);
        let (began, start) = (post.game.now(), post.game.position(post.sentry));

        assert_eq!(post.leaves_for(1.0), to);
        assert_near(post.game.now() - began, 0.5, 0.02);
        assert_near(post.game.position(post.sentry).distance(start), 3.0, 0.3);
    }
}

#[test]
fn it_dodges_left_or_right_or_lunges() {
    let mut ways = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let arena = Game::flat().simulation.arena().clone();
        let mut post = Post::new(Game::new(arena, Options { seed, ..Options::default() }))
            .then(&[InRange, ShotAt]);
        post.game.run_for(0.45);
        ways.insert(
            (post.game.position(post.sentry).xz().normalize().round().as_ivec2()).to_array(),
        );
    }
    assert_eq!(Vec::from_iter(ways), [[-1, 0], [0, -1], [1, 0]]);
}

#[test]
fn flight_leads_away_until_no_enemy_is_detected_for_five_seconds() {
    assert_row("flee", &[(&[ShotAt], "dodge")]);
    let mut post = Post::in_state("flee");
    let (began, enemy) = (post.game.now(), post.game.position(post.enemy));

    assert_eq!(post.leaves_for(6.0), "regroup");

    assert_near(post.game.now() - began, 5.0, 0.3);
    assert!(post.game.position(post.sentry).distance(enemy) > 50.0);
    assert_order("flee", &[(&[], &[ShotAt], "dodge")]);
}

#[test]
fn regroup_is_left_for_each_reason_in_its_order() {
    assert_row(
        "regroup",
        &[(&[ShotAt], "dodge"), (&[Healed], "home"), (&[Healed, ShotAt], "dodge")],
    );
}

#[test]
fn a_wounded_sentry_fetches_the_nearest_health() {
    let mut post = Post::in_state("seek");
    let (near, far) =
        (post.game.lay("health", Vec3::X * 15.0), post.game.lay("health", Vec3::X * -30.0));

    post = post.then(&[Needy]);
    post.game.run_for(6.0);

    assert_eq!(post.game.report(post.sentry).health, 100.0);
    assert_eq!([near, far].map(|it| post.game.is_active(it)), [false, true]);
}

#[test]
fn a_sentry_out_of_ammunition_flees_and_then_fetches_more() {
    let game = Game::edited(
        "items/rifle.ron",
        "magazine: 40,\n        magazines: 6",
        "magazine: 2, magazines: 1",
    );
    let mut post = Post::new(game).then(&[InRange]);
    let ammo = post.game.lay("ammo", vec3(25.0, 0.0, 15.0));

    post.game.run_until(25.0, |game| !game.is_active(ammo));

    let changes = post.game.changes(post.sentry);
    assert_eq!([&changes[2].1, &changes[3].1], ["attack > flee", "flee > regroup"]);
    assert_eq!(post.game.report(post.sentry).kit.loaded_guns(), 1);
}

#[test]
fn with_no_supplies_it_goes_home_and_recovers_slowly() {
    let mut post = Post::in_state("home").then(&[Needy]);
    post.game.run_for(10.0);
    assert_eq!(post.game.report(post.sentry).health, 20.0);
    post.game.events.clear();

    assert_eq!(post.leaves_for(12.0), "home");

    assert!(post.game.now() > 15.0 && post.game.position(post.sentry).length() < 1.5);
}

#[test]
fn steady_fire_does_not_lock_a_sentry_up() {
    let mut post = Post::in_state("attack");

    for _ in 0..100 {
        post.game.simulation.damage(post.sentry, 0.1, Some(post.enemy));
        post.game.run_for(0.1);
    }

    let dodges = post.game.changes(post.sentry).into_iter().filter(|it| it.1.ends_with("> dodge"));
    let times: Vec<f32> = dodges.map(|(time, _)| time).collect();
    assert_eq!(times.len(), 4);
    times.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], 2.55, 0.06));
    assert!(post.game.wounds(post.enemy).len() > 5);
}

#[test]
fn a_near_miss_counts_as_being_shot_at_and_a_wide_one_does_not() {
    for (aside, dodges) in [(1.0, true), (4.0, false)] {
        let mut game = Game::flat();
        let (sentry, player) =
            (game.spawn("sentry", Vec3::ZERO), game.join(vec3(aside, 0.0, 60.0)));

        game.press(player, Command { buttons: Buttons::FIRE, yaw: Yaw(0), ..Command::default() });
        game.run_for(0.3);

        assert_eq!((game.state(sentry) == "dodge", game.wounds(sentry).len()), (dodges, 0));
    }
}

#[test]
fn with_no_route_it_wanders_near_home() {
    let mut post = Post::in_state("seek");

    let way = post.game.watch(60.0, |game| game.position(post.sentry));

    assert!(way.iter().all(|at| at.length() < 9.0));
    assert!(way.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>() > 60.0);
}

#[test]
fn it_patrols_the_route_that_passes_its_home() {
    let corners = [vec3(5.0, 0.0, 0.0), vec3(20.0, 0.0, 0.0), vec3(20.0, 0.0, 15.0)];
    let routes =
        "routes: [[(-70, 0, 0), (-80, 0, 0)], [(5, 0, 0), (20, 0, 0), (20, 0, 15)]], spawn_radius";
    let mut post = Post::new(Game::edited("levels/flat.ron", "spawn_radius", routes));

    for corner in corners.iter().cycle().take(7) {
        post.game.run_until(7.0, |game| game.position(post.sentry).distance(*corner) < 1.2);
    }
}

#[test]
fn running_across_its_fire_spoils_its_aim() {
    let hits = [Vec2::ZERO, Vec2::X].map(|way| {
        let mut game =
            Game::edited("characters/player.ron", "hit_points: 100.0", "hit_points: 9999.0");
        game.spawn("sentry", Vec3::ZERO);
        let player = game.join(Vec3::Z * -12.0);
        for turn in [1.0, -1.0].repeat(10) {
            game.walk(player, way * turn, Buttons::SPRINT);
            game.run_for(1.0);
        }
        game.wounds(player).len()
    });
    assert!(hits[0] > 40 && hits[1] * 3 < hits[0] * 2, "{hits:?}");
}

#[test]
fn it_fires_from_the_shore_at_a_swimmer_and_never_at_the_immune() {
    let mut game = Game::new(VALLEY.clone(), Options::default());
    let (shore, lake) = (vec3(-55.0, 0.0, 62.0), vec3(-55.0, 0.0, 35.0));
    let (sentry, swimmer) = (game.spawn_facing("sentry", shore, lake), game.spawn("dummy", lake));
    game.spawn("villager", shore + vec3(2.0, 0.0, -2.0));

    game.run_until(15.0, |game| game.victims_of(sentry).contains(&swimmer));
}
