use ravelin_shared::content::Files;
use ravelin_simulation::Hindrance;

use crate::game::*;

/// On flat ground, with one more ability, called `trial`.
fn with_ability(fields: &str) -> Game {
    let file = format!(r#"(name: "trial", title: "Trial", {fields})"#);
    Game::new(
        arena(Files::embedded().with("abilities/trial.ron", file), "flat", &[]),
        Options::default(),
    )
}

impl Game {
    fn cast(&mut self, who: ActorId, name: &str) {
        let ability = self.simulation.arena().content.ability_named(name).unwrap();
        self.simulation.use_ability(who, ability);
        let now = self.now();
        self.events.extend(self.simulation.take_events().into_iter().map(|event| (now, event)));
    }

    /// When each of a character's validators fired.
    fn firings(&self, caster: ActorId) -> Vec<f32> {
        let fired = self
            .events
            .iter()
            .filter(|(_, it)| matches!(it, Event::Ability { who, .. } if *who == caster));
        fired.map(|(time, _)| *time).collect()
    }

    fn last_hindrance(&self) -> Option<Hindrance> {
        if let Some((_, Event::Hindered { why, .. })) = self.events.last() {
            Some(*why)
        } else {
            None
        }
    }

    /// It stands still and cannot be seen, so that it starts no fight.
    fn totem(&mut self, x: f32, z: f32) -> ActorId {
        self.spawn("totem", vec3(x, 0.0, z))
    }

    fn health(&self, who: ActorId) -> f32 {
        self.report(who).health
    }
}

#[test]
fn an_empty_query_fires_at_once_and_the_delay_and_then_the_cooldown_run() {
    let mut game = Game::flat();
    let player = game.spawn("player", Vec3::ZERO);
    game.simulation.damage(player, 180.0, None);

    game.cast(player, "second_wind");
    assert_eq!((game.health(player), game.firings(player)), (45.0, vec![0.0]));
    for wait in [1.0, 10.9] {
        game.run_for(wait);
        game.cast(player, "second_wind");
        assert_eq!(game.last_hindrance(), Some(Hindrance::CoolingDown));
    }
    game.run_for(0.1);
    game.cast(player, "second_wind");

    assert_eq!(game.health(player), 70.0);
}

#[test]
fn a_shockwave_needs_two_monsters_and_damages_and_pushes_only_those() {
    let mut game = Game::flat();
    let (player, dummy) = (game.spawn("player", Vec3::ZERO), game.spawn("dummy", Vec3::Z * 2.0));
    let (first, far) = (game.spawn("brute", Vec3::X * 4.0), game.spawn("brute", Vec3::Z * -14.0));
    game.cast(player, "shockwave");
    game.run_for(0.5);
    assert!(game.firings(player).is_empty());

    let (late, before) = (game.spawn("brute", Vec3::X * -4.0), game.position(first).x);
    game.run_for(0.1);

    assert_eq!([first, late, far, dummy, player].map(|it| game.wounds(it).len()), [1, 1, 0, 0, 0]);
    assert!(game.position(first).x > before + 1.2);
    game.run_for(1.0);
    assert_eq!(game.firings(player).len(), 1);
}

#[test]
fn a_use_in_which_nothing_fires_costs_no_cooldown_and_only_one_is_open() {
    let mut game = Game::flat();
    let player = game.spawn("player", Vec3::ZERO);
    game.cast(player, "shockwave");
    game.run_for(0.9);
    game.cast(player, "shockwave");
    assert_eq!(game.last_hindrance(), Some(Hindrance::Open));

    game.run_for(0.15);
    [3.0, -3.0].iter().for_each(|x| _ = game.spawn("swordsman", Vec3::X * *x));
    game.run_for(0.1);
    assert!(game.firings(player).is_empty());
    game.cast(player, "shockwave");

    assert_eq!(game.firings(player).len(), 1);
}

#[test]
fn the_caster_is_not_counted() {
    let mut game = Game::flat();
    let (caster, _) = (game.spawn("swordsman", Vec3::ZERO), game.spawn("swordsman", Vec3::X * 2.0));

    game.cast(caster, "shockwave");
    game.run_for(2.0);

    assert!(game.firings(caster).is_empty());
}

#[test]
fn each_shape_holds_what_it_touches_and_turns_with_the_caster() {
    let places = [(0.0, -7.0), (0.0, 3.4), (3.4, 0.0), (2.4, -4.0), (0.0, -9.0)];
    let shapes = [
        ("Sphere(radius: 3.0)", [false, true, true, false, false]),
        ("Capsule(radius: 1.0, length: 6.0)", [true, false, false, false, false]),
        ("Box(size: (4.0, 2.0, 4.0), ahead: 5.0)", [true, false, false, true, false]),
    ];
    for ((shape, expected), facing) in
        shapes.into_iter().flat_map(|it| [(it, Vec3::NEG_Z), (it, Vec3::X)])
    {
        let mut game =
            with_ability(&format!("area: {shape}, validators: [(on_targets: [Damage(1.0)])]"));
        let player = game.spawn_facing("player", Vec3::ZERO, facing);
        let turn = game.report(player).yaw.rotation();
        let totems = places.map(|(x, z)| game.spawn("totem", turn * vec3(x, 0.0, z)));

        game.cast(player, "trial");

        assert_eq!(totems.map(|it| !game.wounds(it).is_empty()), expected, "{shape}");
    }
}

#[test]
fn each_validator_fires_once_a_use_when_its_own_number_is_there() {
    let validator = |count, damage| {
        format!(
            r#"(query: AllTags(["structure"]), count: {count}, on_targets: [Damage({damage})])"#
        )
    };
    let fields = format!(
        "area: Sphere(radius: 9.0), duration: 3.0, validators: [{}, {}]",
        validator(1, 1),
        validator(2, 10)
    );
    let mut game = with_ability(&fields);
    let (player, first) = (game.spawn("player", Vec3::ZERO), game.totem(3.0, 0.0));
    game.cast(player, "trial");
    game.run_for(1.0);

    let second = game.totem(-3.0, 0.0);
    game.run_for(3.0);

    let amounts = |who| Vec::from_iter(game.wounds(who).into_iter().map(|it| it.1));
    assert_eq!((amounts(first), amounts(second)), (vec![1.0, 10.0], vec![10.0]));
}

#[test]
fn a_tag_matches_those_above_it_and_effects_give_and_take_tags() {
    let mut game = with_ability(
        r#"area: Sphere(radius: 9.0), validators: [
            (query: AllOf([AllTags(["monster"]), NoTags(["state"])]), on_targets: [Tag(["state.enraged"])]),
            (query: AllTags(["state.enraged"]), on_targets: [Untag(["state.enraged"])]),
        ]"#,
    );
    let (player, monster) =
        (game.spawn("player", Vec3::ZERO), game.spawn("swordsman", Vec3::X * 8.0));
    let content = game.simulation.arena().content.clone();

    game.cast(player, "trial");
    let tags = Vec::from_iter(content.vocabulary.names(game.report(monster).tags));
    assert_eq!(tags, ["monster", "monster.undead", "state", "state.enraged"]);
    game.tick();
    game.cast(player, "trial");

    assert_eq!(content.vocabulary.names(game.report(monster).tags).count(), 2);
}

