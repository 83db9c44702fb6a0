//! Teaches the controls one at a time, each when it is of use, and each only once.

use bevy::prelude::*;
use ravelin_shared::content::Role;
use serde::{Deserialize, Serialize};

use super::widgets::{GUTTER, cap, card, label, lay_out, write};
use crate::link::{Begin, MatchApp, Reception, Seen, Stage, Step};
use crate::menus::Menu;
use crate::palette;
use crate::player::{Actions, Legend};
use crate::settings::{Action, Settings};

/// One that is not followed in this many seconds is not shown again either.
const PATIENCE: f32 = 14.0;
/// Between two, in seconds.
const REST: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Teacher>().add_systems(Begin, draw).add_systems(
        Update,
        (teach.run_if(resource_exists::<Reception>), show).chain().in_set(Step::Show),
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lesson {
    Move,
    Fire,
    Reload,
    Sprint,
    Map,
    Weapons,
    Ability,
    PowerUp,
    Jump,
    Crouch,
    Ping,
    View,
    Chat,
    Scores,
}

/// In order, each with its words and the actions that show that it is known.
const LESSONS: [(Lesson, &str, &[Action]); 14] = [
    (Lesson::Move, "Move", &[Action::Forward, Action::Left, Action::Back, Action::Right]),
    (Lesson::Fire, "Fire", &[Action::Fire]),
    (Lesson::Reload, "Reload", &[Action::Reload]),
    (Lesson::Sprint, "Sprint", &[Action::Sprint]),
    (Lesson::Map, "Open the map", &[Action::Map]),
    (Lesson::Weapons, "Change weapon", &[Action::NextWeapon]),
    (Lesson::Ability, "Use your first ability", &[Action::Ability(1)]),
    (
        Lesson::PowerUp,
        "Choose a power-up, and start it",
        &[Action::ChoosePowerUp, Action::UsePowerUp],
    ),
    (Lesson::Jump, "Jump", &[Action::Jump]),
    (Lesson::Crouch, "Crouch", &[Action::Crouch]),
    (Lesson::Ping, "Point a place out", &[Action::Ping]),
    (Lesson::View, "Look over your shoulder", &[Action::View]),
    (Lesson::Chat, "Chat", &[Action::Chat]),
    (Lesson::Scores, "Hold for the scores", &[Action::Scores]),
];

#[derive(Resource, Default)]
pub struct Teacher {
    pub showing: Option<Lesson>,
    /// Since it began to show, or the last one ended.
    seconds: f32,
}

#[derive(Component)]
struct Hint;

#[derive(Component)]
enum Part {
    Keys,
    Words,
}

impl Teacher {
    /// `due` is the first lesson that is of use now. Returns one that has shown for long enough.
    fn advance(&mut self, due: Option<Lesson>, is_still_due: bool, seconds: f32) -> Option<Lesson> {
        self.seconds += seconds;
        let spent = self.showing.filter(|_| self.seconds > PATIENCE);
        match self.showing {
            Some(_) if spent.is_some() || !is_still_due => *self = default(),
            None if self.seconds > REST => {
                *self = Teacher { showing: due, seconds: if due.is_some() { 0.0 } else { REST } }
            }
            _ => {}
        }
        spent
    }
}

fn draw(mut commands: Commands) {
    let node = Node {
        left: px(GUTTER),
        top: px(304),
        flex_direction: FlexDirection::Row,
        align_items: AlignItems::Center,
        column_gap: px(10),
        padding: UiRect::axes(px(14), px(10)),
        border: UiRect::left(px(3)),
        display: Display::None,
        ..card()
    };
    let parts = children![(cap(17.0), Part::Keys), (label("", 19.0), Part::Words)];
    commands.spawn((
        Hint,
        node,
        BackgroundColor(palette::PANEL),
        BorderColor::all(palette::GOAL),
        parts,
    ));
}

fn is_of_use(lesson: Lesson, Stage { content, .. }: &Stage, seen: &Seen) -> bool {
    let (kit, own, kind) = (&seen.player.kit, &seen.player.own, &content[content.player]);
    match lesson {
        Lesson::Reload => kit.gun_in_hand().is_some_and(|gun| {
            gun.magazines > 0
                && content[gun.item].gun().is_some_and(|it| gun.rounds < it.magazine / 2)
        }),
        Lesson::Ability => {
            let is_unlocked =
                kind.abilities.first().is_some_and(|it| it.unlock <= own.score.experience);
            is_unlocked && own.health < kind.hit_points
        }
        Lesson::PowerUp => (content.item_ids()).any(|id| {
            matches!(content[id].role, Role::PowerUp(_)) && kit.amount(id, content).is_some()
        }),
        _ => true,
    }
}

fn teach(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    (actions, menu): (Res<Actions>, Res<Menu>),
    mut teacher: ResMut<Teacher>,
    mut settings: ParamSet<(Legend, ResMut<Settings>)>,
) {
    let legend = settings.p0();
    let may_teach =
        legend.settings.hints && !menu.is_open() && seen.player.own.is_alive() && !seen.is_over();
    let unknown = || LESSONS.iter().filter(|it| !legend.settings.learned.contains(&it.0));
    let due = unknown().filter(|it| {
        may_teach && legend.bound(it.2[0]).is_some() && is_of_use(it.0, &stage, &seen)
    });
    let due = Vec::from_iter(due.map(|it| it.0));
    let is_done = |(lesson, _, keys): &&(Lesson, &str, &[Action])| {
        let has_walked = *lesson == Lesson::Move && actions.walk_stick != Vec2::ZERO;
        has_walked || keys.iter().any(|action| actions.was_pressed(*action))
    };
    let mut learned = Vec::from_iter(unknown().filter(is_done).map(|it| it.0));
    let is_still_due = teacher.showing.is_some_and(|it| due.contains(&it));
    learned.extend(teacher.advance(due.first().copied(), is_still_due, time.delta_secs()));
    if !learned.is_empty() {
        settings.p1().learned.extend(learned);
    }
}

fn show(
    (teacher, legend): (Res<Teacher>, Legend),
    mut hint: Single<&mut Node, With<Hint>>,
    mut parts: Query<(&Part, &mut Text)>,
) {
    let lesson = LESSONS.iter().find(|it| Some(it.0) == teacher.showing);
    lay_out(&mut hint, lesson.is_some());
    let Some((_, words, actions)) = lesson else { return };
    for (part, mut text) in &mut parts {
        write(
            &mut text,
            if let Part::Keys = part { legend.of_all(actions) } else { words.to_string() },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_stays_until_it_is_followed_and_the_next_waits_a_moment() {
        let mut teacher = Teacher::default();
        let mut after = |due, is_still_due, seconds| {
            (teacher.advance(Some(due), is_still_due, seconds), teacher.showing)
        };

        assert_eq!(after(Lesson::Fire, false, REST + 0.1), (None, Some(Lesson::Fire)));
        assert_eq!(after(Lesson::Move, true, 1.0), (None, Some(Lesson::Fire)));
        assert_eq!(after(Lesson::Map, false, 0.1), (None, None));
        assert_eq!(after(Lesson::Map, false, REST / 2.0), (None, None));
        assert_eq!(after(Lesson::Map, false, REST), (None, Some(Lesson::Map)));
        assert_eq!(after(Lesson::Map, true, PATIENCE + 0.1), (Some(Lesson::Map), None));
    }
}
