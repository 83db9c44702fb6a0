//! How a bot plays a match: it goes for the objective, or guards the keep if there are comrades
//! enough. On the way it fights, fetches what it lacks and revives the fallen.

use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_client::{Input, Player, Session, Sighting};
use ravelin_shared::angle::{Pitch, Yaw, lift};
use ravelin_shared::command::Buttons;
use ravelin_shared::content::{MatchPlan, Role, Task, Vital};
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::snapshot::Offer;
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::standing::Standing;

use crate::brain::middle_of_enemy;
use crate::outfit;
use crate::pilot::{Chart, Pilot};

const THOUGHT: Duration = Duration::from_millis(200);
/// It holds a place in a fight for this long.
const STATION: Duration = Duration::from_secs(3);
/// In metres: it shoots so far, backs away from so near, and goes so far for a comrade or supplies.
const ENGAGEMENT: f32 = 32.0;
const TOO_CLOSE: f32 = 4.0;
const RESCUE: f32 = 18.0;
const FORAGE: f32 = 45.0;
/// What is to be destroyed is shot from here, and ranks with an enemy at this distance.
const STAND_OFF: f32 = 8.0;
const STRUCTURE_RANK: f32 = 16.0;
/// With at least this many comrades in view at the start it may stay behind. On average a team
/// leaves this many times the square root of its size.
const GARRISON: (usize, f32) = (3, 0.5);
const KEEP_RADIUS: f32 = 18.0;
/// Dead, with a comrade near, it waits until this many seconds are left.
const LAST_HOPE: u8 = 10;

#[derive(Default)]
struct Survey {
    /// Each with its rank, best first.
    enemies: Vec<(f32, Sighting, Vec3)>,
    comrades: usize,
    has_help: bool,
    fallen: Option<Vec3>,
    supply: Option<(ActorId, Vec3)>,
}

pub struct Campaign {
    pilot: Pilot,
    next_thought: Duration,
    survey: Survey,
    target: Option<(Slot, ActorId)>,
    /// The match that it chose its role for, and whether that is to guard the keep.
    role: Option<(u8, bool)>,
    /// From the middle of where it fights, and until when.
    station: (Vec2, Duration),
    /// Supplies that it could not get to.
    shunned: Vec<ActorId>,
}

impl Campaign {
    pub fn new(chart: Chart) -> Campaign {
        let (next_thought, survey, target, role, station, shunned) = Default::default();
        Campaign { pilot: Pilot::new(chart), next_thought, survey, target, role, station, shunned }
    }

    pub fn think(
        &mut self,
        (session, player, standing): (&Session, &Player, &Standing),
        random: &mut fastrand::Rng,
        now: Duration,
    ) -> Input {
        let (content, here) = (session.content(), player.motion.position);
        let plan =
            content.match_of(&session.level().plan).expect("a snapshot is checked against it");
        let eyes = player.motion.eyes(&content[content.player]);
        if now >= self.next_thought {
            self.next_thought = now + THOUGHT;
            self.look_round(session, player, standing);
            let mut ranked = self.survey.enemies.iter().take(4);
            let seen = ranked.find(|(.., middle)| session.solids().is_clear(eyes, *middle));
            self.target = seen.map(|(_, enemy, _)| (enemy.slot, enemy.id));
            // Views take a moment to fill.
            if self.role.is_none_or(|(round, _)| round != standing.round) && standing.seconds >= 2 {
                let chance = GARRISON.1 / (self.survey.comrades as f32 + 1.0).sqrt();
                let guards = self.survey.comrades >= GARRISON.0 && random.f32() < chance;
                self.role = Some((standing.round, guards));
            }
        }
        if let Some(downed) = player.own.downed {
            let waits =
                downed.revived.0 > 0 || (self.survey.has_help && downed.seconds_left > LAST_HOPE);
            return Input { buttons: Buttons::JUMP.when(!waits), ..Input::default() };
        }

        let goal = self.goal(player, (plan, standing), random, now);
        let (mut heading, mut buttons) = self.pilot.steer(goal, (session, player), random, now);
        if let Some((id, _)) =
            self.survey.supply.take_if(|(_, at)| *at == goal && !self.pilot.is_reachable)
        {
            self.shunned.truncate(15);
            self.shunned.insert(0, id);
        }
        let assailants = self.survey.enemies.iter().filter(|(rank, ..)| *rank < TOO_CLOSE);
        let away: Vec2 =
            assailants.map(|(_, it, _)| (here - it.position).xz().normalize_or_zero()).sum();
        heading = (heading + away.normalize_or_zero() * 1.2).normalize_or_zero();
        if matches!(player.own.offer, Some(Offer::Revive(_))) && away == Vec2::ZERO {
            (heading, buttons) = (Vec2::ZERO, Buttons::INTERACT);
        }

        let target =
            self.target.and_then(|(slot, id)| session.actor_in(slot).filter(|it| it.id == id));
        let aim = target.and_then(|it| middle_of_enemy(session, &it)).map(|middle| middle - eyes);
        let (select, handling) = outfit::handle(player, aim.map(Vec3::length), content, random);
        // It has no path through the air.
        let select =
            select.filter(|item| !matches!(&content[*item].role, Role::PowerUp(it) if it.flies));
        let look = aim.unwrap_or(lift(heading, 0.0));
        let (yaw, gait) =
            (Yaw::towards(look.xz()), Buttons::SPRINT.when(aim.is_none() || away != Vec2::ZERO));
        let buttons = buttons | handling | gait | self.ability(session, player);
        Input { movement: yaw.relative(heading), yaw, pitch: Pitch::towards(look), buttons, select }
    }

