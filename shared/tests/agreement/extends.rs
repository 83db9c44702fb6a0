use ravelin_shared::content::{Character, Content, Side};

use crate::faults::{assert_faults, load};

fn kind<'a>(content: &'a Content, id: &str) -> &'a Character {
    &content[content.character_named(id).unwrap()]
}

#[test]
fn a_kind_changes_a_few_fields_and_keeps_the_rest() {
    let content = load(&[
        ("characters/ogre.ron", r#"(extends: "swordsman", hit_points: 90, ai: (sight_range: 30))"#),
        (
            "characters/chief.ron",
            r#"(speed: 3, wears: [], extends: "ogre", ai: (base_damage: 7.0, experience: 5.0))"#,
        ),
    ])
    .unwrap();
    let (chief, ai) = (kind(&content, "chief"), kind(&content, "chief").ai.as_ref().unwrap());

    assert_eq!((chief.side, chief.hit_points, chief.speed), (Side::Horde, 90.0, 3.0));
    assert_eq!((ai.sight_range, ai.base_damage, ai.experience), (30.0, 7.0, 5));
    assert_eq!(Vec::from_iter(chief.attachments.iter().map(|it| &it.model)), ["models/sword.glb"]);
    assert_eq!(kind(&content, "swordsman").hit_points, 20.0);
}

#[test]
fn none_takes_a_field_away() {
    let content = load(&[
        ("characters/boxer.ron", r#"(extends: "swordsman", wears: None, ai: (weapon: None))"#),
        ("characters/statue.ron", r#"(extends: "swordsman", ai: None)"#),
    ])
    .unwrap();

    assert!(kind(&content, "boxer").attachments.is_empty());
    assert!(kind(&content, "statue").ai.is_none());
}

#[test]
fn the_fields_of_a_variant_and_the_entries_of_a_map_are_merged() {
    let content = load(&[
        ("items/sniper.ron", r#"(extends: "rifle", role: Gun((damage: 99)))"#),
        ("levels/yard.ron", r#"(extends: "flat", horde: {"brute": 7})"#),
    ])
    .unwrap();
    let gun = |id| content[content.item_named(id).unwrap()].gun().unwrap();
    let count = |level: &str, id| {
        let kinds = &content.levels[level].horde.kinds;
        kinds.iter().filter(|it| content[**it].id == id).count()
    };

    assert_eq!((gun("sniper").damage, gun("sniper").magazine), (99.0, gun("rifle").magazine));
    assert_eq!(
        (count("yard", "brute"), count("yard", "swordsman")),
        (7, count("flat", "swordsman"))
    );
}

#[test]
fn a_file_extends_the_default_one_whose_place_it_takes() {
    let content = load(&[
        ("rules.ron", r#"(extends: "rules", gravity: 5)"#),
        ("tags.ron", r#"["monster.ogre"]"#),
        ("characters/grunt.ron", r#"(extends: "grunt", tags: ["monster.ogre"])"#),
    ])
    .unwrap();
    let again = Content::load(content.files.clone()).unwrap();

    for content in [content, again] {
        assert_eq!((content.rules.gravity, content.rules.max_slope), (5.0, 45.0));
        assert!(kind(&content, "grunt").has_brain());
    }
}

#[test]
fn a_cycle_and_a_missing_parent_are_named() {
    assert_faults(
        &[
            ("characters/a.ron", "(\nextends: \"b\")"),
            ("characters/b.ron", r#"(extends: "a")"#),
            ("characters/c.ron", r#"(extends: "swordman")"#),
            ("characters/d.ron", r#"(extends: "d")"#),
        ],
        &[
            ("a.ron:2", "a extends b extends a"),
            ("b.ron:1", "b extends a extends b"),
            ("c.ron:1", r#"Closest: "swordsman"."#),
            ("d.ron:1", "d extends d"),
        ],
    );
}

#[test]
fn a_fault_is_blamed_on_the_file_that_has_it_and_on_no_other() {
    assert_faults(
        &[
            ("characters/a.ron", "(extends: \"swordsman\",\nsped: 1,\narmor: -1)"),
            ("characters/b.ron", "(\nextends: \"a\",\n\n// hit_points\nhit_points: 0)"),
            ("characters/c.ron", "(extends: \"swordsman\", ai: (\nsight_range: 0.5))"),
        ],
        &[
            ("a.ron:2", "sped"),
            ("a.ron:3", "armor"),
            ("b.ron:5", "hit_points"),
            ("c.ron:2", "attack_range"),
        ],
    );
}
