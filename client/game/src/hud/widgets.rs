//! The pieces that the HUD is made of.

use bevy::prelude::*;

use crate::palette;

/// Covers the window, with its children in a column in the middle.
pub fn overlay() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        row_gap: px(12),
        ..default()
    }
}

/// A point in the middle of the window, for children to be placed and turned around.
pub fn centre() -> Node {
    Node { position_type: PositionType::Absolute, left: percent(50), top: percent(50), ..default() }
}

/// A rounded backing, to be placed by its edges.
pub fn panel() -> Node {
    Node {
        position_type: PositionType::Absolute,
        flex_direction: FlexDirection::Column,
        padding: UiRect::axes(px(12), px(8)),
        row_gap: px(4),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    }
}

/// A strip across the window, to be placed by its top or bottom, with a column in its middle.
pub fn strip() -> Node {
    Node { height: Val::Auto, row_gap: px(4), ..overlay() }
}

pub fn label(text: &str, size: f32) -> impl Bundle + use<> {
    tinted(text, size, palette::TEXT)
}

pub fn tinted(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (
        Text::new(text),
        TextFont { font_size: size.into(), ..default() },
        TextColor(colour),
        TextShadow { offset: Vec2::ONE, color: palette::PANEL },
    )
}

/// A [`label`] on a backing of its own, to be read against anything.
pub fn plate(size: f32) -> impl Bundle + use<> {
    let padding = UiRect::axes(px(size * 0.4), px(size * 0.1));
    let layout = TextLayout { justify: Justify::Center, ..TextLayout::no_wrap() };
    (
        label("", size),
        layout,
        Node { position_type: PositionType::Relative, padding, ..panel() },
        BackgroundColor(palette::PANEL),
    )
}

/// The coloured part of a bar. Its width says how full the bar is.
pub fn fill(colour: Color) -> impl Bundle {
    (Node { height: percent(100), ..default() }, BackgroundColor(colour))
}

/// The empty part of a bar, for a [`fill`] to go in.
pub fn track(width: f32, height: f32) -> impl Bundle {
    (Node { width: px(width), height: px(height), ..default() }, BackgroundColor(palette::PANEL))
}

/// Makes a [`fill`] so full, from 0 to 1.
pub fn fill_to(fill: &mut Mut<Node>, share: f32) {
    fill.reborrow().map_unchanged(|node| &mut node.width).set_if_neq(percent(100.0 * share));
}

/// Unlike one that is only hidden, a node that is left out takes no room.
pub fn lay_out(node: &mut Mut<Node>, is_in: bool) {
    let display = if is_in { Display::Flex } else { Display::None };
    node.reborrow().map_unchanged(|node| &mut node.display).set_if_neq(display);
}

/// Fades a [`label`] together with its shadow.
pub fn fade_to(colour: &mut Mut<TextColor>, shadow: &mut Mut<TextShadow>, opacity: f32) {
    if colour.alpha() != opacity {
        colour.set_alpha(opacity);
        shadow.color.set_alpha(opacity * palette::PANEL.alpha());
    }
}

/// As minutes and seconds.
pub fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub fn shown(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// Changing a text lays it out again, even if it is the same.
pub fn write(text: &mut Mut<Text>, words: String) {
    if text.0 != words {
        text.0 = words;
    }
}
