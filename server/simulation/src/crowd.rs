//! Where every character is, filed by side and place, and where it has lately been.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::Side;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::{Cells, Lattice};
use ravelin_shared::time::{Moment, Tick};

use crate::actors::{Actors, Body, Dead, Figure};
use crate::schedule::Step;
use crate::{Now, Stage};

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    let content = &world.resource::<Stage>().content;
    let max_radius = content.characters.iter().map(|kind| kind.radius).fold(0.0, f32::max);
    let history = vec![Vec::new(); content.rules.max_rewind.0 as usize + 1];
    world.insert_resource(Crowd { max_radius, history, ..Crowd::default() });
    let is_stale = |crowd: Res<Crowd>| crowd.is_stale;
    schedule
        .add_systems((survey.run_if(is_stale).in_set(Step::Prepare), survey.in_set(Step::Survey)));
}

#[derive(Clone, Copy)]
pub struct Member {
    pub id: ActorId,
    pub hull: Hull,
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
    /// The living by index, for each of the last few ticks. The newest is first.
    history: Vec<Vec<Option<Member>>>,
    newest: Tick,
}

impl Crowd {
    /// Everyone on a side whose body comes within `radius` over the ground, and some more.
    #[inline]
    pub fn around(&self, side: Side, point: Vec3, radius: f32) -> impl Iterator<Item = &Member> {
        self.sides[side as usize].around(point.xz(), radius + self.max_radius)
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
        let living = self.sides[side as usize].along(from.xz(), to.xz(), margin + self.max_radius);
        living.chain(fallen.map(|(_, member)| member))
    }

    /// `None` unless the character was alive after the last move.
    #[inline]
    pub fn hull_of(&self, id: ActorId) -> Option<Hull> {
        self.hull_ago(id, 0)
    }

    #[inline]
    fn hull_ago(&self, id: ActorId, ticks: usize) -> Option<Hull> {
        let member = (*self.history.get(ticks)?.get(id.index())?)?;
        (member.id == id).then_some(member.hull)
    }

    /// How many ticks back a moment is, within what the rules allow.
    pub fn rewind_to(&self, moment: Moment) -> f32 {
        (-moment.since(self.newest)).clamp(0.0, (self.history.len() - 1) as f32)
    }

    /// `None` unless the character was alive then.
    pub fn hull_rewound(&self, id: ActorId, ticks: f32) -> Option<Hull> {
        let earlier = self.hull_ago(id, ticks.ceil() as usize)?;
        let later = self.hull_ago(id, ticks as usize).unwrap_or(earlier);
        Some(Hull { feet: later.feet.lerp(earlier.feet, ticks.fract()), ..earlier })
    }
}

fn survey(
    (stage, now, actors): (Res<Stage>, Res<Now>, Res<Actors>),
    mut crowd: ResMut<Crowd>,
    living: Query<(&Figure, &Body), Without<Dead>>,
    dead: Query<(&Figure, &Body, &Dead)>,
) {
    let (crowd, content) = (&mut *crowd, &*stage.content);
    let member =
        |figure: &Figure, body: &Body| Member { id: figure.id, hull: body.hull(figure, content) };
    if std::mem::replace(&mut crowd.newest, now.0) != now.0 {
        crowd.history.rotate_right(1);
    }
    let by_index = &mut crowd.history[0];
    by_index.clear();
    by_index.resize(actors.span(), None);
    living.iter().for_each(|(figure, body)| {
        let member = member(figure, body);
        by_index[figure.id.index()] = Some(member);
        crowd.unfiled[content[figure.kind].side as usize].push(member);
    });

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
