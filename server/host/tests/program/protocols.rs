//! RCON, A2S and the admin port, against clients written from their specifications.

use std::io::Write;
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::sync::mpsc;
use std::time::Duration;

use ravelin_client::join::Identity;
use ravelin_server::Settings;
use ravelin_server::game::Setup;
use tempfile::tempdir;

use crate::rig::{ANY, Server, host, read_exactly, until};

struct Rcon(TcpStream);

impl Rcon {
    fn send(&mut self, id: i32, kind: i32, body: &str) {
        let head = [body.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
        self.0.write_all(&[head.as_flattened(), body.as_bytes(), &[0, 0]].concat()).unwrap();
    }

    fn read(&mut self) -> Option<(i32, i32, String)> {
        let number =
            || read_exactly(&self.0, 4).map(|it| i32::from_le_bytes(it.try_into().unwrap()));
        let (size, id, kind) = (number()?, number()?, number()?);
        let body = read_exactly(&self.0, size as usize - 8)?;
        Some((id, kind, String::from_utf8(body.strip_suffix(&[0, 0])?.into()).unwrap()))
    }

    fn log_in(address: SocketAddr, password: &str) -> Option<Rcon> {
        let mut rcon = Rcon(TcpStream::connect(address).unwrap());
        rcon.send(7, 3, password);
        let (id, kind, _) = rcon.read().unwrap();
        assert!(kind == 2 && [7, -1].contains(&id));
        (id == 7).then_some(rcon)
    }
}

#[test]
fn rcon_needs_its_password_and_splits_a_long_answer() {
    let data = tempdir().unwrap();
    let mut server = Server::start(host(data.path()).env("RAVELIN_RCON_PASSWORD", "hunter2"));
    let address = server.address_after("RCON is at ");
    let mut stranger = Rcon(TcpStream::connect(address).unwrap());
    stranger.send(1, 2, "quit");
    assert_eq!((stranger.read().unwrap().0, stranger.read()), (-1, None));

    let mut rcon = Rcon::log_in(address, "hunter2").unwrap();
    rcon.send(1, 2, "spawn dummy 0 0 0 --count 100 --radius 30");
    assert_eq!(rcon.read(), Some((1, 0, String::new())));
    rcon.send(2, 2, "wait 1");
    assert!(rcon.read().unwrap().2.starts_with("error: `wait` is only for scripts"));
    rcon.send(3, 2, "inspect");
    rcon.send(4, 0, "");
    let pieces: Vec<_> =
        std::iter::from_fn(|| rcon.read().filter(|it| it.0 == 3)).map(|it| it.2).collect();
    assert!(pieces.len() > 1);
    assert_eq!(pieces.concat().matches("\"kind\":\"dummy\"").count(), 100);

    assert!((0..5).all(|_| Rcon::log_in(address, "hunter1").is_none()));
    assert!(Rcon::log_in(address, "hunter2").is_none());
    server.quit();
    assert!(!server.log.contains("hunter"));
}

#[test]
fn a2s_gives_no_more_than_it_got_until_the_challenge_comes_back() {
    let data = tempdir().unwrap();
    let mut server =
        Server::start(host(data.path()).args(["--name", "Caf\u{e9}", "--max-players", "300"]));
    let _player = server.join(Identity::random(), "Ann").unwrap();
    server.reward("Ann");
    let socket = UdpSocket::bind(ANY).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let ask = |parts: [&[u8]; 2]| {
        let (query, mut reply) = ([&[0xff; 4], parts[0], parts[1]].concat(), [0; 1400]);
        socket.send_to(&query, server.address).unwrap();
        let length = socket.recv(&mut reply).unwrap();
        assert!(reply[4] != b'A' || length <= query.len());
        reply[4..length].to_vec()
    };
    let info = b"TSource Engine Query\0";

    let challenge = ask([info, b""]);
    assert_eq!(
        [challenge[0], ask([b"U", &[0xff; 4]])[0], ask([info, &[1, 2, 3, 0x80]])[0]],
        *b"AAA"
    );
    let expected = "I\x11Caf\u{e9}\0flat\0ravelin\0Ravelin\0\0\0\x01".as_bytes();
    assert!(ask([info, &challenge[1..]]).starts_with(&[expected, &[255, 0, b'd']].concat()));
    assert!(ask([b"U", &challenge[1..]]).starts_with(b"D\x01\0Ann\0\x01\0\0\0"));
}

#[test]
fn metrics_count_steps_players_bytes_and_drops() {
    let data = tempdir().unwrap();
    let server = Server::start(host(data.path()).env("RAVELIN_MONSTERS", "7"));
    UdpSocket::bind(ANY).unwrap().send_to(b"junk", server.address).unwrap();
    let _player = server.join(Identity::random(), "a\"} 1 evil").unwrap();

    let values = ["players", "monsters", "dropped_datagrams_total", "store_up"];
    assert_eq!(
        values.map(|it| server.metric(&format!("ravelin_{it}")).unwrap()),
        [1.0, 7.0, 1.0, 1.0]
    );
    for name in ["sent_bytes_total", "tick_seconds_count", "step_seconds_total{step=\"move\"}"] {
        assert!(server.metric(&format!("ravelin_{name}")) > Some(0.0), "{name}");
    }
    assert!(!server.get("metrics").1.contains("evil"));
}

#[test]
fn an_empty_server_stands_still_and_is_healthy() {
    let data = tempdir().unwrap();
    let mut server = Server::start(&mut host(data.path()));

    let ticks = [(); 20].map(|()| server.command("status")[0]["tick"].as_u64().unwrap());

    assert_eq!(ticks, [1; 20]);
    assert_eq!(server.get("healthz").0, 200);
}

#[test]
fn health_fails_while_ticks_have_stopped() {
    let data = tempdir().unwrap();
    let settings =
        Settings::private(data.path(), "flat", Setup { monsters: Some(0), seed: 1, threads: 1 });
    let running = ravelin_server::start(Settings { admin: ANY.parse().ok(), ..settings }).unwrap();
    let (admin, remote) = (running.admin.unwrap().to_string(), running.remote());
    let is_healthy =
        || crate::server().args(["health", "--admin", &admin]).output().unwrap().status.success();
    let (release, released) = mpsc::channel::<()>();
    assert!(is_healthy());

    std::thread::spawn(move || remote.with_game(move |_| released.recv()));
    until(|| (!is_healthy()).then_some(()));
    drop(release);

    assert!(is_healthy());
}
