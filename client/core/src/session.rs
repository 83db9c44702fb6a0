//! One player's connection. Each frame: [`Session::receive`], look, then [`Session::play`].

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use ravelin_net::wire::Wire;
use ravelin_net::{BadToken, Client, State, Traffic};
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::Content;
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Deed;
use ravelin_shared::level::{Level, Solids};
use ravelin_shared::protocol::commands::{Commands, MAX_COMMANDS};
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::post::{Mailbox, Notice, Petition};
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::{Header, Unread};
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::protocol::{Channel, MAX_MESSAGE_BYTES, Malformed, decode};
use ravelin_shared::time::{Moment, TICK};

use crate::Seat;
use crate::clock::DrawClock;
use crate::prediction::{CORRECTION_DISTANCE, Player, Prediction};
use crate::pulse::{Monitor, Pulse};
use crate::scene::{NearNews, Scene, Sighting};

/// Commands go out in pairs, which halves the packets that a server has to read.
const COMMANDS_PER_MESSAGE: u32 = 2;
const MAX_NOTICES: usize = 256;

/// The controls as they are now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// Rightwards and forwards, each from -1 to 1.
    pub movement: Vec2,
    pub yaw: Yaw,
    pub pitch: Pitch,
    pub buttons: Buttons,
    /// It is selected once, when this changes.
    pub select: Option<ItemId>,
}

/// Why a session is over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Lost {
    #[error(
        "the server answers on TCP but not on UDP. Ask its host to open or forward the port for both"
    )]
    Unanswered,
    #[error("the server has stopped answering. Check your connection, then join again")]
    TimedOut,
    #[error(transparent)]
    Dismissed(Farewell),
    #[error(
        "the server sent something unreadable. Install the same release of Ravelin as its host"
    )]
    Garbled,
}

/// Since the session began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub snapshots: u64,
    /// Times that the server's word moved the player by over [`CORRECTION_DISTANCE`].
    pub corrections: u64,
    /// How far those have moved it in all.
    pub corrected_metres: f64,
    /// Times that a snapshot gave an actor's state.
    pub updates: u64,
    /// Those of them that only said, in one bit, that its track still holds.
    pub confirmations: u64,
    pub near_news: NearNews,
    pub traffic: Traffic,
}

pub struct Session {
    link: Client,
    content: Arc<Content>,
    level: Arc<Level>,
    now: Option<Duration>,
    counts: Counts,
    monitor: Monitor,
    deeds: VecDeque<Deed>,
    mailbox: Mailbox,
    notices: VecDeque<Notice>,
    /// From the first snapshot on.
    game: Option<Game>,
}

struct Game {
    receipt: Receipt,
    clock: DrawClock,
    scene: Scene,
    prediction: Prediction,
    /// Time that no command covers yet.
    owed: Duration,
    /// Buttons seen since the last command, so that a tap between two ticks counts.
    taps: Buttons,
    /// The selection in the last input, and one that no command has carried yet.
    select: (Option<ItemId>, Option<ItemId>),
    unsent: u32,
}

impl Session {
    pub fn new(seat: Seat, wire: Box<dyn Wire>) -> Result<Session, BadToken> {
        let Seat { address, token, content, level } = seat;
        let link = Client::new(wire, address, &token)?;
        Ok(Session {
            link,
            content,
            level,
            now: None,
            counts: Counts::default(),
            monitor: Monitor::default(),
            deeds: VecDeque::new(),
            mailbox: Mailbox::default(),
            notices: VecDeque::new(),
            game: None,
        })
    }

    /// Reads what has arrived, and moves the world on to `now`, which counts from any fixed start.
    pub fn receive(&mut self, now: Duration) -> Result<(), Lost> {
        let passed = now.saturating_sub(self.now.replace(now).unwrap_or(now));
        if let Some(game) = &mut self.game {
            game.clock.advance(passed.div_duration_f64(TICK));
            game.prediction.fade(passed.div_duration_f32(TICK));
            game.owed = (game.owed + passed).min(TICK * MAX_COMMANDS as u32);
        }

        let (mut snapshots, known) = (Vec::new(), self.counts.snapshots);
        self.link.receive(now, |snapshot| snapshots.push(snapshot));
        for snapshot in snapshots {
            if let Some(farewell) = self.read(&snapshot).map_err(|Malformed| Lost::Garbled)? {
                return Err(Lost::Dismissed(farewell));
            }
        }
        if let Some(game) = &mut self.game {
            if self.counts.snapshots > known {
                game.clock.hear(game.receipt.newest);
            }
            game.scene
                .advance_to(game.clock.moment(), &self.content)
                .map_err(|Malformed| Lost::Garbled)?;
        }
        match self.link.state() {
            State::Connecting | State::Connected => Ok(()),
            State::Unanswered => Err(Lost::Unanswered),
            State::TimedOut => Err(Lost::TimedOut),
            State::Closed => Err(Lost::Dismissed(Farewell::Shutdown)),
        }
    }

    fn read(&mut self, message: &[u8]) -> Result<Option<Farewell>, Malformed> {
        match Channel::split(message)? {
            (Channel::Play, snapshot) => self.accept(snapshot)?,
            (Channel::Farewell, why) => return Ok(Some(decode::<_, MAX_MESSAGE_BYTES>(why)?.0)),
            (Channel::Post, letters) => self.notices.extend(self.mailbox.open::<Notice>(letters)?),
        }
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
        Ok(None)
    }

