//! `tags.ron`, and the queries that abilities judge an actor's tags by.

use std::ops::BitOr;

use serde::Deserialize;

use super::files::BENEATH;
use super::{Catalogue, Faults, Library, Source, each};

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
    /// A folder's `tags.ron` adds to the default one.
    pub(super) fn load(library: &Library, faults: &mut Faults) -> Vocabulary {
        let beneath = format!("{BENEATH}tags.ron");
        let older = library
            .files
            .get(&beneath)
            .and_then(|_| Source::new(library, &beneath, faults).parse());
        let mut source = Source::new(library, "tags.ron", faults);
        let mut names: Vec<String> =
            source.parse().into_iter().chain(older).collect::<Vec<Vec<_>>>().concat();
        names.sort_unstable();
        names.dedup();
        names.truncate(Tags::MAX + 1);
        let parents = names
            .iter()
            .flat_map(|name| name.match_indices('.').map(|(at, _)| name[..at].to_owned()));
        names.extend(parents.collect::<Vec<_>>());
        names.sort_unstable();
        names.dedup();
        if names.len() > Tags::MAX {
            source.fault(
                "",
                format!("there can be {} tags at most, counting those above others.", Tags::MAX),
            );
            names.truncate(Tags::MAX);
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
        Vocabulary(names.iter().map(|name| (name.clone(), Some(with_parents(name)))).collect())
    }

    /// What an actor has that is given these tags.
    pub(super) fn granted(&self, source: &mut Source, names: &[String]) -> Tags {
        let found = names.iter().filter_map(|name| source.find("tag", name, &self.0));
        found.fold(Tags::default(), |all, (_, tags)| all | *tags)
    }

    fn exactly(&self, source: &mut Source, names: &[String]) -> Tags {
        let found = names.iter().filter_map(|name| source.find("tag", name, &self.0));
        found.fold(Tags::default(), |all, (place, _)| all | Tags(1 << place))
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
    pub(super) fn resolve_as_granted(&mut self, source: &mut Source, vocabulary: &Vocabulary) {
        self.tags = vocabulary.granted(source, &self.names);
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
                it.tags = vocabulary.exactly(source, &it.names);
                Some(())
            }
            TagQuery::AllOf(parts) | TagQuery::AnyOf(parts) | TagQuery::NoneOf(parts) => {
                each(parts.iter_mut().map(|part| part.resolve(source, vocabulary, depth + 1)))
                    .map(drop)
            }
        }
    }
}
