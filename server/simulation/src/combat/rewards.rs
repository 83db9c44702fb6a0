//! Who gains what from a kill.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::content::Side;
use ravelin_shared::ids::{ActorId, CharacterId};

use crate::Stage;
use crate::actors::Actors;
use crate::crowd::Crowd;
use crate::players::Hero;

pub struct Kill {
    pub kind: CharacterId,
    pub feet: Vec3,
    /// If an enemy did it.
    pub killer: Option<(ActorId, CharacterId)>,
}

#[derive(Resource, Default)]
pub struct Kills(pub Vec<Kill>);

/// In a match the players nearby share the experience, whoever made the kill. Otherwise the killer
/// has it all.
pub fn reward(
    (stage, crowd, actors): (Res<Stage>, Res<Crowd>, Res<Actors>),
    mut kills: ResMut<Kills>,
    mut heroes: Query<&mut Hero>,
) {
    let content = &stage.content;
    for Kill { kind, feet, killer } in kills.0.drain(..) {
        let mut change = |who, change: &dyn Fn(&mut Hero)| {
            actors
                .entity(who)
                .and_then(|it| heroes.get_mut(it).ok())
                .into_iter()
                .for_each(|mut it| change(&mut it));
        };
        killer.iter().for_each(|(id, _)| change(*id, &|hero| hero.score.kills += 1));

        let mut sharers = Vec::from_iter(killer);
        if let Some(plan) = stage.running_match().filter(|_| content[kind].side == Side::Horde) {
            let near = crowd.around(Side::Humans, feet, plan.sharing_radius);
            let near = near
                .filter(|it| it.hull.feet.distance(feet) <= plan.sharing_radius)
                .map(|it| (it.id, it.kind));
            sharers.extend(near.filter(|it| Some(*it) != killer));
            sharers.retain(|(_, kind)| *kind == content.player);
        }
        let experience = content[kind].ai.as_ref().map_or(0, |ai| ai.experience);
        let share = experience.div_ceil(sharers.len().max(1) as u32);
        for (id, _) in sharers {
            change(id, &|hero| hero.score.experience = hero.score.experience.saturating_add(share));
        }
    }
}
