//! Lets through only the datagrams that the netcode standard allows in each direction.
//!
//! lightyear 0.30 panics on a sequence number longer than eight bytes, on a kind of packet that
//! belongs in the other direction, and on a sequence number near the largest.

use std::ops::Range;

const DENIED: u8 = 1;
const CHALLENGE: u8 = 2;
const RESPONSE: u8 = 3;
const KEEP_ALIVE: u8 = 4;
const PAYLOAD: u8 = 5;
const DISCONNECT: u8 = 6;

const MAC_BYTES: usize = 16;
const REQUEST_BYTES: usize = 1078;
/// A prefix, a sequence number, the largest payload and its MAC.
const MAX_BYTES: usize = 1 + 8 + 1200 + MAC_BYTES;
/// Where a connect token holds the MAC of its private part, with which a request ends.
const TOKEN_MAC: Range<usize> = 1069..1085;

/// Tells one connect token from every other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seal([u8; MAC_BYTES]);

impl Seal {
    pub fn of_token(token: &[u8; 2048]) -> Seal {
        Seal(token[TOKEN_MAC].try_into().expect("the range is as long as a MAC"))
    }

    /// `None` unless the datagram is a connection request.
    pub fn of_request(datagram: &[u8]) -> Option<Seal> {
        let is_request = datagram.len() == REQUEST_BYTES && datagram[0] == 0;
        datagram.last_chunk().filter(|_| is_request).copied().map(Seal)
    }
}

/// Whether a client that has sent its request may send this.
pub fn suits_server(datagram: &[u8]) -> bool {
    is_one_of([RESPONSE, KEEP_ALIVE, PAYLOAD, DISCONNECT], datagram)
}

pub fn suits_client(datagram: &[u8]) -> bool {
    is_one_of([DENIED, CHALLENGE, KEEP_ALIVE, PAYLOAD, DISCONNECT], datagram)
}

fn is_one_of<const N: usize>(kinds: [u8; N], datagram: &[u8]) -> bool {
    let Some(prefix) = datagram.first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    kinds.contains(&(prefix & 0x0f))
        && (1..=8).contains(&sequence_bytes)
        && (1 + sequence_bytes + MAC_BYTES..=MAX_BYTES).contains(&datagram.len())
        && (sequence_bytes < 8 || datagram[8] < 0x80)
}
