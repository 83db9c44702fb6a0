//! The conditions and actions that every brain is made of. `docs/ai.md` explains them to designers.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use serde::Deserialize;

use crate::day::WorldEvent;
use crate::time::Ticks;

/// Another definition, which a file names. Loading finds its place in the content.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Named {
    pub name: String,
    pub place: u16,
}

impl From<String> for Named {
    fn from(name: String) -> Named {
        Named { name, place: 0 }
    }
}

impl fmt::Debug for Named {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// A place or an actor on a blackboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Spot {
    #[default]
    Me,
    /// Where it was placed.
    Home,
    /// The enemy that it sees or hears.
    Enemy,
    /// Where it or its squad last sensed an enemy.
    LastSeen,
    /// The first thing in its path, if that is an enemy.
    Ahead,
    /// These two hold the answers of queries.
    Point,
    Goal,
    /// These three are a squad's: the gun that it is to fetch, its rival, and whom it follows.
    Gun,
    Partner,
    Leader,
}

impl Spot {
    pub const ALL: [Spot; 10] = {
        use Spot::*;
        [Me, Home, Enemy, LastSeen, Ahead, Point, Goal, Gun, Partner, Leader]
    };
}

/// A yes or no on a blackboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    SeesEnemy,
    ShotAt,
    Armed,
    HasSpentGun,
    Reloading,
    Rested,
    Wild,
    Done,
}

impl Flag {
    pub const ALL: [Flag; 8] = {
        use Flag::*;
        [SeesEnemy, ShotAt, Armed, HasSpentGun, Reloading, Rested, Wild, Done]
    };
}

/// A set of a blackboard's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u32);

impl Keys {
    pub const NONE: Keys = Keys(0);
    pub const ALL: Keys = Keys(u32::MAX);
    pub const HEALTH: Keys = Keys(1 << 29);
    pub const QUIET: Keys = Keys(1 << 30);
    pub const WORLD: Keys = Keys(1 << 31);

    pub fn overlaps(self, other: impl Into<Keys>) -> bool {
        self.0 & other.into().0 != 0
    }
}

impl From<Spot> for Keys {
    fn from(spot: Spot) -> Keys {
        Keys(1 << spot as u32)
    }
}

impl From<Flag> for Keys {
    fn from(flag: Flag) -> Keys {
        Keys(1 << (Spot::ALL.len() + flag as usize))
    }
}

impl<T: Into<Keys>> BitOr<T> for Keys {
    type Output = Keys;

    fn bitor(self, other: T) -> Keys {
        Keys(self.0 | other.into().0)
    }
}

impl<T: Into<Keys>> BitOrAssign<T> for Keys {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// One of the file's terms. Loading puts its meaning in its place.
    Is(String),
    Knows(Spot),
    /// In metres: between surfaces for a character, and from the feet for anything else.
    Within(Spot, f32),
    /// The spot holds a character that is not immune, and a weapon of its own reaches that far.
    CanHurt(Spot),
    SeesEnemy,
    /// By a hit from an attacker, or by a near miss.
    ShotAt,
    /// It has sensed no enemy for this long.
    QuietFor(Ticks),
    /// As a share of its hit points.
    HealthBelow(f32),
    /// It has a gun with ammunition.
    Armed,
    HasSpentGun,
    Reloading,
    /// Its attack timeout is over, and its last attack is stowed.
    Rested,
    /// It is one of the horde, and was not placed.
    Wild,
    /// This is the last thing that happened to the world.
    After(WorldEvent),
    /// What the state does has just ended.
    Done,
}

impl Condition {
    /// The keys whose change can change its answer.
    pub fn watches(&self) -> Keys {
        match self {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().fold(Keys::NONE, |keys, part| keys | part.watches())
            }
            Condition::Not(part) => part.watches(),
            Condition::Is(_) => Keys::NONE,
            Condition::Knows(spot) => Keys::from(*spot),
            Condition::Within(spot, _) | Condition::CanHurt(spot) => Keys::from(*spot) | Spot::Me,
            Condition::QuietFor(_) => Keys::QUIET,
            Condition::HealthBelow(_) => Keys::HEALTH,
            Condition::After(_) => Keys::WORLD,
            Condition::SeesEnemy => Flag::SeesEnemy.into(),
            Condition::ShotAt => Flag::ShotAt.into(),
            Condition::Armed => Flag::Armed.into(),
            Condition::HasSpentGun => Flag::HasSpentGun.into(),
            Condition::Reloading => Flag::Reloading.into(),
            Condition::Rested => Flag::Rested.into(),
            Condition::Wild => Flag::Wild.into(),
            Condition::Done => Flag::Done.into(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Action {
    /// To within so many metres.
    GoTo(Spot, f32),
    /// To the next point of the level's route that passes its home.
    Patrol,
    /// To the end of a lane that passes within so many metres.
    WalkLane(f32),
    /// One straight stroll, or a pause.
    Roam,
    /// A dash of this length to the left, to the right or at the enemy. `ShotAt` is then false for
    /// the length of `lull`.
    Dodge {
        lasts: Ticks,
        lull: Ticks,
    },
    Face(Spot),
    /// Turns to a random bearing.
    LookAround,
    Wait(Ticks),
    /// Asks a query, and fails if it has no answer.
    Find(Named),
    Forget(Spot),
    /// Stands and fires its gun for as long as it has a clear shot at its enemy.
    Shoot,
    Reload,
    /// Puts down a gun that has no ammunition.
    Discard,
    /// Takes a weapon in hand, or starts or stops a power-up.
    Select(Named),
    /// One blow if the target is in attack range, and otherwise one bullet.
    Hit(Spot),
    /// The same, between the phases `deploy` and `stow`. Nothing interrupts it before `stow`.
    Attack {
        at: Spot,
        deploy: Ticks,
        stow: Ticks,
    },
    /// Mends a character in attack range by so many points a second, until it is whole.
    Repair(Spot, f32),
    /// Regains health and ammunition, at a rate that would fill them in this time.
    Recover(Ticks),
    Taunt,
    /// Starts one of its abilities, if that is ready.
    Use(Named),
    /// Holds interact for this long, as reviving needs.
    Interact(Ticks),
}

impl Action {
    pub fn reads(&self) -> Keys {
        match self {
            Action::GoTo(spot, _)
            | Action::Face(spot)
            | Action::Hit(spot)
            | Action::Attack { at: spot, .. }
            | Action::Repair(spot, _) => Keys::from(*spot),
            _ => Keys::NONE,
        }
    }
}
