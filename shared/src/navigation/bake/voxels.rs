//! Makes columns of voxels from triangles, and marks the ones that cannot be stood on.

use glam::{Vec3, Vec3A};
use rapier3d::parry::shape::Triangle;
use rerecast::{Aabb3d, AreaType, Heightfield, HeightfieldBuilder};

use super::{CELL, Why};
use crate::content::Rules;
use crate::level::{Floor, Pool};

/// rerecast has six bits for a floor's place in its column.
const MAX_FLOORS: u8 = 60;

/// A step's height, in voxels.
pub fn climb(rules: &Rules) -> u16 {
    (rules.step_height / CELL.y).round() as u16
}

pub fn is_gentle(triangle: &Triangle, rules: &Rules) -> bool {
    Floor::new(triangle).is_some_and(|floor| floor.slope().length() <= rules.max_gradient())
}

/// Each triangle comes with whether it can be walked on.
pub fn of(
    aabb: Aabb3d,
    triangles: impl Iterator<Item = (Triangle, bool)>,
    climb: u16,
) -> Result<Heightfield, Why> {
    let mut solid = HeightfieldBuilder { aabb, cell_size: CELL.x, cell_height: CELL.y }.build()?;
    for (triangle, is_walkable) in triangles {
        let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        solid.rasterize_triangle(triangle.vertices().map(Vec3A::from), area, climb)?;
    }
    solid.filter_low_hanging_walkable_obstacles(climb);
    Ok(solid)
}

/// Of those in one column.
pub fn check_floors(count: usize) -> Result<u8, Why> {
    let count = u8::try_from(count).ok().filter(|it| *it <= MAX_FLOORS);
    count.ok_or_else(|| format!("it has over {MAX_FLOORS} floors above one another").into())
}

/// Strikes out the ground that is in lava or deep water.
pub fn flood(solid: &mut Heightfield, pools: &[&Pool]) {
    for (x, z) in columns(solid.width, solid.height).filter(|_| !pools.is_empty()) {
        let mut next = solid.span_key_at(x, z);
        while let Some(key) = next {
            // The real ground is up to a voxel under a span's top.
            let top = f32::from(solid.span(key).max) - 1.0;
            let feet =
                solid.aabb.min + Vec3::new(f32::from(x) + 0.5, top, f32::from(z) + 0.5) * CELL;
            let span = solid.span_mut(key);
            if span.area.is_walkable() && pools.iter().any(|pool| pool.is_shunned_at(feet)) {
                span.area = AreaType::NOT_WALKABLE;
            }
            next = span.next;
        }
    }
}

/// Row by row.
pub fn columns(width: u16, depth: u16) -> impl Iterator<Item = (u16, u16)> {
    (0..depth).flat_map(move |z| (0..width).map(move |x| (x, z)))
}
