//! Behaviour trees, state tables and task lists. All three load as one flat tree of nodes.

mod plan;
mod query;
mod words;

pub(super) use plan::load as load_plan;
use plan::{Branch, Plan};
pub(super) use query::load as load_query;
pub use query::{Allegiance, Candidates, Measure, Query, Test};
pub use words::{Action, Condition, Flag, Keys, Named, Spot};

use super::{Catalogue, Source};
use crate::ids::QueryId;
use crate::time::Ticks;

const MAX_NODES: usize = 2000;
/// Only a brain that runs itself gets so deep.
const MAX_RUN_DEPTH: usize = 8;

/// A node, by its place in its brain. Its first child is the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeId(pub u16);

/// A condition, by its place in its brain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConditionId(pub u8);

/// What goes on beside an action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manner {
    pub fires: bool,
    pub sprints: bool,
    pub crouches: bool,
    /// A `For` is above it.
    pub is_timed: bool,
}

#[derive(Debug)]
pub enum NodeKind {
    Do(Action),
    Check(ConditionId),
    Sequence,
    Selector,
    States,
    State(Vec<(ConditionId, NodeId)>),
    /// What lets it begin, and what lets it go on.
    When(ConditionId, ConditionId),
    Invert,
    Try,
    Repeat,
    /// Each with the place of its timer.
    For(Ticks, usize),
    Cooldown(Ticks, usize),
}

#[derive(Debug)]
pub struct Node {
    pub kind: NodeKind,
    /// Of a state, a task, or another brain's tree.
    pub name: Option<String>,
    pub parent: Option<NodeId>,
    /// The first node after all that is under it.
    end: NodeId,
    pub manner: Manner,
}

#[derive(Debug, Default)]
pub struct Brain {
    pub id: String,
    nodes: Vec<Node>,
    /// Each with the keys that it watches.
    pub conditions: Vec<(Condition, Keys)>,
    pub keeps_asking: Vec<(QueryId, Ticks)>,
    /// Senses that fill no such key are not run.
    pub reads: Keys,
    pub timers: usize,
    /// It has an attack that goes through phases.
    pub has_phases: bool,
}

impl std::ops::Index<NodeId> for Brain {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[usize::from(id.0)]
    }
}

impl Brain {
    pub const ROOT: NodeId = NodeId(0);
    /// Their answers are the bits of a word.
    pub const MAX_CONDITIONS: usize = 64;

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let first = Some(NodeId(parent.0 + 1)).filter(|first| *first != self[parent].end);
        std::iter::successors(first, |child| self.next_sibling(*child))
    }

    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        Some(self[node].end).filter(|end| self[node].parent.is_some_and(|it| self[it].end != *end))
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.nodes.iter().filter_map(|node| match &node.kind {
            NodeKind::Do(action) => Some(action),
            _ => None,
        })
    }

    /// A node, and then all above it.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self[*node].parent)
    }
}

struct Builder<'a, 'b> {
    source: &'a mut Source<'b>,
    plans: &'a Catalogue<Plan>,
    queries: &'a Catalogue<Query>,
    brain: Brain,
    run_depth: usize,
}

pub(super) fn load(
    source: &mut Source,
    plans: &Catalogue<Plan>,
    queries: &Catalogue<Query>,
) -> Option<Brain> {
    let brain = Brain { id: source.id().to_owned(), ..Brain::default() };
    let plan = plans[&brain.id].as_ref()?;
    let mut builder = Builder { source, plans, queries, brain, run_depth: 0 };
    builder.add_plan(plan, None, Manner::default())?;
    Some(builder.brain)
}

impl Builder<'_, '_> {
    fn add_plan(&mut self, plan: &Plan, parent: Option<NodeId>, manner: Manner) -> Option<NodeId> {
        for (query, period) in &plan.keeps_asking {
            self.note_query(query)?;
            if !self.brain.keeps_asking.iter().any(|(known, _)| known.0 == query.place) {
                self.brain.keeps_asking.push((QueryId(query.place), *period));
            }
        }
        self.add(&plan.tree, parent, manner)
    }

    fn note_query(&mut self, query: &Named) -> Option<()> {
        self.brain.reads |= self.queries[&query.name].as_ref()?.reads();
        Some(())
    }

    fn condition(&mut self, condition: &Condition) -> Option<ConditionId> {
        let known = &mut self.brain.conditions;
        let place = known.iter().position(|(it, _)| it == condition).unwrap_or_else(|| {
            known.push((condition.clone(), condition.watches()));
            known.len() - 1
        });
        if place == Brain::MAX_CONDITIONS {
            let most = Brain::MAX_CONDITIONS;
            self.source.fault("tree", format!("a brain can have {most} different conditions."));
            return None;
        }
        self.brain.reads |= condition.watches();
        Some(ConditionId(place as u8))
    }

    fn timer(&mut self) -> usize {
        self.brain.timers += 1;
        self.brain.timers - 1
    }

