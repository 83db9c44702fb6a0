//! Under the crosshair: what can be used here, what was picked up, and what is lacking.

use bevy::prelude::*;
use ravelin_client::Player;
use ravelin_shared::kit::Deed;
use ravelin_shared::protocol::snapshot::Offer;

use super::widgets::{fill, fill_to, label, overlay, shown, track, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;

/// In seconds.
const LINGER: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (write_offer, fill_revival, write_news).in_set(Step::Show));
}

#[derive(Component)]
struct Prompt;

#[derive(Component)]
struct RevivalBar;

#[derive(Component, Default)]
struct News {
    seconds_left: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Node { top: px(100), row_gap: px(4), ..overlay() },
        children![
            (label("", 20.0), Prompt),
            (track(160.0, 8.0), RevivalBar, children![fill(palette::REVIVAL)]),
            (label("", 17.0), News::default())
        ],
    ));
}

fn write_offer((stage, seen): (Res<Stage>, Res<Seen>), mut text: Single<&mut Text, With<Prompt>>) {
    let (content, Player { own, kit, motion, .. }) = (&stage.content, &seen.player);
    let offer = own.offer.map(|offer| match offer {
        Offer::Gun(gun) if kit.has_free_place() => format!("E  Take the {}", content[gun].name),
        Offer::Gun(gun) => format!("E  Swap for the {}", content[gun].name),
        Offer::Door(id) => {
            let door = &stage.level.plan.doors[usize::from(id.0)];
            let name = &content[door.fixture].name;
            let needs = door.kind.needs.filter(|_| !door.is_behind(motion.position));
            match needs.filter(|key| kit.amount(*key, content).is_none()) {
                _ if own.open_doors.has(id) => format!("E  Close the {name}"),
                Some(key) => format!("Locked. You do not have the {}", content[key].name),
                None => format!("E  Open the {name}"),
            }
        }
        Offer::Enter(vehicle) => format!("E  Drive the {}", content[vehicle].name),
        Offer::Leave(_) => "W S  Drive    A D  Steer    E  Get out".into(),
        Offer::Revive(_) => "Hold E  Revive".into(),
    });
    write(&mut text, offer.filter(|_| !seen.is_over()).unwrap_or_default());
}

fn fill_revival(
    seen: Res<Seen>,
    bar: Single<(&mut Visibility, &Children), With<RevivalBar>>,
    mut fills: Query<&mut Node>,
) {
    let (mut visibility, children) = bar.into_inner();
    let progress = match seen.player.own.offer {
        Some(Offer::Revive(progress)) if !seen.is_over() => Some(progress),
        _ => None,
    };
    visibility.set_if_neq(shown(progress.is_some()));
    if let (Some(progress), Ok(mut fill)) = (progress, fills.get_mut(children[0])) {
        fill_to(&mut fill, progress.share());
    }
}

fn write_news(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    line: Single<(&mut News, &mut Text)>,
) {
    let (mut news, mut text) = line.into_inner();
    let lack = seen.deeds.iter().find_map(|deed| match deed {
        Deed::Refused(item) => Some(format!("You do not have the {}", stage.content[*item].name)),
        _ => None,
    });
    let gain = seen.picked_up();
    news.seconds_left -= time.delta_secs();
    if let Some(words) = lack.or(gain.map(|item| format!("+ {}", stage.content[item].name))) {
        (news.seconds_left, text.0) = (LINGER, words);
    } else if news.seconds_left <= 0.0 {
        write(&mut text, String::new());
    }
}
