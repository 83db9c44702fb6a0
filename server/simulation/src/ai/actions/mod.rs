//! Carries out actions. All that they do to the world goes through the character's command, apart
//! from mending.

mod blows;
mod gunnery;
mod walking;

pub use blows::Phase;
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use gunnery::comrade_in_the_way;
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::brain::{Action, Manner, Spot};
use ravelin_shared::ids::{ActorId, ItemId, QueryId};
use ravelin_shared::time::{Tick, Ticks};

use super::blackboard::{Answers, Blackboard};
use super::queries::Inquiry;
use super::senses::Senses;
use super::{Mode, Situation};
use crate::combat::Mend;
use crate::events::Event;
use crate::travel::Route;

/// Between the thoughts of an AI that steers or aims.
pub const BRISK: Ticks = Ticks(6);
/// `Recover` brings a magazine this many times in its time.
const MAGAZINES: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Success,
    Failure,
    Running,
}

impl Outcome {
    fn of(is_success: bool) -> Outcome {
        if is_success { Outcome::Success } else { Outcome::Failure }
    }
}

/// What actions remember from one thought to the next.
#[derive(Default)]
pub struct Habits {
    /// These three belong to the action that runs.
    ends: Tick,
    heading: Vec2,
    target: Option<ActorId>,
    pub phase: Phase,
    stowed: Tick,
    /// The next point of its route or its lane, with the place of that line in the level.
    waypoint: Option<(usize, usize)>,
    /// Shots in this burst, and when the next burst may begin.
    burst: (u8, Option<Tick>),
    /// Towards the next magazine, from 0 to 1.
    recovered: f32,
}

/// What one thought has settled on.
#[derive(Default)]
pub struct Intent {
    heading: Vec2,
    look: Option<Vec3>,
    buttons: Buttons,
    select: Option<ItemId>,
    manner: Manner,
    /// It wants its next thought by then.
    pub due: Option<Tick>,
    pub is_brisk: bool,
    /// Its buttons stay down until its next thought.
    pub holds: bool,
    /// An item that it could not get to.
    pub gave_up: Option<ActorId>,
}

/// One thought of one AI.
pub struct Turn<'a> {
    pub it: &'a Situation<'a>,
    pub board: &'a mut Blackboard,
    pub senses: &'a mut Senses,
    pub habits: &'a mut Habits,
    pub inquiry: &'a mut Inquiry,
    pub route: &'a mut Route,
    pub random: &'a mut fastrand::Rng,
    pub events: &'a mut Vec<Event>,
    pub mends: &'a mut Vec<Mend>,
    /// Since its last thought.
    pub elapsed: Ticks,
    pub facing: Yaw,
    pub intent: Intent,
}

impl Turn<'_> {
    pub fn answers(&mut self) -> Answers {
        self.board.answers(self.it)
    }

    pub fn tell(&mut self, from: Mode, to: Mode) {
        self.events.push(Event::State { who: self.it.id, from, to });
    }

    pub fn perform(&mut self, action: &Action, manner: Manner, is_new: bool) -> Outcome {
        (self.intent.manner, self.intent.heading) = (manner, Vec2::ZERO);
        match action {
            Action::GoTo(spot, metres) => self.go_to_spot(*spot, *metres, is_new),
            Action::Patrol => self.patrol(is_new),
            Action::WalkLane(metres) => self.walk_lane(*metres, is_new),
            Action::Roam => self.roam(is_new),
            Action::Dodge { lasts, lull } => self.dodge(*lasts, *lull, is_new),
            Action::Face(spot) => Outcome::of(self.face(*spot)),
            Action::LookAround => {
                let way = Yaw(self.random.u16(..)).forward();
                self.intent.look = Some(self.it.hull.eyes() + lift(way, 0.0));
                Outcome::Success
            }
            Action::Wait(time) => self.last(*time, is_new),
            Action::Find(query) => {
                if is_new {
                    self.inquiry.ask(QueryId(query.place));
                }
                self.inquiry.take_answer().map_or(Outcome::Running, Outcome::of)
            }
            Action::Forget(spot) => {
                self.board.set(*spot, None);
                Outcome::Success
            }
            Action::Shoot => self.shoot(),
            Action::Reload => self.reload(is_new),
            Action::Discard => self.discard(is_new),
            Action::Select(item) => self.select(ItemId(item.place), is_new),
            Action::Hit(at) => self.hit(*at, is_new),
            Action::Attack { at, deploy, stow } => self.attack(*at, (*deploy, *stow), is_new),
            Action::Repair(spot, rate) => self.repair(*spot, *rate),
            Action::Recover(time) => self.recover(*time),
            Action::Use(ability) => {
                let mut talents = self.it.kind.abilities.iter().zip(Buttons::ABILITIES);
                let button =
                    talents.find(|(talent, _)| talent.id.0 == ability.place).map(|(_, it)| it);
                button.map_or(Outcome::Failure, |button| self.press(button, is_new))
            }
            Action::Interact(time) => {
                let outcome = self.last(*time, is_new);
                self.intent.holds = outcome == Outcome::Running && !manner.fires;
                self.intent.buttons |= Buttons::INTERACT.when(self.intent.holds);
                outcome
            }
            Action::Taunt => self.press(Buttons::TAUNT, is_new),
        }
    }

    /// The action lasts this long.
    fn last(&mut self, time: Ticks, is_new: bool) -> Outcome {
        if is_new {
            self.habits.ends = self.it.now + time;
        }
        if self.it.now.has_reached(self.habits.ends) {
            return Outcome::Success;
        }
        self.wake_at(self.habits.ends);
        Outcome::Running
    }

    fn wake_at(&mut self, tick: Tick) {
        self.intent.due = self.intent.due.filter(|due| tick.has_reached(*due)).or(Some(tick));
    }

    /// The action takes the one tick in which the buttons are down.
    fn press(&mut self, buttons: Buttons, is_new: bool) -> Outcome {
        self.intent.buttons |= buttons.when(is_new);
        self.last(Ticks(2), is_new)
    }

    fn face(&mut self, spot: Spot) -> bool {
        self.intent.look = self.board.get(spot).map(|mark| mark.hull.middle());
        self.intent.look.is_some()
    }

    fn recover(&mut self, time: Ticks) -> Outcome {
        let share = self.elapsed.0 as f32 / time.0 as f32;
        self.habits.recovered += share * MAGAZINES;
        let magazines = self.habits.recovered as u8;
        self.habits.recovered = self.habits.recovered.fract();
        self.mends.push(Mend {
            who: self.it.id,
            health: share * self.it.kind.hit_points,
            magazines,
        });
        Outcome::Running
    }

    /// Turns what it has settled on into its command.
    pub fn conclude(&mut self, command: &mut Command) {
        if self.intent.manner.fires {
            self.open_fire();
        }
        let Intent { heading, look, buttons, select, manner, .. } = self.intent;
        let gait = Buttons::SPRINT.when(manner.sprints && heading != Vec2::ZERO)
            | Buttons::CROUCH.when(manner.crouches);
        *command =
            Command { buttons: buttons | gait, select, focus: command.focus, ..command.idle() };
        let offset = look.map(|point| point - self.it.hull.eyes());
        if let Some(offset) = offset.filter(|offset| offset.xz() != Vec2::ZERO) {
            command.look_at(offset);
            command.move_along(heading);
        } else if heading != Vec2::ZERO {
            (command.yaw, command.pitch) = (Yaw::towards(heading), Default::default());
            command.set_movement(Vec2::Y * heading.length());
        }
    }
}
