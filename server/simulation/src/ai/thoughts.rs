//! Why an AI does what it does, for a designer to read.

use ravelin_shared::content::brain::{Flag, NodeKind, Spot};
use ravelin_shared::content::{Brain, Content};
use ravelin_shared::ids::{ActorId, QueryId};
use ravelin_shared::time::Ticks;

use super::{Agent, Mark, Mode, Scored};
use crate::Simulation;
use crate::actors::{Actors, Figure};

#[derive(Clone, Debug)]
pub struct Thoughts {
    /// Its state if it has a table of them, else its attack's phase if that has any, else its task.
    pub state: String,
    /// From the root to the action that runs.
    pub branch: Vec<String>,
    pub marks: Vec<(Spot, Mark)>,
    /// Those that are set.
    pub flags: Vec<Flag>,
    /// As a share of its hit points.
    pub health: f32,
    /// Since it last sensed an enemy.
    pub quiet: Option<Ticks>,
    /// The last one, with its candidates from best to worst.
    pub query: Option<(QueryId, Vec<Scored>)>,
}

impl Simulation {
    /// `None` unless a brain runs the actor.
    pub fn thoughts(&self, id: ActorId) -> Option<Thoughts> {
        let entity = self.world.get_entity(self.world.resource::<Actors>().entity(id)?).ok()?;
        let (agent, content) = (entity.get::<Agent>()?, &*self.arena.content);
        let brain = &content[content[entity.get::<Figure>()?.kind].ai.as_ref()?.brain()?];
        let board = &agent.board;
        Some(Thoughts {
            state: state(agent, brain, content).to_owned(),
            branch: branch(agent, brain),
            marks: Spot::ALL.into_iter().filter_map(|it| Some((it, board.get(it)?))).collect(),
            flags: Flag::ALL.into_iter().filter(|flag| board.is(*flag)).collect(),
            health: board.health(),
            quiet: board.quiet(),
            query: agent.inquiry.last.map(|query| (query, agent.inquiry.scores.clone())),
        })
    }
}

fn state<'a>(agent: &Agent, brain: &'a Brain, content: &'a Content) -> &'a str {
    let node = agent.cursor.node();
    // Before its first thought, a table is about to enter its first state.
    let first =
        brain.children(node).next().filter(|_| matches!(brain[node].kind, NodeKind::States));
    let nodes = || first.into_iter().chain(brain.lineage(node)).map(|node| &brain[node]);
    let state = nodes().find(|node| matches!(node.kind, NodeKind::State(_)));
    let phase = brain.has_phases.then(|| Mode::Phase(agent.habits.phase).name(content));
    let tasks = || nodes().filter(|node| matches!(node.kind, NodeKind::When(..)));
    let task = || tasks().find_map(|node| node.name.as_deref());
    state.and_then(|node| node.name.as_deref()).or(phase).or_else(task).unwrap_or("idle")
}

fn branch(agent: &Agent, brain: &Brain) -> Vec<String> {
    let labels = brain.lineage(agent.cursor.node()).flat_map(|node| {
        let label = match &brain[node].kind {
            NodeKind::Do(action) => Some(format!("{action:?}")),
            _ if brain[node].name.is_some() => None,
            NodeKind::When(it, _) => {
                Some(format!("When({:?})", brain.conditions[usize::from(it.0)].0))
            }
            NodeKind::For(time, _) => Some(format!("For({})", time.seconds())),
            NodeKind::Cooldown(time, _) => Some(format!("Cooldown({})", time.seconds())),
            kind => Some(format!("{kind:?}")),
        };
        label.into_iter().chain(brain[node].name.clone())
    });
    let mut labels: Vec<String> = labels.collect();
    labels.reverse();
    labels
}
