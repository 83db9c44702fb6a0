//! Hurts what a blade passes through, along the path that it has in its clip. A wall stops it.

use bevy_ecs::prelude::*;
use ravelin_shared::time::Ticks;

use super::acts::{Attackers, Swing};
use super::{Hit, Hits, exposed_to};
use crate::actors::{Body, Dead, Figure, Orders};
use crate::crowd::Crowd;
use crate::players::Hero;
use crate::{Now, Stage, in_batches};

pub fn sweep_blades(
    (stage, now, crowd): (Res<Stage>, Res<Now>, Res<Crowd>),
    (mut attackers, mut hits): (ResMut<Attackers>, ResMut<Hits>),
    holders: Query<(&Figure, &Body, &Orders, Option<&Hero>), Without<Dead>>,
) {
    // Says whether the swing goes on.
    let sweep = |swing: &mut Swing, hits: &mut Vec<Hit>| {
        let Ok((figure, body, orders, hero)) = holders.get(swing.holder) else { return false };
        let kind = &stage.content[figure.kind];
        let blade = match swing.item {
            Some(item) if hero.is_some_and(|hero| hero.kit.selected() == Some(item)) => {
                &kind.item_blades[&item]
            }
            Some(_) => return false,
            None => kind.blade.as_ref().expect("only a monster with a blade starts a swing"),
        };
        let age = Ticks(now.0.since(swing.started) as u32);
        let poses = blade.poses_at(age);
        if !poses.is_empty() {
            let (feet, facing) = (body.0.position, orders.0.yaw.rotation());
            let chest = body.hull(figure, &stage.content).middle();
            let sides = exposed_to(kind.side, &stage.content.rules);
            for victim in sides.flat_map(|side| crowd.around(side, feet, blade.reach)) {
                let mut path =
                    poses.iter().map(|pose| (feet + facing * pose.centre, facing * pose.rotation));
                if victim.id != figure.id
                    && !swing.victims.contains(&victim.id)
                    && path.any(|(centre, rotation)| {
                        victim.hull.touches_box(centre, rotation, blade.half_size)
                    })
                    && stage.solids().is_clear(chest, victim.hull.middle())
                {
                    swing.victims.push(victim.id);
                    hits.push(Hit::from_attack(victim.id, figure.id, feet, blade.damage));
                }
            }
        }
        blade.poses.last().is_some_and(|last| age < last.age)
    };
    let batches = in_batches(&mut attackers.swings, |swings| {
        let mut hits = Vec::new();
        (Vec::from_iter(swings.iter_mut().map(|swing| sweep(swing, &mut hits))), hits)
    });
    let mut goes_on = batches.iter().flat_map(|(goes_on, _)| goes_on);
    attackers.swings.retain(|_| goes_on.next() == Some(&true));
    hits.0.extend(batches.into_iter().flat_map(|(_, hits)| hits));
}
