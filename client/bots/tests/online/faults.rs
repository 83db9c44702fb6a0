//! Faults that are common in networked games.

use std::collections::BTreeSet;

use ravelin_net::wire::Impairment;
use ravelin_shared::command::Buttons;
use ravelin_shared::ids::Kind;

use crate::table::*;

fn walk() -> Input {
    Input { movement: Vec2::Y, ..Input::default() }
}

/// The shots and jumps that the server makes of thirty taps of each, with a frame every so many ticks.
fn tapped(link: Impairment, ticks_per_frame: u32) -> (u32, u32) {
    let mut table = Table::new(&FLAT, 0, 1, link);
    table.idle(3.0);
    let (player, mut session) = (table.id(0), table.sessions.remove(0));
    let (mut jumps, mut was_airborne) = (0, false);
    // The period is odd, so that taps fall on each of the two commands in a message.
    let period = 97_u32.div_ceil(ticks_per_frame) * ticks_per_frame;
    for tick in 0..period * 31 {
        table.tick(|_, _, _| Input::default());
        if tick % ticks_per_frame == 0 {
            let buttons =
                (Buttons::FIRE | Buttons::JUMP).when(tick % period == 0 && tick < period * 30);
            session.receive(table.now).unwrap();
            session.play(&Input { buttons, ..Input::default() });
        }
        let is_airborne = table.game.simulation.own(player).unwrap().motion.airborne;
        jumps += u32::from(!std::mem::replace(&mut was_airborne, is_airborne) && is_airborne);
    }
    (table.game.simulation.score(player).unwrap().shots, jumps)
}

#[test]
fn a_tap_of_fire_or_jump_counts_once_on_any_link() {
    for link in [PERFECT, BAD, AWFUL, Impairment { stall: TICK * 40, ..POOR }] {
        assert_eq!([1, 6].map(|ticks| tapped(link, ticks)), [(30, 30); 2], "{link:?}");
    }
}

#[test]
fn a_client_at_ten_frames_a_second_falls_no_further_behind_even_after_an_outage() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    let mut session = table.sessions.remove(0);
    let mut lags = |table: &mut Table, seconds| {
        let mut worst = (0, std::time::Duration::ZERO);
        for tick in ticks(seconds) {
            table.tick(|_, _, _| Input::default());
            if tick % 6 == 0 {
                session.receive(table.now).unwrap();
                session.play(&Input { yaw: ravelin_shared::angle::Yaw(tick as u16 * 9), ..walk() });
                let drawn = table.game.simulation.now().since(session.moment().tick);
                worst = (worst.0.max(drawn), worst.1.max(session.pulse().round_trip));
            }
        }
        worst
    };
    lags(&mut table, 3.0);
    let first = lags(&mut table, 20.0);

    lags(&mut table, 100.0);
    table.plugs[0].set_cut(true);
    lags(&mut table, 3.0);
    table.plugs[0].set_cut(false);
    lags(&mut table, 3.0);

    let last = lags(&mut table, 20.0);
    assert!(first.0 < 30 && last.0 <= first.0 + 6 && last.1 <= first.1, "{first:?} {last:?}");
}

#[test]
fn two_seconds_after_an_outage_or_a_stalled_server_the_round_trip_is_back_within_a_tick() {
    for is_stall in [false, true] {
        let mut table = Table::new(&FLAT, 0, 1, PERFECT);
        let round_trip_over = |table: &mut Table, seconds| {
            let trips = ticks(seconds).map(|_| {
                table.tick(|_, _, _| walk());
                table.sessions[0].pulse().round_trip
            });
            trips.max().unwrap()
        };
        let before = round_trip_over(&mut table, 1.0);

        table.plugs[0].set_cut(!is_stall);
        for _ in ticks(5.0) {
            table.play(|_, _, _| walk());
            (!is_stall).then(|| table.game.tick(table.now));
        }
        table.plugs[0].set_cut(false);
        round_trip_over(&mut table, 2.0);

        let after = round_trip_over(&mut table, 2.0);
        assert!(after <= before + TICK, "{before:?} {after:?} {is_stall}");
    }
}

