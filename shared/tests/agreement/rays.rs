//! Rays, which walk a level's cells, against a search of its whole mesh.

use glam::Vec3;
use rapier3d::parry::query::Ray;
use ravelin_shared::content::Content;
use ravelin_shared::level::Level;

#[test]
fn a_ray_meets_what_a_search_of_the_whole_mesh_meets() {
    let level = Level::from_content(&Content::embedded().unwrap(), "valley").unwrap();
    let (geometry, mut random, mut hits) = (&level.geometry, fastrand::Rng::with_seed(1), 0);
    let (mesh, (low, high)) = (geometry.shape(), geometry.bounds());
    let mut within =
        |low: Vec3, high: Vec3| low + (high - low) * Vec3::from([(); 3].map(|()| random.f32()));

    for range in [0.5, 20.0, 100.0, 1000.0].repeat(500) {
        let origin = within(low - 20.0, high.with_y(20.0) + 20.0);
        let direction = within(Vec3::new(-1.0, -0.5, -1.0), Vec3::new(1.0, 0.1, 1.0)).normalize();

        let found = geometry.cast_ray(origin, direction, range);

        let expected = mesh.cast_local_ray(&Ray::new(origin, direction), range, false);
        let gap = found.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
        assert!(gap.abs() < 0.01, "{origin} {direction}: {found:?}, not {expected:?}");
        hits += u32::from(found.is_some());
    }
    assert!(hits > 200);
}
