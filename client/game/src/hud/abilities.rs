//! A slot for each of the player's abilities, under its experience and the behaviours on it.

use bevy::prelude::*;

use super::results::ForFighting;
use super::widgets::{GUTTER, card, fill_to, keycap, label, plate, strip, tinted, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::settings::Action;
use ravelin_shared::command::Buttons;

const SLOT: Vec2 = Vec2::new(86.0, 54.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (write_words, fill_bars).in_set(Step::Show));
}

/// Those with a number belong to that slot.
#[derive(Component, Clone, Copy)]
enum Reading {
    Behaviours,
    Experience,
    Wait(usize),
    Title(usize),
}

/// It fills as that slot's ability cools down.
#[derive(Component)]
struct Charge(usize);

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Until the player has this much experience.
    Locked(u32),
    /// For this many seconds more.
    Cooling(f32),
    Ready,
}

impl State {
    fn of(slot: usize, stage: &Stage, seen: &Seen) -> State {
        let (unlock, wait) =
            (stage.player().abilities[slot].unlock, seen.player.cooldowns.of(slot));
        match wait.0 {
            _ if seen.player.own.score.experience < unlock => State::Locked(unlock),
            0 => State::Ready,
            _ => State::Cooling(wait.seconds()),
        }
    }
}

fn draw(mut commands: Commands, stage: Res<Stage>) {
    let row = commands.spawn(Node { column_gap: px(4), ..default() }).id();
    for (slot, talent) in stage.player().abilities.iter().take(Buttons::ABILITIES.len()).enumerate()
    {
        let colour = Color::srgb_from_array(stage.content[talent.id].colour.to_array());
        let node = Node {
            position_type: PositionType::Relative,
            width: px(SLOT.x),
            height: px(SLOT.y),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            padding: UiRect::ZERO,
            row_gap: px(3),
            overflow: Overflow::clip(),
            ..card()
        };
        let charge = Node {
            position_type: PositionType::Absolute,
            left: px(0),
            bottom: px(0),
            height: px(3),
            ..default()
        };
        let top =
            children![keycap(Action::ability(slot), 13.0), (label("", 13.0), Reading::Wait(slot))];
        commands.spawn((
            node,
            BackgroundColor(palette::PANEL),
            ChildOf(row),
            children![
                (charge, BackgroundColor(colour), Charge(slot)),
                (Node { align_items: AlignItems::Center, ..default() }, top),
                (label("", 13.0), TextLayout::no_wrap(), Reading::Title(slot)),
            ],
        ));
    }
    let words = children![
        (tinted("", 17.0, palette::GOAL), Reading::Behaviours),
        (plate(13.0), Reading::Experience),
    ];
    commands.spawn((ForFighting, Node { bottom: px(GUTTER), ..strip() }, words)).add_child(row);
}

fn write_words(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut texts: Query<(&Reading, &mut Text, &mut TextColor)>,
) {
    let (content, own) = (&stage.content, &seen.player.own);
    for (reading, mut text, mut colour) in &mut texts {
        let words = match *reading {
            Reading::Behaviours => {
                let titles = content.behaviours_in(own.behaviours).map(|it| it.title.as_str());
                Vec::from_iter(titles.filter(|title| !title.is_empty())).join("   ")
            }
            Reading::Experience => match own.score.kills {
                1 => format!("1 kill  ·  {} xp", own.score.experience),
                kills => format!("{kills} kills  ·  {} xp", own.score.experience),
            },
            Reading::Title(slot) => content[stage.player().abilities[slot].id].title.clone(),
            Reading::Wait(slot) => match State::of(slot, &stage, &seen) {
                State::Locked(experience) => format!("  {experience} xp"),
                State::Cooling(seconds) => format!("  {} s", seconds.ceil()),
                State::Ready => String::new(),
            },
        };
        write(&mut text, words);
        if let Reading::Wait(slot) | Reading::Title(slot) = *reading {
            let is_ready = State::of(slot, &stage, &seen) == State::Ready;
            colour.set_if_neq(TextColor(if is_ready { palette::TEXT } else { palette::FAINT }));
        }
    }
}

fn fill_bars((stage, seen): (Res<Stage>, Res<Seen>), mut bars: Query<(&Charge, &mut Node)>) {
    for (&Charge(slot), mut node) in &mut bars {
        let whole = stage.content[stage.player().abilities[slot].id].downtime().seconds();
        let share = match State::of(slot, &stage, &seen) {
            State::Locked(_) => 0.0,
            State::Cooling(seconds) => 1.0 - seconds / whole.max(seconds),
            State::Ready => 1.0,
        };
        fill_to(&mut node, share);
    }
}
