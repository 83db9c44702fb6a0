//! Every colour that does not come from a model.

use bevy::color::{Color, Mix};

/// The sky, and the light that comes from it.
#[derive(Clone, Copy)]
pub struct Hues {
    pub zenith: Color,
    /// The band of sky just over the mountains.
    pub belt: Color,
    /// Also the fog, so that distant ground melts into the sky.
    pub horizon: Color,
    pub cloud: Color,
    /// The face of the sun or the moon.
    pub disc: Color,
    pub sunlight: Color,
    pub skylight: Color,
}

impl Hues {
    pub fn mix(self, other: Hues, share: f32) -> Hues {
        Hues {
            zenith: self.zenith.mix(&other.zenith, share),
            belt: self.belt.mix(&other.belt, share),
            horizon: self.horizon.mix(&other.horizon, share),
            cloud: self.cloud.mix(&other.cloud, share),
            disc: self.disc.mix(&other.disc, share),
            sunlight: self.sunlight.mix(&other.sunlight, share),
            skylight: self.skylight.mix(&other.skylight, share),
        }
    }
}

pub const DAY: Hues = Hues {
    zenith: Color::srgb(0.2, 0.48, 0.88),
    belt: Color::srgb(0.38, 0.62, 0.91),
    horizon: Color::srgb(0.72, 0.85, 0.94),
    cloud: Color::srgb(1.0, 0.99, 0.96),
    disc: Color::srgb(1.0, 0.96, 0.82),
    sunlight: Color::srgb(1.0, 0.93, 0.78),
    skylight: Color::srgb(0.76, 0.86, 1.0),
};
/// Pale and cool, with a clear gold sun.
pub const DAWN: Hues = Hues {
    zenith: Color::srgb(0.3, 0.56, 0.84),
    belt: Color::srgb(0.66, 0.8, 0.9),
    horizon: Color::srgb(1.0, 0.86, 0.74),
    cloud: Color::srgb(1.0, 0.86, 0.84),
    disc: Color::srgb(1.0, 0.95, 0.76),
    sunlight: Color::srgb(1.12, 0.95, 0.74),
    skylight: Color::srgb(0.64, 0.79, 1.0),
};
/// A burning sky, an orange sun and violet shade.
pub const DUSK: Hues = Hues {
    zenith: Color::srgb(0.2, 0.17, 0.5),
    belt: Color::srgb(0.92, 0.42, 0.42),
    horizon: Color::srgb(1.0, 0.66, 0.32),
    cloud: Color::srgb(1.0, 0.68, 0.42),
    disc: Color::srgb(1.0, 0.84, 0.42),
    sunlight: Color::srgb(1.3, 0.88, 0.48),
    skylight: Color::srgb(0.68, 0.68, 0.98),
};
pub const NIGHT: Hues = Hues {
    zenith: Color::srgb(0.025, 0.04, 0.13),
    belt: Color::srgb(0.06, 0.1, 0.22),
    horizon: Color::srgb(0.1, 0.16, 0.3),
    cloud: Color::srgb(0.24, 0.3, 0.46),
    disc: Color::srgb(0.85, 0.92, 1.0),
    sunlight: Color::srgb(0.36, 0.49, 0.66),
    skylight: Color::srgb(0.3, 0.44, 0.68),
};
/// In a place where it is dark all day.
pub const GLOOM: Hues = Hues {
    zenith: Color::srgb(0.015, 0.025, 0.08),
    belt: Color::srgb(0.03, 0.04, 0.09),
    horizon: Color::srgb(0.04, 0.05, 0.1),
    cloud: Color::srgb(0.1, 0.12, 0.2),
    disc: Color::srgb(0.85, 0.9, 1.0),
    sunlight: Color::srgb(0.14, 0.16, 0.26),
    skylight: Color::srgb(0.3, 0.34, 0.54),
};
pub const NIGHT_VISION: Hues = Hues {
    zenith: Color::srgb(0.01, 0.12, 0.03),
    belt: Color::srgb(0.04, 0.19, 0.07),
    horizon: Color::srgb(0.09, 0.3, 0.13),
    cloud: Color::srgb(0.1, 0.42, 0.14),
    disc: Color::srgb(0.7, 1.0, 0.7),
    sunlight: Color::srgb(0.3, 0.72, 0.36),
    skylight: Color::srgb(0.42, 1.0, 0.5),
};

