//! How badly the player is hurt.

use crate::link::{Seen, Stage};

/// Under this share of full health, the player is in danger.
const LOW: f32 = 0.35;

impl Seen {
    /// The health and armor that have gone since the frame before.
    pub fn wound(&self) -> f32 {
        let (now, before) = (&self.player.own, &self.before);
        let lost = (before.health - now.health).max(0.0) + (before.armor - now.armor).max(0.0);
        if now.placings == before.placings { lost } else { 0.0 }
    }

    /// From 0 at low health to 1 at death's door. The dead are past it.
    pub fn danger(&self, stage: &Stage) -> f32 {
        let share = self.player.own.health / stage.player().hit_points;
        if share > 0.0 && !self.is_over() { (1.0 - share / LOW).max(0.0) } else { 0.0 }
    }
}
