//! The chores that come round: saving, and holding players to bans, mutes and the idle limit.

use std::sync::Arc;
use std::time::Duration;

use ravelin_shared::protocol::farewell::{Farewell, Reason};
use tokio::time::sleep;

use super::Office;
use crate::store::{Date, Penalty};
use crate::ticker::Stopped;

/// A crash loses at most this much, and the time that one write takes.
const SAVE_PERIOD: Duration = Duration::from_secs(2);
const ROUND_PERIOD: Duration = Duration::from_secs(1);

pub async fn keep_books(office: Arc<Office>) {
    loop {
        sleep(SAVE_PERIOD).await;
        office.collect_visits().await.ok();
        // A database that hangs must not hold up the copy that a crash would leave.
        let meanwhile = async {
            loop {
                sleep(SAVE_PERIOD / 2).await;
                office.collect_visits().await.ok();
                office.store.set_aside().await.ok();
            }
        };
        tokio::select! {
            () = office.store.sync() => {}
            () = meanwhile => {}
        }
    }
}

pub async fn keep_order(office: Arc<Office>) {
    while office.enforce().await.is_ok() {
        sleep(ROUND_PERIOD).await;
    }
}

impl Office {
    pub(super) async fn collect_visits(&self) -> Result<(), Stopped> {
        let store = self.store.clone();
        self.errands.ask(move |host| store.keep(host.game.take_visits())).await
    }

    pub(super) async fn enforce(&self) -> Result<(), Stopped> {
        let players = self.errands.ask(|host| host.game.players()).await?;
        let (policy, now, mut verdicts) = (self.policy(), Date::now(), Vec::new());
        for player in players {
            let (ban, is_muted) = self.store.sanctions(|sanctions| {
                let find = |penalty| sanctions.on(penalty, (player.id, player.address), now);
                (find(Penalty::Ban).map(|it| it.as_ban(now)), find(Penalty::Mute).is_some())
            });
            let is_idle = policy
                .idle_kick
                .is_some_and(|most| player.idle_seconds as f64 >= most.as_secs_f64());
            let farewell = match ban {
                Some(ban) => Some(Farewell::Banned(ban)),
                None if player.is_load_test => None,
                None if !policy.allows(player.id) => {
                    Some(Farewell::Kicked(Reason("you are no longer on its list".into())))
                }
                None => is_idle.then_some(Farewell::Idle),
            };
            if farewell.is_some() || is_muted != player.is_muted {
                verdicts.push((player.id, farewell, is_muted));
            }
        }
        if verdicts.is_empty() {
            return Ok(());
        }
        self.errands
            .ask(|host| {
                for (player, farewell, is_muted) in verdicts {
                    match farewell {
                        Some(why) => host.game.dismiss(player, &why),
                        None => host.game.set_muted(player, is_muted),
                    }
                }
            })
            .await
    }
}
