use std::fs;
use std::path::Path;

use ravelin_client::join::{Cache, Identity, KnownServers};
use ravelin_client::{Joiner, Lost};
use ravelin_shared::content::{Content, Files};
use ravelin_shared::protocol::farewell::Farewell;
use tempfile::{TempDir, tempdir};

use crate::rig::{Server, host};
use crate::{complaint, server};

const OGRE: &str = r#"(extends: "swordsman", model: "models/ogre.glb", hit_points: 70)"#;

fn save(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), bytes).unwrap();
}

/// A model that no program carries.
fn ogre_model() -> Vec<u8> {
    let mut model = Files::embedded().get("models/swordsman.glb").unwrap().to_vec();
    let digits = model.windows(7).position(|it| it == b"9999713").unwrap();
    model[digits + 6] = b'4';
    model
}

fn own_content() -> TempDir {
    let folder = tempdir().unwrap();
    save(folder.path(), "characters/ogre.ron", OGRE);
    save(folder.path(), "models/ogre.glb", ogre_model());
    save(folder.path(), "models/unused.glb", "not for players");
    folder
}

#[test]
fn an_export_is_the_default_content_and_never_writes_over_an_edit() {
    let folder = tempdir().unwrap();
    let run = |verb| server().arg(verb).arg(folder.path()).output().unwrap();

    assert!(run("export").status.success());
    assert!(String::from_utf8(run("check").stdout).unwrap().contains("to download: 0 "));
    assert!(run("export").status.success());

    save(folder.path(), "rules.ron", "mine");
    assert!(complaint(run("export")).contains("rules.ron is there already"));
    assert_eq!(fs::read(folder.path().join("rules.ron")).unwrap(), b"mine");
}

#[test]
fn check_prints_the_faults_of_every_file_and_fails() {
    let folder = own_content();
    save(folder.path(), "characters/troll.ron", "(extends: \"ogre\",\nspeed: -1)");
    save(folder.path(), "items/bow.ron", "(extends: \"rifle\",\n\nmodel: \"bow.glb\")");

    let output = server().arg("check").arg(folder.path()).output().unwrap();

    let faults = String::from_utf8(output.stdout.clone()).unwrap();
    let places = Vec::from_iter(faults.lines().map(|it| it.split(": ").next().unwrap()));
    assert_eq!(places, ["characters/troll.ron:2", "items/bow.ron:3"]);
    assert_eq!(complaint(output), "error: the content has 2 faults.\n");
}

#[test]
fn a_player_downloads_what_it_lacks_once_and_again_if_the_cache_is_damaged() {
    let (data, folder, home) = (tempdir().unwrap(), own_content(), tempdir().unwrap());
    let server = Server::start(host(data.path()).arg("--content").arg(folder.path()));
    let downloaded = || {
        let mut joiner =
            Joiner::new(Content::embedded().unwrap().into(), KnownServers::in_memory());
        joiner.cache = Cache::in_folder(home.path());
        let content = joiner.join(&server.address.into(), "Ann").unwrap().content;
        assert_eq!(content.files.get("models/ogre.glb"), Some(&ogre_model()[..]));
        assert_eq!(content.files.get("models/unused.glb"), None);
        joiner.download.bytes().map_or(0, |(done, _)| done as usize)
    };

    assert_eq!(downloaded(), OGRE.len() + ogre_model().len());
    assert_eq!(downloaded(), 0);

    let name = blake3::hash(OGRE.as_bytes()).to_hex();
    save(home.path(), &format!("cache/content/{name}"), OGRE.replace("70", "99"));
    assert_eq!(downloaded(), OGRE.len());
}

#[test]
fn a_reload_reaches_the_monsters_and_the_players_and_a_faulty_one_changes_nothing() {
    let (data, folder, ann) = (tempdir().unwrap(), own_content(), Identity::random());
    let (mut command, recording) = (host(data.path()), data.path().join("match.replay"));
    let mut server =
        Server::start(command.arg("--content").arg(folder.path()).arg("--record").arg(&recording));
    let mut player = server.join(ann, "Ann").unwrap();
    server.command("spawn ogre 80 0 80 --name bob");
    server.command("teleport Ann -30 0 20");

    save(folder.path(), "characters/ogre.ron", OGRE.replace("70", "-1"));
    assert!(server.command("reload").is_empty());
    server.logged("characters/ogre.ron:1: hit_points must be");
    assert_eq!(server.command("inspect bob")[0]["health"], 70.0);
    server.command("say still here");
    player.hears("still here");

    save(folder.path(), "characters/ogre.ron", OGRE.replace("70", "500"));
    server.command("reload");
    assert_eq!(player.fate(), Lost::Dismissed(Farewell::NextLevel));
    let player = server.join(ann, "Ann").unwrap();

    let (content, place) = (player.session.content(), player.session.player().unwrap().position);
    assert_eq!(content[content.character_named("ogre").unwrap()].hit_points, 500.0);
    assert_eq!((place.x, place.z), (-30.0, 20.0));
    assert_eq!(server.command("inspect bob")[0]["health"], 500.0);
    server.command("damage Ann 1e6");
    assert_eq!(server.command("inspect Ann")[0]["alive"], false);

    server.quit();
    let replay = crate::server().arg("replay").arg(&recording).output().unwrap();
    assert!(replay.status.success(), "{replay:?}");
}

#[test]
fn a_changed_level_starts_afresh() {
    let (data, folder) = (tempdir().unwrap(), own_content());
    let mut server = Server::start(host(data.path()).arg("--content").arg(folder.path()));
    let said =
        |server: &mut Server| server.command("reload")[0]["text"].as_str().unwrap().to_owned();

    assert!(said(&mut server).starts_with("The content has not changed."));
    save(folder.path(), "levels/flat.ron", r#"(extends: "flat", spawn: (50, 0, 50))"#);
    assert!(said(&mut server).contains("starts afresh"));
}
