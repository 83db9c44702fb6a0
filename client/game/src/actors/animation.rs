//! Poses the figures that are on screen. Every clip is paused and set to its time each frame, so a
//! pose follows the server's clock however slowly frames come.

use std::collections::BTreeMap;

use bevy::animation::AnimationTargetId;
use bevy::app::AnimationSystems;
use bevy::prelude::*;
use ravelin_shared::content::{Body, Clip};

use super::Actor;
use super::cues::{self, Cue};
use super::figures::{self, Figure};
use super::outfits::Rig;
use crate::link::{MatchApp, Seen, Stage, Step};
use crate::loading::{Phase, has_models};
use crate::models::Models;

/// How quickly one clip gives way to the next.
const BLEND_RATE: f32 = 16.0;
/// Mask groups, and indices into anything that is kept for each half of the body.
const LEGS: usize = 0;
const TORSO: usize = 1;
/// The most that a torso bends to aim, in radians.
const MAX_BEND: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Figure, Pose>()
        .clear_after_match::<Repertoires>()
        .add_systems(OnEnter(Phase::Shaders), build_graphs)
        .add_systems(Update, pose.after(figures::cull).run_if(has_models).in_set(Step::Show))
        .add_systems(PostUpdate, bend.after(AnimationSystems).before(TransformSystems::Propagate));
}

/// By `CharacterId`. Kinds with the same body share a graph.
#[derive(Resource)]
struct Repertoires(Vec<Repertoire>);

#[derive(Clone)]
struct Repertoire {
    graph: Handle<AnimationGraph>,
    nodes: BTreeMap<Clip, [AnimationNodeIndex; 2]>,
}

#[derive(Component)]
struct Pose {
    /// How far through its gait it is, from 0 to 1. It starts at random, so crowds are out of step.
    phase: f32,
    /// For each half, the cues that show and their weights. Empty while it is off screen.
    halves: [Vec<(Cue, f32)>; 2],
    /// How far up it aims, in radians.
    pitch: f32,
}

impl Default for Pose {
    fn default() -> Pose {
        Pose { phase: fastrand::f32(), halves: default(), pitch: 0.0 }
    }
}

fn build_graphs(
    mut commands: Commands,
    (stage, models, scenes): (Res<Stage>, Models, Res<Assets<WorldAsset>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let mut built = BTreeMap::new();
    let repertoires = stage.content.characters.iter().map(|kind| {
        let body = &*kind.body;
        let build = || {
            let scene = scenes.get(&models.scene(&body.model).0).expect("it loads with its file");
            let mut graph = halved_graph(body, &scene.world);
            let nodes = body.clips.iter().filter_map(|(clip, used)| {
                let animation = models.file(&body.model).named_animations.get(&*used.name)?;
                let mut without = |half: usize| {
                    graph.add_clip_with_mask(animation.clone(), 1 << half, 1.0, graph.root)
                };
                Some((*clip, [without(TORSO), without(LEGS)]))
            });
            Repertoire { nodes: nodes.collect(), graph: graphs.add(graph) }
        };
        built.entry(std::ptr::from_ref(body)).or_insert_with(build).clone()
    });
    commands.insert_resource(Repertoires(repertoires.collect()));
}

/// An empty graph, with each of the model's bones in one half or the other.
fn halved_graph(body: &Body, model: &World) -> AnimationGraph {
    let mut graph = AnimationGraph::new();
    let Some(mut bones) = model.try_query::<(Entity, &AnimationTargetId)>() else { return graph };
    for (bone, target) in bones.iter(model) {
        let is_upper = std::iter::successors(Some(bone), |it| Some(model.get::<ChildOf>(*it)?.0))
            .filter_map(|it| model.get::<Name>(it))
            .any(|name| name.as_str() == body.upper_body);
        graph.add_target_to_mask_group(*target, if is_upper { TORSO } else { LEGS } as u32);
    }
    graph
}

fn pose(
    mut commands: Commands,
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    repertoires: Res<Repertoires>,
    mut figures: Query<(&Actor, &Figure, &Rig, &Visibility, &mut Pose)>,
    mut players: Query<(Entity, &mut AnimationPlayer, Has<AnimationGraphHandle>)>,
) {
    let seconds = time.delta_secs();
    let share = 1.0 - (-BLEND_RATE * seconds).exp();
    for (actor, figure, rig, visibility, mut pose) in &mut figures {
        let Some(Ok((entity, mut player, has_graph))) = rig.player.map(|it| players.get_mut(it))
        else {
            continue;
        };
        let (kind, repertoire) =
            (&stage.content[figure.kind], &repertoires.0[usize::from(figure.kind.0)]);
        // Bevy works on every joint of a player that has a graph, seen or not.
        if visibility == Visibility::Hidden {
            if has_graph {
                commands.entity(entity).remove::<AnimationGraphHandle>();
                (pose.halves, pose.pitch) = default();
            }
            continue;
        } else if !has_graph {
            commands.entity(entity).insert(AnimationGraphHandle(repertoire.graph.clone()));
        }

        let (gait, rate) = cues::gait(kind, actor);
        pose.phase = (pose.phase + rate * seconds).rem_euclid(1.0);
        let cues = cues::cues(kind, actor, seen.moment, (gait, pose.phase));
        let pitch = if cues.torso.clip == Clip::Aim { actor.pitch.radians() } else { 0.0 };
        let share = if cues.is_exact { 1.0 } else { share };
        pose.pitch = pose.pitch.lerp(pitch.clamp(-MAX_BEND, MAX_BEND), share);

        player.stop_all();
        for (half, cue) in [(LEGS, cues.legs), (TORSO, cues.torso)] {
            blend(&mut pose.halves[half], cue, share);
            for (cue, weight) in &pose.halves[half] {
                let Some(nodes) = repertoire.nodes.get(&cue.clip) else { continue };
                player.play(nodes[half]).pause().set_seek_time(cue.seconds).set_weight(*weight);
            }
        }
    }
}

/// Hands `share` of the weight to `cue`. The clips that give way stay at their last pose.
fn blend(layers: &mut Vec<(Cue, f32)>, cue: Cue, share: f32) {
    layers.retain_mut(|(other, weight)| {
        *weight *= 1.0 - share;
        other.clip != cue.clip && *weight > 0.01
    });
    layers.push((cue, 1.0 - layers.iter().map(|(_, weight)| weight).sum::<f32>()));
}

/// Tips a torso up or down to where its gun is aimed.
fn bend(
    figures: Query<(Entity, &Rig, &Pose)>,
    parents: Query<&ChildOf>,
    mut bones: Query<&mut Transform>,
) {
    for (figure, rig, pose) in &figures {
        let Some(spine) = rig.upper_body.filter(|_| pose.pitch.abs() > 1e-3) else { continue };
        let below = parents.iter_ancestors(spine).take_while(|bone| *bone != figure);
        let hips = bones.iter_many(below).fold(Quat::IDENTITY, |all, bone| bone.rotation * all);
        if let Ok(mut spine) = bones.get_mut(spine) {
            spine.rotate(Quat::from_axis_angle(hips.inverse() * Vec3::NEG_X, pose.pitch));
        }
    }
}
