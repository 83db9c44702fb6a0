//! The level from above, painted from its own model, with its pools and lanes. North is -Z.

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use ravelin_shared::level::{Level, Liquid};

use super::canvas::{Canvas, Facet, facets};
use crate::convert::ToBevy;
use crate::link::{MatchApp, Stage, Step};
use crate::palette;

/// Along each side.
pub const PIXELS: u32 = 1024;
/// Of a lane, in pixels.
const DASH: Vec2 = Vec2::new(9.0, 4.0);

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Chart>().add_systems(Update, hang.in_set(Step::Show));
}

#[derive(Resource)]
pub struct Chart {
    pub image: Handle<Image>,
    /// The ground that it covers: a square, in metres of x and z.
    pub ground: Rect,
    painting: Option<Task<Image>>,
}

impl FromWorld for Chart {
    fn from_world(world: &mut World) -> Chart {
        let level = world.resource::<Stage>().level.clone();
        let ground = ground_of(&level);
        let painting = AsyncComputeTaskPool::get().spawn(async move { paint(&level, ground) });
        Chart {
            image: world.resource::<Assets<Image>>().reserve_handle(),
            ground,
            painting: Some(painting),
        }
    }
}

fn ground_of(level: &Level) -> Rect {
    let (low, high) = level.geometry.bounds();
    let bounds = Rect::from_corners(low.to_bevy().xz(), high.to_bevy().xz());
    Rect::from_center_size(bounds.center(), Vec2::splat(bounds.size().max_element().max(1.0)))
}

fn hang(mut chart: ResMut<Chart>, mut images: ResMut<Assets<Image>>) {
    if let Some(image) = chart.painting.as_mut().and_then(check_ready) {
        chart.painting = None;
        images.insert(&chart.image, image).expect("the chart holds its handle");
    }
}

fn paint(level: &Level, ground: Rect) -> Image {
    let (mut canvas, scale) = (Canvas::new(UVec2::splat(PIXELS)), PIXELS as f32 / ground.width());
    let place = |point: Vec3| ((point.xz() - ground.min) * scale).extend(point.y);
    let land = level.drawing().map_or_else(|| field(ground), |it| facets(it));
    let roof = roof_of(level, ground).unwrap_or(f32::INFINITY);
    for facet in land.into_iter().filter(|it| it.corners.iter().any(|corner| corner.y < roof)) {
        let normal = facet.normal() * facet.normal().y.signum();
        let light = 0.25 + 0.6 * normal.dot(Vec3::new(-0.5, 0.7, -0.5)).max(0.0);
        let grey = LinearRgba::gray(facet.colour.luminance());
        // Muted, so that what is marked on it stands out.
        canvas.paint(
            Facet { colour: facet.colour.mix(&grey, 0.25), ..facet }.shaded(light).moved(place),
        );
    }
    for pool in &level.plan.pools {
        let colour = match pool.liquid {
            Liquid::Water => palette::chart::WATER,
            Liquid::Lava => palette::chart::LAVA,
        };
        for corners in pool.triangles(32) {
            let corners = corners.map(|it| place(it.to_bevy()));
            canvas.paint(Facet { corners, colour: colour.into() });
        }
    }
    canvas.cast_shadows(1.2 / scale);
    for lane in &level.plan.lanes {
        dash(&mut canvas, lane.iter().map(|point| place(point.to_bevy()).xy()).collect());
    }
    canvas.into_image()
}

/// Just under the ceiling, if most of the storey that the spawn is on has one.
fn roof_of(level: &Level, ground: Rect) -> Option<f32> {
    const SAMPLES: u16 = 16;
    /// In metres: over a floor, and the furthest that a floor or a ceiling is looked for.
    const HEAD: f32 = 1.7;
    const RANGE: f32 = 60.0;
    let (geometry, up) = (&level.geometry, glam::Vec3::Y);
    let above = level.plan.spawn + up * HEAD;
    let height = above.y - geometry.cast_ray(above, -up, RANGE).unwrap_or(HEAD) + HEAD;
    let heads = (0..SAMPLES * SAMPLES).map(|nth| {
        let share =
            (Vec2::new((nth % SAMPLES).into(), (nth / SAMPLES).into()) + 0.5) / f32::from(SAMPLES);
        let point = ground.min + share * ground.size();
        glam::Vec3::new(point.x, height, point.y)
    });
    let open =
        heads.filter(|it| geometry.cast_ray(*it, -up, RANGE).is_some() && !geometry.encloses(*it));
    let mut rooms: Vec<_> =
        open.map(|it| geometry.cast_ray(it, up, RANGE).unwrap_or(f32::INFINITY)).collect();
    rooms.sort_by(f32::total_cmp);
    rooms.get(rooms.len() / 2).map(|room| height + room - 0.1)
}

fn field(ground: Rect) -> Vec<Facet> {
    let (low, high) = (ground.min, ground.max);
    let half = |corner: Vec2| Facet {
        corners: [low, corner, high].map(|it| Vec3::new(it.x, 0.0, it.y)),
        colour: palette::chart::FIELD.into(),
    };
    vec![half(Vec2::new(low.x, high.y)), half(Vec2::new(high.x, low.y))]
}

/// As arrowheads, which point the way that the waves go.
fn dash(canvas: &mut Canvas, line: Vec<Vec2>) {
    let mut along = 0.0;
    for &[from, to] in line.array_windows() {
        let way = (to - from).normalize_or_zero();
        while along < from.distance(to) {
            let (tail, side) = (from + way * along, way.perp() * DASH.y);
            let corners = [tail + side, tail - side, tail + way * DASH.x].map(|it| it.extend(1e6));
            canvas.paint(Facet { corners, colour: palette::chart::LANE.into() });
            along += DASH.x * 1.4;
        }
        along -= from.distance(to);
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;
    use ravelin_shared::level::DEFAULT_LEVEL;

    use super::*;

    #[test]
    fn pools_and_lanes_are_where_the_level_has_them() {
        let level = Level::from_content(&Content::embedded().unwrap(), DEFAULT_LEVEL).unwrap();
        let ground = ground_of(&level);
        let image = paint(&level, ground);
        let is_near = |point: glam::Vec3, colour: Color| {
            let pixel =
                ((point.to_bevy().xz() - ground.min) / ground.size() * PIXELS as f32).as_uvec2();
            let around = (0..225)
                .map(|nth| image.get_color_at(pixel.x + nth % 15 - 7, pixel.y + nth / 15 - 7));
            let bytes = |colour: Color| colour.to_srgba().to_u8_array();
            around
                .flatten()
                .any(|it| bytes(it).iter().zip(bytes(colour)).all(|(a, b)| a.abs_diff(b) < 3))
        };
        let lake = level.plan.pools.iter().find(|pool| pool.liquid == Liquid::Water).unwrap();

        assert!(is_near(lake.centre, palette::chart::WATER));
        assert!(!is_near(lake.centre, palette::chart::LANE));
        assert!(level.plan.lanes.iter().all(|lane| is_near(lane[1], palette::chart::LANE)));
    }
}
