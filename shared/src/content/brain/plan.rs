//! `brains/*.ron` as designers write it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Action, Condition, Flag, Named, Query, Spot};
use crate::content::{Ability, Catalogue, Item, Source, each};
use crate::time::Ticks;

/// Terms may be made of other terms, this many deep and this many in one condition.
const MAX_TERM_DEPTH: usize = 8;
const MAX_TERM_USES: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "Brain")]
pub struct Plan {
    /// Conditions with names of their own.
    #[serde(default)]
    terms: BTreeMap<String, Condition>,
    /// Queries that are asked again and again, and how often.
    #[serde(default)]
    pub keeps_asking: Vec<(Named, Ticks)>,
    pub tree: Branch,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "Node")]
pub enum Branch {
    Do(Action),
    Check(Condition),
    /// Each in turn, until one fails.
    Sequence(Vec<Branch>),
    /// Each in turn, until one succeeds. A `When` that comes true takes over from a later branch.
    Selector(Vec<Branch>),
    /// A selector in order of priority.
    Tasks(Vec<Task>),
    /// It starts in the first.
    States(Vec<State>),
    /// Fails as soon as the condition is false.
    When(Condition, Box<Branch>),
    Invert(Box<Branch>),
    /// Succeeds whatever the branch does.
    Try(Box<Branch>),
    /// Again and again, until it fails.
    Repeat(Box<Branch>),
    /// Ends the branch after this long, with success.
    For(Ticks, Box<Branch>),
    /// Fails until this long after the branch last began.
    Cooldown(Ticks, Box<Branch>),
    /// These three go on while the branch does.
    Firing(Box<Branch>),
    Sprinting(Box<Branch>),
    Crouching(Box<Branch>),
    /// The tree of another brain.
    Run(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub name: String,
    pub priority: i32,
    #[serde(default = "always")]
    pub when: Condition,
    /// It goes on until this holds, and not only for as long as `when` does.
    pub until: Option<Condition>,
    pub does: Branch,
}

fn always() -> Condition {
    Condition::All(Vec::new())
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub name: String,
    pub does: Branch,
    /// The first that holds wins.
    #[serde(default)]
    pub leaves: Vec<(Condition, String)>,
}

struct Resolver<'a, 'b> {
    source: &'a mut Source<'b>,
    terms: Catalogue<Condition>,
    brains: &'a Catalogue<()>,
    queries: &'a Catalogue<Query>,
    items: &'a Catalogue<Item>,
    abilities: &'a Catalogue<Ability>,
}

pub fn load(
    source: &mut Source,
    brains: &Catalogue<()>,
    queries: &Catalogue<Query>,
    items: &Catalogue<Item>,
    abilities: &Catalogue<Ability>,
) -> Option<Plan> {
    let mut plan: Plan = source.parse()?;
    let terms = plan.terms.iter().map(|(name, it)| (name.clone(), Some(it.clone()))).collect();
    let mut resolver = Resolver { source, terms, brains, queries, items, abilities };
    let mut is_sound = resolver.branch(&mut plan.tree).is_some();
    for (query, period) in &mut plan.keeps_asking {
        is_sound &= resolver.source.resolve("query", query, queries).is_some();
        resolver.source.check_range("keeps_asking", period.seconds(), 0.1..=3600.0);
    }
    is_sound.then_some(plan)
}

impl Resolver<'_, '_> {
    fn branches<'c>(&mut self, all: impl Iterator<Item = &'c mut Branch>) -> Option<()> {
        each(all.map(|branch| self.branch(branch))).map(drop)
    }

