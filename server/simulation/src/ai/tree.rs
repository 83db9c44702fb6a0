//! Runs a brain. It goes on from the node where it left off, and looks at the nodes above that only
//! when a condition's answer has changed.

use ravelin_shared::content::Brain;
use ravelin_shared::content::brain::{ConditionId, Flag, NodeId, NodeKind};
use ravelin_shared::time::Tick;

use super::Mode;
use super::actions::{Outcome, Turn};
use super::blackboard::Answers;

/// These bound one thought, even in a brain whose states lead round in a circle.
const MAX_MOVES: usize = 200;
const MAX_CHANGES: usize = 8;

#[derive(Clone, Copy)]
enum Move {
    Enter(NodeId),
    /// An action goes on.
    Resume(NodeId),
    /// With success or not.
    Finish(NodeId, bool),
}

pub struct Cursor {
    next: Move,
    /// As they were when the tree last had its say.
    heeded: Answers,
    /// When each `For` or `Cooldown` ends.
    timers: Box<[Option<Tick>]>,
}

impl Cursor {
    pub fn new(brain: &Brain) -> Cursor {
        let timers = vec![None; brain.timers].into();
        Cursor { next: Move::Enter(Brain::ROOT), heeded: Answers::default(), timers }
    }

    /// The action that runs, or the branch that is about to start again.
    pub fn node(&self) -> NodeId {
        let (Move::Enter(node) | Move::Resume(node) | Move::Finish(node, _)) = self.next;
        node
    }

    pub fn run(&mut self, turn: &mut Turn) {
        let (brain, answers) = (turn.it.brain, turn.answers());
        let mut is_heeding = !turn.is_committed();
        if is_heeding && (answers != self.heeded || brain[self.node()].manner.is_timed) {
            self.next = self.interruption(answers, turn).unwrap_or(self.next);
        }
        // A branch that ends starts again at once, but only one time in a thought.
        let mut may_restart = !matches!(self.next, Move::Enter(Brain::ROOT));
        let told = turn.events.len();
        for _ in 0..MAX_MOVES {
            let (next, goes_on) = match self.next {
                Move::Enter(node) => self.enter(node, turn),
                Move::Resume(node) => perform(node, false, turn),
                Move::Finish(node, is_success) => match finish(node, is_success, turn) {
                    Ok(next) => (next, true),
                    Err(again) => (Move::Enter(again), std::mem::take(&mut may_restart)),
                },
            };
            self.next = next;
            if !goes_on || turn.events.len() >= told + MAX_CHANGES {
                break;
            }
            // An attack may have held back a change, which the branches above have yet to hear of.
            if !is_heeding && !turn.is_committed() {
                is_heeding = true;
                self.next = self.interruption(turn.answers(), turn).unwrap_or(self.next);
            }
        }
        if is_heeding {
            self.heeded = answers;
        }
    }

    /// The outermost reason to leave the branch that runs.
    fn interruption(&self, answers: Answers, turn: &mut Turn) -> Option<Move> {
        let (brain, now, mut found) = (turn.it.brain, turn.it.now, None);
        let has_risen = |node: &NodeId| matches!(brain[*node].kind, NodeKind::When(it, _) if answers.holds(it) && !self.heeded.holds(it));
        for child in brain.lineage(self.node()) {
            let Some(node) = brain[child].parent else { break };
            let reason = match &brain[node].kind {
                NodeKind::Selector => brain
                    .children(node)
                    .take_while(|it| *it != child)
                    .find(has_risen)
                    .map(Move::Enter),
                NodeKind::When(_, it) if !answers.holds(*it) => Some(Move::Finish(node, false)),
                NodeKind::For(_, timer) if !self.is_ticking(*timer, now) => {
                    Some(Move::Finish(node, true))
                }
                // Entering the state again finds the exit, and tells of it.
                NodeKind::State(exits) if exit(exits, answers).is_some() => Some(Move::Enter(node)),
                _ => None,
            };
            found = reason.or(found);
        }
        found
    }

    fn is_ticking(&self, timer: usize, now: Tick) -> bool {
        self.timers[timer].is_some_and(|ends| !now.has_reached(ends))
    }

    /// The next move, and whether it is made in this thought.
    fn enter(&mut self, node: NodeId, turn: &mut Turn) -> (Move, bool) {
        let (brain, now) = (turn.it.brain, turn.it.now);
        let inwards = match brain.children(node).next() {
            Some(child) => Move::Enter(child),
            None => Move::Finish(node, matches!(brain[node].kind, NodeKind::Sequence)),
        };
        let next = match &brain[node].kind {
            NodeKind::Do(_) => return perform(node, true, turn),
            NodeKind::Check(it) => Move::Finish(node, turn.answers().holds(*it)),
            NodeKind::When(it, _) if !turn.answers().holds(*it) => Move::Finish(node, false),
            NodeKind::State(exits) => leave(node, exits, turn).unwrap_or(inwards),
            NodeKind::Cooldown(_, timer) if self.is_ticking(*timer, now) => {
                Move::Finish(node, false)
            }
            NodeKind::Cooldown(time, timer) | NodeKind::For(time, timer) => {
                self.timers[*timer] = Some(now + *time);
                inwards
            }
            _ => inwards,
        };
        (next, true)
    }
}

fn perform(node: NodeId, is_new: bool, turn: &mut Turn) -> (Move, bool) {
    let NodeKind::Do(action) = &turn.it.brain[node].kind else {
        unreachable!("only an action is resumed")
    };
    match turn.perform(action, turn.it.brain[node].manner, is_new) {
        Outcome::Running => (Move::Resume(node), false),
        outcome => (Move::Finish(node, outcome == Outcome::Success), true),
    }
}

/// What the parent makes of a node's end. `Err` names a branch that is to start again.
fn finish(node: NodeId, is_success: bool, turn: &mut Turn) -> Result<Move, NodeId> {
    let brain = turn.it.brain;
    let parent = brain[node].parent.ok_or(node)?;
    let upwards = Move::Finish(parent, is_success);
    let onwards = brain.next_sibling(node).map_or(upwards, Move::Enter);
    Ok(match &brain[parent].kind {
        NodeKind::Sequence if is_success => onwards,
        NodeKind::Selector if !is_success => onwards,
        NodeKind::Invert => Move::Finish(parent, !is_success),
        NodeKind::Try => Move::Finish(parent, true),
        NodeKind::Repeat if is_success => return Err(node),
        NodeKind::State(exits) => {
            turn.board.set_flag(Flag::Done, true);
            let next = leave(parent, exits, turn);
            turn.board.set_flag(Flag::Done, false);
            next.ok_or(node)?
        }
        _ => upwards,
    })
}

fn exit(exits: &[(ConditionId, NodeId)], answers: Answers) -> Option<NodeId> {
    exits.iter().find(|(condition, _)| answers.holds(*condition)).map(|(_, to)| *to)
}

fn leave(state: NodeId, exits: &[(ConditionId, NodeId)], turn: &mut Turn) -> Option<Move> {
    let to = exit(exits, turn.answers())?;
    let brain = turn.it.ai.brain().expect("it is running one");
    turn.tell(Mode::State(brain, state), Mode::State(brain, to));
    Some(Move::Enter(to))
}
