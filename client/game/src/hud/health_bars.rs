//! A small bar over each of the nearest wounded characters in sight. What a wound has just taken
//! stays pale for a moment.

use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::pose::{Act, Stance};

use super::widgets::{fill_to, shown};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, MatchApp, Seen, Stage, Step};
use crate::palette;
use crate::player::Eye;

const MOST: usize = 12;
/// Each costs a ray, so no more than this many are looked at.
const MOST_TRIED: usize = 20;
/// In metres, as is the next.
const RANGE: f32 = 40.0;
const HEADROOM: f32 = 0.35;
const SIZE: Vec2 = Vec2::new(46.0, 7.0);
/// For each metre of radius beyond the first number, a bar grows by the second, and shows from
/// the third's worth of metres further.
const BULK: (f32, Vec2, f32) = (0.4, Vec2::new(40.0, 1.4), 14.0);
/// A structure's bar comes down its wall to stay within this slope of the eyes, and so in view.
const STEEPEST: f32 = 0.3;
/// How quickly the pale part drains.
const DRAIN_RATE: f32 = 4.0;
/// A flinch that began within this many ticks is from a fresh wound.
const FRESH: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Lingering>()
        .add_systems(Begin, draw)
        .add_systems(Update, hang_bars.in_set(Step::Show));
}

#[derive(Component)]
struct HealthBar;

/// For each who had a bar in the frame before, where its pale part ended.
#[derive(Resource, Default)]
struct Lingering(Vec<(ActorId, f32)>);

fn draw(mut commands: Commands) {
    let round = Node {
        position_type: PositionType::Absolute,
        border_radius: BorderRadius::all(px(2)),
        ..default()
    };
    let part = |colour| (Node { height: percent(100), ..round.clone() }, BackgroundColor(colour));
    for _ in 0..MOST {
        commands.spawn((
            HealthBar,
            Node { border: UiRect::all(px(1)), ..round.clone() },
            (BackgroundColor(palette::PANEL), BorderColor::all(palette::CURTAIN)),
            (GlobalZIndex(-2), Visibility::Hidden),
            children![part(palette::TEXT), part(palette::HEALTH)],
        ));
    }
}

fn top_of(actor: &Sighting, kind: &Character, eyes: glam::Vec3) -> glam::Vec3 {
    let (feet, height) = (actor.position, kind.height_when(actor.stance == Stance::Crouched));
    let highest = eyes.y.max(feet.y) + STEEPEST * (feet - eyes).with_y(0.0).length();
    feet.with_y(if kind.is_structure() { highest.min(feet.y + height) } else { feet.y + height })
}

fn hang_bars(
    (stage, seen, scale, time): (Res<Stage>, Res<Seen>, Res<UiScale>, Res<Time<Real>>),
    (eye, mut lingering): (Single<(&Camera, &Transform), With<Eye>>, ResMut<Lingering>),
    mut bars: Query<(&mut Node, &mut UiTransform, &mut Visibility, &Children), With<HealthBar>>,
    mut parts: Query<(&mut Node, &mut BackgroundColor), Without<HealthBar>>,
) {
    let (camera, place, eyes) =
        (eye.0, GlobalTransform::from(*eye.1), eye.1.translation.to_rules());
    let (ahead, view) =
        (eye.1.forward().to_rules(), camera.logical_viewport_rect().unwrap_or_default());
    let wounded = seen.actors.iter().filter(|it| it.health < 1.0 && it.stance != Stance::Dead);
    let near = wounded.filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let kind = &stage.content[kind];
        let (top, bulk) = (top_of(actor, kind, eyes), (kind.radius - BULK.0).max(0.0));
        let remoteness = top.distance(eyes) / (RANGE + BULK.2 * bulk);
        (remoteness < 1.0 && ahead.dot(top - eyes) > 0.0)
            .then_some((remoteness, actor, kind, top, bulk))
    });
    let mut near: Vec<_> = near.collect();
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let on_screen = near.into_iter().filter_map(|it| {
        let point = camera.world_to_viewport(&place, it.3.to_bevy() + Vec3::Y * HEADROOM).ok()?;
        view.contains(point).then_some((point, it))
    });
    let solids = stage.level.solids(seen.player.own.open_doors);
    let mut in_sight = on_screen.take(MOST_TRIED).filter(|(_, it)| solids.is_clear(eyes, it.3));

    let before = std::mem::take(&mut lingering.0);
    for (mut node, mut transform, mut visibility, children) in &mut bars {
        let next = in_sight.next();
        visibility.set_if_neq(shown(next.is_some()));
        let Some((point, (remoteness, actor, kind, _, bulk))) = next else { continue };
        let size = SIZE + BULK.1 * bulk;
        node.reborrow().map_unchanged(|it| &mut it.width).set_if_neq(px(size.x));
        node.map_unchanged(|it| &mut it.height).set_if_neq(px(size.y));
        let corner = point / scale.0 - size / 2.0;
        transform.translation = Val2::px(corner.x, corner.y);
        transform.scale = Vec2::splat(1.15.lerp(0.65, remoteness));

        // With no bar before, it has either just been hurt or just come into sight.
        let is_fresh = actor
            .action
            .is_some_and(|it| it.act == Act::Hurt && seen.moment.since(it.started) < FRESH);
        let known = before.iter().find(|it| it.0 == actor.id).map(|it| it.1);
        let mut pale = known.unwrap_or(if is_fresh { 1.0 } else { actor.health });
        pale.smooth_nudge(&actor.health, DRAIN_RATE, time.delta_secs());
        lingering.0.push((actor.id, pale));
        let colour =
            if kind.side == stage.player().side { palette::REVIVAL } else { palette::HEALTH };
        for (part, look) in children.iter().zip([(pale, palette::TEXT), (actor.health, colour)]) {
            let Ok((mut node, mut background)) = parts.get_mut(part) else { continue };
            fill_to(&mut node, (look.0 * 100.0).round() / 100.0);
            background.set_if_neq(BackgroundColor(look.1));
        }
    }
}
