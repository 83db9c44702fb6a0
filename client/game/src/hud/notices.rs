//! Under the crosshair: what can be used here, what was picked up, and what is lacking.

use bevy::prelude::*;
use ravelin_client::Player;
use ravelin_shared::kit::Deed;
use ravelin_shared::protocol::snapshot::Offer;

use super::widgets::{cap, card, fill, fill_to, label, lay_out, overlay, shown, track, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::player::Legend;
use crate::settings::Action;

/// In seconds.
const LINGER: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (write_offer, fill_revival, write_news).in_set(Step::Show));
}

#[derive(Component)]
struct Prompt;

#[derive(Component)]
enum Part {
    Key,
    Words,
}

#[derive(Component)]
struct RevivalBar;

#[derive(Component, Default)]
struct News {
    seconds_left: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Node { top: px(112), row_gap: px(4), ..overlay() },
        children![
            (
                Prompt,
                Node {
                    position_type: PositionType::Relative,
                    flex_direction: FlexDirection::Row,
                    align_items: AlignItems::Center,
                    column_gap: px(10),
                    ..card()
                },
                BackgroundColor(palette::PANEL),
                children![(cap(16.0), Part::Key), (label("", 18.0), Part::Words)],
            ),
            (track(160.0, 8.0), RevivalBar, children![fill(palette::REVIVAL)]),
            (label("", 17.0), News::default())
        ],
    ));
}

fn write_offer(
    (stage, seen, legend): (Res<Stage>, Res<Seen>, Legend),
    mut prompt: Single<&mut Visibility, With<Prompt>>,
    mut parts: Query<(&Part, &mut Text, &mut Node)>,
) {
    let (content, Player { own, kit, motion, .. }) = (&stage.content, &seen.player);
    let offer = own.offer.filter(|_| !seen.is_over());
    prompt.set_if_neq(shown(offer.is_some()));
    let Some(offer) = offer else { return };
    let mut is_possible = true;
    let words = match offer {
        Offer::Gun(gun) if kit.has_free_place() => format!("Take the {}", content[gun].name),
        Offer::Gun(gun) => format!("Swap for the {}", content[gun].name),
        Offer::Door(id) => {
            let door = &stage.level.plan.doors[usize::from(id.0)];
            let name = &content[door.fixture].name;
            let needs = door.kind.needs.filter(|_| !door.is_behind(motion.position));
            match needs.filter(|key| kit.amount(*key, content).is_none()) {
                _ if own.open_doors.has(id) => format!("Close the {name}"),
                Some(key) => {
                    is_possible = false;
                    format!("Locked. You do not have the {}", content[key].name)
                }
                None => format!("Open the {name}"),
            }
        }
        Offer::Enter(vehicle) => format!("Drive the {}", content[vehicle].name),
        Offer::Leave(_) => {
            let pedals = legend.of_all(&[Action::Forward, Action::Back]);
            let wheel = legend.of_all(&[Action::Left, Action::Right]);
            format!("Get out   ·   Drive: {pedals}   ·   Steer: {wheel}")
        }
        Offer::Revive(_) => "Hold to revive".into(),
    };
    for (part, mut text, mut node) in &mut parts {
        if let Part::Key = part {
            lay_out(&mut node, is_possible);
            write(&mut text, legend.of(Action::Use));
        } else {
            write(&mut text, words.clone());
        }
    }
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
