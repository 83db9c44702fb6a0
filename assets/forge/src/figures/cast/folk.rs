//! Those who stand with the players: a ranger, an engineer, a villager and a straw man.

use super::Figure;
use crate::figures::anatomy::*;
use crate::figures::deaths::Death;
use crate::figures::manner::{Carry, Manner};
use crate::figures::rig::*;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

fn face() -> Mesh {
    Mesh::from_iter([
        stack(&[
            ([1.5, 0.06, 0.07, 0.035], SKIN),
            ([1.57, 0.1, 0.105, 0.02], SKIN),
            ([1.72, 0.1, 0.108, 0.02], SKIN),
        ]),
        block([0.042, 1.635, 0.125], [0.022, 0.03, 0.01], SOOT).paired(),
        bead([0.0, 1.6, 0.13], [0.022, 0.03, 0.028], SKIN),
    ])
}

/// A hood with a long feather, and a cloak.
pub fn ranger() -> Figure {
    let hood = [
        ([1.48, 0.13, 0.1, -0.04], COAT),
        ([1.66, 0.15, 0.125, -0.03], COAT),
        ([1.7, 0.145, 0.165, 0.0], COAT),
        ([1.8, 0.08, 0.11, -0.03], COAT),
    ];
    let feather = bead([0.0, 0.17, 0.0], [0.04, 0.19, 0.04], CREAM).turned(-30.0, 0.0, -25.0);
    let mesh = Mesh::from_iter([
        on(
            HEAD,
            [
                face(),
                stack(&hood),
                horn(&[[0.0, 1.73, -0.08], [0.0, 1.7, -0.24], [0.0, 1.54, -0.3]], 0.07, COAT),
                feather.moved([0.11, 1.72, 0.0].into()),
            ],
        ),
        trunk(&[
            ([0.94, 0.17, 0.12, 0.0], LEATHER),
            ([1.03, 0.155, 0.115, 0.0], MOSS),
            ([1.36, 0.2, 0.135, 0.0], MOSS),
            ([1.47, 0.16, 0.1, 0.0], MOSS),
        ]),
        on(
            CHEST,
            [
                stack(&[
                    ([1.3, 0.34, 0.18, 0.0], CREAM),
                    ([1.33, 0.34, 0.18, 0.0], COAT),
                    ([1.47, 0.29, 0.15, 0.0], COAT),
                    ([1.54, 0.11, 0.1, 0.0], COAT),
                ]),
                bead([0.0, 1.44, 0.16], [0.04; 3], BRASS),
            ],
        ),
        on(HIPS, [block([0.12, 0.95, 0.13], [0.09, 0.11, 0.06], WALNUT)]),
        cape([0.22, 0.33], 0.14, 0.55, 0.0, COAT),
        skirt([0.165, 0.22], 0.74, 0.0, MOSS),
        arms([0.068, 0.055, 0.065, 0.042], [CREAM, LEATHER]),
        fists(0.05, SKIN),
        legs([0.095, 0.07, 0.085, 0.055], [CANVAS, LEATHER]),
        feet(0.06, LEATHER),
    ]);
    (mesh, Manner { death: Death::Kneels, ..Manner::UPRIGHT })
}

