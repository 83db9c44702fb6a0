//! Bakes a level in one piece. That gives the fewest faces, but its cost grows faster than the
//! level does, a pool takes every triangle that it touches, and a region has no corners inside it.

use std::collections::BTreeMap;

use glam::Vec3;
use rerecast::{Aabb3d, BuildContoursFlags};

use super::fill::{Ring, Sheet};
use super::{MAX_EDGE, MAX_ERROR, MIN_ISLAND, SizeClass, Triangles, Why, voxels};
use crate::content::Rules;
use crate::level::Level;

/// In voxels of ground. Smaller regions join a neighbour.
const MIN_REGION: u16 = 400;

pub fn bake(
    rules: &Rules,
    level: &Level,
    classes: &[SizeClass],
    report: impl Fn(f32),
) -> Result<Vec<Triangles>, Why> {
    let meshes = classes.iter().enumerate().map(|(nth, class)| {
        let report = |share: f32| report((nth as f32 + share) / classes.len() as f32);
        bake_class(rules, level, *class, report)
    });
    meshes.collect()
}

fn bake_class(
    rules: &Rules,
    level: &Level,
    class: SizeClass,
    report: impl Fn(f32),
) -> Result<Triangles, Why> {
    let ((min, max), climb) = (level.geometry.bounds(), voxels::climb(rules));
    let is_shunned = |corner: &Vec3| level.plan.pools.iter().any(|it| it.is_shunned_at(*corner));
    let triangles = level.geometry.triangles().map(|triangle| {
        (
            triangle,
            voxels::is_gentle(&triangle, rules) && !triangle.vertices().iter().any(is_shunned),
        )
    });
    report(0.0);
    let mut solid = voxels::of(Aabb3d { min, max: max + Vec3::Y }, triangles, climb)?;
    report(0.3);
    solid.filter_ledge_spans(class.height, climb);
    solid.filter_walkable_low_height_spans(class.height);
    for (x, z) in voxels::columns(solid.width, solid.height) {
        let spans = std::iter::successors(solid.span_at(x, z), |it| Some(solid.span(it.next?)));
        voxels::check_floors(spans.filter(|span| span.area.is_walkable()).count())?;
    }
    let mut ground = solid.into_compact(class.height, climb)?;
    ground.erode_walkable_area(class.radius);
    report(0.5);
    ground.build_distance_field();
    ground.build_regions(0, MIN_ISLAND, MIN_REGION)?;
    report(0.9);

    let mut regions = BTreeMap::<_, Vec<Ring>>::new();
    let outlines = ground.build_contours(MAX_ERROR, MAX_EDGE, BuildContoursFlags::default());
    for contour in outlines.contours {
        let ring = contour.vertices.iter().map(|(corner, _)| *corner).collect();
        regions.entry(contour.region).or_default().push(ring);
    }
    Ok(regions.values().flat_map(|rings| Sheet::within(rings).triangles()).collect())
}
