use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{complaint, server};

const ANY: &str = "127.0.0.1:0";

fn host(data: &Path, bind: &str, admin: &str) -> Command {
    let mut command = server();
    command.args(["--level", "flat", "--bind", bind, "--admin", admin, "--data"]).arg(data);
    command
}

/// Starts a server, and returns its key's fingerprint and its status.
fn visit(command: &mut Command) -> (String, serde_json::Value) {
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut after =
        |start: &str| lines.find_map(|line| Some(line.split_once(start)?.1.to_owned())).unwrap();
    let (key, url) = (after("key is "), after("http://"));

    let (mut stream, mut response) =
        (TcpStream::connect(url.trim_end_matches("/status")).unwrap(), String::new());
    stream.write_all(b"GET /status HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    (key, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
}

#[test]
fn status_tells_of_the_match() {
    let data = tempfile::tempdir().unwrap();

    let (_, status) =
        visit(host(data.path(), ANY, ANY).args(["--name", "a \"b\""]).env("RAVELIN_MONSTERS", "7"));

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
fn the_key_is_made_once_and_is_private() {
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("new/folder");

    assert_eq!(visit(&mut host(&folder, ANY, ANY)).0, visit(&mut host(&folder, ANY, ANY)).0);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(folder.join("server.key")).unwrap())
            & 0o777,
        0o600
    );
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
