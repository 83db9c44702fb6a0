use ravelin_bots::brain::middle_of_enemy;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::Buttons;
use ravelin_shared::movement::Support;
use ravelin_simulation::Event;

use crate::table::*;

#[test]
fn with_nobody_to_interfere_a_poor_link_causes_no_corrections() {
    let mut table = Table::new(&VALLEY, 0, 4, POOR);
    let (mut brains, start) = (table.brains(), table.position(table.id(0)));

    for _ in ticks(60.0) {
        table.tick(|index, session, now| brains[index].think(session, now));
    }

    assert!(table.position(table.id(0)).distance(start) > 5.0);
    assert_eq!(table.sessions.iter().map(|session| session.counts().corrections).sum::<u64>(), 0);
}

#[test]
fn in_a_melee_corrections_follow_only_hits_and_pushes_and_fade_without_a_jump() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    table.place(0, Vec3::ZERO);
    let player = table.id(0);
    let kinds = ["swordsman", "swordsman", "stalker", "slinger", "brute"];
    let monsters = kinds.map(|kind| table.spawn(kind, Vec3::ZERO, 6.0));
    let (mut disturbed, mut before, mut corrections) =
        (None, table.sessions[0].player().unwrap(), 0);

    for tick in ticks(40.0) {
        // It stands for a second, and then walks on round a circle.
        let movement = if tick % 90 < 60 { Vec2::ZERO } else { Vec2::Y };
        let events = table.tick(|_, _, _| Input {
            movement,
            yaw: Yaw((tick * 200) as u16),
            ..Input::default()
        });
        let is_hit = events
            .iter()
            .any(|event| matches!(event, Event::Damage { target, .. } if *target == player));
        if is_hit
            || monsters.iter().any(|it| table.position(*it).distance(table.position(player)) < 0.95)
        {
            disturbed = Some(tick);
        }

        let (after, counts) = (table.sessions[0].player().unwrap(), table.sessions[0].counts());
        if std::mem::replace(&mut corrections, counts.corrections) < counts.corrections {
            assert!(disturbed.is_some_and(|disturbed| tick - disturbed < 20), "on tick {tick}");
        }
        if after.own.placings == before.own.placings {
            let step = after.position.distance(before.position);
            assert!(step < 0.2, "{step} m on tick {tick}");
        }
        before = after;
    }
    assert!(corrections > 5);
}

#[test]
fn shots_at_the_drawn_middle_of_a_running_monster_hit_it_from_5_to_60_metres() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    table.place(0, Vec3::ZERO);
    let (mut hits, mut random) = (0, fastrand::Rng::with_seed(1));
    for (round, distance) in (5..=60).map(|metres| metres as f32).enumerate() {
        // It runs across the line of fire after a dummy, which keeps jumping to the other side.
        let (centre, across) = (Vec3::Z * -distance, Vec3::X * 4.0);
        let bait = table.spawn("dummy", centre + across, 0.0);
        let monster =
            table.spawn(["stalker", "brute", "swordsman"][round % 3], centre - across, 0.0);
        for tick in ticks(2.0) {
            if random.u8(..45) == 0 {
                let at = table.position(monster);
                let ahead = if at.x > 0.0 { -across } else { across };
                table.game.simulation.teleport(bait, at + ahead).unwrap();
            }
            let events = table.tick(|_, session, _| {
                let drawn = session.actors().find(|actor| actor.id == monster);
                let eyes =
                    session.player().unwrap().motion.eyes(&FLAT.content[FLAT.content.player]);
                let aim =
                    drawn.and_then(|it| middle_of_enemy(session, &it)).unwrap_or_default() - eyes;
                let buttons = Buttons::FIRE.when(tick == 40 || tick == 75);
                Input {
                    yaw: Yaw::towards(aim.xz()),
                    pitch: Pitch::towards(aim),
                    buttons,
                    ..Input::default()
                }
            });
            hits += events
                .iter()
                .filter(|event| matches!(event, Event::Damage { target, .. } if *target == monster))
                .count();
        }
        table.sessions[0]
            .play(&Input { buttons: Buttons::RELOAD.when(round % 16 == 15), ..Input::default() });
        table.idle(if round % 16 == 15 { 1.5 } else { 0.0 });
        [bait, monster].into_iter().for_each(|actor| table.game.simulation.remove(actor));
    }

    assert_eq!(table.sessions[0].player().unwrap().own.score.shots, 112);
    assert!(hits * 100 >= 112 * 95, "{hits} of 112");
}

#[test]
fn a_tap_between_two_ticks_fires_once() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    for _ in 0..30 {
        table.sessions[0].play(&Input { buttons: Buttons::FIRE, ..Input::default() });
        table.idle(0.2);
    }
    table.idle(0.5);

    assert_eq!(table.sessions[0].player().unwrap().own.score.shots, 30);
}

