//! The figures' build, and their clips other than the blows.

use glam::{Mat4, Vec3};

use crate::model::{Figure, Model, bounds};

const LOOPS: [&str; 8] = ["idle", "walk", "run", "crouch", "jump", "aim", "swim", "sit"];
const ONE_SHOTS: [&str; 6] = ["swing", "strike", "throw", "taunt", "hurt", "dead"];

/// Every 60th of a second in a clip.
fn times(figure: &Figure, clip: &str) -> impl Iterator<Item = f32> {
    (0..=(figure.seconds(clip) * 60.0) as u32).map(|step| step as f32 / 60.0)
}

#[test]
fn the_soldier_fills_its_capsule_and_faces_z() {
    let [figure, _] = Figure::both();
    let corners = figure.model.triangles("").concat();
    let (low, high) = bounds(&corners);
    let socket = |name| figure.socket(name, "idle", 0.0).w_axis;

    assert!(low.y.abs() < 0.01 && (high.y - 1.8).abs() < 0.01);
    assert!(corners.iter().all(|corner| corner.with_y(0.0).length() < 0.41));
    assert!(socket("right_hand").x < 0.0 && socket("left_hand").x > 0.0);
    assert!(socket("eyes").z > socket("head").z);
    assert!((0.9..1.1).contains(&socket("belt").y));
}

#[test]
fn a_crouching_soldier_is_1_2_m_tall() {
    let [figure, _] = Figure::both();
    for time in times(&figure, "crouch") {
        let (_, high) = bounds(&figure.skin("crouch", time));
        assert!((high.y - 1.2).abs() < 0.05, "{} m at {time} s", high.y);
    }
}

#[test]
fn loops_end_as_they_start() {
    for (kind, figure) in Figure::all() {
        for clip in LOOPS {
            let (first, last) = (figure.skin(clip, 0.0), figure.skin(clip, figure.seconds(clip)));
            assert!(first.iter().zip(last).all(|(a, b)| a.distance(b) < 1e-3), "{kind} in {clip}");
        }
    }
}

#[test]
fn no_joint_flips_between_frames() {
    for (kind, figure) in Figure::all() {
        for clip in LOOPS.into_iter().chain(ONE_SHOTS) {
            for joint in figure.model.0.skins().flat_map(|skin| skin.joints()) {
                let name = joint.name().unwrap();
                let turn = |time| figure.joint(name, clip, time).to_scale_rotation_translation().1;
                for time in times(&figure, clip) {
                    let degrees = turn(time).angle_between(turn(time + 1.0 / 60.0)).to_degrees();
                    assert!(
                        degrees < 45.0,
                        "{kind}: {name} turns {degrees} degrees in {clip} at {time} s"
                    );
                }
            }
        }
    }
}

#[test]
fn a_planted_foot_keeps_pace_with_the_ground() {
    let [figure, _] = Figure::both();
    for clip in ["walk", "run", "crouch"] {
        let foot = |time| figure.joint("foot.l", clip, time).w_axis.z;
        let speed = (foot(0.0) - foot(0.125)) / 0.125;
        assert!((speed / figure.number(clip, "speed") - 1.0).abs() < 0.03, "{clip}: {speed} m/s");
    }
}

#[test]
fn a_figure_on_its_feet_stays_out_of_the_ground() {
    for figure in Figure::both() {
        for clip in LOOPS.into_iter().chain(ONE_SHOTS).filter(|&clip| clip != "dead") {
            for time in times(&figure, clip) {
                let (low, _) = bounds(&figure.skin(clip, time));
                assert!(low.y > -0.05, "{} m in {clip} at {time} s", low.y);
            }
        }
    }
}

#[test]
fn the_rifle_points_ahead_on_any_legs() {
    let [figure, _] = Figure::both();
    let from_hips: Mat4 =
        figure.joint("hips", "aim", 0.0).inverse() * figure.socket("grip", "aim", 0.0);
    for legs in LOOPS {
        for time in times(&figure, legs) {
            let rifle = figure.joint("hips", legs, time) * from_hips;
            for axis in [Vec3::Y, Vec3::Z] {
                assert!(rifle.transform_vector3(axis).abs_diff_eq(axis, 0.01), "{legs}");
            }
        }
    }
}

#[test]
fn a_throw_lets_go_high_and_in_front() {
    let [_, figure] = Figure::both();
    let hand = figure.socket("left_hand", "throw", figure.number("throw", "Release")).w_axis;
    assert!(hand.y > 1.4 && hand.z > 0.4);
}

#[test]
fn a_swimmer_is_upright_with_its_feet_near_the_origin() {
    for figure in Figure::both() {
        for time in times(&figure, "swim") {
            let (low, high) = bounds(&figure.skin("swim", time));
            assert!(low.y < 0.25 && high.y > 1.7, "{low} to {high} at {time} s");
        }
    }
}

#[test]
fn a_driver_holds_the_wheel_and_sees_over_the_buggy() {
    let buggy = Model::load("models/buggy.glb").triangles("").concat();
    for figure in Figure::both() {
        let socket = |name| figure.socket(name, "sit", 0.0).w_axis.truncate();

        assert!((socket("eyes").y - 1.6).abs() < 0.05);
        assert!(buggy.iter().all(|corner| corner.z < 0.0 || corner.y < 1.3));
        for hand in ["left_hand", "right_hand"].map(socket) {
            assert!(hand.z > 0.4 && buggy.iter().any(|corner| corner.distance(hand) < 0.05));
        }
    }
}

#[test]
fn the_dead_stay_down() {
    for (kind, figure) in Figure::all() {
        let height = |joint| figure.joint(joint, "dead", figure.seconds("dead")).w_axis.y;
        let joints = ["head", "hips", "hand.l", "hand.r", "foot.l", "foot.r"];

        assert!(joints.map(height).iter().all(|it| (0.0..0.3).contains(it)), "{kind}");
    }
}
