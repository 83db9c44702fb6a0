//! Chooses which instances each pass draws, and in how much detail.

use std::ops::Range;

use bevy::light::CascadeShadowConfig;

use super::draws::Draw;
use super::shapes::ERRORS;
use super::wardrobe::Piece;

/// How far a level of detail may stray, in pixels of the screen or of a shadow map.
const TOLERANCE: f32 = 1.25;
/// A shadow may fall this many heights from the figure that casts it.
const SHADOW: f32 = 3.0;
/// A cascade's map is about this many times as wide as the cascade is deep.
const MAP_WIDTH: f32 = 2.5;

pub struct Passes {
    /// How many pixels tall a metre is at a metre's depth.
    pub lens: f32,
    /// The depths at which each cascade's shadows show, and how many pixels a metre is in its map.
    pub cascades: Vec<(Range<f32>, f32)>,
}

impl Passes {
    pub fn new(lens: f32, shadows: Option<&CascadeShadowConfig>, map_size: usize) -> Passes {
        let cascades = shadows.iter().flat_map(|config| {
            let starts = config.bounds.iter().map(|end| end * (1.0 - config.overlap_proportion));
            let spans = [0.0].into_iter().chain(starts).zip(&config.bounds);
            spans.map(|(start, end)| (start..*end, map_size as f32 / (MAP_WIDTH * end)))
        });
        Passes { lens, cascades: cascades.collect() }
    }

    /// Adds the draws of a piece whose instances begin at `first` and are at these rising `depths`
    /// before the camera.
    pub fn plan(&self, piece: &Piece, first: u32, depths: &[f32], draws: &mut Vec<Draw>) {
        let mut add = |cascade, level: usize, span: Range<f32>| {
            let [start, end] =
                [span.start, span.end].map(|it| first + depths.partition_point(|d| *d < it) as u32);
            let corners = piece.levels[level].clone();
            if start < end && !corners.is_empty() {
                draws.push(Draw { bearer: piece.bearer, cascade, corners, instances: start..end });
            }
        };
        // The depth from which each level will do. The front of a figure is nearer than its feet.
        let from = |level: usize| match ERRORS.get(level) {
            Some(0.0) => f32::MIN,
            Some(error) => piece.height * (0.5 + error * self.lens / TOLERANCE),
            None => f32::MAX,
        };
        (0..ERRORS.len()).for_each(|level| add(None, level, from(level)..from(level + 1)));

        for (cascade, (span, pixels)) in self.cascades.iter().enumerate() {
            let level = ERRORS.iter().rposition(|it| it * piece.height * pixels <= TOLERANCE);
            let reach = SHADOW * piece.height;
            add(Some(cascade), level.unwrap_or(0), span.start - reach..span.end + reach);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::Entity;

    use super::*;

    /// Each draw's cascade, level and instances.
    fn plan(passes: &Passes, depths: &[f32]) -> Vec<(Option<usize>, u32, Range<u32>)> {
        let levels = [0..1, 1..2, 2..3, 3..4];
        let (piece, mut draws) =
            (Piece { bearer: Entity::PLACEHOLDER, height: 2.0, levels }, vec![]);
        passes.plan(&piece, 10, depths, &mut draws);
        draws.into_iter().map(|it| (it.cascade, it.corners.start, it.instances)).collect()
    }

    #[test]
    fn each_instance_is_drawn_once_and_more_coarsely_the_further_it_is() {
        let draws = plan(&Passes::new(850.0, None, 0), &[0.0, 3.0, 20.0, 40.0, 90.0, 900.0]);

        assert_eq!(
            draws,
            [(None, 0, 10..12), (None, 1, 12..13), (None, 2, 13..14), (None, 3, 14..16)]
        );
    }

    #[test]
    fn a_cascade_draws_those_whose_shadows_may_fall_in_it() {
        let bounds = vec![16.0, 80.0];
        let config = CascadeShadowConfig { bounds, overlap_proportion: 0.2, minimum_distance: 0.1 };
        let mut draws = plan(&Passes::new(850.0, Some(&config), 2048), &[1.0, 18.0, 50.0, 200.0]);
        draws.retain(|draw| draw.0.is_some());

        assert_eq!(draws, [(Some(0), 1, 10..12), (Some(1), 3, 11..13)]);
    }
}
