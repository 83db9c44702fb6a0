//! Anyone's rigged model becomes a monster that fights, and a faulty body says what to mend.

use glam::Vec3;
use ravelin_shared::content::inspect::{Inspection, Purpose, inspect};
use ravelin_shared::content::{Character, Clip, ClipEvent, ClipUse, Content, Files, Rig};
use ravelin_shared::hull::Hull;
use serde_json::json;

use crate::figurine::{Habit, figurine};
use crate::gltf_file::GltfFile;

const MODEL: &str = "models/ogre.gltf";

fn inspected(file: &GltfFile) -> Inspection {
    let packed = Files::default().with(MODEL, file.text()).model(MODEL).unwrap();
    inspect((MODEL, packed), None, None).unwrap()
}

fn load(file: &GltfFile, definition: &str) -> Result<Content, String> {
    let files = Files::embedded().with(MODEL, file.text()).with("characters/ogre.ron", definition);
    Content::load(files).map_err(|faults| faults.to_string())
}

/// A monster whose `ai` and `body` have these fields.
fn ogre(habits: &[Habit], ai: &str, body: &str) -> Result<Content, String> {
    load(
        &figurine(habits),
        &format!("(side: Horde, ai: ({ai}), body: (model: {MODEL:?},\n{body}))"),
    )
}

fn kind(content: &Content) -> &Character {
    &content[content.character_named("ogre").unwrap()]
}

/// Whether its blow touches a player who is this far from its surface, in this direction.
fn lands(content: &Content, way: Vec3, gap: f32) -> bool {
    let (kind, player) = (kind(content), &content[content.player]);
    let hull = Hull::of(player, way * (kind.radius + gap + player.radius), false);
    kind.blade.as_ref().unwrap().first_touch(&hull).is_some()
}

const HAND: &str = r#"sockets: {"right_hand": (bone: "RightHand", rotation: (90, 0, 0))}"#;

#[test]
fn the_starting_definition_of_any_figure_fights_at_the_right_size() {
    use Habit::*;
    let lots: [&[Habit]; 12] = [
        &[],
        &[Centimetres, Backwards],
        &[Tiny, NoHands, TwoSkins],
        &[Rigid, Sunk],
        &[OnItsBack, Travels],
        &[NoAttack, Centimetres],
        &[NoAttack, NoHands],
        &[FrozenAttack, Armed],
        &[NoNames],
        &[NoClips, Tiny],
        &[NoArms],
        &[NoArms, NoClips, Rigid],
    ];
    for habits in lots {
        let (file, text) = (figurine(habits), inspected(&figurine(habits)).text);
        let content = load(&file, &text).unwrap();
        let (kind, context) = (kind(&content), format!("{habits:?}\n{text}"));
        let ((low, high), range) = (kind.body.bounds, kind.ai.as_ref().unwrap().attack_range);
        let sword = kind.blade.as_ref().unwrap().half_size * 2.0;
        let hand = &kind.body.sockets["right_hand"];
        let hand = kind.body.socket_at(hand, &kind.body.rest(), 0.0).translation;

        assert!(low.y.abs() < 0.05 && (high.y - 1.8).abs() < 0.03, "{low} {high} {context}");
        assert!((sword.y - 0.88).abs() < 0.01, "{sword} {context}");
        assert!(
            habits.contains(&NoArms) || hand.distance(glam::vec3a(-0.7, 1.4, 0.0)) < 0.15,
            "{hand} {context}"
        );
        assert!(
            lands(&content, Vec3::NEG_Z, range) && lands(&content, Vec3::NEG_Z, 0.0),
            "{context}"
        );
        assert!(!lands(&content, Vec3::NEG_Z, 2.0) && !lands(&content, Vec3::Z, 0.6), "{context}");
        assert!(
            [Clip::Idle, Clip::Walk, Clip::Dead].iter().all(|it| kind.body.clips[it].seconds > 0.0)
        );
    }
}

