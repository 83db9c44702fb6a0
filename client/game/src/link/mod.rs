//! The match: how it begins and ends, and the exchange with its server once a frame.
//!
//! The app starts with no match, and may play many, on other levels and with other content.
//! [`Stage`] and [`Seen`] exist only during one.
//!
//! | To | Write |
//! | --- | --- |
//! | Spawn something for a match | `add_systems(Begin, ..)`, or `OnEnter(Phase::Shaders)` if it needs models |
//! | Keep a resource for a match | `init_match_resource::<R>()`. Its `FromWorld` may read [`Stage`] |
//! | Drop one that a system inserts | `clear_after_match::<R>()` |
//! | Run each frame of a match | `.in_set(Step::..)` in `Update`, and `.run_if(in_match)` anywhere else |
//! | Outlive a match | The [`Lasting`] component |
//!
//! When a match ends, every tree of entities whose root has a `Transform` or a `Node` goes,
//! unless that root is [`Lasting`]. A `Local` stays, so keep nothing about one match in it.
//!
//! A match needs no server: after [`begin`], [`Seen`] stays as it was given until a system writes to
//! it. Until `Phase::Playing` it may be such a stand-in, with the player nowhere in particular.

mod clock;
mod joining;
mod keeper;
mod lifecycle;
mod remote;
mod solo;

use std::sync::Arc;

use bevy::prelude::*;
pub use joining::{Joining, Venue};
use keeper::Keeper;
pub use keeper::{Ended, Intent};
pub use lifecycle::{Begin, Lasting, MatchApp, begin, end, in_match};
use ravelin_client::{Counts, Player, Pulse, Session, Sighting};
use ravelin_shared::content::{Character, Content, MatchPlan, Objective};
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Deed;
use ravelin_shared::level::Level;
use ravelin_shared::movement::Motion;
use ravelin_shared::protocol::post::{Notice, Petition};
use ravelin_shared::protocol::snapshot::Own;
use ravelin_shared::standing::Standing;
use ravelin_shared::time::Moment;
pub use remote::Remote;
pub use solo::Solo;

use crate::failure::stop_on_error;
use crate::loading::Phase;

pub(super) fn plugin(app: &mut App) {
    let steps = (Step::Control, Step::Exchange, Step::Place, Step::Show);
    app.add_plugins((lifecycle::plugin, joining::plugin))
        .init_match_resource::<Wanted>()
        .init_match_resource::<Outbox>()
        .init_match_resource::<Paused>()
        .clear_after_match::<Reception>()
        .configure_sets(Update, steps.chain().run_if(in_match))
        .add_systems(Update, exchange.pipe(stop_on_error).in_set(Step::Exchange));
}

/// The parts of a frame, in order. They run only during a match.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Control,
    Exchange,
    /// The camera and the actors go where they now are.
    Place,
    Show,
}

/// What stays the same for the whole match.
#[derive(Resource, Clone)]
pub struct Stage {
    pub content: Arc<Content>,
    pub level: Arc<Level>,
}

impl Stage {
    pub fn player(&self) -> &Character {
        &self.content[self.content.player]
    }

    /// `None` on a level that hosts no match.
    pub fn match_plan(&self) -> Option<&MatchPlan> {
        self.content.match_of(&self.level.plan)
    }

    pub fn objective(&self, standing: &Standing) -> &Objective {
        let plan = self.match_plan().expect("a session checks each standing against the level");
        &plan.objectives[usize::from(standing.objective)]
    }
}

/// The world as this frame draws it.
#[derive(Resource)]
pub struct Seen {
    pub player: Player,
    pub moment: Moment,
    pub actors: Vec<Sighting>,
    /// The player as of the frame before.
    pub before: Own,
    /// What the player has set off since then.
    pub deeds: Vec<Deed>,
    /// What the server has posted since then.
    pub notices: Vec<Notice>,
}

#[derive(Resource, Default)]
pub struct Wanted(pub Intent);

/// What goes to the server with the next exchange.
#[derive(Resource, Default)]
pub struct Outbox(pub Vec<Petition>);

/// Stops the world in solo play. On a server it goes on.
#[derive(Resource, Default, PartialEq)]
pub struct Paused(pub bool);

/// How the connection does. A match with no server has none.
#[derive(Resource, Clone, Copy, Default)]
pub struct Reception {
    pub pulse: Pulse,
    pub counts: Counts,
}

/// Dropping it leaves the match. A session may run the task pool's jobs while it is locked. Keeping
/// this on the main thread means that it is never handed the job that waits for that lock.
pub struct Connection {
    keeper: Keeper,
    /// In solo play.
    pub host: Option<solo::Host>,
}

fn hang_up(world: &mut World) {
    world.remove_non_send::<Connection>();
}

fn exchange(
    (connection, phase): (Option<NonSendMut<Connection>>, Res<State<Phase>>),
    (wanted, paused, mut outbox): (Res<Wanted>, Res<Paused>, ResMut<Outbox>),
    (mut seen, reception): (ResMut<Seen>, Option<ResMut<Reception>>),
) -> anyhow::Result<()> {
    let (Some(mut connection), Some(mut reception)) = (connection, reception) else {
        return Ok(());
    };
    let is_frozen = (paused.0 || *phase.get() != Phase::Playing) && connection.host.is_some();
    connection.keeper.clock().set_running(!is_frozen);
    *seen = connection.keeper.frame(wanted.0, |session| {
        *reception = Reception { pulse: session.pulse(), counts: session.counts() };
        let mut next = Seen::of(session, Some(&seen));
        for petition in outbox.0.drain(..) {
            if !session.send(&petition) && petition != Petition::Scores {
                let text = "That was not sent: the server has fallen behind.".into();
                next.notices.push(Notice::Chat { name: None, text });
            }
        }
        next
    })?;
    if is_frozen {
        // Or they would walk on the spot.
        seen.actors.iter_mut().for_each(|actor| actor.velocity = glam::Vec3::ZERO);
        seen.player.motion.velocity = glam::Vec3::ZERO;
    }
    Ok(())
}

impl Seen {
    /// A fresh player, alone, for a match that has no server yet.
    pub fn stand_in(stage: &Stage, position: glam::Vec3) -> Seen {
        let (kind, motion) = (stage.player(), Motion::at(position));
        let kit = kind.kit.unwrap_or_default();
        let own = Own { motion, kit, health: kind.hit_points, armor: kind.armor, ..default() };
        let player = Player { own, motion, kit, cooldowns: default(), position };
        let (moment, actors, deeds, notices) = default();
        Seen { player, moment, actors, before: own, deeds, notices }
    }

    /// What the player has picked up since the frame before.
    pub fn picked_up(&self) -> Option<ItemId> {
        self.player.own.picked_up.filter(|it| self.before.picked_up != Some(*it)).map(|it| it.0)
    }

    /// Whether the match has been decided, and its results show.
    pub fn is_over(&self) -> bool {
        self.player.own.standing.is_some_and(|standing| standing.outcome.is_some())
    }

    pub fn of(session: &mut Session, last: Option<&Seen>) -> Seen {
        let player = session.player().expect("a keeper waits for the first snapshot");
        Seen {
            player,
            moment: session.moment(),
            actors: session.actors().collect(),
            before: last.map_or(player.own, |last| last.player.own),
            deeds: session.take_deeds().collect(),
            notices: session.take_notices().collect(),
        }
    }
}
