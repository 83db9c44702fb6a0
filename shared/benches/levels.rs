//! What a level costs to load and to bake, in several shapes and at sizes ten times apart.
//!
//! Each is measured in a process of its own, from Linux's `/proc`. The times leave out the default
//! content, and the peak does not. An argument picks the shapes that have it in their names.

#[path = "../tests/levels/build.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod build;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use build::{Model, block, floor, terrain, tower};
use glam::{Vec3, vec3};
use ravelin_shared::content::{Content, Files};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::{Bakery, NavMesh, SizeClass};
use serde_json::json;

const FOLDER: &str = "RAVELIN_BENCH_FOLDER";

/// Each makes a level that is so many times its smallest.
const SHAPES: [(&str, fn(f32) -> Model, &[f32]); 5] = [
    ("dense terrain", dense, &[0.8, 8.0, 80.0]),
    ("wide terrain", wide, &[0.8, 8.0, 80.0]),
    ("small nodes", nodes, &[1.0, 10.0, 100.0]),
    ("floors", floors, &[1.0, 10.0]),
    ("slivers", slivers, &[1.0, 10.0, 100.0]),
];

fn hills(x: f32, z: f32) -> f32 {
    6.0 * (x / 9.0).sin() * (z / 13.0).cos()
}

fn dense(times: f32) -> Model {
    Model::default().mesh("ground", terrain(200.0, (100.0 * times.sqrt()) as u32, hills))
}

fn wide(times: f32) -> Model {
    let side = (100.0 * times.sqrt()).floor();
    Model::default().mesh("ground", terrain(side, side as u32, hills))
}

/// Pillars that share a mesh, one to 16 m².
fn nodes(times: f32) -> Model {
    let (count, mut random) = ((600.0 * times) as u32, fastrand::Rng::with_seed(1));
    let side = 4.0 * (count as f32).sqrt();
    let model = Model::default().mesh("Cube", block(Vec3::ZERO, vec3(0.8, 3.0, 0.8)));
    (0..count).fold(model.mesh("Plane", floor(Vec3::ZERO, side)), |model, nth| {
        let at = vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * side;
        model.node(json!({"name": format!("Cube.{nth:03}"), "mesh": 0, "translation": at}))
    })
}

fn floors(times: f32) -> Model {
    Model::default().mesh("Tower", tower((5.0 * times) as u32, 100.0))
}

/// A disc 500 m across, as a fan.
fn slivers(times: f32) -> Model {
    let count = (300.0 * times) as u32;
    let rim = |nth: u32| {
        let (sin, cos) = (std::f32::consts::TAU * (nth % count) as f32 / count as f32).sin_cos();
        vec3(sin, 0.0, cos) * 250.0
    };
    Model::default()
        .mesh("Disc", (0..count).map(|nth| [Vec3::ZERO, rim(nth), rim(nth + 1)]).collect())
}

/// Of this thread.
fn cpu_seconds() -> f64 {
    let facts = fs::read_to_string("/proc/self/schedstat").expect("this needs Linux");
    facts.split(' ').next().and_then(|it| it.parse::<f64>().ok()).expect("it starts with a time")
        / 1e9
}

fn peak_megabytes() -> f64 {
    let facts = fs::read_to_string("/proc/self/status").expect("this needs Linux");
    let line = facts.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.and_then(|it| it.trim_end_matches("kB").trim().parse::<f64>().ok()).expect("it has a peak")
        / 1e3
}

fn measure(folder: &Path) {
    let start = cpu_seconds();
    drop(Content::embedded().expect("the default content is sound"));
    let ready = cpu_seconds();
    let content =
        Content::load(Files::open(Some(folder)).expect("it is there")).expect("it is sound");
    let level = Level::from_content(&content, "mine").expect("it is within the limits");
    let (loaded, classes) = (cpu_seconds(), SizeClass::used_by(&content));
    let meshes = NavMesh::for_classes(&content, &level, &classes, &Bakery::default());
    println!(
        "{} | {:.0} | {:.2} | {:.2} | {:.0} |",
        level.geometry.triangles().count(),
        meshes.expect("it can be baked")[0].area(),
        (loaded - ready - (ready - start)).max(0.0),
        cpu_seconds() - loaded,
        peak_megabytes(),
    );
}

fn main() -> std::io::Result<()> {
    if let Some(folder) = env::var_os(FOLDER) {
        measure(Path::new(&folder));
        return Ok(());
    }
    let wanted = env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("levels"))?;
    println!(
        "| Shape | Triangles | Walkable, m² | Load, s | Bake, s | Peak, MB |\n{}|",
        "| --- ".repeat(6)
    );
    for (name, make, sizes) in SHAPES.into_iter().filter(|shape| shape.0.contains(&wanted)) {
        for times in sizes {
            fs::write(folder.path().join("levels/mine.glb"), make(*times).glb())?;
            let output = Command::new(env::current_exe()?).env(FOLDER, folder.path()).output()?;
            print!(
                "| {name} | {}",
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
            );
        }
    }
    Ok(())
}
