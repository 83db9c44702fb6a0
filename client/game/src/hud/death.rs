//! Tells the dead how long they have to wait, and in a match how their revival goes.

use bevy::prelude::*;

use super::vignette::Vignette;
use super::widgets::{
    fill, fill_to, heading, keycap, label, lay_out, overlay, shown, track, write,
};
use crate::link::{Begin, Paused, Seen, Stage, Step};
use crate::palette;
use crate::settings::Action;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (count_down, show_revival).in_set(Step::Show));
}

#[derive(Component)]
struct Notice;

/// The part that only a match has.
#[derive(Component)]
struct Choices;

#[derive(Component)]
struct Revival;

#[derive(Component, Default)]
struct Countdown {
    /// On the frame clock, in seconds.
    died: f32,
}

fn draw(mut commands: Commands, mut vignettes: ResMut<Assets<Vignette>>) {
    commands.spawn((
        Notice,
        overlay(),
        BackgroundColor(Color::BLACK.with_alpha(0.45)),
        MaterialNode(vignettes.add(Vignette::fatal())),
        GlobalZIndex(-1),
        children![
            heading("You died", 72.0, palette::TEXT),
            (label("", 22.0), Countdown::default()),
            (
                Choices,
                Node {
                    flex_direction: FlexDirection::Column,
                    align_items: AlignItems::Center,
                    row_gap: px(12),
                    ..default()
                },
                children![
                    (
                        track(240.0, 10.0),
                        Outline::new(px(1), px(0), palette::FAINT),
                        children![(fill(palette::REVIVAL), Revival)]
                    ),
                    (
                        Node { align_items: AlignItems::Center, column_gap: px(10), ..default() },
                        children![
                            keycap(Action::Jump, 16.0),
                            label("Return to the keep now, and drop your guns", 18.0)
                        ],
                    ),
                ],
            )
        ],
    ));
}

fn count_down(
    (stage, seen, time, paused): (Res<Stage>, Res<Seen>, Res<Time<Real>>, Res<Paused>),
    mut notice: Single<&mut Visibility, With<Notice>>,
    countdown: Single<(&mut Countdown, &mut Text)>,
) {
    let ((mut countdown, mut text), own) = (countdown.into_inner(), &seen.player.own);
    notice.set_if_neq(shown(!own.is_alive() && !seen.is_over() && !paused.0));
    if own.score.deaths != seen.before.score.deaths {
        countdown.died = time.elapsed_secs();
    }
    let left = countdown.died + stage.content.rules.respawn_time.seconds() - time.elapsed_secs();
    let words = match own.downed {
        Some(downed) if downed.revived.0 > 0 => "You are being revived".into(),
        Some(downed) => format!("A comrade can revive you for {} s", downed.seconds_left.max(1)),
        None => format!("Back in {}", left.ceil().max(1.0)),
    };
    write(&mut text, words);
}

fn show_revival(
    seen: Res<Seen>,
    mut choices: Single<&mut Node, With<Choices>>,
    mut revival: Single<&mut Node, (With<Revival>, Without<Choices>)>,
) {
    let downed = seen.player.own.downed;
    lay_out(&mut choices, downed.is_some());
    fill_to(&mut revival, downed.map_or(0.0, |downed| downed.revived.share()));
}
