//! The horde's dead: a skeleton, two robed casters and a black knight.

use super::Figure;
use crate::figures::anatomy::*;
use crate::figures::deaths::Death;
use crate::figures::manner::{Carry, Manner, WindUp};
use crate::figures::rig::*;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

fn skull(eyes: Paint) -> Mesh {
    Mesh::from_iter([
        stack(&[
            ([1.55, 0.075, 0.08, 0.06], HIDE),
            ([1.6, 0.125, 0.125, 0.03], HIDE),
            ([1.7, 0.125, 0.135, 0.02], HIDE),
            ([1.76, 0.07, 0.08, 0.01], HIDE),
        ]),
        bead([0.056, 1.632, 0.152], [0.054, 0.05, 0.016], SOOT).paired(),
        glare([0.056, 1.632, 0.162], 0.032, eyes),
        block([0.0, 1.53, 0.08], [0.1, 0.05, 0.1], SOOT),
        block([0.0, 1.495, 0.085], [0.13, 0.035, 0.13], HIDE),
        spike([0.028, 1.565, 0.135], [0.028, 1.51, 0.14], 0.02, CREAM).paired(),
    ])
}

/// Bare bones, and a round shield.
pub fn swordsman() -> Figure {
    let ribs = [[1.2, 0.13], [1.28, 0.17], [1.36, 0.19]].map(|[y, x]| {
        let rings = [y, y + 0.045].map(|y| ([0.0, y, 0.01], [x, 0.75 * x], HIDE));
        loft(&polygon(6), &rings)
    });
    let bone = |top: f64, foot: f64| {
        let path = [(top, 0.056), (top - 0.08, 0.028), (foot + 0.02, 0.034)];
        tube(4, &path.map(|(y, radius)| ([0.0, y, 0.0], radius)), HIDE)
    };
    let boards = [
        (0.05, 0.27, IRON),
        (0.08, 0.27, IRON),
        (0.085, 0.23, BLOOD),
        (0.11, 0.07, IRON),
        (0.18, 0.0, IRON),
    ];
    let mesh = Mesh::from_iter([
        on(HEAD, [skull(FLAME)]),
        bind(
            tube(4, &[0.95, 1.12, 1.55].map(|y| ([0.0, y, -0.03], 0.036)), HIDE),
            &[HIPS, SPINE, CHEST],
        ),
        on(CHEST, ribs),
        on(
            CHEST,
            [
                rod([-0.26, 1.44, 0.0], [0.26, 1.44, 0.0], 0.035, HIDE),
                bead([0.0, 1.31, 0.0], [0.14, 0.17, 0.1], SOOT),
            ],
        ),
        on(HIPS, [block([0.0, 0.98, 0.0], [0.27, 0.07, 0.19], LEATHER)]),
        skirt([0.13, 0.2], 0.62, 0.18, BLOOD),
        on_both(bone(1.46, 1.13), ARMS, 0..1),
        on_both(bone(1.16, 0.83), ARMS, 1..2),
        on_both(bone(0.92, 0.5), LEGS, 0..1),
        on_both(bone(0.54, 0.08), LEGS, 1..2),
        fists(0.045, HIDE),
        feet(0.045, HIDE),
        gripped(LEFT, [pipe(8, &boards)]),
    ]);
    let manner = Manner {
        stoop: 6.0,
        squat: 0.03,
        waddle: 4.0,
        loll: -10.0,
        hands: [Carry::GUARD, None],
        death: Death::Flung,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// A cone of rags under a tall, crooked hat, with fire in its hand.
pub fn slinger() -> Figure {
    let crown = [
        ([0.0, 1.7, 0.02], 0.16),
        ([0.0, 1.92, -0.01], 0.095),
        ([0.04, 2.1, -0.06], 0.05),
        ([0.22, 2.17, -0.14], 0.0),
    ];
    let head = on(
        HEAD,
        [
            ball([0.0, 1.6, 0.03], [0.13, 0.14, 0.13], SOOT),
            glare([0.055, 1.615, 0.15], 0.045, EMBER),
            lathe(7, &[(1.68, 0.36, PLUM), (1.73, 0.16, GOLD), (1.79, 0.145, GOLD)]),
            tube(6, &crown, PLUM),
        ],
    );
    let fire = lump(5, &[(-0.08, 0.0), (0.02, 0.1), (0.12, 0.08), (0.3, 0.0)], FLAME);
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.95, 0.15, 0.125, 0.0], GOLD),
            ([1.02, 0.14, 0.115, 0.0], PLUM),
            ([1.3, 0.18, 0.14, 0.0], PLUM),
            ([1.45, 0.2, 0.13, 0.0], PLUM),
        ]),
        on(
            CHEST,
            [lump(7, &[(1.3, 0.32), (1.47, 0.24), (1.55, 0.1)], SLATE)
                .scaled([1.1, 1.0, 0.75].into())],
        ),
        skirt([0.15, 0.37], 0.14, 0.2, PLUM),
        arms([0.06, 0.06, 0.08, 0.125], [PLUM, PLUM]),
        fists(0.04, HIDE),
        claws(0.1, HIDE),
        gripped(LEFT, [fire.moved([0.0, 0.1, 0.04].into()).glowing()]),
        legs([0.05, 0.035, 0.04, 0.03], [SOOT, SOOT]),
        feet(0.04, SOOT),
    ]);
    let manner = Manner {
        stoop: 14.0,
        squat: 0.04,
        loll: 6.0,
        hands: [Carry::UPRIGHT, None],
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// Antlers, a ruff of feathers and a staff with a green light.
pub fn shaman() -> Figure {
    let antler = Mesh::from_iter([
        horn(
            &[[0.07, 1.73, 0.0], [0.26, 1.84, -0.03], [0.42, 2.02, -0.04], [0.42, 2.26, 0.0]],
            0.04,
            CREAM,
        ),
        spike([0.2, 1.8, -0.02], [0.16, 2.08, 0.04], 0.03, CREAM),
        spike([0.32, 1.9, -0.03], [0.58, 1.94, 0.02], 0.03, CREAM),
        spike([0.41, 2.02, -0.04], [0.28, 2.2, -0.02], 0.025, CREAM),
    ]);
    let muzzle = tube(4, &[([0.0, 1.58, 0.1], 0.07), ([0.0, 1.47, 0.3], 0.035)], HIDE);
    let ruff = (0..9).map(|feather| {
        let paint = [SOOT, BLOOD][feather % 2];
        let plume = bead([0.0, 0.0, 0.25], [0.09, 0.03, 0.22], paint).turned(22.0, 0.0, 0.0);
        plume.turned(0.0, 40.0 * feather as f64 + 20.0, 0.0).moved([0.0, 1.55, -0.02].into())
    });
    let prong = horn(&[[0.0, 0.72, 0.0], [0.15, 0.88, 0.0], [0.07, 1.12, 0.0]], 0.03, BARK);
    let mesh = Mesh::from_iter([
        on(HEAD, [skull(VENOM), muzzle, antler.paired()]),
        trunk(&[
            ([0.95, 0.17, 0.14, 0.0], HIDE),
            ([1.02, 0.16, 0.13, 0.0], HORN),
            ([1.3, 0.2, 0.16, -0.01], HORN),
            ([1.5, 0.17, 0.14, -0.02], HORN),
        ]),
        on(CHEST, [ruff.collect()]),
        skirt([0.17, 0.3], 0.2, 0.12, HORN),
        skirt([0.19, 0.3], 0.52, 0.2, BILE),
        arms([0.05, 0.035, 0.04, 0.03], [HORN, HIDE]),
        fists(0.045, HIDE),
        gripped(
            RIGHT,
            [
                rod([0.0, -0.8, 0.0], [0.0, 0.75, 0.0], 0.025, BARK),
                prong.paired(),
                ball([0.0, 0.92, 0.0], [0.1; 3], VENOM).glowing(),
            ],
        ),
        legs([0.05, 0.035, 0.04, 0.03], [HORN, HIDE]),
        feet(0.04, HIDE),
    ]);
    let manner = Manner {
        stoop: 18.0,
        squat: 0.04,
        waddle: 3.0,
        hands: [None, Carry::UPRIGHT],
        wind_up: WindUp::Wide,
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// Black plate, a bull's horns and a torn red cloak.
pub fn reaver() -> Figure {
    let head = on(
        HEAD,
        [
            stack(&[
                ([1.48, 0.1, 0.12, 0.04], IRON),
                ([1.62, 0.125, 0.14, 0.02], SOOT),
                ([1.67, 0.125, 0.14, 0.02], IRON),
                ([1.8, 0.1, 0.11, 0.01], IRON),
            ]),
            glare([0.052, 1.645, 0.158], 0.045, FLAME),
            spike([0.0, 1.72, 0.14], [0.0, 1.46, 0.2], 0.03, STEEL),
            horn(
                &[[0.1, 1.72, 0.0], [0.3, 1.7, 0.02], [0.43, 1.82, 0.06], [0.4, 2.04, 0.12]],
                0.065,
                HIDE,
            )
            .paired(),
        ],
    );
    let plate = [
        ([0.05, 1.32, 0.0], [0.15, 0.15], STEEL),
        ([0.05, 1.35, 0.0], [0.15, 0.15], BASALT),
        ([0.03, 1.48, 0.0], [0.14, 0.13], BASALT),
        ([0.0, 1.54, 0.0], [0.06, 0.07], BASALT),
    ];
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.94, 0.16, 0.12, 0.0], BLOOD),
            ([1.04, 0.13, 0.1, 0.0], BASALT),
            ([1.3, 0.22, 0.17, 0.02], IRON),
            ([1.45, 0.22, 0.13, 0.0], BASALT),
            ([1.52, 0.1, 0.1, 0.0], BASALT),
        ]),
        on(CHEST, [bead([0.0, 1.31, 0.185], [0.05, 0.08, 0.03], FLAME).glowing()]),
        cape([0.26, 0.44], 0.17, 0.3, 0.3, BLOOD),
        skirt([0.16, 0.25], 0.64, 0.08, BASALT),
        shoulders([
            loft(&polygon(5), &plate),
            spike([0.13, 1.44, 0.0], [0.36, 1.56, 0.0], 0.055, STEEL),
        ]),
        arms([0.07, 0.055, 0.09, 0.05], [SOOT, IRON]),
        fists(0.06, SOOT),
        legs([0.095, 0.065, 0.095, 0.055], [SOOT, IRON]),
        feet(0.06, BASALT),
    ]);
    let manner = Manner {
        stoop: 5.0,
        spread: 0.08,
        straddle: 0.04,
        wind_up: WindUp::Overhead,
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}
