//! Who a player is. There are no accounts: whoever shows the secret is the player.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A client derives one for each server key, so no server learns what it shows to another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Secret(pub [u8; 32]);

impl Secret {
    pub fn player(&self) -> PlayerId {
        let hash = blake3::derive_key("Ravelin player id", &self.0);
        PlayerId(u128::from_be_bytes(*hash.first_chunk().expect("a hash is 32 bytes")))
    }
}

/// Names a player in public. It proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PlayerId(pub u128);

#[derive(Debug, thiserror::Error)]
#[error("a player's id is 32 hexadecimal digits, as `players` shows it")]
pub struct BadId;

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl FromStr for PlayerId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<PlayerId, BadId> {
        let digits = Some(text.trim()).filter(|digits| digits.len() == 32).ok_or(BadId)?;
        u128::from_str_radix(digits, 16).map(PlayerId).map_err(|_| BadId)
    }
}

impl From<PlayerId> for String {
    fn from(id: PlayerId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for PlayerId {
    type Error = BadId;

    fn try_from(text: String) -> Result<PlayerId, BadId> {
        text.parse()
    }
}
