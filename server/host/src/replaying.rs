//! `ravelin-server replay`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use ravelin_server::replay::{Entry, Playback, Reader};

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

impl Replay {
    pub fn run(&self, threads: usize) -> Result<()> {
        self.play(threads).with_context(|| format!("cannot replay {}", self.file.display()))
    }

    fn play(&self, threads: usize) -> Result<()> {
        let mut reader = Reader::new(BufReader::new(File::open(&self.file)?))?;
        let (mut playback, mut out) = (Playback::new(threads), BufWriter::new(io::stdout().lock()));
        while let Some(entry) = reader.next_entry()? {
            if matches!(entry, Entry::Tick(_)) && self.until == Some(playback.ticks()) {
                break;
            }
            playback.play(entry, self.events.then_some(&mut out as &mut dyn Write))?;
        }
        if self.until.is_some() {
            playback.inspect(&mut out)?;
        }
        writeln!(out, "{}", serde_json::to_string(&playback.verdict()?)?)?;
        Ok(out.flush()?)
    }
}
