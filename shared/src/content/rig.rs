//! Finds where a bone is during a clip, from the same glTF file that clients draw.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::Scene;
use gltf::animation::Interpolation;
use gltf::animation::util::ReadOutputs;

use super::model::{Model, lineage};

const TRANSLATION: usize = 0;
const ROTATION: usize = 1;
const SCALE: usize = 2;

/// A model's nodes, by their index in its file, and the clips that move them.
pub struct Rig {
    pub bones: BTreeMap<String, usize>,
    pub clips: BTreeMap<String, Animation>,
    /// The nodes of its scene.
    pub shown: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Each node's translation, rotation and scale when no clip moves it.
    rest: Vec<[Vec4; 3]>,
}

/// The default moves nothing.
#[derive(Default)]
pub struct Animation {
    pub seconds: f32,
    /// By node and property.
    curves: Vec<[Option<Curve>; 3]>,
}

/// Where a node is, seen from its parent.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Bearing {
    #[inline]
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

struct Curve {
    times: Vec<f32>,
    values: Vec<Vec4>,
    interpolation: Interpolation,
}

impl Rig {
    /// The error finishes a sentence that begins with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Rig, String> {
        let model = &Model::parse(bytes)?;
        let named = model.0.nodes().filter_map(|node| Some((node.name()?.into(), node.index())));
        let rest = model.0.nodes().map(|node| {
            let (translation, rotation, scale) = node.transform().decomposed();
            [widen(translation), Vec4::from(rotation), widen(scale)]
        });
        let clips = model
            .0
            .animations()
            .filter_map(|clip| Some((clip.name()?.into(), Animation::read(model, &clip))));
        let (parents, scene) = (model.parents(), model.0.default_scene());
        let scene = scene.or_else(|| model.0.scenes().next());
        let roots: Vec<_> = scene.iter().flat_map(Scene::nodes).map(|it| it.index()).collect();
        let is_shown = |node: &usize| lineage(&parents, *node).any(|it| roots.contains(&it));
        Ok(Rig {
            bones: named.collect(),
            clips: clips.collect(),
            shown: (0..parents.len()).filter(is_shown).collect(),
            parents,
            rest: rest.collect(),
        })
    }

    /// A node and its ancestors, nearest first.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        lineage(&self.parents, node)
    }

    #[inline]
    pub fn bearing_at(&self, node: usize, clip: &Animation, seconds: f32) -> Bearing {
        let mut values = self.rest[node];
        for (property, curve) in clip.curves.get(node).into_iter().flatten().enumerate() {
            if let Some(curve) = curve {
                values[property] = curve.at(seconds, property == ROTATION);
            }
        }
        let rotation = Quat::from_vec4(values[ROTATION]).normalize();
        Bearing { translation: values[TRANSLATION].xyz(), rotation, scale: values[SCALE].xyz() }
    }

    /// The bone's transform in the model's space, `seconds` into the clip.
    pub fn bone_at(&self, bone: usize, clip: &Animation, seconds: f32) -> Affine3A {
        self.lineage(bone).fold(Affine3A::IDENTITY, |below, node| {
            self.bearing_at(node, clip, seconds).affine() * below
        })
    }
}

impl Animation {
    fn read(model: &Model, clip: &gltf::Animation) -> Animation {
        let mut animation = Animation::default();
        animation.curves.resize_with(model.0.nodes().len(), Default::default);
        for channel in clip.channels() {
            let reader = channel.reader(model.buffers());
            let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
            let (property, values): (usize, Vec<Vec4>) = match reader.read_outputs() {
                Some(ReadOutputs::Translations(all)) => (TRANSLATION, all.map(widen).collect()),
                Some(ReadOutputs::Scales(all)) => (SCALE, all.map(widen).collect()),
                Some(ReadOutputs::Rotations(all)) => {
                    (ROTATION, all.into_f32().map(Vec4::from).collect())
                }
                _ => continue,
            };
            let interpolation = channel.sampler().interpolation();
            let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            if let Some(end) = times.last()
                && values.len() == times.len() * values_per_key
            {
                animation.seconds = animation.seconds.max(*end);
                let curves = &mut animation.curves[channel.target().node().index()];
                curves[property] = Some(Curve { times, values, interpolation });
            }
        }
        animation
    }
}

impl Curve {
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

fn widen(value: [f32; 3]) -> Vec4 {
    Vec3::from(value).extend(0.0)
}
