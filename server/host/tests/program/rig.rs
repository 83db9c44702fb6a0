//! A real server on loopback, and real clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use ravelin_client::join::{Identity, KnownServers, Why};
use ravelin_client::{Input, Joiner, Lost, Session};
use ravelin_net::wire::Udp;
use ravelin_shared::content::Content;
use ravelin_shared::protocol::join::{Passes, Refusal};
use ravelin_shared::protocol::post::{Notice, Petition};
use ravelin_shared::time::TICK;
use serde_json::Value;

pub const ANY: &str = "127.0.0.1:0";
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Content::embedded().unwrap().into());

#[track_caller]
pub fn until<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match check() {
            Some(found) => return found,
            None => assert!(start.elapsed() < PATIENCE, "it never happened"),
        }
        thread::sleep(TICK);
    }
}

/// Empty ground, and any free ports.
pub fn host(data: &Path) -> Command {
    let mut command = crate::server();
    command.args(["--bind", ANY, "--admin", ANY, "--rcon", ANY, "--data"]).arg(data);
    command.env("RAVELIN_LEVEL", "flat").env("RAVELIN_MONSTERS", "0");
    command
}

pub struct Server {
    pub child: Child,
    /// Of standard output and standard error.
    lines: Receiver<String>,
    pub log: String,
    pub address: SocketAddr,
    pub admin: SocketAddr,
}

impl Server {
    pub fn start(command: &mut Command) -> Server {
        let (output, input) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(input.try_clone().unwrap()).stderr(input);
        let (child, (sender, lines)) = (command.spawn().unwrap(), mpsc::channel());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let nowhere = ANY.parse().unwrap();
        let mut server =
            Server { child, lines, log: String::new(), address: nowhere, admin: nowhere };
        (server.address, server.admin) =
            (server.address_after("Ready on "), server.address_after("http://"));
        server
    }

    pub fn address_after(&mut self, words: &str) -> SocketAddr {
        self.logged(words).split([' ', '/', '"']).next().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn next_line(&mut self) -> String {
        let line = self
            .lines
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("it said only:\n{}", self.log));
        self.log += &format!("{line}\n");
        line
    }

    /// What follows some words in the first line that has them.
    #[track_caller]
    pub fn logged(&mut self, words: &str) -> String {
        loop {
            if let Some((_, rest)) = self.log.split_once(words) {
                return rest.lines().next().unwrap_or_default().into();
            }
            self.next_line();
        }
    }

    /// The events of a console line. An error goes to the log, and gives none.
    #[track_caller]
    pub fn command(&mut self, line: &str) -> Vec<Value> {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}\nhelp").unwrap();
        let events = std::iter::repeat_with(|| self.next_line())
            .filter_map(|it| serde_json::from_str(&it).ok());
        events
            .filter(|it: &Value| it["t"].is_number())
            .take_while(|it| it["event"] != "help")
            .collect()
    }

    pub fn get(&self, path: &str) -> (i32, String) {
        let response = minreq::get(format!("http://{}/{path}", self.admin)).send().unwrap();
        (response.status_code, response.as_str().unwrap().into())
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.get("metrics")
            .1
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }

    pub fn quit(&mut self) {
        writeln!(self.child.stdin.as_ref().unwrap(), "quit").unwrap();
        assert!(self.exit().success(), "{}", self.log);
    }

    pub fn exit(&mut self) -> ExitStatus {
        let status = until(|| self.child.try_wait().unwrap());
        self.log.extend(self.lines.iter().map(|line| line + "\n"));
        status
    }

    pub fn join(&self, identity: Identity, name: &str) -> Result<Player, Refusal> {
        self.join_with(identity, name, Passes::default())
    }

    pub fn join_with(
        &self,
        identity: Identity,
        name: &str,
        passes: Passes,
    ) -> Result<Player, Refusal> {
        let mut joiner = Joiner::new(CONTENT.clone(), KnownServers::in_memory());
        (joiner.identity, joiner.passes) = (Some(identity), passes);
        let seat = joiner.join(&self.address.into(), name).map_err(|error| match error.why {
            Why::Refused(refusal) => refusal,
            other => panic!("{other}"),
        })?;
        let wire = Box::new(Udp::reach(seat.address).unwrap());
        let mut player =
            Player { session: Session::new(seat, wire).unwrap(), start: Instant::now() };
        until(|| player.frame().map(|()| player.session.player()).unwrap());
        Ok(player)
    }

    /// Has a player kill something, and returns their experience after that.
    pub fn reward(&mut self, name: &str) -> u64 {
        let prey = format!("prey{}", self.log.len());
        self.command(&format!("spawn brute 90 0 90 --name {prey}"));
        self.command(&format!("damage {prey} 1e6 --from \"{name}\""));
        self.command(&format!("inspect \"{name}\""))[0]["experience"].as_u64().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub struct Player {
    pub session: Session,
    start: Instant,
}

impl Player {
    fn frame(&mut self) -> Result<(), Lost> {
        self.session.receive(self.start.elapsed())?;
        self.session.play(&Input::default());
        Ok(())
    }

    pub fn experience(&self) -> u64 {
        self.session.player().unwrap().own.score.experience.into()
    }

    pub fn say(&mut self, text: &str) {
        assert!(self.session.send(&Petition::Chat(text.into())));
        self.frame().unwrap();
    }

    /// The first line of chat that has some words.
    #[track_caller]
    pub fn hears(&mut self, words: &str) -> String {
        until(|| {
            self.frame().unwrap();
            self.session.take_notices().find_map(|notice| match notice {
                Notice::Chat { text, .. } if text.contains(words) => Some(text),
                _ => None,
            })
        })
    }

    #[track_caller]
    pub fn fate(mut self) -> Lost {
        until(|| self.frame().err())
    }
}

pub fn read_exactly(mut from: impl Read, count: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; count];
    from.read_exact(&mut bytes).ok().map(|()| bytes)
}
