use ravelin_shared::content::Side;
use ravelin_shared::level::DoorId;
use ravelin_shared::standing::{Outcome, Percent, Pressure, Standing};

use crate::game::*;

const KEYS: [&str; 3] = ["key_copper", "key_silver", "key_gold"];

impl Game {
    pub fn siege(seed: u64) -> Game {
        let mut game = Game::new(VALLEY.clone(), Options { seed, ..Options::default() });
        game.simulation.start_match().unwrap();
        game
    }

    pub fn standing(&self) -> Standing {
        self.simulation.standing().unwrap()
    }

    pub fn named(&self, name: &str) -> ActorId {
        self.simulation.names().find(|(_, it)| it == name).unwrap().0
    }

    fn living(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<ActorId> {
        let living = self.simulation.reports().into_iter().filter(|it| it.health > 0.0);
        living.filter(|it| is_wanted(&VALLEY.content[it.kind].id)).map(|it| it.id).collect()
    }

    /// Kills the horde, apart from its structures and one kind.
    fn cull(&mut self, spared: &str) {
        for report in self.simulation.reports() {
            let kind = &VALLEY.content[report.kind];
            if kind.side == Side::Horde
                && !kind.is_structure()
                && kind.id != spared
                && report.health > 0.0
            {
                self.simulation.damage(report.id, 1e7, None);
            }
        }
    }

    fn dismiss_rangers(&mut self) {
        self.living(|kind| kind == "ranger").into_iter().for_each(|it| self.simulation.remove(it));
    }

    /// One who stands at the marker and kills all that comes, for a second.
    pub fn besiege(&mut self, player: ActorId) {
        self.teleport(player, self.standing().marker + Vec3::X * 0.3);
        self.cull("");
        for target in self.living(|kind| ["totem", "gate"].contains(&kind)) {
            if self.position(target).distance(self.standing().marker) < 1.0 {
                self.simulation.damage(target, 1e6, Some(player));
            }
        }
        self.run_for(1.0);
    }

    pub fn keys(&self, player: ActorId) -> usize {
        KEYS.iter().filter(|key| self.carried(player).contains(&key.to_string())).count()
    }
}

#[test]
fn the_outposts_fall_in_order_each_gives_up_its_key_and_the_gate_wins() {
    let mut game = Game::siege(1);
    let player = game.join(Vec3::X * 8.0);
    let mut steps = Vec::new();

    while game.standing().outcome.is_none() {
        assert!(game.now() < 900.0);
        steps.push((game.standing().objective, game.keys(player)));
        game.besiege(player);
    }

    steps.dedup();
    assert_eq!(steps, [(0, 0), (1, 1), (2, 2), (3, 3)]);
    assert_eq!(game.standing().outcome.unwrap().0, Outcome::Won);
}

#[test]
fn no_order_of_deaths_drops_and_departures_makes_a_match_unwinnable() {
    for seed in 0..4 {
        let (mut game, mut random) = (Game::siege(seed), fastrand::Rng::with_seed(seed));
        let mut players = vec![game.join(Vec3::X * 8.0)];
        while game.standing().outcome.is_none() {
            assert!(game.now() < 1500.0, "seed {seed}: {:?}", game.standing());
            let one = *random.choice(&players).unwrap();
            // Mishaps come thickest just as a key changes hands.
            match random.u8(..if game.standing().is_key_due { 4 } else { 24 }) {
                0 => game.simulation.damage(one, 1e3, None),
                1 => game.press(
                    one,
                    Command { buttons: Buttons::PUT_DOWN | Buttons::JUMP, ..Command::default() },
                ),
                2 => {
                    players.drain(..).for_each(|it| game.simulation.remove(it));
                    game.run_for(random.f32() * 3.0);
                    players.extend((0..random.u8(1..3)).map(|_| game.join(Vec3::X * 8.0)));
                }
                _ => game.besiege(one),
            }
            game.tick();
            let due = usize::from(game.standing().objective);
            assert!(players.iter().all(|it| game.keys(*it) == due), "seed {seed}");
        }
        assert_eq!(game.standing().outcome.unwrap().0, Outcome::Won, "seed {seed}");
    }
}

#[test]
fn a_key_goes_to_every_player_late_joiners_too_and_opens_its_outpost() {
    for (key, fixture) in [("key_copper", "fort_door"), ("key_silver", "crypt_door")] {
        let mut game = Game::siege(1);
        let (id, door) =
            VALLEY.level.doors().find(|(_, it)| VALLEY.content[it.fixture].id == fixture).unwrap();
        let outside = door.feet + door.yaw.rotation() * Vec3::NEG_Z * 1.5;
        let knock = |game: &mut Game, door: DoorId| {
            let late = game.join(outside);
            game.run_for(0.1);
            game.press(late, Command { buttons: Buttons::INTERACT, ..Command::default() });
            game.simulation.solids().open.has(door)
        };
        assert!(!knock(&mut game, id));

        let finder = game.join(Vec3::X * 8.0);
        game.give(finder, key);
        game.simulation.remove(finder);

        assert!(knock(&mut game, id));
    }
}

#[test]
fn a_player_who_comes_into_the_fort_over_its_wall_is_still_attacked() {
    let mut game = Game::siege(1);
    let player = game.join(Vec3::X * 8.0);
    game.give(player, "key_copper");
    game.cull("");
    game.dismiss_rangers();
    game.teleport(player, game.standing().marker);

    game.run_for(45.0);

    assert!(!game.wounds(player).is_empty());
}

#[test]
fn a_locked_door_shuts_nobody_in() {
    for (id, door) in VALLEY.level.doors() {
        let mut game = Game::new(VALLEY.clone(), Options::default());
        let player = game.join(door.feet + door.yaw.rotation() * Vec3::Z * 1.5);
        game.run_for(0.1);

        game.press(player, Command { buttons: Buttons::INTERACT, ..Command::default() });

        assert!(game.simulation.solids().open.has(id));
    }
}

#[test]
fn only_the_gold_key_makes_the_gate_vulnerable() {
    let mut game = Game::siege(1);
    let (player, gate) = (game.join(Vec3::X * 8.0), game.named("gate"));
    game.give(player, "key_silver");
    game.simulation.damage(gate, 1e6, Some(player));
    assert!(game.is_alive(gate));

    game.give(player, "key_gold");
    game.simulation.damage(gate, 1e6, Some(player));
    game.tick();

    assert!(game.events.iter().any(|(_, it)| *it == Event::Match(Outcome::Won)));
}

#[test]
fn losing_the_keep_loses_and_the_next_match_starts_clean_but_for_experience() {
    let mut game = Game::siege(1);
    let census =
        |game: &mut Game| (game.living(|_| true).len(), game.simulation.item_reports().len());
    let player = game.join(Vec3::X * 8.0);
    let fresh = census(&mut game);
    game.give(player, "key_silver");
    for victim in game.living(|kind| ["totem", "tower"].contains(&kind)) {
        game.simulation.damage(victim, 1e6, Some(player));
    }
    game.run_for(30.0);

    game.simulation.damage(game.named("keep"), 1e6, None);
    game.run_for(19.9);
    assert_eq!(game.standing().outcome, Some((Outcome::Lost, 1)));
    let earned = game.report(player).score.unwrap().experience;
    game.run_until(0.2, |game| game.standing().round == 1);

    let Standing { seconds, objective, keep, outcome, .. } = game.standing();
    assert_eq!((seconds, objective, keep, outcome), (0, 0, Percent::WHOLE, None));
    let (now, score) = (census(&mut game), game.report(player).score.unwrap());
    assert!(now.0.abs_diff(fresh.0) < 25 && now.1 == fresh.1, "{now:?} {fresh:?}");
    assert_eq!((game.keys(player), score.kills, score.experience), (0, 0, earned));
    assert!(earned >= 90 && game.living(|kind| kind == "totem").len() == 3);
}

#[test]
fn a_comrade_revives_a_dead_player_with_its_kit_by_holding_for_three_seconds() {
    let mut game = Game::siege(1);
    game.dismiss_rangers();
    let (fallen, comrade) = (game.join(Vec3::X * 8.0), game.join(Vec3::X * 9.5));
    game.give(fallen, "shotgun");
    game.simulation.damage(fallen, 1e3, None);
    for (buttons, seconds) in
        [(Buttons::INTERACT, 2.5), (Buttons::NONE, 0.1), (Buttons::INTERACT, 2.9)]
    {
        game.walk(comrade, Vec2::ZERO, buttons);
        game.run_for(seconds);
        assert!(!game.is_alive(fallen));
    }

    game.run_for(0.15);

    assert_eq!((game.report(fallen).health, game.report(fallen).kit.loaded_guns()), (50.0, 2));
    assert!(game.position(fallen).distance(Vec3::X * 8.0) < 0.5);
}

#[test]
fn a_ranger_revives_too() {
    let mut game = Game::siege(1);
    let player = game.join(Vec3::X * 12.0);
    game.run_for(3.0);

    game.simulation.damage(player, 1e3, None);

    assert!(game.run_until(15.0, |game| game.is_alive(player)) > 3.0);
    assert_eq!(game.report(player).health, 50.0);
}

#[test]
fn after_twenty_seconds_or_by_choice_a_player_respawns_at_the_keep_and_its_guns_drop() {
    for (buttons, wait) in [(Buttons::NONE, 20.0), (Buttons::JUMP, 1.0)] {
        let mut game = Game::siege(1);
        game.dismiss_rangers();
        let (place, player) = (vec3(-55.0, 0.0, 35.0), game.join(Vec3::ZERO));
        game.teleport(player, place);
        game.give(player, "grenade_launcher");
        game.simulation.damage(player, 1e3, None);
        game.walk(player, Vec2::ZERO, buttons);
        let guns_there = |game: &mut Game| {
            let items = game.simulation.item_reports().into_iter();
            items
                .filter(|it| it.loose.is_some() && it.position.xz().distance(place.xz()) < 3.0)
                .count()
        };

        let waited = game.run_until(21.0, |game| game.is_alive(player) || guns_there(game) > 0);
        game.tick();

        assert_near(waited, wait, 0.05);
        assert!(game.position(player).length() < 13.0 && game.position(player).length() > 3.5);
        assert_eq!((guns_there(&mut game), game.report(player).kit.loaded_guns()), (2, 1));
    }
}

#[test]
fn players_near_a_kill_share_its_experience() {
    let mut game = Game::siege(1);
    let players = [8.0, 20.0, -50.0].map(|x| game.join(Vec3::X * x));
    let sentry = game.spawn("sentry", vec3(8.0, 0.0, 8.0));

    game.simulation.damage(sentry, 1e3, Some(players[0]));

    let scores =
        players.map(|it| game.report(it).score.map(|it| (it.kills, it.experience)).unwrap());
    assert_eq!(scores, [(1, 5), (0, 5), (0, 0)]);
}

#[test]
fn the_director_builds_up_peaks_fades_and_rests_and_sends_nothing_meanwhile() {
    let mut game = Game::siege(1);
    let mut phases = vec![Pressure::BuildUp];
    for _ in 0..125 {
        let (before, grunts) = (game.standing().pressure, game.living(|kind| kind == "grunt"));
        phases.extend(game.watch(1.0, |game| game.standing().pressure));
        if [before, game.standing().pressure] == [Pressure::Rest; 2] {
            assert!(game.living(|kind| kind == "grunt").iter().all(|it| grunts.contains(it)));
        }
    }
    phases.dedup();
    use Pressure::*;
    assert_eq!(phases, [BuildUp, Peak, Fade, Rest, BuildUp]);
}

#[test]
fn hard_pressed_players_bring_the_peak_on_early_and_get_a_fade() {
    let mut game = Game::siege(1);
    let player = game.join(Vec3::X * 8.0);
    for (seconds, pressure) in [(2, Pressure::Peak), (24, Pressure::Fade)] {
        for _ in 0..seconds {
            game.simulation.damage(player, 60.0, None);
            ["health", "armor"].iter().for_each(|item| game.give(player, item));
            game.run_for(1.0);
        }
        assert_eq!(game.standing().pressure, pressure);
    }
}

#[test]
fn more_players_face_more_and_tougher_objectives() {
    let [few, many] = [1, 16].map(|count| {
        let mut game = Game::siege(1);
        let players: Vec<_> = (0..count).map(|_| game.simulation.add_player().unwrap()).collect();
        game.run_for(21.0);
        game.give(players[0], "key_gold");
        let (grunts, gate) = (game.living(|kind| kind == "grunt").len(), game.named("gate"));
        game.cull("");
        game.teleport(players[0], game.position(gate) + Vec3::Z * 6.0);
        game.hold(players[0], Command { buttons: Buttons::FIRE, ..Command::default() });
        game.run_for(0.5);
        let shot = game.wounds(gate)[0].1;
        // The host's damage is dealt as it is given.
        game.simulation.damage(gate, game.report(gate).health, None);
        assert!(!game.is_alive(gate));
        (grunts, shot)
    });
    assert!(many.0 > few.0 && many.1 < few.1, "{few:?} {many:?}");
}

#[test]
fn apart_from_at_the_gate_nothing_spawns_in_a_players_sight() {
    let mut game = Game::siege(2);
    let players = [vec3(8.0, 0.0, 0.0), vec3(98.0, 0.0, -78.0), vec3(-60.0, 0.0, -40.0)]
        .map(|it| game.join(it));
    let (gate, mut spawned) = (game.position(game.named("gate")), 0);
    for tick in 0..3600 {
        if tick % 300 == 0 {
            game.cull("");
        }
        let newest = game.simulation.reports().last().unwrap().serial;
        game.tick();
        for new in game
            .simulation
            .reports()
            .iter()
            .filter(|it| it.serial > newest && it.position.distance(gate) > 30.0)
        {
            for eyes in players
                .iter()
                .filter(|it| game.is_alive(**it))
                .map(|it| game.position(*it) + Vec3::Y * 1.62)
            {
                let head = new.position + Vec3::Y * 1.7;
                assert!(
                    eyes.distance(head) > 65.0 || !game.simulation.solids().is_clear(eyes, head),
                    "{new:?}"
                );
            }
            spawned += 1;
        }
    }
    assert!(spawned > 500);
}

#[test]
fn pickups_come_back_sooner_for_more_players() {
    let [alone, together] = [1, 16].map(|count| {
        let mut game = Game::siege(1);
        (1..count).for_each(|_| _ = game.join(Vec3::X * -10.0));
        let (player, nitro) = (game.join(Vec3::X * 8.0), game.lay("nitro", Vec3::X * 8.0));
        game.run_for(0.1);
        game.teleport(player, Vec3::Z * 8.0);
        game.run_until(50.0, |game| game.is_active(nitro))
    });
    assert_near(alone, 44.9, 0.1);
    assert_near(together, 45.0 / 16f32.powf(0.78) - 0.1, 0.1);
}
