//! Where every character is, filed by side and place, and where it has lately been.

use bevy_ecs::prelude::*;
use glam::{I8Vec2, Vec2, Vec3, Vec3Swizzles};
use ravelin_shared::cache;
use ravelin_shared::content::{Content, Side};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::time::{Moment, Tick, Ticks};

use crate::actors::{Actors, Body, Dead, Figure};
use crate::schedule::Step;
use crate::{Now, Stage};

/// Positions are kept this far apart. Clients see them no closer together.
const FRAME_PERIOD: Ticks = Ticks(3);

/// A radius in metres, and how many on a side are set apart for being wider.
const GIANT: f32 = 0.55;
const MAX_GIANTS: usize = 24;

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    let content = &world.resource::<Stage>().content;
    let history =
        vec![Frame::default(); content.rules.max_rewind.0.div_ceil(FRAME_PERIOD.0) as usize + 1];
    let max_rewind = content.rules.max_rewind;
    world.insert_resource(Crowd { max_rewind, history, ..Crowd::default() });
    let is_stale = |crowd: Res<Crowd>| crowd.is_stale;
    schedule
        .add_systems((survey.run_if(is_stale).in_set(Step::Prepare), survey.in_set(Step::Survey)));
}

pub fn resurvey(world: &mut World) {
    world.run_system_cached(survey).expect("its resources are there from the start");
}

/// For work between ticks.
pub fn catch_up(world: &mut World) {
    if world.resource::<Crowd>().is_stale {
        resurvey(world);
    }
}

#[derive(Clone, Copy)]
pub struct Member {
    pub id: ActorId,
    pub kind: CharacterId,
    /// Over the ground, in steps. Looking it up in the world would be several cache misses.
    velocity: I8Vec2,
    pub hull: Hull,
}

impl Member {
    const STEPS_PER_METRE_A_SECOND: f32 = 8.0;

    #[inline]
    pub fn new(figure: &Figure, body: &Body, content: &Content) -> Member {
        let velocity = (body.0.velocity.xz() * Member::STEPS_PER_METRE_A_SECOND).as_i8vec2();
        Member { id: figure.id, kind: figure.kind, velocity, hull: body.hull(figure, content) }
    }

    /// Roughly.
    pub fn velocity(&self) -> Vec2 {
        self.velocity.as_vec2() / Member::STEPS_PER_METRE_A_SECOND
    }
}

/// Where the living were on one tick, by index. It is small, because it passes through the cache.
#[derive(Clone, Default)]
struct Frame {
    tick: Tick,
    feet: Vec<(ActorId, Vec3)>,
}

impl Frame {
    fn feet_of(&self, id: ActorId) -> Option<Vec3> {
        self.feet
            .get(id.index())
            .filter(|(known, feet)| *known == id && feet.is_finite())
            .map(|it| it.1)
    }
}

#[derive(Resource, Default)]
pub struct Crowd {
    /// Set when characters are placed between ticks.
    pub is_stale: bool,
    /// The living, by side. The few giants are in no cell, or every search would have to reach as
    /// far as their bodies do.
    sides: [Cells<Member>; 2],
    unfiled: [Vec<Member>; 2],
    giants: [Vec<Member>; 2],
    /// Of those in the cells.
    max_radius: f32,
    /// Dead players, in a match.
    pub downed: Vec<Vec3>,
    /// Those who died so lately that a shooter may have seen them alive.
    fallen: Vec<(Side, Member)>,
    /// By index: four times the place in a list, plus the number of that list. It is stale for all but the living.
    places: Vec<u32>,
    now: Tick,
    /// The newest is first.
    history: Vec<Frame>,
    max_rewind: Ticks,
}

impl Crowd {
    /// Everyone on a side whose body comes within `radius` over the ground, and some more.
    #[inline]
    pub fn around(&self, side: Side, point: Vec3, radius: f32) -> impl Iterator<Item = &Member> {
        self.rows_around(side, point, radius).flatten()
    }

