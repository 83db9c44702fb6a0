//! What the player has chosen. Any of it may change during play, so read it each frame, or run
//! again on `resource_changed::<Settings>`.

mod bindings;
mod file;
mod store;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bevy::prelude::*;
pub use bindings::{Action, Binding, Bindings, Place};
use ravelin_client::join::Address;
use ravelin_shared::protocol::join::check_name;
use serde::{Deserialize, Serialize};
pub use store::{Flags, Store};

use crate::hud::Lesson;
use crate::quality::Quality;

pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 50.0..=100.0;
pub const SENSITIVITIES: RangeInclusive<f32> = 0.1..=4.0;
pub const VOLUMES: RangeInclusive<f32> = 0.0..=1.0;
/// Of a window, in pixels. No graphics card that runs the game refuses the largest.
pub const SIDES: RangeInclusive<u32> = 240..=8192;
const MOST_RECENT: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(store::plugin);
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Of the file's format.
    #[serde(deserialize_with = "file::whole")]
    pub version: u32,
    pub name: String,
    /// From top to bottom, in degrees.
    pub field_of_view: f32,
    /// Of the mouse, and then of the stick, as a multiple of the usual.
    pub sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert_look: bool,
    /// From 0 to 1, as are the next two, which it multiplies.
    pub master_volume: f32,
    pub effects_volume: f32,
    pub ambience_volume: f32,
    pub quality: Quality,
    pub full_screen: bool,
    #[serde(deserialize_with = "file::whole")]
    pub window_width: u32,
    #[serde(deserialize_with = "file::whole")]
    pub window_height: u32,
    pub vsync: bool,
    pub third_person: bool,
    pub hints: bool,
    /// The hints that need not be shown again.
    pub learned: BTreeSet<Lesson>,
    /// The latest first.
    pub recent_servers: Vec<String>,
    pub controls: Bindings,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            version: file::VERSION,
            name: "Player".into(),
            field_of_view: 65.0,
            sensitivity: 1.0,
            stick_sensitivity: 1.0,
            invert_look: false,
            master_volume: 0.8,
            effects_volume: 1.0,
            ambience_volume: 1.0,
            quality: Quality::Medium,
            full_screen: false,
            window_width: 1280,
            window_height: 720,
            vsync: true,
            third_person: false,
            hints: true,
            learned: BTreeSet::new(),
            recent_servers: Vec::new(),
            controls: Bindings::default(),
        }
    }
}

impl Settings {
    pub fn note_server(&mut self, address: &Address) {
        let address = address.to_string();
        self.recent_servers.retain(|other| *other != address);
        self.recent_servers.insert(0, address);
        self.recent_servers.truncate(MOST_RECENT);
    }

    /// Brings what was written by hand within bounds.
    fn tidied(mut self) -> Settings {
        let usual = Settings::default();
        for (value, range, usual) in [
            (&mut self.field_of_view, FIELDS_OF_VIEW, usual.field_of_view),
            (&mut self.sensitivity, SENSITIVITIES, usual.sensitivity),
            (&mut self.stick_sensitivity, SENSITIVITIES, usual.stick_sensitivity),
            (&mut self.master_volume, VOLUMES, usual.master_volume),
            (&mut self.effects_volume, VOLUMES, usual.effects_volume),
            (&mut self.ambience_volume, VOLUMES, usual.ambience_volume),
        ] {
            *value = if value.is_nan() { usual } else { value.clamp(*range.start(), *range.end()) };
        }
        for side in [&mut self.window_width, &mut self.window_height] {
            *side = (*side).clamp(*SIDES.start(), *SIDES.end());
        }
        self.name = check_name(&self.name).map_or(usual.name, str::to_owned);
        for server in std::mem::take(&mut self.recent_servers).iter().rev() {
            server.parse().iter().for_each(|address| self.note_server(address));
        }
        self.controls.fill_gaps();
        self.version = usual.version;
        self
    }
}
