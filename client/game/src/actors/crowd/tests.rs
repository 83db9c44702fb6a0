//! Holds baked and fresh poses to each other, and to the server's.

use glam::{Affine3A, Quat, Vec3, Vec3A};
use ravelin_shared::content::{Body, Character, Clip, ClipEvent, Content, Files, Joint};
use ravelin_shared::pose::Act;
use ravelin_shared::time::TICK_SECONDS;

use super::frames::Frames;
use super::pose::{Cue, Pose};
use super::skeleton::{Rows, Skeleton, carry};

/// Its one joint is the right hand's socket.
fn skeleton_of(kind: &Character) -> (Skeleton, Vec<Rows>) {
    let hand = &kind.body.sockets["right_hand"];
    let joints = vec![Joint { node: hand.node, unbind: hand.place }];
    let mut baked = Vec::new();
    (Skeleton::bake(&kind.body, joints, Skeleton::MAX_FRAMES, &mut baked), baked)
}

#[test]
fn a_swing_is_drawn_where_the_server_sweeps_it() {
    // A body that is scaled and turned, with a swing that is made up.
    let odd = r#"(side: Horde, ai: (weapon: "sword"), body: (model: "models/fiend.glb", scale: 0.7,
        facing: 20, sockets: {"right_hand": (bone: "hand.r", offset: (0, -0.1, 0))}))"#;
    let content = Content::load(Files::embedded().with("characters/odd.ron", odd)).unwrap();
    let armed = content
        .characters
        .iter()
        .filter(|it| it.blade.as_ref().is_some_and(|it| it.act == Act::Swing));
    assert!(armed.clone().count() > 3);
    for kind in armed {
        let (skeleton, blade) = (skeleton_of(kind).0, kind.blade.as_ref().unwrap());
        let socket = &kind.body.sockets[&kind.attachments.last().unwrap().socket];
        let events = &kind.body.clips[&Clip::Swing].events;
        // The blade's middle, as the socket sees it at each end of the sweep.
        let [start, end] = [(ClipEvent::Swing, 0), (ClipEvent::Rest, blade.poses.len() - 1)].map(
            |(event, nth)| {
                let drawn = Affine3A::from_quat(Body::MODEL_TO_CHARACTER)
                    * skeleton.socket(socket, &Pose::at(Clip::Swing, events[&event]));
                let swept = blade.poses[nth];
                let rotation = drawn.to_scale_rotation_translation().1;
                assert!(rotation.dot(swept.rotation).abs() > 0.99999, "{}", kind.id);
                drawn.inverse().transform_point3(swept.centre / kind.scale)
            },
        );

        assert!(start.distance(end) < 1e-4, "{}", kind.id);
    }
}

#[test]
fn baked_frames_are_the_true_pose_at_each_tick_and_hold_at_the_end() {
    let content = Content::embedded().unwrap();
    let kind = &content[content.player];
    let (skeleton, baked) = skeleton_of(kind);
    for (clip, tick) in kind.body.clips.keys().flat_map(|it| (0..400).map(|tick| (*it, tick))) {
        let seconds = tick as f32 * TICK_SECONDS;
        let rows = &baked[skeleton.nearest(Cue { clip, seconds }) as usize];
        let hand = skeleton.socket(&kind.body.sockets["right_hand"], &Pose::at(clip, seconds));

        assert!(carry(rows, Vec3A::Y).distance(hand.transform_point3a(Vec3A::Y)) < 1e-3);
    }
}

#[test]
fn a_gun_follows_the_pitch_whichever_way_the_legs_go() {
    let content = Content::embedded().unwrap();
    let kind = &content[content.player];
    let skeleton = skeleton_of(kind).0;
    let barrel = |pitch, twist| {
        let pose = Pose { pitch, twist, ..Pose::at(Clip::Aim, 0.0) };
        skeleton.socket(&kind.body.sockets["grip"], &pose).transform_vector3(Vec3::Z)
    };
    let raised = Quat::from_rotation_x(-0.5) * barrel(0.0, 0.0);

    assert!(raised.y > 0.4);
    assert!(barrel(0.5, 0.0).distance(raised) < 1e-3);
    assert!(barrel(0.5, 1.0).distance(raised) < 1e-3);
}

#[test]
fn a_figure_that_runs_and_aims_is_the_same_near_and_far() {
    let content = Content::embedded().unwrap();
    let (skeleton, baked) = skeleton_of(&content[content.player]);
    let legs = Pose::at(Clip::Run, 12.0 * TICK_SECONDS).legs;
    let pose = Pose { legs, pitch: 0.4, twist: -0.7, ..Pose::at(Clip::Aim, 0.0) };
    let mut frames = Frames::new(baked);

    let [near, far] = [true, false].map(|is_near| {
        let from = frames.find(&skeleton, &pose, is_near).from as usize;
        let (first, fresh) = frames.fresh();
        carry(&fresh[from - first], Vec3A::ONE)
    });

    assert!(near.distance(far) < 1e-3, "{near} {far}");
}

#[test]
fn a_walker_costs_no_fresh_matrices_and_a_throng_never_overflows() {
    let content = Content::embedded().unwrap();
    let (skeleton, baked) = skeleton_of(&content[content.player]);
    let mut frames = Frames::new(baked);

    frames.find(&skeleton, &Pose::at(Clip::Walk, 0.3), true);
    assert!(frames.fresh().1.is_empty());

    let aiming = Pose { pitch: 0.4, ..Pose::at(Clip::Aim, 0.0) };
    (0..Frames::MAX_FRESH).for_each(|_| _ = frames.find(&skeleton, &aiming, false));
    assert!((1..=Frames::MAX_FRESH).contains(&frames.fresh().1.len()));
}