#[test]
fn one_misprediction_is_corrected_once_and_fades_without_turning_back() {
    for link in [POOR, BAD] {
        let mut table = Table::new(&FLAT, 0, 1, link);
        table.idle(2.0);
        table.place(0, Vec3::Z * 40.0);
        let (player, foe) = (table.id(0), table.spawn("dummy", Vec3::new(-90.0, 0.0, 30.0), 0.0));
        let mut sideways = Vec::new();

        for tick in ticks(6.0) {
            if tick == 60 {
                table.game.simulation.damage(player, 40.0, Some(foe));
            }
            table.tick(|_, _, _| walk());
            sideways.push(table.sessions[0].player().unwrap().position.x);
        }

        assert_eq!(table.sessions[0].counts().corrections, 1);
        let pushed = table.position(player).x;
        assert!(pushed > 0.1 && (pushed - sideways[sideways.len() - 1]).abs() < 0.001);
        let mut steps = sideways.windows(2).map(|pair| pair[1] - pair[0]);
        assert!(steps.all(|step| (-0.001..pushed / 4.0).contains(&step)), "{sideways:?}");
    }
}

#[test]
fn after_loss_or_a_late_join_nothing_shows_at_the_origin_and_the_dead_go() {
    let (mut table, corner) = (Table::new(&FLAT, 0, 1, AWFUL), Vec3::new(35.0, 0.0, 35.0));
    table.idle(3.0);
    table.place(0, corner);
    table.idle(2.0);
    let mut crowd: Vec<_> = (0..150).map(|_| table.spawn("dummy", corner, 12.0)).collect();
    let mut sightings = 0;

    for tick in ticks(20.0) {
        if tick % 120 == 0 && tick < 600 {
            table.join(Impairment { loss: 0.3, ..AWFUL });
        }
        if tick % 4 == 0 && tick < 600 {
            table.game.simulation.damage(crowd.remove(0), 1e6, None);
            crowd.push(table.spawn("dummy", corner, 12.0));
        }
        table.plugs[0].set_cut((300..540).contains(&tick));
        table.tick(|_, _, _| Input::default());
        for session in &table.sessions {
            let own = session.player().map(|it| it.position);
            let all = Vec::from_iter(session.actors().map(|it| it.position).chain(own));
            assert!(all.iter().all(|at| at.length() > 0.5), "on tick {tick}");
            sightings += all.len();
        }
    }

    assert!(sightings > 200_000);
    let dummy = Kind::Character(FLAT.content.character_named("dummy").unwrap());
    let drawn = table.sessions[0].actors().filter(|it| it.kind == dummy).map(|it| it.id);
    assert_eq!(BTreeSet::from_iter(drawn), BTreeSet::from_iter(crowd));
    let there = BTreeSet::from_iter(table.game.truth().actors.into_iter().map(|it| it.0));
    assert!(table.sessions.iter().flat_map(Session::actors).all(|it| there.contains(&it.id)));
}

#[test]
fn the_deeds_of_actors_that_are_out_of_view_or_gone_upset_no_client() {
    let mut table = Table::new(&FLAT, 0, 1, AWFUL);
    table.idle(3.0);
    table.place(0, Vec3::X * -60.0);
    let (player, shockwave) = (table.id(0), FLAT.content.ability_named("shockwave").unwrap());
    let (mut throwers, mut has_seen_bullet) = (Vec::new(), false);

    for tick in ticks(15.0) {
        let here = table.position(player);
        // Each of these is gone, and its index in use again, before any client can hear of it.
        let brief = table.spawn("dummy", if tick % 2 == 0 { here + 3.0 } else { -here }, 0.0);
        table.game.simulation.damage(player, 0.05, Some(brief));
        table.game.simulation.use_ability(brief, shockwave);
        table.game.simulation.remove(brief);
        throwers
            .extend((tick % 60 == 0).then(|| table.spawn("slinger", here + Vec3::X * 12.0, 0.0)));
        for event in table.tick(|_, _, _| Input::default()) {
            if let ravelin_simulation::Event::Projectile { source } = event {
                table.game.simulation.remove(source);
            }
        }
        has_seen_bullet |= table.sessions[0].actors().any(|it| matches!(it.kind, Kind::Bullet(_)));
    }
    throwers.into_iter().for_each(|it| table.game.simulation.remove(it));
    table.idle(12.0);

    let (own, there) = (table.sessions[0].player().unwrap().own, table.game.truth().actors);
    assert!(has_seen_bullet && own == table.game.simulation.own(player).unwrap());
    assert!(table.sessions[0].actors().all(|drawn| there.iter().any(|it| it.0 == drawn.id)));
}

#[test]
fn a_change_of_port_costs_a_player_neither_the_seat_nor_a_correction() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    table.place(0, Vec3::Z * 60.0);

    for tick in ticks(20.0) {
        if tick % 100 == 0 {
            table.plugs[0].move_port();
        }
        table.tick(|_, _, _| walk());
        assert!(table.sessions[0].pulse().silence < TICK * 18);
    }

    assert!(table.position(table.id(0)).z < -20.0);
    assert_eq!(table.sessions[0].counts().corrections, 0);
}
