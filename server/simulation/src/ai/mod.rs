//! AI that a brain from the content runs: sentries, squads, lane mobs, towers and engineers.
//!
//! Each thought fills the blackboard from the senses, lets the tree go on, and ends in a command.
//! Between thoughts an AI costs one comparison a tick.

mod actions;
mod blackboard;
mod queries;
mod reach;
mod senses;
mod thoughts;
mod tree;

pub use actions::Phase;
use actions::{BRISK, Habits, Intent, Turn};
use bevy_ecs::prelude::*;
use blackboard::Blackboard;
pub use blackboard::{Mark, Subject};
use glam::Vec3;
use queries::{Inquiries, Inquiry};
pub use queries::{Scored, Verdict};
use ravelin_shared::command::Buttons;
use ravelin_shared::content::brain::{Flag, NodeId, Spot};
use ravelin_shared::content::{Ai, Brain, Character, Content};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, BrainId};
use ravelin_shared::kit::Kit;
use ravelin_shared::time::{Tick, Ticks};
pub use reach::Walk;
pub use senses::Noises;
use senses::{SCAN_PERIOD, Senses};
pub use thoughts::Thoughts;
use tree::Cursor;

use crate::actors::{Actors, Body, Dead, Figure, Orders};
use crate::combat::{Acting, Mends, Vitals};
use crate::crowd::Crowd;
use crate::events::Events;
use crate::fixtures::Heard;
use crate::items::Lying;
use crate::monsters::Wild;
use crate::motion::Walker;
use crate::players::Hero;
use crate::schedule::Step;
use crate::squads::{Comrade, Squads};
use crate::travel::Route;
use crate::usable::User;
use crate::{Now, Stage};

/// These stay down from one thought to the next. Any other button is let go after a tick.
const HELD: Buttons = Buttons(Buttons::SPRINT.0 | Buttons::CROUCH.0);

pub fn plugin(world: &mut World, schedule: &mut Schedule) {
    world.init_resource::<Noises>();
    world.init_resource::<Frights>();
    world.init_resource::<Inquiries>();
    let systems = (take_fright, think, queries::answer).chain();
    schedule.add_systems(systems.after(crate::monsters::decide).in_set(Step::Decide));
}

/// What a `state` event tells of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    State(BrainId, NodeId),
    Phase(Phase),
}

impl Mode {
    pub fn name(self, content: &Content) -> &str {
        match self {
            Mode::State(brain, node) => content[brain][node].name.as_deref().unwrap_or_default(),
            Mode::Phase(Phase::Idle) => "idle",
            Mode::Phase(Phase::Deploy) => "deploy",
            Mode::Phase(Phase::Firing) => "firing",
            Mode::Phase(Phase::Stow) => "stow",
        }
    }
}

/// Who was hit or nearly hit, and by whom if by anyone.
#[derive(Resource, Default)]
pub struct Frights(pub Vec<(ActorId, Option<ActorId>)>);

/// When it next thinks. It is apart from [`Agent`] so that passing over the idle reads little memory.
#[derive(Component)]
pub struct Wake(pub Tick);

#[derive(Component)]
pub struct Agent {
    thought: Tick,
    cursor: Cursor,
    senses: Senses,
    habits: Habits,
    random: fastrand::Rng,
    board: Blackboard,
    inquiry: Inquiry,
}

impl Agent {
    pub fn new(brain: &Brain, home: Vec3, random: fastrand::Rng, now: Tick) -> (Agent, Wake) {
        let (senses, habits, mut board): (_, _, Blackboard) = Default::default();
        board.set(Spot::Home, Some(Mark::place(home)));
        let (cursor, inquiry) = (Cursor::new(brain), Inquiry::new(brain, now));
        (Agent { thought: now, cursor, senses, habits, random, board, inquiry }, Wake(now))
    }

    /// Sends it after an enemy, and gives it a new home.
    pub fn brief(&mut self, enemy: Mark, home: Vec3, now: Tick) {
        self.senses.learn(enemy, now, &mut self.board);
        self.board.set(Spot::Home, Some(Mark::place(home)));
    }

