//! Draws the page that is open, afresh whenever it changes.

use bevy::prelude::*;
use bevy::text::LetterSpacing;

use super::cells;
use super::page::{Face, Frame, Page, Row, Spot};
use super::state::Menu;
use crate::hud::icons;
use crate::hud::widgets::{
    fill_at, heading, layer, overlay, paragraph, rule, sheet, tinted, track,
};
use crate::link::Lasting;
use crate::palette;
use crate::player::{Keycaps, Reading};
use crate::settings::Settings;

const WIDTH: f32 = 700.0;
/// A sheet hangs from this far down, so that its tabs stay put as it grows.
const SHEET_TOP: f32 = 56.0;
const SHEET_HEIGHT: f32 = 440.0;
const LABEL_WIDTH: f32 = 220.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, redraw.after(Reading::Menu));
}

/// A cell, for the mouse to find.
#[derive(Component)]
pub struct Target(pub Spot, pub Face);

/// The part of a slider that its knob runs along.
#[derive(Component)]
pub struct Rail(pub Spot);

#[derive(Component)]
struct Drawn(Page, Spot);

type Spawner<'a> = ChildSpawnerCommands<'a>;

fn redraw(
    mut commands: Commands,
    (menu, settings, keycaps): (Res<Menu>, Res<Settings>, Res<Keycaps>),
    drawn: Option<Single<(Entity, &Drawn)>>,
    mut window: Single<&mut Window>,
) {
    let page = menu.page(&settings, &keycaps).map(|page| (page.within(menu.focus()), page));
    if drawn.as_ref().map(|it| (it.1.1, &it.1.0)) == page.as_ref().map(|it| (it.0, &it.1)) {
        return;
    }
    if let Some(drawn) = drawn {
        commands.entity(drawn.0).despawn();
    }
    // For the task bar, and for a screen reader.
    window.title = match page.as_ref().map(|(_, page)| (page.frame, &page.title)) {
        None => "Ravelin - Playing".into(),
        Some((Frame::Cover, _)) => "Ravelin".into(),
        Some((Frame::Loading(_), _)) => "Ravelin - Loading".into(),
        Some((_, title)) => format!("Ravelin - {title}"),
    };
    let Some((focus, page)) = page else { return };
    let mut root = commands.spawn((Drawn(page.clone(), focus), Lasting, overlay(), layer::MENU));
    match page.frame {
        Frame::Cover | Frame::Side => root.with_children(|root| side(root, &page, focus)),
        Frame::Loading(share) => root.with_children(|root| loading(root, &page, focus, share)),
        Frame::Dialog | Frame::Sheet => root
            .insert(BackgroundColor(palette::CURTAIN.with_alpha(0.7)))
            .with_children(|root| dialog(root, &page, focus)),
    };
}

fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

fn wordmark(parent: &mut Spawner, size: f32) {
    let square = Node { width: px(size * 1.25), height: px(size * 1.25), ..default() };
    parent.spawn((ImageNode::new(icons::EMBLEM), square));
    parent.spawn(heading("RAVELIN", size, palette::TEXT)).insert(LetterSpacing::Px(size * 0.09));
}

fn side(root: &mut Spawner, page: &Page, focus: Spot) {
    let node = Node {
        left: px(0),
        width: px(if page.frame == Frame::Cover { 680 } else { 560 }),
        align_items: AlignItems::Start,
        padding: UiRect::left(px(72)),
        row_gap: px(6),
        ..overlay()
    };
    let shade = ImageNode::new(icons::SHADE).with_mode(NodeImageMode::Stretch);
    root.spawn((Node { padding: UiRect::ZERO, ..node.clone() }, shade));
    root.spawn(node).with_children(|side| {
        if page.frame == Frame::Cover {
            wordmark(side, 80.0);
            let corner =
                Node { position_type: PositionType::Absolute, bottom: px(24), ..default() };
            let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
            side.spawn((tinted(version, 13.0, palette::FAINT), corner));
        } else {
            side.spawn(heading(&page.title, 56.0, palette::TEXT));
        }
        side.spawn(rule(300.0));
        let words = Node { width: px(300), margin: UiRect::bottom(px(26)), ..default() };
        side.spawn((words, children![paragraph(&page.words, 18.0, palette::GOAL)]));
        side.spawn(Node { width: px(300), ..column(4.0) })
            .with_children(|it| rows(it, page, focus));
    });
}

fn loading(root: &mut Spawner, page: &Page, focus: Spot, share: f32) {
    let foot = Node {
        position_type: PositionType::Absolute,
        bottom: px(0),
        width: percent(100),
        ..default()
    };
    root.spawn((ImageNode::new(icons::SKYLINE), foot));
    wordmark(root, 64.0);
    root.spawn((tinted(&page.title, 20.0, palette::GOAL), TextLayout::no_wrap()));
    let place = Node { margin: UiRect::top(px(36)), ..default() };
    root.spawn((place, children![(track(480.0, 8.0), children![fill_at(palette::GOAL, share)])]));
    root.spawn(tinted(&page.words, 16.0, palette::FAINT));
    let place = Node { width: px(140), margin: UiRect::top(px(28)), ..column(0.0) };
    root.spawn(place).with_children(|it| rows(it, page, focus));
}

fn dialog(root: &mut Spawner, page: &Page, focus: Spot) {
    let mut node = Node { width: px(WIDTH), ..column(6.0) };
    if page.frame == Frame::Sheet {
        (node.min_height, node.position_type, node.top) =
            (px(SHEET_HEIGHT), PositionType::Absolute, px(SHEET_TOP));
    }
    root.spawn(sheet(node)).with_children(|sheet| {
        sheet.spawn(heading(&page.title, 34.0, palette::TEXT));
        sheet.spawn(rule(WIDTH / 2.0));
        if !page.words.is_empty() {
            sheet.spawn(paragraph(&page.words, 18.0, palette::TEXT));
        }
        rows(sheet, page, focus);
    });
}

fn rows(parent: &mut Spawner, page: &Page, focus: Spot) {
    let is_panel = matches!(page.frame, Frame::Dialog | Frame::Sheet);
    for (nth, Row { label, cells }) in page.rows.iter().enumerate() {
        if is_panel && nth + 1 == page.rows.len() {
            let colour = if page.is_note_grave { palette::DANGER } else { palette::FAINT };
            let place = Node {
                flex_grow: 1.0,
                min_height: px(26),
                align_items: AlignItems::End,
                ..default()
            };
            parent.spawn((place, children![paragraph(&page.note, 15.0, colour)]));
        }
        let row = Node { column_gap: px(6), flex_shrink: 0.0, ..default() };
        parent.spawn(row).with_children(|row| {
            if !label.is_empty() {
                let colour = if nth == focus.0 { palette::GOAL } else { palette::TEXT };
                let place =
                    Node { width: px(LABEL_WIDTH), align_items: AlignItems::Center, ..default() };
                row.spawn((place, children![tinted(label, 17.0, colour)]));
            }
            for (column, cell) in cells.iter().enumerate() {
                let is_grand = matches!(page.frame, Frame::Cover | Frame::Side);
                cells::draw(row, &cell.0, (nth, column), (nth, column) == focus, is_grand);
            }
        });
    }
}
