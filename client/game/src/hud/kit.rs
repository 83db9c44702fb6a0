//! What the player carries: a slot for each item, and the ammunition of the one in hand.

use bevy::prelude::*;
use ravelin_shared::content::{Content, Role};
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Kit;

use super::icons::Icons;
use super::results::ForFighting;
use super::widgets::{GUTTER, card, label, lay_out, tinted, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::player::{ChosenPowerUp, Legend, numbered};
use crate::settings::Action;

const SLOT: Vec2 = Vec2::new(62.0, 54.0);
/// A gun with less than this share of its magazine warns.
const LOW: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (light_slots, write_slots, write_hand).in_set(Step::Show));
}

/// It shows only while its item is carried.
#[derive(Component)]
struct Slot(ItemId);

#[derive(Component)]
enum Corner {
    Key(ItemId, Action),
    Amount(ItemId),
}

#[derive(Component)]
enum Hand {
    Name,
    Loaded,
    Spare,
}

fn draw(mut commands: Commands, stage: Res<Stage>, icons: Res<Icons>) {
    let content = &stage.content;
    let root = Node {
        position_type: PositionType::Absolute,
        right: px(GUTTER),
        bottom: px(GUTTER),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::End,
        row_gap: px(4),
        ..default()
    };
    let shelf = || Node {
        // A shelf that fits its slots exactly wraps them when rounding goes against it.
        width: px(6.5 * (SLOT.x + 4.0)),
        flex_wrap: FlexWrap::WrapReverse,
        justify_content: JustifyContent::End,
        column_gap: px(4),
        row_gap: px(4),
        ..default()
    };
    let slot = |item, height| {
        let node = Node {
            position_type: PositionType::Relative,
            width: px(SLOT.x),
            height: px(height),
            padding: UiRect::ZERO,
            border: UiRect::bottom(px(3)),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            ..card()
        };
        (Slot(item), node, BackgroundColor(palette::PANEL), children![icons.of(item, SLOT.x - 8.0)])
    };
    let corner = || Node { position_type: PositionType::Absolute, ..default() };
    commands.spawn((ForFighting, root)).with_children(|root| {
        root.spawn(Node { column_gap: px(4), align_items: AlignItems::End, ..default() })
            .with_children(|top| {
                for key in content.item_ids().filter(|id| matches!(content[*id].role, Role::Key)) {
                    top.spawn(slot(key, 40.0));
                }
                let hand = Node {
                    position_type: PositionType::Relative,
                    flex_direction: FlexDirection::Row,
                    align_items: AlignItems::End,
                    column_gap: px(8),
                    padding: UiRect::axes(px(14), px(2)),
                    ..card()
                };
                let raised = || Node { margin: UiRect::bottom(px(7)), ..default() };
                let parts = children![
                    (Hand::Name, tinted("", 15.0, palette::FAINT), raised()),
                    (Hand::Loaded, label("", 38.0)),
                    (Hand::Spare, tinted("", 18.0, palette::FAINT), raised()),
                ];
                top.spawn((hand, BackgroundColor(palette::PANEL), parts));
            });
        root.spawn(shelf()).with_children(|shelf| {
            for (item, nth) in numbered(content).into_iter().zip(1..=u8::MAX) {
                let (key, amount) = (Corner::Key(item, Action::Item(nth)), Corner::Amount(item));
                shelf
                    .spawn(slot(item, SLOT.y))
                    .with_child((
                        key,
                        tinted("", 13.0, palette::GOAL),
                        Node { left: px(5), top: px(1), ..corner() },
                    ))
                    .with_child((
                        amount,
                        label("", 12.0),
                        Node { right: px(4), bottom: px(0), ..corner() },
                    ));
            }
        });
    });
}

fn light_slots(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut slots: Query<(&Slot, &mut Node, &mut BorderColor, &mut BackgroundColor)>,
) {
    let (content, kit) = (&stage.content, &seen.player.kit);
    for (&Slot(id), mut node, mut edge, mut backing) in &mut slots {
        lay_out(&mut node, kit.amount(id, content).is_some());
        let light = match kit.is_running(&content[id]) {
            true => Some(palette::REVIVAL),
            false => (kit.selected() == Some(id)).then_some(palette::GOAL),
        };
        edge.set_if_neq(BorderColor::all(light.unwrap_or(Color::NONE)));
        backing.set_if_neq(light.map_or(palette::PANEL, |it| palette::PANEL.mix(&it, 0.16)).into());
    }
}

fn write_slots(
    (stage, seen, chosen): (Res<Stage>, Res<Seen>, Res<ChosenPowerUp>),
    legend: Legend,
    mut corners: Query<(&Corner, &mut Text)>,
) {
    let (content, kit) = (&stage.content, &seen.player.kit);
    for (corner, mut text) in &mut corners {
        let words = match *corner {
            Corner::Key(id, action) => {
                let chosen = legend.bound(Action::UsePowerUp).filter(|_| chosen.0 == Some(id));
                legend.bound(action).or(chosen).unwrap_or_default()
            }
            Corner::Amount(id) => amount(id, kit, content),
        };
        write(&mut text, words);
    }
}

fn amount(id: ItemId, kit: &Kit, content: &Content) -> String {
    let figure = kit.amount(id, content).unwrap_or_default().ceil();
    match (&content[id].role, kit.guns().filter(|gun| gun.item == id).count()) {
        (Role::PowerUp(_), _) => format!("{figure} s"),
        (_, 2) => format!("×2  {figure}"),
        _ => figure.to_string(),
    }
}

fn write_hand(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut texts: Query<(&Hand, &mut Text, &mut TextColor)>,
) {
    let (content, kit) = (&stage.content, &seen.player.kit);
    let name = kit.selected().map_or("Unarmed", |id| &content[id].name);
    let (loaded, spare, is_low) = match (kit.gun_in_hand(), kit.selected()) {
        (Some(gun), _) => {
            let full = content[gun.item].gun().map_or(1, |it| it.magazine);
            let is_low = f32::from(gun.rounds) < LOW * f32::from(full);
            (gun.rounds.to_string(), format!("/ {}", gun.reserve(content)), is_low)
        }
        (None, Some(melee)) => {
            let swings = kit.amount(melee, content).unwrap_or_default();
            (
                swings.to_string(),
                if swings == 1.0 { "swing" } else { "swings" }.into(),
                swings < 1.0,
            )
        }
        (None, None) => ("-".into(), String::new(), false),
    };
    for (part, mut text, mut colour) in &mut texts {
        match part {
            Hand::Name => {
                write(&mut text, if kit.is_reloading() { "Reloading" } else { name }.to_uppercase())
            }
            Hand::Spare => write(&mut text, spare.clone()),
            Hand::Loaded => {
                write(&mut text, loaded.clone());
                colour.set_if_neq(TextColor(if is_low { palette::DANGER } else { palette::TEXT }));
            }
        }
    }
}