    pub fn take_home_of(&mut self, other: &Agent) {
        self.board.set(Spot::Home, other.mark(Spot::Home));
    }

    pub fn mark(&self, spot: Spot) -> Option<Mark> {
        self.board.get(spot)
    }

    /// What its last query made of each candidate.
    pub fn scores(&self) -> &[Scored] {
        &self.inquiry.scores
    }
}

/// What an AI knows of itself and its surroundings on one tick.
pub struct Situation<'a> {
    id: ActorId,
    kind: &'a Character,
    ai: &'a Ai,
    brain: &'a Brain,
    hull: Hull,
    walker: &'a Walker,
    kit: Option<&'a Kit>,
    acting: &'a Acting,
    stage: &'a Stage,
    crowd: &'a Crowd,
    health_of: &'a dyn Fn(ActorId) -> f32,
    now: Tick,
}

type Parts<'a> = (&'a Figure, &'a Body, &'a Walker, &'a Acting, Option<&'a Hero>);

impl<'a> Situation<'a> {
    fn new(
        (figure, body, walker, acting, hero): Parts<'a>,
        (stage, crowd, now): (&'a Stage, &'a Crowd, Tick),
        health_of: &'a dyn Fn(ActorId) -> f32,
    ) -> Situation<'a> {
        let (kind, hull) = (&stage.content[figure.kind], body.hull(figure, &stage.content));
        let ai = kind.ai.as_ref().expect("only an AI is an agent");
        let brain = &stage.content[ai.brain().expect("only an AI with a brain is an agent")];
        let (id, kit) = (figure.id, hero.map(|hero| &hero.kit));
        Situation { id, kind, ai, brain, hull, walker, kit, acting, stage, crowd, health_of, now }
    }

    fn is_in_attack_range(&self, mark: &Mark) -> bool {
        mark.gap_from(&self.hull) <= self.ai.attack_range
    }

    fn can_hurt(&self, mark: &Mark) -> bool {
        matches!(mark.subject, Subject::Character(_, kind) if !self.stage.content[kind].immune)
            && (self.kind.throw.is_some()
                || (self.kind.blade.is_some() && self.is_in_attack_range(mark)))
    }
}

fn health_in(actors: &Actors, vitals: &Query<&Vitals>, id: ActorId) -> f32 {
    actors.entity(id).and_then(|it| vitals.get(it).ok()).map_or(0.0, |vitals| vitals.health)
}

fn take_fright(
    (stage, now, crowd, actors): (Res<Stage>, Res<Now>, Res<Crowd>, Res<Actors>),
    mut frights: ResMut<Frights>,
    mut agents: Query<(&Figure, &mut Agent, &mut Wake)>,
) {
    for (victim, attacker) in frights.0.drain(..) {
        let found = actors.entity(victim).and_then(|entity| agents.get_mut(entity).ok());
        let Some((figure, mut agent, mut wake)) = found else { continue };
        wake.0 = now.0;
        if let Some(attacker) = attacker {
            let (Agent { senses, board, .. }, side) =
                (&mut *agent, stage.content[figure.kind].side);
            let enemy = crowd.member(attacker).filter(|it| stage.content[it.kind].side != side);
            senses.frighten(enemy, board, now.0);
        }
    }
}

