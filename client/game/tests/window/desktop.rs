//! A display of the test's own, and the game's window on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// For any one step. Only a test that has failed waits for this long.
const PATIENCE: Duration = Duration::from_secs(300);
/// Rendering in software is slow, and slower with each pixel.
pub const SMALL: &str = "(window_width: 480, window_height: 270, quality: Low)";

/// One window is all that a small machine can draw at a time.
static TURN: Mutex<()> = Mutex::new(());

/// It ends with the test, however that ends.
struct Process(Child);

pub struct Desktop {
    game: Option<Process>,
    screen: Option<Process>,
    display: String,
    pub data: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
pub fn until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    /// 640 by 480, with this as the settings file.
    pub fn with(settings: &str) -> Desktop {
        let turn = TURN.lock().unwrap_or_else(|failed| failed.into_inner());
        let mut screen = Command::new("Xvfb");
        screen.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "640x480x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let screen = screen.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut screen = Process(screen.expect("Xvfb is installed, by `scripts/setup test`"));
        let mut number = String::new();
        BufReader::new(screen.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();

        let (data, display) = (tempfile::tempdir().unwrap(), format!(":{}", number.trim()));
        fs::write(data.path().join("settings.ron"), settings).unwrap();
        Desktop { game: None, screen: Some(screen), display, data, _turn: turn }
    }

    pub fn start(&mut self, flags: &[&str], variables: &[(&str, &str)]) {
        let mut game = Command::new(env!("CARGO_BIN_EXE_ravelin"));
        game.arg("--data").arg(self.data.path()).args(flags);
        game.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").envs(variables.to_vec());
        self.game =
            Some(Process(game.stderr(File::create(self.log_path()).unwrap()).spawn().unwrap()));
    }

    fn log_path(&self) -> PathBuf {
        self.data.path().join("log")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log_path()).unwrap()
    }

    pub fn xdotool(&self, words: &[&str]) -> String {
        let output = Command::new("xdotool").args(words).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is installed, by `scripts/setup test`");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Does something to the game's window.
    pub fn window(&self, words: &[&str]) -> String {
        self.xdotool(&[&["search", "--onlyvisible", "--name", "^Ravelin"], words].concat())
    }

    pub fn press(&self, keys: &[&str]) {
        self.xdotool(&[&["key"], keys].concat());
    }

    /// The window's title names the screen that shows. `meanwhile` runs as it waits.
    #[track_caller]
    pub fn await_screen_and(&mut self, screen: &str, mut meanwhile: impl FnMut()) {
        let title =
            if screen.is_empty() { "Ravelin".into() } else { format!("Ravelin - {screen}") };
        until(&title, || {
            meanwhile();
            let end = self.game.as_mut().unwrap().0.try_wait().unwrap();
            assert_eq!(end, None, "the game has ended:\n{}", self.log());
            (self.window(&["getwindowname"]) == title).then_some(())
        });
        self.window(&["windowfocus", "--sync"]);
    }

    /// The title screen has no name.
    #[track_caller]
    pub fn await_screen(&mut self, screen: &str) {
        self.await_screen_and(screen, || ());
    }

    pub fn await_exit(&mut self) -> ExitStatus {
        until("the game to end", || self.game.as_mut().unwrap().0.try_wait().unwrap())
    }

    /// Why the game has failed. Drivers write lines of their own, which are left out.
    #[track_caller]
    pub fn await_failure(&mut self) -> String {
        let (status, log) = (self.await_exit(), self.log());
        let is_ours =
            |line: &&str| line.starts_with("error: ") && !line.contains("XDG_RUNTIME_DIR");
        let errors = Vec::from_iter(log.lines().filter(is_ours));
        assert_eq!(
            (status.code(), errors.len(), log.contains("panicked")),
            (Some(1), 1, false),
            "{log}"
        );
        errors[0].into()
    }

    pub fn unplug_screen(&mut self) {
        self.screen = None;
    }
}
