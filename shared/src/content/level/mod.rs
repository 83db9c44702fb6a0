//! `levels/*.ron`: a level's ground, and who and what is on it.

mod landscape;
mod markers;
mod names;
mod places;
mod population;
mod written;

use std::collections::BTreeMap;

use bytes::Bytes;
use glam::{Mat4, Quat, Vec3};
pub use landscape::{Brush, Colour, Landscape, Material, Stroke};
use places::Places;
pub use places::{Claim, Need};
use population::Unsaid;
pub(super) use population::share_out;
use serde::Deserialize;
use written::{Ground, Written};

use super::{Catalogue, Character, Fault, Fixture, Item, MatchPlan, Mix, Source};
use crate::angle::{Pitch, Yaw, direction};
use crate::ids::{CharacterId, FixtureId, ItemId};
use crate::level::{Door, Pool, Scene, limits};

#[derive(Clone, Default)]
pub struct LevelPlan {
    /// Where a fault in the ground as a whole is reported.
    pub(crate) blame: (String, usize),
    /// The side of a plain square at y = 0, if that is all the ground.
    pub flat_side: Option<f32>,
    pub landscape: Option<Landscape>,
    pub scenery: Option<Scenery>,
    /// Its navigation mesh is baked in one piece.
    pub coarse_navigation: bool,
    pub sun: Option<Sun>,
    /// The first of `spawns`, or else the origin.
    pub spawn: Vec3,
    /// Players appear within `spawn_radius` of one of these. With none, a place is found for them.
    pub spawns: Vec<Vec3>,
    pub spawn_radius: f32,
    /// Wild monsters appear at these, or anywhere if there are none.
    pub monster_spawns: Vec<Vec3>,
    /// On walkable ground, unless the host gives a number.
    pub monsters_per_hectare: f32,
    /// The kinds of wild monster, each with its share.
    pub horde: Mix,
    /// The match that is played here.
    pub hosts: Option<String>,
    /// Nobody flies higher.
    pub ceiling: Option<f32>,
    /// Places where it is night all day, each a centre and a radius.
    pub dark: Vec<(Vec3, f32)>,
    /// Pickups in a ring round the spawn.
    pub armory: Vec<ItemId>,
    /// Pickups and fixtures all over the walkable ground, with how many there are to a hectare.
    pub strewn: Vec<(ItemId, f32)>,
    pub strewn_fixtures: Vec<(FixtureId, f32)>,
    pub pools: Vec<Pool>,
    /// Lines of points that lane mobs walk from the first to the last.
    pub lanes: Vec<Vec<Vec3>>,
    /// Rings of points that sentries patrol.
    pub routes: Vec<Vec<Vec3>>,
    /// Places where AI looks for cover. Nothing shows there.
    pub hide_spots: Vec<Vec3>,
    /// Places that are worth a picture, by name.
    pub landmarks: BTreeMap<String, Landmark>,
    pub placed_pickups: Vec<(ItemId, Vec3)>,
    pub placed_fixtures: Vec<(FixtureId, Vec3, Yaw)>,
    pub placed_characters: Vec<(CharacterId, Vec3, Yaw)>,
    pub doors: Vec<Door>,
    /// Every place above, with where it is written.
    pub claims: Vec<Claim>,
    unsaid: Unsaid,
}

/// A level's glTF file.
#[derive(Clone)]
pub struct Scenery {
    pub model: Bytes,
    /// From the file's space to the game's.
    pub placement: Mat4,
    /// The nodes whose meshes only mark something, in order. They are neither solid nor drawn.
    pub markers: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landmark {
    pub at: Vec3,
    /// Where it is best seen from.
    pub from: Vec3,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// In degrees: clockwise from north, which is -Z, and above the horizon.
    pub bearing: f32,
    pub elevation: f32,
    /// These two multiply the light that it would have at that height.
    pub colour: Colour,
    pub strength: f32,
    /// It is there at noon, and day and night go by. Otherwise it stands still.
    pub moves: bool,
}

impl Default for Sun {
    fn default() -> Sun {
        Sun {
            bearing: 180.0,
            elevation: 45.0,
            colour: Colour(Vec3::ONE),
            strength: 1.0,
            moves: false,
        }
    }
}

impl Sun {
    /// The unit vector towards it.
    pub fn direction(&self) -> Vec3 {
        let pitch = Pitch::from_radians(self.elevation.to_radians());
        direction(Yaw::from_radians(-self.bearing.to_radians()), pitch)
    }
}

/// What a level can name.
#[derive(Clone, Copy)]
struct Kinds<'a> {
    characters: &'a Catalogue<Character>,
    items: &'a Catalogue<Item>,
    fixtures: &'a Catalogue<Fixture>,
}

