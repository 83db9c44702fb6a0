//! Where every character is, filed by side and place, and where it has lately been.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::Side;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::time::{Moment, Tick, Ticks};

use crate::actors::{Actors, Body, Dead, Figure};
use crate::schedule::Step;
use crate::{Now, Stage};

/// Positions are kept this far apart. Clients see them no closer together.
const FRAME_PERIOD: Ticks = Ticks(3);

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    let content = &world.resource::<Stage>().content;
    let max_radius = content.characters.iter().map(|kind| kind.radius).fold(0.0, f32::max);
    let history =
        vec![Frame::default(); content.rules.max_rewind.0.div_ceil(FRAME_PERIOD.0) as usize + 1];
    let max_rewind = content.rules.max_rewind;
    world.insert_resource(Crowd { max_radius, max_rewind, history, ..Crowd::default() });
    let is_stale = |crowd: Res<Crowd>| crowd.is_stale;
    schedule
        .add_systems((survey.run_if(is_stale).in_set(Step::Prepare), survey.in_set(Step::Survey)));
}

#[derive(Clone, Copy)]
pub struct Member {
    pub id: ActorId,
    pub kind: CharacterId,
    pub hull: Hull,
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
    pub max_radius: f32,
    /// The living, by side.
    sides: [Cells<Member>; 2],
    unfiled: [Vec<Member>; 2],
    /// Those who died so lately that a shooter may have seen them alive.
    fallen: Vec<(Side, Member)>,
    /// The living, by index.
    present: Vec<Option<Member>>,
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
        self.sides[side as usize].rows_within(point.xz() - reach, point.xz() + reach)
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
        self.sides[side as usize].along(from.xz(), to.xz(), margin + self.max_radius)
    }

    /// `None` unless the character was alive after the last move.
    #[inline]
    pub fn member(&self, id: ActorId) -> Option<&Member> {
        self.present.get(id.index())?.as_ref().filter(|member| member.id == id)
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
        let past = self
            .history
            .iter()
            .map(|frame| (self.now.since(frame.tick) as f32, frame.feet_of(member.id)));
        let mut later = (0.0, self.hull_of(member.id).map(|hull| hull.feet));
        for (age, feet) in past {
            if age > ticks {
                let feet = match (later.1, feet) {
                    (Some(after), Some(before)) => {
                        after.lerp(before, (ticks - later.0) / (age - later.0))
                    }
                    (after, before) => after.or(before.filter(|_| ticks > later.0))?,
                };
                return Some(Hull { feet, ..member.hull });
            }
            later = (age, feet);
        }
        Some(Hull { feet: later.1?, ..member.hull })
    }
}

fn survey(
    (stage, now, actors): (Res<Stage>, Res<Now>, Res<Actors>),
    mut crowd: ResMut<Crowd>,
    living: Query<(&Figure, &Body), Without<Dead>>,
    dead: Query<(&Figure, &Body, &Dead)>,
) {
    let (crowd, content) = (&mut *crowd, &*stage.content);
    let member = |figure: &Figure, body: &Body| Member {
        id: figure.id,
        kind: figure.kind,
        hull: body.hull(figure, content),
    };
    let by_index = &mut crowd.present;
    by_index.clear();
    by_index.resize(actors.span(), None);
    living.iter().for_each(|(figure, body)| {
        let member = member(figure, body);
        by_index[figure.id.index()] = Some(member);
        crowd.unfiled[content[figure.kind].side as usize].push(member);
    });

    crowd.now = now.0;
    if now.0.has_reached(crowd.history[0].tick + FRAME_PERIOD) {
        crowd.history.rotate_right(1);
        let Frame { tick, feet } = &mut crowd.history[0];
        *tick = now.0;
        feet.clear();
        let nobody = (ActorId::default(), Vec3::NAN);
        feet.extend(by_index.iter().map(|it| it.map_or(nobody, |it| (it.id, it.hull.feet))));
    }

    let (low, high) = stage.level.geometry.bounds();
    for (cells, members) in crowd.sides.iter_mut().zip(&mut crowd.unfiled) {
        // Clearing cells is work too, so a side with few members gets few cells.
        let side = ((high - low).xz().element_product() / (members.len() + 1) as f32).sqrt() / 2.0;
        cells.refill(Lattice::new(low.xz(), high.xz(), side.clamp(2.0, 16.0)), members, |it| {
            it.hull.feet.xz()
        });
        members.clear();
    }

    let lately =
        dead.iter().filter(|(.., dead)| !now.0.has_reached(dead.since + content.rules.max_rewind));
    crowd.fallen.clear();
    crowd
        .fallen
        .extend(lately.map(|(figure, body, _)| (content[figure.kind].side, member(figure, body))));
    crowd.is_stale = false;
}
