//! What each `--quality` turns on.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Quality {
    /// No shadows
    Low,
    /// Shadows nearby, and FXAA
    Medium,
    /// Sharper shadows to the distance, and MSAA
    High,
}

impl Quality {
    /// For the camera.
    pub fn antialiasing(self) -> (Msaa, Fxaa) {
        let msaa = if self == Quality::High { Msaa::Sample4 } else { Msaa::Off };
        (msaa, Fxaa { enabled: self == Quality::Medium, ..default() })
    }

    pub fn has_shadows(self) -> bool {
        self != Quality::Low
    }

    pub fn shadow_cascades(self) -> CascadeShadowConfig {
        let (num_cascades, first_cascade_far_bound, maximum_distance) = match self {
            Quality::Low | Quality::Medium => (2, 16.0, 80.0),
            Quality::High => (4, 8.0, 200.0),
        };
        CascadeShadowConfigBuilder {
            num_cascades,
            first_cascade_far_bound,
            maximum_distance,
            ..default()
        }
        .build()
    }
}