fn think(
    (stage, now, crowd, actors): (Res<Stage>, Res<Now>, Res<Crowd>, Res<Actors>),
    (noises, heard): (Res<Noises>, Res<Heard>),
    (mut squads, mut inquiries): (ResMut<Squads>, ResMut<Inquiries>),
    (mut events, mut mends): (ResMut<Events>, ResMut<Mends>),
    mut pressing: Local<Vec<Entity>>,
    mut agents: Query<
        (
            (Entity, &mut Wake, &mut Agent, &mut Orders, &mut Route),
            (Parts, &Vitals, Has<Wild>),
            (Option<&mut Comrade>, Option<&mut User>),
        ),
        Without<Dead>,
    >,
    (vitals, items): (Query<&Vitals>, Query<&Lying>),
) {
    for entity in pressing.drain(..) {
        if let Ok(((_, _, _, mut orders, _), ..)) = agents.get_mut(entity) {
            (orders.0.buttons.0, orders.0.select) = (orders.0.buttons.0 & HELD.0, None);
        }
    }
    let (now, health_of) = (now.0, |id| health_in(&actors, &vitals, id));
    let item = |id| {
        let lying = items.get(actors.entity(id)?).ok().filter(|lying| lying.taken.is_none());
        lying.map(|lying| Mark::item(id, lying.position))
    };
    agents.iter_mut().for_each(|(mind, (parts, own, is_wild), (mut comrade, user))| {
        let (entity, mut wake, agent, mut orders, mut route) = mind;
        if !now.has_reached(wake.0) {
            return;
        }
        let it = Situation::new(parts, (&stage, &crowd, now), &health_of);
        let Agent { thought, cursor, senses, habits, random, board, inquiry } = agent.into_inner();
        let (facing, elapsed) =
            (orders.0.yaw, Ticks(now.since(std::mem::replace(thought, now)) as u32));

        take_stock(board, &it, &item);
        board.set_health(own.health / it.kind.hit_points);
        board.set_flag(Flag::Wild, is_wild);
        board.set_world(heard.last);
        let mut squad = comrade.as_ref().and_then(|comrade| {
            board.set(Spot::Gun, comrade.gun.and_then(item));
            board.set(Spot::Partner, comrade.partner.and_then(|id| crowd.member(id)).map(Mark::of));
            squads.of(comrade)
        });
        if let Some(squad) = &squad {
            let leader = squad.leader().filter(|id| *id != it.id).and_then(|id| crowd.member(id));
            board.set(Spot::Leader, leader.map(Mark::of));
            squad.sighting.into_iter().for_each(|(mark, at)| senses.learn(mark, at, board));
        }
        senses.update(board, (facing, &noises), random, &it);
        if let (Some(squad), Some(enemy)) = (&mut squad, board.get(Spot::Enemy)) {
            squad.sighting = Some((enemy, now - board.quiet().unwrap_or_default()));
        }

        let mut turn = Turn {
            it: &it,
            board,
            senses,
            habits,
            inquiry,
            route: &mut route,
            random,
            events: &mut events.0,
            mends: &mut mends.0,
            elapsed,
            facing,
            intent: Intent::default(),
        };
        turn.finish_stowing();
        cursor.run(&mut turn);
        turn.conclude(&mut orders.0);
        let Intent { due, is_brisk, gave_up, holds, .. } = turn.intent;

        inquiry.queue_up(entity, &mut inquiries, now);
        if let (Some(comrade), Some(item)) = (&mut comrade, gave_up) {
            comrade.shun(item, now);
        }
        if let Some(mut user) = user {
            user.is_alert = true;
        }
        if !holds && (orders.0.buttons.0 & !HELD.0 != 0 || orders.0.select.is_some()) {
            pressing.push(entity);
        }
        let period = if is_brisk { BRISK } else { SCAN_PERIOD };
        let turn = now.next_turn_of(it.id.index(), period);
        wake.0 = due.filter(|due| turn.has_reached(*due)).unwrap_or(turn);
    });
}

/// Brings up to date what it knows of itself, and of the actors that queries found for it.
fn take_stock(board: &mut Blackboard, it: &Situation, item: &impl Fn(ActorId) -> Option<Mark>) {
    board.set(Spot::Me, Some(Mark { hull: it.hull, subject: Subject::Place }));
    for spot in [Spot::Point, Spot::Goal] {
        match board.get(spot).map(|mark| mark.subject) {
            Some(Subject::Character(id, _)) => board.set(spot, it.crowd.member(id).map(Mark::of)),
            Some(Subject::Item(id)) => board.set(spot, item(id)),
            Some(Subject::Place) | None => {}
        }
    }
    if let Some(kit) = it.kit {
        board.set_flag(Flag::Armed, kit.loaded_guns() > 0);
        board.set_flag(Flag::HasSpentGun, kit.loaded_guns() < kit.guns().count());
        board.set_flag(Flag::Reloading, kit.is_reloading());
    }
}