    fn branch(&mut self, branch: &mut Branch) -> Option<()> {
        match branch {
            Branch::Do(action) => return self.action(action),
            Branch::Check(condition) => self.whole(condition),
            Branch::Sequence(parts) | Branch::Selector(parts) => {
                return self.branches(parts.iter_mut());
            }
            Branch::Tasks(tasks) => {
                let guards =
                    tasks.iter_mut().flat_map(|task| task.until.iter_mut().chain([&mut task.when]));
                guards.for_each(|condition| self.whole(condition));
                tasks.sort_by_key(|task| std::cmp::Reverse(task.priority));
                return self.branches(tasks.iter_mut().map(|task| &mut task.does));
            }
            Branch::States(states) => {
                self.check_states(states);
                return self.branches(states.iter_mut().map(|state| &mut state.does));
            }
            Branch::When(condition, part) => {
                self.whole(condition);
                return self.branch(part);
            }
            Branch::Invert(part)
            | Branch::Try(part)
            | Branch::Repeat(part)
            | Branch::For(_, part)
            | Branch::Cooldown(_, part)
            | Branch::Firing(part)
            | Branch::Sprinting(part)
            | Branch::Crouching(part) => return self.branch(part),
            Branch::Run(name) => drop(self.source.find("brain", name, self.brains)?),
        }
        Some(())
    }

    fn check_states(&mut self, states: &mut [State]) {
        let mut names = Catalogue::new();
        for State { name, .. } in &*states {
            if names.insert(name.clone(), Some(())).is_some() {
                self.source.fault(
                    &format!("{name:?}"),
                    format!("two states are called {name:?}. Rename one."),
                );
            }
        }
        for (condition, to) in states.iter_mut().flat_map(|state| &mut state.leaves) {
            self.condition(condition, 0, &mut 0);
            self.source.find("state", to, &names);
        }
    }

    fn action(&mut self, action: &mut Action) -> Option<()> {
        match action {
            Action::Find(query) => self.source.resolve("query", query, self.queries)?,
            Action::Use(ability) => self.source.resolve("ability", ability, self.abilities)?,
            Action::Select(item) => self.source.resolve("item", item, self.items)?,
            Action::GoTo(_, metres) => self.source.check_range("GoTo", *metres, 0.0..=1000.0),
            Action::WalkLane(metres) => self.source.check_range("WalkLane", *metres, 0.0..=1000.0),
            Action::Repair(_, rate) => self.source.check_range("Repair", *rate, 0.0..=1e6),
            Action::Recover(time) => {
                self.source.check_range("Recover", time.seconds(), 0.1..=3600.0)
            }
            Action::Forget(spot @ (Spot::Me | Spot::Home)) => {
                self.source.fault("Forget", format!("{spot:?} cannot be forgotten."))
            }
            _ => {}
        }
        Some(())
    }

    fn whole(&mut self, condition: &mut Condition) {
        self.condition(condition, 0, &mut 0);
        if condition.watches().overlaps(Flag::Done) {
            self.source.fault("Done", "Done means something only in a state's `leaves`.".into());
        }
    }

    fn condition(&mut self, condition: &mut Condition, depth: usize, uses: &mut usize) {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter_mut().for_each(|part| self.condition(part, depth, uses))
            }
            Condition::Not(part) => self.condition(part, depth, uses),
            Condition::Is(_) if *uses > MAX_TERM_USES => {}
            Condition::Is(name) if depth == MAX_TERM_DEPTH || *uses == MAX_TERM_USES => {
                *uses = usize::MAX;
                let why = "is made of itself, or of too many other terms";
                self.source.fault(&format!("{name:?}"), format!("the term {name:?} {why}."));
            }
            Condition::Is(name) => {
                if let Some((_, meaning)) = self.source.find("term", name, &self.terms) {
                    (*condition, *uses) = (meaning.clone(), *uses + 1);
                    self.condition(condition, depth + 1, uses);
                }
            }
            Condition::Within(_, metres) => self.source.check_range("Within", *metres, 0.0..=1e4),
            Condition::HealthBelow(share) => {
                self.source.check_range("HealthBelow", *share, 0.0..=1.0)
            }
            _ => {}
        }
    }
}
