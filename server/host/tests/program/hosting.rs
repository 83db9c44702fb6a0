//! Starting and stopping.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::path::Path;
use std::process::Command;

use crate::rig::{self, ANY, Server};
use crate::{complaint, server};

fn host(data: &Path, bind: &str, admin: &str) -> Command {
    let mut command = server();
    command.args(["--level", "flat", "--bind", bind, "--admin", admin, "--data"]).arg(data);
    command
}

#[test]
fn status_tells_of_the_match() {
    let data = tempfile::tempdir().unwrap();
    let server = Server::start(
        rig::host(data.path()).args(["--name", "a \"b\""]).env("RAVELIN_MONSTERS", "7"),
    );

    let status: serde_json::Value = serde_json::from_str(&server.get("status").1).unwrap();

    assert_eq!(
        (status["name"].as_str(), status["level"].as_str()),
        (Some("a \"b\""), Some("flat"))
    );
    assert_eq!((status["players"].as_u64(), status["monsters"].as_u64()), (Some(0), Some(7)));
    assert!(
        status["tick"].as_u64() > Some(0)
            && status["tick_ms_mean"].is_f64()
            && status["tick_ms_p99"].is_f64()
    );
}

#[test]
fn the_key_is_made_once_and_every_file_is_private() {
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("new/folder");
    let key = || Server::start(&mut rig::host(&folder)).logged("key is ");

    assert_eq!(key(), key());
    assert!(folder.join("server.toml").exists() && folder.join("ravelin.sqlite").exists());
    #[cfg(unix)]
    for path in fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).chain([folder.clone()])
    {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077,
            0,
            "{path:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_signal_tells_the_players_and_saves_and_a_closed_input_does_nothing() {
    use ravelin_client::Lost;
    use ravelin_client::join::Identity;
    use ravelin_shared::protocol::farewell::Farewell;
    use rustix::process::{Pid, Signal, kill_process};
    let (data, ann, mut earned) = (tempfile::tempdir().unwrap(), Identity::random(), 0);

    for signal in [Signal::TERM, Signal::INT, Signal::TERM] {
        let mut server = Server::start(&mut rig::host(data.path()));
        let player = server.join(ann, "Ann").unwrap();
        assert_eq!(player.experience(), earned);
        earned = server.reward("Ann");
        drop(server.child.stdin.take());
        assert!(server.join(Identity::random(), "Bob").is_ok());

        kill_process(Pid::from_child(&server.child), signal).unwrap();

        assert_eq!(player.fate(), Lost::Dismissed(Farewell::Shutdown));
        assert!(server.exit().success());
    }
}

#[test]
fn a_log_that_nobody_reads_holds_nothing_up() {
    use std::io::Write;
    use std::process::Stdio;
    let (data, mut script) =
        (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    write!(script, "{}quit", format!("say {}\n", "la ".repeat(200)).repeat(500)).unwrap();
    let mut command = rig::host(data.path());

    let mut child = command
        .stdin(script.reopen().unwrap())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    rig::until(|| child.try_wait().unwrap());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_damaged_key_is_reported_and_kept() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("server.key"), "damaged").unwrap();

    assert!(
        complaint(host(data.path(), ANY, ANY).output().unwrap())
            .contains("server.key holds no private key")
    );
    assert_eq!(fs::read(data.path().join("server.key")).unwrap(), b"damaged");
}

#[test]
fn a_port_in_use_names_the_flag_that_changes_it() {
    let data = tempfile::tempdir().unwrap();
    let (tcp, udp) = (TcpListener::bind(ANY).unwrap(), UdpSocket::bind(ANY).unwrap());
    let (tcp, udp) = (tcp.local_addr().unwrap().to_string(), udp.local_addr().unwrap().to_string());

    for (bind, admin, flag) in
        [(&*tcp, ANY, "--bind"), (&*udp, ANY, "--bind"), (ANY, &*tcp, "--admin")]
    {
        let said = complaint(host(data.path(), bind, admin).output().unwrap());
        assert!(said.contains("is in use") && said.contains(flag), "{said}");
    }
}