    /// The same in slices, for loops that must be tight.
    #[inline]
    pub fn rows_around(
        &self,
        side: Side,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = &[Member]> {
        let reach = radius + self.max_radius;
        self.sides[side as usize]
            .rows_within(point.xz() - reach, point.xz() + reach)
            .chain(self.giants_of(side))
    }

    /// Everyone on a side whose body comes within `radius` over the ground, and nobody else.
    #[inline(always)]
    pub fn visit<'a>(
        &'a self,
        side: Side,
        point: Vec3,
        radius: f32,
        mut visit: impl FnMut(&'a Member),
    ) {
        for row in self.rows_around(side, point, radius) {
            for member in row {
                let reach = radius + member.hull.radius;
                if member.hull.feet.xz().distance_squared(point.xz()) <= reach * reach {
                    visit(member);
                }
            }
        }
    }

    /// These two start to fetch the horde that touches a point, and go in this order with a pause between.
    #[inline]
    pub fn warm_index(&self, point: Vec3) {
        for side in [-1.0, 1.0] {
            self.sides[Side::Horde as usize].warm_index(point.xz() + Vec2::Y * side);
        }
    }

    #[inline]
    pub fn warm(&self, point: Vec3) {
        let rows = self.sides[Side::Horde as usize].rows_within(point.xz() - 1.0, point.xz() + 1.0);
        rows.for_each(cache::warm_start);
    }

    #[inline]
    fn giants_of(&self, side: Side) -> Option<&[Member]> {
        Some(&self.giants[side as usize][..]).filter(|giants| !giants.is_empty())
    }

    pub fn everyone_around(&self, point: Vec3, radius: f32) -> impl Iterator<Item = &Member> {
        self.around(Side::Horde, point, radius).chain(self.around(Side::Humans, point, radius))
    }

    /// Everyone on a side who is near a line, and all of it who have just died.
    pub fn along(
        &self,
        side: Side,
        from: Vec3,
        to: Vec3,
        margin: f32,
    ) -> impl Iterator<Item = &Member> {
        let fallen = self.fallen.iter().filter(move |(its_side, _)| *its_side == side);
        self.living_along(side, from, to, margin).chain(fallen.map(|(_, member)| member))
    }

    pub fn living_along(
        &self,
        side: Side,
        from: Vec3,
        to: Vec3,
        margin: f32,
    ) -> impl Iterator<Item = &Member> {
        self.sides[side as usize]
            .along(from.xz(), to.xz(), margin + self.max_radius)
            .chain(&self.giants[side as usize])
    }

    /// `None` unless the character was alive after the last move.
    #[inline]
    pub fn member(&self, id: ActorId) -> Option<&Member> {
        let place = *self.places.get(id.index())? as usize;
        let lists = if place & 2 == 0 { &self.unfiled } else { &self.giants };
        lists[place % 2].get(place / 4).filter(|member| member.id == id)
    }

    #[inline]
    pub fn hull_of(&self, id: ActorId) -> Option<Hull> {
        self.member(id).map(|member| member.hull)
    }

    /// How many ticks back a moment is, within what the rules allow.
    pub fn rewind_to(&self, moment: Moment) -> f32 {
        (-moment.since(self.now)).clamp(0.0, self.max_rewind.0 as f32)
    }

    /// `None` unless the character was alive then.
    pub fn hull_rewound(&self, member: &Member, ticks: f32) -> Option<Hull> {
        let age = |frame: &Frame| self.now.since(frame.tick) as f32;
        let split = self.history.partition_point(|frame| age(frame) <= ticks);
        let (later_age, later) = match self.history[..split].last() {
            Some(frame) => (age(frame), frame.feet_of(member.id)),
            None => (0.0, self.hull_of(member.id).map(|hull| hull.feet)),
        };
        let earlier =
            self.history.get(split).and_then(|it| Some((age(it), it.feet_of(member.id)?)));
        let feet = match (later, earlier) {
            (Some(after), Some((age, before))) => {
                after.lerp(before, (ticks - later_age) / (age - later_age))
            }
            (after, before) => after.or(before.filter(|_| ticks > later_age).map(|it| it.1))?,
        };
        Some(Hull { feet, ..member.hull })
    }
}

fn survey(
    (stage, now, actors): (Res<Stage>, Res<Now>, Res<Actors>),
    mut crowd: ResMut<Crowd>,
    living: Query<(&Figure, &Body), Without<Dead>>,
    dead: Query<(&Figure, &Body, &Dead)>,
) {
    let (crowd, content) = (&mut *crowd, &*stage.content);
    let member = |figure: &Figure, body: &Body| Member::new(figure, body, content);
    crowd.places.resize(actors.span(), 0);
    crowd.unfiled.iter_mut().chain(&mut crowd.giants).for_each(Vec::clear);
    let mut max_radius = 0.0_f32;
    living.iter().for_each(|(figure, body)| {
        let (member, side) = (member(figure, body), content[figure.kind].side as usize);
        let is_giant = member.hull.radius > GIANT && crowd.giants[side].len() < MAX_GIANTS;
        let list = if is_giant { &mut crowd.giants[side] } else { &mut crowd.unfiled[side] };
        crowd.places[figure.id.index()] =
            (list.len() * 4 + usize::from(is_giant) * 2 + side) as u32;
        list.push(member);
        max_radius = if is_giant || member.hull.radius < max_radius {
            max_radius
        } else {
            member.hull.radius
        };
    });
    crowd.max_radius = max_radius;

    crowd.now = now.0;
    if now.0.has_reached(crowd.history[0].tick + FRAME_PERIOD) {
        crowd.history.rotate_right(1);
        let Frame { tick, feet } = &mut crowd.history[0];
        *tick = now.0;
        feet.clear();
        feet.resize(actors.span(), (ActorId::default(), Vec3::NAN));
        crowd
            .unfiled
            .iter()
            .chain(&crowd.giants)
            .flatten()
            .for_each(|it| feet[it.id.index()] = (it.id, it.hull.feet));
    }

    let (low, high) = stage.level.geometry.bounds();
    for (cells, members) in crowd.sides.iter_mut().zip(&crowd.unfiled) {
        // Clearing cells is work too, so a side with few members gets few cells.
        let side = ((high - low).xz().element_product() / (members.len() + 1) as f32).sqrt() / 2.0;
        cells.refill(Lattice::new(low.xz(), high.xz(), side.clamp(2.0, 16.0)), members, |it| {
            it.hull.feet.xz()
        });
    }

    let lately =
        dead.iter().filter(|(.., dead)| !now.0.has_reached(dead.since + content.rules.max_rewind));
    let downed =
        dead.iter().filter(|(figure, ..)| stage.is_besieged && figure.kind == content.player);
    crowd.downed.clear();
    crowd.downed.extend(downed.map(|(_, body, _)| body.0.position));
    crowd.fallen.clear();
    crowd
        .fallen
        .extend(lately.map(|(figure, body, _)| (content[figure.kind].side, member(figure, body))));
    crowd.is_stale = false;
}
