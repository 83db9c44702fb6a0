//! The parts that figures are put together from. Each comes skinned to the rig at rest.

use glam::{DVec3, dvec3};

use super::rig::*;
use crate::math::{heading, ramp};
use crate::mesh::{Mesh, Vertex};
use crate::palette::Paint;
use crate::shapes::{Ring, bead, chamfered, loft, polygon, spike, square};

/// A height, half the width, half the depth and how far forward it is, with the paint above it.
pub type Slice = ([f64; 4], Paint);

/// Fixes parts to one joint.
pub fn on<const N: usize>(joint: usize, parts: [Mesh; N]) -> Mesh {
    bind(Mesh::from_iter(parts), &[joint])
}

/// An eight-sided solid on the centre line.
pub fn stack(slices: &[Slice]) -> Mesh {
    let ring =
        |&([y, x, z, forward], paint): &Slice| -> Ring { ([0.0, y, forward], [x, z], paint) };
    loft(&chamfered(0.55), &slices.iter().map(ring).collect::<Vec<_>>())
}

pub fn trunk(slices: &[Slice]) -> Mesh {
    bind(stack(slices), &[HIPS, SPINE, CHEST])
}

fn limb(heights: [f64; 5], radii: [f64; 4], [upper, lower]: [Paint; 2]) -> Mesh {
    let radii = [0.6 * radii[0], radii[0], radii[1], radii[2], radii[3]];
    let paints = [upper, upper, upper, lower, lower];
    let rings = [0, 1, 2, 3, 4].map(|it| ([0.0, heights[it], 0.0], [radii[it]; 2], paints[it]));
    loft(&polygon(5), &rings)
}

/// From the radii at the shoulder, the elbow, the forearm and the wrist.
pub fn arms(radii: [f64; 4], paints: [Paint; 2]) -> Mesh {
    on_both(limb([1.43 + 0.5 * radii[0], 1.37, 1.14, 1.03, 0.85], radii, paints), ARMS, 0..2)
}

/// From the radii at the thigh, the knee, the calf and the ankle.
pub fn legs(radii: [f64; 4], paints: [Paint; 2]) -> Mesh {
    on_both(limb([0.97, 0.78, 0.51, 0.38, 0.08], radii, paints), LEGS, 0..2)
}

pub fn fists(radius: f64, paint: Paint) -> Mesh {
    let rings = [(0.88, 0.55), (0.8, 1.0), (0.79 - radius, 0.7)];
    let rings =
        rings.map(|(y, share)| ([0.0, y, 0.0], [0.8 * radius * share, radius * share], paint));
    on_both(loft(&square(), &rings), ARMS, 2..3)
}

pub fn claws(length: f64, paint: Paint) -> Mesh {
    let claw =
        |z: f64| spike([0.01, 0.79, z], [-0.2 * length, 0.77 - length, z * 2.2], 0.026, paint);
    on_both([-0.04, 0.0, 0.04].map(claw).into_iter().collect(), ARMS, 2..3)
}

pub fn feet(half_width: f64, paint: Paint) -> Mesh {
    let rings = [(0.0, 0.05, 1.0, 0.135), (0.06, 0.05, 0.9, 0.12), (0.15, 0.0, 0.7, 0.055)];
    let rings = rings.map(|(y, z, x, length)| ([0.0, y, z], [half_width * x, length], paint));
    on_both(loft(&square(), &rings), LEGS, 2..3)
}

/// Something on each shoulder, modelled for the left with the arm on the Y axis.
pub fn shoulders<const N: usize>(parts: [Mesh; N]) -> Mesh {
    on_both(Mesh::from_iter(parts), ARMS, 0..1)
}

/// Puts in a fist something that is modelled upright round the origin, facing +Z.
pub fn gripped<const N: usize>(side: usize, parts: [Mesh; N]) -> Mesh {
    let wrist = JOINTS[ARMS[side][2]].rest.with_x(0.0);
    on_one(Mesh::from_iter(parts).turned(90.0, 0.0, 0.0).moved(wrist + PALM), side, ARMS, 2..3)
}

/// Two slanted, glowing eyes, which only the horde has.
pub fn glare(left: [f64; 3], size: f64, paint: Paint) -> Mesh {
    let eye = bead([0.0; 3], [size, 0.55 * size, 0.6 * size], paint);
    eye.turned(0.0, 15.0, 22.0).moved(left.into()).paired().glowing()
}

/// Hangs from the waist to `hem`, and goes with the thighs. Every other point of the hem is
/// higher by `rags`.
pub fn skirt(radii: [f64; 2], hem: f64, rags: f64, paint: Paint) -> Mesh {
    let point = |step: u32, down: bool| {
        let out = heading(90.0 + 30.0 * f64::from(step)) * radii[usize::from(down)];
        let y = if down { hem + rags * f64::from(step % 2) } else { 1.0 };
        dvec3(out.x, y, 0.85 * out.y)
    };
    cloth(12, point, paint).edited(|vertex| {
        let DVec3 { x, y, .. } = vertex.position;
        let thigh = LEGS[if x > 0.0 { LEFT } else { RIGHT }][0];
        vertex.joints = [HIPS as u8, thigh as u8];
        vertex.blend = 0.6 * ramp(1.0, 0.6, y) * ramp(0.0, 0.05, x.abs());
    })
}

/// Hangs from the neck to `hem`, `back` behind the spine, as a [`skirt`] does from the waist.
pub fn cape(half_widths: [f64; 2], back: f64, hem: f64, rags: f64, paint: Paint) -> Mesh {
    let point = |step: u32, down: bool| {
        let out = heading(195.0 + 25.0 * f64::from(step));
        let y = if down { hem + rags * f64::from(step % 2) } else { 1.5 };
        let depth = if down { back + 0.16 } else { back };
        dvec3(out.x * half_widths[usize::from(down)], y, (0.6 * out.y - 0.4) * depth)
    };
    cloth(6, point, paint).edited(|vertex| {
        vertex.joints = [CHEST as u8, CAPE as u8];
        vertex.blend = ramp(1.5, 1.2, vertex.position.y);
    })
}

/// A strip between an upper and a lower row of points.
fn cloth(panels: u32, point: impl Fn(u32, bool) -> DVec3, paint: Paint) -> Mesh {
    let triangles = (0..panels).flat_map(|step| {
        let corners = [(step, false), (step + 1, false), (step + 1, true), (step, true)];
        let [a, b, c, d] =
            corners.map(|(step, down)| Vertex::new(point(step, down), paint.linear()));
        [[a, b, c], [a, c, d]]
    });
    Mesh { triangles: triangles.collect() }.two_sided()
}
