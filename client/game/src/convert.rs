//! The game's rules use a newer glam than Bevy does. Values cross between the two here.

use bevy::math::{Quat, Vec2, Vec3};

pub trait ToBevy<T> {
    fn to_bevy(self) -> T;
}

pub trait ToRules<T> {
    fn to_rules(self) -> T;
}

impl ToBevy<Vec3> for glam::Vec3 {
    fn to_bevy(self) -> Vec3 {
        self.to_array().into()
    }
}

impl ToBevy<Quat> for glam::Quat {
    fn to_bevy(self) -> Quat {
        Quat::from_array(self.to_array())
    }
}

impl ToRules<glam::Vec2> for Vec2 {
    fn to_rules(self) -> glam::Vec2 {
        self.to_array().into()
    }
}

impl ToRules<glam::Vec3> for Vec3 {
    fn to_rules(self) -> glam::Vec3 {
        self.to_array().into()
    }
}
