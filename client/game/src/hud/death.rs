//! Tells the dead how long they have to wait.

use bevy::prelude::*;

use super::widgets::{label, overlay, shown, write};
use crate::link::{Seen, Stage, Step};
use crate::palette;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, draw).add_systems(Update, count_down.in_set(Step::Show));
}

#[derive(Component)]
struct Notice;

#[derive(Component, Default)]
struct Countdown {
    /// On the frame clock, in seconds.
    died: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Notice,
        overlay(),
        BackgroundColor(palette::BLOOD.darker(0.08).with_alpha(0.55)),
        GlobalZIndex(-1),
        children![label("You died", 56.0), (label("", 22.0), Countdown::default())],
    ));
}

fn count_down(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut notice: Single<&mut Visibility, With<Notice>>,
    countdown: Single<(&mut Countdown, &mut Text)>,
) {
    let ((mut countdown, mut text), own) = (countdown.into_inner(), &seen.player.own);
    notice.set_if_neq(shown(!own.is_alive()));
    if own.score.deaths != seen.before.score.deaths {
        countdown.died = time.elapsed_secs();
    }
    let left = countdown.died + stage.content.rules.respawn_time.seconds() - time.elapsed_secs();
    write(&mut text, format!("Back in {}", left.ceil().max(1.0)));
}
