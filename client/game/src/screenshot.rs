//! `--screenshot`: saves an early frame of play in which the player is alive, and exits.

use std::fs::{self, File};
use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Context;
use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::failure::Failure;
use crate::link::Seen;
use crate::loading::Phase;

/// Time for the server to tell of everyone in view, and for them to appear, in seconds.
const WAIT: f32 = 0.75;

pub(super) fn plugin(app: &mut App) {
    let has_waited = |time: Res<Time<Real>>, mut since: Local<Option<f32>>| {
        time.elapsed_secs() >= *since.get_or_insert(time.elapsed_secs()) + WAIT
    };
    let is_alive = |seen: Option<Res<Seen>>| seen.is_some_and(|it| it.player.own.is_alive());
    let is_due =
        in_state(Phase::Playing).and_then(has_waited).and_then(is_alive).and_then(run_once);
    app.add_systems(PostUpdate, capture.run_if(is_due));
}

#[derive(Resource)]
pub struct Destination(PathBuf);

impl Destination {
    /// Fails now rather than after loading, and leaves the file as it was.
    pub fn check(path: PathBuf) -> anyhow::Result<Destination> {
        let is_png = path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("png"));
        anyhow::ensure!(is_png, "a screenshot is a PNG picture, so end its name with .png.");
        let (is_new, destination) = (path.symlink_metadata().is_err(), Destination(path));
        File::options()
            .create(true)
            .append(true)
            .open(&destination.0)
            .and_then(|_| if is_new { fs::remove_file(&destination.0) } else { Ok(()) })
            .with_context(|| destination.complaint())?;
        Ok(destination)
    }

    fn save(&self, image: Image) -> anyhow::Result<()> {
        let format = ImageFormat::Png.as_image_crate_format().expect("Bevy is built with PNG");
        let mut png = Cursor::new(Vec::new());
        image.try_into_dynamic()?.to_rgb8().write_to(&mut png, format)?;
        Ok(fs::write(&self.0, png.into_inner())?)
    }

    fn complaint(&self) -> String {
        format!("cannot write the screenshot {}", self.0.display())
    }
}

fn capture(mut commands: Commands) {
    commands.spawn(Screenshot::primary_window()).observe(save);
}

fn save(
    captured: On<ScreenshotCaptured>,
    (destination, failure): (Res<Destination>, Res<Failure>),
    mut exit: MessageWriter<AppExit>,
) {
    exit.write(match destination.save(captured.image.clone()) {
        Ok(()) => AppExit::Success,
        Err(error) => failure.record(format!("{}: {error}", destination.complaint())),
    });
}
