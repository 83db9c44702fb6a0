//! The characters: a contact sheet of each one's clips, and all of them in a line.

use std::f32::consts::PI;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin_shared::content::{Character, Clip, ClipEvent, ClipUse};
use ravelin_shared::day::DUSK;
use ravelin_shared::ids::CharacterId;

use super::Picture;
use super::camera::{Exhibit, Tripod};
use crate::actors::crowd::{Pose, Puppet};
use crate::hud::widgets::label;
use crate::link::Stage;
use crate::menus::armed;
use crate::palette;

const SIZE: UVec2 = uvec2(1920, 1080);
/// A sheet shows so many moments of each clip.
const MOMENTS: usize = 4;
/// Each figure's room, as shares of its height.
const CELL: Vec2 = vec2(1.05, 1.75);
/// How far the tripod is from a sheet, in metres. Each figure is scaled to its cell.
const DISTANCE: f32 = 12.0;
const FIELD_OF_VIEW: f32 = 14.0;
/// The sun is over the tripod's shoulder.
const TIME: f32 = 0.3 * DUSK;

/// Someone in a cell: who, doing what, and the caption.
type Sitter = (CharacterId, Pose, String);

pub fn pictures(stage: &Stage) -> Vec<Picture> {
    let kinds = || (0..).map(CharacterId).zip(&stage.content.characters);
    let mut pictures = Vec::new();
    let mut add = |name: String, columns: usize, height: f32, yaw: f32, sitters: Vec<Sitter>| {
        let stage = stage.clone();
        let sheet = Sheet { columns, height, yaw };
        pictures.push(Picture::new(name, SIZE, move |world| sheet.hang(world, &stage, sitters)));
    };

    let mut figures: Vec<_> = kinds().filter(|(_, kind)| !kind.is_structure()).collect();
    figures.sort_by_key(|(_, kind)| kind.side as u8);
    let columns = (figures.len() as f32 * 2.0).sqrt().ceil() as usize;
    let stand: fn(&Character) -> Pose = |_| Pose::default();
    for (name, pose) in [("line-up", stand), ("line-up-wind-ups", wind_up)] {
        let sitters = figures.iter().map(|(id, kind)| (*id, pose(kind), kind.id.clone()));
        add(name.into(), columns, 0.0, 0.3, sitters.collect());
    }
    for (id, kind) in kinds() {
        let sitters = kind.body.clips.iter().flat_map(|(&clip, used)| {
            let caption = move |seconds| format!("{} {seconds:.2}", used.name);
            moments(clip, used).map(|it| (id, Pose::at(clip, it), caption(it)))
        });
        let columns = MOMENTS * (kind.body.clips.len() as f32 / 2.0).sqrt().ceil() as usize;
        add(format!("character-{}", kind.id), columns, kind.height, 0.7, sitters.collect());
    }
    pictures
}

/// Halfway to its first blow.
fn wind_up(kind: &Character) -> Pose {
    let blade = kind.blade.as_ref().map(|blade| blade.act.clip());
    let clip = blade.or(kind.throw.as_ref().map(|_| Clip::Throw)).filter(|_| kind.kit.is_none());
    let clip = clip.unwrap_or(if kind.kit.is_some() { Clip::Aim } else { Clip::Idle });
    Pose::at(clip, kind.body.clips.get(&clip).map_or(0.0, |used| moments(clip, used)[0]))
}

/// In seconds. For a blow they are its wind-up, the start and the end of the harm, and the recovery.
fn moments(clip: Clip, used: &ClipUse) -> [f32; MOMENTS] {
    let event = |event| used.events.get(&event).copied();
    match event(ClipEvent::Swing).or(event(ClipEvent::Release)) {
        Some(start) => {
            let end = event(ClipEvent::Rest).unwrap_or(start.lerp(used.seconds, 0.35));
            [0.55 * start, start, end, end.midpoint(used.seconds)]
        }
        None if clip == Clip::Dead => [0.12, 0.33, 0.55, 1.0].map(|it| it * used.seconds),
        None => [0.0, 0.25, 0.5, 0.75].map(|it| it * used.seconds),
    }
}

struct Sheet {
    columns: usize,
    /// Of the figure that fills a cell, in metres. At 0, each fills its own.
    height: f32,
    /// How far they are turned from the tripod, in radians.
    yaw: f32,
}

impl Sheet {
    /// High over the level, before a plain backdrop.
    fn hang(&self, world: &mut World, stage: &Stage, sitters: Vec<Sitter>) {
        let centre = Vec3::Y * (stage.level.geometry.bounds().1.y + 200.0);
        let tripod = Tripod::new(centre + Vec3::Z * DISTANCE, centre, TIME);
        Tripod { field_of_view: FIELD_OF_VIEW, ..tripod }.stand(world, stage, Vec::new());

        let view = 2.0 * DISTANCE * (FIELD_OF_VIEW.to_radians() / 2.0).tan() / SIZE.y as f32;
        let grid = uvec2(self.columns as u32, sitters.len().div_ceil(self.columns) as u32);
        let cell = SIZE.as_vec2() / grid.as_vec2();
        for (index, (id, pose, caption)) in (0..).zip(sitters) {
            let kind = &stage.content[id];
            let corner = uvec2(index % grid.x, index / grid.x).as_vec2() * cell;
            let feet = corner + cell * vec2(0.5, 1.0) - Vec2::Y * 42.0 - SIZE.as_vec2() / 2.0;
            let feet = centre + vec3(feet.x, -feet.y, 0.0) * view;
            let height = if self.height > 0.0 { self.height } else { kind.height };
            let mut place = Puppet::stand(kind, feet, PI + self.yaw);
            place.rotate_x(0.08);
            place.scale *= (cell / CELL).min_element() * view / height;
            let mut puppet = Puppet::new(id, stage);
            puppet.gear = armed(stage, id);
            world.spawn((Exhibit, puppet, pose, place));
            let node = Node {
                position_type: PositionType::Absolute,
                left: percent(100.0 * corner.x / SIZE.x as f32),
                top: percent(100.0 * (corner.y + cell.y - 24.0) / SIZE.y as f32),
                width: percent(100.0 / grid.x as f32),
                justify_content: JustifyContent::Center,
                ..default()
            };
            world.spawn((Exhibit, node, children![label(&caption, 10.0)]));
        }

        let wall = world.add_asset(Mesh::from(Rectangle::from_length(DISTANCE)));
        let paint = StandardMaterial { unlit: true, ..palette::BACKDROP.into() };
        let look = (
            Mesh3d(wall),
            MeshMaterial3d(world.add_asset::<StandardMaterial>(paint)),
            NotShadowCaster,
        );
        world.spawn((Exhibit, look, Transform::from_translation(centre - Vec3::Z * 3.0)));
    }
}
