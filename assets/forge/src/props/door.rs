//! The vault's door: 3 wide, 3 high and 0.3 thick, and the same on both faces.

use glam::dvec3;

use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, pipe};

pub fn mesh() -> Mesh {
    let planks = (0..6).map(|index| {
        let (x, thickness) = (0.5 * f64::from(index) - 1.25, [0.18, 0.15][index as usize % 2]);
        let plank = block([x, 1.5, 0.0], [0.5, 3.0, thickness], WALNUT);
        let tone = WALNUT.linear().lerp(BARK.linear(), [0.5, 1.0, 0.3, 0.8][index as usize % 4]);
        plank.edited(|vertex| vertex.colour = tone)
    });
    let straps = [0.45, 2.55].map(|y| block([0.0, y, 0.0], [2.96, 0.26, 0.22], IRON));
    let rail = block([0.0, 1.5, 0.0], [2.96, 0.16, 0.21], IRON);
    planks.chain(straps).chain([rail, fittings(), fittings().turned(0.0, 180.0, 0.0)]).collect()
}

/// The studs and the lock on the face toward +Z.
fn fittings() -> Mesh {
    let stud = pipe(4, &[(0.1, 0.08, STEEL), (0.15, 0.0, STEEL)]);
    let lock = Mesh::from_iter([
        pipe(8, &[(0.07, 0.46, BRASS), (0.12, 0.44, BRASS), (0.135, 0.38, RUST)]),
        pipe(6, &[(0.13, 0.1, SOOT), (0.15, 0.1, SOOT)]).moved(dvec3(0.0, 0.08, 0.0)),
        block([0.0, -0.08, 0.138], [0.08, 0.24, 0.016], SOOT),
    ]);
    let columns = [-1.25, -0.75, -0.25, 0.25, 0.75, 1.25];
    let places = columns.into_iter().flat_map(|x| [0.45, 2.55].map(|y| dvec3(x, y, 0.0)));
    let studs = places.map(|place| stud.clone().moved(place));
    studs.chain([lock.moved(dvec3(0.0, 1.5, 0.0))]).collect()
}
