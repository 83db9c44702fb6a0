//! `ravelin-server`, run as a host runs it.

mod agones;
mod content;
mod hosting;
mod players;
mod postgres;
mod protocols;
mod replay;
mod rig;
mod settings;
mod simulate;
mod storage;
mod tutorial;

use std::process::{Command, Output};

fn server() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin-server"));
    command.env_clear();
    command
}

/// The one line of a run that failed.
#[track_caller]
fn complaint(output: Output) -> String {
    let text = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), text.lines().count()), (Some(1), 1), "{text}");
    text
}
