//! Pushes overlapping characters apart, and turns a walker aside from those in its way.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::cache::Conveyor;
use ravelin_shared::content::Side;
use ravelin_shared::ids::ActorId;
use ravelin_shared::time::Ticks;

use super::Walker;
use super::swerve::Swerve;
use crate::actors::{Actors, Body, Dead, Figure};
use crate::crowd::{Crowd, Member};
use crate::threads::batches;
use crate::{Now, Stage};

/// A monster keeps a push for this long. In that time it moves half of the overlap.
const PERIOD: Ticks = Ticks(3);
/// One that touched nobody looks again after this long.
const IDLE_PERIOD: Ticks = Ticks(6);
/// In m/s for each metre of overlap.
const STIFFNESS: f32 = 10.0;
const MAX_SPEED: f32 = 4.0;
/// Bodies that overlap by less, in metres, are at rest.
const SLACK: f32 = 0.01;
/// A walker feels a body across this gap, in metres.
const FEELERS: f32 = 0.1;
/// Bounds the work in a heap of bodies.
const MAX_CONTACTS: usize = 12;

#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Pushed {
    /// The speed that other bodies impose, in m/s.
    pub speed: Vec2,
    pub(super) swerve: Swerve,
}

/// Another body that touches, or nearly does.
#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub id: ActorId,
    pub velocity: Vec2,
    /// The direction from it.
    pub away: Vec2,
    /// In metres. Negative across a gap.
    pub overlap: f32,
}

pub fn push_apart(
    (stage, now, crowd, actors): (Res<Stage>, Res<Now>, Res<Crowd>, Res<Actors>),
    mut characters: Query<(&Figure, &Body, &mut Pushed, Option<&Walker>), Without<Dead>>,
    walkers: Query<&Walker>,
) {
    let (stage, crowd, now) = (&*stage, &*crowd, now.0);
    let walker_of = |id| actors.entity(id).and_then(|entity| walkers.get(entity).ok());
    type Due<'a> = ((&'a Figure, &'a Body, Option<&'a Walker>), &'a mut Pushed);
    let prepare = |((_, body, _), _): &Due| crowd.warm(body.0.position);
    characters.par_iter_mut().batching_strategy(batches()).for_each_init(
        || Conveyor::new(prepare, |(who, pushed): Due| pushed.renew(who, stage, crowd, &walker_of)),
        |due, (figure, body, pushed, walker)| {
            let is_turn = |period| now.is_turn_of(figure.turn(), period);
            if walker.is_none()
                || (is_turn(PERIOD) && (is_turn(IDLE_PERIOD) || pushed.is_jostled()))
            {
                crowd.warm_index(body.0.position);
                due.push(((figure, body, walker), pushed.into_inner()));
            }
        },
    );
}

impl Pushed {
    fn is_jostled(&self) -> bool {
        self.speed != Vec2::ZERO || self.swerve.is_hindered()
    }

    #[inline(never)]
    fn renew<'a>(
        &mut self,
        (figure, body, walker): (&Figure, &Body, Option<&Walker>),
        stage: &Stage,
        crowd: &Crowd,
        walker_of: &impl Fn(ActorId) -> Option<&'a Walker>,
    ) {
        let kind = &stage.content[figure.kind];
        let this = Member::new(figure, body, &stage.content);
        if kind.speed == 0.0 && kind.knockback == 0.0 {
            return;
        }
        // What no blow can move, no enemy can shove aside.
        let sides = if kind.knockback == 0.0 { &[kind.side][..] } else { &Side::BOTH };
        let mut contacts = None;
        let contacts = feel(&this, sides, crowd, &mut contacts);
        if contacts.is_empty() {
            *self = Pushed { speed: Vec2::ZERO, swerve: self.swerve.faded() };
            return;
        }
        let (mut push, mut touching) = (Vec2::ZERO, 0.0_f32);
        for contact in contacts.iter().filter(|it| it.overlap > SLACK) {
            (push, touching) = (push + contact.away * contact.overlap, touching + 1.0);
        }
        // Pushes from many sides at once would overshoot, and set a crowd shaking.
        let mut speed = push * STIFFNESS * (3.0 / (touching + 1.0)).min(1.0);
        match walker.filter(|it| it.wish() != Vec2::ZERO) {
            Some(walker) => {
                let is_open = |step| stage.mesh_for(kind).cast(walker.place, step).wall.is_none();
                self.swerve = self.swerve.next(walker.wish(), contacts, walker_of, is_open);
                speed = self.swerve.brace(walker.wish(), speed);
            }
            None => self.swerve = self.swerve.faded(),
        }
        self.speed = speed.clamp_length_max(MAX_SPEED);
    }
}

/// Most walkers feel nobody, so the room for contacts is only made at the first.
#[inline(always)]
fn feel<'a>(
    this: &Member,
    sides: &[Side],
    crowd: &Crowd,
    room: &'a mut Option<[Contact; MAX_CONTACTS]>,
) -> &'a [Contact] {
    let mut count = 0;
    'all: for side in sides {
        for row in crowd.rows_around(*side, this.hull.feet, this.hull.radius + FEELERS) {
            for contact in row.iter().filter_map(|other| contact(this, other)) {
                room.get_or_insert_default()[count] = contact;
                count += 1;
                if count == MAX_CONTACTS {
                    break 'all;
                }
            }
        }
    }
    room.as_ref().map_or(&[], |contacts| &contacts[..count])
}

#[inline(always)]
fn contact(this: &Member, other: &Member) -> Option<Contact> {
    let (offset, reach) = (this.hull.feet - other.hull.feet, this.hull.radius + other.hull.radius);
    let is_near = offset.xz().length_squared() < (reach + FEELERS) * (reach + FEELERS)
        && (-this.hull.height..other.hull.height).contains(&offset.y);
    if !is_near || this.id == other.id {
        return None;
    }
    // Two in the very same spot part along a line that both work out from their ids.
    let away = offset.xz().try_normalize().unwrap_or_else(|| {
        let line =
            Yaw(((this.id.index() + other.id.index()) as u16).wrapping_mul(40_503)).forward();
        if this.id < other.id { line } else { -line }
    });
    Some(Contact {
        id: other.id,
        velocity: other.velocity(),
        away,
        overlap: reach - offset.xz().length(),
    })
}
