//! Reads what a node's name asks for. Case and separators do not count, and nor do numbers at the end.
//!
//! A mesh is more often scenery than a marker, so its name must be closer to one than an empty's.

use strsim::damerau_levenshtein as distance;

use super::Kinds;
use crate::content::FixtureRole;
use crate::level::Liquid;
use crate::typed::closest;

/// A longer name is no marker's, and is not compared with any.
const MAX_BYTES: usize = 64;
/// Of the ids that a wrong one is compared with.
const MAX_GUESSES: usize = 256;
const PHRASES: [(&str, Sign); 11] = [
    ("spawn_player", Sign::Spawn),
    ("spawn_point", Sign::Spawn),
    ("player_spawn", Sign::Spawn),
    ("player_start", Sign::Spawn),
    ("spawn_monster", Sign::MonsterSpawn),
    ("monster_spawn", Sign::MonsterSpawn),
    ("hide_spot", Sign::HideSpot),
    ("spawn", Sign::Spawn),
    ("hide", Sign::HideSpot),
    ("water", Sign::Pool(Liquid::Water)),
    ("lava", Sign::Pool(Liquid::Lava)),
];
const KEYWORDS: [&str; 10] =
    ["spawn", "hide", "water", "lava", "lane", "route", "pickup", "door", "fixture", "character"];

#[derive(Clone, Debug, PartialEq)]
pub enum Sign {
    Spawn,
    MonsterSpawn,
    HideSpot,
    Pool(Liquid),
    Thing(String),
    /// A point of the line that has this name.
    Lane(String),
    Route(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Empty,
    /// A mesh that is far lower than it is wide.
    Sheet,
    Solid,
}

#[derive(Clone)]
pub struct Name {
    words: Vec<String>,
    /// Blender's `.001`.
    pub copy: u32,
}

impl Name {
    pub fn new(name: &str) -> Name {
        let name = if name.len() > MAX_BYTES { "" } else { name.trim() };
        let suffix = name.rsplit_once('.').and_then(|(stem, it)| Some((stem, it.parse().ok()?)));
        let ((stem, copy), mut last) = (suffix.unwrap_or((name, 0)), ' ');
        let mut words: Vec<String> = Vec::new();
        for letter in stem.chars() {
            let goes_on = last.is_alphanumeric()
                && last.is_numeric() == letter.is_numeric()
                && !(last.is_lowercase() && letter.is_uppercase());
            match words.last_mut() {
                _ if !letter.is_alphanumeric() => {}
                Some(word) if goes_on => word.extend(letter.to_lowercase()),
                _ => words.push(letter.to_lowercase().collect()),
            }
            last = letter;
        }
        Name { words, copy }
    }

    pub fn starts_with(&self, word: &str) -> bool {
        self.words.first().is_some_and(|first| first == word)
    }

    /// The last word, if it is one.
    pub fn number(&self) -> Option<u32> {
        self.words.last()?.parse().ok()
    }

    /// From the word at `first`: as it is, and then without each number at its end in turn.
    fn readings(&self, first: usize) -> Vec<String> {
        let words = self.words.get(first..).unwrap_or_default();
        let numbers = words.iter().rev().take_while(|it| it.parse::<u32>().is_ok()).count();
        (0..=numbers).map(|dropped| words[..words.len() - dropped].join("_")).collect()
    }

    fn stem(&self, first: usize) -> String {
        self.readings(first).pop().unwrap_or_default()
    }

    /// `None` for an ordinary node. An error ends the sentence "node NAME ...".
    pub fn sign(&self, shape: Shape, ids: &Ids) -> Result<Option<Sign>, String> {
        let sign = self.read(shape, ids)?;
        match self.meant(shape, ids).filter(|_| sign.is_none()) {
            Some(meant) => Err(format!("looks like a misspelt marker. Closest: {meant:?}.")),
            None => Ok(sign),
        }
    }

