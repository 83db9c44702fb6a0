//! Counts the processor time of the client's threads, which other programs' load does not add to.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ravelin_shared::time::TICK;

const THREADS: &str = "/proc/self/task";

pub struct Meter {
    skips_driver: bool,
    threads: Vec<Thread>,
    started: Instant,
}

struct Thread {
    schedstat: File,
    /// Its count at the start.
    nanoseconds: u64,
    /// The gamepads' thread wakes twenty times a second, however long a frame takes to rasterise.
    /// So it is charged for a tick's share of that time.
    goes_by_clock: bool,
}

impl Meter {
    /// A software driver's threads are the rasteriser, so they are left out.
    pub fn new(is_software: bool) -> Result<Meter> {
        fs::metadata("/proc/self/schedstat").context("the benchmark needs Linux")?;
        Ok(Meter { skips_driver: is_software, threads: Vec::new(), started: Instant::now() })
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
                let goes_by_clock = name.starts_with("gilrs");
                let thread = |schedstat| Thread { schedstat, nanoseconds: 0, goes_by_clock };
                self.threads.extend(File::open(path.join("schedstat")).map(thread));
            }
        }
        settle();
        for thread in &mut self.threads {
            thread.nanoseconds = nanoseconds(&mut thread.schedstat).unwrap_or_default();
        }
        self.started = Instant::now();
        Ok(())
    }

    pub fn stop(&mut self) -> Duration {
        settle();
        let share = TICK.div_duration_f64(self.started.elapsed()).min(1.0);
        let spent = self.threads.iter_mut().filter_map(|it| {
            let spent = Duration::from_nanos(nanoseconds(&mut it.schedstat)? - it.nanoseconds);
            Some(if it.goes_by_clock { spent.mul_f64(share) } else { spent })
        });
        spent.sum()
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
