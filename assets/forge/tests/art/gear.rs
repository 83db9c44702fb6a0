//! What figures hold and wear fits them.

use glam::Vec3;

use crate::model::{Figure, bounds};
use crate::props::corners;

#[test]
fn the_wrench_is_held_like_the_sword() {
    let (low, high) = bounds(&corners("wrench"));

    assert!((-0.2..-0.1).contains(&low.y) && (0.85..=1.0).contains(&high.y));
    assert!(high.z > 2.0 * high.x && low.midpoint(high).with_y(0.0).length() < 0.01);
}

#[test]
fn the_banner_stands_upright_over_the_shoulders() {
    let back = Figure::load("humanoid").socket("back", "idle", 0.0);
    let worn: Vec<_> =
        corners("war_banner").into_iter().map(|corner| back.transform_point3(corner)).collect();
    let by_height = |a: &&Vec3, b: &&Vec3| a.y.total_cmp(&b.y);
    let (foot, top) =
        (worn.iter().min_by(by_height).unwrap(), worn.iter().max_by(by_height).unwrap());

    assert!((top - foot).normalize().y > 0.99, "{foot} to {top}");
    assert!(foot.y < 1.3 && foot.z < -0.1 && (2.4..2.8).contains(&top.y), "{foot} to {top}");
}

#[test]
fn each_of_the_hordes_weapons_reaches_as_far_as_it_hurts() {
    for name in ["axe", "glaive", "greatsword", "maul"] {
        assert!((bounds(&corners(name)).1.y - 1.0).abs() < 0.01, "{name}");
    }
}
