//! Counts the processor time of the client's threads, which other programs' load does not add to.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::time::Duration;

use anyhow::{Context, Result};

const THREADS: &str = "/proc/self/task";

pub struct Meter {
    skips_driver: bool,
    /// Each thread's `schedstat`, with its count at the start.
    threads: Vec<(File, u64)>,
}

impl Meter {
    /// A software driver's threads are the rasteriser, so they are left out.
    pub fn new(is_software: bool) -> Result<Meter> {
        fs::metadata("/proc/self/schedstat").context("the benchmark needs Linux")?;
        Ok(Meter { skips_driver: is_software, threads: Vec::new() })
    }

    pub fn start(&mut self) -> Result<()> {
        let (process, id) = (fs::read_to_string("/proc/self/comm")?, std::process::id());
        self.threads.clear();
        for thread in fs::read_dir(THREADS)? {
            let path = thread?.path();
            // A thread may end at any time.
            let Ok(name) = fs::read_to_string(path.join("comm")) else { continue };
            // The game and the engine name their threads. Mesa's queue keeps the process's name.
            let is_nameless = name == process && !path.ends_with(id.to_string());
            if !(self.skips_driver && (is_nameless || name.starts_with("llvmpipe"))) {
                self.threads.extend(File::open(path.join("schedstat")).map(|file| (file, 0)));
            }
        }
        settle();
        for (file, start) in &mut self.threads {
            *start = nanoseconds(file).unwrap_or_default();
        }
        Ok(())
    }

    pub fn stop(&mut self) -> Duration {
        settle();
        let spent =
            self.threads.iter_mut().filter_map(|(file, start)| Some(nanoseconds(file)? - *start));
        Duration::from_nanos(spent.sum())
    }
}

/// The kernel brings a thread's count up to date when it stops running.
fn settle() {
    std::thread::sleep(Duration::from_micros(1));
}

fn nanoseconds(schedstat: &mut File) -> Option<u64> {
    let mut text = String::new();
    schedstat.rewind().and_then(|()| schedstat.read_to_string(&mut text)).ok()?;
    text.split(' ').next()?.parse().ok()
}
