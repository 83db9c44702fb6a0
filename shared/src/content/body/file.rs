//! A body as it is written.

use std::collections::BTreeMap;
use std::fmt;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Clip, ClipEvent};
use crate::content::Source;
use crate::content::rig::Bearing;

const MAX_SOCKETS: usize = 64;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename = "Body")]
pub struct BodyFile {
    pub model: String,
    /// Metres in each of the model's units.
    pub scale: Option<f32>,
    /// Where its front is, in degrees from +Z towards +X.
    #[serde(default)]
    pub facing: f32,
    /// Degrees about X that stand it up, before it is turned.
    #[serde(default)]
    pub tilt: f32,
    /// In metres, once it has been scaled and turned.
    #[serde(default)]
    pub offset: Vec3,
    #[serde(default)]
    pub hide: Vec<String>,
    pub upper_body: Option<String>,
    #[serde(default)]
    pub sockets: BTreeMap<String, SocketFile>,
    #[serde(default)]
    pub clips: BTreeMap<Clip, ClipFile>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename = "Socket")]
pub struct SocketFile {
    /// With none, it is on the body as a whole.
    pub bone: Option<String>,
    #[serde(default)]
    offset: Vec3,
    #[serde(default)]
    rotation: Vec3,
    scale: Option<f32>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename = "Clip")]
pub struct ClipFile {
    pub name: String,
    /// The part of it that plays, in the file's seconds.
    #[serde(default)]
    pub from: f32,
    pub to: Option<f32>,
    pub rate: Option<f32>,
    #[serde(default)]
    pub speed: f32,
    #[serde(default)]
    pub events: BTreeMap<ClipEvent, f32>,
}

/// An offset in metres, degrees about X, Y and Z, and a scale.
pub struct Placing(pub Vec3, pub Vec3, pub Option<f32>);

impl Placing {
    pub fn check(&self, source: &mut Source) {
        self.0.to_array().into_iter().for_each(|it| source.check_range("offset", it, -50.0..=50.0));
        for angle in self.1.to_array() {
            source.check_range("rotation", angle, -360.0..=360.0);
        }
        self.2.iter().for_each(|scale| source.check_range("scale", *scale, 1e-5..=1e5));
    }

    pub fn affine(&self) -> Affine3A {
        let [x, y, z] = self.1.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.2.unwrap_or(1.0)),
            rotation,
            self.0,
        )
    }
}

impl SocketFile {
    pub fn placing(&self) -> Placing {
        Placing(self.offset, self.rotation, self.scale)
    }
}

/// Stands a model up and turns its front to +Z. The angles are in degrees.
pub fn upright(facing: f32, tilt: f32) -> Quat {
    Quat::from_rotation_y(-facing.to_radians()) * Quat::from_rotation_x(tilt.to_radians())
}

impl BodyFile {
    pub fn fit(&self) -> Bearing {
        let scale = Vec3::splat(self.scale.unwrap_or(1.0));
        Bearing { translation: self.offset, rotation: upright(self.facing, self.tilt), scale }
    }

    /// What can be checked without the model.
    pub fn check(&self, source: &mut Source) {
        Placing(self.offset, Vec3::ZERO, self.scale).check(source);
        source.check_range("facing", self.facing, -360.0..=360.0);
        source.check_range("tilt", self.tilt, -360.0..=360.0);
        if self.sockets.len() > MAX_SOCKETS {
            source.fault("sockets", format!("a body can have {MAX_SOCKETS} sockets. Remove some."));
        }
        self.sockets.values().for_each(|socket| socket.placing().check(source));
        for (state, clip) in &self.clips {
            source.check_range("speed", clip.speed, 0.0..=100.0);
            clip.rate.iter().for_each(|rate| source.check_range("rate", *rate, 0.05..=20.0));
            for event in clip.events.keys().filter(|event| !events_of(*state).contains(event)) {
                let advice = match events_of(*state) {
                    [] => "Remove it".into(),
                    all => format!("It takes {all:?}").replace(['[', ']'], ""),
                };
                let why = format!("{state:?} has no use for a {event:?} event. {advice}.");
                source.fault(&format!("{state:?}"), why);
            }
        }
    }
}

pub fn events_of(state: Clip) -> &'static [ClipEvent] {
    match state {
        Clip::Swing | Clip::Strike => &[ClipEvent::Swing, ClipEvent::Rest],
        Clip::Throw => &[ClipEvent::Release],
        _ => &[],
    }
}

/// A character's `body`: the id of one, or one that is written in place.
pub enum BodyChoice {
    Named(String),
    Own(Box<BodyFile>),
}

impl<'de> Deserialize<'de> for BodyChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<BodyChoice, D::Error> {
        // An untagged enum would hide which field is wrong, and where.
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = BodyChoice;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an id in quotes, or (model: ...)")
            }

            fn visit_str<E>(self, id: &str) -> Result<BodyChoice, E> {
                Ok(BodyChoice::Named(id.into()))
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<BodyChoice, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(fields)).map(BodyChoice::Own)
            }
        }
        deserializer.deserialize_any(Either)
    }
}