/// Stout and bearded, under a pack of planks with a lantern.
pub fn engineer() -> Figure {
    let head = on(
        HEAD,
        [
            face(),
            ball([0.0, 1.49, 0.13], [0.12, 0.12, 0.08], CREAM),
            lathe(
                8,
                &[(1.68, 0.18, GOLD), (1.705, 0.13, GOLD), (1.77, 0.11, GOLD), (1.81, 0.0, GOLD)],
            )
            .moved([0.0, 0.0, 0.02].into()),
        ],
    );
    let pack = on(
        CHEST,
        [
            bevelled([0.0, 1.28, -0.29], [0.42, 0.46, 0.24], 0.04, WALNUT),
            block([0.0, 1.55, -0.28], [1.0, 0.05, 0.18], SAND),
            block([0.04, 1.605, -0.28], [0.8, 0.05, 0.16], DIRT),
            rod([0.17, 1.5, -0.39], [0.3, 2.08, -0.3], 0.016, BARK),
            lathe(5, &[(1.97, 0.075, IRON), (2.06, 0.0, IRON)]).moved([0.36, 0.0, -0.28].into()),
            lathe(5, &[(1.86, 0.04, EMBER), (1.97, 0.055, EMBER)])
                .moved([0.36, 0.0, -0.28].into())
                .glowing(),
        ],
    );
    let apron = [
        [0.0, 1.1, 0.245],
        [0.1, 1.38, 0.19],
        [0.19, 1.0, 0.22],
        [0.17, 0.66, 0.22],
        [0.0, 0.66, 0.24],
    ];
    let mesh = Mesh::from_iter([
        head,
        pack,
        trunk(&[
            ([0.84, 0.21, 0.16, 0.0], COAT),
            ([1.08, 0.25, 0.21, 0.02], COAT),
            ([1.36, 0.23, 0.17, 0.01], COAT),
            ([1.5, 0.15, 0.11, 0.0], COAT),
        ]),
        bind(
            sheet(&[&apron[..1], &[[0.0, 1.38, 0.19]], &apron[1..]].concat(), WALNUT).paired(),
            &[HIPS, SPINE, CHEST],
        ),
        arms([0.095, 0.075, 0.08, 0.055], [COAT, SKIN]),
        fists(0.07, LEATHER),
        legs([0.125, 0.095, 0.1, 0.07], [IRON, LEATHER]),
        feet(0.075, LEATHER),
    ]);
    let manner = Manner {
        spread: 0.1,
        straddle: 0.03,
        waddle: 4.0,
        hands: [None, Carry::SHOULDERED],
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// A wide straw hat, a long dress and a basket.
pub fn villager() -> Figure {
    let basket = lathe(
        6,
        &[(-0.3, 0.11, DIRT), (-0.14, 0.17, SAND), (-0.12, 0.17, POPPY), (-0.06, 0.07, POPPY)],
    );
    let handle = tube(
        3,
        &[[0.16, -0.13], [0.0, 0.03], [-0.16, -0.13]].map(|[x, y]| ([x, y, 0.0], 0.014)),
        DIRT,
    );
    let mesh = Mesh::from_iter([
        on(
            HEAD,
            [
                face(),
                lathe(9, &[(1.68, 0.34, SAND), (1.76, 0.12, SAND), (1.84, 0.0, SAND)]),
                horn(&[[0.0, 1.68, -0.07], [0.0, 1.5, -0.16], [0.0, 1.2, -0.17]], 0.07, WALNUT),
            ],
        ),
        trunk(&[
            ([0.97, 0.15, 0.12, 0.0], CREAM),
            ([1.05, 0.13, 0.1, 0.0], COAT),
            ([1.3, 0.18, 0.14, 0.01], CREAM),
            ([1.44, 0.2, 0.11, 0.0], CREAM),
            ([1.52, 0.06, 0.06, 0.0], CREAM),
        ]),
        skirt([0.15, 0.33], 0.24, 0.0, COAT),
        skirt([0.16, 0.26], 0.62, 0.0, CREAM),
        arms([0.08, 0.055, 0.048, 0.034], [CREAM, SKIN]),
        fists(0.042, SKIN),
        gripped(LEFT, [basket, handle]),
        legs([0.07, 0.05, 0.055, 0.04], [CREAM, CREAM]),
        feet(0.05, WALNUT),
    ]);
    (mesh, Manner { hands: [Carry::UPRIGHT, None], ..Manner::UPRIGHT })
}

/// Sacks of straw on poles, with a target on the chest.
pub fn dummy() -> Figure {
    let rings = [
        (0.14, 0.19, COAT),
        (0.175, 0.19, CREAM),
        (0.18, 0.14, COAT),
        (0.185, 0.09, GOLD),
        (0.19, 0.0, GOLD),
    ];
    let straw = |y: f64, rise: f64| -> Mesh {
        let wisp = spike([0.0, y, 0.0], [0.0, y + rise, 0.11], 0.035, GOLD);
        [0.0, 90.0, 180.0, 270.0].map(|it| wisp.clone().turned(0.0, it, 0.0)).into_iter().collect()
    };
    let cross = Mesh::from_iter([1.0, -1.0].map(|it| {
        rod([0.03, 1.66 + 0.02 * it, 0.135], [0.08, 1.66 - 0.02 * it, 0.12], 0.007, SOOT)
    }));
    let mesh = Mesh::from_iter([
        on(
            HEAD,
            [ball([0.0, 1.64, 0.0], [0.14, 0.15, 0.14], CANVAS), cross.paired(), straw(1.76, 0.16)],
        ),
        trunk(&[
            ([0.86, 0.2, 0.15, 0.0], CANVAS),
            ([1.0, 0.15, 0.12, 0.0], LEATHER),
            ([1.04, 0.15, 0.12, 0.0], CANVAS),
            ([1.25, 0.23, 0.16, 0.0], CANVAS),
            ([1.44, 0.23, 0.14, 0.0], CANVAS),
            ([1.51, 0.06, 0.06, 0.0], CANVAS),
        ]),
        on(CHEST, [pipe(10, &rings).moved([0.0, 1.28, 0.0].into())]),
        arms([0.08, 0.06, 0.07, 0.04], [CANVAS, CANVAS]),
        on_both(straw(0.87, -0.16), ARMS, 2..3),
        legs([0.04; 4], [BARK, BARK]),
        feet(0.06, BARK),
    ]);
    (mesh, Manner { spread: 1.5, loll: 10.0, death: Death::Flung, ..Manner::UPRIGHT })
}
