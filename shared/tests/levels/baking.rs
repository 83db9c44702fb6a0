use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use glam::{Vec3, vec3};
use ravelin_shared::level::OpenDoors;
use ravelin_shared::navigation::Search;

use super::build::*;
use super::*;

/// The shares that are reported while a level loads.
fn bake(cache: &Path, files: Files) -> (Vec<f32>, Loaded) {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let heard = shares.clone();
    let progress = Arc::new(move |_: &str, share| heard.lock().unwrap().push(share));
    let loaded = load_with(files, &Bakery { cache: Some(cache.into()), progress: Some(progress) });
    (shares.lock().unwrap().clone(), loaded)
}

#[test]
fn a_mesh_is_baked_once_and_again_when_what_it_depends_on_changes() {
    let folder = tempfile::tempdir().unwrap();
    let is_baked = |files| !bake(folder.path(), files).0.is_empty();
    let (shares, first) = bake(folder.path(), yard().with_plan("()"));

    assert!(shares.len() > 2 && shares.is_sorted() && shares.ends_with(&[1.0]));
    assert!(!is_baked(yard().empty("spawn", Vec3::X).with_plan("(ceiling: 9)")));
    assert_eq!(bake(folder.path(), yard().with_plan("()")).1.places(), first.places());
    assert!(is_baked(yard().with_plan("(scale: 1.1)")));
    assert!(is_baked(yard().mesh("lava", floor(Vec3::ZERO, 4.0)).with_plan("()")));
}

#[test]
fn a_damaged_cache_is_baked_again_and_a_full_one_is_thinned() {
    let folder = tempfile::tempdir().unwrap();
    let files = || fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let (_, first) = bake(folder.path(), yard().with_plan("()"));
    let (path, mut bytes) = files().map(|it| (it.clone(), fs::read(it).unwrap())).next().unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    for nth in 0..300 {
        let file = fs::File::create(folder.path().join(format!("{nth}.nav"))).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }

    let (shares, second) = bake(folder.path(), yard().with_plan("()"));

    assert!(!shares.is_empty() && second.places() == first.places());
    assert!(files().count() == 256 && path.exists());
}

#[test]
fn tiles_leave_no_seam_in_cluttered_hills() {
    let mut random = fastrand::Rng::with_seed(3);
    let height = |x: f32, z: f32| 3.0 * (x / 9.0).sin() * (z / 13.0).cos();
    let rocks = (0..150).flat_map(|_| {
        let at = vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 96.0;
        block(at.with_y(-4.0), at + vec3(0.3 + 2.0 * random.f32(), 6.0, 0.3 + 2.0 * random.f32()))
    });
    let model = Model::default().mesh("a", terrain(100.0, 50, height)).mesh("b", rocks.collect());
    let (tiled, whole) =
        (load(model.with_plan("()")), load(model.with_plan("(coarse_navigation: true)")));
    let length = |it: &Loaded, ends: [Vec3; 2]| {
        let [from, to] = ends.map(|end| it.mesh.locate(end).unwrap());
        let solids = it.level.solids(OpenDoors::default());
        let path = it.mesh.path(&mut Search::default(), from, to, usize::MAX, solids);
        assert!(path.complete);
        let points = [&[from.point][..], &path.points].concat();
        points.array_windows().map(|[a, b]| a.distance(*b)).sum::<f32>()
    };

    assert_near(Some(tiled.mesh.area() / whole.mesh.area()), 1.0, 0.02);
    for ends in whole.places().as_chunks().0 {
        assert!(length(&tiled, *ends) < 1.03 * length(&whole, *ends) + 0.5, "{ends:?}");
    }
}

#[test]
fn every_storey_of_a_tower_is_joined_by_its_ramps() {
    let it = load(Model::default().mesh("tower", tower(6, 40.0)).with_plan("()"));

    for storey in 0..6 {
        let place = it.mesh.ground_at(vec3(3.0, 3.0 * storey as f32, 3.0)).unwrap();
        assert!(it.mesh.is_on_mainland(place));
        assert_near(Some(it.mesh.feet_at(place).y), 3.0 * storey as f32, 0.01);
    }
}

#[test]
fn too_many_floors_are_refused() {
    let floors = (0..70).flat_map(|nth| floor(Vec3::Y * 3.0 * nth as f32, 6.0)).collect();

    assert_says(&faults(Model::default().mesh("a", floors).with_plan("()")), &["over 60 floors"]);
}
