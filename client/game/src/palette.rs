//! Every colour that does not come from a model.

use bevy::color::Color;

pub const ZENITH: Color = Color::srgb(0.25, 0.52, 0.92);
/// Also the fog, so that distant ground melts into the sky.
pub const HORIZON: Color = Color::srgb(0.78, 0.87, 0.95);
pub const SUNLIGHT: Color = Color::srgb(1.0, 0.95, 0.84);
pub const SKYLIGHT: Color = Color::srgb(0.8, 0.88, 1.0);
pub const CLOUD: Color = Color::srgb(1.0, 0.99, 0.97);
pub const TURF: [Color; 2] = [Color::srgb(0.4, 0.55, 0.26), Color::srgb(0.5, 0.63, 0.28)];

pub const FLASH: Color = Color::srgb(1.0, 0.9, 0.55);
pub const GLOW: Color = Color::srgba(1.0, 0.45, 0.1, 0.45);
pub const DUST: Color = Color::srgb(0.78, 0.7, 0.56);

pub const TEXT: Color = Color::srgb(0.98, 0.95, 0.87);
pub const PANEL: Color = Color::srgba(0.06, 0.06, 0.08, 0.6);
pub const CURTAIN: Color = Color::srgb(0.07, 0.08, 0.1);
pub const HEALTH: Color = Color::srgb(0.87, 0.29, 0.21);
pub const ARMOR: Color = Color::srgb(0.3, 0.6, 0.8);
pub const BLOOD: Color = Color::srgb(0.7, 0.05, 0.03);
