use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::{complaint, server};

fn simulate(script: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let mut command = server();
    command.args(["simulate", "-"]).args(flags);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(script.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

fn events(script: &str) -> Vec<Value> {
    let output = simulate(script, &[]);
    assert!(output.status.success(), "{output:?}");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn events_name_their_actors_and_carry_the_time() {
    let script = "spawn player 0 0 0 --name Zoë  # a comment
        spawn brute -40 0 -2.5 --yaw -90
        wait 0.5
        damage brute#2 200 --from Zoë
        wait 10
        teleport Zoë 1 0 -2
        inspect";
    let [damage, death, player, brute, _loot] = &events(script)[..] else { panic!() };

    assert_eq!(
        *damage,
        json!({"t": 0.5, "event": "damage", "target": "brute#2", "source": "Zoë", "amount": 200.0})
    );
    assert_eq!(*death, json!({"t": 0.5, "event": "death", "target": "brute#2", "source": "Zoë"}));
    assert_eq!(
        (&player["position"], &player["guns"]),
        (&json!([1.0, 0.0, -2.0]), &json!(["rifle"]))
    );
    assert_eq!(
        (&brute["alive"], &brute["yaw"], &brute["t"]),
        (&json!(false), &json!(270.0), &json!(10.5))
    );
}

#[test]
fn states_and_phases_are_told_and_inspect_says_why_an_ai_does_what_it_does() {
    let script = "spawn dummy 0 0 -9 --name target
        spawn grunt 0 0 0 --name mob
        spawn sentry 5 0 0 --name guard
        spawn raider -5 0 0 --name thug
        give thug rifle
        wait 0.1
        inspect thug";
    let events = events(script);

    let of_state = events.iter().filter(|it| it["event"] == "state");
    let mut changes = Vec::from_iter(of_state.map(|it| json!([it["name"], it["from"], it["to"]])));
    // Two that change on one tick come in no set order.
    changes.sort_by_key(|change| change[0] == "guard");
    let expected = json!([
        ["mob", "idle", "deploy"],
        ["guard", "home", "pursue"],
        ["guard", "pursue", "attack"]
    ]);
    assert_eq!(json!(changes), expected);
    let thug = events.last().unwrap();
    assert_eq!((&thug["state"], &thug["branch"][2]), (&json!("fight"), &json!("fight")));
    assert_eq!(
        thug["blackboard"]["Enemy"],
        json!({"name": "target", "position": [0.0, 0.0, -9.0]})
    );
    let candidates = thug["query"]["candidates"].as_array().unwrap();
    assert_eq!(
        candidates.iter().filter(|it| it["chosen"] == true && it["score"].is_number()).count(),
        1
    );
}

#[test]
fn abilities_are_used_and_refused_and_a_match_has_its_names_and_result() {
    let script = "spawn player 0 0 8 --name p
        match start
        use p second_wind
        use p second_wind
        damage gate 1e6
        give p key_gold
        damage gate 1e6
        wait 21
        damage keep 1e6";
    let output = simulate(script, &["--level", "valley"]);
    let events = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(Result::unwrap);
    let of_note = events.filter(|it| it["name"] == "p" || it["event"] == "match");

    let words = of_note.map(|it| {
        ["ability", "reason", "item", "result"].iter().find_map(|key| it.get(key).cloned())
    });
    let expected = json!(["second_wind", "second_wind is on cooldown", "key_gold", "won", "lost"]);
    assert_eq!(json!(Vec::from_iter(words)), expected);
    let twin = simulate("match start\nspawn dummy 5 0 10 --name keep", &["--level", "valley"]);
    assert!(complaint(twin).contains("is taken"));
    assert!(complaint(simulate("match start", &[])).contains("this level has no match"));
}

#[test]
fn a_path_has_its_length_and_points() {
    let expected = json!({"t": 0.0, "event": "path", "complete": true, "length": 5.0, "points": [[0.0, 0.0, 0.0], [-3.0, 0.0, 4.0]]});

    assert_eq!(events("path 0 0 0 -3 0 4"), [expected]);
}

#[test]
fn one_seed_gives_one_output_on_any_number_of_threads() {
    let script = "spawn dummy 0 0 0 --count 9 --radius 30\nspawn skirmisher 0 0 0 --count 900 --radius 40\nspawn sentry 0 0 0 --count 40 --radius 40\nspawn ranger 0 0 0 --count 20 --radius 40\ndrop rifle 0 0 0 --count 9 --radius 9\nwait 3\ninspect";
    let run = |seed, threads| {
        simulate(script, &["--level", "valley", "--seed", seed, "--threads", threads]).stdout
    };
    let first = run("1", "1");

    assert!(String::from_utf8_lossy(&first).contains("projectile"));
    assert!(first == run("1", "4") && first != run("2", "1"));
}

#[test]
fn a_script_gives_the_same_events_however_it_was_saved() {
    let plain = "spawn dummy 0 0 0 --name é\n\ndamage é 5\n";
    let saved = format!("\u{feff}{}", plain.replace('\n', "\r\n").replace(' ', "\t "));

    assert_eq!(events(plain).len(), 1);
    for saved in [saved, plain.replace('\n', "\r"), plain.replacen('é', "e\u{301}", 1)] {
        assert_eq!(events(&saved), events(plain));
    }
}

#[test]
fn a_faulty_line_is_named_with_its_cause() {
    let cases = [
        ("spwan dummy 0 0 0", r#"stdin:2: there is no command "spwan". Closest: "spawn"."#),
        ("spawn dumy 0 0 0", r#"stdin:2: there is no kind "dumy". Closest: "dummy"."#),
        ("spawn dummy 0 0", "stdin:2: it lacks <Z>. Write: spawn KIND X Y Z [--name WHO]"),
        ("spawn dummy 0 NaN 0", "it must be a number from -8192 to 8192"),
        ("spawn dummy 0 0 0 --name bob", r#"the name "bob" is taken"#),
        ("spawn brute 500 0 0", "an AI needs walkable ground"),
        ("damage Bob 1", r#"nobody is named "Bob". Closest: "bob"."#),
        ("wait -1", "a time must be from 0 to 86400 seconds"),
    ];
    for (line, expected) in cases {
        let said = complaint(simulate(format!("spawn player 0 0 0 --name bob\n{line}"), &[]));
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn an_unknown_level_is_refused() {
    assert!(complaint(simulate("", &["--level", "vally"])).contains(r#"Closest: "valley""#));
    assert!(
        complaint(simulate("", &["--level", "missing.glb"]))
            .contains("cannot read the level missing.glb")
    );
}

#[test]
fn items_are_given_selected_dropped_and_picked_up() {
    let script = "spawn player 0 0 0 --name p
        select p nitro
        give p nitro
        select p nitro
        drop shotgun 0 0 0
        spawn armor 0 0 0 --name vest
        wait 2
        inspect";
    let [refused, given, taken, player, vest] = &events(script)[..] else { panic!() };

    assert_eq!(
        (&refused["event"], &refused["reason"]),
        (&json!("refused"), &json!("You do not have nitro"))
    );
    assert_eq!(
        (&given["item"], &taken["event"], &taken["item"]),
        (&json!("nitro"), &json!("pickup"), &json!("shotgun"))
    );
    assert_eq!(
        (&player["guns"], &player["selected"]),
        (&json!(["shotgun", "rifle"]), &json!("shotgun"))
    );
    assert_eq!(player["items"]["nitro"].as_f64().map(f64::round), Some(28.0));
    assert_eq!((&vest["name"], &vest["alive"]), (&json!("vest"), &json!(true)));
}

#[test]
fn an_item_can_be_inspected_by_its_listed_name_but_not_hurt() {
    assert_eq!(events("drop rifle 4 0 0\ninspect rifle#1")[0]["items"], json!({"rifle": 280.0}));
    assert!(
        complaint(simulate("spawn nitro 0 0 0 --name n\ndamage n 5", &[])).contains("is an item")
    );
}
