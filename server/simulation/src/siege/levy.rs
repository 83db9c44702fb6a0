//! Brings characters into a match where no player sees them come, and quietly takes back those that
//! are left behind.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::content::{Character, Muster, Post, Side};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::time::{Tick, Ticks};

use crate::actors::{Actors, Body, Dead, Figure, Label};
use crate::ai::{Agent, Mark};
use crate::crowd::{Crowd, Member};
use crate::monsters::{Attention, Mind};
use crate::players::Hero;
use crate::spawn::{self, Footing};
use crate::{Dice, Now, Stage};

/// Past an actor's view distance, in metres: clients are told of it a little further.
const VIEW_MARGIN: f32 = 6.0;
/// Nothing appears this near to a player, in metres, even round a corner.
const BERTH: f32 = 12.0;
const TRIES: usize = 12;
/// One that was sent after the players is taken back once it is this old and out of their sight.
const PATIENCE: Ticks = Ticks::from_seconds(60.0);
/// The most that come in one tick.
const MAX_BATCH: usize = 8;

pub struct Team {
    /// With the dead.
    pub count: usize,
    pub living: Vec<Member>,
    /// The damage that they have taken since the last tick.
    pub suffered: f32,
}

impl Team {
    pub fn of(world: &mut World) -> Team {
        let gather =
            |stage: Res<Stage>, mut heroes: Query<(&Figure, &Body, &mut Hero, Has<Dead>)>| {
                let mut team = Team { count: 0, living: Vec::new(), suffered: 0.0 };
                for (figure, body, mut hero, is_dead) in
                    heroes.iter_mut().filter(|it| it.0.kind == stage.content.player)
                {
                    team.count += 1;
                    team.suffered += std::mem::take(&mut hero.suffered);
                    team.living
                        .extend((!is_dead).then(|| Member::new(figure, body, &stage.content)));
                }
                team
            };
        world.run_system_cached(gather).expect("its resources are there from the start")
    }

    /// The number of players to some power, and at least 1.
    pub fn strength(&self, scaling: f32) -> f32 {
        libm::powf(self.count.max(1) as f32, scaling)
    }

