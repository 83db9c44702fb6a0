//! Each side shares out the guns that it knows of: the shortest walks first, and a second gun to
//! nobody while a comrade nearby has none. The sides plan apart, so they race.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::Side;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::Cells;
use ravelin_shared::navigation::Search;
use ravelin_shared::time::{Tick, Ticks};

use super::{Comrade, stamp};
use crate::actors::{Body, Dead, Figure};
use crate::ai::{Wake, Walk};
use crate::items::{Supplies, Supply};
use crate::motion::Walker;
use crate::players::Hero;
use crate::{Now, Stage};

/// A side knows of the guns within this many metres of any of its members.
const RADIUS: f32 = 30.0;
/// Members move, so a plan gets old even if nothing else happens.
const PLAN_LIFE: Ticks = Ticks(60);
/// A plan holds for a tick for each this many members and guns that it weighed, whatever happens.
/// In a large battle something changes on every tick.
const WEIGHED_PER_TICK: usize = 100;
/// A walk that is under way counts for this share of its length, so that plans do not dither.
const LOYALTY: f32 = 0.8;
/// The work of searches for one plan. Past it, walks are taken to be straight.
const SEARCH_BUDGET: usize = 1500;
/// Each member weighs only the nearest this many guns in one round.
const CHOICE: usize = 16;

struct Member<'a> {
    feet: Vec3,
    loaded: usize,
    walk: Walk<'a>,
    comrade: Mut<'a, Comrade>,
    wake: Mut<'a, Wake>,
    allotted: Option<ActorId>,
}

struct Plan<'a> {
    members: Vec<Member<'a>>,
    /// Those that the side knows of and has yet to allot.
    guns: Vec<Option<Supply>>,
    stage: &'a Stage,
    search: &'a mut Search,
    work: usize,
    now: Tick,
}

fn filed(points: impl Iterator<Item = (usize, Vec3)>, stage: &Stage) -> Cells<(usize, Vec3)> {
    let mut cells = Cells::default();
    cells.refill(stage.level.lattice(RADIUS / 2.0), &Vec::from_iter(points), |(_, at)| at.xz());
    cells
}

fn within(
    cells: &Cells<(usize, Vec3)>,
    at: Vec3,
    radius: f32,
) -> impl Iterator<Item = (usize, f32)> {
    let near =
        cells.around(at.xz(), radius).map(move |(index, other)| (*index, other.distance(at)));
    near.filter(move |(_, distance)| *distance <= radius)
}

