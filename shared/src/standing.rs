//! How a match stands, and a player in it. Each snapshot says so in full, so a late joiner knows.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::command::Buttons;
use crate::content::{Character, Content};
use crate::ids::AbilityId;
use crate::time::Ticks;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Won,
    Lost,
}

/// The director's phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pressure {
    BuildUp,
    Peak,
    Fade,
    Rest,
}

/// From 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Percent(pub u8);

impl Percent {
    pub const WHOLE: Percent = Percent(100);

    /// Only nothing is 0, and only the whole is 100.
    pub fn of(share: f32) -> Percent {
        let rounded = (share * 100.0).round() as u8;
        Percent(if 0.0 < share && share < 1.0 { rounded.clamp(1, 99) } else { rounded })
    }

    pub fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

impl Default for Percent {
    fn default() -> Percent {
        Percent::WHOLE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// Counts matches, and wraps.
    pub round: u8,
    pub seconds: u32,
    /// Its place among the match's.
    pub objective: u8,
    pub progress: Percent,
    /// Its task is done, and its key lies there to be taken.
    pub is_key_due: bool,
    /// Where to go.
    pub marker: Vec3,
    pub keep: Percent,
    pub pressure: Pressure,
    /// With the seconds until the next match.
    pub outcome: Option<(Outcome, u8)>,
}

/// A dead player who has yet to come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Downed {
    pub seconds_left: u8,
    pub revived: Percent,
}

/// For each ability that a player has a button for: the ticks until it can be used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cooldowns(pub [u16; Buttons::ABILITIES.len()]);

impl Cooldowns {
    pub fn of(self, slot: usize) -> Ticks {
        Ticks(self.0[slot].into())
    }

    /// What one command makes of them. Whether a query is met is the server's word, so until that
    /// comes, an ability that has one only waits for its area to close.
    pub fn after(
        mut self,
        buttons: Buttons,
        (kind, experience): (&Character, u32),
        content: &Content,
    ) -> Cooldowns {
        self.0 = self.0.map(|ticks| ticks.saturating_sub(1));
        for (slot, id) in pressed(buttons, kind, experience) {
            let ability = &content[id];
            let wait = if ability.is_sure() { ability.downtime() } else { ability.duration };
            self.0[slot] = if self.0[slot] == 0 { wait.0 as u16 } else { self.0[slot] };
        }
        self
    }
}

/// The abilities that some buttons start, of those that are unlocked.
pub fn pressed(
    buttons: Buttons,
    kind: &Character,
    experience: u32,
) -> impl Iterator<Item = (usize, AbilityId)> {
    let slots = kind.abilities.iter().zip(Buttons::ABILITIES).enumerate();
    slots
        .filter(move |(_, (it, button))| buttons.has(*button) && experience >= it.unlock)
        .map(|(slot, (it, _))| (slot, it.id))
}
