//! All players' commands for one tick, as a recording holds them: each as what differs from its
//! player's last.

use std::collections::BTreeMap;

use super::Malformed;
use super::bits::{BitReader, BitSink, BitWriter};
use super::commands::{MAX_COMMANDS, read_changes, write_changes};
use crate::command::Command;
use crate::ids::ActorId;
use crate::time::Tick;

/// The players, each with their last command. Writer and reader must have the same.
#[derive(Default)]
pub struct Roll(BTreeMap<ActorId, Command>);

impl Roll {
    pub fn add(&mut self, player: ActorId) {
        self.0.insert(player, Command::default());
    }

    pub fn remove(&mut self, player: ActorId) {
        self.0.remove(&player);
    }

    /// Only the order of each player's own commands is kept, since no other matters.
    pub fn encode(&mut self, mut commands: Vec<(ActorId, Command)>, now: Tick) -> Vec<u8> {
        commands.sort_by_key(|(player, _)| *player);
        let (mut writer, mut rest) = (BitWriter::default(), &commands[..]);
        for (player, last) in &mut self.0 {
            let theirs = rest.split_off(..rest.partition_point(|it| it.0 <= *player));
            let theirs = theirs.unwrap_or_default();
            // One is the usual count, and 0 takes a single bit.
            writer.unsigned(theirs.len() as u32 ^ 1, 0);
            for (_, command) in theirs {
                write_changes(&mut writer, command, &std::mem::replace(last, *command), now);
            }
        }
        writer.finish()
    }

    pub fn decode(
        &mut self,
        bytes: &[u8],
        now: Tick,
    ) -> Result<Vec<(ActorId, Command)>, Malformed> {
        let (mut reader, mut commands) = (BitReader::new(bytes), Vec::new());
        for (player, last) in &mut self.0 {
            let count = Some(reader.unsigned(0)? as usize ^ 1).filter(|it| *it <= MAX_COMMANDS);
            for _ in 0..count.ok_or(Malformed)? {
                read_changes(&mut reader, last, now)?;
                commands.push((*player, *last));
            }
        }
        if reader.is_finished() { Ok(commands) } else { Err(Malformed) }
    }
}
