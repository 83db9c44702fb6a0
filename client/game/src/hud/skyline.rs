//! The picture behind the loading screen, which cannot wait for a level to be drawn.

use bevy::prelude::*;

use super::canvas::{Canvas, Facet};
use crate::palette;

const SIZE: Vec2 = Vec2::new(1600.0, 400.0);
/// From far to near: how tall the peaks are and how far apart, and how much of the evening they catch.
const RIDGES: [(f32, f32, f32); 3] =
    [(330.0, 190.0, 0.2), (210.0, 150.0, 0.1), (95.0, 260.0, 0.04)];
/// Each tower of the keep: its middle, half its width, and the heights of its eaves and its spire.
const TOWERS: [[f32; 4]; 3] =
    [[1310.0, 34.0, 215.0, 300.0], [1268.0, 15.0, 175.0, 222.0], [1352.0, 15.0, 165.0, 212.0]];

pub(super) fn skyline() -> Image {
    let (mut canvas, mut random) = (Canvas::new(SIZE.as_uvec2()), fastrand::Rng::with_seed(5));
    let evening = |share: f32| palette::CURTAIN.mix(&palette::COMRADE, share);
    // Heights count from the bottom.
    let mut paint = |corners: [(f32, f32); 3], colour: Color| {
        let corners = corners.map(|(x, height)| Vec3::new(x, SIZE.y - height, 0.0));
        canvas.paint(Facet { corners, colour: colour.into() });
    };
    for (height, spacing, light) in RIDGES {
        for nth in 0..=(SIZE.x / spacing) as u32 {
            let x = (nth as f32 + random.f32() * 0.6) * spacing;
            // They stay low in the middle, under the words.
            let top =
                height * (0.55 + 0.45 * random.f32()) * (0.35 + 1.3 * (x / SIZE.x - 0.5).abs());
            let (half, fold) = (spacing * 1.5, x + spacing * (random.f32() - 0.3) * 0.6);
            paint([(x - half, 0.0), (x, top), (fold, 0.0)], evening(light * 1.25));
            paint([(fold, 0.0), (x, top), (x + half, 0.0)], evening(light * 0.8));
        }
    }

    let shadow = palette::CURTAIN.darker(0.004);
    for _ in 0..110 {
        let x = random.f32() * SIZE.x;
        let height = (20.0 + 150.0 * (x / SIZE.x - 0.5).abs()) * (0.6 + 0.6 * random.f32());
        for (base, half) in
            [(0.0, 0.3), (0.3, 0.23), (0.55, 0.16)].map(|(a, b)| (a * height, b * height))
        {
            paint([(x - half, base), (x, base + 0.45 * height), (x + half, base)], shadow);
        }
    }
    let mut block = |x: f32, half: f32, [base, top]: [f32; 2], point: f32, colour| {
        paint([(x - half, base), (x - half, top), (x + half, top)], colour);
        paint([(x - half, base), (x + half, top), (x + half, base)], colour);
        paint([(x - half * 1.25, top), (x, point), (x + half * 1.25, top)], colour);
    };
    for [x, half, eaves, spire] in TOWERS {
        block(x, half, [0.0, eaves], spire, shadow);
    }
    for [x, _, eaves, _] in TOWERS {
        block(x, 3.0, [eaves - 34.0, eaves - 20.0], eaves - 15.0, palette::GOAL);
    }
    canvas.into_image()
}
