//! `simulate`: runs a script of console commands with no network.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use ravelin_simulation::Simulation;

use super::{Console, Line, Names, Record};

/// Runs a script and writes its events. It runs nothing unless every line can be read.
///
/// The simulation must keep its corpses, so that every event's actors can be named.
pub fn run_script(
    mut simulation: Simulation,
    file: &str,
    script: &str,
    out: impl Write,
) -> Result<()> {
    let (mut lines, mut faults) = (Vec::new(), Vec::new());
    for (number, text) in (1..).zip(script.replace("\r\n", "\n").split(['\n', '\r'])) {
        match Line::read(text) {
            Ok(Some(Line::Hosting(_))) => {
                faults.push(format!("{file}:{number}: that command needs a running server."))
            }
            Ok(line) => lines.extend(line.map(|line| (number, line))),
            Err(why) => faults.push(format!("{file}:{number}: {why}")),
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));

    let mut names = Names::default();
    let mut console = Console::new(&mut simulation, &mut names, HashMap::new(), out);
    for (number, line) in lines.into_iter().take_while(|(_, line)| !matches!(line, Line::Quit)) {
        let outcome = console.run_scripted(line);
        console.out.flush()?;
        outcome.with_context(|| format!("{file}:{number}"))?;
    }
    Ok(())
}

impl<W: Write> Console<'_, W> {
    fn run_scripted(&mut self, line: Line) -> Result<()> {
        match line {
            Line::World(line) => self.run(line),
            Line::Wait { seconds } => (0..seconds.0).try_for_each(|_| {
                self.of_note.clear();
                self.simulation.tick();
                self.print_events()
            }),
            Line::Status => {
                let (monsters, level) =
                    (self.simulation.monster_count(), self.simulation.arena().level.clone());
                let (tick, standing) = (self.simulation.now().0, self.simulation.standing());
                self.print(&Record::Status { level: &level.name, tick, monsters, standing })
            }
            Line::Say { words } => self.print(&Record::Say { text: words.join(" ") }),
            Line::Help => self.print(&Record::Help { commands: Line::usages() }),
            Line::Quit | Line::Hosting(_) => Ok(()),
        }
    }
}
