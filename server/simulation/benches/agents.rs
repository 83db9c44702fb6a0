//! What one agent of each kind costs for one tick, in a few and in many.
//!
//! The agents are spread over the valley as thickly as 10,000 would be. In a fight there is one
//! enemy for every twenty of them, who stands and cannot die, and those that can carry a gun have one.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::{Content, Files, Side};
use ravelin_shared::ids::CharacterId;
use ravelin_shared::level::{DEFAULT_LEVEL, Level};
use ravelin_shared::time::Ticks;
use ravelin_simulation::{Arena, Options, Placement, Simulation};

const COUNTS: [u32; 2] = [100, 10_000];
const WARM_UP: Ticks = Ticks::from_seconds(2.0);
const MEASURED: Ticks = Ticks::from_seconds(10.0);
/// Published for Recast's DetourCrowd, which only steers.
const DETOUR_MICROSECONDS: f32 = 20.0;

/// With nobody of the kind, this times what the rest of the scene costs.
fn microseconds_a_tick(
    arena: &Arc<Arena>,
    kind: CharacterId,
    (count, size): (u32, u32),
    fights: bool,
) -> f32 {
    let content = &arena.content;
    let (mut simulation, mut random) =
        (Simulation::new(arena.clone(), Options::default()), fastrand::Rng::with_seed(1));
    let radius = (arena.mesh.area() * size as f32 / 10_000.0 / std::f32::consts::PI).sqrt();
    let mut spawn = |simulation: &mut Simulation, kind| {
        let at = Placement { feet: Vec3::ZERO, yaw: Yaw(random.u16(..)), radius };
        simulation.spawn(kind, at).expect("the valley has room")
    };
    let enemy = content.character_named(&format!("{:?}", content[kind].side.enemy()));
    for _ in (0..size / 20).filter(|_| fights) {
        spawn(&mut simulation, enemy.expect("it was added"));
    }
    for _ in 0..count {
        let agent = spawn(&mut simulation, kind);
        if fights && content[kind].kit.is_some() {
            simulation.give(agent, content.item_named("rifle").expect("it is default content"));
        }
    }
    let mut run = |ticks: Ticks| {
        for _ in 0..ticks.0 {
            simulation.tick();
            simulation.take_events();
        }
    };
    run(WARM_UP);
    let began = Instant::now();
    run(MEASURED);
    began.elapsed().as_secs_f32() * 1e6 / MEASURED.0 as f32
}

fn main() {
    let files = Side::BOTH.iter().fold(Files::embedded(), |files, side| {
        let target =
            format!(r#"(side: {side:?}, body: "humanoid", hit_points: 1e9, knockback: 0.0)"#);
        files.with(&format!("characters/{side:?}.ron"), target)
    });
    let content = Content::load(files).expect("the content is sound");
    let level = Level::from_content(&content, DEFAULT_LEVEL).expect("the level is sound");
    let arena = Arc::new(Arena::new(content.into(), level.into()).expect("it has a mesh"));

    println!(
        "Microseconds for an agent and a tick. DetourCrowd's figure is {DETOUR_MICROSECONDS}."
    );
    println!("{:12}{:>12}{:>12}{:>12}{:>12}", "", "Calm, 100", "10,000", "Fight, 100", "10,000");
    for (id, kind) in (0..).map(CharacterId).zip(&arena.content.characters) {
        if kind.ai.is_none() {
            continue;
        }
        print!("{:12}", kind.id);
        for (fights, size) in [false, true].into_iter().flat_map(|it| COUNTS.map(|size| (it, size)))
        {
            let [with, without] =
                [size, 0].map(|count| microseconds_a_tick(&arena, id, (count, size), fights));
            print!("{:12.2}", (with - without) / size as f32);
        }
        println!();
    }
}