#[test]
fn a_client_at_five_frames_a_second_keeps_up() {
    let mut table = Table::new(&FLAT, 0, 1, PERFECT);
    table.place(0, Vec3::Z * 45.0);
    let mut session = table.sessions.remove(0);
    for tick in ticks(20.0) {
        table.idle(TICK.as_secs_f32());
        if tick % 12 == 0 {
            session.receive(table.now).unwrap();
            session.play(&Input { movement: Vec2::Y, ..Input::default() });
        }
    }

    let player = session.player().unwrap();
    assert!(
        player.position.z < -43.0 && table.position(player.own.id).distance(player.position) < 1.0
    );
    assert_eq!(session.counts().corrections, 0);
}

#[test]
fn power_ups_weapons_and_ammunition_are_predicted_exactly_on_a_poor_link() {
    let mut table = Table::new(&VALLEY, 0, 1, POOR);
    let (player, content) = (table.id(0), &VALLEY.content);
    let items = ["nitro", "lift_belt", "night_vision", "shotgun", "rifle", "melee"]
        .map(|id| content.item_named(id).unwrap());
    items[..4].iter().for_each(|item| table.game.simulation.give(player, *item));
    table.idle(1.0);
    let (mut random, mut input, mut predicted, mut run) =
        (fastrand::Rng::with_seed(1), Input::default(), vec![], vec![]);

    for tick in ticks(25.0) {
        if tick % 20 == 0 {
            let buttons = Buttons(random.u16(..16)) | Buttons::RELOAD.when(random.u8(..9) == 0);
            let select = if tick < 40 {
                Some(items[tick as usize / 20])
            } else {
                random.choice(&items[2..]).copied()
            };
            input = Input {
                movement: Vec2::Y,
                yaw: Yaw((tick * 900) as u16),
                buttons,
                select,
                ..input
            };
        }
        table.tick(|_, _, _| input);
        predicted.push(table.sessions[0].player().unwrap().kit);
        run.push(table.game.simulation.own(player).unwrap());
    }

    assert!(
        run.iter().any(|own| own.motion.support == Support::Lift && own.motion.airborne)
            && run.last().unwrap().score.shots > 10
    );
    assert_eq!(table.sessions[0].counts().corrections, 0);
    assert!(run[30..].iter().all(|own| predicted.contains(&own.kit)));
}

#[test]
fn bots_pick_up_switch_reload_and_use_power_ups() {
    let mut table = Table::new(&VALLEY, 3000, 12, PERFECT);
    let (mut brains, mut seen) = (table.brains(), [false; 4]);
    let rifle = VALLEY.content.item_named("rifle");

    for _ in ticks(90.0) {
        table.tick(|index, session, now| brains[index].think(session, now));
        for own in table.sessions.iter().map(|session| session.player().unwrap().own) {
            let has_switched = own.kit.gun_in_hand().is_some_and(|gun| Some(gun.item) != rifle);
            let now = [
                own.picked_up.is_some(),
                has_switched,
                own.kit.is_reloading(),
                own.kit.running(&VALLEY.content).count() > 0,
            ];
            seen = std::array::from_fn(|index| seen[index] || now[index]);
        }
    }

    assert_eq!(seen, [true; 4]);
}

#[test]
fn swimming_and_driving_are_predicted_exactly_on_a_poor_link() {
    for (start, drives) in
        [(Vec3::new(-55.0, 0.0, 38.0), false), (Vec3::new(-16.0, 0.0, -14.0), true)]
    {
        let mut table = Table::new(&VALLEY, 0, 1, POOR);
        table.place(0, start);
        table.tick(|_, _, _| Input { buttons: Buttons::INTERACT, ..Input::default() });
        table.idle(1.0);
        let (mut random, mut input, mut in_mode) =
            (fastrand::Rng::with_seed(1), Input::default(), 0);

        for tick in ticks(60.0) {
            if tick % 30 == 0 {
                let (movement, buttons) =
                    (Vec2::new(random.f32() * 2.0 - 0.8, 1.0), Buttons(random.u16(..16)));
                input = Input { movement, buttons, yaw: Yaw((tick * 300) as u16), ..input };
            }
            table.tick(|_, _, _| input);
            let motion = table.sessions[0].player().unwrap().motion;
            in_mode += u32::from(if drives {
                motion.ride.is_some()
            } else {
                motion.support == Support::Water
            });
        }

        assert!(in_mode > 1800 && table.position(table.id(0)).distance(start) > 2.0, "{in_mode}");
        assert_eq!(table.sessions[0].counts().corrections, 0);
    }
}
