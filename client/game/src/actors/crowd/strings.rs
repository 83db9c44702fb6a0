//! Each frame, tells the vertex shader which joint matrices each visible puppet has. Most point at
//! baked frames, and the rest get matrices of their own for the frame.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, Zeroable};
use ravelin_shared::protocol::ledger::Slot;

use super::dressing::Dressed;
use super::skeleton::{Between, Rows, Skeleton};
use super::wardrobe::Wardrobe;
use super::{Pose, Puppet};
use crate::link::MatchApp;

/// All that a server can tell of, and the player.
pub const MAX_PUPPETS: u32 = Slot::COUNT as u32 + 1;
/// Room for the joints of puppets that are posed afresh. Any more make do with baked frames.
const MAX_FRESH: usize = 1 << 15;
/// How long a hit shows, in seconds.
const FLASH: f32 = 0.14;

pub(super) fn plugin(app: &mut App) {
    let pull = pull.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
    app.clear_after_match::<Buffers>()
        .add_systems(PostUpdate, pull.run_if(resource_exists::<Buffers>));
}

/// As in `skinning.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Strings {
    first: u32,
    second: u32,
    share: f32,
    flash: f32,
}

#[derive(Resource)]
pub struct Buffers {
    /// The baked frames, and then this frame's fresh ones.
    pub joints: Buffer,
    pub strings: Buffer,
    baked: u32,
    fresh: Vec<Rows>,
    /// By tag.
    pulled: Vec<Strings>,
}

impl Buffers {
    pub fn new(device: &RenderDevice, queue: &RenderQueue, baked: &[Rows]) -> Buffers {
        let buffer = |label, size: usize| {
            device.create_buffer(&BufferDescriptor {
                label: Some(label),
                size: size as u64,
                usage: BufferUsages::STORAGE | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let joints = buffer("joints", (baked.len() + MAX_FRESH) * size_of::<Rows>());
        let strings = buffer("strings", MAX_PUPPETS as usize * size_of::<Strings>());
        queue.write_buffer(&joints, 0, bytemuck::cast_slice(baked));
        let (fresh, pulled) = default();
        Buffers { joints, strings, baked: baked.len() as u32, fresh, pulled }
    }
}

/// Whether baked frames would look different. From afar, a blend of their matrices does not.
#[inline]
fn needs_posing(pose: &Pose, is_near: bool) -> bool {
    !pose.is_whole() || is_near && (pose.is_exact || pose.legs.layers().len() > 1)
}

#[inline]
fn baked(skeleton: &Skeleton, pose: &Pose, is_near: bool) -> Between {
    match *pose.legs.layers() {
        [(cue, _)] if is_near => skeleton.around(cue),
        [(latest, weight), (before, _), ..] => {
            Between { from: skeleton.nearest(before), to: skeleton.nearest(latest), share: weight }
        }
        ref only => Between { from: skeleton.nearest(only[0].0), to: 0, share: 0.0 },
    }
}

fn pull(
    (wardrobe, queue, time): (Res<Wardrobe>, Res<RenderQueue>, Res<Time<Real>>),
    mut buffers: ResMut<Buffers>,
    mut puppets: Query<(&mut Puppet, &Pose, &Dressed, &ViewVisibility)>,
    mut places: Local<Vec<glam::Affine3A>>,
) {
    let Buffers { joints, strings, baked: first_fresh, fresh, pulled } = &mut *buffers;
    fresh.clear();
    for (mut puppet, pose, dressed, visibility) in &mut puppets {
        let flash = puppet.flash;
        if flash > 0.0 {
            puppet.flash = (flash - time.delta_secs() / FLASH).max(0.0);
        }
        if !visibility.get() {
            continue;
        }
        let skeleton = &wardrobe.outfit(puppet.kind).skeleton;
        let has_room = fresh.len() + skeleton.joints().len() <= MAX_FRESH;
        let Between { from, to, share } = if has_room && needs_posing(pose, dressed.is_near) {
            let from = *first_fresh + fresh.len() as u32;
            skeleton.write(pose, &mut places, fresh);
            Between { from, to: from, share: 0.0 }
        } else {
            baked(skeleton, pose, dressed.is_near)
        };
        let tag = dressed.tag as usize;
        if pulled.len() <= tag {
            pulled.resize(tag + 1, Strings::zeroed());
        }
        pulled[tag] = Strings { first: from, second: to, share, flash };
    }
    let offset = u64::from(*first_fresh) * size_of::<Rows>() as u64;
    queue.write_buffer(joints, offset, bytemuck::cast_slice(fresh));
    queue.write_buffer(strings, 0, bytemuck::cast_slice(pulled));
}
