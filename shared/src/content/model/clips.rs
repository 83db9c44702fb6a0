//! Keeps the channels that move nodes, and makes sure that their keys match their times.

use std::mem::take;

use gltf::json::Index;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::limits::{self, MAX_KEYS};
use super::store::{Role, Store, count_of};
use super::{Draft, damaged, label};

/// `None` for a property that is not played.
fn role(property: Property) -> Option<Role> {
    match property {
        Property::Translation | Property::Scale => Some(Role::Floats(3)),
        Property::Rotation => Some(Role::Rotations),
        Property::MorphTargetWeights => None,
    }
}

/// Leaves each channel a sampler of its own, at its own index.
pub(super) fn mend(Draft { root, changed }: &mut Draft) -> Result<(), String> {
    let mut total = 0_usize;
    for (index, mut clip) in take(&mut root.animations).into_iter().enumerate() {
        let user = label("clip", &clip.name, index);
        let samplers = take(&mut clip.samplers);
        for mut channel in take(&mut clip.channels) {
            let sampler = samplers.get(channel.sampler.value());
            let sampler = sampler.filter(|_| root.get(channel.target.node).is_some());
            let missing = || damaged(format!("{user} names a node or a sampler that is not there"));
            let sampler = sampler.ok_or_else(missing)?;
            let keys = count_of(root, sampler.input)?;
            if keys == 0 || !matches!(channel.target.path, Valid(path) if role(path).is_some()) {
                *changed = true;
                continue;
            }
            let each =
                if sampler.interpolation == Valid(Interpolation::CubicSpline) { 3 } else { 1 };
            if keys.checked_mul(each) != Some(count_of(root, sampler.output)?) {
                return Err(damaged(format!(
                    "{user} has a channel with more or fewer keys than times"
                )));
            }
            total = total.saturating_add(keys);
            let own = gltf::json::animation::Sampler { extensions: None, extras: None, ..*sampler };
            channel.sampler = Index::push(&mut clip.samplers, own);
            clip.channels.push(channel);
        }
        if clip.channels.is_empty() {
            *changed = true;
        } else {
            root.animations.push(clip);
        }
    }
    limits::check(
        total,
        MAX_KEYS,
        "animation keys",
        "Export fewer clips, or sample them less often",
    )
}

pub(super) fn store(draft: &mut Draft, store: &mut Store) -> Result<(), String> {
    for (index, clip) in draft.root.animations.iter_mut().enumerate() {
        let user = label("clip", &clip.name, index);
        for (channel, sampler) in clip.channels.iter().zip(&mut clip.samplers) {
            let role = role(channel.target.path.unwrap()).expect("the others were dropped");
            store.keep(&mut sampler.input, Role::Times, &user)?;
            store.keep(&mut sampler.output, role, &user)?;
        }
    }
    Ok(())
}
