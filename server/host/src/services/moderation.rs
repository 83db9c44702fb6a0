//! The console's commands about players: looking them up, and kicks, bans and mutes.

use anyhow::{Context, Result, bail, ensure};
use ravelin_shared::protocol::farewell::{Farewell, Reason};
use ravelin_shared::protocol::post::tidy_chat;
use ravelin_shared::typed::closest;

use super::Office;
use super::orders::done;
use crate::allowance::household;
use crate::console::{Moderation, Record, Sentence};
use crate::game::Player;
use crate::store::{Date, Penalty, Sanction, Subject, likeness};

fn among<'a>(players: &'a [Player], who: &str) -> Option<&'a Player> {
    let like = likeness(who);
    let exact = players.iter().find(|it| it.name == who || who.parse().is_ok_and(|id| it.id == id));
    exact.or_else(|| players.iter().find(|it| likeness(&it.name) == like))
}

fn nobody(players: &[Player], who: &str, place: &str) -> String {
    let hint = closest(who, players.iter().map(|it| it.name.as_str()));
    format!("nobody {place} is named {who:?}.{hint} A name with spaces goes in double quotes.")
}

fn reason_of(words: &[String]) -> String {
    tidy_chat(&words.join(" ")).unwrap_or_default()
}

impl Office {
    pub(super) async fn moderate(&self, line: Moderation) -> Result<Vec<Record<'static>>> {
        let players = self.errands.ask(|host| host.game.players()).await?;
        match line {
            Moderation::Players if players.is_empty() => done("Nobody is playing.".into()),
            Moderation::Players => Ok(players.into_iter().map(Record::Player).collect()),
            Moderation::Profile { who } => {
                self.collect_visits().await?;
                let who = among(&players, &who).map_or(who, |it| it.id.to_string());
                let profile = self.store.find(&who).await.context("cannot read the profiles")?;
                Ok(vec![Record::Profile(
                    profile.with_context(|| nobody(&players, &who, "on record"))?,
                )])
            }
            Moderation::Kick { who, reason } => {
                let player =
                    among(&players, &who).with_context(|| nobody(&players, &who, "here"))?;
                let (id, why) = (player.id, Farewell::Kicked(Reason(reason_of(&reason))));
                self.errands.ask(move |host| host.game.dismiss(id, &why)).await?;
                done(format!("{:?} is kicked.", player.name))
            }
            Moderation::Ban(sentence) => self.punish(Penalty::Ban, sentence, &players).await,
            Moderation::Mute(sentence) => self.punish(Penalty::Mute, sentence, &players).await,
            Moderation::Unban { who } => self.pardon(Penalty::Ban, &who).await,
            Moderation::Unmute { who } => self.pardon(Penalty::Mute, &who).await,
            Moderation::Bans => {
                let all: Vec<_> = self
                    .store
                    .sanctions(|it| it.in_force(Date::now()).map(Record::sanction).collect());
                if all.is_empty() { done("Nobody is banned or muted.".into()) } else { Ok(all) }
            }
        }
    }

    async fn punish(
        &self,
        penalty: Penalty,
        sentence: Sentence,
        players: &[Player],
    ) -> Result<Vec<Record<'static>>> {
        let Sentence { who, length, address, reason } = sentence;
        if let Some(time) =
            reason.first().filter(|it| length.is_none() && humantime::parse_duration(it).is_ok())
        {
            bail!("that would be for good. For a time, write --for {time}");
        }
        // Those who are here come first, or a player could be named like everyone's network.
        let present = among(players, &who);
        let (name, subject) = match (present, who.parse()) {
            (Some(player), _) => (player.name.clone(), Subject::Player(player.id)),
            (None, Ok(subject @ Subject::Network(_))) => (String::new(), subject),
            (None, subject) => match (self.store.find(&who).await, subject) {
                (Ok(Some(profile)), _) => (profile.name, Subject::Player(profile.id)),
                (_, Ok(subject)) => (String::new(), subject),
                (Ok(None), _) => bail!(nobody(players, &who, "on record")),
                (Err(fault), _) => {
                    bail!("cannot look up {who:?} in the database: {fault}. Give their id.")
                }
            },
        };
        let home = present.filter(|_| address).map(|it| Subject::Network(household(it.address)));
        let is_known = home.is_some() || !address || matches!(subject, Subject::Network(_));
        ensure!(is_known, "{who:?} is not here, and addresses are not stored. The log has theirs.");

        let (issued, reason) = (Date::now(), reason_of(&reason));
        let ends = length.map_or(Date::NEVER, |length| issued.after(length));
        // An address that comes along with a player keeps any longer one of its own.
        let outlasts =
            |it: &Sanction| (it.penalty, Some(it.subject)) == (penalty, home) && it.ends > ends;
        let home = home.filter(|_| !self.store.sanctions(|all| all.in_force(issued).any(outlasts)));
        let sanction = |subject| Sanction {
            penalty,
            subject,
            name: name.clone(),
            reason: reason.clone(),
            issued,
            ends,
        };
        let sanctions: Vec<Sanction> = [subject].into_iter().chain(home).map(sanction).collect();
        let records = sanctions.iter().map(Record::sanction).collect();
        self.enact(sanctions).await.map(|()| records)
    }

    /// Lifts all that name the player, an address that went with them included.
    async fn pardon(&self, penalty: Penalty, who: &str) -> Result<Vec<Record<'static>>> {
        let (now, like) = (Date::now(), likeness(who));
        let owner = self.store.find(who).await.ok().flatten().map(|it| Subject::Player(it.id));
        let subjects = [who.parse().ok(), owner];
        let lifted: Vec<Sanction> = self.store.sanctions(|sanctions| {
            let all = || sanctions.in_force(now).filter(|it| it.penalty == penalty);
            let is_named = |it: &Sanction| {
                subjects.contains(&Some(it.subject))
                    || (!like.is_empty() && likeness(&it.name) == like)
            };
            let is_meant = |it: &&Sanction| {
                let went_with = |other: &Sanction| {
                    matches!(other.subject, Subject::Player(_))
                        && !it.name.is_empty()
                        && other.name == it.name
                };
                is_named(it) || all().any(|other| went_with(other) && is_named(other))
            };
            all()
                .filter(is_meant)
                .map(|it| Sanction { issued: now, ends: Date(0), ..it.clone() })
                .collect()
        });
        ensure!(!lifted.is_empty(), "no {} names {who:?}. `bans` lists them.", penalty.name());
        let subjects: Vec<String> = lifted.iter().map(|it| it.subject.to_string()).collect();
        self.enact(lifted).await?;
        done(format!("The {} on {} is lifted.", penalty.name(), subjects.join(" and ")))
    }

    /// It returns once they are stored, or set aside to be.
    async fn enact(&self, sanctions: Vec<Sanction>) -> Result<()> {
        sanctions.into_iter().for_each(|sanction| self.store.impose(sanction));
        self.enforce().await?;
        self.store.sync_briefly().await;
        Ok(())
    }
}
