//! Pairs each comrade with one of the other side, near ones first.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::ids::ActorId;

use super::Comrade;
use crate::Stage;
use crate::actors::{Body, Dead, Figure};

/// It picks the nearest of this many at most, which bounds the work for two great armies.
const CHOICE: usize = 64;

type Duellist<'a> = (ActorId, Vec3, Mut<'a, Comrade>);

fn take_nearest<T>(pool: &mut Vec<T>, to: Vec3, position: impl Fn(&T) -> Vec3) -> Option<T> {
    let distance = |place: &usize| position(&pool[*place]).distance_squared(to);
    let choice = pool.len().saturating_sub(CHOICE)..pool.len();
    let nearest = choice.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(pool.swap_remove(nearest))
}

/// The pairs are mutual as far as the smaller side goes. The rest are spread evenly over it.
pub fn pair_up(
    stage: Res<Stage>,
    mut comrades: Query<(&Figure, &Body, &mut Comrade), Without<Dead>>,
) {
    let mut sides: [Vec<Duellist>; 2] = Default::default();
    for (figure, body, comrade) in &mut comrades {
        sides[stage.content[figure.kind].side as usize].push((figure.id, body.0.position, comrade));
    }
    sides.sort_by_key(Vec::len);
    let [mut few, mut many] = sides;
    for (id, feet, comrade) in &mut few {
        let (rival, _, mut its) =
            take_nearest(&mut many, *feet, |it| it.1).expect("there are more");
        (comrade.partner, its.partner) = (Some(rival), Some(*id));
    }
    let mut pool = Vec::new();
    for (_, feet, mut comrade) in many {
        if pool.is_empty() {
            pool.extend(few.iter().map(|(id, feet, _)| (*id, *feet)));
        }
        comrade.partner = take_nearest(&mut pool, feet, |it| it.1).map(|(id, _)| id);
    }
}