    fn add_node<'c>(
        &mut self,
        (kind, name): (NodeKind, Option<&str>),
        (parent, manner): (Option<NodeId>, Manner),
        children: impl IntoIterator<Item = &'c Branch>,
    ) -> Option<NodeId> {
        let id = NodeId(self.brain.nodes.len() as u16);
        if self.brain.nodes.len() == MAX_NODES {
            self.source.fault("tree", format!("a brain can have {MAX_NODES} nodes."));
            return None;
        }
        self.brain.nodes.push(Node {
            kind,
            name: name.map(str::to_owned),
            parent,
            end: id,
            manner,
        });
        for child in children {
            self.add(child, Some(id), manner)?;
        }
        Some(self.close(id))
    }

    fn close(&mut self, id: NodeId) -> NodeId {
        self.brain.nodes[usize::from(id.0)].end = NodeId(self.brain.nodes.len() as u16);
        id
    }

    fn add(
        &mut self,
        branch: &Branch,
        parent: Option<NodeId>,
        mut manner: Manner,
    ) -> Option<NodeId> {
        use std::slice::from_ref;
        let (kind, children): (_, &[Branch]) = match branch {
            Branch::Do(action) => {
                if let Action::Find(query) = action {
                    self.note_query(query)?;
                }
                self.brain.reads |= action.reads();
                self.brain.has_phases |= matches!(action, Action::Attack { .. });
                (NodeKind::Do(action.clone()), &[])
            }
            Branch::Check(condition) => (NodeKind::Check(self.condition(condition)?), &[]),
            Branch::Sequence(parts) => (NodeKind::Sequence, parts),
            Branch::Selector(parts) => (NodeKind::Selector, parts),
            Branch::When(it, part) => {
                (NodeKind::When(self.condition(it)?, self.condition(it)?), from_ref(part))
            }
            Branch::Invert(part) => (NodeKind::Invert, from_ref(part)),
            Branch::Try(part) => (NodeKind::Try, from_ref(part)),
            Branch::Repeat(part) => (NodeKind::Repeat, from_ref(part)),
            Branch::Cooldown(time, part) => {
                (NodeKind::Cooldown(*time, self.timer()), from_ref(part))
            }
            Branch::For(time, part) => {
                manner.is_timed = true;
                (NodeKind::For(*time, self.timer()), from_ref(part))
            }
            Branch::Firing(part) => {
                return self.add(part, parent, Manner { fires: true, ..manner });
            }
            Branch::Sprinting(part) => {
                return self.add(part, parent, Manner { sprints: true, ..manner });
            }
            Branch::Crouching(part) => {
                return self.add(part, parent, Manner { crouches: true, ..manner });
            }
            Branch::Tasks(tasks) => {
                let id = self.add_node((NodeKind::Selector, None), (parent, manner), [])?;
                for task in tasks {
                    let goes_on = task
                        .until
                        .clone()
                        .map_or(task.when.clone(), |it| Condition::Not(it.into()));
                    let guard =
                        NodeKind::When(self.condition(&task.when)?, self.condition(&goes_on)?);
                    self.add_node((guard, Some(&task.name)), (Some(id), manner), [&task.does])?;
                }
                return Some(self.close(id));
            }
            Branch::States(states) => return self.add_states(states, parent, manner),
            Branch::Run(name) => return self.add_other(name, parent, manner),
        };
        self.add_node((kind, None), (parent, manner), children)
    }

    fn add_states(
        &mut self,
        states: &[plan::State],
        parent: Option<NodeId>,
        manner: Manner,
    ) -> Option<NodeId> {
        let (table, mut ids) =
            (self.add_node((NodeKind::States, None), (parent, manner), [])?, vec![]);
        for state in states {
            let head = (NodeKind::State(Vec::new()), Some(state.name.as_str()));
            ids.push(self.add_node(head, (Some(table), manner), [&state.does])?);
        }
        for (state, id) in states.iter().zip(&ids) {
            let exits = state.leaves.iter().map(|(condition, to)| {
                Some((
                    self.condition(condition)?,
                    ids[states.iter().position(|it| it.name == *to)?],
                ))
            });
            let exits = exits.collect::<Option<_>>()?;
            self.brain.nodes[usize::from(id.0)].kind = NodeKind::State(exits);
        }
        Some(self.close(table))
    }

    fn add_other(&mut self, name: &str, parent: Option<NodeId>, manner: Manner) -> Option<NodeId> {
        let (_, plan) = self.source.find("brain", name, self.plans)?;
        if self.run_depth == MAX_RUN_DEPTH {
            self.source.fault(
                "Run",
                format!(
                    "the brain {name:?} runs itself, in a cycle without end. Remove one `Run`."
                ),
            );
            return None;
        }
        self.run_depth += 1;
        let id = self.add_plan(plan, parent, manner)?;
        self.run_depth -= 1;
        self.brain.nodes[usize::from(id.0)].name.get_or_insert_with(|| name.to_owned());
        Some(id)
    }
}
