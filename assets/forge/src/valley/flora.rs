//! Trees, boulders and small plants. Each is modelled at the origin, with roots below it.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use super::Feature;
use crate::math::{between, heading, ramp};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{lump, spike, tube};

pub fn pine(rng: &mut Rng) -> Feature {
    let tone = PINE.linear().lerp(LEAF.linear(), between(rng, 0.0, 0.3));
    let tiers = [(2.4, 2.5, 3.3), (4.2, 2.0, 3.0), (5.9, 1.5, 2.7), (7.5, 0.95, 2.6)];
    let boughs = tiers.map(|(base, radius, height)| {
        let cone = lump(7, &[(base + 0.4, 0.0), (base, radius), (base + height, 0.0)], PINE);
        let cone = cone.roughened(rng.u64(..), 0.16).turned(0.0, between(rng, 0.0, 360.0), 0.0);
        sunlit(cone, tone * (0.85 + 0.05 * base), base - 0.8, base + height * 0.7)
    });
    Feature { solid: trunk(rng, 0.3, 3.4, BARK), decor: boughs.into_iter().collect() }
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
    let mut decor = sunlit(decor, tone, 2.8, 7.0);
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
    ]);
    Feature { solid: trunk(rng, 0.22, 4.4, CREAM), decor: sunlit(crown, tone, 2.6, 7.5) }
}

/// About 1 in radius. It is widest underground, so that nothing can wedge beneath it.
pub fn boulder(rng: &mut Rng) -> Feature {
    let top = between(rng, 0.85, 1.35);
    let rings = [(-0.9, 1.0), (top * 0.35, 0.98), (top * 0.82, 0.62), (top, 0.0)];
    let stone = lump(6, &rings, ROCK).roughened(rng.u64(..), 0.14);
    let tone = ROCK.linear().lerp(SANDSTONE.linear(), between(rng, 0.0, 0.35));
    let stone = stone.scaled(dvec3(1.0, 1.0, between(rng, 0.7, 1.0)));
    Feature { solid: sunlit(stone, tone, -0.6, top), ..Feature::default() }
}

/// Too low to hide a crouching figure.
pub fn bush(rng: &mut Rng) -> Feature {
    let tone = MOSS.linear().lerp(if rng.u32(..5) == 0 { RUST } else { LEAF }.linear(), 0.6);
    let leaves = foliage(rng, dvec3(0.8, 0.55, 0.7)).moved(DVec3::Y * 0.15);
    Feature { decor: sunlit(leaves, tone, -0.4, 0.6), ..Feature::default() }
}

pub fn tuft(rng: &mut Rng, turf: DVec3) -> Feature {
    let blades = [0.0, 120.0, 240.0].map(|bearing| {
        let out = heading(bearing) * between(rng, 0.1, 0.24);
        let tip = [out.x, between(rng, 0.22, 0.45), out.y];
        rooted(spike([out.x * 0.2, -0.05, out.y * 0.2], tip, 0.065, GRASS))
    });
    let tips = turf.lerp(HAY.linear(), 0.4) * 1.35;
    let decor = Mesh::from_iter(blades).edited(|vertex| {
        vertex.colour = turf.lerp(tips, ramp(0.0, 0.3, vertex.position.y));
    });
    Feature { decor, ..Feature::default() }
}

pub fn flower(rng: &mut Rng, petals: Paint) -> Feature {
    let height = between(rng, 0.22, 0.38);
    let bloom = lump(5, &[(height - 0.06, 0.0), (height, 0.085)], petals);
    let stem = rooted(spike([0.0, -0.05, 0.0], [0.0, height, 0.0], 0.022, GRASS));
    let decor = Mesh::from_iter([stem, bloom]).turned(between(rng, 0.0, 20.0), 0.0, 0.0);
    Feature { decor, ..Feature::default() }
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
