use std::fs;
use std::path::Path;

use ravelin_shared::content::{Content, Files};
use ravelin_shared::protocol::manifest::{Excess, Listing, Manifest};
use tempfile::tempdir;

fn save(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), bytes).unwrap();
}

fn load(folder: &Path) -> Result<Content, String> {
    Content::load(Files::open(Some(folder)).unwrap()).map_err(|faults| faults.to_string())
}

fn helmet() -> Vec<u8> {
    Files::embedded().get("models/helmet.glb").unwrap().to_vec()
}

fn wearing(path: &str) -> String {
    format!("(\n\textends: \"swordsman\",\n\twears: [(model: \"{path}\", socket: \"head\")],\n)")
}

#[test]
fn only_the_files_that_the_content_uses_are_kept() {
    let folder = tempdir().unwrap();
    save(folder.path(), "characters/ogre.ron", wearing("models/hat.glb"));
    for path in ["models/hat.glb", "models/draft.glb", "server.key", "_old/ogre.ron"] {
        save(folder.path(), path, helmet());
    }

    let (content, built_in) = (load(folder.path()).unwrap(), Files::embedded());

    let own = content.files.iter().filter(|(path, _)| built_in.get(path).is_none());
    assert_eq!(Vec::from_iter(own.map(|it| it.0)), ["characters/ogre.ron", "models/hat.glb"]);
}

#[test]
fn files_as_people_save_them_load_like_clean_ones() {
    let folder = tempdir().unwrap();
    let text = wearing("mod\u{e8}les\\\\grand chapeau.glb").replace(": ", ":\u{a0}");
    // A Mac spells the accents in names with two characters.
    save(
        folder.path(),
        "characters/ge\u{301}ant vert.RON",
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
    save(folder.path(), "mode\u{300}les/grand chapeau.glb", helmet());
    save(folder.path(), "characters/._ge\u{301}ant vert.RON", [0, 5, 22, 7]);

    let content = load(folder.path()).unwrap();

    let giant = &content[content.character_named("g\u{e9}ant vert").unwrap()];
    assert_eq!(content.files.model(&giant.attachments[0].model).unwrap(), helmet());
}

#[test]
fn a_definition_that_would_be_passed_over_is_a_fault() {
    let folder = tempdir().unwrap();
    for path in ["charaters/ogre.ron", "characters/troll.ron.txt"] {
        save(folder.path(), path, "()");
    }

    let faults = load(folder.path()).err().unwrap();

    assert!(faults.contains("characters/troll.ron.txt:1: this file ends in .txt"), "{faults}");
    assert!(faults.contains(r#"is not where definitions go. Closest: "characters"."#), "{faults}");
}

#[test]
fn no_path_leaves_the_folder() {
    let outer = tempdir().unwrap();
    let (folder, secret) = (outer.path().join("content"), outer.path().join("secret.glb"));
    save(outer.path(), "secret.glb", helmet());
    save(&folder, "models/notes.txt", "");
    let mut paths = vec!["../secret.glb", "models/../../secret.glb", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("models/link.glb")).unwrap();
        paths.push("models/link.glb");
    }
    for path in paths {
        save(&folder, "characters/ogre.ron", wearing(&path.replace('\\', "/")));

        let faults = load(&folder).err().unwrap();

        assert!(
            faults.starts_with("characters/ogre.ron:3: ") && faults.contains(" out"),
            "{faults}"
        );
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = tempdir().unwrap();
    save(folder.path(), "characters/ogre.ron", wearing("hat.glb"));
    fs::File::create(folder.path().join("hat.glb")).unwrap().set_len(65 << 20).unwrap();

    assert!(load(folder.path()).err().unwrap().contains("is 65 MB, and the most is 64 MB"));
}

#[test]
fn a_manifest_past_a_limit_or_with_a_stray_path_is_refused() {
    let check = |files: &[(&str, u32)]| {
        let listing = |(path, bytes): &(&str, u32)| Listing {
            path: (*path).into(),
            hash: [0; 32],
            bytes: *bytes,
        };
        Manifest(files.iter().map(listing).collect()).check()
    };
    let large = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].map(|path| (path, 64 << 20));

    assert_eq!(Manifest::of(&Content::embedded().unwrap().files).check(), Ok(()));
    for path in ["../a", "/a", "c:/a", "a\\b", "a/../b", &"a".repeat(300)] {
        assert_eq!(check(&[(path, 1)]), Err(Excess::Path), "{path}");
    }
    assert_eq!(check(&[("a", 1), ("a", 1)]), Err(Excess::Path));
    assert_eq!(check(&[("a", u32::MAX)]), Err(Excess::Size));
    assert_eq!(check(&large), Err(Excess::Size));
    assert_eq!(check(&[("a", 1); 5000]), Err(Excess::Count));
}
