//! Colours a landscape from its materials.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::noise::noise;
use super::{Relief, ramp};
use crate::content::{Brush, Landscape, Material};
use crate::level::Pool;

/// One material gives way to the next over twice this many metres of height, or degrees of slope.
const HEIGHT_BLEND: f32 = 1.0;
const SLOPE_BLEND: f32 = 5.0;
/// A pool's banks reach this far beyond it, in metres.
const BANK: f32 = 4.0;
/// A hollow is judged from the ground this far round it, in metres.
const HOLLOW: f32 = 5.0;

impl Relief {
    /// For each corner, row by row, and linear.
    pub(in crate::level) fn colours(&self, landscape: &Landscape, pools: &[Pool]) -> Vec<Vec3> {
        let (materials, seed) = (&landscape.materials, landscape.seed);
        let colour = |material: &Material, corner: UVec2| {
            let point = self.grid.point(corner);
            let mottle = 0.6 * noise(seed, point, 42.0) + 0.5 * noise(!seed, point, 8.0);
            let patches = material.patches.unwrap_or(material.colour);
            material.colour.0.lerp(patches.0, ramp(-0.5, 0.6, mottle))
        };
        let laid = self.whole().corners().map(|corner| {
            materials[1..].iter().fold(colour(&materials[0], corner), |under, material| match self
                .cover(material, corner, pools, seed)
            {
                0.0 => under,
                share => under.lerp(colour(material, corner), share),
            })
        });
        let mut colours: Vec<_> = laid.collect();
        for stroke in &landscape.strokes {
            let named = materials.iter().find(|it| Some(&it.name) == stroke.material.as_ref());
            let Some(material) = named else { continue };
            let strength = if stroke.brush == Brush::Paint { stroke.strength } else { 1.0 };
            for touch in self.grid.touched(stroke) {
                let under = &mut colours[self.whole().index(touch.corner)];
                *under = under.lerp(colour(material, touch.corner), touch.weight * strength);
            }
        }
        self.whole().corners().zip(colours).map(|(at, colour)| colour * self.light(at)).collect()
    }

    /// From 0 to 1.
    fn cover(&self, material: &Material, corner: UVec2, pools: &[Pool], seed: u32) -> f32 {
        let Material { above, below, steeper, flatter, shore, .. } = *material;
        if [above, below, steeper, flatter, shore].iter().all(Option::is_none) {
            return 0.0;
        }
        // A border wanders, or it would look ruled.
        let (place, wander) = (self.vertex(corner), noise(seed ^ 1, self.grid.point(corner), 12.0));
        let (height, slope) = (place.y + wander, self.normal(corner).y.acos().to_degrees());
        let is_over = |value: f32, blend: f32| move |it: f32| ramp(it - blend, it + blend, value);
        let wet = |rise: f32| {
            let near =
                pools.iter().filter(|it| it.centre.xz().distance(place.xz()) < it.radius + BANK);
            let shares = near.map(|pool| {
                let over = place.y + 0.3 * wander - pool.centre.y;
                let away = || pool.nearest(place.xz()).xz().distance(place.xz());
                Some(ramp(rise + 0.3, rise - 0.3, over))
                    .filter(|it| *it > 0.0)
                    .map_or(0.0, |it| it * ramp(BANK, 0.0, away()))
            });
            shares.fold(0.0, f32::max)
        };
        let shares = [
            above.map(is_over(height, HEIGHT_BLEND)),
            below.map(is_over(height, -HEIGHT_BLEND)),
            steeper.map(is_over(slope, SLOPE_BLEND)),
            flatter.map(is_over(slope, -SLOPE_BLEND)),
            shore.map(wet),
        ];
        shares.into_iter().flatten().product()
    }

    /// The share of the sky's light that reaches a corner, roughly.
    fn light(&self, corner: UVec2) -> f32 {
        let (point, ways) = (self.grid.point(corner), [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
        let around = ways.map(|way| self.height_at(point + way * HOLLOW)).iter().sum::<f32>() / 4.0;
        1.0 - 0.3 * ramp(0.0, 3.0, around - self.height(corner))
    }
}
