//! Closed solids, each made by stretching a skin over a stack of outlines.

use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

use crate::math::heading;
use crate::mesh::{Mesh, Vertex};
use crate::palette::{EMBER, Paint};

/// One cross-section of a loft: its centre, its half width and half depth, and the paint from
/// here to the next ring.
pub type Ring = ([f64; 3], [f64; 2], Paint);

pub fn square() -> Vec<DVec2> {
    vec![dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(-1.0, -1.0), dvec2(1.0, -1.0)]
}

/// A square with `cut` of each half side taken off at the corners.
pub fn chamfered(cut: f64) -> Vec<DVec2> {
    let corner = [dvec2(1.0, 1.0 - cut), dvec2(1.0 - cut, 1.0)];
    let quarters = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    quarters.into_iter().flat_map(|quarter| corner.map(|point| quarter.rotate(point))).collect()
}

/// A regular polygon with a corner at the front.
pub fn polygon(sides: u32) -> Vec<DVec2> {
    (0..sides).map(|side| heading(90.0 + 360.0 * f64::from(side) / f64::from(sides))).collect()
}

/// Runs a convex outline through level rings, listed upward or downward.
pub fn loft(outline: &[DVec2], rings: &[Ring]) -> Mesh {
    stitch(rings.iter().map(|&(centre, [x, z], paint)| {
        let place = |point: &DVec2| DVec3::from(centre) + dvec3(point.x * x, 0.0, point.y * z);
        (outline.iter().map(place).collect(), paint)
    }))
}

/// Like [`loft`], but the rings stand upright along Z and give half width and half height.
pub fn loft_forward(outline: &[DVec2], rings: &[Ring]) -> Mesh {
    stitch(rings.iter().map(|&(centre, [x, y], paint)| {
        let place = |point: &DVec2| DVec3::from(centre) + dvec3(point.x * x, point.y * y, 0.0);
        (outline.iter().map(place).collect(), paint)
    }))
}

/// Like [`loft`], but the last ring joins the first, which leaves a hole through the middle.
pub fn hoop(outline: &[DVec2], rings: &[Ring]) -> Mesh {
    loft(outline, &[rings, &rings[..1]].concat())
}

/// A round solid about Y. Each step is a height, a radius and the paint up to the next step.
pub fn lathe(sides: u32, steps: &[(f64, f64, Paint)]) -> Mesh {
    let ring = |&(y, radius, paint): &(f64, f64, Paint)| ([0.0, y, 0.0], [radius; 2], paint);
    loft(&polygon(sides), &steps.iter().map(ring).collect::<Vec<_>>())
}

/// Like [`lathe`], but about Z.
pub fn pipe(sides: u32, steps: &[(f64, f64, Paint)]) -> Mesh {
    lathe(sides, steps).turned(90.0, 0.0, 0.0)
}

/// A round limb through points, each with its radius.
pub fn tube(sides: u32, path: &[([f64; 3], f64)], paint: Paint) -> Mesh {
    let at = |index: usize| DVec3::from(path[index.min(path.len() - 1)].0);
    let mut frame = DQuat::IDENTITY;
    stitch(path.iter().enumerate().map(|(index, &(_, radius))| {
        let along = (at(index + 1) - at(index.saturating_sub(1))).normalize();
        frame = DQuat::from_rotation_arc(frame * DVec3::Y, along) * frame;
        let place = |point: DVec2| at(index) + frame * dvec3(point.x, 0.0, point.y) * radius;
        (polygon(sides).into_iter().map(place).collect(), paint)
    }))
}

pub fn spike(base: [f64; 3], tip: [f64; 3], radius: f64, paint: Paint) -> Mesh {
    tube(3, &[(base, radius), (tip, 0.0)], paint)
}

pub fn block([x, y, z]: [f64; 3], size: [f64; 3], paint: Paint) -> Mesh {
    let [width, height, depth] = size.map(|side| side / 2.0);
    loft(&square(), &[-height, height].map(|rise| ([x, y + rise, z], [width, depth], paint)))
}

/// A gem-like solid from heights and radii. Each ring is turned half a side from the last.
pub fn lump(sides: u32, rings: &[(f64, f64)], paint: Paint) -> Mesh {
    stitch(rings.iter().zip(0..).map(|(&(y, radius), index)| {
        let twist = heading(180.0 * f64::from(index) / f64::from(sides)) * radius;
        let points = polygon(sides).into_iter().map(|point| twist.rotate(point));
        (points.map(|point| dvec3(point.x, y, point.y)).collect(), paint)
    }))
}

/// A rounded lump with these three radii, in 36 triangles.
pub fn ball(centre: [f64; 3], radii: [f64; 3], paint: Paint) -> Mesh {
    let rings = [(-1.0, 0.0), (-0.62, 0.8), (0.0, 1.05), (0.66, 0.78), (1.0, 0.0)];
    lump(6, &rings, paint).scaled(radii.into()).moved(centre.into())
}