impl Plan<'_> {
    fn make(&mut self) {
        let places = |loaded: fn(usize) -> bool| {
            let members = self.members.iter().enumerate().filter(|(_, it)| loaded(it.loaded));
            filed(members.map(|(index, it)| (index, it.feet)), self.stage)
        };
        let (everyone, unarmed) = (places(|_| true), places(|loaded| loaded == 0));
        let is_near = |cells, at| within(cells, at, RADIUS).next().is_some();
        self.guns.retain(|gun| gun.is_some_and(|gun| is_near(&everyone, gun.position)));

        // A gun that a comrade has seen is worth a longer walk.
        for radius in [RADIUS, RADIUS * 2.0] {
            while self.round(radius, |member| member.loaded == 0) {}
        }
        // Touching the pickup of a gun that is carried would only refill that one.
        for gun in &mut self.guns {
            gun.take_if(|gun| gun.loose.is_none() || is_near(&unarmed, gun.position));
        }
        for radius in [RADIUS, RADIUS * 2.0] {
            while self.round(radius, |member| member.loaded == 1 && !is_near(&unarmed, member.feet))
            {
            }
        }
    }

    /// Says whether another round may do more.
    fn round(&mut self, radius: f32, is_wanting: impl Fn(&Member) -> bool) -> bool {
        let left = self
            .guns
            .iter()
            .enumerate()
            .filter_map(|(index, gun)| Some((index, gun.as_ref()?.position)));
        let (guns, mut walks, mut near, mut has_more) =
            (filed(left, self.stage), BinaryHeap::new(), Vec::new(), false);
        for (index, member) in self.members.iter().enumerate() {
            if member.allotted.is_some() || !is_wanting(member) {
                continue;
            }
            near.clear();
            near.extend(within(&guns, member.feet, radius).filter_map(|(gun, distance)| {
                let id = self.guns[gun]?.id;
                let is_own = member.comrade.gun == Some(id);
                let length = if is_own { distance * LOYALTY } else { distance };
                // The bits of a positive number sort as the number does.
                (!member.comrade.shuns(id, self.now)).then_some((
                    length.to_bits(),
                    is_own,
                    index,
                    gun,
                ))
            }));
            if near.len() > CHOICE {
                near.select_nth_unstable(CHOICE);
                has_more = true;
            }
            walks.extend(near.iter().take(CHOICE).copied().map(Reverse));
        }

        // A walk is measured along its path only once it is the shortest in a straight line.
        let mut has_allotted = false;
        while let Some(Reverse((_, is_measured, index, place))) = walks.pop() {
            let member = &mut self.members[index];
            let Some(gun) = self.guns[place].filter(|_| member.allotted.is_none()) else {
                continue;
            };
            if is_measured || self.work > SEARCH_BUDGET {
                (member.allotted, self.guns[place], has_allotted) = (Some(gun.id), None, true);
                continue;
            }
            match member.walk.length_to(gun.position, self.search, self.stage, &mut self.work) {
                Some(length) => walks.push(Reverse((length.to_bits(), true, index, place))),
                None if gun.is_falling => {}
                None => member.comrade.shun(gun.id, self.now),
            }
        }
        has_more && has_allotted
    }
}

/// A side's last plan.
#[derive(Default)]
pub struct Planned {
    /// Of its members and of the guns.
    stamp: u64,
    made: Tick,
    holds: Ticks,
}

pub fn share_out(
    (stage, now, supplies): (Res<Stage>, Res<Now>, Res<Supplies>),
    (mut search, mut planned): (Local<Search>, Local<[Planned; 2]>),
    mut comrades: Query<(&Figure, &Body, &Walker, &Hero, &mut Comrade, &mut Wake), Without<Dead>>,
) {
    let (stage, content, now) = (&*stage, &*stage.content, now.0);
    let guns = || supplies.all().filter(|supply| supply.is_loaded_gun(content));
    let mut stock = None;
    for (side, planned) in Side::BOTH.into_iter().zip(&mut *planned) {
        if !now.has_reached(planned.made + planned.holds) {
            continue;
        }
        let roll = comrades.iter().filter(|(figure, ..)| content[figure.kind].side == side);
        let roll = stamp(roll.map(|(figure, _, _, hero, ..)| (figure.id, hero.kit.loaded_guns())));
        if roll == 0 {
            continue;
        }
        let stock =
            *stock.get_or_insert_with(|| stamp(guns().map(|gun| (gun.id, gun.is_falling.into()))));
        if planned.stamp == roll ^ stock && !now.has_reached(planned.made + PLAN_LIFE) {
            continue;
        }

        let own = comrades.iter_mut().filter(|(figure, ..)| content[figure.kind].side == side);
        let members = own.map(|(figure, body, walker, hero, comrade, wake)| Member {
            feet: body.0.position,
            loaded: hero.kit.loaded_guns(),
            walk: Walk { kind: &content[figure.kind], kit: Some(&hero.kit), from: walker.place },
            comrade,
            wake,
            allotted: None,
        });
        let (members, guns) = (members.collect(), guns().map(|gun| Some(*gun)).collect());
        let mut plan = Plan { members, guns, stage, search: &mut search, work: 0, now };
        let weighed = plan.members.len() + plan.guns.len();
        let holds = Ticks((weighed / WEIGHED_PER_TICK) as u32).min(PLAN_LIFE);
        *planned = Planned { stamp: roll ^ stock, made: now, holds };
        plan.make();
        for mut member in plan.members.into_iter().filter(|it| it.comrade.gun != it.allotted) {
            (member.comrade.gun, member.wake.0) = (member.allotted, now);
        }
    }
}
