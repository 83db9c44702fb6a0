//! Drives the real window with real keys, on a display of its own.

#![cfg(target_os = "linux")]

mod desktop;
mod witness;

use std::fs;

use desktop::{Desktop, SMALL, until};
use witness::{ANY_PORT, Witness, host, host_with};

#[test]
fn a_player_joins_from_the_title_walks_shoots_and_leaves() {
    let mut desktop = Desktop::with(SMALL);
    let server = host(ANY_PORT.parse().unwrap());
    let address = server.address.to_string();
    desktop.start(&[], &[]);
    desktop.await_screen("");

    desktop.press(&["Down", "Return"]);
    desktop.await_screen("Join a server");
    desktop.xdotool(&["type", &address]);
    desktop.press(&["Tab", "Delete", "a", "n", "n"]);
    let mut witness = Witness::on(&server);
    let others = witness.places();
    desktop.press(&["Return"]);
    desktop.await_screen_and("Playing", || _ = witness.listen());
    until("a row in the scores", || witness.listen().row("ann").map(drop));
    let (ann, start) = witness.places().into_iter().find(|it| !others.contains_key(&it.0)).unwrap();

    desktop.xdotool(&["keydown", "w"]);
    until("a walk of 5 m", || {
        (witness.listen().places()[&ann].distance(start) > 5.0).then_some(())
    });
    desktop.xdotool(&["keyup", "w"]);

    assert_eq!(witness.row("ann").unwrap().score.shots, 0);
    desktop.xdotool(&["mousedown", "1"]);
    until("three shots", || witness.listen().row("ann").filter(|it| it.score.shots >= 3).map(drop));
    desktop.xdotool(&["mouseup", "1"]);

    desktop.press(&["Return", "g", "g", "Return"]);
    until("a line of chat", || witness.listen().said.contains(&"gg".into()).then_some(()));

    desktop.press(&["Escape"]);
    desktop.await_screen_and("Menu", || _ = witness.listen());
    desktop.press(&["Down", "Down", "Return"]);
    until("the player to go", || (!witness.listen().places().contains_key(&ann)).then_some(()));
    desktop.await_screen("");

    desktop.press(&["Up", "Return"]);
    assert!(desktop.await_exit().success());
    let settings = fs::read_to_string(desktop.data.path().join("settings.ron")).unwrap();
    for kept in [&address, "\"ann\"", "learned: [Move, Fire"] {
        assert!(settings.contains(kept), "{kept} is not in {settings}");
    }
}

#[test]
fn a_server_that_stops_leads_to_the_menu_and_its_new_key_is_asked_about() {
    let mut desktop = Desktop::with(SMALL);
    let server = host(ANY_PORT.parse().unwrap());
    let address = server.address;
    desktop.start(&[&address.to_string()], &[]);
    desktop.await_screen("Playing");

    drop(server);
    desktop.await_screen("Disconnected");
    assert!(desktop.log().contains("The server has shut down."), "{}", desktop.log());

    let server = host(address);
    let known = desktop.data.path().join("known_servers");
    let is_pinned =
        || fs::read_to_string(&known).unwrap().contains(&server.fingerprint.to_string());
    desktop.press(&["Right", "Return"]);
    desktop.await_screen("The server's key has changed");
    assert!(!is_pinned());

    desktop.press(&["Right", "Return"]);
    desktop.await_screen("Playing");
    assert!(is_pinned());
}

#[test]
fn a_password_is_asked_for_and_the_player_follows_a_change_of_level() {
    let mut desktop = Desktop::with(SMALL);
    let server = host_with(ANY_PORT.parse().unwrap(), Some("sesame"));
    let players = || server.remote().with_game(|game| game.players()).unwrap();
    desktop.start(&[], &[]);
    desktop.await_screen("");
    desktop.press(&["Down", "Return"]);
    desktop.await_screen("Join a server");
    desktop.xdotool(&["type", &server.address.to_string()]);
    desktop.press(&["Return"]);
    until("a refusal", || desktop.log().contains("needs a password").then_some(()));
    desktop.await_screen("Join a server");

    desktop.xdotool(&["type", "sesame"]);
    desktop.press(&["Return"]);
    desktop.await_screen("Playing");
    let id = players()[0].id;
    server.remote().command("level flat").unwrap();

    assert_eq!(until("the player to follow", || players().pop()).id, id);
    desktop.await_screen("Playing");
}

#[test]
fn damaged_settings_a_small_screen_and_a_resize_are_survived_and_a_lost_window_is_named() {
    let mut desktop = Desktop::with("(quality: ");
    desktop.start(&["--quality", "low"], &[]);
    desktop.await_screen("Your settings");
    assert!(desktop.log().contains("is damaged at line 1"), "{}", desktop.log());
    assert!(desktop.data.path().join("settings.damaged-1.ron").exists());
    until("the window to fit", || {
        desktop.window(&["getwindowgeometry"]).contains("640x360").then_some(())
    });

    desktop.window(&["windowsize", "1", "1"]);
    desktop.press(&["Return"]);
    desktop.await_screen("");
    desktop.window(&["windowsize", "250", "470"]);
    desktop.press(&["Return"]);
    desktop.await_screen("Play solo");

    desktop.window(&["windowclose"]);
    assert!(desktop.await_failure().contains("the window was lost"));
}

#[test]
fn a_display_that_goes_away_ends_the_game_without_a_crash() {
    let mut desktop = Desktop::with(SMALL);
    desktop.start(&[], &[]);
    desktop.await_screen("");
    desktop.unplug_screen();

    assert_eq!(desktop.await_exit().code(), Some(1), "{}", desktop.log());
    assert!(!desktop.log().contains("panicked"), "{}", desktop.log());
}

#[test]
fn no_graphics_driver_is_named_as_that() {
    let mut desktop = Desktop::with(SMALL);
    let none = desktop.data.path().join("no driver.json").display().to_string();
    desktop.start(
        &[],
        &[("VK_ICD_FILENAMES", &none), ("VK_DRIVER_FILES", &none), ("WGPU_BACKEND", "vulkan")],
    );

    assert!(desktop.await_failure().contains("Install a driver"));
}

#[test]
fn a_join_from_the_command_line_that_fails_says_why_in_one_line() {
    let mut desktop = Desktop::with(SMALL);
    let server = host(ANY_PORT.parse().unwrap());
    desktop.start(&[&server.address.to_string(), "--name", " "], &[]);

    assert!(desktop.await_failure().starts_with(&format!("error: cannot join {}", server.address)));
    assert_eq!(desktop.log().lines().count(), 1);
}
