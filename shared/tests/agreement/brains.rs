use ravelin_shared::content::{Content, Files};

fn faults_of(path: &str, text: &str) -> String {
    Content::load(Files::embedded().with(path, text)).err().expect("it is faulty").to_string()
}

#[test]
fn each_fault_in_a_brain_names_its_line_and_cause() {
    let cases = [
        ("(tree:\nDo(Find(\"covr\")))", r#"2: there is no query "covr". Closest: "cover"."#),
        ("(tree:\nRun(\"wandr\"))", r#"2: there is no brain "wandr". Closest: "wander"."#),
        (
            "(tree:\nRun(\"mine\"))",
            r#"2: the brain "mine" runs itself, in a cycle without end. Remove one `Run`."#,
        ),
        ("(tree: Check(\nIs(\"sad\")))", r#"2: there is no term "sad"."#),
        (
            "(terms: {\n\"a\": All([Is(\"a\"), Is(\"a\")])}, tree: Check(Is(\"a\")))",
            r#"2: the term "a" is made of itself, or of too many other terms."#,
        ),
        (
            "(tree: States([(name: \"home\", does: Do(Roam),\nleaves: [(Done, \"hom\")])]))",
            r#"2: there is no state "hom". Closest: "home"."#,
        ),
        ("(tree:\nCheck(HealthBelow(30.0)))", "2: HealthBelow must be from 0 to 1, not 30."),
    ];
    for (text, fault) in cases {
        assert_eq!(faults_of("brains/mine.ron", text), format!("brains/mine.ron:{fault}"));
    }
}

#[test]
fn a_brain_past_its_limits_is_refused() {
    let brain = |count, node: fn(usize) -> String| {
        format!("(tree: Sequence([{}]))", Vec::from_iter((0..count).map(node)).join(","))
    };
    let conditions = brain(65, |nth| format!("Check(Within(Home, {nth}.0))"));
    assert!(
        faults_of("brains/mine.ron", &conditions).ends_with("can have 64 different conditions.")
    );
    let nodes = brain(2000, |_| "Do(Roam)".into());
    assert!(faults_of("brains/mine.ron", &nodes).ends_with("can have 2000 nodes."));
}

#[test]
fn a_faulty_query_is_blamed_and_the_brains_that_ask_it_are_not() {
    let query = r#"(candidates: [Characters(radius: 9.0, side: Enemies, kinds: ["towr"])])"#;
    assert_eq!(
        faults_of("queries/objective.ron", query),
        r#"queries/objective.ron:1: there is no character "towr". Closest: "tower"."#
    );
}

#[test]
fn the_example_in_the_manual_loads() {
    let manual = include_str!("../../../docs/ai.md");
    let example = manual.split("```").nth(1).unwrap();
    let files = example.split("// ").skip(1).fold(Files::embedded(), |files, file| {
        let (path, text) = file.split_once('\n').unwrap();
        files.with(path, text)
    });

    let content = Content::load(files).unwrap();

    assert!(content[content.character_named("coward").unwrap()].has_brain());
}
