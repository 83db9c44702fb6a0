//! A slot for each of the player's abilities, under its experience and the behaviours on it.

use bevy::prelude::*;

use super::widgets::{fill, fill_to, label, panel, strip, tinted, track, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;
use crate::player::ABILITY_KEYS;

/// Of a slot's bar.
const WIDTH: f32 = 86.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (write_words, fill_bars).in_set(Step::Show));
}

/// Those with a number belong to that slot.
#[derive(Component, Clone, Copy)]
enum Reading {
    Behaviours,
    Experience,
    Key(usize),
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
    for (slot, talent) in stage.player().abilities.iter().take(ABILITY_KEYS.len()).enumerate() {
        let colour = Color::srgb_from_array(stage.content[talent.id].colour.to_array());
        commands.spawn((
            Node {
                position_type: PositionType::Relative,
                align_items: AlignItems::Center,
                padding: UiRect::all(px(5)),
                row_gap: px(2),
                ..panel()
            },
            BackgroundColor(palette::PANEL),
            ChildOf(row),
            children![
                (label("", 15.0), Reading::Key(slot)),
                (label("", 12.0), Reading::Title(slot)),
                (track(WIDTH, 4.0), children![(fill(colour), Charge(slot))]),
            ],
        ));
    }
    let words = children![
        (tinted("", 15.0, palette::FLASH), Reading::Behaviours),
        (label("", 13.0), Reading::Experience),
    ];
    commands.spawn((Node { bottom: px(20), ..strip() }, words)).add_child(row);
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
            Reading::Experience => format!("{} xp", own.score.experience),
            Reading::Title(slot) => content[stage.player().abilities[slot].id].title.clone(),
            Reading::Key(slot) => match (ABILITY_KEYS[slot].1, State::of(slot, &stage, &seen)) {
                (key, State::Locked(experience)) => format!("{key} {experience} xp"),
                (key, State::Cooling(seconds)) => format!("{key} {}s", seconds.ceil()),
                (key, State::Ready) => key.into(),
            },
        };
        write(&mut text, words);
        if let Reading::Key(slot) | Reading::Title(slot) = *reading {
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
