//! Trees, boulders and small plants. Each is modelled at the origin, with roots below it.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::Feature;
use crate::math::{between, cos, heading, ramp, speckle};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{bead, lathe, lump, sheet, spike, tube};

pub fn pine(rng: &mut Rng) -> Feature {
    let tone = PINE.linear().lerp(LEAF.linear(), between(rng, 0.0, 0.3));
    let tiers = [(2.4, 2.5, 3.3), (4.2, 2.0, 3.0), (5.9, 1.5, 2.7), (7.5, 0.95, 2.6)];
    let boughs = tiers.map(|(base, radius, height)| {
        let cone = bough([base, base + height], radius, 6).roughened(rng.u64(..), 0.16).turned(
            0.0,
            between(rng, 0.0, 360.0),
            0.0,
        );
        sunlit(cone, tone * (0.85 + 0.05 * base), base - 0.8, base + height * 0.7)
    });
    let decor = Mesh::from_iter(boughs).swaying([2.0, 10.0], 0.4);
    Feature { solid: trunk(rng, 0.3, 3.4, BARK), decor }
}

/// A cone between two heights, whose rim droops in so many points.
fn bough([base, top]: [f64; 2], radius: f64, points: u32) -> Mesh {
    let steps = [(base + 0.6, 0.0, PINE), (base, radius, PINE), (top, 0.0, PINE)];
    lathe(2 * points, &steps).edited(|vertex| {
        let DVec3 { x, y, z } = vertex.position;
        let lobe = cos(libm::atan2(x, z).to_degrees() * f64::from(points));
        if y == base {
            vertex.position =
                dvec3(x, 0.0, z) * (0.95 + 0.17 * lobe) + DVec3::Y * (y - 0.28 * lobe);
        }
    })
}

/// A pine with few faces, for where nobody walks.
pub fn far_pine() -> Mesh {
    let tiers = [(-0.6, 2.2, 5.0), (2.6, 1.6, 8.0)].map(|(base, radius, top)| {
        let mut cone = lathe(5, &[(base, radius, PINE), (top, 0.0, PINE)]);
        cone.triangles.truncate(5);
        sunlit(cone, PINE.linear(), base, top)
    });
    Mesh::from_iter(tiers)
}

/// Small clumps that break the outline of a crown. They draw on no `Rng` of the planter's, since
/// that would move every trunk that is planted afterwards.
fn sprays(seed: f64, count: u32, [height, radius]: [f64; 2], size: f64) -> Mesh {
    let rng = &mut Rng::with_seed(seed.to_bits());
    let clumps = (0..count).map(|index| {
        let out = heading(137.5 * f64::from(index) + 80.0) * radius * between(rng, 0.8, 1.1);
        let clump = lump(5, &[(-0.7, 0.0), (-0.3, 1.0), (0.5, 0.8), (0.85, 0.0)], LEAF);
        let clump = clump.roughened(rng.u64(..), 0.15).scaled(DVec3::splat(size));
        clump.moved(dvec3(out.x, height + between(rng, -1.2, 1.2), out.y))
    });
    clumps.collect()
}

pub fn oak(rng: &mut Rng, leaves: Paint) -> Feature {
    let tone = leaves.linear().lerp(HAY.linear(), between(rng, 0.0, 0.2));
    let mut decor = foliage(rng, dvec3(2.5, 2.0, 2.5)).moved(DVec3::Y * 5.7);
    for bearing in [0.0, 170.0] {
        let out = heading(bearing + between(rng, -30.0, 30.0)) * between(rng, 1.7, 2.2);
        let size = between(rng, 1.4, 1.9);
        let clump = foliage(rng, dvec3(size, size * 0.75, size));
        decor.add(clump.moved(dvec3(out.x, between(rng, 4.2, 4.9), out.y)));
    }
    decor.add(sprays(tone.y, 4, [5.9, 2.1], 1.15));
    let mut decor = sunlit(decor, tone, 2.8, 7.0).swaying([3.0, 7.0], 0.35);
    for x in [-1.7, 1.7] {
        decor.add(spike([0.0, 2.4, 0.0], [x, 4.4, 0.0], 0.2, BARK));
    }
    Feature { solid: trunk(rng, 0.38, 4.6, BARK), decor }
}

pub fn birch(rng: &mut Rng) -> Feature {
    let tone = GOLD.linear().lerp(LEAF.linear(), between(rng, 0.0, 0.45));
    let crown = Mesh::from_iter([
        foliage(rng, dvec3(1.6, 2.7, 1.6)).moved(DVec3::Y * 5.9),
        foliage(rng, dvec3(1.1, 1.3, 1.1)).moved(dvec3(0.9, 4.3, 0.0)),
        sprays(tone.y, 3, [5.8, 1.25], 0.85),
    ]);
    Feature {
        solid: trunk(rng, 0.22, 4.4, CREAM),
        decor: sunlit(crown, tone, 2.6, 7.5).swaying([3.0, 8.0], 0.5),
    }
}

