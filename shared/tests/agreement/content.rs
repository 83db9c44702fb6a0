use ravelin_shared::content::{Content, Files};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::{Baked, SizeClass};

fn text_of(path: &str) -> String {
    String::from_utf8(Files::embedded().get(path).unwrap().to_vec()).unwrap()
}

/// The faults after one replacement in one file.
pub fn faults_after(path: &str, old: &str, new: &str) -> String {
    assert!(text_of(path).contains(old));
    let files = Files::embedded().with(path, text_of(path).replace(old, new));
    Content::load(files).err().expect("the content is faulty").to_string()
}

#[test]
fn the_swordsman_has_the_default_numbers() {
    let content = Content::embedded().unwrap();
    let kind = &content[content.character_named("swordsman").unwrap()];
    let monster = kind.ai.as_ref().unwrap();

    assert_eq!((kind.speed, kind.hit_points, monster.experience), (2.0, 20.0, 0));
    assert_eq!((monster.base_damage, monster.attack_timeout.0), (1.0, 90));
    assert_eq!((monster.sight_range, monster.attack_range), (15.0, 0.6));
}

#[test]
fn the_valley_ships_with_a_current_navigation_mesh() {
    let content = Content::embedded().unwrap();
    let level = Level::from_content(&content, "valley").unwrap();

    for class in SizeClass::used_by(&content) {
        assert!(
            Baked::shipped(&content, &level, class).is_some(),
            "run `ravelin-server bake assets`"
        );
    }

    let steeper = Files::embedded().with("rules.ron", text_of("rules.ron").replace("45.0", "50.0"));
    assert!(
        Baked::shipped(&Content::load(steeper).unwrap(), &level, SizeClass::STANDARD).is_none()
    );
}

#[test]
fn a_missing_bone_is_named_with_its_line_and_the_closest_bone() {
    assert_eq!(
        faults_after("bodies/fiend.ron", r#"(bone: "hand.l""#, r#"(bone: "Hand.L""#),
        r#"bodies/fiend.ron:6: socket "left_hand" names bone "Hand.L", which models/fiend.glb lacks. Closest: "hand.l"."#
    );
}

#[test]
fn a_model_that_does_not_suit_its_body_is_blamed_on_its_own_line() {
    let faults = faults_after("characters/swordsman.ron", "models/swordsman", "models/tower");

    assert!(faults.lines().all(|it| it.starts_with("characters/swordsman.ron:5: ")), "{faults}");
    assert!(faults.contains(r#"names bone "chest", which models/tower.glb lacks."#));
    assert!(faults.contains(r#"names clip "walk", which models/tower.glb lacks."#));
}

#[test]
fn each_kind_of_fault_names_its_file_line_and_cause() {
    let swordsman = "characters/swordsman.ron";
    let cases = [
        (
            swordsman,
            r#""sword""#,
            r#""sord""#,
            r#":7: there is no weapon "sord". Closest: "sword"."#,
        ),
        (
            swordsman,
            "weapon:",
            "attack_range: 15.0, weapon:",
            ":7: attack_range (15) must be at least 0 and below sight_range (15). Lower it, or raise sight_range.",
        ),
        (
            swordsman,
            "tags:",
            "sped: 1.0, tags:",
            r#":4: there is no field "sped" here. Closest: "speed"."#,
        ),
        (swordsman, "tags:", "speed: NaN, tags:", ":4: speed must be a finite number, not NaN."),
        (
            swordsman,
            r#"socket: "head""#,
            r#"socket: "hed""#,
            r#":6: the body has no socket "hed". Closest: "head"."#,
        ),
        (
            "items/rifle.ron",
            "rifle.glb",
            "rifel.glb",
            r#":3: there is no file "models/rifel.glb"."#,
        ),
        (
            "rules.ron",
            "respawn_time: 5.0",
            "respawn_time: -5.0",
            ":12: respawn_time: a time must be from 0 to 86400 seconds",
        ),
    ];
    for (path, old, new, expected) in cases {
        let faults = faults_after(path, old, new);
        assert!(
            faults.starts_with(&format!("{path}{expected}")) && !faults.contains('\n'),
            "{faults}"
        );
    }
}

#[test]
fn a_file_saved_on_windows_loads_the_same() {
    let text = format!("\u{feff}{}", text_of("rules.ron").replace('\n', "\r\n"));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), wide] {
        assert_eq!(
            Content::load(Files::embedded().with("rules.ron", bytes)).unwrap().rules.gravity,
            18.0
        );
    }
}

#[test]
fn a_new_gun_and_a_new_power_up_take_no_code() {
    let mortar = r#"(name: "mortar", model: "models/rifle.glb", socket: "grip", role: Gun((bullet: "grenade", pellets: 3)))"#;
    let wings = r#"(name: "wings", model: "models/nitro.glb", socket: "back", role: PowerUp((flies: true, speed: 1.5)))"#;
    let content = Content::load(
        Files::embedded().with("items/mortar.ron", mortar).with("items/wings.ron", wings),
    )
    .unwrap();
    let mut kit = content[content.player].kit.unwrap();

    for item in ["mortar", "wings"].map(|id| content.item_named(id).unwrap()) {
        kit.take(item, &content);
        assert!(kit.select(item, &content));
    }

    assert_eq!(content[kit.selected().unwrap()].id, "mortar");
    assert_eq!((kit.boost(&content).flies, kit.boost(&content).speed), (true, 1.5));
}
