//! The clicks of the menus, from how they have changed since the frame before.

use std::mem::{Discriminant, discriminant};

use bevy::prelude::*;

use super::{Cue, Sounds};
use crate::menus::{Menu, Screen};
use crate::settings::Settings;

/// Seconds between the ticks of a slider that is dragged.
const TICKING: f32 = 0.08;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, click.before(super::perform));
}

#[derive(Default)]
struct Trail {
    /// The screens that led to the one that shows, and that one.
    screens: Vec<Discriminant<Screen>>,
    focus: (usize, usize),
}

impl Trail {
    fn follow(&mut self, screen: Option<&Screen>, focus: (usize, usize)) -> Option<Cue> {
        let has_moved = std::mem::replace(&mut self.focus, focus) != focus;
        let Some(screen) = screen else {
            let was_paused = self.screens.contains(&discriminant(&Screen::Pause));
            self.screens.clear();
            return was_paused.then_some(Cue::Back);
        };
        match self.screens.iter().position(|it| *it == discriminant(screen)) {
            Some(place) if place + 1 == self.screens.len() => has_moved.then_some(Cue::Hover),
            Some(place) => {
                self.screens.truncate(place + 1);
                Some(Cue::Back)
            }
            None => {
                // The game opens on a screen that nobody chose.
                let is_chosen = !self.screens.is_empty() || *screen == Screen::Pause;
                self.screens.push(discriminant(screen));
                match screen {
                    Screen::Notice { .. } | Screen::NewKey(_) => Some(Cue::Refusal),
                    _ => is_chosen.then_some(Cue::Click),
                }
            }
        }
    }
}

fn click(
    (menu, settings, time): (Res<Menu>, Res<Settings>, Res<Time<Real>>),
    (mut trail, mut quiet): (Local<Trail>, Local<f32>),
    mut sounds: Sounds,
) {
    *quiet += time.delta_secs();
    let is_set =
        menu.screen() == Some(&Screen::Settings) && settings.is_changed() && *quiet > TICKING;
    if let Some(cue) = trail.follow(menu.screen(), menu.focus()).or(is_set.then_some(Cue::Click)) {
        sounds.play(cue);
        *quiet = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_entering_and_going_back_each_sound_once() {
        let mut trail = Trail::default();
        let (title, settings) = (Screen::Title, Screen::Settings);
        let visits = [(&title, 0), (&title, 2), (&title, 2), (&settings, 0), (&title, 2)];

        let cues = visits.map(|(screen, row)| trail.follow(Some(screen), (row, 0)));

        assert_eq!(cues, [None, Some(Cue::Hover), None, Some(Cue::Click), Some(Cue::Back)]);
    }
}
