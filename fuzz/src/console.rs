//! Any text is typed into the console of a running game. Each line is refused with a reason, or runs
//! and leaves a world that can go on.

use ravelin_server::console::Order;
use ravelin_shared::time::TICK;

use crate::Target;
use crate::rig::{Rig, VALLEY};

pub const TARGET: Target = Target { name: "console", seeds, run };

const MAX_LINES: usize = 12;
/// More actors take longer and show nothing new.
pub const MAX_COUNT: u32 = 20;

fn run(input: &[u8]) -> bool {
    Rig::lend(&VALLEY, 0, |rig| type_in(rig, input))
}

fn type_in(rig: &mut Rig, input: &[u8]) -> bool {
    let mut is_good = false;
    for line in String::from_utf8_lossy(input).lines().take(MAX_LINES) {
        let order = Order::read(line).inspect_err(|why| assert!(!why.is_empty()));
        is_good |= order.is_ok();
        if let Some(order) = order.ok().flatten().filter(|order| order.count() <= MAX_COUNT) {
            rig.game.obey(order).ok();
            rig.tick(TICK);
        }
    }
    assert!(rig.game.truth().actors.iter().all(|(_, position)| position.is_finite()));
    is_good
}

fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "spawn player 0 0 0 --name a --yaw 90\ngive a shotgun\nselect a shotgun\ninspect a",
        "spawn brute -3 0.5 1e1 --name \"b c\"\ndamage \"b c\" 1e6 --from a # a comment",
        "spawn swordsman 8192 -8192 0 --count 3 --radius 4096 --name w\nteleport w#2 5 0 5",
        "spawn dummy 1 0 1 --name d\nuse d shockwave\nuse d second_wind\nteleport d 0 8192 0",
        "drop rifle 0 2 0 --count 2 --radius 1\nspawn nitro 0 0 0 --name n\ninspect n",
        "path 0 0 0 10 0 10\nmatch start\ndamage keep 5\nteleport gate 0 0 0",
        "ban \"caf\u{e9}\" --for 2h30m --address too loud\nunban 10.0.0.0/8\nmute x\nbans",
        "kick x why\nplayers\nprofile x\nunmute x\nlevel flat\nreload\nbackup ~/b",
        "say -hello there\nwait 0.5\nstatus\nhelp\nquit",
    ];
    seeds.map(Vec::from).into()
}
