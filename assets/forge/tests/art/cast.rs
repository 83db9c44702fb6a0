//! Each kind can be told from the rest and is light enough for a crowd, and all fight alike.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::model::{Figure, read};

/// In metres: about what a pixel covers at 30 m, in a window 720 high.
const PIXEL: f32 = 0.05;

/// The pixels that it covers, seen from the front.
fn outline(figure: &Figure, clip: &str, time: f32) -> HashSet<IVec2> {
    let corners: Vec<_> = figure.skin(clip, time).iter().map(|it| it.xy() / PIXEL).collect();
    let mut covered = HashSet::new();
    for &[a, b, c] in corners.as_chunks().0 {
        let (low, high) = (a.min(b).min(c).as_ivec2() - 1, a.max(b).max(c).as_ivec2() + 1);
        let pixels = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        covered.extend(pixels.filter(|pixel| {
            let is_left = |(from, to): (Vec2, Vec2)| (to - from).perp_dot(pixel.as_vec2() - from);
            [(a, b), (b, c), (c, a)].map(is_left).iter().all(|it| *it > 0.0)
        }));
    }
    covered
}

/// The share of the pixels that either covers and the other does not.
fn difference(a: &HashSet<IVec2>, b: &HashSet<IVec2>) -> f32 {
    a.symmetric_difference(b).count() as f32 / a.union(b).count() as f32
}

#[test]
fn no_two_kinds_have_the_same_outline() {
    let all = Figure::all();
    let outlines: Vec<_> = all.iter().map(|(kind, it)| (kind, outline(it, "idle", 0.0))).collect();
    for (index, (kind, own)) in outlines.iter().enumerate() {
        for (other, theirs) in &outlines[..index] {
            let difference = difference(own, theirs);
            assert!(difference > 0.15, "{kind} and {other} differ by {difference}");
        }
    }
}

#[test]
fn a_wind_up_changes_the_outline() {
    for (kind, figure) in Figure::all() {
        for clip in ["swing", "strike", "throw"] {
            let [before, poised] = [0.0, 0.22].map(|time| outline(&figure, clip, time));
            let difference = difference(&before, &poised);
            assert!(difference > 0.25, "{kind} changes by {difference} in {clip}");
        }
    }
}

#[test]
fn every_kind_deals_a_blow_along_the_same_path() {
    let [soldier, _] = Figure::both();
    let blows = [
        ("swing", "right_hand", ["Swing", "Rest"]),
        ("strike", "right_hand", ["Swing", "Rest"]),
        ("throw", "left_hand", ["Release"; 2]),
    ];
    for (kind, figure) in Figure::all() {
        for (clip, hand, events) in blows {
            let [from, to] = events.map(|event| soldier.number(clip, event));
            for time in (0..=20).map(|step| from + (to - from) * step as f32 / 20.0) {
                let [own, common] = [&figure, &soldier].map(|it| it.socket(hand, clip, time));
                assert_eq!(own, common, "{kind} in {clip} at {time} s");
            }
        }
    }
}

#[test]
fn every_kind_is_light() {
    for (kind, Figure { model, .. }) in Figure::all() {
        assert!(model.triangles("").len() <= 1100, "{kind}");
        assert!(model.0.skins().flat_map(|skin| skin.joints()).count() <= 20, "{kind}");
        assert!(read(&format!("models/{kind}.glb")).len() < 240_000, "{kind}");
    }
}
