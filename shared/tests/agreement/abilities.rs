use fastrand::Rng;
use ravelin_shared::content::{Content, Files, TagQuery};

fn faults_of(files: &[(&str, &str)]) -> String {
    let files = files.iter().fold(Files::embedded(), |all, (path, text)| all.with(path, *text));
    Content::load(files).err().expect("it is faulty").to_string()
}

fn ability(name: &str, validator: &str) -> String {
    format!(
        "(name: \"{name}\", title: \"\", area: Sphere(radius: 1.0),\nvalidators: [(\n{validator})])"
    )
}

const TAGS: [&str; 6] =
    ["monster", "monster.undead", "monster.boss", "human", "human.player", "state.burning"];

/// Its text, and what it says of an actor with some tags, worked out from the words alone.
fn any_query(random: &mut Rng, depth: u8) -> (String, Box<dyn Fn(&[&str]) -> bool>) {
    let (rule, is_leaf) = (random.usize(..3), depth == 0 || random.u8(..4) == 0);
    let part = |_| -> (String, Box<dyn Fn(&[&str]) -> bool>) {
        if !is_leaf {
            return any_query(random, depth - 1);
        }
        let tag = TAGS[random.usize(..TAGS.len())];
        (
            format!("{tag:?}"),
            Box::new(move |had| {
                had.iter().any(|it| *it == tag || it.starts_with(&format!("{tag}.")))
            }),
        )
    };
    let count = if depth == 0 { 2 } else { usize::from(depth) % 4 };
    let (texts, parts): (Vec<_>, Vec<_>) = (0..count).map(part).unzip();
    let word =
        if is_leaf { ["AllTags", "AnyTags", "NoTags"] } else { ["AllOf", "AnyOf", "NoneOf"] }[rule];
    let judge = move |had: &[&str]| {
        let matching = parts.iter().filter(|part| part(had)).count();
        [matching == parts.len(), matching > 0, matching == 0][rule]
    };
    (format!("{word}([{}])", texts.join(", ")), Box::new(judge))
}

#[test]
fn nested_queries_agree_with_a_plain_reference() {
    let mut random = Rng::with_seed(1);
    let queries: Vec<_> = (0..600).map(|nth| any_query(&mut random, (nth % 8) as u8)).collect();
    let files = queries.iter().enumerate().fold(Files::embedded(), |files, (nth, (text, _))| {
        files.with(
            &format!("abilities/q{nth}.ron"),
            ability(&format!("q{nth}"), &format!("query: {text}")),
        )
    });
    let content = Content::load(files).unwrap();

    for (nth, (text, reference)) in queries.iter().enumerate() {
        let query =
            &content[content.ability_named(&format!("q{nth}")).unwrap()].validators[0].query;
        for bits in 0..1 << TAGS.len() {
            let had = Vec::from_iter(
                (0..TAGS.len()).filter(|place| bits >> place & 1 == 1).map(|place| TAGS[place]),
            );
            let tags = had.iter().fold(Default::default(), |tags, it| {
                content.vocabulary.tags_of(it).unwrap() | tags
            });
            assert_eq!(query.matches(tags), reference(&had), "{text} of {had:?}");
        }
    }
}

#[test]
fn a_query_nested_past_the_limit_is_refused_with_its_line() {
    let nested = |depth: usize| {
        ability(
            "deep",
            &format!("query: {}AllTags([]){}", "AllOf([".repeat(depth - 1), "])".repeat(depth - 1)),
        )
    };
    assert!(
        Content::load(Files::embedded().with("abilities/deep.ron", nested(TagQuery::MAX_DEPTH)))
            .is_ok()
    );
    assert_eq!(
        faults_of(&[("abilities/deep.ron", &nested(TagQuery::MAX_DEPTH + 1))]),
        "abilities/deep.ron:3: a query can be nested 16 deep at most."
    );
    assert!(
        faults_of(&[("abilities/deep.ron", &nested(100_000))])
            .starts_with("abilities/deep.ron:3: ")
    );
}

#[test]
fn a_cycle_is_refused_with_its_line_even_through_a_behaviour() {
    let (a, b) =
        (ability("a", r#"on_caster: [Use("b")]"#), ability("b", r#"on_targets: [Start("c")]"#));
    let files = [
        ("abilities/a.ron", &*a),
        ("abilities/b.ron", &b),
        ("behaviours/c.ron", r#"(effects: [Use("a")])"#),
    ];

    let expected = [
        "abilities/a.ron:3: this cycle would never end: a starts b starts c starts a. Remove one step.",
        "abilities/b.ron:3: this cycle would never end: b starts c starts a starts b. Remove one step.",
        "behaviours/c.ron:1: this cycle would never end: c starts a starts b starts c. Remove one step.",
    ];
    assert_eq!(faults_of(&files), expected.join("\n"));
}

#[test]
fn a_duplicate_name_is_refused_with_both_files() {
    assert_eq!(
        faults_of(&[("abilities/twin.ron", &ability("shockwave", ""))]),
        r#"abilities/twin.ron:1: abilities/shockwave.ron has the name "shockwave" too, and each must be unique. Give this one another."#
    );
}

#[test]
fn a_tag_must_be_declared() {
    assert_eq!(
        faults_of(&[("abilities/a.ron", &ability("a", r#"query: AnyTags(["monstr"])"#))]),
        r#"abilities/a.ron:3: there is no tag "monstr". Closest: "monster"."#
    );
}

#[test]
fn a_match_that_could_not_be_won_is_refused() {
    let text =
        String::from_utf8(Files::embedded().get("matches/siege.ron").unwrap().to_vec()).unwrap();

    let faults = faults_of(&[("matches/siege.ron", &text.replace(r#"gives: "key_gold","#, ""))]);

    assert!(faults.ends_with(r#"no earlier objective gives "key_gold"."#), "{faults}");
}