    /// Sends it until it arrives. False if too much is waiting already, or it is too long.
    pub fn send(&mut self, petition: &Petition) -> bool {
        self.mailbox.post(petition)
    }

    /// The latest that have arrived, in order.
    pub fn take_notices(&mut self) -> impl Iterator<Item = Notice> {
        self.notices.drain(..)
    }

    fn accept(&mut self, snapshot: &[u8]) -> Result<(), Malformed> {
        let (header, updates) = Unread::open(snapshot)?;
        if !header.own.suits(&self.content, &self.level) {
            return Err(Malformed);
        }
        let is_late =
            self.game.as_ref().is_some_and(|it| it.receipt.newest.has_reached(header.tick));
        let game = self.game.get_or_insert_with(|| Game::new(&header, self.content.rules.gravity));
        if game.scene.push(updates) {
            game.receipt = game.receipt.and(header.tick);
        }
        if is_late {
            return Ok(());
        }

        let moved = game.prediction.reconcile(&header, &self.content, &self.level);
        if moved > CORRECTION_DISTANCE {
            self.counts.corrections += 1;
            self.counts.corrected_metres += f64::from(moved);
        }
        self.counts.snapshots += 1;
        self.monitor.note_snapshot(header.tick, header.last_command, self.now.unwrap_or_default());
        Ok(())
    }

    /// Makes a command for each tick that has passed, predicts it and sends it.
    pub fn play(&mut self, input: &Input) {
        if let Some(game) = &mut self.game {
            game.taps |= input.buttons;
            if std::mem::replace(&mut game.select.0, input.select) != input.select {
                game.select.1 = input.select.or(game.select.1);
            }
            while let Some(rest) = game.owed.checked_sub(TICK) {
                (game.owed, game.unsent) = (rest, game.unsent + 1);
                let command = game.command_from(input);
                self.deeds.extend(game.prediction.run(command, &self.content, &self.level));
                self.deeds.drain(..self.deeds.len().saturating_sub(MAX_COMMANDS));
            }
            if game.unsent >= COMMANDS_PER_MESSAGE {
                game.unsent = 0;
                let (first, commands) = game.prediction.unacknowledged();
                let newest = first.plus(commands.len().saturating_sub(1));
                self.monitor.note_sent(newest, self.now.unwrap_or_default());
                self.link.send(Commands { receipt: game.receipt, first, commands }.encode());
            }
        }
        self.mailbox
            .collect(self.now.unwrap_or_default())
            .into_iter()
            .for_each(|it| self.link.send(it));
        self.link.flush();
    }

    /// The latest of what the player has set off, as predicted. Each comes once, however often its
    /// command is replayed.
    pub fn take_deeds(&mut self) -> impl Iterator<Item = Deed> {
        self.deeds.drain(..)
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The level, with its doors as they last were.
    pub fn solids(&self) -> Solids<'_> {
        self.level.solids(self.player().map(|player| player.own.open_doors).unwrap_or_default())
    }

    /// `None` until the first snapshot.
    pub fn player(&self) -> Option<Player> {
        let game = self.game.as_ref()?;
        Some(game.prediction.player(game.owed.div_duration_f32(TICK)))
    }

    /// When the world is as [`Session::actors`] shows it.
    pub fn moment(&self) -> Moment {
        self.game.as_ref().map(|game| game.scene.moment()).unwrap_or_default()
    }

    /// Everything in view, apart from the player.
    pub fn actors(&self) -> impl Iterator<Item = Sighting> {
        self.actors_at(self.moment())
    }

    /// The same for another moment within the tick that is being drawn.
    pub fn actors_at(&self, moment: Moment) -> impl Iterator<Item = Sighting> {
        self.game.iter().flat_map(move |game| game.scene.all_at(moment))
    }

    /// An actor keeps its slot while it is in view. Another may have it afterwards.
    pub fn actor_in(&self, slot: Slot) -> Option<Sighting> {
        self.game.as_ref()?.scene.get(slot)
    }

    pub fn pulse(&self) -> Pulse {
        self.monitor.pulse(self.now.unwrap_or_default())
    }

    pub fn counts(&self) -> Counts {
        let scene = self.game.as_ref().map(|game| (game.scene.updates, game.scene.near_news));
        let ((updates, near_news), traffic) = (scene.unwrap_or_default(), self.link.traffic());
        let (updates, confirmations) = (updates.all, updates.confirmations);
        Counts { updates, confirmations, near_news, traffic, ..self.counts }
    }
}

impl Game {
    fn new(header: &Header, gravity: f32) -> Game {
        Game {
            receipt: Receipt::of_only(header.tick),
            clock: DrawClock::new(header.tick),
            scene: Scene::new(header.tick, gravity),
            prediction: Prediction::new(header),
            owed: Duration::ZERO,
            taps: Buttons::NONE,
            select: (None, None),
            unsent: 0,
        }
    }

    fn command_from(&mut self, input: &Input) -> Command {
        let buttons = input.buttons | std::mem::take(&mut self.taps);
        let view = buttons.has(Buttons::FIRE).then(|| self.scene.moment());
        let mut command = Command {
            yaw: input.yaw,
            pitch: input.pitch,
            buttons,
            select: self.select.1.take(),
            view,
            ..Command::default()
        };
        command.set_movement(input.movement);
        command
    }
}
