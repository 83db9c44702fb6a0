//! `tags.ron`, and the queries that abilities judge an actor's tags by.

use std::ops::BitOr;

use serde::Deserialize;

use super::{Catalogue, Source};

/// A bit for each declared tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u128);

impl Tags {
    pub const MAX: usize = 128;

    pub fn without(self, other: Tags) -> Tags {
        Tags(self.0 & !other.0)
    }
}

impl BitOr for Tags {
    type Output = Tags;

    fn bitor(self, other: Tags) -> Tags {
        Tags(self.0 | other.0)
    }
}

/// Each tag, with itself and all that are above it: `monster.undead` is a `monster` too.
#[derive(Default)]
pub struct Vocabulary(Catalogue<Tags>);

impl Vocabulary {
    pub(super) fn load(source: &mut Source) -> Option<Vocabulary> {
        let mut names: Vec<String> = source.parse()?;
        let parents = names
            .iter()
            .flat_map(|name| name.match_indices('.').map(|(at, _)| name[..at].to_owned()));
        names.extend(parents.collect::<Vec<_>>());
        names.sort_unstable();
        names.dedup();
        if names.len() > Tags::MAX {
            source.fault(
                "",
                format!("there can be {} tags, and these are {}.", Tags::MAX, names.len()),
            );
            return None;
        }
        let with_parents = |name: &String| {
            let is_above = |other: &String| {
                name.strip_prefix(other.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            Tags(
                names.iter().enumerate().map(|(place, it)| u128::from(is_above(it)) << place).sum(),
            )
        };
        Some(Vocabulary(
            names.iter().map(|name| (name.clone(), Some(with_parents(name)))).collect(),
        ))
    }

    /// What an actor has that is given these tags.
    pub(super) fn granted(&self, source: &mut Source, names: &[String]) -> Option<Tags> {
        names.iter().try_fold(Tags::default(), |all, name| {
            Some(all | *source.find("tag", name, &self.0)?.1)
        })
    }

    fn exactly(&self, source: &mut Source, names: &[String]) -> Option<Tags> {
        names.iter().try_fold(Tags::default(), |all, name| {
            Some(all | Tags(1 << source.find("tag", name, &self.0)?.0))
        })
    }

    /// The names of some tags.
    pub fn names(&self, tags: Tags) -> impl Iterator<Item = &str> {
        let names = self.0.keys().enumerate();
        names.filter(move |(place, _)| tags.0 >> place & 1 == 1).map(|(_, name)| name.as_str())
    }

    pub fn tags_of(&self, name: &str) -> Option<Tags> {
        *self.0.get(name)?
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct TagList {
    names: Vec<String>,
    pub tags: Tags,
}

impl From<Vec<String>> for TagList {
    fn from(names: Vec<String>) -> TagList {
        TagList { names, tags: Tags::default() }
    }
}

impl Default for TagList {
    fn default() -> TagList {
        Vec::new().into()
    }
}

impl TagList {
    pub(super) fn resolve_as_granted(
        &mut self,
        source: &mut Source,
        vocabulary: &Vocabulary,
    ) -> Option<()> {
        self.tags = vocabulary.granted(source, &self.names)?;
        Some(())
    }
}

#[derive(Clone, Debug, Deserialize)]
pub enum TagQuery {
    AllTags(TagList),
    AnyTags(TagList),
    NoTags(TagList),
    AllOf(Vec<TagQuery>),
    AnyOf(Vec<TagQuery>),
    NoneOf(Vec<TagQuery>),
}

impl Default for TagQuery {
    fn default() -> TagQuery {
        TagQuery::AllOf(Vec::new())
    }
}

impl TagQuery {
    pub const MAX_DEPTH: usize = 16;

    /// It names nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            TagQuery::AllTags(it) | TagQuery::AnyTags(it) | TagQuery::NoTags(it) => {
                it.names.is_empty()
            }
            TagQuery::AllOf(it) | TagQuery::AnyOf(it) | TagQuery::NoneOf(it) => it.is_empty(),
        }
    }

    pub fn matches(&self, had: Tags) -> bool {
        match self {
            TagQuery::AllTags(it) => had.0 & it.tags.0 == it.tags.0,
            TagQuery::AnyTags(it) => had.0 & it.tags.0 != 0,
            TagQuery::NoTags(it) => had.0 & it.tags.0 == 0,
            TagQuery::AllOf(parts) => parts.iter().all(|part| part.matches(had)),
            TagQuery::AnyOf(parts) => parts.iter().any(|part| part.matches(had)),
            TagQuery::NoneOf(parts) => !parts.iter().any(|part| part.matches(had)),
        }
    }

    pub(super) fn resolve(
        &mut self,
        source: &mut Source,
        vocabulary: &Vocabulary,
        depth: usize,
    ) -> Option<()> {
        if depth == TagQuery::MAX_DEPTH {
            source.fault(
                "query",
                format!("a query can be nested {} deep at most.", TagQuery::MAX_DEPTH),
            );
            return None;
        }
        match self {
            TagQuery::AllTags(it) | TagQuery::AnyTags(it) | TagQuery::NoTags(it) => {
                it.tags = vocabulary.exactly(source, &it.names)?;
                Some(())
            }
            TagQuery::AllOf(parts) | TagQuery::AnyOf(parts) | TagQuery::NoneOf(parts) => {
                parts.iter_mut().try_for_each(|part| part.resolve(source, vocabulary, depth + 1))
            }
        }
    }
}
