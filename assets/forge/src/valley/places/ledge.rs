//! A stack of rock with a flat top, which only a flier can reach.

use fastrand::Rng;
use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

use crate::math::{between, heading, ramp, sin, speckle};
use crate::mesh::{Mesh, normal};
use crate::palette::*;
use crate::shapes::{horn, loft, lump};

pub const CENTRE: DVec2 = dvec2(-8.0, 46.0);

/// The height and radius of each bed's foot, and the paint above it. It has a waist, and no step
/// to stand on.
const BEDS: [(f64, f64, Paint); 11] = [
    (-1.0, 5.4, ROCK),
    (1.0, 4.6, ROCK),
    (2.0, 4.4, CLAY),
    (3.1, 4.0, ROCK),
    (4.2, 3.9, SANDSTONE),
    (5.2, 3.6, CLAY),
    (6.3, 3.8, ROCK),
    (7.4, 4.1, CLAY),
    (8.5, 4.9, SANDSTONE),
    (9.6, 5.1, MOSS),
    (10.0, 5.05, GRASS),
];

/// Each bed is a solid of its own, too thin to leave room inside for a navigation mesh.
pub fn build() -> Mesh {
    let rng = &mut Rng::with_seed(4);
    let outline: Vec<_> =
        (0..9).map(|side| heading(40.0 * f64::from(side)) * between(rng, 0.8, 1.1)).collect();
    let rings = BEDS.map(|(y, radius, paint)| {
        ([between(rng, -0.12, 0.12), y, between(rng, -0.12, 0.12)], [radius; 2], paint)
    });
    let beds = rings.windows(2).map(|ends| {
        let tone = between(rng, 0.8, 1.0);
        loft(&outline, ends).edited(|vertex| {
            let at = vertex.position;
            let (crag, dip) = (1.0 + 0.045 * speckle(27, at), 0.04 * at.x * sin(75.0 * at.y));
            let is_between_beds = (1.5..9.0).contains(&at.y);
            vertex.position =
                dvec3(at.x * crag, at.y + if is_between_beds { dip } else { 0.0 }, at.z * crag);
            vertex.colour =
                vertex.colour.lerp(ROCK.linear(), 0.7 * ramp(9.9, 9.0, at.y)) * (0.35 + tone);
        })
    });
    beds.collect()
}

/// Slabs of rock and creepers, which hang on the faces of `stack` and break its outline.
pub fn trimmings(stack: &Mesh) -> Mesh {
    let rng = &mut Rng::with_seed(5);
    let faces = stack.triangles.iter().filter(|face| normal(face).y.abs() < 0.7).step_by(2);
    let pieces = faces.map(|face| {
        let (at, out) = (face.iter().map(|it| it.position).sum::<DVec3>() / 3.0, normal(face));
        if at.y > 9.5 {
            let drop = between(rng, 1.2, 3.5);
            let path = [(-0.1, 0.0), (0.15, -0.5), (0.05, -drop)];
            return horn(&path.map(|(on, up)| (at + out * on + DVec3::Y * up).into()), 0.45, LEAF);
        }
        let slab = lump(5, &[(-0.9, 0.0), (-0.4, 1.0), (0.5, 0.9), (0.8, 0.0)], ROCK);
        let slab =
            slab.roughened(rng.u64(..), 0.15).scaled(dvec3(1.0, between(rng, 0.7, 1.2), 0.4));
        let tone = face[0].colour * between(rng, 0.85, 1.15);
        let slab = slab.edited(|vertex| vertex.colour = tone);
        slab.rotated(DQuat::from_rotation_arc(DVec3::Z, out.with_y(0.0).normalize())).moved(at)
    });
    pieces.collect()
}
