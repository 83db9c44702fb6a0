//! A client that says whatever it likes gains nothing, and learns nothing.

use glam::I8Vec2;
use ravelin_net::Client;
use ravelin_shared::angle::Pitch;
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::protocol::commands::{CommandNumber, Commands};
use ravelin_shared::protocol::post::{Mailbox, Notice, Petition};
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::time::Tick;
use ravelin_simulation::Event;

use crate::table::*;

/// The second player at a table, with nothing above the link.
struct Rogue {
    table: Table,
    link: Client,
    actor: ActorId,
    heard: Vec<Vec<u8>>,
}

impl Rogue {
    fn at(feet: Vec3) -> Rogue {
        let mut table = Table::new(&FLAT, 0, 1, PERFECT);
        table.place(0, Vec3::new(20.0, 0.0, 80.0));
        let link = table.bare_link(1);
        let mut rogue = Rogue { table, link, actor: ActorId::default(), heard: Vec::new() };
        while rogue.table.game.players().len() < 2 {
            rogue.tick();
        }
        rogue.actor = rogue.table.game.players()[1].actor;
        rogue.table.game.simulation.teleport(rogue.actor, feet).unwrap();
        // It saves up all the time that it can.
        ticks(1.0).for_each(|_| drop(rogue.tick()));
        rogue
    }

    fn tick(&mut self) -> Vec<Event> {
        self.link.receive(self.table.now, |message| self.heard.push(message.to_vec()));
        self.link.flush();
        self.table.tick(|_, _, _| Input::default())
    }

    fn send(&mut self, first: u32, commands: Vec<Command>) {
        let receipt = Receipt::of_only(Tick(0));
        self.link.send(Commands { receipt, first: CommandNumber(first), commands }.encode());
    }
}

/// How far it gets and how often it fires in five seconds, if on each tick it sends so many messages
/// of so many commands, numbered as it pleases.
fn charge(
    command: Command,
    (messages, each): (u32, u32),
    number: impl Fn(u32) -> u32,
) -> (f32, u32) {
    let start = Vec3::Z * 80.0;
    let mut rogue = Rogue::at(start);
    for tick in ticks(5.0) {
        for message in 0..messages {
            rogue.send(number((tick * messages + message) * each), vec![command; each as usize]);
        }
        rogue.tick();
    }
    let own = rogue.table.game.simulation.own(rogue.actor).unwrap();
    (own.motion.position.distance(start), own.score.shots)
}

#[test]
fn no_rate_numbering_or_value_of_commands_buys_speed_or_shots() {
    let run =
        Command { movement: I8Vec2::new(0, 127), buttons: Buttons::FIRE, ..Command::default() };
    let wild = Command { movement: I8Vec2::MIN, pitch: Pitch(i16::MIN), ..run };
    let honest = charge(run, (1, 1), |count| count + 1);
    assert!(honest.0 > 20.0 && honest.1 > 30, "{honest:?}");

    let cheats = [
        charge(run, (1, 2), |count| count + 1),
        charge(run, (20, 48), |count| count + 1),
        // Leaps into the future, round and round the wrap.
        charge(run, (3, 4), |count| count.wrapping_mul(0x0fff_ffff)),
        charge(run, (3, 48), |count| 1_000_000 - count),
        charge(run, (1, 48), |_| 1),
        charge(wild, (1, 1), |count| count + 1),
    ];

    // All that it can have is the half second in which it stood still before.
    let most = (honest.0 * 1.1, honest.1 * 11 / 10 + 1);
    assert!(cheats.iter().all(|it| it.0 <= most.0 && it.1 <= most.1), "{honest:?} {cheats:?}");
}

#[test]
fn a_fast_clock_gains_nothing_more_however_long_it_runs() {
    let mut rogue = Rogue::at(Vec3::Z * 95.0);
    let walk = Command { movement: I8Vec2::new(0, 127), ..Command::default() };
    let mut places = Vec::new();

    for tick in ticks(30.0) {
        rogue.send(tick * 4 + 1, vec![walk; 4]);
        rogue.tick();
        places.push(rogue.table.position(rogue.actor));
    }

    let speed = places[60].distance(places[places.len() - 1]) / 29.0;
    assert!((speed / FLAT.content[FLAT.content.player].speed - 1.0).abs() < 0.002, "{speed}");
}