pub(super) fn load(
    source: &mut Source,
    characters: &Catalogue<Character>,
    items: &Catalogue<Item>,
    fixtures: &Catalogue<Fixture>,
    matches: &Catalogue<MatchPlan>,
) -> Option<LevelPlan> {
    if source.files().definitions_in("levels").nth(limits::MAX_LEVELS).is_some() {
        let why = format!("the content can have {} levels at most.", limits::MAX_LEVELS);
        source.report(Fault::in_whole("levels", why));
        return None;
    }
    let (mut written, kinds) = (source.parse::<Written>()?, Kinds { characters, items, fixtures });
    // One that could not be read has had its fault.
    let has_landscape = written.landscape.is_some() || source.has("landscape");
    let mut plan = LevelPlan {
        blame: source.place_of(if has_landscape { "landscape" } else { "ground" }),
        landscape: written.landscape.take().and_then(|it| it.checked(source)),
        coarse_navigation: written.coarse_navigation,
        sun: written.sun,
        hosts: written.hosts.take(),
        ceiling: written.ceiling,
        dark: std::mem::take(&mut written.dark),
        landmarks: std::mem::take(&mut written.landmarks),
        ..LevelPlan::default()
    };
    check_looks(&plan, source);
    plan.hosts.iter().for_each(|id| _ = source.find("match", id, matches));
    let mut places = Places::written_in(&written, source, kinds);
    let placement = placement(&written, source);
    let path = match &written.ground {
        Some(Ground::Flat(side)) => {
            source.check_range("ground", *side, 4.0..=limits::MAX_SIDE);
            if has_landscape {
                source.fault("ground", "a landscape is the ground, so remove `Flat`.".into());
            }
            plan.flat_side = Some(*side);
            None
        }
        Some(Ground::Model(path)) => Some(source.locate(path)),
        None => source.beside(&["glb", "gltf"]),
    };
    if let Some(path) = path {
        let model = source.model(&path);
        let cells =
            plan.landscape.as_ref().map_or(has_landscape.into(), |it| it.cells.element_product());
        let read = |model: Bytes| {
            let scene = Scene::read(&model, placement)?;
            let markers = match written.markers {
                Some(false) => Vec::new(),
                _ => markers::read(&scene, (&path, source), kinds, &mut places),
            };
            let count = Scene::count(&scene.solid_nodes(&markers));
            limits::check_count(count + 2 * cells as usize)?;
            Ok(Scenery { model, placement, markers })
        };
        let report = |why: String| Fault::in_whole(&path, format!("this level {why}."));
        plan.scenery =
            model.map(read).and_then(|it| it.map_err(|why| source.report(report(why))).ok());
        if !has_landscape && !source.has("scale") {
            plan.blame = (path, 1);
        }
    } else if !has_landscape && plan.flat_side.is_none() && !source.has("ground") {
        let why = format!(
            "this level has no ground. Put {}.glb beside it, with the same capitals, or give it `ground` or `landscape`.",
            source.id().trim_end_matches(".ron")
        );
        source.fault("ground", why);
    }
    places.settle(&mut plan, source, kinds);
    population::read(written, &mut plan, source, kinds);
    Some(plan)
}

fn placement(written: &Written, source: &mut Source) -> Mat4 {
    let (known_faults, scale) = (source.fault_count(), written.scale.unwrap_or(1.0));
    source.check_range("scale", scale, 1e-4..=1e4);
    for axis in 0..3 {
        source.check_range("rotation", written.rotation[axis], -360.0..=360.0);
        source.check_range("offset", written.offset[axis], -1e6..=1e6);
    }
    if source.fault_count() > known_faults {
        return Mat4::IDENTITY;
    }
    let turns = Vec3::AXES.map(|axis| {
        let (sin, cos) = libm::sincosf(written.rotation.dot(axis).to_radians() / 2.0);
        Quat::from_vec4((axis * sin).extend(cos))
    });
    let rotation = turns[2] * turns[1] * turns[0];
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, written.offset)
}

fn check_looks(plan: &LevelPlan, source: &mut Source) {
    let reach = limits::MAX_COORDINATE;
    plan.ceiling.inspect(|it| source.check_range("ceiling", *it, -reach..=reach));
    if let Some(sun) = plan.sun {
        source.check_range("bearing", sun.bearing, -360.0..=360.0);
        source.check_range("elevation", sun.elevation, 5.0..=89.0);
        source.check_range("strength", sun.strength, 0.0..=4.0);
    }
    for (centre, radius) in &plan.dark {
        source.check_range("dark", centre.length(), 0.0..=reach);
        source.check_range("dark", *radius, 0.1..=reach);
    }
    for (name, Landmark { at, from }) in &plan.landmarks {
        let near = format!("{name:?}");
        if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) {
            source.fault(&near, format!("{near} must be letters, digits, - and _ alone."));
        } else if !(0.1..=reach).contains(&at.distance(*from)) {
            source.fault(&near, format!("{near} must be seen from 0.1 to {reach} m away."));
        }
    }
}
