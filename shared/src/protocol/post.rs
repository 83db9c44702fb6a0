//! Rare messages that must arrive, once and in order: chat, pings and scores.
//!
//! Each side repeats its letters until the other says that it has them.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::snapshot::Score;
use super::{Channel, MAX_MESSAGE_BYTES, Malformed};

pub const MAX_CHAT_CHARS: usize = 200;
/// It leaves room for a datagram's own numbers.
pub const MAX_LETTER_BYTES: usize = MAX_MESSAGE_BYTES - 32;
const MAX_WAITING: usize = 128;
/// In one datagram, since each is work for whoever opens it.
const MAX_LETTERS: usize = 16;
const RESEND: Duration = Duration::from_millis(250);

/// From a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Petition {
    Chat(String),
    Ping(Vec3),
    Scores,
}

/// From the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// The server's own have no name.
    Chat {
        name: Option<String>,
        text: String,
    },
    Ping {
        name: String,
        at: Vec3,
    },
    /// The best, and then the asker if it is not among them.
    Scores {
        players: u32,
        rows: Vec<Row>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// From 1.
    pub rank: u32,
    pub name: String,
    pub score: Score,
    pub is_own: bool,
}

/// Whether it could steer a terminal, break a line, or turn round the text that follows it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that cannot pass for anything else, or `None` if nothing is left of it.
pub fn tidy_chat(text: &str) -> Option<String> {
    let plain = text.chars().map(|c| if is_unprintable(c) || c.is_whitespace() { ' ' } else { c });
    let line: String = plain.skip_while(|c| *c == ' ').take(MAX_CHAT_CHARS).collect();
    Some(line.trim_end().to_owned()).filter(|line| !line.is_empty())
}

#[derive(Serialize, Deserialize)]
struct Bundle {
    /// How many letters the sender has had.
    received: u64,
    /// The number of the first of these, from 0.
    first: u64,
    letters: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct Mailbox {
    waiting: VecDeque<Vec<u8>>,
    delivered: u64,
    received: u64,
    owes_receipt: bool,
    /// When the waiting letters last went out, if they all have.
    sent: Option<Duration>,
}

impl Mailbox {
    /// False if the letter is too long, or the other side has fallen too far behind.
    pub fn post(&mut self, letter: &impl Serialize) -> bool {
        let bytes = super::encode(letter);
        let fits = bytes.len() <= MAX_LETTER_BYTES && self.waiting.len() < MAX_WAITING;
        if fits {
            self.waiting.push_back(bytes);
            self.sent = None;
        }
        fits
    }

    /// The message to send now, if any.
    pub fn collect(&mut self, now: Duration) -> Option<Vec<u8>> {
        let is_due = !self.waiting.is_empty() && self.sent.is_none_or(|sent| now >= sent + RESEND);
        if !is_due && !self.owes_receipt {
            return None;
        }
        let mut room = MAX_LETTER_BYTES + 3;
        let fitting = self.waiting.iter().take(MAX_LETTERS).take_while(|letter| {
            room.checked_sub(letter.len() + 3).map(|left| room = left).is_some()
        });
        let bundle = Bundle {
            received: self.received,
            first: self.delivered,
            letters: fitting.cloned().collect(),
        };
        (self.owes_receipt, self.sent) = (false, Some(now));
        Some(super::encode(&(Channel::Post, bundle)))
    }

    /// Returns the letters that are new.
    pub fn open<T: DeserializeOwned>(&mut self, message: &[u8]) -> Result<Vec<T>, Malformed> {
        let (bundle, _) = super::decode::<Bundle, { 32 * MAX_MESSAGE_BYTES }>(message)?;
        let confirmed = bundle.received.saturating_sub(self.delivered);
        let is_in_step = confirmed <= self.waiting.len() as u64 && bundle.first <= self.received;
        if !is_in_step || bundle.letters.len() > MAX_LETTERS {
            return Err(Malformed);
        }
        self.waiting.drain(..confirmed as usize);
        self.delivered += confirmed;
        self.sent = self.sent.filter(|_| confirmed == 0);

        self.owes_receipt |= !bundle.letters.is_empty();
        let new = bundle.letters.iter().skip((self.received - bundle.first) as usize);
        let letters = new.map(|bytes| Ok(super::decode::<T, { 8 * MAX_MESSAGE_BYTES }>(bytes)?.0));
        let letters = letters.collect::<Result<Vec<T>, Malformed>>()?;
        self.received += letters.len() as u64;
        Ok(letters)
    }
}
