//! Reddens the edges of the view at a wound, and points to where it came from.

use bevy::prelude::*;
use ravelin_shared::angle::Yaw;

use super::widgets::{centre, overlay, shown};
use crate::link::{Begin, MatchApp, Seen, Step};
use crate::loading::Rehearsal;
use crate::palette;
use crate::player::Look;

/// In seconds.
const FLASH: f32 = 0.5;
const POINTER: f32 = 1.2;
/// A wound of this many points, armor included, flashes at full strength.
const GRIEVOUS: f32 = 25.0;
/// Of the ring that the pointer is a quarter of.
const RADIUS: f32 = 110.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Wound>()
        .add_systems(Begin, draw)
        .add_systems(Update, (feel, (flash, point)).chain().in_set(Step::Show));
}

/// The latest one.
#[derive(Resource, Default)]
struct Wound {
    /// From 0 to 1, and fading, as is the next.
    flash: f32,
    pointer: f32,
    from: Option<Yaw>,
}

#[derive(Component)]
struct Edges;

#[derive(Component)]
struct Pointer;

fn draw(mut commands: Commands) {
    commands.spawn((Rehearsal, overlay(), red_edges(1.0)));
    commands.spawn((Edges, overlay(), BackgroundGradient::default(), GlobalZIndex(-1)));
    commands.spawn((
        Pointer,
        Node {
            width: px(2.0 * RADIUS),
            height: px(2.0 * RADIUS),
            margin: UiRect::all(px(-RADIUS)),
            border: UiRect::all(px(8)),
            border_radius: BorderRadius::MAX,
            ..centre()
        },
    ));
}

fn feel((seen, time): (Res<Seen>, Res<Time<Real>>), mut wound: ResMut<Wound>) {
    wound.flash = (wound.flash - time.delta_secs() / FLASH).max(0.0);
    wound.pointer = (wound.pointer - time.delta_secs() / POINTER).max(0.0);
    let (now, before) = (&seen.player.own, &seen.before);
    let lost = before.health + before.armor - now.health - now.armor;
    if lost > 0.0 {
        let flash = wound.flash.max(0.15.lerp(1.0, (lost / GRIEVOUS).min(1.0)));
        *wound = Wound { flash, pointer: 1.0, from: now.hurt_from.filter(|_| now.is_alive()) };
    }
}

fn flash(
    wound: Res<Wound>,
    edges: Single<(&mut BackgroundGradient, &mut Visibility), With<Edges>>,
) {
    let (mut gradient, mut visibility) = edges.into_inner();
    visibility.set_if_neq(shown(wound.flash > 0.0));
    *gradient = red_edges(wound.flash);
}

fn red_edges(strength: f32) -> BackgroundGradient {
    let stops = [(0.0, 74), (0.5 * strength, 100)]
        .map(|(alpha, at)| ColorStop::percent(palette::BLOOD.with_alpha(alpha), at));
    RadialGradient::new(UiPosition::CENTER, RadialGradientShape::FarthestCorner, stops.into())
        .into()
}

fn point(
    (wound, look): (Res<Wound>, Res<Look>),
    pointer: Single<(&mut BorderColor, &mut UiTransform, &mut Visibility), With<Pointer>>,
) {
    let (mut colour, mut transform, mut visibility) = pointer.into_inner();
    let from = wound.from.filter(|_| wound.pointer > 0.0);
    visibility.set_if_neq(shown(from.is_some()));
    if let Some(from) = from {
        colour.top = palette::HEALTH.with_alpha(0.9 * wound.pointer);
        // Yaw turns to the left, and the HUD turns clockwise.
        transform.rotation = Rot2::radians(look.yaw - from.radians());
    }
}
