//! The map: a corner of it always, and the whole at a key. Both have the same pins.

use bevy::prelude::*;

use super::Panels;
use super::chart::{Chart, PIXELS};
use super::pins::{self, Pin, Shape};
use super::widgets::{
    GUTTER, heading, keycap, label, lay_out, overlay, paragraph, rule, sheet, shown, tinted, write,
};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::settings::Action;

/// The side of each on screen, and the metres across the small one.
const SMALL: f32 = 136.0;
const LARGE: f32 = 600.0;
const NEIGHBOURHOOD: f32 = 150.0;
const MOST_PINS: usize = 48;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (open, pins::gather.pipe(place), list_objectives).in_set(Step::Show));
}

/// Its children are its pins.
#[derive(Component)]
struct View {
    is_whole: bool,
}

/// Around the view of the same kind.
#[derive(Component)]
struct Mount {
    is_whole: bool,
}

/// What it shows. Its children are a sign, and the room for a caption.
#[derive(Component, Default, PartialEq)]
struct Peg(Option<(Shape, Color)>);

#[derive(Component)]
struct Task(usize);

fn draw(mut commands: Commands, stage: Res<Stage>, chart: Res<Chart>) {
    let mut view = |is_whole, side: f32| {
        let node =
            Node { width: px(side), height: px(side), overflow: Overflow::clip(), ..default() };
        let mut view =
            commands.spawn((View { is_whole }, node, ImageNode::new(chart.image.clone())));
        for _ in 0..MOST_PINS {
            let absolute = Node { position_type: PositionType::Absolute, ..default() };
            let room = Node {
                left: px(-80),
                top: px(9),
                width: px(160),
                justify_content: JustifyContent::Center,
                ..absolute.clone()
            };
            let caption = (label("", 14.0), TextLayout::no_wrap());
            view.with_child((
                Peg::default(),
                absolute,
                children![Node::default(), (room, children![caption])],
            ));
        }
        view.id()
    };
    let (small, large) = (view(false, SMALL), view(true, LARGE));

    let corner = Node {
        position_type: PositionType::Absolute,
        right: px(GUTTER),
        top: px(GUTTER),
        padding: UiRect::all(px(3)),
        border_radius: BorderRadius::all(px(4)),
        ..default()
    };
    commands
        .spawn((Mount { is_whole: false }, corner, BackgroundColor(palette::PANEL)))
        .add_child(small);

    let side =
        Node { width: px(270), flex_direction: FlexDirection::Column, row_gap: px(8), ..default() };
    let side = commands.spawn(side).with_children(|side| legend(side, &stage)).id();
    let board = commands
        .spawn(sheet(Node { column_gap: px(24), ..default() }))
        .add_children(&[large, side])
        .id();
    let shade = BackgroundColor(palette::CURTAIN.with_alpha(0.9));
    commands.spawn((Mount { is_whole: true }, overlay(), shade, ZIndex(2))).add_child(board);
}

fn legend(side: &mut ChildSpawnerCommands, stage: &Stage) {
    let mut letters = stage.level.name.trim_end_matches(".glb").chars();
    let name: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.take(16)).collect();
    side.spawn((heading(&super::plain(&name), 34.0, palette::TEXT), TextLayout::no_wrap()));
    side.spawn(rule(220.0));
    for (nth, objective) in
        stage.match_plan().iter().flat_map(|plan| &plan.objectives).enumerate().take(10)
    {
        side.spawn((
            Task(nth),
            paragraph(&format!("{}.  {}", nth + 1, objective.title), 16.0, palette::TEXT),
        ));
    }
    side.spawn(Node { flex_grow: 1.0, ..default() });
    let row = || Node { align_items: AlignItems::Center, column_gap: px(10), ..default() };
    for (shape, colour, words) in pins::key(stage) {
        side.spawn(row()).with_children(|row| {
            let place =
                Node { width: px(22), justify_content: JustifyContent::Center, ..default() };
            row.spawn(place)
                .with_children(|place| shape.dress(&mut place.spawn_empty(), colour, false));
            row.spawn(label(words, 15.0));
        });
    }
    let last = Node { margin: UiRect::top(px(10)), ..row() };
    side.spawn((last, children![keycap(Action::Map, 14.0), tinted("Close", 15.0, palette::FAINT)]));
}

fn open(panels: Res<Panels>, seen: Res<Seen>, mut mounts: Query<(&Mount, &mut Node)>) {
    for (mount, mut node) in &mut mounts {
        lay_out(&mut node, mount.is_whole == panels.map && !seen.is_over());
    }
}

fn place(
    In(pins): In<Vec<Pin>>,
    mut commands: Commands,
    (chart, seen, panels): (Res<Chart>, Res<Seen>, Res<Panels>),
    mut views: Query<(&View, &mut ImageNode, &Children)>,
    mut pegs: Query<(&mut Peg, &mut Visibility, &Children)>,
    (mut transforms, rooms): (Query<&mut UiTransform>, Query<&Children>),
    mut captions: Query<&mut Text>,
) {
    let Some((view, mut image, children)) = views.iter_mut().find(|it| it.0.is_whole == panels.map)
    else {
        return;
    };
    let (ground, side) = (chart.ground, if view.is_whole { LARGE } else { SMALL });
    let reach =
        if view.is_whole { ground.width() } else { NEIGHBOURHOOD.min(ground.width()) } / 2.0;
    let player = Vec2::new(seen.player.position.x, seen.player.position.z);
    let corner = player.max(ground.min + reach).min(ground.max - reach) - reach;
    let pixel = |point: Vec2| (point - ground.min) / ground.width() * PIXELS as f32;
    image.rect = Some(Rect::from_corners(pixel(corner), pixel(corner + 2.0 * reach)));

    let spots = pins.iter().filter_map(|pin| {
        let spot = (pin.at - corner) / (2.0 * reach) * side;
        let held = spot.clamp(Vec2::splat(7.0), Vec2::splat(side - 7.0));
        (pin.is_held || held == spot).then_some((pin, held))
    });
    // The first matter most, and the last are drawn on top.
    let mut spots = spots.take(MOST_PINS);
    for entity in children.iter().rev() {
        let Ok((mut peg, mut visibility, parts)) = pegs.get_mut(entity) else { continue };
        let next = spots.next();
        visibility.set_if_neq(shown(next.is_some()));
        let Some((pin, spot)) = next else { continue };
        if peg.set_if_neq(Peg(Some((pin.shape, pin.colour)))) {
            pin.shape.dress(&mut commands.entity(parts[0]), pin.colour, true);
        }
        if let Ok([mut whole, mut sign]) = transforms.get_many_mut([entity, parts[0]]) {
            whole.translation = Val2::px(spot.x, spot.y);
            sign.rotation = pin.shape.lean() * Rot2::radians(-pin.yaw);
        }
        if let Ok(mut text) = rooms.get(parts[1]).and_then(|room| captions.get_mut(room[0])) {
            write(&mut text, if view.is_whole { pin.caption.clone() } else { String::new() });
        }
    }
}

fn list_objectives(seen: Res<Seen>, mut tasks: Query<(&Task, &mut TextColor, &mut Node)>) {
    for (Task(nth), mut colour, mut node) in &mut tasks {
        lay_out(&mut node, seen.player.own.standing.is_some());
        if let Some(standing) = seen.player.own.standing {
            colour.set_if_neq(TextColor(pins::objective_colour(*nth, &standing)));
        }
    }
}
