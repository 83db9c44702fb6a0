//! What the player has chosen. Any of it may change during play, so read it each frame, or run
//! again on `resource_changed::<Settings>`.

use bevy::prelude::*;

use crate::quality::Quality;

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Settings {
    /// From top to bottom, in degrees.
    pub field_of_view: f32,
    /// Of the mouse and the stick, as a multiple of the usual.
    pub sensitivity: f32,
    /// From 0 to 1, as are the next two, which it multiplies.
    pub master_volume: f32,
    pub effects_volume: f32,
    pub ambience_volume: f32,
    pub quality: Quality,
    pub third_person: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            field_of_view: 65.0,
            sensitivity: 1.0,
            master_volume: 0.8,
            effects_volume: 1.0,
            ambience_volume: 1.0,
            quality: Quality::Medium,
            third_person: false,
        }
    }
}
