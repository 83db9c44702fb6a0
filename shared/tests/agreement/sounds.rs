use ravelin_shared::content::{Content, Cue, Files, Maker, Recording};

use crate::content::faults_after;

fn first_take(content: &Content, maker: Maker, cue: Cue) -> Option<(String, f32)> {
    let (id, pitch) = content.soundscape.answer(maker, cue)?;
    Some((content.soundscape.sounds[usize::from(id.0)].takes[0].clone(), pitch))
}

#[test]
fn a_cue_is_answered_by_the_maker_then_by_its_set_then_by_the_defaults() {
    let content = Content::embedded().unwrap();
    let brute = |cue| first_take(&content, Maker::Character("brute"), cue).unwrap();

    assert_eq!(brute(Cue::Step), ("sounds/stomp_1.wav".into(), 0.9));
    assert_eq!(brute(Cue::Taunt).0, "sounds/beast_taunt_1.wav");
    assert_eq!(brute(Cue::Swing).0, "sounds/swing_1.wav");
    assert_eq!(first_take(&content, Maker::Character("tower"), Cue::Taunt), None);
}

#[test]
fn every_file_belongs_to_a_sound_and_can_be_read() {
    let content = Content::embedded().unwrap();
    let takes: Vec<_> = content.soundscape.sounds.iter().flat_map(|it| &it.takes).collect();

    for (path, bytes) in content.files.iter().filter(|(path, _)| path.starts_with("sounds/")) {
        assert!(takes.iter().any(|take| *take == path), "{path}");
        assert!(Recording::read(bytes).unwrap().samples.iter().any(|it| it.abs() > 0.1), "{path}");
    }
}

#[test]
fn a_misspelt_name_is_reported_with_the_closest() {
    let sound = faults_after("sounds.ron", r#"Cast: "mend""#, r#"Cast: "mnd""#);
    let kind = faults_after("sounds.ron", r#""brute": ("#, r#""brut": ("#);

    assert!(sound.ends_with(r#"there is no sound "mnd". Closest: "mend"."#), "{sound}");
    assert!(kind.ends_with(r#"there is no character "brut". Closest: "brute"."#), "{kind}");
}

#[test]
fn a_sound_needs_a_file_and_sane_numbers() {
    let fileless = faults_after("sounds.ron", "    sounds: {", r#"    sounds: { "kazoo": (),"#);
    let endless = faults_after("sounds.ron", "reach: 280.0", "reach: 9e9");

    assert_eq!(fileless, r#"sounds.ron:3: sound "kazoo" needs the file sounds/kazoo_1.wav."#);
    assert!(endless.contains(r#"reach of "explosion" must be from 1 to 2000"#), "{endless}");
}

#[test]
fn a_damaged_file_is_named() {
    let whole = Files::embedded().get("sounds/owl_1.wav").unwrap().to_vec();

    for (bytes, why) in
        [(&b"OggS"[..], "is not plain WAV"), (&whole[..900], "is empty or cut short")]
    {
        let faults =
            Content::load(Files::embedded().with("sounds/owl_1.wav", bytes)).err().unwrap();

        assert!(faults.to_string().contains(&format!("sounds/owl_1.wav {why}")), "{faults}");
    }
}