/// Like [`ball`], in 8 triangles.
pub fn bead(centre: [f64; 3], radii: [f64; 3], paint: Paint) -> Mesh {
    let steps = [(-1.0, 0.0, paint), (0.0, 1.0, paint), (1.0, 0.0, paint)];
    lathe(4, &steps).scaled(radii.into()).moved(centre.into())
}

/// A [`block`] with every edge cut back by `bevel`.
pub fn bevelled([x, y, z]: [f64; 3], size: [f64; 3], bevel: f64, paint: Paint) -> Mesh {
    let [width, height, depth] = size.map(|side| side / 2.0);
    let rings = [(-height, bevel), (bevel - height, 0.0), (height - bevel, 0.0), (height, bevel)];
    stitch(rings.into_iter().map(|(rise, inset)| {
        let half = dvec2(width, depth) - inset;
        let place = |point: DVec2| {
            let cut = point.map(|it| if it.abs() < 1.0 { bevel } else { 0.0 });
            let point = point.signum() * (half - cut).max(half * 0.1);
            dvec3(x + point.x, y + rise, z + point.y)
        };
        (chamfered(0.5).into_iter().map(place).collect(), paint)
    }))
}

/// Tapers from `radius` at the first point to nothing at the last.
pub fn horn(path: &[[f64; 3]], radius: f64, paint: Paint) -> Mesh {
    let left = |index: usize| 1.0 - index as f64 / (path.len() - 1) as f64;
    let steps = path.iter().enumerate().map(|(index, &at)| (at, radius * left(index).sqrt()));
    tube(4, &steps.collect::<Vec<_>>(), paint)
}

/// A round bar between two points.
pub fn rod(from: [f64; 3], to: [f64; 3], radius: f64, paint: Paint) -> Mesh {
    tube(4, &[(from, radius), (to, radius)], paint)
}

/// Cloth, a leaf or a wing: a fan about the first point, with two sides and no thickness.
pub fn sheet(points: &[[f64; 3]], paint: Paint) -> Mesh {
    Mesh::fan(points, paint.linear()).two_sided()
}

/// One of the horde's four glowing letters, 1 high, in the plane of X and Y.
pub fn rune(index: usize) -> Mesh {
    /// The X and Y of each stroke's two ends.
    const STROKES: [[[f64; 4]; 3]; 4] = [
        [[-0.3, 0.4, 0.3, 0.4], [-0.3, 0.4, 0.0, -0.2], [0.3, 0.15, 0.0, -0.5]],
        [[-0.25, -0.5, -0.25, 0.2], [-0.25, 0.2, 0.25, 0.5], [0.15, 0.1, 0.15, -0.3]],
        [[-0.3, 0.45, 0.3, 0.3], [-0.2, 0.05, 0.2, -0.05], [0.0, -0.2, 0.0, -0.5]],
        [[-0.3, -0.45, 0.3, -0.45], [0.3, -0.45, 0.1, 0.5], [-0.25, 0.25, -0.1, -0.15]],
    ];
    let strokes = STROKES[index % STROKES.len()].map(|[x, y, to_x, to_y]| {
        tube(4, &[([x, y, 0.0], 0.06), ([to_x, to_y, 0.0], 0.06)], EMBER)
    });
    Mesh::from_iter(strokes).glowing()
}

/// Joins loops of equally many points, caps the ends unless they meet, and faces the result outward.
fn stitch(loops: impl Iterator<Item = (Vec<DVec3>, Paint)>) -> Mesh {
    let loops: Vec<_> = loops.collect();
    let mut mesh = Mesh::default();
    let mut volume = 0.0;
    let mut face = |[a, b, c]: [DVec3; 3], paint: Paint| {
        // A ring without width leaves triangles without area.
        if (b - a).cross(c - a).length() > 1e-9 {
            volume += a.dot(b.cross(c));
            mesh.triangles.push([a, b, c].map(|corner| Vertex::new(corner, paint.linear())));
        }
    };
    for ((near, paint), (far, _)) in loops.iter().zip(&loops[1..]) {
        for side in 0..near.len() {
            let next = (side + 1) % near.len();
            face([near[side], near[next], far[side]], *paint);
            face([near[next], far[next], far[side]], *paint);
        }
    }
    let ((first, first_paint), (last, last_paint)) = (&loops[0], &loops[loops.len() - 1]);
    if first != last {
        for side in 1..first.len() - 1 {
            face([first[0], first[side + 1], first[side]], *first_paint);
            face([last[0], last[side], last[side + 1]], *last_paint);
        }
    }
    if volume < 0.0 { mesh.inside_out() } else { mesh }
}
