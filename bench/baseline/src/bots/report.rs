//! The figures of one run, as written to the JSON file.

use std::time::Duration;

use serde::Serialize;

use super::bot::Bot;
use super::tally::Tally;
use crate::protocol::{SEND_INTERVAL, TICK};

/// A run below this share of the intended frame or update rate did not carry the full load.
const MIN_SHARE_OF_RATE: f64 = 0.95;

/// Means are per bot, over the time played. They are zero if play never began.
#[derive(Serialize)]
pub(super) struct Report {
    pub joined: usize,
    pub dropped: usize,
    visible_actors_mean: f64,
    /// UDP payloads with their IP and UDP headers.
    down_bytes_per_second_mean: f64,
    /// 60 while the bots keep up.
    frames_per_second_mean: f64,
    /// 20 while the server keeps up. Below that, its CPU time and bytes understate the load.
    updates_per_second_mean: f64,
    /// How often prediction was wrong, as when an input reaches the server late.
    rollbacks_per_second_mean: f64,
    /// The bots or the server ran late, so the figures do not count. The rates above say which.
    saturated: bool,
}

impl Report {
    pub(super) fn new(bots: &[Bot], played: Duration) -> Self {
        let total = |count: fn(&Tally) -> usize| {
            bots.iter().map(|bot| count(bot.tally())).sum::<usize>() as f64
        };
        let bot_seconds = bots.len() as f64 * played.as_secs_f64();
        let frames = total(|tally| tally.frames);
        let updates = total(|tally| tally.updates);
        let fell_behind = |count: f64, interval: Duration| {
            count * interval.as_secs_f64() < MIN_SHARE_OF_RATE * bot_seconds
        };
        Self {
            joined: bots.iter().filter(|bot| bot.has_joined()).count(),
            dropped: bots.iter().filter(|bot| bot.was_dropped()).count(),
            visible_actors_mean: mean(total(|tally| tally.visible_actors), frames),
            down_bytes_per_second_mean: mean(total(|tally| tally.bytes), bot_seconds),
            frames_per_second_mean: mean(frames, bot_seconds),
            updates_per_second_mean: mean(updates, bot_seconds),
            rollbacks_per_second_mean: mean(total(|tally| tally.rollbacks), bot_seconds),
            saturated: fell_behind(frames, TICK) || fell_behind(updates, SEND_INTERVAL),
        }
    }
}

fn mean(total: f64, over: f64) -> f64 {
    if over > 0.0 { total / over } else { 0.0 }
}
