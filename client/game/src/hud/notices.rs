//! Under the crosshair: what can be used here, what was picked up, and what is lacking.

use bevy::prelude::*;
use ravelin_client::Player;
use ravelin_shared::kit::Deed;
use ravelin_shared::protocol::snapshot::Offer;

use super::widgets::{label, overlay, write};
use crate::link::{Seen, Stage, Step};

/// In seconds.
const LINGER: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, draw)
        .add_systems(Update, (write_offer, write_news).in_set(Step::Show));
}

#[derive(Component)]
struct Prompt;

#[derive(Component, Default)]
struct News {
    seconds_left: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Node { top: px(100), ..overlay() },
        children![(label("", 20.0), Prompt), (label("", 17.0), News::default())],
    ));
}

fn write_offer((stage, seen): (Res<Stage>, Res<Seen>), mut text: Single<&mut Text, With<Prompt>>) {
    let (content, Player { own, kit, .. }) = (&stage.content, &seen.player);
    let offer = own.offer.map(|offer| match offer {
        Offer::Gun(gun) if kit.has_free_place() => format!("E  Take the {}", content[gun].name),
        Offer::Gun(gun) => format!("E  Swap for the {}", content[gun].name),
        Offer::Door(id) => {
            let door = &stage.level.plan.doors[usize::from(id.0)];
            let name = &content[door.fixture].name;
            match door.kind.needs.filter(|key| kit.amount(*key, content).is_none()) {
                _ if own.open_doors.has(id) => format!("E  Close the {name}"),
                Some(key) => format!("Locked. You do not have the {}", content[key].name),
                None => format!("E  Open the {name}"),
            }
        }
        Offer::Enter(vehicle) => format!("E  Drive the {}", content[vehicle].name),
        Offer::Leave(_) => "W S  Drive    A D  Steer    E  Get out".into(),
    });
    write(&mut text, offer.unwrap_or_default());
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
