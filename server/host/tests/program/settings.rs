//! Flags, variables and `server.toml`.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use crate::rig::{Server, host};
use crate::server;

fn status(command: &mut Command) -> Value {
    Server::start(command).command("status").remove(0)
}

#[track_caller]
fn fault(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let data = tempdir().unwrap();
    fs::write(data.path().join("server.toml"), "name = 'file'\nmax_players = 3").unwrap();
    let name = |variable, flags: &[&str]| {
        status(host(data.path()).env("RAVELIN_NAME", variable).args(flags))
    };

    assert_eq!(name("", &[])["name"], "file");
    assert_eq!(name("variable", &[])["name"], "variable");
    let both = name("variable", &["--name", "flag"]);
    assert_eq!((&both["name"], &both["max_players"]), (&"flag".into(), &3.into()));
}

#[test]
fn the_first_file_has_every_setting_and_each_can_be_switched_on() {
    let (data, help) = (tempdir().unwrap(), server().arg("--help").output().unwrap().stdout);
    let (path, usual) = (data.path().join("server.toml"), status(&mut host(data.path())));
    let text = fs::read_to_string(&path).unwrap();
    let keys = text
        .lines()
        .filter_map(|line| line.strip_prefix('#').filter(|it| it.starts_with(char::is_alphabetic)));
    let keys = keys.collect::<Vec<_>>().join("\n");

    for variable in String::from_utf8(help).unwrap().split("[env: RAVELIN_").skip(1) {
        let key = variable.split(['=', ']']).next().unwrap().to_lowercase();
        assert!(
            ["data", "config"].contains(&&*key)
                || keys.lines().any(|it| it.starts_with(&format!("{key} = "))),
            "{key}"
        );
    }
    fs::write(&path, keys).unwrap();
    assert_eq!(status(&mut host(data.path()))["max_players"], usual["max_players"]);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let (data, text) = (
        tempdir().unwrap(),
        "\u{feff}name\t=\t\"Caf\u{e9}\"  # ours\r\nmax-players = 8.0\r\ndifficulty = 'Hard'\r\n",
    );
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();

    for bytes in [text.as_bytes(), &utf16] {
        fs::write(data.path().join("my settings.toml"), bytes).unwrap();
        let status =
            status(host(data.path()).arg("--config").arg(data.path().join("my settings.toml")));
        assert_eq!((&status["name"], &status["max_players"]), (&"Caf\u{e9}".into(), &8.into()));
    }
}

#[test]
fn each_wrong_key_and_value_is_named_with_the_nearest_right_one() {
    let data = tempdir().unwrap();
    let with = |text: &str| {
        fs::write(data.path().join("server.toml"), text).unwrap();
        fault(&mut host(data.path()))
    };

    let said = with("max_player = 4\n\ndifficulty = 'hardd'\nthreads = 0\nidle_kick = 10");
    for expected in [
        "server.toml:1: there is no setting \"max_player\". Closest: \"max_players\"",
        "server.toml:3: difficulty: \"hardd\" is not one of easy, normal, hard. Closest: \"hard\"",
        "server.toml:4: threads: \"0\"",
        "server.toml:5: idle_kick: \"10\" is not a valid TIME (write a time such as",
    ] {
        assert!(said.contains(expected), "{said}");
    }
    for (text, expected) in [
        ("\npassword = hunter2", "server.toml:2: "),
        ("password = 1.50", "must be in quotes"),
        ("rotation = ['vally']", "Closest: \"valley\""),
        ("database = 'postgres://a:hunter2@b:c'", "postgres://USER"),
    ] {
        let said = with(text);
        assert!(said.contains(expected) && !said.contains("hunter2"), "{said}");
    }
    assert!(
        fault(server().env("RAVELIN_MAX_PLAYERS", "many"))
            .contains("RAVELIN_MAX_PLAYERS: \"many\"")
    );
}

#[test]
fn a_mistyped_variable_is_pointed_out_in_a_log_that_can_be_json() {
    let data = tempdir().unwrap();
    let mut server =
        Server::start(host(data.path()).env("RAVELIN_PASWORD", "x").args(["--log-format", "json"]));

    let first: Value = serde_json::from_str(server.log.lines().next().unwrap()).unwrap();

    assert_eq!(
        first["message"],
        "RAVELIN_PASWORD is no setting, and is ignored. Closest: \"RAVELIN_PASSWORD\"."
    );
    server.quit();
    assert!(server.log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
}

#[test]
fn difficulty_and_friendly_fire_change_what_a_blow_does() {
    let script = tempdir().unwrap();
    let damage = |lines: &str, flags: &[&str]| {
        fs::write(script.path().join("it"), lines).unwrap();
        let output =
            server().arg("simulate").arg(script.path().join("it")).args(flags).output().unwrap();
        let events = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .map(Result::unwrap);
        events.filter(|it| it["target"] == "victim").find_map(|it| it["amount"].as_f64())
    };
    let attack = "spawn dummy 0 0 0 --name victim\nspawn swordsman 0 0 2\nwait 3";
    let blast =
        "spawn swordsman 0 0 2 --name victim\nspawn bloater 0 0 0 --name it\ndamage it 1e6\nwait 1";

    let usual = damage(attack, &[]).unwrap();
    assert_eq!(damage(attack, &["--difficulty", "hard"]), Some(usual * 1.5));
    assert!(damage(attack, &["--difficulty", "easy"]).unwrap() < usual);
    assert!(damage(blast, &[]).is_none() && damage(blast, &["--friendly-fire"]).is_some());
}
