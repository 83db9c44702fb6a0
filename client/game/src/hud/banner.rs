//! Announces a new objective, a peak of pressure or an unlocked ability, one at a time.

use std::collections::VecDeque;

use bevy::prelude::*;
use ravelin_shared::standing::Pressure;

use super::objective::task;
use super::widgets::{fade_to, heading, shown, strip, write};
use crate::link::{Begin, MatchApp, Seen, Stage, Step};
use crate::loading::Phase;
use crate::palette;
use crate::player::Legend;
use crate::settings::Action;

/// How long one shows, and for how much of that it fades, in seconds.
const LINGER: f32 = 3.5;
const FADING: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Banners>().add_systems(Begin, draw).add_systems(
        Update,
        (follow_match, follow_unlocks, show.run_if(in_state(Phase::Playing)))
            .chain()
            .in_set(Step::Show),
    );
}

#[derive(Resource, Default)]
struct Banners {
    /// The first is showing.
    waiting: VecDeque<(String, Color)>,
    /// For how long, in seconds.
    age: f32,
    told: Option<(u8, u8, bool)>,
}

#[derive(Component)]
struct Banner;

fn draw(mut commands: Commands) {
    commands.spawn((
        Node { top: px(146), ..strip() },
        children![(
            heading("", 32.0, palette::GOAL),
            Node { padding: UiRect::axes(px(130), px(5)), ..default() },
            BackgroundGradient::default(),
            Banner,
            Visibility::Hidden
        )],
    ));
}

fn follow_match((stage, seen): (Res<Stage>, Res<Seen>), mut banners: ResMut<Banners>) {
    let Some(now) = seen.player.own.standing.filter(|_| !seen.is_over()) else { return };
    let step = (now.round, now.objective, now.is_key_due);
    if banners.told.replace(step) != Some(step) {
        banners.waiting.push_back((task(&stage, &now), palette::GOAL));
    }
    let was_peak = seen.before.standing.is_some_and(|it| it.pressure == Pressure::Peak);
    if now.pressure == Pressure::Peak && !was_peak {
        banners.waiting.push_back(("The horde surges".into(), palette::DANGER));
    }
}

fn follow_unlocks(
    (stage, seen, legend): (Res<Stage>, Res<Seen>, Legend),
    mut banners: ResMut<Banners>,
) {
    let (now, before) = (seen.player.own.score.experience, seen.before.score.experience);
    for (slot, talent) in stage.player().abilities.iter().enumerate() {
        if before < talent.unlock && talent.unlock <= now {
            let key = legend.of(Action::ability(slot));
            let words = format!("{} unlocked: press {key}", stage.content[talent.id].title);
            banners.waiting.push_back((words, palette::TEXT));
        }
    }
}

fn show(
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    mut banners: ResMut<Banners>,
    banner: Single<(&mut Text, &mut TextColor, &mut TextShadow), With<Banner>>,
    backing: Single<(&mut Visibility, &mut BackgroundGradient), With<Banner>>,
) {
    let (mut text, mut colour, mut shadow) = banner.into_inner();
    let (mut visibility, mut backing) = backing.into_inner();
    if banners.age >= LINGER {
        banners.waiting.pop_front();
        banners.age = 0.0;
    }
    // They wait until the results have gone.
    let first = banners.waiting.front().filter(|_| !seen.is_over());
    visibility.set_if_neq(shown(first.is_some()));
    let Some((words, tint)) = first else { return };
    write(&mut text, words.clone());
    colour.0 = tint.with_alpha(colour.alpha());
    fade_to(&mut colour, &mut shadow, ((LINGER - banners.age) / FADING).min(1.0));
    let stops = [(0.0, 0), (1.0, 22), (1.0, 78), (0.0, 100)].map(|(share, at)| {
        ColorStop::percent(
            palette::PANEL.with_alpha(share * colour.alpha() * palette::PANEL.alpha()),
            at,
        )
    });
    *backing = LinearGradient::to_right(stops.into()).into();
    banners.age += time.delta_secs();
}
