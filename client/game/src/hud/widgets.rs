//! The pieces that the HUD and the menus are made of.

use bevy::prelude::*;

use super::fonts;
use crate::palette;
use crate::player::Legend;
use crate::settings::Action;

/// Between a panel and the window's edge.
pub const GUTTER: f32 = 18.0;

/// What lies over the rest of the HUD, from the lowest.
pub mod layer {
    use bevy::prelude::GlobalZIndex;

    pub const SCORES: GlobalZIndex = GlobalZIndex(1);
    pub const CURTAIN: GlobalZIndex = GlobalZIndex(10);
    pub const MENU: GlobalZIndex = GlobalZIndex(11);
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, name_keys.after(crate::player::Reading::Actions));
}

/// Its text is whatever does this action now.
#[derive(Component)]
struct KeyFor(Action);

fn name_keys(legend: Legend, mut caps: Query<(&KeyFor, &mut Text)>) {
    for (KeyFor(action), mut text) in &mut caps {
        write(&mut text, legend.of(*action));
    }
}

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
pub fn card() -> Node {
    Node {
        position_type: PositionType::Absolute,
        flex_direction: FlexDirection::Column,
        padding: UiRect::axes(px(12), px(8)),
        row_gap: px(4),
        border_radius: BorderRadius::all(px(4)),
        ..default()
    }
}

/// The solid panel of a dialog, laid out as `node` is.
pub fn sheet(node: Node) -> impl Bundle {
    let (padding, border) = (UiRect::axes(px(26), px(20)), UiRect::top(px(3)));
    (
        Node { padding, border, border_radius: BorderRadius::all(px(4)), flex_shrink: 0.0, ..node },
        BackgroundColor(palette::CURTAIN),
        BorderColor::all(palette::GOAL),
        Outline::new(px(1), px(0), palette::WELL),
    )
}

/// A gold line that fades out to the right.
pub fn rule(width: f32) -> impl Bundle {
    let stops =
        vec![ColorStop::auto(palette::GOAL), ColorStop::auto(palette::GOAL.with_alpha(0.0))];
    (
        Node {
            width: px(width),
            height: px(2),
            flex_shrink: 0.0,
            margin: UiRect::bottom(px(6)),
            ..default()
        },
        BackgroundGradient::from(LinearGradient::to_right(stops)),
    )
}

/// A strip across the window, to be placed by its top or bottom, with a column in its middle.
pub fn strip() -> Node {
    Node { height: Val::Auto, row_gap: px(4), ..overlay() }
}

pub fn label(text: &str, size: f32) -> impl Bundle + use<> {
    tinted(text, size, palette::TEXT)
}

pub fn tinted(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    set_in(Handle::default(), text, size, colour)
}

/// In the display face.
pub fn heading(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    set_in(fonts::DISPLAY, text, size, colour)
}

/// In a lighter face, and broken into lines even if it has no spaces.
pub fn paragraph(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    let layout = TextLayout { linebreak: LineBreak::WordOrCharacter, ..default() };
    (set_in(fonts::PROSE, text, size, colour), layout)
}

fn set_in(font: Handle<Font>, text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (
        Text::new(text),
        TextFont::from_font_size(size).with_font(font),
        TextColor(colour),
        TextShadow { offset: Vec2::ONE, color: palette::PANEL },
    )
}

/// The look of a key, with no name on it yet.
pub fn cap(size: f32) -> impl Bundle + use<> {
    let node = Node {
        padding: UiRect::axes(px(size * 0.42), px(size * 0.06)),
        border: UiRect::bottom(px(2)),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    let words = (Text::default(), TextFont::from_font_size(size), TextColor(palette::CURTAIN));
    (
        node,
        words,
        TextLayout::no_wrap(),
        BackgroundColor(palette::TEXT),
        BorderColor::all(palette::FAINT),
    )
}

/// The key that does an action.
pub fn keycap(action: Action, size: f32) -> impl Bundle + use<> {
    (cap(size), KeyFor(action))
}

/// A [`label`] on a backing of its own, to be read against anything.
pub fn plate(size: f32) -> impl Bundle + use<> {
    let padding = UiRect::axes(px(size * 0.4), px(size * 0.1));
    let layout = TextLayout { justify: Justify::Center, ..TextLayout::no_wrap() };
    (
        label("", size),
        layout,
        Node { position_type: PositionType::Relative, padding, ..card() },
        BackgroundColor(palette::PANEL),
    )
}

/// The coloured part of a bar. Its width says how full the bar is.
pub fn fill(colour: Color) -> impl Bundle {
    fill_at(colour, 0.0)
}

/// A [`fill`] that starts so full, from 0 to 1.
pub fn fill_at(colour: Color, share: f32) -> impl Bundle {
    (
        Node { width: percent(100.0 * share), height: percent(100), ..default() },
        BackgroundColor(colour),
    )
}

/// The empty part of a bar, for a [`fill`] to go in.
pub fn track(width: f32, height: f32) -> impl Bundle {
    (Node { width: px(width), height: px(height), ..default() }, BackgroundColor(palette::WELL))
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
