//! Joins many clients from one thread, lets them play, and writes down what they received.

mod bot;
mod report;
mod tally;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Context;

use crate::protocol::{SEND_INTERVAL, TICK};
use bot::Bot;
use report::Report;

/// How long the last bot may take to join.
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Options {
    /// The server's UDP port, at 127.0.0.1.
    #[arg(long)]
    port: u16,
    /// How many clients to join.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// How long to play once the last has joined.
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// Where to write the figures.
    #[arg(long, value_name = "FILE")]
    json: PathBuf,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let server = SocketAddr::from((Ipv4Addr::LOCALHOST, options.port));
    let mut crowd = Crowd { bots: Vec::new(), next_frame: Instant::now() };

    let mut played = Duration::ZERO;
    let all_joined = crowd.join(server, options.count)?;
    crowd.bots.iter_mut().for_each(Bot::reset_tally);
    if all_joined {
        println!("playing");
        played = crowd.play(Duration::from_secs(options.seconds));
    }
    let report = Report::new(&crowd.bots, played);
    crowd.bots.into_iter().for_each(Bot::leave);

    fs::write(&options.json, serde_json::to_string_pretty(&report)? + "\n")
        .with_context(|| format!("cannot write {}", options.json.display()))?;
    if all_joined && report.dropped == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!(
        "{} of {} bots joined {server}, and {} were dropped. Is the server running and keeping up?",
        report.joined, options.count, report.dropped
    );
    Ok(ExitCode::FAILURE)
}

struct Crowd {
    bots: Vec<Bot>,
    next_frame: Instant,
}

impl Crowd {
    /// Whether all of them joined.
    fn join(&mut self, server: SocketAddr, count: u32) -> anyhow::Result<bool> {
        // One a frame, since a burst of requests would overflow the server's socket buffer.
        for client_id in 1..=count {
            self.bots.push(Bot::connect(server, client_id.into())?);
            self.run_frame();
        }
        let start = Instant::now();
        while !self.bots.iter().all(Bot::has_joined) {
            if start.elapsed() > JOIN_TIMEOUT {
                return Ok(false);
            }
            self.run_frame();
        }
        Ok(true)
    }

    /// How long they really played: the last frame may run over.
    fn play(&mut self, duration: Duration) -> Duration {
        let start = Instant::now();
        while start.elapsed() < duration {
            self.run_frame();
        }
        start.elapsed()
    }

    /// Sixty a second, like a client with a window.
    ///
    /// Every bot gets its update in the same frame, which may run long, so the frames up to the
    /// next update may catch up. Time lost beyond that stays lost, and shows in the report.
    fn run_frame(&mut self) {
        thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        self.bots.iter_mut().for_each(Bot::update);
        self.next_frame = (self.next_frame + TICK).max(Instant::now() - SEND_INTERVAL);
    }
}
