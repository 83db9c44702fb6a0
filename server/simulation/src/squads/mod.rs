//! Comrades who are near each other form a squad, which shares what it has seen and where each of
//! them is going.

mod guns;
mod rivals;

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::content::Side;
use ravelin_shared::ids::ActorId;
use ravelin_shared::time::{Tick, Ticks};

use crate::Stage;
use crate::actors::{Actors, Body, Dead, Figure};
use crate::ai::Mark;
use crate::schedule::Step;

const MAX_MEMBERS: usize = 8;
/// A newcomer joins a squad whose leader is this near, in metres.
const MUSTER_RADIUS: f32 = 30.0;
/// For this long it is not sent again to a gun that it could not get to.
const SHUNNING: Ticks = Ticks::from_seconds(5.0);

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<Squads>();
    let regroup = (muster, rivals::pair_up).chain().run_if(roll_has_changed);
    let systems = (regroup, guns::share_out).chain().after(crate::items::Stocktaking);
    schedule.add_systems(systems.in_set(Step::Muster));
}

#[derive(Component, Default)]
pub struct Comrade {
    squad: Option<usize>,
    /// The one that it is to fetch. It steps over any other.
    pub gun: Option<ActorId>,
    pub partner: Option<ActorId>,
    /// Each with the end of its shunning.
    shunned: Vec<(ActorId, Tick)>,
}

impl Comrade {
    pub fn shun(&mut self, gun: ActorId, now: Tick) {
        self.shunned.retain(|(other, until)| *other != gun && !now.has_reached(*until));
        self.shunned.push((gun, now + SHUNNING));
        self.gun.take_if(|own| *own == gun);
    }

    fn shuns(&self, gun: ActorId, now: Tick) -> bool {
        self.shunned.iter().any(|(other, until)| *other == gun && !now.has_reached(*until))
    }
}

/// The blackboard that its members share.
pub struct Squad {
    side: Side,
    /// The longest serving first, each with the point that it last chose.
    members: Vec<(ActorId, Option<Vec3>)>,
    /// The last enemy that any of them sensed, and when.
    pub sighting: Option<(Mark, Tick)>,
}

impl Squad {
    pub fn leader(&self) -> Option<ActorId> {
        self.members.first().map(|(id, _)| *id)
    }

    pub fn claim(&mut self, who: ActorId, point: Option<Vec3>) {
        self.members.iter_mut().filter(|(id, _)| *id == who).for_each(|(_, claim)| *claim = point);
    }

    pub fn claims_beside(&self, who: ActorId) -> impl Iterator<Item = Vec3> {
        self.members.iter().filter(move |(id, _)| *id != who).filter_map(|(_, claim)| *claim)
    }
}

/// One with no members is free for reuse.
#[derive(Resource, Default)]
pub struct Squads(Vec<Squad>);

impl Squads {
    pub fn of(&mut self, comrade: &Comrade) -> Option<&mut Squad> {
        Some(&mut self.0[comrade.squad?])
    }
}

/// A number that changes when any of some ids does.
fn stamp(ids: impl Iterator<Item = (ActorId, usize)>) -> u64 {
    ids.fold(0, |sum, (id, extra)| {
        let seed = (id.index() as u64) << 32 | u64::from(id.generation()) << 8 | extra as u64;
        sum.wrapping_add(fastrand::Rng::with_seed(seed).u64(..))
    })
}

fn roll_has_changed(
    mut last: Local<u64>,
    roll: Query<&Figure, (With<Comrade>, Without<Dead>)>,
) -> bool {
    let now = stamp(roll.iter().map(|figure| (figure.id, 0)));
    std::mem::replace(&mut *last, now) != now
}

fn muster(
    (stage, actors): (Res<Stage>, Res<Actors>),
    mut squads: ResMut<Squads>,
    mut comrades: Query<(&Figure, &Body, &mut Comrade), Without<Dead>>,
    living: Query<&Body, Without<Dead>>,
) {
    let position = |id| Some(living.get(actors.entity(id)?).ok()?.0.position);
    let mut leaders = Vec::new();
    for squad in &mut squads.0 {
        squad.members.retain(|(id, _)| position(*id).is_some());
        leaders.push(squad.leader().and_then(position));
    }
    for (figure, body, mut comrade) in comrades.iter_mut().filter(|(.., it)| it.squad.is_none()) {
        let (side, feet) = (stage.content[figure.kind].side, body.0.position);
        let open =
            squads.0.iter().zip(&leaders).enumerate().filter_map(|(place, (squad, leader))| {
                let distance = leader.as_ref()?.distance(feet);
                (distance <= MUSTER_RADIUS
                    && squad.side == side
                    && squad.members.len() < MAX_MEMBERS)
                    .then_some((place, distance))
            });
        let nearest = open.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place);
        let place = nearest.unwrap_or_else(|| {
            let founded = Squad { side, members: Vec::new(), sighting: None };
            let free = leaders.iter().position(Option::is_none);
            match free {
                Some(place) => (squads.0[place], leaders[place]) = (founded, Some(feet)),
                None => {
                    squads.0.push(founded);
                    leaders.push(Some(feet));
                }
            }
            free.unwrap_or(leaders.len() - 1)
        });
        squads.0[place].members.push((figure.id, None));
        comrade.squad = Some(place);
    }
}
