//! A level's RON file as it is written. Every field is optional, and `docs/levels.md` has them all.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::{Landmark, Landscape, Mix, Sun};
use crate::level::Liquid;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Level")]
pub struct Written {
    pub ground: Option<Ground>,
    pub landscape: Option<Landscape>,
    /// These three place the model, in this order. The rotation is in degrees about X, Y and Z.
    pub scale: Option<f32>,
    pub rotation: Vec3,
    pub offset: Vec3,
    /// Whether the names of the model's nodes are read.
    pub markers: Option<bool>,
    pub coarse_navigation: bool,
    pub sun: Option<Sun>,
    pub spawn: Option<Vec3>,
    pub spawns: Vec<Vec3>,
    pub spawn_radius: Option<f32>,
    pub monster_spawns: Vec<Vec3>,
    pub monsters_per_hectare: Option<f32>,
    pub horde: Option<Mix>,
    #[serde(rename = "match")]
    pub hosts: Option<String>,
    pub ceiling: Option<f32>,
    pub dark: Vec<(Vec3, f32)>,
    pub pickups_at_spawn: Option<Vec<String>>,
    pub pickups_per_hectare: Option<BTreeMap<String, f32>>,
    pub fixtures_per_hectare: Option<BTreeMap<String, f32>>,
    pub pools: Vec<Basin>,
    pub lanes: Vec<Vec<Vec3>>,
    pub routes: Vec<Vec<Vec3>>,
    pub hide_spots: Vec<Vec3>,
    pub landmarks: BTreeMap<String, Landmark>,
    pub things: Vec<Thing>,
}

#[derive(Deserialize)]
pub enum Ground {
    /// A square of this side at y = 0, round the origin.
    Flat(f32),
    /// The path of a glTF file.
    Model(String),
}

/// A pickup, fixture or character in a place of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thing {
    pub kind: String,
    pub at: Vec3,
    /// In degrees.
    #[serde(default)]
    pub yaw: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Pool")]
pub struct Basin {
    pub liquid: Liquid,
    /// Of the surface.
    pub centre: Vec3,
    /// It has one of these two. The size is a rectangle's, along X and Z before it is turned.
    pub radius: Option<f32>,
    pub size: Option<Vec2>,
    /// In degrees.
    #[serde(default)]
    pub yaw: f32,
    pub depth: Option<f32>,
}