    fn read(&self, shape: Shape, ids: &Ids) -> Result<Option<Sign>, String> {
        let (stem, is_empty) = (self.stem(0), shape == Shape::Empty);
        for (phrase, sign) in PHRASES {
            let takes_label = match sign {
                Sign::Pool(_) => shape != Shape::Solid,
                _ => is_empty && phrase != "spawn",
            };
            let has_label = stem.strip_prefix(phrase).is_some_and(|rest| rest.starts_with('_'));
            if stem.replace('_', "") == phrase.replace('_', "") || (takes_label && has_label) {
                return Ok(Some(sign));
            }
        }
        let Some(keyword) = self.words.first() else { return Ok(None) };
        let is_point = is_empty || (shape == Shape::Solid && self.number().is_some());
        let line = || self.readings(1).swap_remove(usize::from(self.number().is_some()));
        let (what, known) = match &**keyword {
            "lane" if is_point => return Ok(Some(Sign::Lane(line()))),
            "route" if is_point => return Ok(Some(Sign::Route(line()))),
            "pickup" => ("item", &ids.items),
            "door" => ("door", &ids.doors),
            "fixture" => ("fixture", &ids.fixtures),
            "character" => ("character", &ids.characters),
            "spawn" if is_empty => ("character, item or fixture", &ids.all),
            _ => return Ok(None),
        };
        let is = |reading: &String| known.iter().find(|(spelling, _)| spelling == reading);
        if let Some((_, id)) = self.readings(1).iter().find_map(is) {
            return Ok(Some(Sign::Thing(id.clone())));
        }
        let (wrong, spellings) = (self.stem(1), || known.iter().take(MAX_GUESSES).map(|it| &*it.0));
        if !is_empty && !spellings().any(|it| is_slip(&wrong, it)) {
            return Ok(None);
        }
        let others = ["player", "monster", "point"].into_iter().filter(|_| keyword == "spawn");
        Err(match (closest(&wrong, spellings().chain(others)), spellings().next()) {
            (_, Some(one)) if wrong.is_empty() => {
                format!("does not say which {what} it is. Name it like \"{keyword}_{one}\".")
            }
            (hint, Some(one)) if hint.is_empty() => format!(
                "names the {what} {wrong:?}, and there is none. Name it like \"{keyword}_{one}\", \
                 or start its name in another way if it is no marker."
            ),
            (hint, _) => format!("names the {what} {wrong:?}, and there is none.{hint}"),
        })
    }

    /// The marker's name that this one is a slip of the fingers from.
    fn meant(&self, shape: Shape, ids: &Ids) -> Option<String> {
        let (stem, first) = (self.stem(0), self.words.first()?);
        let mut phrases = PHRASES.into_iter().map(|it| it.0).filter(|it| it.contains('_'));
        if let Some(phrase) = phrases.find(|it| distance(&stem, it) == 1) {
            return Some(phrase.into());
        }
        let is_near = |it: &&str| first.starts_with(&it[..1]) && distance(first, it) == 1;
        KEYWORDS.into_iter().filter(is_near).find_map(|keyword| {
            let mut mended = self.clone();
            mended.words[0] = keyword.into();
            // "Wafer" and "Line" are words of their own, and "Wtaer" is not.
            let is_swap = strsim::levenshtein(first, keyword) == 2;
            let is_telling = is_swap || (shape == Shape::Empty && keyword.len() > 4);
            let sign = mended.read(shape, ids).ok()??;
            (is_telling || matches!(sign, Sign::Thing(_))).then(|| mended.words.join("_"))
        })
    }
}

fn is_slip(wrong: &str, right: &str) -> bool {
    let most = 1 + usize::from(right.len() > 6);
    wrong.len().abs_diff(right.len()) <= most && distance(wrong, right) <= most
}

/// Each id, after each way that a name can spell it.
pub struct Ids {
    characters: Vec<(String, String)>,
    items: Vec<(String, String)>,
    fixtures: Vec<(String, String)>,
    doors: Vec<(String, String)>,
    all: Vec<(String, String)>,
}

impl Ids {
    pub(super) fn of(kinds: Kinds) -> Ids {
        let spelt = |id: &String| (Name::new(id).words.join("_"), id.clone());
        let characters: Vec<_> = kinds.characters.keys().map(spelt).collect();
        let items: Vec<_> = kinds.items.keys().map(spelt).collect();
        let fixtures: Vec<_> = kinds.fixtures.keys().map(spelt).collect();
        let may_be_door = |id: &String| {
            kinds.fixtures[id].as_ref().is_none_or(|it| matches!(it.role, FixtureRole::Door(_)))
        };
        let doors = fixtures.iter().filter(|it| may_be_door(&it.1)).flat_map(|(spelling, id)| {
            let short = spelling.trim_end_matches("_door").trim_start_matches("door_");
            [(short.to_owned(), id.clone()), (spelling.clone(), id.clone())]
        });
        let (doors, all) = (doors.collect(), [&characters[..], &items, &fixtures].concat());
        Ids { characters, items, fixtures, doors, all }
    }
}
