//! What one AI knows. Writing a new value marks its key, and only the conditions that watch a
//! marked key are judged again.

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::brain::{Condition, ConditionId, Flag, Keys, Spot};
use ravelin_shared::day::WorldEvent;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::time::Ticks;

use super::Situation;
use crate::crowd::Member;

/// A place this far above or below, in metres, is on another floor.
const STOREY: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Place,
    Character(ActorId, CharacterId),
    Item(ActorId),
}

/// What a spot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// For anything but a character, that of someone who stands there.
    pub hull: Hull,
    pub subject: Subject,
}

impl Mark {
    pub fn place(feet: Vec3) -> Mark {
        Mark { hull: Hull { feet, radius: 0.4, height: 1.8 }, subject: Subject::Place }
    }

    pub fn item(id: ActorId, position: Vec3) -> Mark {
        Mark { subject: Subject::Item(id), ..Mark::place(position) }
    }

    pub fn of(member: &Member) -> Mark {
        Mark { hull: member.hull, subject: Subject::Character(member.id, member.kind) }
    }

    /// Where it is now, and no longer who it is.
    pub fn fixed(self) -> Mark {
        Mark { subject: Subject::Place, ..self }
    }

    pub fn character(&self) -> Option<ActorId> {
        if let Subject::Character(id, _) = self.subject { Some(id) } else { None }
    }

    /// Between surfaces for a character, and from the feet for anything else.
    pub fn gap_from(&self, body: &Hull) -> f32 {
        let offset = self.hull.feet - body.feet;
        match self.subject {
            Subject::Character(..) => body.gap_to(&self.hull),
            _ if offset.y.abs() < STOREY => offset.xz().length(),
            _ => offset.length(),
        }
    }
}

/// The answer of each of a brain's conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Answers(u64);

impl Answers {
    pub fn holds(self, condition: ConditionId) -> bool {
        self.0 >> condition.0 & 1 == 1
    }
}

pub struct Blackboard {
    changed: Keys,
    answers: Answers,
    flags: [bool; Flag::ALL.len()],
    /// As a share of its hit points.
    health: f32,
    /// Since it last sensed an enemy, if it ever has.
    quiet: Option<Ticks>,
    world: Option<WorldEvent>,
    marks: [Option<Mark>; Spot::ALL.len()],
}

impl Default for Blackboard {
    fn default() -> Blackboard {
        let (answers, flags, quiet, world, marks) = Default::default();
        Blackboard { changed: Keys::ALL, answers, flags, health: 1.0, quiet, world, marks }
    }
}

#[inline]
fn write<T: PartialEq>(slot: &mut T, value: T, changed: &mut Keys, key: impl Into<Keys>) {
    if *slot != value {
        *slot = value;
        *changed |= key;
    }
}

impl Blackboard {
    #[inline]
    pub fn get(&self, spot: Spot) -> Option<Mark> {
        self.marks[spot as usize]
    }

    #[inline]
    pub fn set(&mut self, spot: Spot, mark: Option<Mark>) {
        write(&mut self.marks[spot as usize], mark, &mut self.changed, spot);
    }

    #[inline]
    pub fn is(&self, flag: Flag) -> bool {
        self.flags[flag as usize]
    }

    #[inline]
    pub fn set_flag(&mut self, flag: Flag, value: bool) {
        write(&mut self.flags[flag as usize], value, &mut self.changed, flag);
    }

    pub fn health(&self) -> f32 {
        self.health
    }

    pub fn set_health(&mut self, share: f32) {
        write(&mut self.health, share, &mut self.changed, Keys::HEALTH);
    }

    pub fn quiet(&self) -> Option<Ticks> {
        self.quiet
    }

    pub fn set_quiet(&mut self, time: Option<Ticks>) {
        write(&mut self.quiet, time, &mut self.changed, Keys::QUIET);
    }

    pub fn set_world(&mut self, event: Option<WorldEvent>) {
        write(&mut self.world, event, &mut self.changed, Keys::WORLD);
    }

    pub fn answers(&mut self, it: &Situation) -> Answers {
        let changed = std::mem::take(&mut self.changed);
        if changed.overlaps(it.brain.reads) || changed == Keys::ALL {
            for (place, (condition, watches)) in it.brain.conditions.iter().enumerate() {
                if changed.overlaps(*watches) || changed == Keys::ALL {
                    let bit = u64::from(self.judge(condition, it)) << place;
                    self.answers.0 = self.answers.0 & !(1 << place) | bit;
                }
            }
        }
        self.answers
    }

    fn judge(&self, condition: &Condition, it: &Situation) -> bool {
        match condition {
            Condition::All(parts) => parts.iter().all(|part| self.judge(part, it)),
            Condition::Any(parts) => parts.iter().any(|part| self.judge(part, it)),
            Condition::Not(part) => !self.judge(part, it),
            Condition::Is(_) => unreachable!("loading puts each term's meaning in its place"),
            Condition::Knows(spot) => self.get(*spot).is_some(),
            Condition::Within(spot, metres) => {
                self.get(*spot).is_some_and(|mark| mark.gap_from(&it.hull) <= *metres)
            }
            Condition::CanHurt(spot) => self.get(*spot).is_some_and(|mark| it.can_hurt(&mark)),
            Condition::QuietFor(time) => self.quiet.is_none_or(|quiet| quiet >= *time),
            Condition::HealthBelow(share) => self.health < *share,
            Condition::After(event) => self.world == Some(*event),
            Condition::SeesEnemy => self.is(Flag::SeesEnemy),
            Condition::ShotAt => self.is(Flag::ShotAt),
            Condition::Armed => self.is(Flag::Armed),
            Condition::HasSpentGun => self.is(Flag::HasSpentGun),
            Condition::Reloading => self.is(Flag::Reloading),
            Condition::Rested => self.is(Flag::Rested),
            Condition::Wild => self.is(Flag::Wild),
            Condition::Done => self.is(Flag::Done),
        }
    }
}
