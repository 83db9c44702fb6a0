use ravelin_shared::content::{Content, Files};

pub fn load(files: &[(&str, &str)]) -> Result<Content, String> {
    let files = files.iter().fold(Files::embedded(), |all, (path, text)| all.with(path, *text));
    Content::load(files).map_err(|faults| faults.to_string())
}

/// Each fault is on the line that is given, and holds those words. There are no others.
#[track_caller]
pub fn assert_faults(files: &[(&str, &str)], expected: &[(&str, &str)]) {
    let faults = load(files).err().expect("the content is faulty");
    let matches = |(fault, (place, words)): (&str, &(&str, &str))| {
        fault.contains(&format!("{place}: ")) && fault.contains(words)
    };
    assert!(faults.lines().zip(expected).all(matches), "{faults}");
    assert_eq!(faults.lines().count(), expected.len(), "{faults}");
}

#[test]
fn every_fault_of_one_file_is_reported_at_once() {
    let ogre = r#"(
        side: Hoard,
        body: "feind",
        hit_pionts: -4,
        colour: 3,
        speed: inf,
        armor: "thick"
        tags: ["monster", "undaed",
            "nonsense"],
        abilities: ["brust"],
        scale: 2,
        scale: 3,
        ai: (
            weapon: "sord",
            loot: ["helth"],
            attack_range: 20,
            experience: 2.5,
            grudge: -1,
        ),
    )"#;
    assert_faults(
        &[("characters/ogre.ron", ogre)],
        &[
            (":2", r#"Closest: "Horde"."#),
            (":3", r#"no body "feind". Closest: "fiend"."#),
            (":4", "hit_points must be from 0.01"),
            (":4", r#"no field "hit_pionts" here. Closest: "hit_points"."#),
            (":5", "Use one of: side, body"),
            (":6", "speed must be a finite number"),
            (":7", "a comma is missing"),
            (":7", r#"armor cannot be "thick". Write a number"#),
            (":8", r#"no tag "undaed"."#),
            (":9", r#"no tag "nonsense". There are: "#),
            (":10", r#"Closest: "burst"."#),
            (":12", "scale is given twice"),
            (":14", r#"Closest: "sword"."#),
            (":15", r#"Closest: "health"."#),
            (":16", "below sight_range"),
            (":17", "experience cannot be 2.5. Write a whole number."),
            (":18", "grudge: a time must be from 0"),
        ],
    );
}

#[test]
fn a_fault_is_on_the_line_of_the_wrong_value_among_fields_of_one_name() {
    let query = "(candidates: [\nHideSpots(radius: 5),\nFallen(radius: -2),\n])";
    assert_faults(&[("queries/q.ron", query)], &[("q.ron:3", "radius must be from 0")]);
}

#[test]
fn broken_syntax_is_put_into_plain_words() {
    let cases = [
        ("", ":1", "stands in brackets"),
        ("(\nside: Horde,\nai: (strikes: true,\n)", ":1", "this ( is never closed"),
        ("(side: Horde,\ntags: [\"monster\",\n)", ":3", "Add a ] before it"),
        ("(side: Horde,\nbody: \"fiend,\nmodel: \"m.glb\")", ":2", "never ends"),
        ("(side: Horde,\nbody: “fiend”)", ":2", "straight double quotes"),
        ("(side: Horde, body: \"fiend\",\nmodel: \"models\\ogre.glb\")", ":2", "Write / in a path"),
        ("\n(side: Horde)", ":2", r#"the field "body" is missing"#),
        ("(side: Horde, body: \"fiend\",\ntint: (1, 2))", ":2", "tint"),
        ("(side: Horde, body: \"fiend\",\nspeed = 2)", ":2", "colon"),
    ];
    for (text, line, words) in cases {
        assert_faults(&[("characters/ogre.ron", text)], &[(line, words)]);
    }
}

#[test]
fn one_name_is_for_one_thing() {
    let ogre = r#"(extends: "swordsman")"#;
    assert_faults(
        &[
            ("characters/rifle.ron", ogre),
            ("characters/a/ogre.ron", ogre),
            ("characters/b/ogre.ron", ogre),
            ("abilities/burst2.ron", r#"(extends: "burst")"#),
        ],
        &[
            ("abilities/burst2.ron:1", "abilities/burst.ron has the name"),
            ("characters/b/ogre.ron:1", "characters/a/ogre.ron has the name"),
            ("characters/rifle.ron:1", "items/rifle.ron has the name"),
        ],
    );
}

#[test]
fn a_brain_cannot_ask_for_what_its_character_lacks() {
    assert_faults(
        &[
            ("brains/b.ron", r#"(tree: Sequence([Do(Shoot), Do(Use("war_cry"))]))"#),
            ("characters/c.ron", "(extends: \"swordsman\",\nai: (brain: \"b\"))"),
        ],
        &[("c.ron:2", "needs `starts_with`"), ("c.ron:2", r#"uses "war_cry""#)],
    );
}

#[test]
fn a_definition_past_a_limit_is_refused() {
    let cases = [
        ("[".repeat(100_000), "nested 64 deep"),
        (" ".repeat((1 << 20) + 1), "1 MB at most"),
        (format!(r#"(extends: "swordsman", model: "{}")"#, "m".repeat(300)), "256 bytes at most"),
    ];
    for (text, words) in cases {
        assert_faults(&[("characters/ogre.ron", &text)], &[(":1", words)]);
    }
}

#[test]
fn a_strangers_names_cannot_steer_a_terminal() {
    let faults = load(&[("characters/\u{1b}[2J\n.ron", "()")]).err().unwrap();

    assert!(!faults.contains(['\u{1b}', '\n']), "{faults:?}");
}

#[test]
fn a_habit_from_another_notation_gets_advice_that_mends_it() {
    for (fields, advice) in [
        ("speed: 2,5", "with a point, as in 2.5"),
        ("speed = 2", "a colon after it, and not ="),
        ("sight_range: 30", "It goes in `ai`"),
        (r##"tint: "#ff0000""##, "as in (1, 0.5, 0)"),
        ("ai: (experience: -2)", "Write a whole number, 0 or more"),
    ] {
        let ogre = format!(r#"(extends: "brute", {fields})"#);
        assert_faults(&[("characters/ogre.ron", &ogre)], &[("ogre.ron:1", advice)]);
    }
}

#[test]
fn a_name_that_a_default_ability_has_is_blamed_on_the_designers_file() {
    let mine = r#"(extends: "burst", name: "shockwave")"#;
    assert_faults(&[("abilities/mine.ron", mine)], &[("mine.ron:1", "each must be unique")]);
}
