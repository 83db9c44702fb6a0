//! The log. A thread of its own writes it, so that a reader who stalls cannot stop the game.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use ravelin_server::settings::LogFormat;

/// Past this many that wait, lines are lost.
const MAX_LINES: usize = 4096;
/// For the last lines to be written.
const PATIENCE: Duration = Duration::from_millis(400);

/// `None` asks for word once all before it is written.
#[derive(Clone)]
struct Lines(SyncSender<Option<Vec<u8>>>);

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.try_send(Some(line.into())).ok();
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Dropping it waits a little for the log to be written.
pub struct Log(Lines, Receiver<()>);

impl Drop for Log {
    fn drop(&mut self) {
        if self.0.0.try_send(None).is_ok() {
            self.1.recv_timeout(PATIENCE).ok();
        }
    }
}

pub fn start(format: LogFormat) -> io::Result<Log> {
    let ((sender, waiting), (written, word)) = (mpsc::sync_channel(MAX_LINES), mpsc::channel());
    let lines = Lines(sender);
    thread::Builder::new().name("log".into()).spawn(move || {
        for line in waiting {
            match line {
                Some(line) => drop(io::stderr().write_all(&line)),
                None => _ = written.send(()),
            }
        }
    })?;
    // sqlx would log statements, and the unknown parts of a URL.
    let filter = format!("info,sqlx=off,sqlx_postgres=off,{}", ravelin_net::LOG_FILTER);
    let (log, writer) = (tracing_subscriber::fmt().with_env_filter(filter), lines.clone());
    let log = log.with_target(false).with_writer(move || writer.clone());
    match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    Ok(Log(lines, word))
}
