//! What tells the kinds apart fits its wearer, and is light enough for a crowd.

use glam::Vec3;

use crate::model::{Figure, bounds, read};
use crate::props::corners;

/// Each with the body that wears it.
pub const HEADGEAR: [(&str, &str); 5] = [
    ("ranger_hood", "humanoid"),
    ("engineer_cap", "humanoid"),
    ("raider_mask", "humanoid"),
    ("sentry_visor", "fiend"),
    ("grunt_helm", "fiend"),
];

#[test]
fn nothing_that_crowds_wear_is_heavier_than_the_helmet() {
    let bytes = |name: &str| read(&format!("models/{name}.glb")).len();
    for name in HEADGEAR.map(|(name, _)| name).into_iter().chain(["war_banner"]) {
        assert!(corners(name).len() <= corners("helmet").len(), "{name}");
        assert!(bytes(name) <= bytes("helmet"), "{name}");
    }
}

#[test]
fn headgear_goes_round_the_crown_of_its_wearer() {
    for (name, body) in HEADGEAR {
        let figure = Figure::load(body);
        let into_socket = figure.socket("head", "idle", 0.0).inverse();
        let skin = figure.skin("idle", 0.0).into_iter().map(|it| into_socket.transform_point3(it));
        // The fiend's horns lie outside this.
        let crown: Vec<_> = skin.filter(|point| point.y > 0.02 && point.x.abs() < 0.17).collect();
        let (inner_low, inner_high) = bounds(&crown);
        let (low, high) = bounds(&corners(name));

        assert!(low.cmplt(inner_low).all() && high.cmpgt(inner_high).all(), "{name}");
    }
}

#[test]
fn the_wrench_is_held_like_the_sword() {
    let (low, high) = bounds(&corners("wrench"));

    assert!((-0.2..-0.1).contains(&low.y) && (0.85..=1.0).contains(&high.y));
    assert!(high.z > 2.0 * high.x && low.midpoint(high).with_y(0.0).length() < 0.01);
}

#[test]
fn the_banner_stands_upright_over_the_shoulders() {
    let back = Figure::load("fiend").socket("back", "idle", 0.0);
    let worn: Vec<_> =
        corners("war_banner").into_iter().map(|corner| back.transform_point3(corner)).collect();
    let by_height = |a: &&Vec3, b: &&Vec3| a.y.total_cmp(&b.y);
    let (foot, top) =
        (worn.iter().min_by(by_height).unwrap(), worn.iter().max_by(by_height).unwrap());

    assert!((top - foot).normalize().y > 0.99, "{foot} to {top}");
    assert!(foot.y < 1.3 && foot.z < -0.1 && (2.4..2.8).contains(&top.y), "{foot} to {top}");
}

#[test]
fn the_sacs_swell_from_the_back_and_show_past_the_shoulders() {
    let back = Figure::load("fiend").socket("back", "idle", 0.0);
    let worn: Vec<_> =
        corners("bloater_sacs").into_iter().map(|corner| back.transform_point3(corner)).collect();
    let (low, high) = bounds(&worn);

    assert!(high.z < 0.1 && low.x < -0.3 && high.x > 0.3 && high.y > 1.7, "{low} to {high}");
}
