//! Sets the pressure by the number of players and by how hard they are pressed: it builds up, peaks,
//! fades and rests.

use bevy_ecs::prelude::*;
use ravelin_shared::content::MatchPlan;
use ravelin_shared::standing::Pressure;
use ravelin_shared::time::Ticks;

use super::levy::{self, Company, Ground, Team};
use crate::{Dice, Now, Stage, spawn};

/// Distances in metres: from a player for hunters, from a lane's start for a wave, and from the keep
/// for allies at the start and later on.
const HUNTERS: (f32, f32) = (20.0, 75.0);
const WAVE: (f32, f32) = (0.0, 5.0);
const FIRST_ALLIES: (f32, f32) = (6.0, 12.0);
const LATER_ALLIES: (f32, f32) = (6.0, 75.0);

pub struct Director {
    pub pressure: Pressure,
    /// Of this phase.
    age: Ticks,
    stress: f32,
    /// One for each lane.
    waves: Vec<Company>,
    hunters: Company,
    allies: Company,
}

impl Director {
    pub fn new(world: &mut World, plan: &MatchPlan) -> Director {
        let (stage, now) = (world.resource::<Stage>(), world.resource::<Now>().0);
        let waves = stage.landmarks.lanes.iter().map(|_| Company::default()).collect();
        let ground = Ground {
            centre: spawn::on_ground(stage, plan.keep.at),
            ring: FIRST_ALLIES,
            may_be_seen: true,
        };
        let (mut allies, kinds) = (Company::default(), plan.allies.kinds.kinds.iter().cycle());
        let first =
            kinds.take(plan.allies.most as usize).filter_map(|kind| ground.place(world, *kind));
        allies.members.extend(first.map(|id| (id, now)));
        Director {
            pressure: Pressure::BuildUp,
            age: Ticks(0),
            stress: 0.0,
            waves,
            hunters: Company::default(),
            allies,
        }
    }

    /// Runs for one tick of a match of some age.
    pub fn direct(&mut self, world: &mut World, plan: &MatchPlan, team: &Team, age: Ticks) {
        let (arena, rules) = (world.resource::<Stage>().arena.clone(), &plan.director);
        let full = arena.content[arena.content.player].hit_points * team.count.max(1) as f32;
        self.stress = self.stress * libm::exp2f(-1.0 / rules.stress_half_life.0 as f32)
            + team.suffered / full;
        self.age.0 += 1;
        let next = match self.pressure {
            Pressure::BuildUp if self.stress >= rules.peak_stress || self.age >= rules.build_up => {
                Pressure::Peak
            }
            Pressure::Peak if self.age >= rules.peak => Pressure::Fade,
            Pressure::Fade if self.stress < rules.calm_stress || self.age >= rules.fade => {
                Pressure::Rest
            }
            Pressure::Rest if self.age >= rules.rest => Pressure::BuildUp,
            same => same,
        };
        if std::mem::replace(&mut self.pressure, next) != next {
            self.age = Ticks(0);
        }

        for company in self.waves.iter_mut().chain([&mut self.hunters, &mut self.allies]) {
            company.count_losses(world);
        }
        self.hunters.recall_stragglers(world);
        self.allies.recruit(
            world,
            (&plan.allies, plan.allies.count, plan.allies.most),
            |world, kind| {
                let centre = spawn::on_ground(&arena, plan.keep.at);
                Ground { centre, ring: LATER_ALLIES, may_be_seen: false }.place(world, kind)
            },
        );
        let factor = match self.pressure {
            Pressure::BuildUp => 1.0,
            Pressure::Peak => rules.peak_factor,
            Pressure::Fade | Pressure::Rest => return,
        };

        let (waves, strength) = (&rules.waves, team.strength(rules.scaling));
        let count = (waves.count + rules.growth * age.seconds() / 60.0) * strength * factor;
        for (lane, company) in self.waves.iter_mut().enumerate() {
            let centre = world.resource::<Stage>().landmarks.lanes[lane][0];
            let gate = Ground { centre, ring: WAVE, may_be_seen: true };
            company.recruit(world, (waves, count, waves.most * strength), |world, kind| {
                gate.place(world, kind)
            });
        }
        let (hunters, strength) = (&rules.hunters, team.strength(plan.scaling));
        let orders = (hunters, hunters.count * strength * factor, hunters.most * strength);
        self.hunters.recruit(world, orders, |world, kind| {
            let quarry = world.resource_mut::<Dice>().0.choice(&team.living)?;
            let centre = quarry.hull.feet;
            let id = Ground { centre, ring: HUNTERS, may_be_seen: false }.place(world, kind)?;
            levy::send_after(world, id, quarry, centre);
            Some(id)
        });
    }
}
