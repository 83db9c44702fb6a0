//! Over real sockets on loopback.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread;

use ravelin_client::Joiner;
use ravelin_client::join::KnownServers;
use ravelin_server::game::Setup;
use ravelin_server::{Running, Settings};
use ravelin_shared::content::Content;
use ravelin_shared::protocol::join::Preamble;
use tempfile::tempdir;

pub const ANY: &str = "127.0.0.1:0";

pub fn host(data: &Path, bind: &str, level: &str) -> Running {
    let mut settings =
        Settings::private(data, level, Setup { monsters: Some(300), seed: 1, threads: 1 });
    (settings.bind, settings.policy.terms.max_players) = (bind.parse().unwrap(), 3);
    ravelin_server::start(settings).unwrap()
}

fn bots(server: SocketAddr, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin-bots"));
    command.arg(server.to_string()).args(["--seconds", "0.5"]).args(flags).output().unwrap()
}

/// The one error line of a run that failed.
#[track_caller]
fn complaint(output: Output) -> String {
    let text = String::from_utf8(output.stderr).unwrap();
    let lines: Vec<&str> = text.lines().filter(|line| !line.ends_with(" playing")).collect();
    assert_eq!((output.status.code(), lines.len()), (Some(1), 1), "{text}");
    lines[0].to_owned()
}

/// Something else that listens, and deals with one caller.
fn impostor(answer: impl FnOnce(TcpStream) + Send + 'static) -> SocketAddr {
    let listener = TcpListener::bind(ANY).unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || answer(listener.accept().unwrap().0));
    address
}

#[test]
fn bots_join_play_and_report() {
    let data = tempdir().unwrap();
    let (server, json) = (host(data.path(), ANY, "flat"), data.path().join("bots.json"));

    let output = bots(server.address, &["--count", "3", "--json", json.to_str().unwrap()]);

    assert!(output.status.success(), "{output:?}");
    let summary: serde_json::Value = serde_json::from_slice(&std::fs::read(json).unwrap()).unwrap();
    assert_eq!((summary["joined"].as_u64(), summary["dropped"].as_u64()), (Some(3), Some(0)));
    assert!(summary["down_bytes_per_second_mean"].as_f64() > Some(0.0));
}

#[test]
fn the_admin_port_of_another_server_fails_the_run() {
    let data = [(); 2].map(|()| tempdir().unwrap());
    let [ours, other] = data.each_ref().map(|data| {
        let setup = Setup { monsters: Some(0), seed: 1, threads: 1 };
        let settings = Settings::private(data.path(), "flat", setup);
        ravelin_server::start(Settings { admin: ANY.parse().ok(), ..settings }).unwrap()
    });
    let run = |server: &Running, seconds, admin: &Running| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin-bots"));
        command.arg(server.address.to_string()).args(["--quiet", "--count", "3"]);
        command.args(["--seconds", seconds, "--admin"]);
        command.arg(format!("localhost:{}", admin.admin.unwrap().port()));
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    other.remote().command("spawn dummy 90 0 90 --count 9").unwrap();

    let [right, wrong] = [run(&other, "7", &other), run(&ours, "6", &other)];

    assert!(complaint(wrong.wait_with_output().unwrap()).contains("another server's"));
    assert!(right.wait_with_output().unwrap().status.success());
}

#[test]
fn bots_follow_a_change_of_level() {
    let data = tempdir().unwrap();
    let server = host(data.path(), ANY, "flat");
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravelin-bots"));
    command.arg(server.address.to_string()).args(["--count", "3", "--seconds", "60"]);
    let (mut flock, remote) = (command.stderr(Stdio::piped()).spawn().unwrap(), server.remote());
    let mut players = || loop {
        let ids = remote
            .with_game(|game| game.players().iter().map(|it| it.id).collect::<BTreeSet<_>>())
            .unwrap();
        if ids.len() == 3 || flock.try_wait().unwrap().is_some() {
            return ids;
        }
    };
    let before = players();

    remote.command("level valley").unwrap();

    assert_eq!((players(), before.len()), (before, 3));
    flock.kill().and_then(|()| flock.wait()).unwrap();
}

#[test]
fn a_full_server_says_so() {
    let data = tempdir().unwrap();
    let server = host(data.path(), ANY, "flat");

    assert!(
        complaint(bots(server.address, &["--count", "4"]))
            .contains("it is full (its limit is 3). Try again later")
    );
}

#[test]
fn an_unreachable_server_says_what_to_check() {
    let closed = TcpListener::bind(ANY).unwrap().local_addr().unwrap();

    assert!(
        complaint(bots(closed, &[]))
            .contains("it does not answer (connection refused). Check the address")
    );
}

#[test]
fn another_kind_of_server_is_told_apart() {
    let web = impostor(|mut caller| {
        caller.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        caller.read_to_end(&mut Vec::new()).ok();
    });

    assert!(complaint(bots(web, &[])).contains("not a Ravelin server"));
}

#[test]
fn a_server_of_another_version_is_named_as_that() {
    let newer = impostor(|caller| {
        let key = rcgen::generate_simple_self_signed([]).unwrap();
        #[expect(deprecated, reason = "the provider that the server uses")]
        let config = rustls::ServerConfig::builder().with_no_client_auth();
        let config =
            config.with_single_cert(vec![key.cert.into()], key.signing_key.into()).unwrap();
        let mut stream =
            rustls::StreamOwned::new(rustls::ServerConnection::new(config.into()).unwrap(), caller);
        stream.write_all(&Preamble { version: 99, length: 0 }.to_bytes()).unwrap();
        stream.read_to_end(&mut Vec::new()).ok();
    });

    let ours = ravelin_shared::protocol::VERSION;
    let words =
        format!("it speaks protocol version 99, and this program speaks {ours}. Install the same");
    assert!(complaint(bots(newer, &[])).contains(&words));
}

#[test]
fn a_changed_key_is_refused_until_the_player_agrees() {
    let (old, new, player) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let flags = ["--count", "1", "--data", player.path().to_str().unwrap(), "--trust-new-key"];
    let server = host(old.path(), ANY, "flat");
    let address = server.address;
    assert!(bots(address, &flags[..4]).status.success());
    drop(server);

    let server = host(new.path(), &address.to_string(), "flat");
    let said = complaint(bots(address, &flags[..4]));
    assert!(
        said.contains(&format!(
            "confirms the key {}, join again with --trust-new-key",
            server.fingerprint
        )),
        "{said}"
    );

    assert!(bots(address, &flags).status.success());
    assert!(bots(address, &flags[..4]).status.success());
}

#[test]
fn a_hosts_own_level_reaches_its_players() {
    let (data, content) = (tempdir().unwrap(), Content::embedded().unwrap());
    let (path, model) =
        (data.path().join("mine.glb"), content.files.get("levels/valley.glb").unwrap().to_vec());
    std::fs::write(&path, &model).unwrap();
    let server = host(data.path(), ANY, path.to_str().unwrap());

    let seat = Joiner::new(content.into(), KnownServers::in_memory())
        .join(&server.address.into(), "ann")
        .unwrap();

    assert_eq!(seat.level.name, "mine.glb");
    assert!(seat.level.plan.scenery.as_ref().is_some_and(|it| it.model == model));
}
