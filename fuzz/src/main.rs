//! Runs the target that `RAVELIN_FUZZ` names: under libFuzzer, or else once on each file given.

#![cfg_attr(feature = "libfuzzer", no_main)]

use std::sync::LazyLock;
use std::{env, fs, process};

use ravelin_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    env::var("RAVELIN_FUZZ").ok().and_then(|name| ravelin_fuzz::named(&name)).unwrap_or_else(|| {
        let names: Vec<&str> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("error: set RAVELIN_FUZZ to one of: {}", names.join(" "));
        process::exit(2)
    })
});

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    (TARGET.run)(input);
});

/// Into the folder that `RAVELIN_FUZZ_SEEDS` names. One is run, so that no input pays for set-up.
#[cfg(feature = "libfuzzer")]
fn write_seeds() {
    let Some(folder) = env::var_os("RAVELIN_FUZZ_SEEDS") else { return };
    for (nth, seed) in (TARGET.seeds)().into_iter().enumerate() {
        assert!(nth > 0 || (TARGET.run)(&seed), "the first seed was refused");
        let path = std::path::Path::new(&folder).join(format!("seed-{nth}"));
        fs::write(path, seed).expect("fuzz/run has made the folder");
    }
}

#[cfg(not(feature = "libfuzzer"))]
fn main() -> std::io::Result<()> {
    let run = TARGET.run;
    env::args_os().skip(1).try_for_each(|path| fs::read(path).map(|input| _ = run(&input)))
}
