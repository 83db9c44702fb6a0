//! How a clip moves each node.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation, Property};

use crate::content::model::Model;

const ROTATION: usize = 1;
/// Of the keys that the game makes itself, in each second.
const KEY_RATE: f32 = 60.0;

/// Where a node is, seen from its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bearing {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Bearing {
    pub const IDENTITY: Bearing =
        Bearing { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline]
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Turned about its parent's origin, and then moved.
    pub fn moved(self, turn: Quat, by: Vec3) -> Bearing {
        Bearing {
            translation: turn * self.translation + by,
            rotation: turn * self.rotation,
            ..self
        }
    }

    fn values(self) -> [Vec4; 3] {
        [self.translation.extend(0.0), self.rotation.into(), self.scale.extend(0.0)]
    }
}

/// The default moves nothing. A clone shares its keys.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub seconds: f32,
    reel: Arc<Reel>,
    /// The time in the file at which it starts, and the file's seconds in each of its own.
    start: f32,
    rate: f32,
    /// These take the place of the file's, and go by its own time.
    made: Vec<(usize, Track)>,
}

/// A clip as the file has it.
#[derive(Debug, Default)]
struct Reel {
    /// By node, the place of its track.
    places: Vec<Option<u16>>,
    tracks: Vec<Track>,
}

/// Translation, rotation and scale.
type Track = [Option<Curve>; 3];

#[derive(Clone, Debug)]
struct Curve {
    times: Arc<[f32]>,
    values: Arc<[Vec4]>,
    interpolation: Interpolation,
}

/// By accessor, since any number of channels may share one.
#[derive(Default)]
struct Keys {
    times: BTreeMap<usize, Arc<[f32]>>,
    values: BTreeMap<usize, Arc<[Vec4]>>,
}

impl Animation {
    pub(super) fn read_all(model: &Model) -> Vec<Animation> {
        let mut keys = Keys::default();
        let clips = model.0.animations().map(|clip| {
            let (mut reel, mut seconds) = (Reel::default(), 0.0_f32);
            reel.places.resize(model.0.nodes().len(), None);
            for channel in clip.channels() {
                let Some((property, curve)) = keys.curve(model, &channel) else { continue };
                seconds = seconds.max(curve.times[curve.times.len() - 1]);
                let place = reel.places[channel.target().node().index()].get_or_insert_with(|| {
                    reel.tracks.push(Track::default());
                    reel.tracks.len() as u16 - 1
                });
                reel.tracks[usize::from(*place)][property] = Some(curve);
            }
            Animation { seconds, reel: reel.into(), start: 0.0, rate: 1.0, made: Vec::new() }
        });
        clips.collect()
    }

    /// From one of its times to another, played `rate` times as fast.
    pub fn part(&self, from: f32, to: f32, rate: f32) -> Animation {
        let (start, seconds) = (self.start + from * self.rate, (to - from) / rate);
        Animation { seconds, start, rate: self.rate * rate, ..self.clone() }
    }

    /// Its first pose, held for so many seconds.
    pub fn held(&self, seconds: f32) -> Animation {
        let first = |curve: &Curve, property| Curve::still(curve.at(0.0, property == ROTATION));
        let made = self.made.iter().map(|(node, track)| {
            (*node, std::array::from_fn(|it| track[it].as_ref().map(|curve| first(curve, it))))
        });
        Animation { seconds, rate: 0.0, made: made.collect(), ..self.clone() }
    }

    /// With a node that stays at one bearing.
    pub fn with_still(self, node: usize, bearing: Bearing) -> Animation {
        self.with_track(node, bearing.values().map(|value| Some(Curve::still(value))))
    }

    /// With a node that goes where `bearing_at` says for each second.
    pub fn with_motion(self, node: usize, bearing_at: impl Fn(f32) -> Bearing) -> Animation {
        /// What is made for a long clip is slow or straight.
        const MAX_SPANS: f32 = 128.0;
        let spans = (self.seconds * KEY_RATE).ceil().clamp(1.0, MAX_SPANS);
        let times: Arc<[f32]> =
            (0..=spans as u32).map(|key| self.seconds * key as f32 / spans).collect();
        let keys: Vec<_> = times.iter().map(|time| bearing_at(*time).values()).collect();
        let curve = |property: usize| Curve {
            times: times.clone(),
            values: keys.iter().map(|key| key[property]).collect(),
            interpolation: Interpolation::Linear,
        };
        self.with_track(node, std::array::from_fn(|property| Some(curve(property))))
    }

    fn with_track(mut self, node: usize, track: Track) -> Animation {
        self.made.retain(|it| it.0 != node);
        self.made.push((node, track));
        self
    }

    #[inline]
    pub(super) fn bearing_at(&self, node: usize, rest: Bearing, seconds: f32) -> Bearing {
        let (track, seconds) = match self.made.iter().find(|it| it.0 == node) {
            Some((_, track)) => (Some(track), seconds),
            None => {
                let place = self.reel.places.get(node).copied().flatten();
                let track = place.map(|place| &self.reel.tracks[usize::from(place)]);
                (track, self.start + seconds.min(self.seconds) * self.rate)
            }
        };
        let mut values = rest.values();
        for (property, curve) in track.into_iter().flatten().enumerate() {
            if let Some(curve) = curve {
                values[property] = curve.at(seconds, property == ROTATION);
            }
        }
        let [translation, rotation, scale] = values;
        let rotation = Quat::from_vec4(rotation).normalize();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        Bearing { translation: translation.xyz(), rotation, scale: scale.xyz() }
    }
}

impl Keys {
    /// With its place in a track.
    fn curve(&mut self, model: &Model, channel: &Channel) -> Option<(usize, Curve)> {
        let property = [Property::Translation, Property::Rotation, Property::Scale];
        let property = property.iter().position(|it| *it == channel.target().property())?;
        let (sampler, reader) = (channel.sampler(), channel.reader(model.buffers()));
        let times = self.times.entry(sampler.input().index());
        let times = times.or_insert_with(|| reader.read_inputs().into_iter().flatten().collect());
        let values = self.values.entry(sampler.output().index());
        let values = values.or_insert_with(|| match reader.read_outputs() {
            Some(ReadOutputs::Translations(all) | ReadOutputs::Scales(all)) => {
                all.map(|value| Vec3::from(value).extend(0.0)).collect()
            }
            Some(ReadOutputs::Rotations(all)) => all.into_f32().map(Vec4::from).collect(),
            _ => Arc::default(),
        });
        let interpolation = sampler.interpolation();
        let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let curve = Curve { times: times.clone(), values: values.clone(), interpolation };
        (!times.is_empty() && values.len() == times.len() * each).then_some((property, curve))
    }
}

impl Curve {
    fn still(value: Vec4) -> Curve {
        Curve { times: [0.0].into(), values: [value].into(), interpolation: Interpolation::Step }
    }

    fn at(&self, seconds: f32, is_rotation: bool) -> Vec4 {
        let passed = self.times.partition_point(|time| *time <= seconds);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (seconds - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if is_rotation => {
                Quat::from_vec4(self.values[from]).slerp(Quat::from_vec4(self.values[to]), t).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], t),
            // Each key is an in-tangent, a value and an out-tangent (glTF 2.0, appendix C).
            Interpolation::CubicSpline => {
                let (from, to) = (&self.values[from * 3..], &self.values[to * 3..]);
                let tangents = from[2] * (1.0 - t) - to[0] * t;
                from[1].lerp(to[1], t * t * (3.0 - 2.0 * t)) + tangents * (span * t * (1.0 - t))
            }
        }
    }
}
