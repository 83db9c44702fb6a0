//! `ravelin preview`: shows a character or a level with the code that draws a match, and follows the
//! content's files as they are saved.
//!
//! Each good load begins a match with no server, in which [`Subject`] says what is on show. A view
//! keeps its camera in a resource of its own, which outlives those matches, and writes it to the
//! [`Tripod`]. Its interface needs [`Exhibit`] at the root, or it is hidden with the HUD.

mod faults;
mod figure;
mod guides;
mod level;
mod orbit;
mod panel;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use bevy::prelude::*;
use clap::Args;
use ravelin_server::baking::bakery;
use ravelin_server::level::{open_content, open_level, survey_arena};
use ravelin_shared::day::DUSK;
use ravelin_shared::ids::CharacterId;
use ravelin_shared::typed::{closest, composed, number};

use self::faults::Complaint;
use self::level::Survey;
use self::watch::Watcher;
pub use crate::gallery::camera::{Exhibit, Tripod};
use crate::link::{self, Stage};
use crate::player::Reading;

/// The level that a character stands on.
const FLOOR: &str = "flat";
/// Late morning, as a share of the day.
const TIME: f32 = 0.3 * DUSK;

#[derive(Args, Clone, Resource)]
pub struct Preview {
    /// A character, a level in the content, or a level's file
    #[arg(value_name = "KIND|LEVEL")]
    subject: String,
    /// The state whose clip plays first, such as Walk [default: its attack]
    #[arg(long, value_name = "STATE")]
    clip: Option<String>,
    /// Start paused, this far into the clip
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=600.0))]
    at: Option<f32>,
    /// Start this far round a character from its front, or a level from the south [default: 70, or 20]
    #[arg(long, value_name = "DEG", value_parser = number(-360.0..=360.0), allow_negative_numbers = true)]
    angle: Option<f32>,
}

/// What is on show. A level is the stage's own.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Subject {
    Kind(CharacterId),
    Level,
}

#[derive(Resource)]
struct Loads(Watcher<Result<Loaded>>);

/// A level has a survey.
type Loaded = (Stage, Subject, Option<Survey>);

impl Preview {
    /// Loads it for the first time. A fault now is an error, since there is nothing to show.
    pub fn prepare(self, content: Option<PathBuf>, data: PathBuf) -> Result<impl Plugin> {
        let level_file = Some(PathBuf::from(&self.subject)).filter(|it| it.is_file());
        let (preview, folder) = (self.clone(), content.clone());
        let load = move || preview.load(folder.as_deref(), Some(&data));
        let (first, watcher) = Watcher::start(content, level_file, load)?;
        let first = first?;
        Ok(move |app: &mut App| {
            // The game's own keys would open a menu that nobody can see.
            let game_keys = (Reading::Chat, Reading::Menu, Reading::Actions);
            watcher.offer(Ok(first.clone()));
            app.insert_resource(self.clone())
                .insert_resource(Loads(watcher.clone()))
                .configure_sets(Update, game_keys.run_if(|| false))
                .add_plugins((
                    crate::gallery::camera::plugin,
                    faults::plugin,
                    figure::plugin,
                    level::plugin,
                ))
                .add_systems(First, show_latest)
                .add_systems(Update, leave);
        })
    }

    fn load(&self, folder: Option<&Path>, data: Option<&Path>) -> Result<Loaded> {
        let (content, id) = (Arc::new(open_content(folder)?), composed(&self.subject));
        let (level, subject) = match content.character_named(&id) {
            Some(kind) => {
                figure::first_clip(self, &content[kind])?;
                (FLOOR, Subject::Kind(kind))
            }
            None if content.levels.contains_key(&id) || id.contains(['.', '/', '\\']) => {
                let arena = survey_arena(content, &self.subject, &bakery(data))?;
                let survey = Survey::of(&arena, &self.subject);
                survey.faults.iter().for_each(|fault| eprintln!("{fault}"));
                let stage = Stage { content: arena.content, level: arena.level };
                return Ok((stage, Subject::Level, Some(survey)));
            }
            None => {
                let kinds = content.characters.iter().map(|kind| &*kind.id);
                let hint = match closest(&id, kinds.chain(content.levels.keys().map(|it| &**it))) {
                    hint if hint.is_empty() && folder.is_none() => {
                        " Name your own folder with --content.".into()
                    }
                    hint => hint,
                };
                bail!("there is no character or level {id:?}.{hint}");
            }
        };
        let (content, level) = open_level(content, level)?;
        Ok((Stage { content, level: level.into() }, subject, None))
    }
}

fn show_latest(world: &mut World) {
    let Some(loaded) = world.resource::<Loads>().0.take() else { return };
    match loaded {
        Ok((stage, subject, survey)) => {
            let (low, high) = stage.level.geometry.bounds();
            let (middle, above) = (low.midpoint(high).to_array(), (high - low).length() / 3.0);
            let overview = Tripod::new(Vec3::from(middle) + above, middle.into(), TIME);
            let tripod = world.get_resource().copied().unwrap_or(overview);
            link::end(world);
            world.insert_resource(subject);
            survey.into_iter().for_each(|survey| world.insert_resource(survey));
            world.insert_resource(Complaint(None));
            tripod.stand(world, &stage, Vec::new());
        }
        Err(error) => {
            eprintln!("{error:#}");
            world.insert_resource(Complaint(Some(format!("{error:#}"))));
        }
    }
}

fn leave(keys: Res<ButtonInput<KeyCode>>, mut exit: MessageWriter<AppExit>) {
    if keys.just_pressed(KeyCode::Escape) {
        exit.write(AppExit::Success);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(subject: &str, clip: Option<&str>) -> Result<Subject, String> {
        let (subject, clip) = (subject.into(), clip.map(String::from));
        let loaded = Preview { subject, clip, at: None, angle: None }.load(None, None);
        loaded.map(|it| it.1).map_err(|error| error.to_string())
    }

    #[test]
    fn a_name_is_a_character_or_a_level_or_a_mistake() {
        assert!(matches!(load("brute", Some("walk")), Ok(Subject::Kind(_))));
        assert!(load("flat", None) == Ok(Subject::Level));
        assert!(load("brut", None).is_err_and(|why| why.ends_with("Closest: \"brute\".")));
        assert!(load("brute", Some("fly")).is_err_and(|why| why.contains("Idle, Walk")));
    }
}
