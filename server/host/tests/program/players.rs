//! Who gets in, and what a host can do about them.

use std::fs;

use ravelin_client::Lost;
use ravelin_client::join::Identity;
use ravelin_shared::protocol::farewell::{Farewell, Reason};
use ravelin_shared::protocol::join::{Passes, Refusal};
use tempfile::tempdir;

use crate::rig::{Server, host, until};

#[test]
fn a_password_is_asked_for_and_guesses_run_out() {
    let data = tempdir().unwrap();
    let mut server = Server::start(host(data.path()).env("RAVELIN_PASSWORD", "s\u{e9}same"));
    let refusal = |password: &str| {
        let passes = Passes { password: password.into(), ..Passes::default() };
        server.join_with(Identity::random(), "Ann", passes).err()
    };

    assert_eq!([refusal(""), refusal("se\u{301}same ")], [Some(Refusal::NeedsPassword), None]);
    let guesses = (0..50).take_while(|_| refusal("guess") == Some(Refusal::WrongPassword)).count();
    assert!((5..10).contains(&guesses));
    assert_eq!(refusal("guess"), Some(Refusal::TooManyGuesses));
    server.quit();
    assert!(!server.log.contains("guess\"") && !server.log.contains("same"));
}

#[test]
fn the_allow_list_and_the_admins_follow_a_reload() {
    let (data, [ann, bob]) = (tempdir().unwrap(), [(); 2].map(|()| Identity::random()));
    let mut server = Server::start(&mut host(data.path()));
    let (mut admin, other) = (server.join(ann, "Ann").unwrap(), server.join(bob, "Bob").unwrap());
    admin.say("/kick Bob");
    let id = admin.hears("only admins").rsplit(' ').next().unwrap().to_owned();
    let mut set = |text: String| {
        fs::write(data.path().join("server.toml"), text).unwrap();
        server.command("reload").len()
    };

    assert_eq!([set(format!("admins = ['{id}']")), set("admins = ['Ann']".into())], [1, 0]);
    admin.say("/backup here");
    admin.hears("cannot be used from the game");
    admin.say("/kick bob too loud");
    assert_eq!(other.fate(), Lost::Dismissed(Farewell::Kicked(Reason("too loud".into()))));

    set(format!("allow = ['{id}']"));
    fs::remove_file(data.path().join("server.toml")).unwrap();
    assert!(server.command("reload").is_empty());
    assert!(matches!(server.join(bob, "Bob"), Err(Refusal::NotAllowed(_))));
    assert!(server.join(ann, "Ann").is_ok());
}

#[test]
fn a_ban_can_take_in_the_address_and_is_lifted_whole() {
    let (data, [ann, bob]) = (tempdir().unwrap(), [(); 2].map(|()| Identity::random()));
    let mut server = Server::start(&mut host(data.path()));
    let player = server.join(ann, "Big Ann").unwrap();

    assert_eq!(server.command("ban \"Big Ann\" --address").len(), 2);
    assert!(matches!(player.fate(), Lost::Dismissed(Farewell::Banned(_))));
    assert!(matches!(server.join(bob, "Bob"), Err(Refusal::Banned(_))));

    server.command("unban \"big ann\"");
    assert!(server.join(ann, "Big Ann").is_ok());
    server.command("ban 127.0.0.0/8 --for 1s");
    until(|| server.join(bob, "Bob").ok());
}

#[test]
fn a_mute_holds_across_a_rejoin_and_the_server_can_speak() {
    let (data, ann) = (tempdir().unwrap(), Identity::random());
    let mut server = Server::start(&mut host(data.path()));
    drop(server.join(ann, "Ann").unwrap());
    server.command("mute Ann");
    let mut player = server.join(ann, "Ann").unwrap();

    server.command("mute 127.0.0.1");
    assert_eq!(server.command("mute Ann --address --for 1h").len(), 1);
    server.command("unmute 127.0.0.1");
    assert!(server.command("mute Ann 1h rude").is_empty());
    player.say("hello");
    player.hears("not sent: you are muted");
    server.command("unmute Ann");
    player.say("back \u{1b}[2J again");
    assert_eq!(player.hears("back"), "back  [2J again");
    server.command("say it's --nearly time");
    assert_eq!(player.hears("time"), "it's --nearly time");
}

#[test]
fn nobody_plays_under_the_name_of_another() {
    let data = tempdir().unwrap();
    let mut server = Server::start(&mut host(data.path()));
    drop(server.join(Identity::random(), "Ann").unwrap());

    let mut other = server.join(Identity::random(), "ann").unwrap();

    other.hears("so you play as ann~");
    until(|| (server.command("players").len() == 1).then_some(()));
    assert!(server.command("players")[0]["name"].as_str().unwrap().starts_with("ann~"));
}

#[test]
fn an_idle_player_is_sent_away() {
    let data = tempdir().unwrap();
    let server = Server::start(host(data.path()).args(["--idle-kick", "2s"]));

    let lost = server.join(Identity::random(), "Ann").unwrap().fate();

    assert_eq!(lost, Lost::Dismissed(Farewell::Idle));
}

#[test]
fn the_level_changes_by_command_and_by_rotation_and_experience_comes_along() {
    let (data, ann) = (tempdir().unwrap(), Identity::random());
    let mut command = host(data.path());
    let mut server =
        Server::start(command.env_remove("RAVELIN_MONSTERS").args(["--rotation", "flat,valley"]));
    let player = server.join(ann, "Ann").unwrap();
    let earned = server.reward("Ann");

    assert!(server.command("level vally").is_empty());
    server.logged("Closest: \"valley\"");
    server.command("level valley");
    assert_eq!(player.fate(), Lost::Dismissed(Farewell::NextLevel));
    let player = server.join(ann, "Ann").unwrap();
    assert_eq!((&*player.session.level().name, player.experience()), ("valley", earned));

    server.command("damage keep 1e9");
    assert_eq!(player.fate(), Lost::Dismissed(Farewell::NextLevel));
    assert_eq!(server.command("status")[0]["level"], "flat");
    assert_eq!(server.command("profile Ann")[0]["losses"], 1);
}
