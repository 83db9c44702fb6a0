use ravelin_bots::brain::middle_of_enemy;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::Buttons;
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
        [bait, monster].into_iter().for_each(|actor| table.game.simulation.remove(actor));
    }

    assert_eq!(table.sessions[0].counts().shots, 112);
    assert!(hits * 100 >= 112 * 95, "{hits} of 112");
}

#[test]
fn a_tap_between_two_ticks_fires_once() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    for _ in 0..50 {
        table.sessions[0].play(&Input { buttons: Buttons::FIRE, ..Input::default() });
        table.idle(0.2);
    }
    table.idle(0.5);

    assert_eq!(table.sessions[0].player().unwrap().own.score.shots, 50);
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
