//! A small bar over each of the nearest wounded characters in sight.

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;

use super::widgets::{fill, shown};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::player::Eye;

const MOST: usize = 12;
/// In metres, as is the next.
const RANGE: f32 = 35.0;
const HEADROOM: f32 = 0.35;
const SIZE: Vec2 = Vec2::new(44.0, 6.0);
/// For each metre of a structure's radius, its bar grows by this much and shows from this much further.
const GROWTH: Vec2 = Vec2::new(34.0, 1.2);
const FURTHER: f32 = 12.0;
/// A structure's bar comes down its wall to stay within this slope of the eyes, and so in view.
const STEEPEST: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, hang_bars.in_set(Step::Show));
}

#[derive(Component)]
struct HealthBar;

fn draw(mut commands: Commands) {
    for _ in 0..MOST {
        commands.spawn((
            HealthBar,
            Node {
                position_type: PositionType::Absolute,
                padding: UiRect::all(px(1)),
                ..default()
            },
            BackgroundColor(palette::PANEL),
            GlobalZIndex(-2),
            children![fill(palette::HEALTH)],
        ));
    }
}

fn hang_bars(
    (stage, seen, scale): (Res<Stage>, Res<Seen>, Res<UiScale>),
    eye: Single<(&Camera, &Transform), With<Eye>>,
    mut bars: Query<(&mut Node, &mut UiTransform, &mut Visibility, &Children), With<HealthBar>>,
    mut fills: Query<&mut Node, Without<HealthBar>>,
) {
    let (camera, eye) = (eye.0, GlobalTransform::from(*eye.1));
    let eyes = eye.translation().to_rules();
    let wounded = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let (kind, feet) = (&stage.content[kind], actor.position);
        let mut head = feet.with_y(feet.y + kind.height_when(actor.stance == Stance::Crouched));
        let (mut size, mut range) = (SIZE, RANGE);
        if kind.is_structure() {
            let highest = eyes.y.max(feet.y) + STEEPEST * (feet - eyes).with_y(0.0).length();
            head.y = head.y.min(highest);
            (size, range) = (size + GROWTH * kind.radius, range + FURTHER * kind.radius);
        }
        let is_wounded = actor.health < 1.0 && actor.stance != Stance::Dead;
        (is_wounded && head.distance(eyes) < range).then_some((head, actor.health, size))
    });
    let mut wounded: Vec<_> = wounded.collect();
    wounded.sort_by(|a, b| a.0.distance(eyes).total_cmp(&b.0.distance(eyes)));
    let solids = stage.level.solids(seen.player.own.open_doors);
    let mut in_sight = wounded.into_iter().filter_map(|(head, health, size)| {
        let point = camera.world_to_viewport(&eye, head.to_bevy() + Vec3::Y * HEADROOM).ok()?;
        let is_on_screen = camera.logical_viewport_rect()?.contains(point);
        (is_on_screen && solids.is_clear(eyes, head)).then_some((point, health, size))
    });

    for (mut node, mut transform, mut visibility, children) in &mut bars {
        let next = in_sight.next();
        visibility.set_if_neq(shown(next.is_some()));
        if let (Some((point, health, size)), Ok(mut fill)) = (next, fills.get_mut(children[0])) {
            let corner = point / scale.0 - size / 2.0;
            (node.width, node.height) = (px(size.x), px(size.y));
            transform.translation = Val2::px(corner.x, corner.y);
            fill.width = percent(100.0 * health);
        }
    }
}