/// In the shallows, and in the deep.
pub const WATER: [Color; 2] = [Color::srgb(0.3, 0.74, 0.7), Color::srgb(0.06, 0.36, 0.58)];
/// The fog under water.
pub const MURK: Color = Color::srgb(0.08, 0.36, 0.5);
pub const LAVA: [Color; 2] = [Color::srgb(0.9, 0.22, 0.03), Color::srgb(1.0, 0.68, 0.12)];
/// Behind the figures in the gallery.
pub const BACKDROP: Color = Color::srgb(0.5, 0.58, 0.62);
pub const FIREFLY: Color = Color::srgb(0.8, 1.0, 0.4);
pub const PETALS: [Color; 3] =
    [Color::srgb(0.96, 0.92, 0.82), Color::srgb(0.95, 0.74, 0.24), Color::srgb(0.56, 0.5, 0.86)];
pub const TURF: [Color; 2] = [Color::srgb(0.4, 0.55, 0.26), Color::srgb(0.5, 0.63, 0.28)];

pub const FLASH: Color = Color::srgb(1.0, 0.9, 0.55);
pub const DUST: Color = Color::srgb(0.78, 0.7, 0.56);

/// What flies from shots and blasts.
pub mod effects {
    use super::Color;

    /// From the heart of a flame to its edge.
    pub const FIRE: [Color; 3] =
        [Color::srgb(1.0, 0.9, 0.55), Color::srgb(1.0, 0.52, 0.1), Color::srgb(0.7, 0.16, 0.05)];
    /// The light that a flash throws.
    pub const LAMP: Color = Color::srgb(1.0, 0.75, 0.45);
    pub const SMOKE: Color = Color::srgb(0.25, 0.23, 0.25);
    pub const WISP: Color = Color::srgba(0.85, 0.84, 0.82, 0.22);
    pub const SCORCH: Color = Color::srgba(0.08, 0.06, 0.06, 0.9);
    pub const SHADOW: Color = Color::srgba(0.04, 0.05, 0.12, 0.6);
    pub const SOIL: Color = Color::srgb(0.4, 0.29, 0.19);
    pub const GRIT: Color = Color::srgb(0.68, 0.65, 0.6);
    pub const HIDE: Color = Color::srgb(0.45, 0.3, 0.25);
    pub const FOAM: Color = Color::srgba(0.9, 0.97, 1.0, 0.9);
}

pub const TEXT: Color = Color::srgb(0.98, 0.95, 0.87);
pub const FAINT: Color = Color::srgb(0.66, 0.68, 0.72);
pub const PANEL: Color = Color::srgba(0.05, 0.07, 0.11, 0.96);
pub const CURTAIN: Color = Color::srgb(0.05, 0.07, 0.11);
/// On a panel: what can be chosen or filled, and the same with the focus.
pub const WELL: Color = Color::srgb(0.12, 0.15, 0.21);
pub const LIT: Color = Color::srgb(0.22, 0.21, 0.19);
pub const SELECTION: Color = Color::srgb(0.2, 0.38, 0.6);
pub const HEALTH: Color = Color::srgb(0.87, 0.29, 0.21);
pub const ARMOR: Color = Color::srgb(0.3, 0.6, 0.8);
pub const GOAL: Color = Color::srgb(1.0, 0.78, 0.2);
pub const DANGER: Color = Color::srgb(1.0, 0.5, 0.4);
pub const KEEP: Color = Color::srgb(0.62, 0.7, 0.82);
pub const REVIVAL: Color = Color::srgb(0.45, 0.9, 0.5);
/// Other players' names, and their pings.
pub const COMRADE: Color = Color::srgb(0.5, 0.85, 1.0);

/// The map.
pub mod chart {
    use super::Color;

    pub const FIELD: Color = Color::srgb(0.42, 0.55, 0.3);
    pub const WATER: Color = Color::srgb(0.2, 0.45, 0.62);
    pub const LAVA: Color = Color::srgb(0.95, 0.42, 0.1);
    pub const LANE: Color = Color::srgb(0.93, 0.3, 0.22);
}

/// The lines that show what AI is up to.
pub mod sketch {
    use super::Color;

    pub const MESH: Color = Color::srgba(0.1, 0.35, 0.9, 0.35);
    pub const MESH_EDGE: Color = Color::srgb(0.05, 0.2, 0.9);
    pub const LANDMARK: Color = Color::srgb(0.85, 0.2, 0.9);
    pub const SIGHT: Color = Color::srgb(1.0, 0.9, 0.1);
    pub const HARM: Color = Color::srgb(1.0, 0.1, 0.1);
    pub const PLAN: Color = Color::WHITE;
    /// From the worst to the best.
    pub const SCORES: [Color; 2] = [Color::srgb(1.0, 0.45, 0.0), Color::srgb(0.0, 1.0, 0.7)];
    pub const DROPPED: Color = Color::BLACK;
}
