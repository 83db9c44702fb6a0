//! The most that a level can have. Each is checked before the work that it bounds.

use glam::{Vec3, Vec3Swizzles};

/// In metres. Past these, positions lose precision.
pub const MAX_COORDINATE: f32 = 4096.0;
pub const MAX_SIDE: f32 = 1024.0;
/// That are solid. A mesh counts once for each node that shows it.
pub const MAX_TRIANGLES: usize = 2_500_000;
/// Of all solid triangles as seen from above: their areas in km², which bound the bake, and their
/// extents along X and Z in km, which bound the cells that slivers are filed under.
pub const MAX_AREA: f64 = 4.0;
pub const MAX_LENGTH: f64 = 10_000.0;
pub const MAX_PLACES: usize = 10_000;
/// In the content. Each may name the same large file, which a joining client would read every time.
pub const MAX_LEVELS: usize = 128;
pub const MAX_POOLS: usize = 64;
/// Of a landscape: along a side, the pixels along a side of its map, and the cells that all of its
/// strokes pass over.
pub const MAX_CELLS: f32 = 1024.0;
pub const MAX_PIXELS: u32 = 4097;
pub const MAX_BRUSHWORK: u64 = 200_000_000;

pub(super) const NO_TRIANGLES: &str =
    "has no solid triangles. Export its meshes, and see that they are not all `decor` or markers";

/// An error follows the level's name.
pub(super) fn check(triangles: &[[Vec3; 3]]) -> Result<(), String> {
    check_count(triangles.len())?;
    let corners = triangles.as_flattened();
    if !corners.iter().all(|corner| corner.is_finite()) {
        return Err("has a vertex whose place is not a finite number".into());
    }
    let (low, high) = bounds(corners.iter().copied()).ok_or(NO_TRIANGLES)?;
    let side = (high - low).max_element();
    if side > MAX_SIDE {
        return Err(format!(
            "is {side:.0} m across, and the most is {MAX_SIDE} m. Give it a `scale` in a RON file \
             beside it, or start the names of far scenery with `decor`"
        ));
    }
    if low.abs().max(high.abs()).max_element() > MAX_COORDINATE {
        let Vec3 { x, y, z } = -low.midpoint(high).round() + 0.0;
        return Err(format!(
            "reaches more than {MAX_COORDINATE} m from the origin. Move it by ({x}, {y}, {z}), with \
             an `offset` in a RON file beside it"
        ));
    }
    let (mut area, mut length) = (0.0, 0.0);
    for [a, b, c] in triangles.iter().map(|corners| corners.map(Vec3::xz)) {
        area += f64::from((b - a).perp_dot(c - a).abs()) / 2e6;
        length += f64::from((a.max(b).max(c) - a.min(b).min(c)).element_sum()) / 1e3;
    }
    if area > MAX_AREA {
        return Err(format!(
            "has {area:.1} km² of floors and ceilings, and the most is {MAX_AREA} km²"
        ));
    }
    if length > MAX_LENGTH {
        return Err(format!(
            "has triangles that together are {length:.0} km long, and the most is {MAX_LENGTH} km. \
             Merge its long, thin faces"
        ));
    }
    Ok(())
}

pub(crate) fn check_count(count: usize) -> Result<(), String> {
    match count {
        0 => Err(NO_TRIANGLES.into()),
        1..=MAX_TRIANGLES => Ok(()),
        _ => Err(format!(
            "has {count} solid triangles, and the most is {MAX_TRIANGLES}. Start the names of fine \
             details with `decor`"
        )),
    }
}

/// The lowest and the highest corner.
pub(super) fn bounds(points: impl Iterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
