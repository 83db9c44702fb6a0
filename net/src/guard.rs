//! Lets through only the datagrams that the netcode standard allows in each direction.
//!
//! lightyear 0.30 panics on a sequence number longer than eight bytes, on a kind of packet that
//! belongs in the other direction, and on a sequence number near the largest.

use std::ops::Range;

use chacha20poly1305::{AeadInPlace, ChaCha20Poly1305, KeyInit};
use lightyear::netcode::{Key, NETCODE_VERSION};

use crate::stack::PROTOCOL_ID;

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

/// Where one that names a single IPv4 address holds the key to what its client sends.
const TOKEN_KEY: Range<usize> = 1100..1132;

/// Tells one connect token from every other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seal([u8; MAC_BYTES]);

/// A piece of the seal. A client ends every datagram but its request with it, so that the server
/// knows whose that claims to be, whichever port it comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tag([u8; 4]);

impl Seal {
    pub fn of_token(token: &[u8; 2048]) -> Seal {
        Seal(token[TOKEN_MAC].try_into().expect("the range is as long as a MAC"))
    }

    /// `None` unless the datagram is a connection request.
    fn of_request(datagram: &[u8]) -> Option<Seal> {
        let is_request = datagram.len() == REQUEST_BYTES && datagram[0] == 0;
        datagram.last_chunk().filter(|_| is_request).copied().map(Seal)
    }

    pub fn tag(self) -> Tag {
        Tag(*self.0.first_chunk().expect("a tag is the shorter"))
    }
}

impl Tag {
    /// Makes a client's datagram of a netcode packet.
    pub fn put_on(self, packet: &[u8]) -> Vec<u8> {
        [packet, if Seal::of_request(packet).is_some() { &[] } else { &self.0 }].concat()
    }
}

/// A datagram that a client may send. Nothing in it is proven yet.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    Request(Seal),
    /// The netcode packet, without the tag.
    Tagged(&'a [u8]),
}

impl Claim<'_> {
    pub fn of(datagram: &[u8]) -> Option<(Tag, Claim<'_>)> {
        if let Some(seal) = Seal::of_request(datagram) {
            return Some((seal.tag(), Claim::Request(seal)));
        }
        let (packet, tag) = datagram.split_last_chunk()?;
        is_one_of([RESPONSE, KEEP_ALIVE, PAYLOAD, DISCONNECT], packet)
            .then_some((Tag(*tag), Claim::Tagged(packet)))
    }
}

/// What shows that a datagram comes from the holder of a token.
pub struct Signature {
    pub seal: Seal,
    key: Key,
}

impl Signature {
    pub fn of_token(token: &[u8; 2048]) -> Signature {
        let key = token[TOKEN_KEY].try_into().expect("the range is as long as a key");
        Signature { seal: Seal::of_token(token), key }
    }

    /// The packet's sequence number, if it is genuine. netcode checks that too, but does not say
    /// which packets passed.
    pub fn verify(&self, packet: &[u8]) -> Option<u64> {
        let (prefix, rest) = packet.split_first()?;
        let (digits, sealed) = rest.split_at_checked(usize::from(prefix >> 4))?;
        let sequence = digits.iter().rev().fold(0, |sum, digit| sum << 8 | u64::from(*digit));
        let nonce: [u8; 12] = *u128::from(sequence).to_be_bytes().last_chunk()?;
        let context = [&NETCODE_VERSION[..], &PROTOCOL_ID.to_be_bytes(), &[*prefix]].concat();
        let cipher = ChaCha20Poly1305::new(&self.key.into());
        cipher.decrypt_in_place(&nonce.into(), &context, &mut sealed.to_vec()).ok()?;
        Some(sequence)
    }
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
