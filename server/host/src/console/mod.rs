//! Console commands, and `simulate`, which runs a script of them with no network.

mod line;
mod output;

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use line::{Line, Spawn};
use output::{Actor, Record};
use ravelin_shared::angle::Yaw;
use ravelin_shared::ids::ActorId;
use ravelin_shared::navigation::Search;
use ravelin_shared::time::TICKS_PER_SECOND;
use ravelin_shared::typed::closest;
use ravelin_simulation::{Event, Placement, Report, Simulation};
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
            Line::Damage { who, amount, from } => {
                let (victim, from) =
                    (self.find(&who)?, from.map(|from| self.find(&from)).transpose()?);
                self.simulation.damage(victim, amount, from);
            }
            Line::Teleport { who, to } => self.simulation.teleport(self.find(&who)?, to.into())?,
            Line::Inspect { who } => {
                let reports = match who {
                    Some(who) => Vec::from_iter(self.simulation.report(self.find(&who)?)),
                    None => self.simulation.reports(),
                };
                reports.iter().try_for_each(|report| self.inspect(report))?;
            }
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
                })?;
            }
            Line::Help => self.print(&Record::Help { commands: Line::usages() })?,
            Line::Quit => {}
        }
        self.print_events()
    }

    fn spawn(
        &mut self,
        Spawn { kind: kind_name, at, name, yaw, count, radius }: Spawn,
    ) -> Result<()> {
        let content = &self.simulation.arena().content;
        let kind = content.character_named(&kind_name).ok_or_else(|| {
            let hint = closest(&kind_name, content.characters.iter().map(|kind| kind.id.as_str()));
            anyhow!("there is no kind {kind_name:?}.{hint}")
        })?;
        let placement =
            Placement { feet: at.into(), yaw: Yaw::from_radians(yaw.to_radians()), radius };
        for nth in 1..=count {
            let id = self.simulation.spawn(kind, placement)?;
            let name = match &name {
                Some(name) if count == 1 => name.clone(),
                Some(name) => format!("{name}#{nth}"),
                None => format!(
                    "{kind_name}#{}",
                    self.simulation.report(id).context("it is gone")?.serial
                ),
            };
            if self.named.insert(name.clone(), id).is_some() {
                bail!("the name {name:?} is taken.");
            }
            self.names.insert(id, name);
        }
        Ok(())
    }

    fn find(&self, who: &str) -> Result<ActorId> {
        self.named.get(who).copied().ok_or_else(|| {
            let mut names: Vec<&str> = self.named.keys().map(String::as_str).collect();
            names.sort_unstable();
            anyhow!("nobody is named {who:?}.{}", closest(who, names))
        })
    }

    fn inspect(&mut self, report: &Report) -> Result<()> {
        let (arena, name) = (self.simulation.arena().clone(), self.names[&report.id].clone());
        self.print(&Record::Actor(Actor::new(&name, report, &arena.content[report.kind])))
    }

    fn path(&mut self, from: Vec3, to: Vec3) -> Result<()> {
        let mesh = &self.simulation.arena().mesh;
        let (points, complete) = mesh.route_between(&mut Search::default(), from, to);
        let length = points.windows(2).fold(0.0, |length, leg| length + leg[0].distance(leg[1]));
        self.print(&Record::Path { complete, length, points })
    }

    fn print_events(&mut self) -> Result<()> {
        for event in self.simulation.take_events() {
            let name = |id: ActorId| self.names[&id].clone();
            let record = match event {
                Event::Damage { target, source, amount } => {
                    Record::Damage { target: name(target), source: source.map(name), amount }
                }
                Event::Death { target, source } => {
                    Record::Death { target: name(target), source: source.map(name) }
                }
                Event::Projectile { source } => Record::Projectile { source: name(source) },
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
