//! The HUD's pictures: each item's, painted from its model, and a few that are drawn here.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use ravelin_shared::ids::ItemId;

use super::canvas::{Canvas, Facet, facets};
use super::skyline::skyline;
use crate::link::{MatchApp, Stage};
use crate::palette;

/// A star fort, seen from above.
pub const EMBLEM: Handle<Image> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8a01");
/// It points up.
pub const ARROW: Handle<Image> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8a02");
/// Dark at the left, and clear at the right.
pub const SHADE: Handle<Image> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8a03");
/// Mountains and the keep, at nightfall.
pub const SKYLINE: Handle<Image> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8a04");
/// In pixels: twice what shows in a window 720 high.
const ICON: UVec2 = UVec2::new(128, 76);
/// A model that is this many times longer than it is thick is laid across its picture.
const SLENDER: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let drawn = [(EMBLEM, emblem()), (ARROW, arrow()), (SHADE, shade()), (SKYLINE, skyline())];
    for (handle, image) in drawn {
        images.insert(&handle, image).expect("a fixed id is always valid");
    }
    app.init_match_resource::<Icons>();
}

/// By `ItemId`.
#[derive(Resource)]
pub struct Icons(Vec<Handle<Image>>);

impl FromWorld for Icons {
    fn from_world(world: &mut World) -> Icons {
        let content = world.resource::<Stage>().content.clone();
        let files = content.items.iter().map(|item| content.files.get(&item.model));
        Icons(
            files.map(|file| world.add_asset(portrait(facets(file.unwrap_or_default())))).collect(),
        )
    }
}

impl Icons {
    pub fn of(&self, item: ItemId, width: f32) -> impl Bundle + use<> {
        let height = px(width * ICON.y as f32 / ICON.x as f32);
        let place = Node { width: px(width), height, flex_shrink: 0.0, ..default() };
        (ImageNode::new(self.0[usize::from(item.0)].clone()), place)
    }
}

fn bounds(facets: &[Facet]) -> (Vec3, Vec3) {
    let corners = facets.iter().flat_map(|it| it.corners);
    corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

fn portrait(model: Vec<Facet>) -> Image {
    let (low, high) = bounds(&model);
    let size = high - low;
    let (aside, aslant) = (Quat::from_rotation_y(FRAC_PI_2), Quat::from_rotation_z(-1.1));
    let turn = match size {
        _ if size.z > SLENDER * size.x.max(size.y) => Quat::from_rotation_z(0.2) * aside,
        _ if size.y > SLENDER * size.x.max(size.z) && size.z > size.x => aslant * aside,
        _ if size.y > SLENDER * size.x.max(size.z) => aslant,
        _ => Quat::from_rotation_x(0.3) * Quat::from_rotation_y(0.4),
    };
    let model = Vec::from_iter(model.into_iter().map(|facet| facet.moved(|it| turn * it)));
    let (low, high) = bounds(&model);
    let scale = (ICON.as_vec2() / (high - low).xy()).min_element() * 0.96;
    let mut canvas = Canvas::new(ICON);
    for facet in model {
        // Bright, since it is seen small and on a dark panel.
        let light = 1.5 + 0.9 * facet.normal().dot(Vec3::new(-0.3, 0.75, 0.6));
        let place = |it: Vec3| (it - low.midpoint(high)) * Vec3::new(scale, -scale, 1.0);
        canvas.paint(facet.shaded(light).moved(|it| place(it) + ICON.as_vec2().extend(0.0) / 2.0));
    }
    canvas.into_image()
}

fn emblem() -> Image {
    const SIDE: f32 = 256.0;
    const BASTIONS: usize = 5;
    let mut canvas = Canvas::new(UVec2::splat(SIDE as u32));
    // Each wall is a ring of slopes, from its foot in to its crest.
    let walls =
        [(1.0, 0.72, palette::GOAL), (0.72, 0.6, palette::CURTAIN), (0.5, 0.0, palette::TEXT)];
    for ((foot, crest, colour), nth) in
        walls.into_iter().flat_map(|it| (0..2 * BASTIONS).map(move |nth| (it, nth)))
    {
        let point = |nth: usize, size: f32| {
            let reach = size * if nth.is_multiple_of(2) { 1.0 } else { 0.58 };
            let way = Vec2::from_angle(nth as f32 / (2 * BASTIONS) as f32 * TAU - FRAC_PI_2);
            (way * reach + Vec2::new(1.0, 1.06)).extend(0.0) * SIDE / 2.0
        };
        let [a, b, c, d] =
            [point(nth, foot), point(nth + 1, foot), point(nth + 1, crest), point(nth, crest)];
        let light = 0.68 + 0.4 * (b - a).xy().normalize().perp().dot(Vec2::new(0.7, 0.7));
        for corners in [[a, b, c], [a, c, d]] {
            canvas.paint(Facet { corners, colour: colour.into() }.shaded(light));
        }
    }
    canvas.into_image()
}

fn arrow() -> Image {
    let mut canvas = Canvas::new(UVec2::splat(48));
    for (size, colour) in [(1.0, palette::CURTAIN), (0.62, Color::WHITE)] {
        for side in [-1.0, 1.0] {
            let shape = [Vec2::new(0.0, -26.0), Vec2::new(20.0 * side, 21.0), Vec2::new(0.0, 11.0)];
            let corners = shape.map(|it| (it * size + Vec2::new(24.0, 26.0)).extend(0.0));
            canvas.paint(Facet { corners, colour: colour.into() });
        }
    }
    canvas.into_image()
}

/// A picture, because a gradient of many stops shows seams at some scales.
fn shade() -> Image {
    const WIDTH: u32 = 256;
    let mut image = Canvas::new(UVec2::new(WIDTH, 1)).into_image();
    for x in 0..WIDTH {
        let light = EaseFunction::SmoothStep.sample_clamped(x as f32 / (WIDTH - 1) as f32).powi(3);
        let colour = palette::CURTAIN.with_alpha(0.985 * (1.0 - light));
        image.set_color_at(x, 0, colour).expect("the pixel is in the picture");
    }
    image
}