    pub fn nearest(&self, point: Vec3) -> Option<(&Member, f32)> {
        let each = self.living.iter().map(|player| (player, player.hull.feet.distance(point)));
        each.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Whether no player could see any part of a character of some kind at some place.
pub fn is_unseen(kind: &Character, feet: Vec3, stage: &Stage, crowd: &Crowd) -> bool {
    let (hull, range) = (Hull::of(kind, feet, false), kind.seen_from + VIEW_MARGIN);
    let mut players =
        crowd.around(Side::Humans, feet, range).filter(|it| it.kind == stage.content.player);
    players.all(|player| {
        let (eyes, offset) = (player.hull.eyes(), (feet - player.hull.feet).xz());
        let (side, top) = (
            lift(offset.normalize_or_zero().perp() * hull.radius * 2.0, 0.0),
            feet + Vec3::Y * hull.height,
        );
        let mut points = [top, top + side, top - side, hull.middle()].into_iter();
        offset.length() > range
            || (offset.length() > BERTH && !points.any(|it| stage.solids().is_clear(eyes, it)))
    })
}

pub fn post(world: &mut World, post: &Post) -> Option<ActorId> {
    let (arena, kind) = (world.resource::<Stage>().arena.clone(), CharacterId(post.kind.place));
    let footing = Footing::near(&arena, kind, spawn::on_ground(&arena, post.at)).ok()?;
    let (id, mut entity) =
        spawn::character(world, kind, footing, Yaw::from_radians(post.yaw.to_radians())).ok()?;
    post.name.iter().for_each(|name| _ = entity.insert(Label(name.clone())));
    Some(id)
}

/// Where characters may appear.
#[derive(Clone, Copy)]
pub struct Ground {
    pub centre: Vec3,
    /// The least and the most distance from it, in metres.
    pub ring: (f32, f32),
    pub may_be_seen: bool,
}

impl Ground {
    /// Somewhere from which its centre can be walked to, if a few tries find such a place.
    pub fn place(self, world: &mut World, kind: CharacterId) -> Option<ActorId> {
        let mut random = world.resource_mut::<Dice>().0.fork();
        let (stage, crowd) = (world.resource::<Stage>(), world.resource::<Crowd>());
        let (character, (least, most)) = (&stage.content[kind], self.ring);
        let mesh = stage.mesh_for(character);
        // A player may be where nothing can walk.
        let goal = mesh.locate(self.centre);
        let footing = (0..TRIES).find_map(|_| {
            let offset =
                Yaw(random.u16(..)).forward() * (least + (most - least) * random.f32().sqrt());
            let place = mesh.locate(spawn::on_ground(stage, self.centre + lift(offset, 0.0)))?;
            let footing = Footing::on_mesh(mesh, place);
            let is_joined = goal.map_or(mesh.is_on_mainland(place), |goal| {
                mesh.reaches(place, goal, stage.open_doors)
            });
            (is_joined && (self.may_be_seen || is_unseen(character, footing.feet, stage, crowd)))
                .then_some(footing)
        })?;
        let yaw = Yaw::towards((self.centre - footing.feet).xz());
        Some(spawn::character(world, kind, footing, yaw).ok()?.0)
    }
}

/// Sets a newcomer on a player.
pub fn send_after(world: &mut World, who: ActorId, quarry: &Member, home: Vec3) {
    let (now, Some(entity)) = (world.resource::<Now>().0, world.resource::<Actors>().entity(who))
    else {
        return;
    };
    let mut entity = world.entity_mut(entity);
    if let Some(mut agent) = entity.get_mut::<Agent>() {
        agent.brief(Mark::of(quarry), home, now);
    } else if let Ok((mut mind, mut attention)) =
        entity.get_components_mut::<(&mut Mind, &mut Attention)>()
    {
        mind.provoke(quarry.id, &mut attention, now);
    }
}

/// The living of one muster, and how many more are owed.
#[derive(Default)]
pub struct Company {
    /// Each with the time when it came.
    pub members: Vec<(ActorId, Tick)>,
    waited: Ticks,
    owed: f32,
}

impl Company {
    /// Returns how many have died since the last call.
    pub fn count_losses(&mut self, world: &World) -> usize {
        self.members.extract_if(.., |(id, _)| super::health_share(world, *id) == 0.0).count()
    }

    /// Runs for one tick. Each time it owes `count`, and `bring` tries to bring one.
    pub fn recruit(
        &mut self,
        world: &mut World,
        (muster, count, most): (&Muster, f32, f32),
        mut bring: impl FnMut(&mut World, CharacterId) -> Option<ActorId>,
    ) {
        self.waited.0 += 1;
        if self.waited >= muster.every {
            (self.waited, self.owed) = (Ticks(0), self.owed.fract() + count);
        }
        let now = world.resource::<Now>().0;
        for _ in 0..(self.owed as usize).min(MAX_BATCH) {
            let kind = world.resource_mut::<Dice>().0.choice(&muster.kinds.kinds).copied();
            // One for whom there is no room, or no place, is not made up for later.
            self.owed -= 1.0;
            let kind = kind.filter(|_| (self.members.len() as f32) < most.round());
            self.members.extend(kind.and_then(|kind| bring(world, kind)).map(|id| (id, now)));
        }
    }

    pub fn recall_stragglers(&mut self, world: &mut World) {
        let now = world.resource::<Now>().0;
        self.members.retain(|(id, came)| {
            if !now.is_turn_of(id.index(), Ticks(120)) || !now.has_reached(*came + PATIENCE) {
                return true;
            }
            let (stage, crowd) = (world.resource::<Stage>(), world.resource::<Crowd>());
            let is_lost = crowd
                .member(*id)
                .is_some_and(|it| is_unseen(&stage.content[it.kind], it.hull.feet, stage, crowd));
            let entity = is_lost.then(|| world.resource_mut::<Actors>().release(*id)).flatten();
            entity.map(|entity| world.despawn(entity)).is_none()
        });
    }
}
