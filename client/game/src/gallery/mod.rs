//! `ravelin gallery`: renders pictures of the content, with the code that draws a match.
//!
//! Each [`Picture`] sets the world up, and is taken once the world has settled.

pub mod camera;
mod cast;
mod darkroom;
mod landmarks;
mod screens;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bevy::prelude::*;
use clap::Args;
use ravelin_shared::content::{Content, Files};
use ravelin_shared::level::{DEFAULT_LEVEL, Level};

use self::darkroom::Darkroom;
use crate::link::Stage;

#[derive(Args)]
pub struct Gallery {
    /// Where the PNG files go
    #[arg(value_name = "DIR", required_unless_present = "list")]
    folder: Option<PathBuf>,
    /// Only the pictures that have one of these in their names
    #[arg(long, value_name = "TEXT,..", value_delimiter = ',')]
    only: Vec<String>,
    /// Print the names, and render nothing
    #[arg(long)]
    list: bool,
    /// The level whose landmarks are shown
    #[arg(long, value_name = "ID", default_value = DEFAULT_LEVEL)]
    level: String,
    /// Content to lay over the built-in, so that new art shows without a rebuild
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
}

pub struct Picture {
    /// The file's name, less `.png`.
    name: String,
    /// Of the window, in pixels.
    size: UVec2,
    /// Runs in `First`, so it may begin or end a match. The last picture's match is still on.
    set_up: Box<dyn FnOnce(&mut World) + Send + Sync>,
}

impl Picture {
    fn new(
        name: String,
        size: UVec2,
        set_up: impl FnOnce(&mut World) + Send + Sync + 'static,
    ) -> Picture {
        Picture { name, size, set_up: Box::new(set_up) }
    }
}

impl Gallery {
    /// The plugin that takes the pictures and exits. `None` if there is no more to do.
    pub fn prepare(self) -> Result<Option<impl Plugin>> {
        let mut files = Files::embedded();
        if let Some(folder) = &self.content {
            let complaint = || format!("cannot read the content in {}", folder.display());
            files = files.with_folder(folder).with_context(complaint)?;
        }
        let content = Arc::new(Content::load(files)?);
        let stage = Stage { level: Level::from_content(&content, &self.level)?.into(), content };
        let pictures = chosen(all(&stage), &self.only)?;
        let Some(folder) = self.folder.filter(|_| !self.list) else {
            pictures.iter().for_each(|picture| println!("{}", picture.name));
            return Ok(None);
        };
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Some(Darkroom::plugin(folder, pictures)))
    }
}

fn all(stage: &Stage) -> Vec<Picture> {
    [cast::pictures, landmarks::pictures, screens::pictures]
        .into_iter()
        .flat_map(|list| list(stage))
        .collect()
}

fn chosen(mut pictures: Vec<Picture>, only: &[String]) -> Result<Vec<Picture>> {
    for text in only {
        let is_found = pictures.iter().any(|picture| picture.name.contains(text));
        ensure!(is_found, "no picture has {text:?} in its name. `--list` prints the names.");
    }
    pictures.retain(|picture| only.is_empty() || only.iter().any(|it| picture.name.contains(it)));
    Ok(pictures)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(only: &[&str]) -> Result<Vec<String>> {
        let content = Arc::new(Content::embedded()?);
        let stage = Stage { level: Level::from_content(&content, DEFAULT_LEVEL)?.into(), content };
        let only: Vec<_> = only.iter().map(|it| it.to_string()).collect();
        Ok(chosen(all(&stage), &only)?.into_iter().map(|picture| picture.name).collect())
    }

    #[test]
    fn pictures_are_chosen_by_part_of_their_names() {
        let expected = ["character-brute", "landmark-lake-day", "landmark-lake-night"];

        assert_eq!(names(&["lake", "brute"]).unwrap(), expected);
        assert!(names(&["lake", "dragon"]).unwrap_err().to_string().contains("\"dragon\""));
    }
}
