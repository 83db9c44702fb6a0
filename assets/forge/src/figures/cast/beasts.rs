//! The horde's flesh: a winged fiend, a stalker, a brute and a bloater.

use super::Figure;
use crate::figures::anatomy::*;
use crate::figures::deaths::Death;
use crate::figures::manner::{Carry, Manner, WindUp};
use crate::figures::rig::*;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

/// Bat's wings and a barbed tail.
pub fn fiend() -> Figure {
    let head = on(
        HEAD,
        [
            stack(&[
                ([1.47, 0.04, 0.05, 0.1], RUST),
                ([1.58, 0.12, 0.12, 0.04], RUST),
                ([1.7, 0.13, 0.13, 0.02], RUST),
                ([1.77, 0.07, 0.08, 0.0], RUST),
            ]),
            glare([0.058, 1.655, 0.148], 0.045, EMBER),
            horn(&[[0.07, 1.72, 0.06], [0.13, 1.84, 0.05], [0.1, 1.98, -0.04]], 0.045, SOOT)
                .paired(),
            sheet(&[[0.11, 1.58, 0.02], [0.33, 1.74, -0.06], [0.11, 1.69, 0.02]], BRICK).paired(),
            bead([0.0, 1.555, 0.14], [0.085, 0.028, 0.03], SOOT),
            spike([0.04, 1.57, 0.16], [0.04, 1.5, 0.17], 0.016, CREAM).paired(),
        ],
    );
    let (root, wrist) = ([0.07, 1.38, -0.13], [0.44, 1.86, -0.26]);
    let tips = [
        [0.86, 1.58, -0.36],
        [0.62, 1.5, -0.31],
        [0.66, 1.16, -0.34],
        [0.43, 1.28, -0.26],
        [0.3, 1.02, -0.24],
    ];
    let wing = Mesh::from_iter([
        sheet(&[&[wrist], &tips[..], &[root]].concat(), BLOOD),
        rod(root, wrist, 0.028, SOOT),
        spike(wrist, tips[0], 0.028, SOOT),
        spike(wrist, tips[2], 0.022, SOOT),
        spike(wrist, [0.42, 2.0, -0.22], 0.03, CREAM),
    ]);
    let tail = [[0.0, 0.95, -0.08], [0.05, 0.66, -0.34], [0.2, 0.6, -0.58], [0.3, 0.86, -0.7]];
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.92, 0.13, 0.09, 0.0], RUST),
            ([1.08, 0.1, 0.08, 0.0], RUST),
            ([1.3, 0.19, 0.13, 0.01], RUST),
            ([1.43, 0.22, 0.12, 0.0], RUST),
            ([1.53, 0.06, 0.06, 0.0], RUST),
        ]),
        on(CAPE, [wing.paired()]),
        on(TAIL, [horn(&tail, 0.045, RUST), bead(tail[3], [0.07, 0.12, 0.03], SOOT)]),
        skirt([0.14, 0.21], 0.68, 0.14, SOOT),
        arms([0.075, 0.042, 0.06, 0.035], [RUST, BLOOD]),
        fists(0.05, BLOOD),
        legs([0.095, 0.05, 0.065, 0.032], [RUST, BLOOD]),
        feet(0.05, SOOT),
    ]);
    let manner = Manner {
        stoop: 12.0,
        squat: 0.06,
        straddle: 0.04,
        spread: 0.06,
        wind_up: WindUp::Wide,
        death: Death::Kneels,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// Low and long, with a mane of quills, a snout and sickles for fingers.
pub fn stalker() -> Figure {
    let jaw = |rings: [[f64; 4]; 3], paint| {
        loft_forward(&polygon(5), &rings.map(|[y, z, x, height]| ([0.0, y, z], [x, height], paint)))
    };
    let head = on(
        HEAD,
        [
            jaw(
                [[1.63, -0.06, 0.1, 0.1], [1.64, 0.12, 0.14, 0.12], [1.58, 0.42, 0.05, 0.045]],
                HIDE,
            ),
            jaw(
                [[1.52, 0.0, 0.08, 0.05], [1.49, 0.14, 0.09, 0.04], [1.41, 0.35, 0.035, 0.02]],
                BLOOD,
            ),
            glare([0.095, 1.68, 0.185], 0.048, FLAME),
            spike([0.09, 1.7, 0.03], [0.22, 1.95, -0.12], 0.06, SLATE).paired(),
            spike([0.04, 1.56, 0.35], [0.04, 1.45, 0.37], 0.018, CREAM).paired(),
            spike([0.07, 1.56, 0.25], [0.07, 1.47, 0.26], 0.018, CREAM).paired(),
        ],
    );
    let quills = [[0.0, 1.46, 0.5], [0.12, 1.4, 0.42], [0.0, 1.3, 0.48], [0.1, 1.22, 0.34]].map(
        |[x, y, length]| {
            let quill =
                spike([x, y, -0.1], [3.2 * x, y + 0.45 * length, -0.14 - length], 0.065, PLUM);
            if x == 0.0 { quill } else { quill.paired() }
        },
    );
    let tail = [
        [0.0, 0.97, -0.05],
        [0.0, 0.88, -0.4],
        [0.08, 0.84, -0.75],
        [0.2, 1.0, -1.02],
        [0.24, 1.26, -1.1],
    ];
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.9, 0.13, 0.1, 0.0], SLATE),
            ([1.08, 0.085, 0.075, 0.0], SLATE),
            ([1.26, 0.18, 0.17, 0.02], SLATE),
            ([1.44, 0.23, 0.19, -0.01], SLATE),
            ([1.57, 0.09, 0.09, 0.0], SLATE),
        ]),
        on(CHEST, quills),
        on(TAIL, [horn(&tail, 0.07, SLATE)]),
        arms([0.085, 0.04, 0.06, 0.035], [SLATE, SOOT]),
        on_both(spike([0.0, 1.1, -0.02], [0.08, 1.26, -0.22], 0.04, HIDE), ARMS, 1..2),
        fists(0.055, SOOT),
        claws(0.3, CREAM),
        legs([0.125, 0.055, 0.06, 0.03], [SLATE, SOOT]),
        feet(0.055, SOOT),
    ]);
    let manner = Manner {
        stoop: 44.0,
        squat: 0.1,
        straddle: 0.08,
        hands: [Carry::GRASPING; 2],
        wind_up: WindUp::Wide,
        death: Death::Topples,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// A wedge: all shoulders and fists, with a small head sunk between them.
pub fn brute() -> Figure {
    let head = on(
        HEAD,
        [
            stack(&[
                ([1.42, 0.1, 0.08, 0.24], BRICK),
                ([1.53, 0.15, 0.12, 0.23], SOOT),
                ([1.55, 0.11, 0.11, 0.2], BRICK),
                ([1.66, 0.11, 0.12, 0.19], BRICK),
                ([1.73, 0.06, 0.07, 0.16], BRICK),
            ]),
            glare([0.05, 1.615, 0.308], 0.034, EMBER),
            rod([0.0, 1.635, 0.32], [0.11, 1.675, 0.29], 0.022, BLOOD).paired(),
            horn(&[[0.09, 1.51, 0.32], [0.16, 1.57, 0.38], [0.16, 1.7, 0.38]], 0.032, CREAM)
                .paired(),
        ],
    );
    let armour = Mesh::from_iter([
        ball([0.09, 1.53, 0.0], [0.23, 0.15, 0.23], IRON),
        spike([0.1, 1.62, 0.0], [0.2, 1.92, 0.0], 0.07, HIDE),
        spike([0.22, 1.57, 0.0], [0.46, 1.74, 0.0], 0.06, HIDE),
    ]);
    let mesh = Mesh::from_iter([
        head,
        trunk(&[
            ([0.88, 0.2, 0.16, 0.0], LEATHER),
            ([1.0, 0.25, 0.22, 0.03], CLAY),
            ([1.16, 0.26, 0.25, 0.05], BRICK),
            ([1.27, 0.29, 0.22, 0.01], BRICK),
            ([1.48, 0.36, 0.27, -0.03], BRICK),
            ([1.68, 0.24, 0.19, -0.07], BRICK),
            ([1.76, 0.1, 0.1, -0.07], BRICK),
        ]),
        on(HIPS, [ball([0.0, 0.95, 0.24], [0.08, 0.09, 0.05], HIDE)]),
        skirt([0.25, 0.31], 0.56, 0.14, HORN),
        shoulders([ball([0.08, 1.42, 0.0], [0.2, 0.2, 0.19], BRICK)]),
        on_one(armour, LEFT, ARMS, 0..1),
        arms([0.14, 0.115, 0.16, 0.11], [BRICK, LEATHER]),
        fists(0.125, BRICK),
        legs([0.15, 0.105, 0.125, 0.09], [BRICK, HORN]),
        feet(0.11, HORN),
    ]);
    let manner = Manner {
        stoop: 12.0,
        squat: 0.06,
        spread: 0.2,
        straddle: 0.09,
        waddle: 7.0,
        hands: [None, Carry::SHOULDERED],
        wind_up: WindUp::Overhead,
        death: Death::Topples,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}

/// A ball on legs, with boils that shine.
pub fn bloater() -> Figure {
    let head = on(
        HEAD,
        [
            ball([0.0, 1.66, 0.14], [0.14, 0.13, 0.14], BILE),
            glare([0.055, 1.7, 0.258], 0.035, FLAME),
            bead([0.0, 1.6, 0.25], [0.09, 0.05, 0.04], SOOT),
            spike([0.03, 1.59, 0.27], [0.03, 1.42, 0.38], 0.025, VENOM).glowing(),
        ],
    );
    let belly = [
        (0.56, 0.0),
        (0.64, 0.3),
        (0.86, 0.5),
        (1.12, 0.53),
        (1.38, 0.41),
        (1.57, 0.2),
        (1.62, 0.0),
    ];
    let belly =
        lump(9, &belly, BILE).roughened(3, 0.015).moved([0.0, 0.0, 0.03].into()).edited(|vertex| {
            let bruise = crate::math::ramp(1.05, 0.55, vertex.position.y);
            vertex.colour = vertex.colour.lerp(PLUM.linear(), bruise);
        });
    let boils = [
        [0.22, 1.2, 0.45, 0.13],
        [-0.27, 0.92, 0.42, 0.11],
        [-0.22, 1.58, -0.16, 0.2],
        [0.2, 1.52, -0.24, 0.16],
        [0.0, 1.2, -0.46, 0.19],
        [0.47, 0.9, 0.1, 0.11],
    ];
    let boils: Mesh =
        boils.map(|[x, y, z, radius]| ball([x, y, z], [radius; 3], VENOM)).into_iter().collect();
    // They are lit as well, so that they keep their form.
    let boils = boils
        .edited(|vertex| (vertex.glow, vertex.colour) = (vertex.colour * 0.3, vertex.colour * 0.5));
    let stitches = [0.86, 0.98, 1.1, 1.22].map(|y: f64| {
        let z = 0.565 - 0.8 * (y - 1.05) * (y - 1.05);
        rod([-0.1, y, z], [0.06, y + 0.03, z], 0.014, SOOT)
    });
    let mesh = Mesh::from_iter([
        head,
        bind(stitches.into_iter().chain([belly, boils]).collect(), &[HIPS, SPINE]),
        arms([0.13, 0.1, 0.1, 0.06], [BILE, BILE]),
        fists(0.08, PLUM),
        legs([0.13, 0.11, 0.115, 0.08], [PLUM, HORN]),
        feet(0.1, HORN),
    ]);
    let manner = Manner {
        stoop: -5.0,
        squat: 0.05,
        spread: 0.5,
        straddle: 0.1,
        waddle: 12.0,
        loll: 12.0,
        wind_up: WindUp::Overhead,
        ..Manner::UPRIGHT
    };
    (mesh, manner)
}