/// Whether a shot hits a target that left the line of fire so many ticks ago, if the shooter claims
/// to see a moment that is so many ticks from now.
fn hits(distance: f32, left: u32, view: i32) -> bool {
    let mut rogue = Rogue::at(Vec3::Z * 95.0);
    let feet = Vec3::Z * (95.0 - distance);
    let target = rogue.table.spawn("brute", feet, 0.0);
    for age in (0..120).rev() {
        let aside = if age < left { Vec3::X * 2.0 } else { Vec3::ZERO };
        rogue.table.game.simulation.teleport(target, feet + aside).unwrap();
        rogue.tick();
    }
    let view = Tick(rogue.table.game.simulation.now().0.wrapping_add_signed(view)).into();
    rogue.send(1, vec![Command { buttons: Buttons::FIRE, view: Some(view), ..Command::default() }]);
    rogue.tick().iter().any(|it| matches!(it, Event::Damage { target: hit, .. } if *hit == target))
}

#[test]
fn a_false_view_time_reaches_no_further_back_or_out_than_a_true_one() {
    assert!(hits(20.0, 15, -20), "a true view of a third of a second ago");
    for view in [-40, -100, i32::MIN, 0, 100, i32::MAX] {
        assert!(!hits(20.0, 30, view), "{view}");
    }
    let range = FLAT.content[FLAT.content.item_named("rifle").unwrap()].gun().unwrap().range;
    assert!(hits(20.0, 0, i32::MAX));
    assert!([0, -20, i32::MIN, i32::MAX].iter().all(|view| !hits(range + 3.0, 0, *view)));
}

#[test]
fn a_client_that_says_that_all_is_lost_is_sent_no_more_than_a_full_view_takes() {
    let mut rogue = Rogue::at(Vec3::ZERO);
    (0..600).for_each(|_| _ = rogue.table.spawn("swordsman", Vec3::Z * 35.0, 20.0));
    let mut claim_loss_for = |seconds: f32| {
        let before = rogue.link.traffic().down;
        for _ in ticks(seconds) {
            let receipt = Receipt::of_only(rogue.table.game.simulation.now() - Ticks(3));
            let claim = Commands { receipt, first: CommandNumber(1), commands: Vec::new() };
            if receipt.newest.is_turn_of(0, Ticks(12)) {
                rogue.link.send(claim.encode());
            }
            rogue.tick();
        }
        (rogue.link.traffic().down - before) as f32 / seconds
    };

    claim_loss_for(5.0);
    let rate = claim_loss_for(20.0);

    assert!((20_000.0..27_000.0).contains(&rate), "{rate}");
}

#[test]
fn a_ping_that_is_not_finite_reaches_nobody() {
    let (mut rogue, mut mailbox) = (Rogue::at(Vec3::ZERO), Mailbox::default());
    for at in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::ONE] {
        mailbox.post(&Petition::Ping(at));
    }

    rogue.link.send(mailbox.collect(TICK).unwrap());
    ticks(0.5).for_each(|_| drop(rogue.tick()));

    let notices = Vec::from_iter(rogue.table.sessions[0].take_notices());
    assert_eq!(notices, [Notice::Ping { name: "player 1".into(), at: Vec3::ONE }]);
}

#[test]
fn no_bit_that_a_client_gets_depends_on_anothers_inventory_or_on_a_far_monster() {
    let overhear = |has_secrets: bool, monster_at: Vec3| {
        let mut rogue = Rogue::at(Vec3::new(0.0, 0.0, 80.0));
        let (other, content) = (rogue.table.id(0), &FLAT.content);
        let monster = rogue.table.spawn("brute", Vec3::Z * -80.0, 0.0);
        rogue.table.game.simulation.teleport(monster, monster_at).unwrap();
        let before = rogue.table.game.simulation.own(other).unwrap().kit;
        let unseen =
            content.item_ids().filter(|it| !content[*it].is_worn() && !content[*it].is_wielded());
        for item in unseen.filter(|_| has_secrets) {
            rogue.table.game.simulation.give(other, item);
        }
        assert_eq!(rogue.table.game.simulation.own(other).unwrap().kit != before, has_secrets);
        ticks(1.0).for_each(|_| drop(rogue.tick()));
        rogue.heard
    };
    let plain = overhear(false, Vec3::Z * -80.0);

    assert!(plain.len() > 30 && plain == overhear(true, Vec3::Z * -80.0));
    assert!(plain == overhear(false, Vec3::Z * 14.0));
    assert!(plain != overhear(false, Vec3::Z * 20.0), "a monster in view does show");
}
