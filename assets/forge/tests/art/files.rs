//! The command, and the files that it writes.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::model::read;

fn forge(argument: impl AsRef<Path>) -> Output {
    Command::new(env!("CARGO_BIN_EXE_ravelin-forge")).arg(argument.as_ref()).output().unwrap()
}

#[test]
fn the_committed_files_are_what_the_forge_writes() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("art-{}", std::process::id()));

    let output = forge(&folder);

    assert!(output.status.success());
    let listing = String::from_utf8(output.stdout).unwrap();
    assert!(listing.lines().count() > 100);
    for (name, _) in listing.lines().map(|line| line.split_once(':').unwrap()) {
        let fresh = fs::read(folder.join(name)).unwrap();
        assert!(fresh == read(name), "{name} is stale. Run `cargo run -p ravelin-forge`.");
    }
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn an_unknown_flag_is_not_taken_for_a_folder() {
    let output = forge("--force");

    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("usage:"));
}
