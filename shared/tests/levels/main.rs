//! Levels from anyone's files.

mod baking;
mod build;
mod landscapes;
mod markers;
mod models;

use build::{Model, floor};
use glam::Vec3;
use ravelin_shared::content::{Content, Files};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::{Bakery, NavMesh, SizeClass};

/// The level `mine`, with its standard mesh.
struct Loaded {
    content: Content,
    level: Level,
    mesh: NavMesh,
}

fn load(files: Files) -> Loaded {
    load_with(files, &Bakery::default())
}

fn load_with(files: Files, bakery: &Bakery) -> Loaded {
    let content = Content::load(files).unwrap_or_else(|faults| panic!("{faults}"));
    let level = Level::from_content(&content, "mine").unwrap();
    let mut meshes =
        NavMesh::for_classes(&content, &level, &[SizeClass::STANDARD], bakery).unwrap();
    Loaded { content, level, mesh: meshes.remove(0) }
}

/// As `check` finds them.
fn faults(files: Files) -> String {
    Content::load(files).map_or_else(|it| it, |content| Level::faults(&content)).to_string()
}

/// 40 m square, at y = 0.
fn yard() -> Model {
    Model::default().mesh("Plane", floor(Vec3::ZERO, 40.0))
}

impl Loaded {
    /// Of the highest solid thing.
    fn height(&self, x: f32, z: f32) -> Option<f32> {
        let drop = self.level.geometry.cast_ray(Vec3::new(x, 200.0, z), Vec3::NEG_Y, 400.0);
        drop.map(|drop| 200.0 - drop)
    }

    fn places(&self) -> Vec<Vec3> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..300).map(|_| self.mesh.feet_at(self.mesh.random_place(&mut random))).collect()
    }
}

#[track_caller]
fn assert_near(found: Option<f32>, expected: f32, tolerance: f32) {
    assert!(
        found.is_some_and(|it| (it - expected).abs() <= tolerance),
        "{found:?} is not {expected}"
    );
}

#[track_caller]
fn assert_says(faults: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| faults.contains(part)), "{parts:?} are not all in:\n{faults}");
}
