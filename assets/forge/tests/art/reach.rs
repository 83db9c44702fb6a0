//! What the blows hit, when their boxes are swept along the clips.

use glam::{Mat4, Vec3, vec3};

use crate::model::Figure;

const TARGET_RADIUS: f32 = 0.4;
/// Hits and misses must both be this clear, in metres.
const MARGIN: f32 = 0.05;

struct Blow {
    /// The box's frame at each sample between the clip's events.
    path: Vec<Mat4>,
    size: Vec3,
}

impl Blow {
    /// Samples no faster than a 30 Hz server would, starting `late` of a tick after the event.
    fn new(figure: &Figure, clip: &str, centre: Vec3, size: Vec3, late: f32) -> Self {
        let (start, end) = (figure.number(clip, "Swing"), figure.number(clip, "Rest"));
        let times = (0..).map(|tick| start + (tick as f32 + late) / 30.0).take_while(|&t| t <= end);
        let frame = |time| figure.socket("right_hand", clip, time) * Mat4::from_translation(centre);
        Self { path: times.map(frame).collect(), size }
    }

    /// The least distance from the box to an upright capsule. It is negative for a hit.
    fn gap(&self, feet: Vec3, height: f32) -> f32 {
        let rise = |step| TARGET_RADIUS + (height - 2.0 * TARGET_RADIUS) * step as f32 / 20.0;
        let distances = self.path.iter().map(Mat4::inverse).flat_map(|into_box| {
            (0..=20).map(move |step| {
                let point = into_box.transform_point3(feet + Vec3::Y * rise(step));
                (point.abs() - self.size / 2.0).max(Vec3::ZERO).length()
            })
        });
        distances.fold(f32::MAX, f32::min) - TARGET_RADIUS
    }

    fn assert_reaches(&self, farthest: f32) {
        for ahead in (0..=14).map(|step| 0.8 + (farthest - 0.8) * step as f32 / 14.0) {
            for up in [-0.5, -0.25, 0.0, 0.25, 0.5] {
                for height in [1.2, 1.8] {
                    let target = format!("{height} m tall, {up} m up, {ahead} m");
                    let front = self.gap(vec3(0.0, up, ahead), height);
                    let back = self.gap(vec3(0.0, up, -ahead), height);
                    assert!(front < -MARGIN, "gap of {front} to a target {target} ahead");
                    assert!(back > MARGIN, "gap of {back} to a target {target} behind");
                }
            }
        }
    }
}

#[test]
fn the_sword_cuts_ahead_and_never_behind() {
    for figure in Figure::both() {
        for late in [0.0, 0.33, 0.67] {
            let (centre, size) = (vec3(0.0, 0.56, 0.0), vec3(0.06, 0.88, 0.12));
            Blow::new(&figure, "swing", centre, size, late).assert_reaches(1.5);
        }
    }
}

#[test]
fn the_fist_lands_ahead_and_never_behind() {
    for figure in Figure::both() {
        for late in [0.0, 0.33, 0.67] {
            Blow::new(&figure, "strike", Vec3::ZERO, Vec3::splat(0.3), late).assert_reaches(1.45);
        }
    }
}
