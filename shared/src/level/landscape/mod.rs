//! Builds a landscape's ground. Heights use only arithmetic that every machine rounds alike.

mod brush;
mod map;
mod noise;
mod paint;

use glam::{UVec2, Vec2, Vec3};
pub use map::HeightMap;

use crate::angle::lift;
use crate::content::Landscape;

/// A grid of heights.
pub struct Relief {
    grid: Grid,
    /// At each corner, row by row.
    heights: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Grid {
    cells: UVec2,
    /// In metres. Its middle is at the origin.
    extent: Vec2,
}

/// A rectangle of corners, with both ends.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub first: UVec2,
    pub last: UVec2,
}

impl Patch {
    pub fn size(self) -> UVec2 {
        self.last - self.first + 1
    }

    /// Row by row.
    pub fn corners(self) -> impl Iterator<Item = UVec2> {
        let Patch { first, last } = self;
        (first.y..last.y + 1)
            .flat_map(move |z| (first.x..last.x + 1).map(move |x| UVec2::new(x, z)))
    }

    pub fn index(self, corner: UVec2) -> usize {
        let corner = corner - self.first;
        (corner.y * self.size().x + corner.x) as usize
    }

    /// Two for each cell. Diagonals alternate, so that slopes show no grain.
    pub fn triangles(self) -> impl Iterator<Item = [UVec2; 3]> {
        Patch { last: self.last - 1, ..self }.corners().flat_map(|a| {
            let [b, c, d] = [a + UVec2::Y, a + 1, a + UVec2::X];
            match a.element_sum() % 2 {
                0 => [[a, b, c], [a, c, d]],
                _ => [[a, b, d], [b, c, d]],
            }
        })
    }
}

impl Grid {
    fn of(landscape: &Landscape) -> Grid {
        Grid { cells: landscape.cells, extent: landscape.extent }
    }

    fn whole(self) -> Patch {
        Patch { first: UVec2::ZERO, last: self.cells }
    }

    fn point(self, corner: UVec2) -> Vec2 {
        (corner.as_vec2() / self.cells.as_vec2() - 0.5) * self.extent
    }

    /// In cells, and kept on the grid.
    fn place(self, point: Vec2) -> Vec2 {
        (point / self.extent + 0.5).clamp(Vec2::ZERO, Vec2::ONE) * self.cells.as_vec2()
    }

    /// The corners that may be within `margin` of any line between some points.
    fn around(self, points: &[Vec2], margin: f32) -> Patch {
        let low = points.iter().copied().fold(Vec2::INFINITY, Vec2::min) - margin;
        let high = points.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max) + margin;
        Patch { first: self.place(low).as_uvec2(), last: self.place(high).ceil().as_uvec2() }
    }
}

impl Relief {
    /// An error follows the level's name.
    pub fn new(landscape: &Landscape) -> Result<Relief, String> {
        let (grid, map) = (Grid::of(landscape), landscape.picture.as_deref().map(HeightMap::read));
        let map = map.transpose().map_err(|why| format!("has a height map that {why}"))?;
        let heights = grid.whole().corners().map(|corner| {
            let share =
                map.as_ref().map_or(0.0, |it| it.at(corner.as_vec2() / grid.cells.as_vec2()));
            landscape.base + share * landscape.height
        });
        let mut relief = Relief { grid, heights: heights.collect() };
        for (nth, stroke) in (0..).zip(&landscape.strokes) {
            relief.apply(stroke, landscape.seed.wrapping_mul(7919).wrapping_add(nth));
        }
        Ok(relief)
    }

    pub(super) fn whole(&self) -> Patch {
        self.grid.whole()
    }

    fn height(&self, corner: UVec2) -> f32 {
        self.heights[self.whole().index(corner)]
    }

    /// Between the corners. Beyond the edge it is the edge's.
    fn height_at(&self, point: Vec2) -> f32 {
        blend(self.grid.place(point), self.grid.cells, |corner| self.height(corner))
    }

    pub(super) fn vertex(&self, corner: UVec2) -> Vec3 {
        lift(self.grid.point(corner), self.height(corner))
    }

    pub(super) fn normal(&self, corner: UVec2) -> Vec3 {
        let [along_x, along_z] = [UVec2::X, UVec2::Y].map(|step| {
            self.vertex((corner + step).min(self.grid.cells))
                - self.vertex(corner.saturating_sub(step))
        });
        along_z.cross(along_x).normalize_or(Vec3::Y)
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.whole().triangles().map(|corners| corners.map(|it| self.vertex(it)))
    }
}

/// A value between the four corners round a place, on a grid whose last corner is `last`.
fn blend(place: Vec2, last: UVec2, value: impl Fn(UVec2) -> f32) -> f32 {
    let first = place.as_uvec2().min(last - 1);
    let share = place - first.as_vec2();
    let row = |start: UVec2| value(start) * (1.0 - share.x) + value(start + UVec2::X) * share.x;
    row(first) * (1.0 - share.y) + row(first + UVec2::Y) * share.y
}

/// From 0 at `from` to 1 at `to`, gently at both ends.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
