//! What has been said lately, and the line that the player is typing.

use bevy::prelude::*;
use ravelin_shared::protocol::post::{Notice, tidy_chat};

use super::plain;
use super::widgets::{GUTTER, card, fade_to, label, lay_out, shown, tinted, write};
use crate::link::{Begin, Seen, Step};
use crate::palette;
use crate::player::ChatLine;

const MOST: usize = 7;
/// How long a line stays, and for how much of that it fades, in seconds.
const LINGER: f32 = 12.0;
const FADING: f32 = 2.0;
const SIZE: f32 = 15.0;
const WIDTH: f32 = 350.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, ((add_lines, fade).chain(), write_draft).in_set(Step::Show));
}

#[derive(Component)]
struct Log;

#[derive(Component)]
struct Line {
    /// In seconds.
    age: f32,
    backing: Color,
}

#[derive(Component)]
struct Draft;

fn draw(mut commands: Commands) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::End,
        align_items: AlignItems::Start,
        row_gap: px(2),
        ..default()
    };
    let log = Node { max_height: px(236), overflow: Overflow::clip(), ..column.clone() };
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            left: px(GUTTER),
            bottom: px(112),
            width: px(WIDTH),
            ..column
        },
        children![
            (Log, log),
            (
                Draft,
                Node {
                    position_type: PositionType::Relative,
                    width: px(WIDTH),
                    padding: UiRect::axes(px(6), px(4)),
                    ..card()
                },
                BackgroundColor(palette::CURTAIN),
                children![(label("", SIZE), wrapping())],
            ),
        ],
    ));
}

fn wrapping() -> impl Bundle {
    let layout = TextLayout { linebreak: LineBreak::WordOrCharacter, ..default() };
    (layout, Node { min_width: px(0), width: percent(100), ..default() })
}

fn add_lines(mut commands: Commands, seen: Res<Seen>, log: Single<Entity, With<Log>>) {
    for notice in &seen.notices {
        let Notice::Chat { name, text } = notice else { continue };
        let Some(text) = tidy_chat(&plain(text)) else { continue };
        let row = Node {
            width: px(WIDTH),
            flex_shrink: 0.0,
            padding: UiRect::axes(px(6), px(1)),
            column_gap: px(8),
            border_radius: BorderRadius::all(px(3)),
            overflow: Overflow::clip(),
            ..default()
        };
        // The server's lines are dark on gold, which nothing in a name or a text can bring about.
        let backing = if name.is_some() { palette::PANEL } else { palette::GOAL };
        let mut line = commands.spawn((Line { age: 0.0, backing }, row, ChildOf(*log)));
        if let Some(name) = name {
            // Laid out apart from the text, so that neither can turn the other round.
            let name = tinted(&plain(name), SIZE, palette::COMRADE);
            let place = Node {
                flex_shrink: 0.0,
                max_width: px(WIDTH / 2.0),
                overflow: Overflow::clip(),
                ..default()
            };
            line.with_child((place, children![(name, TextLayout::no_wrap())]));
            line.with_child((label(&text, SIZE), wrapping()));
        } else {
            line.with_children(|line| {
                let flat = TextShadow { offset: Vec2::ZERO, ..default() };
                line.spawn((tinted(&text, SIZE, palette::CURTAIN), wrapping())).insert(flat);
            });
        }
    }
}

/// Lines that have faded come back while the player types.
fn fade(
    mut commands: Commands,
    (typed, time): (Res<ChatLine>, Res<Time<Real>>),
    (log, children): (Single<&Children, With<Log>>, Query<&Children>),
    mut lines: Query<(&mut Line, &mut Node, &mut BackgroundColor)>,
    mut texts: Query<(&mut TextColor, &mut TextShadow)>,
) {
    let is_typing = typed.is_open();
    for (newer, entity) in log.iter().rev().enumerate() {
        let Ok((mut line, mut node, mut backing)) = lines.get_mut(entity) else { continue };
        if newer >= MOST {
            commands.entity(entity).despawn();
        }
        line.age += time.delta_secs();
        let opacity = if is_typing { 1.0 } else { ((LINGER - line.age) / FADING).clamp(0.0, 1.0) };
        lay_out(&mut node, opacity > 0.0);
        backing.set_if_neq(line.backing.with_alpha(line.backing.alpha() * opacity).into());
        for part in children.iter_descendants(entity) {
            if let Ok((mut colour, mut shadow)) = texts.get_mut(part) {
                fade_to(&mut colour, &mut shadow, opacity);
            }
        }
    }
}

fn write_draft(
    typed: Res<ChatLine>,
    draft: Single<(&mut Visibility, &Children), With<Draft>>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
) {
    let ((mut visibility, children), words) = (draft.into_inner(), typed.words());
    visibility.set_if_neq(shown(words.is_some()));
    let ([before, after], is_selected) = words.unwrap_or_default();
    if let Ok((mut text, mut colour)) = texts.get_mut(children[0]) {
        colour.set_if_neq(TextColor(if is_selected { palette::COMRADE } else { palette::TEXT }));
        write(&mut text, plain(&format!("Say: {before}|{after}")));
    }
}
