//! `ravelin-server replay`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use ravelin_server::replay::{BadRecording, Entry, Playback, Reader};

#[derive(Args)]
pub struct Replay {
    /// What --record has written
    file: PathBuf,
    /// Print what happens, as `simulate` does
    #[arg(long)]
    events: bool,
    /// Stop after this many ticks, and print every actor
    #[arg(long, value_name = "TICKS")]
    until: Option<u64>,
}

/// These would seem to change the game, and the recording has its own. As variables they are meant for
/// the server, and are let pass.
pub fn refuse_rules(matches: &ArgMatches) -> Result<()> {
    for id in ["content", "level", "difficulty", "friendly_fire", "seed"] {
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            let flag = id.replace('_', "-");
            bail!("a recording holds its own settings, so `replay` takes no --{flag}.");
        }
    }
    Ok(())
}

impl Replay {
    pub fn run(&self, threads: usize) -> Result<()> {
        self.play(threads).with_context(|| format!("cannot replay {}", self.file.display()))
    }

    fn play(&self, threads: usize) -> Result<()> {
        let mut reader = Reader::new(BufReader::new(File::open(&self.file)?))?;
        let (mut playback, mut out) = (Playback::new(threads), BufWriter::new(io::stdout().lock()));
        loop {
            let ticks = playback.ticks();
            let entry = match reader.next_entry() {
                Ok(Some(Entry::Tick(_))) | Err(_) if self.until == Some(ticks) => break,
                Err(why @ BadRecording::Damaged(_)) if ticks > 0 => {
                    bail!("{why}, or play what comes before with --until {ticks}")
                }
                entry => entry?,
            };
            let Some(entry) = entry else { break };
            playback.play(entry, self.events.then_some(&mut out as &mut dyn Write))?;
        }
        if self.until.is_some() {
            playback.inspect(&mut out)?;
        }
        writeln!(out, "{}", serde_json::to_string(&playback.verdict()?)?)?;
        Ok(out.flush()?)
    }
}
