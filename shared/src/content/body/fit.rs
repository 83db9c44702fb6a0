//! Finds in a model what a body names. It goes on after a fault, so that all are reported.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Mat3A};

use super::file::{BodyChoice, BodyFile, ClipFile};
use super::{Body, Clip, ClipEvent, ClipUse, Socket};
use crate::content::rig::Rig;
use crate::content::{Catalogue, Source};
use crate::typed::closest;

/// In seconds.
const MAX_CLIP: f32 = 600.0;

/// A body with its definition, from which it can be fitted to another model.
pub struct RiggedBody {
    body: Arc<Body>,
    file: BodyFile,
}

pub fn load(source: &mut Source) -> Option<RiggedBody> {
    let file: BodyFile = source.parse()?;
    file.check(source);
    Some(RiggedBody { body: fit(source, &file, None)?.into(), file })
}

/// A character's body, on its own `model` if it has one.
pub fn choose(
    source: &mut Source,
    (choice, model): (&BodyChoice, Option<&str>),
    bodies: &Catalogue<RiggedBody>,
) -> Option<Arc<Body>> {
    let (file, model) = match choice {
        BodyChoice::Named(id) => {
            let found = source.find("body", id, bodies).map(|it| it.1);
            let Some(model) = model else { return Some(found?.body.clone()) };
            source.rig(&source.locate(model))?;
            (&found?.file, Some(model))
        }
        BodyChoice::Own(file) => {
            file.check(source);
            // A model that comes by `extends` was meant for the body that this one replaces.
            (&**file, model.filter(|_| source.has("model") && !source.has("body")))
        }
    };
    fit(source, file, model).map(Arc::new)
}

/// A bone's frame with no scale or mirror in it. Sockets are placed in this.
pub fn unscaled(bone: Affine3A) -> Affine3A {
    let (_, rotation, translation) = bone.to_scale_rotation_translation();
    Affine3A::from_rotation_translation(rotation.normalize(), translation)
}

fn fit(source: &mut Source, file: &BodyFile, other_model: Option<&str>) -> Option<Body> {
    let model = source.locate(other_model.unwrap_or(&file.model));
    let rig = source.rig(&model)?;
    let mut fitter = Fitter { source, rig: &rig, model: &model, blamed: other_model };
    let spine = fitter.bone("upper_body", file.upper_body.as_ref());
    let nodes: Vec<usize> = (file.sockets.iter())
        .map(|(name, socket)| fitter.bone(&format!("socket {name:?}"), socket.bone.as_ref()))
        .collect();
    let hidden = fitter.hidden(&file.hide);
    let clips =
        file.clips.iter().filter_map(|(state, it)| Some((*state, fitter.clip(*state, it)?)));
    let clips: Vec<_> = clips.collect();

    let mut body = Body {
        model: model.clone(),
        rig: rig.clone(),
        spine,
        sockets: BTreeMap::new(),
        clips: BTreeMap::new(),
        bounds: Default::default(),
        fit: file.fit(),
        hidden,
    };
    for (state, mut clip) in clips {
        clip.motion = body.fitted(clip.motion);
        body.keep_in_place(state, &mut clip);
        body.clips.insert(state, clip);
    }
    body.ensure_idle();
    let [rest, idle] = [&body.rest(), &body.clips[&Clip::Idle].motion].map(|it| rig.pose(it, 0.0));
    for ((name, socket), node) in file.sockets.iter().zip(nodes) {
        let place = undo_scale(rest[node], idle[node]) * socket.placing().affine();
        body.sockets.insert(name.clone(), Socket { node, place });
    }
    let bounds = rig.bounds(body.pieces(), &idle).filter(|it| (it.1 - it.0).is_finite());
    let Some(bounds) = bounds else {
        let advice = if body.hidden.is_empty() { "Export it with its meshes" } else { "Hide less" };
        fitter.fault(&file.model, format!("{model} has no triangles to show. {advice}."));
        return None;
    };
    body.bounds = bounds;
    body.ensure_death();
    Some(body)
}

/// What takes a bone's scale out of its sockets: that of the model at rest, unless its clips have
/// quite another, as those that have come through FBX may.
fn undo_scale(rest: Affine3A, idle: Affine3A) -> Affine3A {
    let volume = |it: Affine3A| it.matrix3.determinant().abs();
    let differs = !(0.3..3.0).contains(&(volume(idle) / volume(rest)));
    let bone = if differs && volume(idle).is_normal() { idle } else { rest };
    let undo = bone.matrix3.inverse() * unscaled(bone).matrix3;
    if undo.is_finite() && !undo.abs_diff_eq(Mat3A::IDENTITY, 1e-3) {
        return Affine3A { matrix3: undo, ..Affine3A::IDENTITY };
    }
    Affine3A::IDENTITY
}

