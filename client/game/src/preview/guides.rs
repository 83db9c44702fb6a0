//! Draws what the server works with over a character: its hull, its sockets and its blade's boxes.

use bevy::prelude::*;
use ravelin_shared::content::{BladePose, Clip};
use ravelin_shared::hull::Hull;

use super::Exhibit;
use super::figure::{Playback, Shown, Sitter};
use crate::actors::crowd::Sockets;
use crate::convert::ToBevy;
use crate::hud::plain;
use crate::hud::widgets::{label as text, shown};
use crate::palette::sketch::{HARM, PLAN, SIGHT};
use crate::player::Eye;

/// How long a socket's axes are, in metres.
const AXIS: f32 = 0.14;
/// The blade's whole path shows as so many boxes at most.
const GHOSTS: usize = 10;
/// Labels that are nearer each other than this, in the interface's units, are moved apart.
const LINE: f32 = 15.0;

/// Names this socket.
#[derive(Component)]
pub struct Tag(String);

pub fn spawn(mut commands: Commands, sitter: Sitter, mut store: ResMut<GizmoConfigStore>) {
    // A socket is inside the body.
    store.config_mut::<DefaultGizmoConfigGroup>().0.depth_bias = -1.0;
    for socket in sitter.kind().body.sockets.keys() {
        let node = Node { position_type: PositionType::Absolute, ..default() };
        commands.spawn((Exhibit, Tag(socket.clone()), node, text(&plain(socket), 13.0)));
    }
}

fn draw_hull(gizmos: &mut Gizmos, hull: Hull, colour: Color) {
    let capsule = Capsule3d::new(hull.radius, hull.height - 2.0 * hull.radius);
    gizmos.primitive_3d(&capsule, hull.middle().to_bevy(), colour).resolution(4);
}

pub fn draw(
    mut gizmos: Gizmos,
    (sitter, playback): (Sitter, Res<Playback>),
    (sockets, puppet): (Sockets, Single<Entity, With<Shown>>),
) {
    if playback.is_bare {
        return;
    }
    let (kind, faint) = (sitter.kind(), PLAN.with_alpha(0.3));
    draw_hull(&mut gizmos, Hull::of(kind, glam::Vec3::ZERO, false), faint);
    gizmos.arrow(Vec3::ZERO, Vec3::NEG_Z * (kind.radius + 0.2), PLAN);
    for place in kind.body.sockets.keys().filter_map(|socket| sockets.find(*puppet, socket)) {
        gizmos.axes(place.with_scale(Vec3::ONE), AXIS * kind.scale);
    }
    if let Some(throw) = kind.throw.as_ref().filter(|_| sitter.clip(&playback).0 == Clip::Throw) {
        let colour = if playback.age() >= throw.release { HARM } else { SIGHT };
        gizmos.sphere(throw.muzzle.to_bevy(), 0.08, colour);
    }

    let mut is_hit = false;
    if let Some(blade) = sitter.blade(&playback) {
        let cuboid = |pose: &BladePose| Transform {
            translation: pose.centre.to_bevy(),
            rotation: pose.rotation.to_bevy(),
            scale: 2.0 * blade.half_size.to_bevy(),
        };
        for pose in blade.poses.iter().step_by(blade.poses.len().div_ceil(GHOSTS)) {
            gizmos.cube(cuboid(pose), SIGHT.with_alpha(0.18));
        }
        for pose in blade.poses_at(playback.age()) {
            gizmos.cube(cuboid(pose), HARM);
            let touches = |it: Hull| it.touches_box(pose.centre, pose.rotation, blade.half_size);
            is_hit |= sitter.target().is_some_and(touches);
        }
    }
    if let Some(target) = sitter.target() {
        draw_hull(&mut gizmos, target, if is_hit { HARM } else { faint });
    }
}

pub fn label(
    (playback, scale): (Res<Playback>, Res<UiScale>),
    (sockets, puppet): (Sockets, Single<Entity, With<Shown>>),
    eye: Single<(&Camera, &Transform), With<Eye>>,
    mut tags: Query<(&Tag, &mut Node, &mut Visibility)>,
) {
    let mut taken: Vec<Vec2> = Vec::new();
    for (Tag(socket), mut node, mut visibility) in &mut tags {
        let place = sockets.find(*puppet, socket).filter(|_| !playback.is_bare);
        let point =
            place.and_then(|it| eye.0.world_to_viewport(&(*eye.1).into(), it.translation).ok());
        visibility.set_if_neq(shown(point.is_some()));
        let Some(mut point) = point.map(|it| it / scale.0) else { continue };
        let overlaps = |a: Vec2, b: Vec2| (a - b).abs().cmplt(vec2(5.0 * LINE, LINE - 0.5)).all();
        while let Some(other) = taken.iter().find(|it| overlaps(**it, point)) {
            point.y = other.y + LINE;
        }
        taken.push(point);
        (node.left, node.top) = (px(point.x + 6.0), px(point.y));
    }
}
