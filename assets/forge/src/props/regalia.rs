//! What marks out the horde's rarer fiends.

use glam::{DVec3, dvec3};

use crate::math::heading;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, loft, lump, pipe, polygon, spike, square, tube};

/// For the head: a black cap in a ring of tall gold points, with great horns and a burning stone.
pub fn warlord_crown() -> Mesh {
    let cap = loft(
        &chamfered(0.5),
        &[
            ([0.0, 0.03, 0.005], [0.155, 0.175], GOLD),
            ([0.0, 0.1, 0.005], [0.165, 0.185], SOOT),
            ([0.0, 0.101, 0.005], [0.14, 0.16], SOOT),
            ([0.0, 0.19, 0.0], [0.07, 0.08], SOOT),
        ],
    );
    let points = (0..7).map(|index| {
        let out = heading(90.0 + 360.0 * f64::from(index) / 7.0);
        let tip = [out.x * 0.2, 0.31 + 0.08 * out.y, out.y * 0.22];
        spike([out.x * 0.14, 0.09, out.y * 0.16], tip, 0.05, GOLD)
    });
    let horn = [
        ([0.13, 0.08, -0.04], 0.06),
        ([0.3, 0.14, -0.07], 0.055),
        ([0.38, 0.3, -0.02], 0.035),
        ([0.31, 0.48, 0.07], 0.0),
    ];
    let cheek = block([0.14, -0.03, 0.06], [0.02, 0.15, 0.09], SOOT);
    let side = Mesh::from_iter([tube(5, &horn, SOOT), cheek]).paired();
    let stone = pipe(4, &[(0.18, 0.05, POPPY), (0.23, 0.0, POPPY)]).moved(DVec3::Y * 0.085);
    points.chain([cap, side, stone.glowing()]).collect()
}

/// For the head: a long painted mask with green eyes, under a fan of feathers.
pub fn shaman_mask() -> Mesh {
    let hood = [([0.0, -0.1, -0.03], [0.14, 0.14], PINE), ([0.0, 0.15, -0.01], [0.11, 0.14], PINE)];
    let board = loft(
        &polygon(4),
        &[
            ([0.0, -0.3, 0.19], [0.02, 0.02], WALNUT),
            ([0.0, -0.14, 0.17], [0.11, 0.05], POPPY),
            ([0.0, -0.08, 0.17], [0.135, 0.05], CREAM),
            ([0.0, 0.1, 0.16], [0.16, 0.06], WALNUT),
            ([0.0, 0.22, 0.13], [0.09, 0.04], WALNUT),
        ],
    );
    let eye = Mesh::from_iter([
        pipe(4, &[(0.0, 0.06, SOOT), (0.012, 0.0, SOOT)]),
        pipe(4, &[(0.0, 0.04, LEAF), (0.035, 0.0, LEAF)]).glowing(),
    ]);
    let eyes = eye.turned(0.0, 20.0, 0.0).moved(dvec3(0.07, 0.02, 0.202)).paired();
    let fan = [(-60.0, PINE), (-30.0, LEAF), (0.0, CREAM), (30.0, LEAF), (60.0, PINE)];
    let feathers = fan.map(|(roll, paint): (f64, _)| {
        let rings = [
            ([0.0, 0.1, 0.08], [0.02, 0.02], paint),
            ([0.0, 0.34, 0.04], [0.06, 0.02], paint),
            ([0.0, 0.55 - roll.abs() / 600.0, -0.03], [0.0, 0.0], paint),
        ];
        loft(&polygon(3), &rings).turned(0.0, 0.0, roll)
    });
    feathers.into_iter().chain([loft(&square(), &hood), board, eyes]).collect()
}

/// Modelled in place on the back of a resting fiend. They bulge past its shoulders, as a warning
/// to whoever it runs at.
pub fn bloater_sacs() -> Mesh {
    let sacs = [
        (dvec3(0.17, 1.5, -0.28), 0.24, RUST),
        (dvec3(-0.2, 1.42, -0.27), 0.21, RUST),
        (dvec3(0.02, 1.16, -0.28), 0.2, RUST),
        (dvec3(-0.08, 1.68, -0.26), 0.13, GOLD),
        (dvec3(0.25, 1.2, -0.17), 0.12, GOLD),
    ];
    let rings = [(-1.0, 0.0), (-0.55, 0.85), (0.2, 1.0), (0.75, 0.6), (1.0, 0.0)];
    let sacs = sacs.map(|(centre, radius, paint)| {
        lump(5, &rings, paint).scaled(DVec3::splat(radius)).moved(centre).glowing()
    });
    let growth = [(1.0, 0.1), (1.3, 0.26), (1.6, 0.14)];
    let growth = growth.map(|(y, half)| ([0.0, y, -0.17], [half, 0.1], HORN));
    sacs.into_iter().chain([loft(&polygon(5), &growth)]).collect()
}
