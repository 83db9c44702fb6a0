//! The same figures as Bevy's examples would draw them: a scene for each, with an
//! `AnimationPlayer`. To its gain, it plays one clip at a time, with no blends, aiming or tints.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use ravelin_shared::content::Clip;

use crate::actors::crowd::Puppet;
use crate::actors::{Actor, Figure, cues};
use crate::link::{Seen, Stage, Step};
use crate::models::Models;

pub(super) fn plugin(app: &mut App) {
    let systems = (replace_puppets, play).run_if(resource_exists::<Stock>).in_set(Step::Place);
    app.add_observer(dress).add_systems(Update, systems);
}

/// While it is there, figures are scenes. It holds a graph for each model, with the node of each clip.
#[derive(Resource, Default)]
pub struct Stock(BTreeMap<String, (AnimationGraphHandle, BTreeMap<Clip, AnimationNodeIndex>)>);

#[derive(Component)]
struct Played {
    player: Entity,
    clip: Option<Clip>,
}

fn replace_puppets(
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    figures: Query<(Entity, &Figure), With<Puppet>>,
) {
    for (entity, figure) in &figures {
        let scene = models.scene(&stage.content[figure.kind].body.model);
        commands.entity(entity).remove::<Puppet>().insert(scene);
    }
}

fn dress(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (stage, models, stock): (Option<Res<Stage>>, Models, Option<ResMut<Stock>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
    (figures, children): (Query<(&Actor, &Figure)>, Query<&Children>),
    (names, players): (Query<&Name, Without<Mesh3d>>, Query<(), With<AnimationPlayer>>),
) {
    let (Some(stage), Some(mut stock)) = (stage, stock) else { return };
    let Ok((actor, figure)) = figures.get(ready.entity) else { return };
    let (content, parts) = (&stage.content, || children.iter_descendants(ready.entity));
    let body = &content[figure.kind].body;

    let worn = content[figure.kind].attachments.iter().map(|it| (&it.model, &*it.socket));
    let carried = actor.gear.on_sockets(content).map(|it| (&content[it.0].model, it.1));
    for (model, socket) in worn.chain(carried) {
        let socket = &body.sockets[socket];
        let bone = parts()
            .find(|it| names.get(*it).is_ok_and(|name| **name == *body.rig.names[socket.node]));
        if let Some(bone) = bone {
            let place = Transform::from_matrix(Mat4::from_cols_array(
                &glam::Mat4::from(socket.place).to_cols_array(),
            ));
            commands.spawn((models.scene(model), place, ChildOf(bone)));
        }
    }

    let (graph, _) = stock.0.entry(body.model.clone()).or_insert_with(|| {
        let (mut graph, file) = (AnimationGraph::new(), models.file(&body.model));
        let nodes = body.clips.iter().filter_map(|(clip, used)| {
            let animation = file.named_animations.get(&*used.name)?.clone();
            Some((*clip, graph.add_clip(animation, 1.0, graph.root)))
        });
        let nodes = nodes.collect();
        (AnimationGraphHandle(graphs.add(graph)), nodes)
    });
    if let Some(player) = parts().find(|part| players.contains(*part)) {
        commands.entity(player).insert(graph.clone());
        commands.entity(ready.entity).insert(Played { player, clip: None });
    }
}

fn play(
    (stage, seen, stock): (Res<Stage>, Res<Seen>, Res<Stock>),
    mut figures: Query<(&Actor, &Figure, &mut Played)>,
    mut players: Query<&mut AnimationPlayer>,
) {
    for (actor, figure, mut played) in &mut figures {
        let kind = &stage.content[figure.kind];
        let (gait, _) = cues::gait(kind, actor);
        let cue = cues::cues(kind, actor, seen.moment, (gait, fastrand::f32())).torso;
        if played.clip == Some(cue.clip) {
            continue;
        }
        let node = stock.0[&kind.body.model].1.get(&cue.clip).copied();
        if let (Some(node), Ok(mut player)) = (node, players.get_mut(played.player)) {
            played.clip = Some(cue.clip);
            player.stop_all().play(node).repeat().set_seek_time(cue.seconds);
        }
    }
}
