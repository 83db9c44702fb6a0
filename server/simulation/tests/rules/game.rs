//! A simulation with a record of its events, and levels made of blocks.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
pub use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::{Content, Files};
pub use ravelin_shared::ids::{ActorId, ItemId, Kind};
use ravelin_shared::level::{Geometry, Level};
pub use ravelin_shared::pose::Act;
pub use ravelin_shared::time::{TICK_SECONDS, Ticks};
use ravelin_simulation::{Arena, Placement, Report, Sight, Simulation};
pub use ravelin_simulation::{Event, Options};

pub static VALLEY: LazyLock<Arc<Arena>> = LazyLock::new(|| arena(Files::embedded(), "valley", &[]));

/// Its four lower corners, and then the four above them.
pub struct Solid([Vec3; 8]);

pub fn block(low: Vec3, high: Vec3) -> Solid {
    Solid(std::array::from_fn(|corner| {
        let is_high = glam::BVec3::new(corner & 1 != 0, corner & 4 != 0, corner & 2 != 0);
        Vec3::select(is_high, high, low)
    }))
}

/// Across the way of anyone who faces -Z, from `z` on.
pub fn wall(z: f32, height: f32, depth: f32) -> Solid {
    block(vec3(-8.0, 0.0, z - depth), vec3(8.0, height, z))
}

/// It rises towards -Z from `z`.
pub fn ramp(z: f32, degrees: f32) -> Solid {
    let Solid(corners) = wall(z, 10.0 * degrees.to_radians().tan(), 10.0);
    Solid(corners.map(|corner| if corner.z == z { corner.with_y(0.0) } else { corner }))
}

pub fn arena(files: Files, level: &str, solids: &[Solid]) -> Arc<Arena> {
    let content = Content::load(files).unwrap();
    let mut level = Level::from_content(&content, level).unwrap();
    if !solids.is_empty() {
        const FACES: [[u32; 4]; 6] =
            [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        let ground = block(vec3(-30.0, -1.0, -30.0), vec3(30.0, 0.0, 30.0));
        let corners: Vec<Vec3> = solids.iter().chain([&ground]).flat_map(|solid| solid.0).collect();
        let triangles = (0..corners.len() as u32).step_by(8).flat_map(|first| {
            FACES.iter().flat_map(move |[a, b, c, d]| {
                [[a, b, c], [a, c, d]].map(|it| it.map(|it| first + it))
            })
        });
        level.geometry = Geometry::new(corners.clone(), triangles.collect()).unwrap();
        level.plan = content.levels["valley"].unplaced();
    }
    Arena::new(content.into(), level.into()).unwrap().into()
}

pub struct Game {
    pub simulation: Simulation,
    /// Each with its time in seconds.
    pub events: Vec<(f32, Event)>,
    held: BTreeMap<ActorId, Command>,
}

impl Game {
    pub fn new(arena: Arc<Arena>, options: Options) -> Game {
        Game {
            simulation: Simulation::new(arena, options),
            events: Vec::new(),
            held: BTreeMap::new(),
        }
    }

    pub fn flat() -> Game {
        Game::among(&[])
    }

    pub fn among(solids: &[Solid]) -> Game {
        Game::new(arena(Files::embedded(), "flat", solids), Options::default())
    }

    /// On flat ground, with some text replaced in one content file.
    pub fn edited(path: &str, old: &str, new: &str) -> Game {
        Game::edited_among(&[], path, old, new)
    }

    pub fn edited_among(solids: &[Solid], path: &str, old: &str, new: &str) -> Game {
        let text = String::from_utf8(Files::embedded().get(path).unwrap().to_vec()).unwrap();
        assert!(text.contains(old));
        Game::new(
            arena(Files::embedded().with(path, text.replace(old, new)), "flat", solids),
            Options::default(),
        )
    }

    pub fn with_friendly_fire() -> Game {
        Game::edited("rules.ron", "friendly_fire: false", "friendly_fire: true")
    }

    pub fn spawn(&mut self, kind: &str, feet: Vec3) -> ActorId {
        let kind = self.simulation.arena().content.character_named(kind).unwrap();
        self.simulation.spawn(kind, Placement { feet, ..Placement::default() }).unwrap()
    }

    pub fn join(&mut self, feet: Vec3) -> ActorId {
        let player = self.simulation.add_player().unwrap();
        self.teleport(player, feet);
        self.hold(player, Command::default());
        player
    }

    pub fn teleport(&mut self, actor: ActorId, feet: Vec3) {
        self.simulation.teleport(actor, feet).unwrap();
    }

    /// The player runs this command on every tick from now on.
    pub fn hold(&mut self, player: ActorId, command: Command) {
        self.held.insert(player, command);
    }

    pub fn walk(&mut self, player: ActorId, direction: Vec2, buttons: Buttons) {
        let mut command = Command { buttons, ..Command::default() };
        command.move_along(direction);
        self.hold(player, command);
    }

    /// The player runs one command, and then stands idle.
    pub fn press(&mut self, player: ActorId, command: Command) {
        self.hold(player, command);
        self.tick();
        self.hold(player, Command::default());
    }

    pub fn tick(&mut self) {
        for (player, command) in &self.held {
            self.simulation.command(*player, *command);
        }
        self.simulation.tick();
        let now = self.now();
        self.events.extend(self.simulation.take_events().into_iter().map(|event| (now, event)));
    }

    pub fn run_for(&mut self, seconds: f32) {
        (0..Ticks::from_seconds(seconds).0).for_each(|_| self.tick());
    }

    /// What `look` finds after each tick.
    pub fn watch<T>(&mut self, seconds: f32, mut look: impl FnMut(&mut Game) -> T) -> Vec<T> {
        let after_tick = |_| {
            self.tick();
            look(self)
        };
        (0..Ticks::from_seconds(seconds).0).map(after_tick).collect()
    }

    pub fn now(&self) -> f32 {
        self.simulation.now().0 as f32 * TICK_SECONDS
    }

    pub fn report(&self, actor: ActorId) -> Report {
        self.simulation.report(actor).unwrap()
    }

    pub fn position(&self, actor: ActorId) -> Vec3 {
        self.report(actor).position
    }

    /// When the actor was hurt, and how badly.
    pub fn wounds(&self, actor: ActorId) -> Vec<(f32, f32)> {
        let wound = |(time, event): &(f32, Event)| match event {
            Event::Damage { target, amount, .. } if *target == actor => Some((*time, *amount)),
            _ => None,
        };
        self.events.iter().filter_map(wound).collect()
    }

    /// The acts that an actor begins while the game runs on, each with its time.
    pub fn acts_over(&mut self, seconds: f32, actor: ActorId) -> Vec<(Act, f32)> {
        let actions = self.watch(seconds, |game| {
            game.report(actor).action.filter(|it| it.started == game.simulation.now())
        });
        actions
            .into_iter()
            .flatten()
            .map(|it| (it.act, it.started.0 as f32 * TICK_SECONDS))
            .collect()
    }

    pub fn bullets(&mut self) -> Vec<Sight> {
        self.simulation
            .survey()
            .into_iter()
            .filter(|sight| matches!(sight.kind, Kind::Bullet(_)))
            .collect()
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
