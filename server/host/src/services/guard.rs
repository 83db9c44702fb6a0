//! Decides who may come in, and as whom.

use std::net::IpAddr;
use std::sync::MutexGuard;
use std::time::Duration;

use ravelin_shared::content::Hash;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::{Passes, Refusal};

use super::Office;
use crate::allowance::{ByAddress, Rate};
use crate::game::Applicant;
use crate::settings::Password;
use crate::store::{Date, Penalty, Visit, choices};

const GUESSES: Rate = Rate { burst: 5, period: Duration::from_secs(12) };
const JOIN_PERIOD: Duration = Duration::from_secs(2);
/// A change of level has everyone at an address ask twice: for the level, and for a seat.
const JOINS_FOR_EACH_SEAT: u32 = 3;

#[derive(Default)]
pub struct Limits {
    joins: ByAddress,
    /// Apart, so that players who mistype cannot lock out an admin at the same address.
    guesses: [ByAddress; 2],
}

#[derive(Clone, Copy)]
pub enum Lock {
    Game,
    Rcon,
}

impl Office {
    fn limits(&self) -> MutexGuard<'_, Limits> {
        self.limits.lock().expect("nothing panics while it is held")
    }

    /// `None` if the address has guessed wrong too often to be told.
    pub(super) fn try_password(
        &self,
        lock: Lock,
        from: IpAddr,
        guess: &str,
        right: Option<Password>,
    ) -> Option<bool> {
        let (now, mut limits) = (self.start.elapsed(), self.limits());
        let guesses = &mut limits.guesses[lock as usize];
        guesses.has(from, GUESSES, now).then_some(())?;
        let is_right = right == Some(Password::new(guess));
        if !is_right {
            guesses.spend(from, GUESSES, now);
            let rest = if guesses.has(from, GUESSES, now) { "" } else { ", which must now wait" };
            tracing::warn!("A wrong password has come from {from}{rest}");
        }
        Some(is_right)
    }

    /// Says whether it is the bot of a load test.
    pub(super) fn check_passes(
        &self,
        player: PlayerId,
        from: IpAddr,
        passes: &Passes,
    ) -> Result<bool, Refusal> {
        let (policy, is_load_test) = (self.policy(), !passes.load_test_key.is_empty());
        let check = |guess, right, wrong| match self.try_password(Lock::Game, from, guess, right) {
            Some(true) => Ok(()),
            Some(false) => Err(wrong),
            None => Err(Refusal::TooManyGuesses),
        };
        if is_load_test {
            check(&passes.load_test_key, policy.load_test_key, Refusal::WrongLoadTestKey)?;
        } else {
            let joins = Rate {
                burst: JOINS_FOR_EACH_SEAT * policy.terms.max_per_address + 5,
                period: JOIN_PERIOD,
            };
            if !from.is_loopback() && !self.limits().joins.spend(from, joins, self.start.elapsed())
            {
                return Err(Refusal::TooManyJoins);
            }
            match policy.password {
                Some(_) if passes.password.is_empty() => return Err(Refusal::NeedsPassword),
                Some(_) => check(&passes.password, policy.password, Refusal::WrongPassword)?,
                None => {}
            }
            if !policy.allows(player) {
                return Err(Refusal::NotAllowed(player));
            }
        }
        let now = Date::now();
        let ban =
            self.store.sanctions(|it| Some(it.on(Penalty::Ban, (player, from), now)?.as_ban(now)));
        ban.map_or(Ok(is_load_test), |ban| Err(Refusal::Banned(ban)))
    }

    /// Gives a player their name and their experience.
    pub(super) async fn introduce(
        &self,
        (id, address): (PlayerId, IpAddr),
        wanted: &str,
        level: Hash,
        is_load_test: bool,
    ) -> Applicant {
        let [plain, marked, _] = choices(wanted, id);
        let is_muted =
            self.store.sanctions(|it| it.on(Penalty::Mute, (id, address), Date::now()).is_some());
        let guest = Applicant { address, is_muted, ..Applicant::guest(id, marked, level) };
        if is_load_test {
            return guest;
        }
        let profile = self.store.enrol(id, wanted).await.ok().filter(|it| !it.name.is_empty());
        let visit = Some(Visit::begin(id));
        let Some(profile) = profile else {
            let text = "The server cannot reach its records just now, so you play without your name and earlier experience. What you earn will be kept.";
            return Applicant { visit, greeting: Some(text.into()), ..guest };
        };
        Applicant {
            greeting: (profile.name != plain).then(|| {
                format!("Somebody else has that name here, so you play as {}.", profile.name)
            }),
            name: profile.name,
            experience: profile.figures.experience.try_into().unwrap_or(u32::MAX),
            visit,
            ..guest
        }
    }
}
