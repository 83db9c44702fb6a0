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

pub fn label(text: &str, size: f32) -> impl Bundle + use<> {
    (
        Text::new(text),
        TextFont { font_size: size.into(), ..default() },
        TextColor(palette::TEXT),
        TextShadow { offset: Vec2::ONE, color: palette::PANEL },
    )
}

/// The coloured part of a bar. Its width says how full the bar is.
pub fn fill(colour: Color) -> impl Bundle {
    (Node { height: percent(100), ..default() }, BackgroundColor(colour))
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
