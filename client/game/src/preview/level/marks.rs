//! Draws a level's markers through whatever hides them, and names the nearest.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::super::Exhibit;
use super::{Layers, Survey};
use crate::hud::plain;
use crate::hud::widgets::{label, shown, write};
use crate::player::Eye;

/// A pin's height, in metres. From afar it grows, to this share of its distance.
const HEIGHT: f32 = 2.0;
const LEAST_SHARE: f32 = 0.025;
const MAX_TAGS: usize = 48;
/// The room that a name takes, in the interface's units.
const TAG: Vec2 = Vec2::new(70.0, 15.0);
/// A lane has an arrowhead at every so many of its points.
const ARROWS: usize = 6;

#[derive(Component)]
pub struct Tag;

pub fn spawn(mut commands: Commands, mut store: ResMut<GizmoConfigStore>) {
    // At -1 a line is on the near plane, which clips it here and there.
    store.config_mut::<DefaultGizmoConfigGroup>().0.depth_bias = -0.95;
    for _ in 0..MAX_TAGS {
        let node = Node { position_type: PositionType::Absolute, ..default() };
        commands.spawn((Exhibit, Tag, node, label("", 13.0)));
    }
}

fn head(feet: Vec3, eye: &Transform) -> Vec3 {
    feet + Vec3::Y * HEIGHT.max(LEAST_SHARE * feet.distance(eye.translation))
}

pub fn draw(
    mut gizmos: Gizmos,
    (survey, layers): (Res<Survey>, Res<Layers>),
    eye: Single<&Transform, With<Eye>>,
) {
    if layers.hides_markers {
        return;
    }
    for pin in &survey.pins {
        gizmos.line(pin.feet, head(pin.feet, &eye), pin.colour);
        gizmos.circle(
            Isometry3d::new(pin.feet, Quat::from_rotation_x(FRAC_PI_2)),
            pin.radius,
            pin.colour,
        );
        if let Some(facing) = pin.facing {
            gizmos.arrow(pin.feet, pin.feet + 1.5 * facing, pin.colour);
        }
    }
    for (points, colour) in &survey.lines {
        gizmos.linestrip(points.iter().copied(), *colour);
        for &[from, to] in points.array_windows().step_by(ARROWS).filter(|[a, b]| a != b) {
            gizmos.arrow(from, to, *colour).with_tip_length(0.6);
        }
    }
}

pub fn name(
    (survey, layers, scale): (Res<Survey>, Res<Layers>, Res<UiScale>),
    eye: Single<(&Camera, &Transform), With<Eye>>,
    mut tags: Query<(&mut Text, &mut TextColor, &mut Node, &mut Visibility), With<Tag>>,
) {
    let ((camera, eye), mut named) = (*eye, Vec::<(_, Vec2)>::new());
    let view = camera.logical_viewport_rect().unwrap_or_default();
    let mut pins = Vec::from_iter(survey.pins.iter().filter(|_| !layers.hides_markers));
    pins.sort_by_key(|pin| pin.feet.distance(eye.translation) as u32);
    for pin in pins {
        let point = camera.world_to_viewport(&(*eye).into(), head(pin.feet, eye)).ok();
        let Some(point) = point.filter(|it| view.contains(*it)).map(|it| it / scale.0) else {
            continue;
        };
        if named.len() < MAX_TAGS && named.iter().all(|it| (it.1 - point).abs().cmpge(TAG).any()) {
            named.push((pin, point));
        }
    }
    for (mut text, mut colour, mut node, mut visibility) in &mut tags {
        let next = named.pop();
        visibility.set_if_neq(shown(next.is_some()));
        let Some((pin, point)) = next else { continue };
        write(&mut text, plain(&pin.name));
        (colour.0, node.left, node.top) = (pin.colour, px(point.x + 4.0), px(point.y - TAG.y));
    }
}
