//! Turns a level's triangles into walkable ones.
//!
//! rerecast makes voxels of them and traces the outlines of what can be walked on. Its own
//! triangulation fails on a region with a hole in it, so spade does that last step.

mod coarse;
mod columns;
mod fill;
mod regions;
mod store;
mod tiles;
mod voxels;

use std::path::PathBuf;
use std::sync::Arc;

use glam::{U16Vec3, Vec3};
use serde::{Deserialize, Serialize};

use super::size::{CELL, SizeClass};
use crate::content::{Content, Hash, Rules};
use crate::level::{Floors, Level};
use crate::protocol;

/// Part of every key. It goes up whenever the same level would bake differently.
const METHOD: u32 = 2;
/// In voxels of ground. Smaller islands are dropped.
const MIN_ISLAND: u16 = 64;
/// How far an outline may stray, and how long its edges may be, in voxels.
const MAX_ERROR: f32 = 1.1;
const MAX_EDGE: u16 = 48;

/// In voxels, and anticlockwise in (x, z).
type Triangles = Vec<[U16Vec3; 3]>;
/// What is wrong, to follow a level's name.
type Why = Box<dyn std::error::Error>;

#[derive(Debug, thiserror::Error)]
#[error("level {level} {why}.")]
pub struct BakeError {
    level: String,
    why: String,
}

impl BakeError {
    /// For a level whose mesh for a class that it needs is empty.
    pub fn no_room(level: &Level, class: SizeClass) -> BakeError {
        let (width, height) = (class.radius() * 2.0, class.height());
        let (low, high) = level.geometry.bounds();
        let size = high - low;
        let why = format!(
            "has no ground that is level and wide enough to walk on, for a body {width} m wide \
             and {height:.1} m tall, so no match can be played there. It is {:.1} m by {:.1} m, \
             and {:.1} m high. If that is wrong, give it a `scale` or a `rotation` in a RON file \
             beside it",
            size.x, size.z, size.y
        );
        BakeError { level: level.name.clone(), why }
    }
}

/// Finds a level's meshes in the content or in a cache, or else bakes them.
#[derive(Clone, Default)]
pub struct Bakery {
    /// The folder that keeps what has been baked.
    pub cache: Option<PathBuf>,
    /// Is told the level's name and the share that is done, from 0 to 1, but only of a real bake.
    pub progress: Option<Arc<dyn Fn(&str, f32) + Send + Sync>>,
}

impl Bakery {
    /// One for each class, in order.
    pub fn meshes(
        &self,
        content: &Content,
        level: &Level,
        floors: &Floors,
        classes: &[SizeClass],
    ) -> Result<Vec<Baked>, BakeError> {
        let rules = &content.rules;
        let cache = self.cache.as_deref().filter(|_| bare_side(level).is_none());
        let find = |class: &SizeClass| {
            Baked::shipped(content, level, *class)
                .or_else(|| store::read(cache?, key(rules, level, *class)))
        };
        let found: Vec<_> = classes.iter().map(find).collect();
        let missing = classes.iter().zip(&found).filter(|it| it.1.is_none()).map(|it| *it.0);
        let fresh = self.bake(rules, level, floors, &Vec::from_iter(missing))?;
        if let Some(cache) = cache.filter(|_| !fresh.is_empty())
            && let Err(error) = store::write(cache, &fresh)
        {
            tracing::warn!("Cannot keep the navigation mesh in {}: {error}", cache.display());
        }
        let mut fresh = fresh.into_iter();
        Ok(found.into_iter().filter_map(|baked| baked.or_else(|| fresh.next())).collect())
    }

    /// What to keep at [`Baked::path_for`]: a fresh mesh for each class that the content uses.
    pub fn file_for(&self, content: &Content, level: &Level) -> Result<Vec<u8>, BakeError> {
        let (floors, classes) = (Floors::new(&level.geometry), SizeClass::used_by(content));
        Ok(protocol::encode(&self.bake(&content.rules, level, &floors, &classes)?))
    }

    fn bake(
        &self,
        rules: &Rules,
        level: &Level,
        floors: &Floors,
        classes: &[SizeClass],
    ) -> Result<Vec<Baked>, BakeError> {
        let report = |share| self.progress.iter().for_each(|it| it(&level.name, share));
        let meshes = match bare_side(level) {
            Some(side) => classes.iter().map(|class| square(side, *class)).collect(),
            None if classes.is_empty() => Vec::new(),
            None => {
                let meshes = match level.plan.coarse_navigation {
                    true => coarse::bake(rules, level, classes, report),
                    false => tiles::bake(rules, level, floors, classes, report),
                };
                report(1.0);
                meshes.map_err(|why| BakeError {
                    level: level.name.clone(),
                    why: format!("cannot be given a navigation mesh: {why}"),
                })?
            }
        };
        let origin = level.geometry.bounds().0;
        let baked = |(class, triangles): (&SizeClass, _)| Baked {
            key: key(rules, level, *class),
            origin,
            triangles,
        };
        Ok(classes.iter().zip(meshes).map(baked).collect())
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Baked {
    /// Of all that it depends on.
    key: Hash,
    origin: Vec3,
    triangles: Triangles,
}

impl Baked {
    const MAX_BYTES: usize = 256 << 20;

    /// Where the content keeps a level's meshes.
    pub fn path_for(level_id: &str) -> String {
        format!("levels/{level_id}.nav")
    }

    /// The mesh in the content, unless the level or the rules have changed since it was baked.
    pub fn shipped(content: &Content, level: &Level, class: SizeClass) -> Option<Baked> {
        let bytes = content.files.get(&Baked::path_for(&level.name))?;
        let (meshes, _) = protocol::decode::<Vec<Baked>, { Baked::MAX_BYTES }>(bytes).ok()?;
        let (key, (low, high)) = (key(&content.rules, level, class), level.geometry.bounds());
        let is_inside = |corner: &Vec3| corner.cmple(high + 2.0).all();
        meshes.into_iter().find(|it| it.key == key).filter(|it| {
            it.origin == low && it.triangles().all(|corners| corners.iter().all(is_inside))
        })
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let in_metres = |corner: U16Vec3| self.origin + corner.as_vec3() * CELL;
        self.triangles.iter().map(move |corners| corners.map(in_metres))
    }
}

fn key(rules: &Rules, level: &Level, class: SizeClass) -> Hash {
    let settings = (METHOD, CELL, class.radius, class.height, MIN_ISLAND, MAX_ERROR, MAX_EDGE);
    blake3::hash(&protocol::encode(&(
        level.geometry.hash(),
        &level.plan.pools,
        level.plan.coarse_navigation,
        rules.step_height,
        rules.max_slope,
        settings,
    )))
    .into()
}

/// Of a level that is one square of open ground, and so needs no bake.
fn bare_side(level: &Level) -> Option<f32> {
    level.plan.flat_side.filter(|_| level.plan.pools.is_empty())
}

fn square(side: f32, class: SizeClass) -> Triangles {
    let (low, high) = (class.radius, ((side / CELL.x) as u16).saturating_sub(class.radius));
    if low >= high {
        return Vec::new();
    }
    let corners = [(low, low), (high, low), (high, high), (low, high)];
    let [a, b, c, d] = corners.map(|(x, z)| U16Vec3::new(x, 0, z));
    vec![[a, b, c], [a, c, d]]
}