#[test]
fn effects_spawn_launch_and_start_other_abilities() {
    let mut game = with_ability(
        r#"area: Sphere(radius: 12.0), validators: [(
            on_targets: [Launch("firebolt")],
            on_caster: [Spawn("ranger", 2), Use("second_wind")],
        )]"#,
    );
    let (player, totem) = (game.spawn("player", Vec3::ZERO), game.totem(10.0, 0.0));

    game.cast(player, "trial");
    game.run_for(0.8);

    assert_eq!((game.simulation.reports().len(), game.firings(player).len()), (4, 2));
    assert_eq!(game.wounds(totem)[0].1, 12.0);
}

fn afflicted(behaviour: &str) -> (Game, ActorId) {
    let mut game = with_ability(&format!(r#"validators: [(on_caster: [Start("{behaviour}")])]"#));
    let player = game.join(Vec3::ZERO);
    game.cast(player, "trial");
    (game, player)
}

#[test]
fn a_burn_hurts_while_it_lasts_and_a_second_one_only_prolongs_it() {
    let (mut game, player) = afflicted("burn");
    game.run_for(1.0);

    game.cast(player, "trial");
    game.run_for(9.0);

    assert_eq!((game.wounds(player).len(), game.position(player)), (10, Vec3::ZERO));
    assert_eq!(game.report(player).behaviours, 0);
}

#[test]
fn a_slow_halves_the_speed_of_a_player_or_a_monster_while_it_lasts() {
    let (mut game, player) = afflicted("slow");
    let monster = game.spawn("swordsman", Vec3::Z * 50.0);
    game.spawn("dummy", Vec3::Z * 64.0);
    game.cast(monster, "trial");
    game.walk(player, Vec2::X, Buttons::NONE);

    game.run_for(5.0);

    assert_near(game.position(player).x, 4.5 * 3.5, 0.2);
    assert_near(game.position(monster).z, 50.0 + 2.0 * 3.5, 0.2);
}

#[test]
fn a_shield_absorbs_its_amount_and_then_ends() {
    let (mut game, player) = afflicted("shield");

    game.simulation.damage(player, 40.0, None);
    assert_eq!((game.health(player), game.report(player).armor), (100.0, 100.0));
    game.simulation.damage(player, 40.0, None);
    game.tick();

    assert_near(game.health(player), 90.0, 1e-3);
    assert_eq!(game.report(player).behaviours, 0);
}

#[test]
fn regeneration_heals_and_death_ends_it_and_any_use() {
    let (mut game, player) = afflicted("regenerate");
    game.simulation.damage(player, 150.0, None);
    game.run_for(2.0);
    assert_eq!(game.health(player), 58.0);

    game.simulation.damage(player, 999.0, None);
    game.run_for(2.0);
    game.cast(player, "second_wind");

    assert_eq!((game.health(player), game.last_hindrance()), (0.0, Some(Hindrance::Dead)));
}

#[test]
fn a_button_starts_an_ability_only_once_experience_has_unlocked_it() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    [3.0, -3.0].iter().for_each(|x| _ = game.spawn("swordsman", Vec3::X * *x));
    let press = Command { buttons: Buttons::ABILITIES[1], ..Command::default() };
    game.press(player, press);
    assert!(game.firings(player).is_empty());

    let prize = game.totem(50.0, 0.0);
    game.simulation.damage(prize, 1e6, Some(player));
    game.press(player, press);

    assert_eq!(game.firings(player).len(), 1);
    assert_eq!(game.simulation.own(player).unwrap().cooldowns.of(1), Ticks::from_seconds(8.0));
}

#[test]
fn a_death_starts_a_bloaters_burst_which_passes_through_its_comrades() {
    let mut game = Game::flat();
    let (bloater, comrade) =
        (game.spawn("bloater", Vec3::ZERO), game.spawn("swordsman", Vec3::X * -2.0));
    let dummy = game.spawn("dummy", Vec3::X * 3.0);

    game.simulation.damage(bloater, 99.0, None);
    game.run_for(0.6);

    assert_eq!((game.wounds(dummy)[0].1, game.wounds(dummy).len()), (30.0, 2));
    assert_eq!((game.wounds(comrade), game.report(comrade).behaviours), (vec![], 0));
}

#[test]
fn a_wound_a_kill_or_a_world_event_starts_an_ability() {
    for (on, at) in [("Hurt", 1.0), ("Kill", 2.0), ("World(Noon)", 240.0)] {
        let files = Files::embedded()
            .with(
                "abilities/trial.ron",
                format!(r#"(name: "trial", title: "", on: {on}, validators: [()])"#),
            )
            .with(
                "characters/seer.ron",
                r#"(side: Humans, body: "humanoid", abilities: ["trial"])"#,
            );
        let mut game = Game::new(arena(files, "flat", &[]), Options::default());
        let (seer, totem) = (game.spawn("seer", Vec3::ZERO), game.totem(9.0, 0.0));
        game.run_for(1.0);
        game.simulation.damage(seer, 1.0, None);
        game.run_for(1.0);
        game.simulation.damage(totem, 1e6, Some(seer));
        game.run_for(239.0);

        assert_eq!(game.firings(seer).len(), 1, "{on}");
        assert_near(game.firings(seer)[0], at, 0.02);
    }
}

#[test]
fn towers_shamans_and_the_boss_use_their_abilities() {
    let scenes = [("tower", "brute", 4), ("shaman", "grunt", 2), ("warlord", "dummy", 1)];
    for (kind, company, count) in scenes {
        let mut game = Game::flat();
        let caster = game.spawn(kind, Vec3::ZERO);
        (0..count).for_each(|x| _ = game.spawn(company, vec3(x as f32, 0.0, -5.0)));
        game.spawn("dummy", vec3(-4.0, 0.0, -12.0));

        game.run_until(5.0, |game| !game.firings(caster).is_empty());
    }
}
