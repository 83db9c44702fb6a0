//! The console: its grammar, its events, and the commands that act on the simulation.

mod line;
mod mind;
mod names;
mod output;
mod script;

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
pub use line::Order;
pub(crate) use line::{Hosting, Line, Moderation, Sentence, World};
use line::{Many, Spawn};
use mind::Mind;
pub(crate) use names::Names;
use output::Actor;
pub(crate) use output::Record;
use ravelin_shared::angle::Yaw;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::Firearm;
use ravelin_shared::navigation::Search;
use ravelin_shared::time::TICKS_PER_SECOND;
use ravelin_shared::typed::closest;
use ravelin_simulation::{Event, Placement, Simulation};
pub use script::run_script;

pub(crate) fn seconds_of(simulation: &Simulation) -> f64 {
    f64::from(simulation.now().0) / f64::from(TICKS_PER_SECOND)
}

pub(crate) struct Console<'a, W> {
    simulation: &'a mut Simulation,
    names: &'a mut Names,
    /// Their names come before any other.
    players: HashMap<ActorId, String>,
    out: W,
    /// The deaths and results that it has printed, which a server counts.
    of_note: Vec<Event>,
}

impl<'a, W: Write> Console<'a, W> {
    pub fn new(
        simulation: &'a mut Simulation,
        names: &'a mut Names,
        players: HashMap<ActorId, String>,
        out: W,
    ) -> Console<'a, W> {
        Console { simulation, names, players, out, of_note: Vec::new() }
    }

    pub fn finish(self) -> (W, Vec<Event>) {
        (self.out, self.of_note)
    }

    pub fn run(&mut self, line: World) -> Result<()> {
        match line {
            World::Spawn(spawn) => self.spawn(spawn)?,
            World::Drop { gun, at, many } => self.drop_guns(&gun, at.into(), many)?,
            World::Give { who, item } => {
                let who = self.find_character(&who)?;
                self.simulation.give(who, self.item(&item)?)
            }
            World::Select { who, item } => {
                let who = self.find_character(&who)?;
                self.simulation.select(who, self.item(&item)?)
            }
            World::Use { who, ability } => {
                let content = &self.simulation.arena().content;
                let hint =
                    || closest(&ability, content.abilities.iter().map(|it| it.name.as_str()));
                let ability = content
                    .ability_named(&ability)
                    .with_context(|| format!("there is no ability {ability:?}.{}", hint()))?;
                let who = self.find_character(&who)?;
                self.simulation.use_ability(who, ability)
            }
            World::Match { .. } => {
                let hint = "Give --level valley, or another that has one.";
                self.simulation.start_match().map_err(|error| anyhow!("{error}. {hint}"))?
            }
            World::Damage { who, amount, from } => {
                let (victim, from) = (
                    self.find_character(&who)?,
                    from.map(|from| self.find_character(&from)).transpose()?,
                );
                self.simulation.damage(victim, amount, from);
            }
            World::Teleport { who, to } => {
                let who = self.find_character(&who)?;
                self.simulation.teleport(who, to.into())?
            }
            World::Inspect { who } => self.inspect(who.as_deref())?,
            World::Path { ends } => {
                self.path(Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]))?
            }
        }
        self.print_events()
    }

    fn spawn(&mut self, Spawn { kind, at, name, yaw, many }: Spawn) -> Result<()> {
        let content = self.simulation.arena().content.clone();
        let placement = Placement {
            feet: at.into(),
            yaw: Yaw::from_radians(yaw.to_radians()),
            radius: many.radius,
        };
        for nth in 1..=many.count {
            let id = match (content.character_named(&kind), content.item_named(&kind)) {
                (Some(kind), _) => self.simulation.spawn(kind, placement)?,
                (None, Some(item)) => self.simulation.spawn_pickup(item, placement)?,
                (None, None) => {
                    let characters = content.characters.iter().map(|kind| kind.id.as_str());
                    let kinds = characters.chain(content.items.iter().map(|item| item.id.as_str()));
                    bail!("there is no kind {kind:?}.{}", closest(&kind, kinds));
                }
            };
            let Some(name) = &name else { continue };
            let name = if many.count == 1 { name.clone() } else { format!("{name}#{nth}") };
            ensure!(!self.players.values().any(|it| *it == name), "the name {name:?} is taken.");
            self.names.give(id, name, many.count == 1, self.simulation)?;
        }
        Ok(())
    }

    fn drop_guns(&mut self, gun: &str, feet: Vec3, Many { count, radius }: Many) -> Result<()> {
        const MAX_GUNS: u32 = 1000;
        let item = self.item(gun)?;
        let firearm = Firearm::full(item, &self.simulation.arena().content[item]);
        let firearm =
            firearm.with_context(|| format!("{gun:?} is no gun. Use `spawn` for its pickup."))?;
        ensure!(count <= MAX_GUNS, "at most {MAX_GUNS} guns can be dropped at once.");
        for _ in 0..count {
            self.simulation
                .drop_gun(firearm, Placement { feet, radius, ..Placement::default() })?;
        }
        Ok(())
    }

    fn name(&self, id: ActorId) -> Option<String> {
        self.players.get(&id).cloned().or_else(|| self.names.of(id, self.simulation))
    }

    fn find(&mut self, who: &str) -> Result<ActorId> {
        match self.players.iter().find(|(_, name)| *name == who) {
            Some((id, _)) => Ok(*id),
            None => self.names.find(who, self.players.values(), self.simulation),
        }
    }

    fn find_character(&mut self, who: &str) -> Result<ActorId> {
        let id = self.find(who)?;
        self.simulation
            .report(id)
            .map(|_| id)
            .with_context(|| format!("{who:?} is an item, and this needs a character."))
    }

    fn item(&self, id: &str) -> Result<ItemId> {
        let content = &self.simulation.arena().content;
        let hint = || closest(id, content.items.iter().map(|item| item.id.as_str()));
        content.item_named(id).with_context(|| format!("there is no item {id:?}.{}", hint()))
    }

    /// One actor, or every character and then every item.
    fn inspect(&mut self, who: Option<&str>) -> Result<()> {
        let (content, items) =
            (self.simulation.arena().content.clone(), self.simulation.item_reports());
        let who = who.map(|who| self.find(who)).transpose()?;
        let characters = match who {
            Some(who) => Vec::from_iter(self.simulation.report(who)),
            None => self.simulation.reports(),
        };
        for report in &characters {
            let name = self.name(report.id).unwrap_or_default();
            let thoughts = self.simulation.thoughts(report.id);
            let name_of = |id| self.name(id);
            let mind = thoughts.map(|thoughts| Mind::new(thoughts, &content, name_of));
            self.print(&Record::Actor(Actor::character(&name, report, mind, &content).into()))?;
        }
        for report in items.iter().filter(|it| who.is_none_or(|who| who == it.id)) {
            let name = self.name(report.id).unwrap_or_default();
            self.print(&Record::Actor(Actor::item(&name, report, &content).into()))?;
        }
        Ok(())
    }

    fn path(&mut self, from: Vec3, to: Vec3) -> Result<()> {
        let mesh = &self.simulation.arena().mesh;
        let (points, complete) =
            mesh.route_between(&mut Search::default(), from, to, self.simulation.solids());
        let length = points.windows(2).fold(0.0, |length, leg| length + leg[0].distance(leg[1]));
        self.print(&Record::Path { complete, length, points })
    }

    pub fn print_events(&mut self) -> Result<()> {
        let content = self.simulation.arena().content.clone();
        for event in self.simulation.take_events() {
            self.of_note
                .extend(matches!(event, Event::Death { .. } | Event::Match(_)).then_some(event));
            let name = |id: ActorId| self.name(id).unwrap_or_default();
            let record = match event {
                Event::Damage { target, source, amount } => {
                    Record::Damage { target: name(target), source: source.map(name), amount }
                }
                Event::Death { target, source } => {
                    Record::Death { target: name(target), source: source.map(name) }
                }
                Event::Projectile { source } => Record::Projectile { source: name(source) },
                Event::State { who, from, to } => Record::State {
                    name: name(who),
                    from: from.name(&content),
                    to: to.name(&content),
                },
                Event::Ability { who, ability } => {
                    Record::Ability { name: name(who), ability: &content[ability].name }
                }
                Event::Hindered { who, ability, why } => {
                    Record::hindered(name(who), &content[ability].name, why)
                }
                Event::Objective(place) => {
                    let plan = content.match_of(&self.simulation.arena().level.plan);
                    Record::Objective {
                        title: &plan.expect("only a match has them").objectives[place].title,
                    }
                }
                Event::Match(outcome) => {
                    Record::Match { result: format!("{outcome:?}").to_lowercase() }
                }
                Event::World(name) => Record::World { name: format!("{name:?}").to_lowercase() },
                Event::Pickup { who, item } => {
                    Record::Pickup { name: name(who), item: &content[item].id }
                }
                Event::Refused { who, item, why } => {
                    Record::refused(name(who), &content[item].id, why)
                }
            };
            self.print(&record)?;
        }
        Ok(())
    }

    fn print(&mut self, record: &Record) -> Result<()> {
        Ok(writeln!(self.out, "{}", record.to_json(seconds_of(self.simulation)))?)
    }
}