/// About 1 in radius. It is widest underground, so that nothing can wedge beneath it.
pub fn boulder(rng: &mut Rng) -> Feature {
    let top = between(rng, 0.85, 1.35);
    let rings = [(-0.9, 1.0), (top * 0.35, 0.98), (top * 0.82, 0.62), (top, 0.0)];
    let stone = lump(6, &rings, ROCK).roughened(rng.u64(..), 0.14);
    let tone = ROCK.linear().lerp(SANDSTONE.linear(), between(rng, 0.0, 0.35));
    let stone = stone.scaled(dvec3(1.0, 1.0, between(rng, 0.7, 1.0)));
    let solid = sunlit(stone, tone, -0.6, top).edited(|vertex| {
        let moss =
            ramp(0.6 * top, top, vertex.position.y) * (0.5 + 0.5 * speckle(30, vertex.position));
        vertex.colour = vertex.colour.lerp(GRASS.linear(), moss);
    });
    Feature { solid, ..Feature::default() }
}

/// Too low to hide a crouching figure.
pub fn bush(rng: &mut Rng) -> Feature {
    let tone = MOSS.linear().lerp(if rng.u32(..5) == 0 { HAY } else { LEAF }.linear(), 0.6);
    let fronds = (0..9).map(|index| {
        let (reach, top) = (0.95 - 0.07 * f64::from(index), 0.35 + 0.05 * f64::from(index));
        let [left, right] = [0.17, -0.17].map(|x| [x, top, 0.55 * reach]);
        let frond = sheet(&[[0.0; 3], left, [0.0, top - 0.1, reach], right], LEAF);
        frond.turned(0.0, 137.5 * f64::from(index), 0.0)
    });
    let fern = fronds.collect::<Mesh>().roughened(rng.u64(..), 0.04).swaying([0.0, 0.7], 0.3);
    Feature { decor: sunlit(fern, tone * 1.3, -0.2, 0.5), ..Feature::default() }
}

/// Rushes, some with heads.
pub fn reeds(rng: &mut Rng) -> Mesh {
    let stems = (0..7).map(|index| {
        let out = heading(137.5 * f64::from(index)) * between(rng, 0.1, 0.4);
        let tip = [out.x * 1.6, between(rng, 0.7, 1.3), out.y * 1.6];
        let mut stem = rooted(spike([out.x, -0.2, out.y], tip, 0.04, LEAF));
        if index % 3 == 0 {
            stem.add(bead(tip, [0.04, 0.13, 0.04], WALNUT));
        }
        stem
    });
    stems.collect::<Mesh>().swaying([0.0, 1.3], 0.5)
}

pub fn toadstool() -> Mesh {
    let cap = lathe(5, &[(0.17, 0.15, POPPY), (0.27, 0.0, POPPY)]);
    Mesh::from_iter([rooted(spike([0.0, -0.05, 0.0], [0.0, 0.26, 0.0], 0.06, CREAM)), cap])
}

/// Low enough to walk through unnoticed.
pub fn pebble(rng: &mut Rng, paint: Paint) -> Mesh {
    let stone = lump(4, &[(-0.1, 1.0), (0.45, 0.6)], paint).roughened(rng.u64(..), 0.08);
    rooted(stone.moved(DVec3::Y * -0.1))
}

fn trunk(rng: &mut Rng, radius: f64, height: f64, bark: Paint) -> Mesh {
    let path = [
        ([0.0, -0.9, 0.0], radius * 1.7),
        ([0.0, 0.7, 0.0], radius),
        ([between(rng, -0.15, 0.15), height, 0.0], radius * 0.6),
    ];
    sunlit(tube(5, &path, bark), bark.linear(), -1.5, 1.0)
}

fn foliage(rng: &mut Rng, radii: DVec3) -> Mesh {
    let rings = [(-0.85, 0.0), (-0.55, 0.8), (0.1, 1.05), (0.7, 0.7), (1.0, 0.0)];
    lump(6, &rings, LEAF).roughened(rng.u64(..), 0.11).scaled(radii)
}

/// Drops the faces that lie wholly underground.
fn rooted(mut mesh: Mesh) -> Mesh {
    mesh.triangles.retain(|triangle| triangle.iter().any(|vertex| vertex.position.y > 0.0));
    mesh
}

/// Paints from a cool shade at height `low` to a warm light at `high`.
fn sunlit(mesh: Mesh, tone: DVec3, low: f64, high: f64) -> Mesh {
    let (shade, light) = (tone * dvec3(0.5, 0.55, 0.65), tone * dvec3(1.15, 1.1, 1.0));
    mesh.edited(|vertex| vertex.colour = shade.lerp(light, ramp(low, high, vertex.position.y)))
}
