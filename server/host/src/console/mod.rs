//! Console commands, and `simulate`, which runs a script of them with no network.

mod line;
mod mind;
mod output;

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use line::{Line, Many, Spawn};
use mind::Mind;
use output::{Actor, Record};
use ravelin_shared::angle::Yaw;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::Firearm;
use ravelin_shared::navigation::Search;
use ravelin_shared::time::TICKS_PER_SECOND;
use ravelin_shared::typed::closest;
use ravelin_simulation::{Event, Placement, Simulation};
use unicode_normalization::UnicodeNormalization;

/// Runs a script and writes its events. It runs nothing unless every line can be read.
///
/// The simulation must keep its corpses, so that every event's actors can be named.
pub fn run_script(simulation: Simulation, file: &str, script: &str, out: impl Write) -> Result<()> {
    let (mut lines, mut faults) = (Vec::new(), Vec::new());
    let script: String = script.replace("\r\n", "\n").nfc().collect();
    for (number, text) in (1..).zip(script.split(['\n', '\r'])) {
        match Line::read(text) {
            Ok(line) => lines.extend(line.map(|line| (number, line))),
            Err(why) => faults.push(format!("{file}:{number}: {why}")),
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));

    let mut console = Console { simulation, names: HashMap::new(), named: HashMap::new(), out };
    for (number, line) in lines.into_iter().take_while(|(_, line)| !matches!(line, Line::Quit)) {
        let outcome = console.run(line);
        console.out.flush()?;
        outcome.with_context(|| format!("{file}:{number}"))?;
    }
    Ok(())
}

struct Console<W> {
    simulation: Simulation,
    names: HashMap<ActorId, String>,
    named: HashMap<String, ActorId>,
    out: W,
}

impl<W: Write> Console<W> {
    fn run(&mut self, line: Line) -> Result<()> {
        match line {
            Line::Spawn(spawn) => self.spawn(spawn)?,
            Line::Drop { gun, at, many } => self.drop_guns(&gun, at.into(), many)?,
            Line::Give { who, item } => {
                let who = self.find_character(&who)?;
                self.simulation.give(who, self.item(&item)?)
            }
            Line::Select { who, item } => {
                let who = self.find_character(&who)?;
                self.simulation.select(who, self.item(&item)?)
            }
            Line::Use { who, ability } => {
                let content = &self.simulation.arena().content;
                let hint =
                    || closest(&ability, content.abilities.iter().map(|it| it.name.as_str()));
                let ability = content
                    .ability_named(&ability)
                    .with_context(|| format!("there is no ability {ability:?}.{}", hint()))?;
                let who = self.find_character(&who)?;
                self.simulation.use_ability(who, ability)
            }
            Line::Match { .. } => {
                let hint = "Give --level valley, or another that has one.";
                self.simulation.start_match().map_err(|error| anyhow!("{error}. {hint}"))?
            }
            Line::Damage { who, amount, from } => {
                let (victim, from) = (
                    self.find_character(&who)?,
                    from.map(|from| self.find_character(&from)).transpose()?,
                );
                self.simulation.damage(victim, amount, from);
            }
            Line::Teleport { who, to } => {
                let who = self.find_character(&who)?;
                self.simulation.teleport(who, to.into())?
            }
            Line::Inspect { who } => self.inspect(who.as_deref())?,
            Line::Path { ends } => {
                self.path(Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]))?
            }
            Line::Wait { seconds } => {
                for _ in 0..seconds.0 {
                    self.simulation.tick();
                    self.print_events()?;
                }
            }
            Line::Status => {
                let (monsters, level) =
                    (self.simulation.monster_count(), self.simulation.arena().level.clone());
                self.print(&Record::Status {
                    level: &level.name,
                    tick: self.simulation.now().0,
                    monsters,
                    standing: self.simulation.standing(),
                })?;
            }
            Line::Help => self.print(&Record::Help { commands: Line::usages() })?,
            Line::Quit => {}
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
            let rival =
                self.named.insert(name.clone(), id).and_then(|old| self.simulation.name_of(old));
            let is_its_own =
                |(id, it): (ActorId, String)| it == name && !self.names.contains_key(&id);
            let is_in_level = many.count == 1 && self.simulation.names().any(is_its_own);
            ensure!(rival.is_none() && !is_in_level, "the name {name:?} is taken.");
            self.names.insert(id, name);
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
        self.names.get(&id).cloned().or_else(|| self.simulation.name_of(id))
    }

    fn find(&mut self, who: &str) -> Result<ActorId> {
        let is_there = |id: &&ActorId| self.simulation.name_of(**id).is_some();
        if let Some(id) = self.named.get(who).filter(is_there) {
            return Ok(*id);
        }
        // The rest get their names when one of them is first asked for.
        let unnamed = self.simulation.names().filter(|(id, _)| !self.names.contains_key(id));
        for (id, name) in unnamed {
            let known = self.named.entry(name).or_insert(id);
            *known = if self.simulation.name_of(*known).is_some() { *known } else { id };
        }
        match self.named.get(who) {
            Some(id) if is_there(&id) => Ok(*id),
            Some(_) => bail!("{who:?} is gone."),
            None => {
                let mut names: Vec<&str> = self.named.keys().map(String::as_str).collect();
                names.sort_unstable();
                bail!("nobody is named {who:?}.{}", closest(who, names))
            }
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

    fn print_events(&mut self) -> Result<()> {
        let content = self.simulation.arena().content.clone();
        for event in self.simulation.take_events() {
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
        let seconds = f64::from(self.simulation.now().0) / f64::from(TICKS_PER_SECOND);
        Ok(writeln!(self.out, "{}", record.to_json(seconds))?)
    }
}
