//! The crypt's idol: a carved stone post in a cage of ribs, under a horned skull.

use glam::{DVec3, dvec3};

use super::{BASE, BODY, Habit, Structure, falls};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, chamfered, lathe, loft, lump, rune, spike, tube};

pub fn totem() -> Structure {
    let mut totem = Structure::new("totem", 4.0);
    let steps = [(-0.4, 0.66, BASALT), (0.15, 0.6, IRON), (0.3, 0.46, IRON)];
    totem.fix(BASE, lathe(7, &steps));
    let marks = (0..4).map(|side| {
        let mark = rune(side).scaled(DVec3::splat(0.42)).moved(dvec3(0.0, 0.66, 0.34));
        mark.turned(0.0, 90.0 * side as f64, 0.0)
    });
    totem.fix(BODY, post(&[(0.25, 0.34, ROCK), (0.98, 0.34, IRON), (1.08, 0.26, IRON)]));
    let sink = falls(0.1, [0.0, -0.6, 0.0], [0.0; 3]);
    totem.hang("runes", BODY, DVec3::Y * 0.66, marks.collect(), sink);

    let mut trunk = post(&[(1.08, 0.27, BASALT), (1.85, 0.24, POPPY), (2.05, 0.3, POPPY)]);
    for (y, out) in [(1.3, 0.38), (1.5, 0.46), (1.7, 0.5)] {
        let rib = [
            ([0.1, y + 0.08, -0.26], 0.05),
            ([out, y + 0.04, -0.05], 0.055),
            ([out - 0.08, y - 0.03, 0.28], 0.045),
            ([0.05, y - 0.1, 0.4], 0.0),
        ];
        trunk.add(tube(4, &rib, HIDE).paired());
    }
    trunk.add(block([0.0, 1.95, 0.0], [1.2, 0.09, 0.09], BARK));
    let fall = falls(0.3, [0.75, 0.3, -0.4], [-85.0, 0.0, -70.0]);
    let trunk = totem.hang("trunk", BODY, DVec3::Y * 1.55, trunk, fall);
    for x in [-0.56, 0.56] {
        let cord = block([x, 1.75, 0.0], [0.02, 0.4, 0.02], LEATHER);
        let tooth = lump(4, &[(1.2, 0.0), (1.5, 0.06), (1.58, 0.0)], CREAM).moved(DVec3::X * x);
        let (charm, sway) = (Mesh::from_iter([cord, tooth]), dvec3(25.0 * x, 0.0, 6.0));
        totem.hang("charm", trunk, dvec3(x, 1.95, 0.0), charm, Habit::Sways(sway));
    }
    let fall = falls(0.15, [-0.5, 0.2, 0.85], [95.0, 0.0, 0.0]);
    totem.hang("skull", BODY, DVec3::Y * 2.4, skull(), fall);
    totem
}

fn post(steps: &[(f64, f64, Paint)]) -> Mesh {
    let ring = |&(y, half, paint): &(f64, f64, Paint)| ([0.0, y, 0.0], [half; 2], paint);
    loft(&chamfered(0.35), &steps.iter().map(ring).collect::<Vec<_>>())
}

fn skull() -> Mesh {
    let bone = post(&[(2.05, 0.2, HIDE), (2.28, 0.34, HIDE), (2.6, 0.35, HIDE), (2.76, 0.2, HIDE)]);
    let horn = [([0.26, 2.58, 0.0], 0.12), ([0.56, 2.68, 0.0], 0.09), ([0.5, 3.08, 0.1], 0.0)];
    let slanted = |part: Mesh| part.turned(0.0, 0.0, 18.0).moved(dvec3(0.135, 2.46, 0.34));
    let face = Mesh::from_iter([
        slanted(block([0.0; 3], [0.22, 0.19, 0.04], SOOT)),
        slanted(block([0.0; 3], [0.15, 0.1, 0.08], EMBER).glowing()),
        spike([0.13, 2.24, 0.3], [0.12, 1.95, 0.34], 0.055, CREAM),
        spike([0.04, 2.22, 0.3], [0.04, 2.06, 0.33], 0.04, CREAM),
    ]);
    // It has a second face behind, to be found in the dark from either side.
    let sides = Mesh::from_iter([face.clone().turned(0.0, 180.0, 0.0), face, tube(5, &horn, HORN)]);
    Mesh::from_iter([bone, sides.paired()])
}
