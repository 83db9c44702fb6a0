//! Runs a console line on a live server, for standard input, RCON and admins in the game alike.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::post::tidy_chat;
use tokio::sync::mpsc::Receiver;

use super::Office;
use crate::backup::back_up;
use crate::console::{Hosting, Line, Order, Record, seconds_of};

/// Of an answer in chat.
const MAX_CHAT_LINES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    Host,
    /// A player, who has no say over the host's files.
    Admin,
}

/// What players have typed after a slash.
pub async fn serve(mut orders: Receiver<(PlayerId, String)>, office: Arc<Office>) {
    while let Some((player, text)) = orders.recv().await {
        let answer = match office.policy().admins.contains(&player) {
            true => office.obey(&text, Rank::Admin, &format!("The admin {player}")).await,
            false => Err(anyhow!("only admins can use commands. Your id is {player}")),
        };
        let lines: Vec<String> = match answer {
            Ok(lines) if lines.is_empty() => vec!["Done.".into()],
            Ok(lines) => lines.lines().flat_map(Record::in_words).take(MAX_CHAT_LINES).collect(),
            Err(error) => vec![format!("Error: {error:#}")],
        };
        let tell = office
            .errands
            .ask(move |host| lines.iter().for_each(|it| host.game.tell(Some(player), it)));
        tell.await.ok();
    }
}

pub(super) fn done(text: String) -> Result<Vec<Record<'static>>> {
    Ok(vec![Record::Done { text }])
}

impl Office {
    /// Returns the events, one JSON object a line. `who` is for the log.
    pub async fn obey(&self, text: &str, rank: Rank, who: &str) -> Result<String> {
        let Some(line) = Line::read(text).map_err(|why| anyhow!(why))? else {
            return Ok(String::new());
        };
        if !line.only_looks() {
            tracing::info!("{who} orders {:?}", text.trim());
        }
        let records = match line {
            Line::World(line) => {
                let order = Order { line, text: text.into() };
                return self.errands.ask(|host| host.run(order)).await?;
            }
            Line::Wait { .. } => bail!("`wait` is only for scripts."),
            Line::Help => vec![Record::Help { commands: Line::usages() }],
            Line::Status => {
                vec![Record::Server(self.errands.ask(|host| host.status().into()).await?)]
            }
            Line::Say { words } => {
                let text = tidy_chat(&words.join(" ")).context("there is nothing to say.")?;
                let said = text.clone();
                self.errands.ask(move |host| host.game.tell(None, &said)).await?;
                vec![Record::Say { text }]
            }
            Line::Quit => {
                self.has_quit.store(true, Ordering::Relaxed);
                done("Stopping.".into())?
            }
            Line::Hosting(line) => self.run(line, rank).await?,
        };
        let t = self.errands.ask(|host| seconds_of(&host.game.simulation)).await?;
        Ok(records.iter().map(|record| record.to_json(t) + "\n").collect())
    }

    async fn run(&self, line: Hosting, rank: Rank) -> Result<Vec<Record<'static>>> {
        match line {
            Hosting::Moderation(line) => self.moderate(line).await,
            Hosting::Level { level: None } => {
                let (current, policy) = (self.levels.current(), self.policy());
                let offered: Vec<&str> = current.content.levels.keys().map(|it| &**it).collect();
                done(format!(
                    "The level is {:?}. In the content: {offered:?}. Rotation: {:?}.",
                    current.name, policy.rotation
                ))
            }
            Hosting::Level { level: Some(name) } => {
                let is_offered = self.levels.current().content.levels.contains_key(&name)
                    || self.policy().rotation.contains(&name)
                    || name == self.settings.level;
                ensure!(
                    rank == Rank::Host || is_offered,
                    "in the game, choose one of the levels that `level` lists."
                );
                let _turn = self.levels.turn.lock().await;
                self.play(self.levels.load(name.clone()).await?).await?;
                done(format!("The level is now {name:?}."))
            }
            Hosting::Reload => done(self.reload().await?),
            Hosting::Backup { folder } => {
                ensure!(rank == Rank::Host, "`backup` cannot be used from the game.");
                self.collect_visits().await?;
                self.store.sync().await;
                // No shell has seen this line.
                let in_home = folder.strip_prefix("~").ok().zip(dirs::home_dir());
                let folder = in_home.map_or_else(|| folder.clone(), |(rest, home)| home.join(rest));
                done(back_up(&self.settings.storage, &folder).await?)
            }
        }
    }
}
