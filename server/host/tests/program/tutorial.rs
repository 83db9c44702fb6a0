//! Does what `docs/tutorial.md` says, block by block. A client with no window stands for the game.

use std::fs;
use std::path::Path;

use ravelin_client::join::Identity;
use tempfile::tempdir;

use crate::rig::{ANY, Player, Server};

struct Desk<'a> {
    folder: &'a Path,
    server: Option<Server>,
    identity: Identity,
    player: Option<Player>,
    /// The health of each that the console has spawned.
    healths: Vec<f64>,
}

impl Desk<'_> {
    fn shell(&mut self, line: &str) {
        let (at, mut program) = (|path| self.folder.join(path), crate::server());
        program.current_dir(self.folder).env("RAVELIN_DATA", "data");
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["mkdir", "-p", path] => fs::create_dir_all(at(path)).unwrap(),
            ["cp", from, to] => drop(fs::copy(at(from), at(to)).unwrap()),
            ["ravelin", "preview", ..] => {}
            ["ravelin", "localhost", "--name", _] => self.join(),
            ["ravelin-server", ref flags @ ..] if flags[0].starts_with("--") => {
                self.server =
                    Some(Server::start(program.args(flags).args(["--bind", ANY, "--admin", ANY])));
            }
            ["ravelin-server", ref words @ ..] => {
                let output = program.args(words).output().unwrap();
                assert!(output.status.success(), "{line}: {output:?}");
            }
            _ => panic!("this test cannot run {line:?}"),
        }
    }

    fn join(&mut self) {
        self.player = Some(self.server.as_ref().unwrap().join(self.identity, "Ann").unwrap());
    }

    fn console(&mut self, line: &str) {
        let server = self.server.as_mut().unwrap();
        server.command(line);
        if let Some((_, name)) = line.split_once("--name ") {
            self.healths
                .push(server.command(&format!("inspect {name}"))[0]["health"].as_f64().unwrap());
        } else if line == "reload" || line.starts_with("level") {
            self.player.take().unwrap().fate();
            self.join();
        }
    }
}

#[test]
fn the_tutorial_puts_its_monsters_into_a_running_server() {
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial.md")).unwrap();
    let (folder, identity, (server, player, healths)) =
        (tempdir().unwrap(), Identity::random(), Default::default());
    let mut desk = Desk { folder: folder.path(), server, identity, player, healths };

    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => lines.lines().for_each(|line| desk.shell(line)),
            ("console", lines) => lines.lines().for_each(|line| desk.console(line)),
            (_, text) => {
                let path =
                    folder.path().join(text.lines().next().unwrap().strip_prefix("// ").unwrap());
                fs::create_dir_all(path.parent().unwrap())
                    .and_then(|()| fs::write(path, text))
                    .unwrap();
            }
        }
    }

    let (session, log) = (&desk.player.unwrap().session, &desk.server.unwrap().log);
    assert!(!log.contains("ERROR"), "{log}");
    assert!(matches!(desk.healths[..], [ogre, 300.0] if ogre > 0.0), "{:?}", desk.healths);
    let chief = session.content().character_named("chief").unwrap();
    assert!(session.level().plan.horde.kinds.contains(&chief));
}