struct Fitter<'a, 'b> {
    source: &'a mut Source<'b>,
    rig: &'a Rig,
    model: &'a str,
    /// Every fault goes on the line that holds this, if the body is another file's.
    blamed: Option<&'a str>,
}

impl Fitter<'_, '_> {
    /// On the line that quotes `name`.
    fn fault(&mut self, name: &str, message: String) {
        self.source.fault(&format!("{:?}", self.blamed.unwrap_or(name)), message);
    }

    fn lacks(&mut self, user: &str, (what, name): (&str, &str), known: Vec<&str>) {
        let hint = match closest(name, known.iter().copied()) {
            hint if !hint.is_empty() => hint,
            _ if known.is_empty() => " It has none, so remove this.".into(),
            _ if known.len() <= 8 => format!(" It has {known:?}.").replace(['[', ']'], ""),
            _ => " `ravelin-server inspect-model` lists those that it has.".into(),
        };
        self.fault(
            name,
            format!("{user} names {what} {name:?}, which {} lacks.{hint}", self.model),
        );
    }

    /// The root stands in for one that is missing.
    fn bone(&mut self, user: &str, name: Option<&String>) -> usize {
        let rig = self.rig;
        let Some(name) = name else { return rig.root() };
        rig.bones.get(name).copied().unwrap_or_else(|| {
            self.lacks(user, ("bone", name), rig.bones.keys().map(String::as_str).collect());
            rig.root()
        })
    }

    /// A name is a node's, or else a mesh's.
    fn hidden(&mut self, names: &[String]) -> BTreeSet<usize> {
        let (rig, mut hidden) = (self.rig, BTreeSet::new());
        for name in BTreeSet::from_iter(names).into_iter().take(Rig::MAX_NODES) {
            let mut nodes = Vec::from_iter(rig.bones.get(name).copied());
            if nodes.is_empty() {
                nodes.extend(rig.pieces.iter().filter(|it| it.mesh == *name).map(|it| it.node));
            }
            if nodes.is_empty() {
                let known = rig.pieces.iter().map(|it| rig.names[it.node].as_str()).collect();
                self.lacks("hide", ("mesh", name), known);
            }
            hidden.extend(nodes);
        }
        hidden
    }

    fn clip(&mut self, state: Clip, file: &ClipFile) -> Option<ClipUse> {
        let (rig, name) = (self.rig, &file.name);
        let Some(whole) = rig.clips.get(name) else {
            let known = rig.clips.keys().map(String::as_str).collect();
            self.lacks(&format!("{state:?}"), ("clip", name), known);
            return None;
        };
        // Times are listed to the millisecond, so the last may have been rounded up.
        let is_within = |time: f32, length: f32| (0.0..=length + 1e-3).contains(&time);
        let (from, to, length) = (file.from, file.to.unwrap_or(whole.seconds), whole.seconds);
        if !is_within(to, length) || !(0.0..=to).contains(&from) {
            let why = format!("{name:?} cannot play from {from} s to {to} s.");
            self.fault(name, format!("{why} Give times in order, from 0 to {length:.3}."));
            return None;
        }
        let motion = whole.part(from, to, file.rate.filter(|it| *it > 0.0).unwrap_or(1.0));
        let seconds = motion.seconds;
        if seconds > MAX_CLIP {
            let why = format!("{name:?} lasts {seconds} s, and the most is {MAX_CLIP} s.");
            self.fault(name, format!("{why} Play a part of it, with `from` and `to`."));
            return None;
        }
        let mut events = BTreeMap::new();
        for (&event, &time) in &file.events {
            if is_within(time, seconds) {
                events.insert(event, time.min(seconds));
                continue;
            }
            let why = format!("{event:?} is at {time} s, but {name:?} lasts {seconds:.3} s.");
            self.fault(name, format!("{why} Move it, or remove `events` to have them found."));
        }
        if let Some((swing, rest)) = events.get(&ClipEvent::Swing).zip(events.get(&ClipEvent::Rest))
            && rest < swing
        {
            self.fault(
                name,
                format!("{state:?} rests at {rest} s, before it swings. Swap the times."),
            );
        }
        Some(ClipUse { name: name.clone(), speed: file.speed, events, seconds, motion })
    }
}
