//! Bakes a level one square at a time, so that the cost is in step with its size, and then sews the
//! squares together.

use std::collections::{BTreeMap, HashMap};

use glam::{U16Vec2, U16Vec3, UVec2, Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::shape::Triangle;
use rerecast::{Aabb3d, BuildContoursFlags, CompactHeightfield, Heightfield, RegionId};

use super::columns::Columns;
use super::fill::{Ring, Sheet};
use super::{CELL, MAX_EDGE, MAX_ERROR, SizeClass, Triangles, Why, regions, voxels};
use crate::angle::lift;
use crate::content::Rules;
use crate::level::{Cells, Floors, Lattice, Level};

/// A tile's side, and the gap between the heights that are sampled in it, in voxels.
const TILE: u16 = 128;
const SAMPLING: usize = 4;

/// In voxels from the level's lowest corner.
#[derive(Default)]
struct Region {
    rings: Vec<Ring>,
    /// The height at each voxel of its outline that is on a tile's edge.
    hem: HashMap<U16Vec2, u16>,
    samples: Vec<U16Vec3>,
}

pub fn bake(
    rules: &Rules,
    level: &Level,
    floors: &Floors,
    classes: &[SizeClass],
    report: impl Fn(f32),
) -> Result<Vec<Triangles>, Why> {
    let ((low, high), climb) = (level.geometry.bounds(), voxels::climb(rules));
    // A tile sees far enough into the next for both to agree on what is at their edge.
    let border = classes.iter().map(|class| class.radius + 3).max().unwrap_or_default();
    let (side, margin) = (f32::from(TILE) * CELL.x, f32::from(border) * CELL.x);
    let lattice = Lattice::new(low.xz(), high.xz(), side);
    let numbered = (0..).zip(level.geometry.triangles());
    let plans = numbered.map(|(index, it)| (index, it.vertices().map(Vec3::xz)));
    let filed: Cells<u32> = Cells::of_triangles(lattice, plans, margin);

    let counts = ((high - low).xz() / side).as_uvec2() + 1;
    let tiles = || (0..counts.y).flat_map(|z| (0..counts.x).map(move |x| UVec2::new(x, z)));
    let within = |tile: UVec2| filed.at(low.xz() + (tile.as_vec2() + 0.5) * side);
    // A tile's voxels cost about as much as this many triangles.
    let work = |tile| within(tile).len() + 4000;
    let (all, mut done) = (tiles().map(work).sum::<usize>(), 0);
    let mut found: Vec<Vec<Region>> = classes.iter().map(|_| Vec::new()).collect();
    for tile in tiles() {
        report(0.95 * done as f32 / all as f32);
        done += work(tile);
        if within(tile).is_empty() {
            continue;
        }
        let first = low.xz() + tile.as_vec2() * side - margin;
        let last = first + side + 2.0 * margin;
        let aabb = Aabb3d { min: lift(first, low.y), max: lift(last, high.y + 1.0) };
        let triangles = within(tile).iter().map(|it| level.geometry.triangle(*it)).collect();
        let columns = Columns::of(&solid_of(aabb, triangles, rules, level)?);
        for (class, regions) in classes.iter().zip(&mut found) {
            let mut ground = columns.ground(*class, climb)?;
            ground.erode_walkable_area(class.radius);
            regions::divide(&mut ground, border..border + TILE)?;
            regions.extend(trace(&ground, border, tile.as_u16vec2() * TILE));
        }
    }
    let filled = found.into_iter().map(|mut regions| {
        sew(&mut regions, climb);
        let sheets = regions.into_iter().map(|mut region| {
            Sheet::within(&region.rings).pinned(&mut region.samples, low, floors).triangles()
        });
        sheets.flatten().collect()
    });
    Ok(filled.collect())
}

fn solid_of(
    aabb: Aabb3d,
    mut triangles: Vec<Triangle>,
    rules: &Rules,
    level: &Level,
) -> Result<Heightfield, Why> {
    // A column is a list from the bottom up, so what is lowest so far is quickest to add.
    let bottom = |it: &Triangle| it.a.y.min(it.b.y).min(it.c.y);
    triangles.sort_by(|a, b| bottom(b).total_cmp(&bottom(a)));
    let triangles = triangles.into_iter().map(|it| (it, voxels::is_gentle(&it, rules)));
    let mut solid = voxels::of(aabb, triangles, voxels::climb(rules))?;
    let nearest = |point: Vec2| point.clamp(aabb.min.xz(), aabb.max.xz()).distance(point);
    let pools = level.plan.pools.iter().filter(|it| nearest(it.centre.xz()) <= it.radius);
    voxels::flood(&mut solid, &Vec::from_iter(pools));
    Ok(solid)
}

/// The regions of the tile whose first voxel, inside its border, is `corner`.
fn trace(ground: &CompactHeightfield, border: u16, corner: U16Vec2) -> Vec<Region> {
    let placed =
        |it: U16Vec3| U16Vec3::new(it.x - border + corner.x, it.y, it.z - border + corner.y);
    let mut regions = BTreeMap::<RegionId, Region>::new();
    let outlines = ground.build_contours(MAX_ERROR, MAX_EDGE, BuildContoursFlags::default());
    for contour in outlines.contours {
        let region = regions.entry(contour.region).or_default();
        region.rings.push(contour.vertices.iter().map(|it| placed(it.0)).collect());
        let hem = contour.raw_vertices.iter().map(|it| placed(it.0)).filter(is_on_seam);
        region.hem.extend(hem.map(|it| (it.xz(), it.y)));
    }
    let lines = || (border..border + TILE).step_by(SAMPLING);
    for (x, z) in lines().flat_map(|z| lines().map(move |x| (x, z))) {
        for span in &ground.spans[ground.cell_at(x, z).index_range()] {
            if let Some(region) = regions.get_mut(&span.region) {
                region.samples.push(placed(U16Vec3::new(x, span.y, z)));
            }
        }
    }
    regions.into_values().collect()
}

fn is_on_seam(corner: &U16Vec3) -> bool {
    corner.x.is_multiple_of(TILE) || corner.z.is_multiple_of(TILE)
}

/// Faces are joined only where they share a whole edge, so each side of a seam takes the corners
/// that the other has on it.
fn sew(regions: &mut [Region], climb: u16) {
    let mut stitches = HashMap::<U16Vec2, Vec<u16>>::new();
    for corner in regions.iter().flat_map(|it| &it.rings).flatten().filter(|it| is_on_seam(it)) {
        stitches.entry(corner.xz()).or_default().push(corner.y);
    }
    for Region { rings, hem, .. } in regions {
        let stitch_at = |point: U16Vec2| {
            let (others, y) = (stitches.get(&point)?, *hem.get(&point)?);
            let is_met = others.iter().any(|other| other.abs_diff(y) <= climb);
            is_met.then_some(U16Vec3::new(point.x, y, point.y))
        };
        for ring in rings {
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            let sewn = edges.flat_map(|(a, b)| {
                let way = b.xz().as_ivec2() - a.xz().as_ivec2();
                let is_seam = (way.x == 0 && a.x.is_multiple_of(TILE))
                    || (way.y == 0 && a.z.is_multiple_of(TILE));
                let steps = 1..if is_seam { way.abs().max_element() } else { 0 };
                let between =
                    steps.map(move |it| (a.xz().as_ivec2() + way.signum() * it).as_u16vec2());
                [*a].into_iter().chain(between.filter_map(stitch_at))
            });
            *ring = sewn.collect();
        }
    }
}
