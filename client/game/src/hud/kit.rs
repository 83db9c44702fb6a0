//! What the player carries: ammunition, a slot for each item, and keys.

use bevy::prelude::*;
use ravelin_shared::content::Role;
use ravelin_shared::ids::ItemId;

use super::widgets::{label, lay_out, panel, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::player::numbered;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (write_slots, write_ammunition).in_set(Step::Show));
}

/// With the key that selects it. An item that none selects is listed only while it is carried.
#[derive(Component)]
struct Slot(ItemId, Option<usize>);

#[derive(Component)]
struct Ammunition;

fn draw(mut commands: Commands, stage: Res<Stage>) {
    let content = &stage.content;
    let numbered = numbered(content).into_iter().zip(1..).map(|(item, key)| Slot(item, Some(key)));
    let keys = content
        .item_ids()
        .filter(|id| matches!(content[*id].role, Role::Key))
        .map(|id| Slot(id, None));
    let corner =
        Node { right: px(20), bottom: px(20), min_width: px(210), row_gap: px(2), ..panel() };
    commands.spawn((corner, BackgroundColor(palette::PANEL))).with_children(|list| {
        for slot in keys.chain(numbered) {
            list.spawn((label("", 13.0), slot));
        }
        list.spawn((label("", 30.0), Ammunition, Node { align_self: AlignSelf::End, ..default() }));
    });
}

fn write_slots(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut slots: Query<(&Slot, &mut Text, &mut TextColor, &mut Node)>,
) {
    let (content, kit) = (&stage.content, &seen.player.kit);
    for (&Slot(id, key), mut text, mut colour, mut node) in &mut slots {
        let (item, amount) = (&content[id], kit.amount(id, content));
        let name = match kit.guns().filter(|gun| gun.item == id).count() {
            2 => format!("{} x2", item.name),
            _ => item.name.clone(),
        };
        let figure = amount.map_or(String::new(), |amount| {
            format!(
                "{}{}",
                amount.ceil(),
                if matches!(item.role, Role::PowerUp(_)) { "s" } else { "" }
            )
        });
        write(
            &mut text,
            key.map_or(format!("  {name}"), |key| format!("{key} {name:20}{figure:>4}")),
        );
        colour.set_if_neq(TextColor(match amount {
            _ if kit.selected() == Some(id) || kit.is_running(item) => palette::FLASH,
            Some(amount) if amount > 0.0 => palette::TEXT,
            _ => palette::FAINT,
        }));
        lay_out(&mut node, key.is_some() || amount.is_some());
    }
}

fn write_ammunition(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut text: Single<&mut Text, With<Ammunition>>,
) {
    let (content, kit) = (&stage.content, &seen.player.kit);
    let words = match (kit.gun_in_hand(), kit.selected()) {
        (Some(_), _) if kit.is_reloading() => "Reloading".into(),
        (Some(gun), _) => format!("{} / {}", gun.rounds, gun.reserve(content)),
        (None, Some(melee)) => match kit.amount(melee, content).unwrap_or_default() {
            1.0 => "1 swing".into(),
            swings => format!("{swings} swings"),
        },
        (None, None) => "-".into(),
    };
    write(&mut text, words);
}
