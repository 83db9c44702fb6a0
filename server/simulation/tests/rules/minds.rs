//! What the tests of AI share.

pub use ravelin_shared::content::brain::{Flag, Spot};
use ravelin_shared::kit::Firearm;
use ravelin_simulation::Placement;
pub use ravelin_simulation::{Mark, Verdict};

use crate::game::*;

pub const FAR: Vec3 = vec3(90.0, 0.0, 90.0);

impl Game {
    pub fn spawn_facing(&mut self, kind: &str, feet: Vec3, towards: Vec3) -> ActorId {
        let kind = self.simulation.arena().content.character_named(kind).unwrap();
        let yaw = ravelin_shared::angle::Yaw::towards((towards - feet).xz());
        self.simulation.spawn(kind, Placement { feet, yaw, radius: 0.0 }).unwrap()
    }

    pub fn arm(&mut self, who: ActorId) {
        self.simulation.give(who, self.item("rifle"));
    }

    pub fn drop_rifles(&mut self, count: usize, feet: Vec3, radius: f32) {
        let rifle = self.item("rifle");
        let firearm = Firearm::full(rifle, &self.simulation.arena().content[rifle]).unwrap();
        for _ in 0..count {
            self.simulation
                .drop_gun(firearm, Placement { feet, radius, ..Placement::default() })
                .unwrap();
        }
    }

    pub fn state(&self, who: ActorId) -> String {
        self.simulation.thoughts(who).unwrap().state
    }

    pub fn action(&self, who: ActorId) -> String {
        self.simulation.thoughts(who).unwrap().branch.pop().unwrap()
    }

    pub fn mark(&self, who: ActorId, spot: Spot) -> Option<Mark> {
        let marks = self.simulation.thoughts(who).unwrap().marks;
        marks.into_iter().find(|(key, _)| *key == spot).map(|(_, mark)| mark)
    }

    pub fn whom(&self, who: ActorId, spot: Spot) -> Option<ActorId> {
        self.mark(who, spot)?.character()
    }

    pub fn knows(&self, who: ActorId, flag: Flag) -> bool {
        self.simulation.thoughts(who).unwrap().flags.contains(&flag)
    }

    /// Each change of state or phase, with its time.
    pub fn changes(&self, actor: ActorId) -> Vec<(f32, String)> {
        let content = &self.simulation.arena().content;
        let change = |(time, event): &(f32, Event)| match event {
            Event::State { who, from, to } if *who == actor => {
                Some((*time, format!("{} > {}", from.name(content), to.name(content))))
            }
            _ => None,
        };
        self.events.iter().filter_map(change).collect()
    }

    /// Those whom an actor has hurt, in order.
    pub fn victims_of(&self, actor: ActorId) -> Vec<ActorId> {
        let victim = |(_, event): &(f32, Event)| match event {
            Event::Damage { target, source, .. } if *source == Some(actor) => Some(*target),
            _ => None,
        };
        self.events.iter().filter_map(victim).collect()
    }

    pub fn is_alive(&self, actor: ActorId) -> bool {
        self.simulation.report(actor).is_some_and(|report| report.health > 0.0)
    }

    /// Returns how long it took.
    #[track_caller]
    pub fn run_until(&mut self, most: f32, mut is_done: impl FnMut(&mut Game) -> bool) -> f32 {
        let began = self.now();
        while !is_done(self) {
            assert!(self.now() - began < most, "it did not happen within {most} s");
            self.tick();
        }
        self.now() - began
    }
}
