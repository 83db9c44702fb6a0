//! Makes columns of voxels from triangles, and marks the ones that cannot be stood on.

use glam::{Vec3, Vec3A};
use rapier3d::parry::shape::Triangle;
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder, Span};

use super::{CELL, SizeClass, Why};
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

/// The open space over what can be walked on.
pub fn ground(solid: Heightfield, class: SizeClass, climb: u16) -> Result<CompactHeightfield, Why> {
    let is_too_tall = |ground: &CompactHeightfield| {
        // A column's count wraps at 256.
        let counts = || ground.cells.iter().map(|cell| cell.count());
        counts().any(|count| count > MAX_FLOORS)
            || counts().map(usize::from).sum::<usize>() != ground.spans.len()
    };
    let ground = solid.into_compact(class.height, climb).ok().filter(|it| !is_too_tall(it));
    ground.ok_or_else(|| format!("it has over {MAX_FLOORS} floors above one another").into())
}

/// Strikes out the ground that is in lava or deep water.
pub fn flood(solid: &mut Heightfield, pools: &[&Pool]) {
    for (x, z) in columns(solid).filter(|_| !pools.is_empty()) {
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

/// Strikes out the ground beside a drop, since a voxel there may overhang it. rerecast's own filter
/// compares every floor of a column with every floor of the next.
pub fn strike_ledges(solid: &mut Heightfield, class: SizeClass, climb: u16) {
    // Each column's gaps as floor and ceiling, from one under everything upwards.
    let (mut gaps, mut starts) = (Vec::new(), vec![0]);
    for (x, z) in columns(solid) {
        let spans = std::iter::successors(solid.span_at(x, z), |it| Some(solid.span(it.next?)));
        let mut floor = i32::MIN / 2;
        for Span { min, max, .. } in spans {
            gaps.push((std::mem::replace(&mut floor, i32::from(*max)), i32::from(*min)));
        }
        gaps.push((floor, i32::MAX / 2));
        starts.push(gaps.len());
    }
    let (width, depth) = (solid.width, solid.height);
    let column = |x: u16, z: u16| {
        let index =
            usize::from(z.min(depth - 1)) * usize::from(width) + usize::from(x.min(width - 1));
        &gaps[starts[index]..starts[index + 1]]
    };
    let (height, climb) = (i32::from(class.height), i32::from(climb));
    for (x, z) in columns(solid) {
        let around = [(x.saturating_sub(1), z), (x + 1, z), (x, z.saturating_sub(1)), (x, z + 1)];
        let (mut around, mut next) = (around.map(|(x, z)| column(x, z)), solid.span_key_at(x, z));
        for (floor, _) in &column(x, z)[1..] {
            let span = solid.span_mut(next.expect("each gap but the first is over a span"));
            for gaps in &mut around {
                while gaps[0].1 < floor + height {
                    *gaps = &gaps[1..];
                }
                if gaps[0].0 < floor - climb {
                    span.area = AreaType::NOT_WALKABLE;
                }
            }
            next = span.next;
        }
    }
}

fn columns(solid: &Heightfield) -> impl Iterator<Item = (u16, u16)> + use<> {
    let width = solid.width;
    (0..solid.height).flat_map(move |z| (0..width).map(move |x| (x, z)))
}
