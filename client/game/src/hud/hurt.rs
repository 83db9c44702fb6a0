//! Reddens the edges of the view at a wound and near death, and points to where wounds came from.

use bevy::prelude::*;
use ravelin_shared::angle::Yaw;

use super::vignette::Vignette;
use super::widgets::{centre, overlay, shown};
use crate::link::{Begin, MatchApp, Seen, Stage, Step};
use crate::loading::Rehearsal;
use crate::palette;
use crate::player::Look;

/// In seconds.
const FLASH: f32 = 0.5;
const POINTER: f32 = 1.5;
/// A wound of this many points, armor included, flashes at full strength.
const GRIEVOUS: f32 = 25.0;
/// Of the ring that the pointers are arcs of.
const RADIUS: f32 = 120.0;
const POINTERS: usize = 4;
/// Wounds from within this many radians of each other share a pointer.
const SAME_WAY: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Wounds>()
        .add_systems(Begin, draw)
        .add_systems(Update, (feel, (flash, point)).chain().in_set(Step::Show));
}

#[derive(Resource, Default)]
struct Wounds {
    /// From 0 to 1, and fading, as is each pointer's strength.
    flash: f32,
    pointers: [(Yaw, f32); POINTERS],
}

impl Wounds {
    fn fade(&mut self, seconds: f32) {
        self.flash = (self.flash - seconds / FLASH).max(0.0);
        self.pointers.iter_mut().for_each(|it| it.1 = (it.1 - seconds / POINTER).max(0.0));
    }

    /// It takes the pointer that already points that way, or else the faintest.
    fn point_to(&mut self, from: Yaw) {
        let worth = |it: &(Yaw, f32)| {
            if it.1 > 0.0 && it.0.forward().dot(from.forward()) > SAME_WAY.cos() {
                -1.0
            } else {
                it.1
            }
        };
        if let Some(pointer) = self.pointers.iter_mut().min_by(|a, b| worth(a).total_cmp(&worth(b)))
        {
            *pointer = (from, 1.0);
        }
    }
}

#[derive(Component)]
struct Edges;

#[derive(Component)]
struct Pointer(usize);

fn draw(mut commands: Commands, mut vignettes: ResMut<Assets<Vignette>>) {
    let edges = MaterialNode(vignettes.add(Vignette::new(0.0)));
    commands.spawn((Rehearsal, overlay(), edges.clone()));
    commands.spawn((Rehearsal, overlay(), arc(1.0)));
    commands.spawn((Edges, overlay(), edges, GlobalZIndex(-1)));
    for index in 0..POINTERS {
        let ring = Node {
            width: px(2.0 * RADIUS),
            height: px(2.0 * RADIUS),
            margin: UiRect::all(px(-RADIUS)),
            border: UiRect::all(px(9)),
            border_radius: BorderRadius::MAX,
            ..centre()
        };
        let tip = Node {
            top: px(-17),
            width: px(16),
            height: px(16),
            margin: UiRect::left(px(-8)),
            ..centre()
        };
        let tip = (tip, UiTransform::from_rotation(Rot2::FRAC_PI_4), BackgroundColor::default());
        commands.spawn((Pointer(index), ring, arc(0.0), children![tip]));
    }
}

fn feel((seen, time): (Res<Seen>, Res<Time<Real>>), mut wounds: ResMut<Wounds>) {
    wounds.fade(time.delta_secs());
    if seen.wound() > 0.0 {
        wounds.flash = wounds.flash.max(0.2.lerp(1.0, (seen.wound() / GRIEVOUS).min(1.0)));
        let own = &seen.player.own;
        own.hurt_from.filter(|_| own.is_alive()).into_iter().for_each(|it| wounds.point_to(it));
    }
}

fn flash(
    (stage, seen, wounds, time): (Res<Stage>, Res<Seen>, Res<Wounds>, Res<Time<Real>>),
    edges: Single<(&MaterialNode<Vignette>, &mut Visibility), With<Edges>>,
    mut vignettes: ResMut<Assets<Vignette>>,
) {
    let (edges, mut visibility) = edges.into_inner();
    let throb = 0.6 + 0.2 * (time.elapsed_secs_wrapped() * 7.0).sin();
    let strength = wounds.flash.max(seen.danger(&stage).sqrt() * throb);
    visibility.set_if_neq(shown(strength > 0.0));
    if strength > 0.0
        && let Some(mut vignette) = vignettes.get_mut(edges)
    {
        *vignette = Vignette::new(strength);
    }
}

/// Solid at the top of a ring, and gone a little way round it.
fn arc(opacity: f32) -> BorderGradient {
    let stops = [(opacity, 0), (opacity * 0.7, 3), (0.0, 8)]
        .map(|(alpha, at)| ColorStop::percent(palette::HEALTH.with_alpha(alpha), at));
    LinearGradient::to_bottom(stops.into()).into()
}

fn point(
    (wounds, look): (Res<Wounds>, Res<Look>),
    mut pointers: Query<(
        &Pointer,
        &Children,
        &mut BorderGradient,
        &mut UiTransform,
        &mut Visibility,
    )>,
    mut tips: Query<&mut BackgroundColor>,
) {
    for (Pointer(index), children, mut gradient, mut transform, mut visibility) in &mut pointers {
        let (from, strength) = wounds.pointers[*index];
        visibility.set_if_neq(shown(strength > 0.0));
        if let (true, Ok(mut tip)) = (strength > 0.0, tips.get_mut(children[0])) {
            let opacity = (strength * 2.0).min(1.0);
            (*gradient, tip.0) = (arc(opacity), palette::HEALTH.with_alpha(opacity));
            // Yaw turns to the left, and the HUD turns clockwise.
            transform.rotation = Rot2::radians(look.yaw - from.radians());
            transform.scale = Vec2::splat(1.0 + 0.15 * strength.powi(12));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_that_wounds_come_from_has_one_pointer() {
        let mut wounds = Wounds::default();
        for radians in [0.1, 3.0, 6.2, 0.2, 3.1] {
            wounds.point_to(Yaw::from_radians(radians));
            wounds.fade(0.1);
        }

        assert_eq!(wounds.pointers.iter().filter(|it| it.1 > 0.0).count(), 2);
    }
}
