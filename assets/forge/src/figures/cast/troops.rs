//! The horde's army: a boar with a shield, an iron watchman, two bandits and their lord.

use super::Figure;
use crate::figures::anatomy::*;
use crate::figures::deaths::Death;
use crate::figures::manner::{Carry, Manner, WindUp};
use crate::figures::rig::*;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

/// A boar behind a shield like a door.
pub fn grunt() -> Figure {
    let snout = [(0.1, 0.1, CLAY), (0.28, 0.07, SKIN), (0.31, 0.08, SKIN)];
    let head = on(
        HEAD,
        [
            ball([0.0, 1.6, 0.06], [0.17, 0.14, 0.16], CLAY),
            pipe(5, &snout).moved([0.0, 1.56, 0.0].into()),
            bead([0.03, 1.56, 0.31], [0.018, 0.028, 0.01], SOOT).paired(),
            glare([0.08, 1.645, 0.195], 0.036, FLAME),
            horn(&[[0.06, 1.5, 0.2], [0.17, 1.52, 0.27], [0.2, 1.67, 0.29]], 0.03, CREAM).paired(),
            lathe(6, &[(1.68, 0.18, IRON), (1.76, 0.13, IRON), (1.81, 0.0, IRON)])
                .moved([0.0, 0.0, 0.04].into()),
            bead([0.22, 1.68, 0.02], [0.11, 0.055, 0.025], CLAY).paired(),
        ],
    );
    let outline = [(-0.6, 0.02), (-0.36, 0.22), (0.3, 0.26), (0.38, 0.2)];
    let shield = |z: f64, share: f64, paint| {
        loft(&square(), &outline.map(|(y, x)| ([0.0, y * share, z], [x * share, 0.02], paint)))
    };
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.92, 0.21, 0.16, 0.0], SOOT),
            ([1.02, 0.23, 0.2, 0.02], LEATHER),
            ([1.22, 0.25, 0.21, 0.02], IRON),
            ([1.45, 0.25, 0.18, -0.01], HORN),
            ([1.56, 0.13, 0.11, -0.02], HORN),
        ]),
        skirt([0.22, 0.28], 0.6, 0.06, BLOOD),
        shoulders([ball([0.04, 1.44, 0.0], [0.15, 0.11, 0.15], IRON)]),
        arms([0.1, 0.07, 0.09, 0.06], [CLAY, LEATHER]),
        fists(0.07, CLAY),
        gripped(
            LEFT,
            [
                shield(0.09, 1.0, IRON),
                shield(0.105, 0.85, BLOOD),
                spike([0.0, 0.0, 0.12], [0.0, 0.0, 0.3], 0.09, HIDE),
            ],
        ),
        legs([0.12, 0.08, 0.09, 0.06], [HORN, LEATHER]),
        feet(0.07, SOOT),
    ]);
    let manner = Manner {
        stoop: 8.0,
        squat: 0.06,
        straddle: 0.06,
        waddle: 5.0,
        hands: [Carry::GUARD, Carry::UPRIGHT],
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// A stove on stilts, with one lamp for an eye and two chimneys.
pub fn sentry() -> Figure {
    let lamp = [(-0.13, 0.07, IRON), (-0.04, 0.14, IRON), (0.14, 0.14, BRASS), (0.2, 0.165, SOOT)];
    let lens = pipe(8, &[(0.2, 0.11, FLAME), (0.25, 0.0, FLAME)]).glowing();
    let flue = [(1.2, 0.06, BASALT), (1.88, 0.05, BRASS), (1.93, 0.085, SOOT), (2.03, 0.09, SOOT)];
    let grate =
        [-0.08, 0.0, 0.08].map(|x| bead([x, 1.28, 0.19], [0.028, 0.09, 0.02], FLAME).glowing());
    let mesh = Mesh::from_iter([
        on(HEAD, [Mesh::from_iter([pipe(8, &lamp), lens]).moved([0.0, 1.67, 0.0].into())]),
        trunk(&[
            ([0.88, 0.13, 0.1, 0.0], BRASS),
            ([1.0, 0.15, 0.11, 0.0], SOOT),
            ([1.02, 0.06, 0.06, 0.0], SOOT),
            ([1.12, 0.06, 0.06, 0.0], BASALT),
        ]),
        on(
            CHEST,
            [
                stack(&[
                    ([1.1, 0.16, 0.13, 0.0], BRASS),
                    ([1.16, 0.23, 0.19, 0.0], BLOOD),
                    ([1.44, 0.24, 0.19, 0.0], BRASS),
                    ([1.52, 0.15, 0.13, 0.0], BASALT),
                ]),
                lathe(5, &flue).turned(0.0, 0.0, -7.0).moved([0.03, 0.0, -0.17].into()).paired(),
            ],
        ),
        on(CHEST, grate),
        shoulders([bevelled([0.07, 1.44, 0.0], [0.2, 0.2, 0.24], 0.04, IRON)]),
        arms([0.04, 0.04, 0.08, 0.06], [SOOT, IRON]),
        fists(0.055, BRASS),
        legs([0.045, 0.04, 0.06, 0.1], [SOOT, IRON]),
        on_both(bead([0.0, 0.5, 0.02], [0.085; 3], BRASS), LEGS, 1..2),
        feet(0.09, BASALT),
    ]);
    (mesh, Manner { straddle: 0.04, death: Death::Topples, ..Manner::UPRIGHT })
}

/// Lean and bare-armed, under a tall red crest.
pub fn raider() -> Figure {
    let crest = [
        [0.12, 0.24, 1.92],
        [0.05, 0.1, 2.07],
        [-0.02, -0.1, 2.08],
        [-0.08, -0.28, 1.95],
        [-0.1, -0.34, 1.74],
    ];
    let crest = crest.map(|[z, to, y]| spike([0.0, 1.7, z], [0.0, y, to], 0.07, POPPY));
    let pelt = [[0.42, 1.62, 0.0], [0.3, 1.7, -0.12], [0.46, 1.46, 0.08], [0.44, 1.48, -0.14]];
    let pelt = pelt.map(|tip| spike([0.18, 1.44, -0.02], tip, 0.09, HORN).paired());
    let mesh = Mesh::from_iter([
        on(
            HEAD,
            [
                stack(&[
                    ([1.5, 0.06, 0.07, 0.05], SOOT),
                    ([1.59, 0.105, 0.115, 0.025], HIDE),
                    ([1.7, 0.105, 0.115, 0.02], HIDE),
                    ([1.76, 0.06, 0.07, 0.01], HIDE),
                ]),
                block([0.0, 1.645, 0.1], [0.18, 0.055, 0.08], SOOT),
                glare([0.048, 1.645, 0.14], 0.035, FLAME),
            ],
        ),
        on(HEAD, crest),
        trunk(&[
            ([0.92, 0.16, 0.115, 0.0], SOOT),
            ([1.03, 0.14, 0.105, 0.0], BLOOD),
            ([1.32, 0.2, 0.14, 0.01], BLOOD),
            ([1.42, 0.22, 0.15, 0.0], HORN),
            ([1.54, 0.11, 0.1, -0.01], HORN),
        ]),
        on(CHEST, pelt),
        on(CHEST, [rod([0.17, 1.42, 0.14], [-0.13, 1.1, 0.12], 0.028, HIDE)]),
        on(
            TAIL,
            [sheet(
                &[
                    [0.1, 1.0, -0.11],
                    [0.16, 0.5, -0.2],
                    [0.0, 0.64, -0.2],
                    [-0.14, 0.45, -0.2],
                    [-0.1, 1.0, -0.11],
                ],
                POPPY,
            )],
        ),
        arms([0.075, 0.05, 0.065, 0.042], [HIDE, SOOT]),
        fists(0.05, SOOT),
        legs([0.11, 0.07, 0.085, 0.055], [BASALT, HORN]),
        feet(0.06, SOOT),
    ]);
    (mesh, Manner { stoop: 5.0, wind_up: WindUp::Wide, death: Death::Flung, ..Manner::UPRIGHT })
}

/// A beak, a stovepipe hat and a long coat with its collar up.
pub fn marauder() -> Figure {
    let hat = [(1.7, 0.22, SOOT), (1.725, 0.12, BLOOD), (1.8, 0.12, SOOT), (2.04, 0.15, SOOT)];
    let collar = [
        [0.1, 1.45, 0.08],
        [0.36, 1.72, 0.02],
        [0.2, 1.6, -0.14],
        [0.0, 1.72, -0.2],
        [0.0, 1.45, -0.13],
    ];
    let shells = [0.0, 1.0, 2.0, 3.0]
        .map(|it| bead([0.13 - 0.08 * it, 1.38 - 0.07 * it, 0.16], [0.03, 0.055, 0.03], BRASS));
    let mesh = Mesh::from_iter([
        on(
            HEAD,
            [
                ball([0.0, 1.62, 0.02], [0.115, 0.14, 0.12], SOOT),
                horn(&[[0.0, 1.59, 0.08], [0.0, 1.57, 0.26], [0.0, 1.45, 0.42]], 0.07, HIDE),
                glare([0.062, 1.655, 0.118], 0.045, FLAME),
                lathe(7, &hat).turned(-3.0, 0.0, 0.0).moved([0.0, 0.0, 0.1].into()),
            ],
        ),
        trunk(&[
            ([0.94, 0.19, 0.14, 0.0], SOOT),
            ([1.04, 0.18, 0.135, 0.0], BLOOD),
            ([1.32, 0.22, 0.155, 0.0], BLOOD),
            ([1.45, 0.25, 0.14, 0.0], BLOOD),
            ([1.52, 0.1, 0.1, 0.0], SOOT),
        ]),
        on(CHEST, [sheet(&collar, BASALT).paired()]),
        on(CHEST, shells),
        skirt([0.19, 0.34], 0.36, 0.07, BLOOD),
        arms([0.085, 0.065, 0.085, 0.055], [BLOOD, SOOT]),
        fists(0.055, SOOT),
        legs([0.09, 0.065, 0.08, 0.055], [SOOT, BASALT]),
        feet(0.06, SOOT),
    ]);
    (mesh, Manner::UPRIGHT)
}

/// A crown between great horns, a furnace in the chest, and a cloak to the ground.
pub fn warlord() -> Figure {
    let crown = [-60.0, -30.0, 0.0, 30.0, 60.0].map(|bearing: f64| {
        let tip = [0.0, 1.99 - 0.002 * bearing.abs(), 0.15];
        spike([0.0, 1.72, 0.125], tip, 0.036, GOLD).turned(0.0, bearing, 0.0)
    });
    let horns = [
        [0.09, 1.68, 0.0],
        [0.27, 1.74, -0.05],
        [0.39, 1.92, -0.04],
        [0.35, 2.12, 0.02],
        [0.2, 2.26, 0.08],
    ];
    let head = on(
        HEAD,
        [
            stack(&[
                ([1.46, 0.08, 0.08, 0.09], BLOOD),
                ([1.56, 0.125, 0.125, 0.05], BLOOD),
                ([1.69, 0.12, 0.13, 0.03], GOLD),
                ([1.74, 0.13, 0.14, 0.02], SOOT),
            ]),
            glare([0.055, 1.645, 0.165], 0.042, EMBER),
            bead([0.0, 1.55, 0.17], [0.075, 0.028, 0.02], FLAME).glowing(),
            spike([0.07, 1.51, 0.16], [0.095, 1.63, 0.21], 0.022, CREAM).paired(),
            horn(&horns, 0.075, HIDE).paired(),
        ],
    );
    let plate = |y: f64, out: f64, half: f64| {
        let rings = [(0.0, 1.0, GOLD), (0.03, 1.0, BASALT), (0.14, 0.6, BASALT)];
        loft(&polygon(6), &rings.map(|(up, it, paint)| ([out, y + up, 0.0], [half * it; 2], paint)))
    };
    let spikes = [[0.08, 0.2, 1.9], [0.17, 0.42, 1.74]]
        .map(|[x, to, y]| spike([x, 1.5, 0.0], [to, y, -0.02], 0.055, HIDE));
    let mesh = Mesh::from_iter([
        head,
        on(HEAD, crown),
        trunk(&[
            ([0.92, 0.2, 0.15, 0.0], GOLD),
            ([1.01, 0.19, 0.15, 0.0], BLOOD),
            ([1.16, 0.2, 0.16, 0.01], BASALT),
            ([1.34, 0.29, 0.22, 0.02], BASALT),
            ([1.48, 0.28, 0.18, -0.01], SOOT),
            ([1.58, 0.13, 0.12, -0.03], SOOT),
        ]),
        on(
            CHEST,
            [
                bead([0.0, 1.33, 0.225], [0.14, 0.15, 0.04], GOLD),
                bead([0.0, 1.33, 0.24], [0.09, 0.105, 0.05], FLAME).glowing(),
            ],
        ),
        on(HIPS, [ball([0.0, 0.96, 0.17], [0.075, 0.085, 0.05], HIDE)]),
        cape([0.32, 0.55], 0.22, 0.16, 0.2, PLUM),
        skirt([0.2, 0.31], 0.5, 0.14, SOOT),
        shoulders([plate(1.44, 0.07, 0.21), plate(1.32, 0.09, 0.17)]),
        shoulders(spikes),
        arms([0.11, 0.085, 0.125, 0.075], [BLOOD, BASALT]),
        fists(0.085, BLOOD),
        claws(0.12, SOOT),
        legs([0.13, 0.09, 0.125, 0.08], [BLOOD, BASALT]),
        feet(0.09, SOOT),
    ]);
    let manner = Manner {
        spread: 0.14,
        straddle: 0.07,
        squat: 0.02,
        waddle: 4.0,
        wind_up: WindUp::Overhead,
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}
