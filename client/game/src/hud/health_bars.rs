//! A small bar over each of the nearest wounded characters in sight.

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;

use super::widgets::{fill, shown};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Seen, Stage, Step};
use crate::palette;
use crate::player::Eye;

const MOST: usize = 12;
/// In metres, as is the next.
const RANGE: f32 = 35.0;
const HEADROOM: f32 = 0.35;
const SIZE: Vec2 = Vec2::new(44.0, 6.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, draw).add_systems(Update, hang_bars.in_set(Step::Show));
}

#[derive(Component)]
struct HealthBar;

fn draw(mut commands: Commands) {
    for _ in 0..MOST {
        commands.spawn((
            HealthBar,
            Node {
                position_type: PositionType::Absolute,
                width: px(SIZE.x),
                height: px(SIZE.y),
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
    mut bars: Query<(&mut UiTransform, &mut Visibility, &Children), With<HealthBar>>,
    mut fills: Query<&mut Node>,
) {
    let (camera, eye) = (eye.0, GlobalTransform::from(*eye.1));
    let eyes = eye.translation().to_rules();
    let wounded = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let height = stage.content[kind].height_when(actor.stance == Stance::Crouched);
        let head = actor.position.with_y(actor.position.y + height);
        let is_wounded = actor.health < 1.0 && actor.stance != Stance::Dead;
        (is_wounded && head.distance(eyes) < RANGE).then_some((head, actor.health))
    });
    let mut wounded: Vec<_> = wounded.collect();
    wounded.sort_by(|a, b| a.0.distance(eyes).total_cmp(&b.0.distance(eyes)));
    let solids = stage.level.solids(seen.player.own.open_doors);
    let mut in_sight = wounded.into_iter().filter_map(|(head, health)| {
        let point = camera.world_to_viewport(&eye, head.to_bevy() + Vec3::Y * HEADROOM).ok()?;
        let is_on_screen = camera.logical_viewport_rect()?.contains(point);
        (is_on_screen && solids.is_clear(eyes, head)).then_some((point, health))
    });

    for (mut transform, mut visibility, children) in &mut bars {
        let next = in_sight.next();
        visibility.set_if_neq(shown(next.is_some()));
        if let (Some((point, health)), Ok(mut fill)) = (next, fills.get_mut(children[0])) {
            let corner = point / scale.0 - SIZE / 2.0;
            transform.translation = Val2::px(corner.x, corner.y);
            fill.width = percent(100.0 * health);
        }
    }
}
