//! `--record` and `replay`.

use std::fs;
use std::path::Path;
use std::process::Output;

use ravelin_client::join::Identity;
use serde_json::Value;
use tempfile::tempdir;

use crate::rig::{ANY, Server, host, until};

fn replay(file: &Path, flags: &[&str]) -> Output {
    crate::server().arg("replay").arg(file).args(flags).output().unwrap()
}

fn events(output: Output) -> Vec<Value> {
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_recording_gives_the_servers_hash_on_any_number_of_threads_and_holds_no_secret() {
    let data = tempdir().unwrap();
    let (file, mut command) = (data.path().join("match.replay"), host(data.path()));
    command.args(["--monsters", "1500", "--threads", "2", "--difficulty", "hard", "--record"]);
    let mut server = Server::start(command.arg(&file).env("RAVELIN_RCON_PASSWORD", "hunter2"));
    let mut player = server.join(Identity::random(), "Ann").unwrap();
    player.say("in confidence");
    server.reward("Ann");
    server.command("mute 192.0.2.7");
    until(|| (server.command("status")[0]["tick"].as_u64() > Some(130)).then_some(()));
    server.quit();

    let hash = server.logged("with the state hash ");
    for threads in ["1", "2", "5"] {
        let verdict = &events(replay(&file, &["--threads", threads]))[0];
        assert!(verdict["hash"] == hash && verdict["complete"] == true, "{verdict}");
    }
    let all = events(replay(&file, &["--events"]));
    assert!(all.iter().any(|it| it["event"] == "death" && it["source"] == "Ann"));
    let early = events(replay(&file, &["--until", "1"]));
    assert!(early.len() > 1500 && early.last().unwrap()["ticks"] == 1);
    assert_eq!(replay(&file, &["--seed", "5"]).status.code(), Some(2));
    let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
    assert!(["hunter2", "confidence", "192.0", &ANY[..9]].iter().all(|it| !text.contains(it)));

    // A power cut can leave zeros at the end.
    let mut bytes = fs::read(&file).unwrap();
    bytes.iter_mut().rev().take(100).for_each(|byte| *byte = 0);
    fs::write(&file, bytes).unwrap();
    let advice = String::from_utf8(replay(&file, &[]).stderr).unwrap();
    let whole = advice.split("--until ").nth(1).unwrap().trim();
    assert!(
        events(replay(&file, &["--until", whole])).last().unwrap()["ticks"].as_u64() > Some(99)
    );
}

#[test]
fn a_recording_outlasts_a_killed_server_and_its_restart() {
    let data = tempdir().unwrap();
    let file = data.path().join("match.replay");
    let mut server = Server::start(host(data.path()).arg("--record").arg(&file));
    server.command("spawn dummy 1 0 1 --name witness");
    until(|| fs::read(&file).unwrap().windows(7).any(|it| it == b"witness").then_some(()));

    drop(server);
    let _next = Server::start(host(data.path()).arg("--record").arg(&file));

    let events = events(replay(&data.path().join("match.replay.1"), &["--until", "999999"]));
    assert!(events.iter().any(|it| it["name"] == "witness"));
    assert_eq!(events.last().unwrap()["complete"], false);
}

#[test]
fn another_file_is_neither_played_nor_written_over() {
    let data = tempdir().unwrap();
    let file = data.path().join("notes");
    for (bytes, complaint) in [
        (&b""[..], "is not a Ravelin recording"),
        (b"RAVELIN REPLAY\n\x09", "is in format 9"),
        (b"RAVELIN REPLAY\n\x01\xff\xff\xff\xff........", "is damaged at byte 16"),
        (b"RAVELIN REPLAY\n\x01", "lacks the start of a level"),
        (b"Buy milk, and feed the dog.", "is not a Ravelin recording"),
    ] {
        fs::write(&file, bytes).unwrap();
        let Output { status, stderr, .. } = replay(&file, &[]);
        assert!(status.code() == Some(1) && String::from_utf8(stderr).unwrap().contains(complaint));
    }

    let output = host(data.path()).arg("--record").arg(&file).output().unwrap();

    assert_eq!(output.status.code(), Some(2));
    assert_eq!(fs::read(&file).unwrap(), b"Buy milk, and feed the dog.");
}
