//! What a stroke does to the heights.

use glam::{UVec2, Vec2};

use super::noise::noise;
use super::{Grid, Patch, Relief, ramp};
use crate::content::{Brush, Landscape, Stroke};

/// As shares of a brush's size: how far `Smooth` looks to each side, and `Roughen`'s bumps, which
/// are also kept under a width in metres.
const BLUR: f32 = 0.125;
const BUMPS: (f32, f32) = (0.25, 40.0);

/// What a stroke has at one corner.
pub struct Touch {
    pub corner: UVec2,
    /// From 0 at the brush's edge to 1.
    pub weight: f32,
    /// The nearest leg of the stroke, and the share of the way along that.
    leg: (usize, f32),
}

/// A stroke at one point has one leg, of no length.
fn legs(stroke: &Stroke) -> impl Iterator<Item = [Vec2; 2]> {
    let points = stroke.points();
    points.array_windows().copied().chain((points.len() == 1).then(|| [points[0]; 2]))
}

impl Grid {
    /// A line is one stroke, which lays no more where it bends or crosses itself.
    pub(super) fn touched(self, stroke: &Stroke) -> impl Iterator<Item = Touch> + use<> {
        let radius = stroke.size / 2.0;
        let (patch, core) = (self.around(stroke.points(), radius), stroke.hardness().min(0.999));
        let mut nearest = vec![(radius, (0, 0.0)); patch.size().element_product() as usize];
        for (leg, [from, to]) in legs(stroke).enumerate() {
            let way = (to - from) / from.distance_squared(to).max(1e-9);
            for corner in self.around(&[from, to], radius).corners() {
                let (point, best) = (self.point(corner), &mut nearest[patch.index(corner)]);
                let share = (point - from).dot(way).clamp(0.0, 1.0);
                let distance = from.lerp(to, share).distance(point);
                if distance < best.0 {
                    *best = (distance, (leg, share));
                }
            }
        }
        let touches = patch.corners().zip(nearest).filter(move |(_, it)| it.0 < radius);
        touches.map(move |(corner, (distance, leg))| Touch {
            corner,
            weight: ramp(1.0, core, distance / radius),
            leg,
        })
    }
}

impl Relief {
    /// How many corners all of a landscape's strokes look at.
    pub fn work(landscape: &Landscape) -> u64 {
        let grid = Grid::of(landscape);
        let of_stroke = |stroke: &Stroke| {
            let count = |points: &[Vec2]| {
                u64::from(grid.around(points, stroke.size / 2.0).size().element_product())
            };
            legs(stroke).map(|leg| count(&leg)).sum::<u64>() + count(stroke.points())
        };
        landscape.strokes.iter().map(of_stroke).sum()
    }

    pub(super) fn apply(&mut self, stroke: &Stroke, seed: u32) {
        let (grid, strength) = (self.grid, stroke.strength);
        let change: Box<dyn Fn(&Touch, f32) -> f32> = match stroke.brush {
            Brush::Raise => Box::new(|_, _| strength),
            Brush::Lower => Box::new(|_, _| -strength),
            Brush::Roughen => Box::new(|touch, _| {
                strength * noise(seed, grid.point(touch.corner), BUMPS.1.min(BUMPS.0 * stroke.size))
            }),
            Brush::Flatten => {
                let level = |end: Vec2| stroke.height.unwrap_or_else(|| self.height_at(end));
                let ends: Vec<_> = legs(stroke).map(|leg| leg.map(level)).collect();
                Box::new(move |Touch { leg: (leg, share), .. }, height| {
                    let [from, to] = ends[*leg];
                    (from + (to - from) * share - height) * strength
                })
            }
            Brush::Smooth => {
                let mean = self.means(stroke);
                Box::new(move |touch, height| (mean(touch.corner) - height) * strength)
            }
            Brush::Paint => return,
        };
        for touch in grid.touched(stroke) {
            let height = &mut self.heights[grid.whole().index(touch.corner)];
            *height += change(&touch, *height) * touch.weight;
        }
    }

    /// The mean height round each corner that a stroke touches, from a table of running sums.
    fn means(&self, stroke: &Stroke) -> impl Fn(UVec2) -> f32 + use<> {
        let cell = self.grid.extent.x / self.grid.cells.x as f32;
        let reach = (BLUR * stroke.size / cell).round().max(1.0);
        let patch = self.grid.around(stroke.points(), stroke.size / 2.0 + reach * cell);
        // Each entry sums the corners before it on both axes.
        let table = Patch { last: patch.last + 1, ..patch };
        let mut sums = vec![0.0; table.size().element_product() as usize];
        for corner in patch.corners() {
            let sum = |step: UVec2| sums[table.index(corner + step)];
            sums[table.index(corner + 1)] =
                f64::from(self.height(corner)) + sum(UVec2::X) + sum(UVec2::Y) - sum(UVec2::ZERO);
        }
        move |corner| {
            // As far to one side as to the other, or an even slope would bend at the edge.
            let reach =
                (corner - patch.first).min(patch.last - corner).min(UVec2::splat(reach as u32));
            let (low, high) = (corner - reach, corner + reach + 1);
            let sum = |x, z| sums[table.index(UVec2::new(x, z))];
            let total =
                sum(high.x, high.y) - sum(low.x, high.y) - sum(high.x, low.y) + sum(low.x, low.y);
            (total / f64::from((high - low).element_product())) as f32
        }
    }
}