#[test]
fn the_listing_has_bones_clips_and_size_and_a_spare_weapon_is_hidden() {
    let file = figurine(&[Habit::Armed]);
    let text = inspected(&file).text;
    let content = load(&file, &text).unwrap();

    for line in
        ["1.6 wide, 1.8 tall", r#"//           "RightHand""#, "1.400 s", r#"hide: ["Great_Sword"]"#]
    {
        assert!(text.contains(line), "{line}\n{text}");
    }
    assert_eq!(kind(&content).body.pieces().count(), kind(&content).body.rig.pieces.len() - 1);
}

#[test]
fn a_blow_hurts_while_the_arm_falls_unless_the_events_say_otherwise() {
    let events = |fields: &str| {
        let body = format!(r#"{HAND}, clips: {{Swing: (name: "Attack", {fields})}}"#);
        let content = ogre(&[], r#"weapon: "sword""#, &body).unwrap();
        let events = &kind(&content).body.clips[&Clip::Swing].events;
        glam::vec2(events[&ClipEvent::Swing], events[&ClipEvent::Rest])
    };

    assert!(events("").abs_diff_eq((0.6, 0.8).into(), 0.02), "{}", events(""));
    assert!(events("from: 0.2, to: 1.2, rate: 2").abs_diff_eq((0.2, 0.3).into(), 0.02));
    assert_eq!(events("events: {Swing: 0.1, Rest: 1}"), glam::vec2(0.1, 1.0));
}

#[test]
fn a_body_with_no_attack_punches_throws_and_swings_at_any_size() {
    let frozen = format!(r#"{HAND}, clips: {{Strike: (name: "Attack")}}"#);
    let fists = ogre(&[Habit::FrozenAttack], "", &frozen).unwrap();
    let both = r#"sockets: {"left_hand": (bone: "LeftHand")}"#;
    let thrower = ogre(&[Habit::NoClips], r#"bullet: "ember""#, both).unwrap();
    let giant = format!(
        r#"(side: Horde, scale: 3, height: 5.4, radius: 1.2, ai: (weapon: "sword", attack_range: 2),
        body: (model: {MODEL:?}, {HAND}))"#
    );
    let giant = load(&figurine(&[]), &giant).unwrap();
    let muzzle = kind(&thrower).throw.as_ref().unwrap().muzzle;

    assert_eq!(kind(&fists).body.clips[&Clip::Strike].name, ClipUse::MADE);
    assert!(lands(&fists, Vec3::NEG_Z, 0.6) && !lands(&fists, Vec3::NEG_Z, 1.3));
    assert!(muzzle.z < -0.3 && muzzle.y > 1.4, "{muzzle}");
    assert!(lands(&giant, Vec3::NEG_Z, 2.0));
}

#[test]
fn a_walk_that_travels_stays_in_place_and_gives_its_speed() {
    let content =
        ogre(&[Habit::Travels], "strikes: false", r#"clips: {Walk: (name: "Walk")}"#).unwrap();
    let (body, walk) = (&kind(&content).body, &kind(&content).body.clips[&Clip::Walk]);

    assert!((walk.speed - 1.5).abs() < 1e-3);
    for seconds in [0.0, 0.4, 1.0] {
        assert!(body.rig.bone_at(0, &walk.motion, seconds).translation.z.abs() < 1e-3);
    }
}

#[test]
fn no_default_clip_is_made_up_or_moved() {
    for kind in Content::embedded().unwrap().characters {
        for clip in kind.body.clips.values() {
            let (rig, middle) = (&kind.body.rig, clip.seconds / 2.0);

            assert_eq!(rig.pose(&clip.motion, middle), rig.pose(&rig.clips[&clip.name], middle));
        }
    }
}

#[test]
fn nodes_and_clips_with_no_name_or_the_same_one_go_by_number() {
    let mut file = figurine(&[]);
    file.json["animations"][1]["name"] = "Walk".into();
    file.json["animations"][2]["name"] = json!(null);
    let rig = Rig::parse(&Files::default().with(MODEL, file.text()).model(MODEL).unwrap()).unwrap();

    assert_eq!(Vec::from_iter(rig.clips.keys()), ["#2", "Walk", "Walk#1"]);
    assert_eq!([rig.bones["Head"], rig.bones["#9"], rig.bones["Head#12"]], [2, 9, 12]);
}

#[test]
fn all_the_faults_of_a_body_come_at_once_each_on_its_line() {
    let body = r#"upper_body: "Spin",
        hide: ["Great_Swrod"],
        sockets: {"right_hand": (bone: "RightHnad", scale: -1)},
        clips: {
            Walk: (name: "walk"),
            Idle: (name: "Idle", to: 9),
            Swing: (name: "Attack", events: {Swing: 2, Release: 1}),
        }, scael: 1"#;
    let faults = ogre(&[Habit::Armed], r#"weapon: "sword""#, body).err().unwrap();
    let expected = [
        (2, r#"Closest: "Spine"."#),
        (3, r#"Closest: "Great_Sword"."#),
        (4, "scale must be from"),
        (4, r#"Closest: "RightHand"."#),
        (6, r#"Closest: "Walk"."#),
        (7, "from 0 to 2.000"),
        (8, "Swing has no use for a Release event"),
        (8, "lasts 1.400 s"),
        (9, r#"Closest: "scale"."#),
    ];

    assert_eq!(faults.lines().count(), expected.len(), "{faults}");
    for (line, words) in expected {
        let start = format!("characters/ogre.ron:{line}: ");
        assert!(faults.lines().any(|it| it.starts_with(&start) && it.contains(words)), "{faults}");
    }
}

#[test]
fn a_body_in_the_wrong_units_or_with_no_hand_says_what_to_write() {
    let fault = |body| ogre(&[], "", body).err().unwrap();

    assert!(
        fault("scale: 100").contains("Multiply the body's `scale` by 0.0100"),
        "{}",
        fault("scale: 100")
    );
    assert!(fault("").contains(r#"Add "right_hand": (bone: "NAME") to its sockets."#));
}

#[test]
fn a_body_in_place_replaces_that_of_the_kind_that_it_extends() {
    let text = format!(r#"(extends: "brute", body: (model: {MODEL:?}, {HAND}))"#);
    let content = load(&figurine(&[]), &text).unwrap();

    assert_eq!((&*kind(&content).body.model, kind(&content).hit_points), (MODEL, 150.0));
}

#[test]
fn a_body_past_a_limit_or_with_wild_motion_is_refused() {
    let text = format!(
        r#"(side: Horde, ai: (weapon: "sword"), body: (model: {MODEL:?}, {HAND},
        clips: {{Swing: (name: "Attack", events: {{Swing: 0, Rest: 1}})}}))"#
    );
    let fault = |change: fn(&mut GltfFile)| {
        let mut file = figurine(&[]);
        change(&mut file);
        load(&file, &text).err().unwrap()
    };
    let crowded = fault(|file| (0..Rig::MAX_NODES).for_each(|_| _ = file.push("nodes", json!({}))));
    let wild = fault(|file| {
        let clip = &mut file.json["animations"][2];
        clip["channels"][0]["target"]["path"] = "translation".into();
        let keys = file.floats(&[0.0, 1e8, -1e8, 1e8, -1e8, 0.0].map(|it| [0.0, it, 0.0]));
        file.json["animations"][2]["samplers"][0]["output"] = keys.into();
    });

    assert!(
        crowded.contains("nodes, and the most for a body or what it holds is 1024."),
        "{crowded}"
    );
    assert!(wild.contains("the blade goes too far"), "{wild}");
}

#[test]
fn a_weapon_in_any_units_and_direction_is_held_by_its_hilt_and_hurts_along_its_length() {
    let mut file = GltfFile::triangle();
    let corners = [[10.0, 0.0, 0.0], [-120.0, 8.0, 1.0], [-120.0, -8.0, -1.0]];
    file.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] =
        file.floats(&corners).into();
    let Inspection { purpose, text } = inspected(&file);
    let files = Files::embedded().with(MODEL, file.text()).with("weapons/sword.ron", text);
    let content = Content::load(files).unwrap();
    let kind = &content[content.character_named("swordsman").unwrap()];
    let tip = kind.attachments.last().unwrap().place().transform_point3(Vec3::NEG_X * 120.0);
    let size = kind.blade.as_ref().unwrap().half_size * 2.0;

    assert_eq!(purpose, Purpose::Weapon);
    assert!(tip.distance(Vec3::Y) < 0.01, "{tip}");
    assert!(size.distance(Vec3::new(0.02, 1.083, 0.133)) < 0.01, "{size}");
}
