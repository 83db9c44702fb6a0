//! What camps and courts are furnished with. Each piece stands on y = 0 and faces +Z.

use fastrand::Rng;
use glam::{DVec3, dvec3};

use crate::math::{between, heading, ramp};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, lathe, loft, lump, pipe, square, tube};

/// Hides whoever crouches, and can be fired over.
pub const COVER: f64 = 1.4;

/// Gives timber a tone of its own, darker toward the ground.
pub fn seasoned(rng: &mut Rng, timber: Mesh) -> Mesh {
    let tone = between(rng, 0.7, 1.2);
    timber.edited(|vertex| vertex.colour *= tone * (0.6 + 0.4 * ramp(-0.3, 1.5, vertex.position.y)))
}

pub fn chest(rng: &mut Rng) -> Mesh {
    let post = block([0.62, COVER / 2.0 - 0.1, 0.62], [0.18, COVER + 0.2, 0.18], BARK).paired();
    let bands = [(0.0, 0.36), (COVER - 0.1, 0.16)]
        .map(|(y, height)| block([0.0, y, 0.0], [1.37, height, 1.37], BARK));
    let boards = block([0.0, COVER / 2.0 - 0.1, 0.0], [1.3, COVER + 0.18, 1.3], CLAY);
    let frame = [post.clone().turned(0.0, 180.0, 0.0), post, boards];
    seasoned(rng, frame.into_iter().chain(bands).collect())
}

pub fn barrel(rng: &mut Rng) -> Mesh {
    let steps = [(-0.2, 0.42, WALNUT), (0.6, 0.56, IRON), (0.75, 0.56, WALNUT), (1.3, 0.44, CLAY)];
    seasoned(rng, lathe(8, &steps))
}

/// Planks between two posts, 4 m long.
pub fn barricade(rng: &mut Rng) -> Mesh {
    let mut fence = block([1.6, 0.6, 0.0], [0.3, 1.8, 0.56], BARK).paired();
    for [base, top] in [[-0.2, 0.5], [0.5, 0.95], [0.95, COVER]] {
        let size = [between(rng, 3.9, 4.2), top - base, between(rng, 0.3, 0.4)];
        fence.add(seasoned(rng, block([0.0, (base + top) / 2.0, 0.0], size, WALNUT)));
    }
    fence
}

/// A roof with its ridge along Z. At over 45 degrees nobody walks on it.
pub fn gable([half_width, half_length]: [f64; 2], [base, top]: [f64; 2], paint: Paint) -> Mesh {
    let rings = [(base, half_width), (top, 0.0)];
    let roof = loft(&square(), &rings.map(|(y, x)| ([0.0, y, 0.0], [x, half_length], paint)));
    roof.edited(|vertex| vertex.colour *= 0.65 + 0.35 * ramp(base, top, vertex.position.y))
}

pub fn flame(size: f64) -> Mesh {
    let tongues = [0.0, 120.0, 240.0].map(|bearing| {
        let out = heading(bearing) * 0.4;
        let tongue = lump(4, &[(0.0, 0.2), (0.3, 0.36), (0.95 + bearing / 800.0, 0.0)], FLAME);
        tongue.moved(dvec3(out.x, 0.0, out.y))
    });
    let heart = lump(5, &[(0.0, 0.3), (0.5, 0.45), (1.7, 0.0)], EMBER);
    let fire: Mesh = tongues.into_iter().chain([heart]).collect();
    fire.swaying([-0.2, 1.7], size.min(1.0)).scaled(DVec3::splat(size)).glowing()
}

/// An iron basket with a fire in it, whose foot is at y = 0.
pub fn cresset(size: f64) -> Mesh {
    let basket = lathe(5, &[(0.0, 0.15, SOOT), (0.7, 0.75, IRON), (0.9, 0.8, SOOT)]);
    Mesh::from_iter([basket.scaled(DVec3::splat(size)), flame(size).moved(DVec3::Y * 0.85 * size)])
}

/// A fire on a pole too thin to stop anyone.
pub fn torch() -> Mesh {
    let pole = tube(4, &[([0.0, -0.4, 0.0], 0.07), ([0.0, 2.5, 0.0], 0.045)], BARK);
    Mesh::from_iter([pole, cresset(0.3).moved(DVec3::Y * 2.45)])
}

/// An iron bowl on a stem, 1.6 m high, and its fire.
pub fn brazier() -> (Mesh, Mesh) {
    let steps = [(-0.2, 0.5, SOOT), (0.3, 0.18, IRON), (1.1, 0.18, IRON), (1.6, 0.65, SOOT)];
    (lathe(6, &steps), flame(0.65).moved(DVec3::Y * 1.6))
}

/// A cloth that hangs from y = 0.
pub fn hanging(length: f64, paint: Paint, badge: Paint) -> Mesh {
    let rings = [(-length, 0.0), (0.6 - length, 0.55), (0.0, 0.55)];
    let cloth = loft(&square(), &rings.map(|(y, x)| ([0.0, y, 0.0], [x, 0.03], paint)));
    let badge = pipe(4, &[(-0.06, 0.3, badge), (0.06, 0.3, badge)]).scaled(dvec3(1.0, 1.5, 1.0));
    let rod = block([0.0; 3], [1.4, 0.12, 0.12], BARK);
    Mesh::from_iter([cloth, rod, badge.moved(DVec3::Y * -0.42 * length)])
}

/// A pole, and the banner on it.
pub fn standard(height: f64, paint: Paint, badge: Paint) -> (Mesh, Mesh) {
    let path =
        [([0.0, -0.3, 0.0], 0.13), ([0.0, height, 0.0], 0.09), ([0.0, height + 0.5, 0.0], 0.0)];
    (
        tube(4, &path, BARK),
        hanging(2.2, paint, badge).swaying([-1.3, -2.2], 0.6).moved(dvec3(0.0, height - 0.2, 0.16)),
    )
}
