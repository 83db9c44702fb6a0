//! The shapes of the clouds: heaps of faceted puffs with flat bottoms.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;

const CLOUDS: usize = 30;
/// How high their bottoms are, and how far off the nearest and the furthest are, as shares of the
/// dome's radius.
const BASE: f32 = 0.2;
const SPREAD: (f32, f32) = (0.16, 0.86);

/// All of them, inside a dome of radius 1. A corner's red is how far up its cloud it is.
pub fn mesh() -> Mesh {
    let puff = Sphere::new(1.0).mesh().ico(1).expect("it has few triangles");
    let puff: Vec<_> =
        puff.triangles().expect("it is indexed").flat_map(|it| it.vertices).collect();
    let (mut corners, mut colours, mut random) = (Vec::new(), Vec::new(), Rng::with_seed(5));
    for cloud in 0..CLOUDS {
        let out = SPREAD.0.lerp(SPREAD.1, (cloud as f32 / CLOUDS as f32).sqrt());
        // The golden angle keeps them apart.
        let bearing = Quat::from_rotation_y(cloud as f32 * 0.382 * TAU);
        let size = 0.016 + 0.022 * random.f32();
        let base = vec3(0.0, BASE * (0.85 + 0.4 * random.f32()), out);
        for along in [-2.1f32, -1.3, -0.5, 0.2, 1.0, 1.9] {
            let bulk = (1.25 - 0.33 * along.abs()) * (0.7 + 0.55 * random.f32());
            let centre = vec3(along, 0.2 * bulk, 1.4 * (random.f32() - 0.5));
            let turn = Quat::from_rotation_z(random.f32() * TAU);
            for corner in &puff {
                let corner = centre + turn * *corner * bulk * vec3(1.1, 0.8, 1.0);
                let corner = corner.with_y(corner.y.max(0.1 * corner.y));
                corners.push(bearing * (base + corner * size));
                colours.push(Vec4::splat(corner.y));
            }
        }
    }
    super::coloured(corners, colours).with_computed_flat_normals()
}
