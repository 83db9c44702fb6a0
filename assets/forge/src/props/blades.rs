//! The horde's weapons. Each is held like the sword: it runs along +Y to 1.0, and its edge is
//! toward +Z.

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{Ring, bead, horn, lathe, loft, loft_forward, polygon, rod, spike, square};

fn haft(from: f64, to: f64) -> Mesh {
    rod([0.0, from, 0.0], [0.0, to, 0.0], 0.028, BARK)
}

/// Each step is a height, how far forward the middle is, and half the breadth.
fn blade(steps: &[[f64; 3]], paint: Paint) -> Mesh {
    let ring = |&[y, z, half]: &[f64; 3]| -> Ring { ([0.0, y, z], [half.min(0.022), half], paint) };
    loft(&polygon(4), &steps.iter().map(ring).collect::<Vec<_>>())
}

pub fn axe() -> Mesh {
    let bit = loft_forward(
        &square(),
        &[
            ([0.0, 0.78, 0.0], [0.03, 0.06], BASALT),
            ([0.0, 0.78, 0.1], [0.02, 0.08], IRON),
            ([0.0, 0.77, 0.2], [0.012, 0.23], STEEL),
            ([0.0, 0.77, 0.29], [0.002, 0.14], STEEL),
        ],
    );
    let point = spike([0.0, 0.84, 0.0], [0.0, 1.0, 0.0], 0.04, IRON);
    // Seen from the front an axe is a line, so its head is twisted a little.
    let head = Mesh::from_iter([bit.clone().turned(0.0, 180.0, 0.0), bit]).turned(0.0, 25.0, 0.0);
    Mesh::from_iter([haft(-0.25, 0.86), head, point])
}

pub fn glaive() -> Mesh {
    let steps = [[0.5, 0.0, 0.03], [0.6, 0.03, 0.085], [0.84, 0.02, 0.1], [1.0, -0.07, 0.0]];
    let hook = spike([0.0, 0.58, 0.0], [0.0, 0.68, -0.19], 0.03, IRON);
    let tassel = lathe(4, &[(0.36, 0.065, POPPY), (0.52, 0.03, POPPY)]);
    Mesh::from_iter([haft(-0.5, 0.52), blade(&steps, STEEL), hook, tassel])
}

pub fn greatsword() -> Mesh {
    let steps = [[0.12, 0.0, 0.07], [0.3, 0.0, 0.05], [0.82, 0.0, 0.1], [1.0, 0.0, 0.0]];
    let vein = bead([0.0, 0.55, 0.0], [0.032, 0.38, 0.045], FLAME).glowing();
    let quillon = horn(&[[0.0, 0.1, 0.0], [0.0, 0.1, 0.13], [0.0, 0.24, 0.19]], 0.035, GOLD);
    let guard = Mesh::from_iter([quillon.clone().turned(0.0, 180.0, 0.0), quillon]);
    let pommel = bead([0.0, -0.17, 0.0], [0.045; 3], GOLD);
    Mesh::from_iter([haft(-0.15, 0.12), blade(&steps, BASALT), vein, guard, pommel])
}

pub fn maul() -> Mesh {
    let steps = [
        (-0.18, 0.04, LEATHER),
        (0.2, 0.04, BARK),
        (0.6, 0.1, IRON),
        (0.67, 0.125, WALNUT),
        (0.92, 0.145, WALNUT),
        (1.0, 0.07, CLAY),
    ];
    let studs = (0..8).map(|stud| {
        let y = 0.72 + 0.14 * f64::from(stud % 2);
        let twist = 45.0 * f64::from(stud);
        spike([0.0, y, 0.1], [0.0, y + 0.02, 0.25], 0.04, STEEL).turned(0.0, twist, 0.0)
    });
    studs.chain([lathe(6, &steps)]).collect()
}
