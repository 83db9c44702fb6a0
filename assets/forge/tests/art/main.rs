//! Holds the committed art to what the game relies on, reading it back as any glTF loader would.

mod cast;
mod figures;
mod files;
mod gear;
mod landmarks;
mod model;
mod places;
mod props;
mod reach;
mod sounds;
mod structures;
mod tower;
mod valley;