    fn look_round(&mut self, session: &Session, player: &Player, standing: &Standing) {
        let (content, here, mut survey) =
            (session.content(), player.motion.position, Survey::default());
        let (kind, reach) = (&content[content.player], outfit::longest_reach(&player.kit, content));
        let is_low = player.kit.guns().all(|gun| gun.magazines < 2);
        let is_wanted = |thing: Kind| match thing {
            Kind::Loose(_) => {
                player.kit.loaded_guns() == 0 || (is_low && player.kit.has_free_place())
            }
            Kind::Pickup(item) => match content[item].role {
                Role::Vital(Vital::Health) => player.own.health < kind.hit_points * 0.5,
                Role::Vital(Vital::Armor) => player.own.armor < kind.armor * 0.2,
                Role::Ammo { .. } => is_low && player.kit.guns().next().is_some(),
                Role::Gun(_) => {
                    player.kit.loaded_guns() == 0
                        || (is_low && player.kit.amount(item, content).is_some())
                }
                _ => false,
            },
            _ => false,
        };
        let is_nearer = |at: Vec3, other: Option<Vec3>, most: f32| {
            at.distance(here) < other.map_or(most, |it| it.distance(here))
        };
        for actor in session.actors() {
            let (at, distance) = (actor.position, actor.position.distance(here));
            let Kind::Character(id) = actor.kind else {
                let is_best =
                    is_wanted(actor.kind) && is_nearer(at, survey.supply.map(|it| it.1), FORAGE);
                survey.supply = if is_best && !self.shunned.contains(&actor.id) {
                    Some((actor.id, at))
                } else {
                    survey.supply
                };
                continue;
            };
            let (other, is_dead) = (&content[id], actor.stance == Stance::Dead);
            if let Some(middle) = middle_of_enemy(session, &actor)
                .filter(|_| distance <= ENGAGEMENT.min(reach + other.radius))
            {
                let is_objective = at.xz().distance(standing.marker.xz()) < ENGAGEMENT;
                let rank = if other.is_structure() {
                    is_objective.then_some(STRUCTURE_RANK)
                } else {
                    Some(distance - other.radius)
                };
                survey.enemies.extend(rank.map(|rank| (rank, actor, middle)));
            }
            survey.comrades += usize::from(id == content.player);
            survey.has_help |=
                other.side == kind.side && other.kit.is_some() && !is_dead && distance < RESCUE;
            survey.fallen =
                if id == content.player && is_dead && is_nearer(at, survey.fallen, RESCUE) {
                    Some(at)
                } else {
                    survey.fallen
                };
        }
        survey.enemies.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.survey = survey;
    }

    fn goal(
        &mut self,
        player: &Player,
        (plan, standing): (&MatchPlan, &Standing),
        random: &mut fastrand::Rng,
        now: Duration,
    ) -> Vec3 {
        if let Some(errand) = self.survey.fallen.or(self.survey.supply.map(|(_, at)| at)) {
            return errand;
        }
        if now >= self.station.1 {
            self.station =
                (Yaw(random.u16(..)).forward() * (0.5 + random.f32() / 2.0), now + STATION);
        }
        let objective = &plan.objectives[usize::from(standing.objective)];
        let (centre, radius) = match objective.task {
            _ if self.role.is_some_and(|(_, guards)| guards) => (plan.keep.at, KEEP_RADIUS),
            _ if standing.is_key_due => return standing.marker,
            Task::Destroy(_) if player.kit.loaded_guns() == 0 => return standing.marker,
            Task::Destroy(_) => (standing.marker, STAND_OFF),
            Task::Rout(_) | Task::Hold(_) => (standing.marker, objective.radius * 0.6),
        };
        // From afar it makes for the middle, so that its path holds.
        let is_there = player.motion.position.distance(centre) < objective.radius.max(radius);
        if is_there { centre + lift(self.station.0 * radius, 0.0) } else { centre }
    }

    /// One that is sure to fire is for when it is hurt, and any other for when it has company.
    fn ability(&self, session: &Session, player: &Player) -> Buttons {
        let (content, kind) = (session.content(), &session.content()[session.content().player]);
        let mut ready = kind.abilities.iter().zip(Buttons::ABILITIES).zip(player.cooldowns.0);
        let fitting = ready.find(|((talent, _), wait)| {
            let ability = &content[talent.id];
            let reach = ability.area.map_or(0.0, |area| area.reach());
            let is_of_use = match ability.is_sure() {
                true => player.own.health < kind.hit_points * 0.7,
                false => self.survey.enemies.get(1).is_some_and(|(rank, ..)| *rank < reach),
            };
            *wait == 0 && player.own.score.experience >= talent.unlock && is_of_use
        });
        fitting.map_or(Buttons::NONE, |((_, button), _)| button)
    }
}
