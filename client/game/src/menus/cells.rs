//! How each kind of cell looks.

use bevy::prelude::*;

use super::draw::{Rail, Target};
use super::page::{Face, Spot};
use crate::hud::widgets::{fill_at, heading, paragraph, tinted};
use crate::palette;

const SIZE: f32 = 17.0;
const HEIGHT: f32 = 34.0;
/// A field shows this many characters round its caret.
const FIELD_CHARS: usize = 40;

/// A grand one is an entry in the column of the title or the pause.
pub fn draw(
    row: &mut ChildSpawnerCommands,
    face: &Face,
    spot: Spot,
    has_focus: bool,
    is_grand: bool,
) {
    let mut node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        height: px(HEIGHT),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        column_gap: px(12),
        padding: UiRect::horizontal(px(12)),
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(4)),
        overflow: Overflow::clip(),
        ..default()
    };
    let (mut backing, mut edge, mut ink) = match has_focus {
        true => (palette::LIT, palette::GOAL, palette::TEXT),
        false => (palette::WELL, Color::NONE, palette::TEXT),
    };
    match face {
        Face::Button(_) if is_grand => {
            (node.height, node.justify_content) = (px(46), JustifyContent::Start);
            (node.border, node.border_radius) = (UiRect::left(px(4)), BorderRadius::ZERO);
            (backing, ink) = if has_focus { (backing, palette::GOAL) } else { (Color::NONE, ink) };
        }
        Face::Button(_) => {
            node.height = px(HEIGHT + 6.0);
            (backing, ink) =
                if has_focus { (palette::GOAL, palette::CURTAIN) } else { (backing, ink) };
        }
        Face::Card(..) => {
            (node.height, node.padding) = (px(132), UiRect::all(px(18)));
            (node.flex_direction, node.row_gap) = (FlexDirection::Column, px(6));
            (node.align_items, node.justify_content) = (AlignItems::Start, JustifyContent::Start);
        }
        Face::Tab(_, is_open) => {
            (node.border, node.border_radius) = (UiRect::bottom(px(2)), BorderRadius::ZERO);
            (backing, edge, ink) = match is_open {
                true => (Color::NONE, palette::GOAL, palette::GOAL),
                false => (Color::NONE, palette::WELL, palette::FAINT),
            };
            backing = if has_focus { palette::LIT } else { backing };
        }
        Face::Choice(_) => node.justify_content = JustifyContent::SpaceBetween,
        Face::Field(..) => (node.justify_content, node.column_gap) = (JustifyContent::Start, px(0)),
        Face::Slider(..) | Face::Key(_) => {}
    }
    let line = |words: &str, colour| (tinted(words, SIZE, colour), TextLayout::no_wrap());
    let accent = if has_focus { palette::GOAL } else { palette::FAINT };
    let look = (node, BackgroundColor(backing), BorderColor::all(edge));
    row.spawn((Target(spot, face.clone()), look)).with_children(|cell| match face {
        Face::Button(words) if is_grand => drop(cell.spawn(heading(words, 28.0, ink))),
        Face::Button(words) | Face::Tab(words, _) | Face::Key(words) => {
            cell.spawn(line(words, ink)).remove::<TextShadow>();
        }
        Face::Card(title, words) => {
            cell.spawn(heading(title, 28.0, if has_focus { palette::GOAL } else { ink }));
            cell.spawn(paragraph(words, 16.0, palette::TEXT));
        }
        Face::Choice(words) => {
            cell.spawn(tinted("‹", 26.0, accent));
            cell.spawn(line(words, ink));
            cell.spawn(tinted("›", 26.0, accent));
        }
        Face::Slider(words, share) => {
            let rail = Node {
                flex_grow: 1.0,
                height: px(4),
                align_items: AlignItems::Center,
                ..default()
            };
            let knob = Node {
                position_type: PositionType::Absolute,
                left: percent(100.0 * share),
                margin: UiRect::left(px(-7)),
                width: px(14),
                height: px(14),
                border_radius: BorderRadius::MAX,
                ..default()
            };
            let parts =
                children![fill_at(palette::GOAL, *share), (knob, BackgroundColor(palette::TEXT))];
            cell.spawn((Rail(spot), rail, BackgroundColor(palette::CURTAIN), parts));
            let place = Node { width: px(44), justify_content: JustifyContent::End, ..default() };
            cell.spawn((place, children![line(words, ink)]));
        }
        Face::Field(entry, example) => {
            let [before, after] = entry.halves(FIELD_CHARS);
            let marking = if entry.is_selected { palette::SELECTION } else { Color::NONE };
            // Even an empty text would take room.
            if !before.is_empty() {
                cell.spawn((line(&before, ink), BackgroundColor(marking)));
            }
            if has_focus {
                let caret = Node { width: px(2), height: px(20), flex_shrink: 0.0, ..default() };
                cell.spawn((caret, BackgroundColor(palette::GOAL)));
            }
            if !after.is_empty() {
                cell.spawn(line(&after, ink));
            } else if before.is_empty() {
                cell.spawn(line(example, palette::FAINT));
            }
        }
    });
}
