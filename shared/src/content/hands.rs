//! How the player's own arms look in the first person, and how they hold an item.

use glam::Vec3;
use serde::Deserialize;

use super::Source;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hands {
    /// The right one, round an item's origin, and the left one, under a gun.
    pub grip: Hand,
    pub support: Hand,
    /// A model that runs along -Z from a wrist at its origin.
    pub sleeve: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hand {
    pub model: String,
    /// In the model.
    pub wrist: Vec3,
}

/// Places are in the item's model.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Hold {
    /// Where the left hand holds a gun, and where it goes to reload it.
    pub support: Vec3,
    pub breech: Vec3,
    /// The model that it brings there.
    pub refill: Option<String>,
    /// Multiplies the recoil and the flash.
    pub kick: f32,
}

impl Default for Hold {
    fn default() -> Hold {
        Hold {
            support: Vec3::new(0.0, 0.03, 0.3),
            breech: Vec3::new(0.0, -0.07, 0.15),
            refill: None,
            kick: 1.0,
        }
    }
}

impl Hands {
    pub fn models(&self) -> [&String; 3] {
        [&self.grip.model, &self.support.model, &self.sleeve]
    }

    pub(super) fn check(&self, source: &mut Source) {
        for model in self.models() {
            source.model(model);
        }
        for hand in [&self.grip, &self.support] {
            source.check_range("wrist", hand.wrist.length(), 0.0..=1.0);
        }
    }
}

impl Hold {
    pub(super) fn check(&self, source: &mut Source) {
        source.check_range("support", self.support.length(), 0.0..=2.0);
        source.check_range("breech", self.breech.length(), 0.0..=2.0);
        self.refill.iter().for_each(|model| _ = source.model(model));
        source.check_range("kick", self.kick, 0.0..=5.0);
    }
}
