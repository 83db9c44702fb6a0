//! The player's own exact state.

use serde::{Deserialize, Serialize};

use crate::angle::Yaw;
use crate::content::Content;
use crate::ids::{ActorId, FixtureId, ItemId, Kind};
use crate::kit::Kit;
use crate::level::{DoorId, Level, OpenDoors};
use crate::movement::Motion;
use crate::standing::{Cooldowns, Downed, Percent, Standing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub kills: u32,
    pub deaths: u32,
    pub shots: u32,
    pub hits: u32,
    pub experience: u32,
}

/// What interacting would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Offer {
    /// Take it, or swap the gun in hand for it.
    Gun(ItemId),
    /// Open or close it.
    Door(DoorId),
    Enter(FixtureId),
    /// The vehicle that it drives.
    Leave(ActorId),
    /// A dead player, who is so far on the way back. The button must be held.
    Revive(Percent),
}

/// What only the player is told about their character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Own {
    pub id: ActorId,
    /// Goes up with each respawn or teleport, which are not errors to be faded.
    pub placings: u8,
    pub motion: Motion,
    pub kit: Kit,
    pub offer: Option<Offer>,
    pub open_doors: OpenDoors,
    /// The last thing that it picked up, with a count that tells one such time from the next.
    pub picked_up: Option<(ItemId, u8)>,
    pub health: f32,
    pub armor: f32,
    /// The direction of whatever hurt it last.
    pub hurt_from: Option<Yaw>,
    pub score: Score,
    pub cooldowns: Cooldowns,
    /// A bit for each behaviour that lasts on it, and what they do to its speed.
    pub behaviours: u64,
    pub pace: Percent,
    /// These two are only in a match.
    pub downed: Option<Downed>,
    pub standing: Option<Standing>,
}

impl Own {
    /// Whether all that it names exists, as a client checks a server's word.
    pub fn suits(&self, content: &Content, level: &Level) -> bool {
        let is_vehicle = |id| content.has(Kind::Fixture(id)) && content[id].vehicle().is_some();
        let is_offered = self.offer.is_none_or(|offer| match offer {
            Offer::Gun(item) => content.has(Kind::Loose(item)),
            Offer::Door(door) => usize::from(door.0) < level.plan.doors.len(),
            Offer::Enter(vehicle) => is_vehicle(vehicle),
            Offer::Leave(_) | Offer::Revive(_) => true,
        });
        let is_in_match = |standing: Standing| {
            let plan = content.match_of(&level.plan);
            plan.is_some_and(|plan| usize::from(standing.objective) < plan.objectives.len())
                && standing.marker.is_finite()
        };
        is_offered
            && (self.health + self.armor).is_finite()
            && self.standing.is_none_or(is_in_match)
            && self.kit.suits(content)
            && self.motion.ride.is_none_or(|ride| is_vehicle(ride.vehicle))
            && self.picked_up.is_none_or(|(item, _)| content.has(Kind::Pickup(item)))
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }
}
