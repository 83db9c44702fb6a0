//! Parses a definition. `ron` stops at its first error, so each one is put into plain words, mended
//! or cut out, and the text is parsed again.

use std::collections::BTreeSet;
use std::ops::Range;

use ron::Error;
use ron::error::{Position, SpannedError};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use super::outline::{Entry, Group, Token, tokens};
use super::{Document, NO_COMMA, Slip};
use crate::content::Ai;
use crate::typed::{closest, nearest};

const MAX_ATTEMPTS: usize = 50;
/// Of a name, a title or a path.
const MAX_QUOTED_BYTES: usize = 256;

impl Document {
    /// A value that comes with slips is what is left of the file, and is good only for finding more.
    pub fn parse<T: DeserializeOwned>(&mut self, slips: &mut Vec<Slip>) -> Option<T> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let mut mender = Mender { document: self, slips, removed: BTreeSet::new() };
        mender.remove_repeats()?;
        let mended = mender.document.mended.iter().take(MAX_ATTEMPTS);
        mender.slips.extend(mended.map(|(line, why)| (*line, why.to_string())));
        mender.remove_excesses()?;
        for _ in 0..MAX_ATTEMPTS {
            match options.from_str(&mender.document.text) {
                Ok(value) => return Some(value),
                Err(error) => mender.mend(error)?,
            }
        }
        None
    }

    fn place_of(&self, Position { line, col }: Position) -> usize {
        let start: usize = self.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        start + self.text[start..].chars().take(col - 1).map(char::len_utf8).sum::<usize>()
    }
}

struct Mender<'a> {
    document: &'a mut Document,
    slips: &'a mut Vec<Slip>,
    /// Fields that have been cut out, and so are not to be called missing.
    removed: BTreeSet<String>,
}

impl Mender<'_> {
    fn report(&mut self, place: usize, why: String) {
        self.slips.push((self.document.line_of(place), why));
    }

    fn replace(&mut self, span: Range<usize>, new: &str) -> Option<()> {
        let is_inherited = self.document.is_inherited(span.start);
        self.document.edit(vec![(span, new.into(), is_inherited)]);
        Some(())
    }

    fn outline(&mut self) -> Option<Group> {
        let nothing = "a definition stands in brackets, as in: (speed: 2). This file has none.";
        let root = self.document.outline().and_then(|root| root.ok_or((1, nothing.into())));
        root.map_err(|slip| self.slips.push(slip)).ok()
    }

    /// A map would keep the last of them in silence.
    fn remove_repeats(&mut self) -> Option<()> {
        let (root, mut repeats) = (self.outline()?, Vec::new());
        root.repeats(&self.document.text, &mut repeats);
        for entry in repeats.iter().take(MAX_ATTEMPTS) {
            let key = brief(entry.key_in(&self.document.text)?);
            self.report(entry.span().start, format!("{key} is given twice. Remove one."));
        }
        self.document.edit(repeats.iter().map(|it| (it.span(), String::new(), false)).collect());
        Some(())
    }

    /// No field takes a number that is not finite, or an endless text.
    fn remove_excesses(&mut self) -> Option<()> {
        for _ in 0..MAX_ATTEMPTS {
            let text = &self.document.text;
            let excess = tokens(text).find_map(|(token, span)| {
                let (word, most) = (&text[span.clone()], MAX_QUOTED_BYTES);
                let number = word.trim_end_matches("f32").trim_end_matches("f64").replace('_', "");
                let why = match token {
                    Token::Word if number.parse().is_ok_and(|it: f32| !it.is_finite()) => {
                        format!("must be a finite number, not {}", brief(word))
                    }
                    Token::Quoted if word.len() > most + 2 => {
                        format!("can have {most} bytes at most")
                    }
                    _ => return None,
                };
                Some((span.start, why))
            });
            let Some((place, why)) = excess else { return Some(()) };
            let (root, text) = (self.outline()?, self.document.text.clone());
            self.report(place, format!("{} {why}.", field_at(&root, &text, place)));
            self.remove(root.holder_of(&text, place)?.1)?;
        }
        None
    }

    /// `None` if parsing cannot go on.
    fn mend(&mut self, error: SpannedError) -> Option<()> {
        let (root, text) = (self.outline()?, self.document.text.clone());
        let [start, end] = [error.span.start, error.span.end].map(|it| self.document.place_of(it));
        // What has been read last, or what could not be.
        let last = text[..end].trim_end().len();
        let place = match error.code {
            Error::ExpectedComma | Error::Message(_) | Error::MissingStructField { .. } => last,
            Error::NoSuchStructField { .. } | Error::NoSuchEnumVariant { .. } => last,
            _ => last.max(start + 1),
        };
        let place = text.floor_char_boundary(place.saturating_sub(1));
        let (holder, field) = (root.holder_of(&text, place), field_at(&root, &text, place));

        match error.code {
            Error::NoSuchStructField { expected, ref found, .. }
            | Error::NoSuchEnumVariant { expected, ref found, .. } => {
                let is_field = matches!(error.code, Error::NoSuchStructField { .. });
                let hint = match closest(found, expected.iter().copied()) {
                    _ if expected.contains(&"ai") && is_field_of::<Ai>(found) => {
                        " It goes in `ai`.".into()
                    }
                    hint if hint.is_empty() => format!(" Use one of: {}.", expected.join(", ")),
                    hint => hint,
                };
                let what = if is_field { "field" } else { "word" };
                self.report(place, format!("there is no {what} {:?} here.{hint}", brief(found)));
                let is_free =
                    |name: &&str| holder.is_some_and(|it| it.0.field(&text, name).is_none());
                let meant = nearest(found, expected.iter().copied()).filter(is_free);
                if let Some((meant, before)) = meant.zip(text[..last].strip_suffix(found.as_str()))
                {
                    return self.replace(before.len()..last, meant);
                }
            }
            Error::MissingStructField { field, .. } if self.removed.contains(field) => {}
            Error::MissingStructField { field, .. } => {
                let open = holder.map_or(root.open, |(_, entry)| entry.value.start);
                self.report(open, format!("the field {field:?} is missing. Add it."));
            }
            Error::ExpectedComma
            | Error::ExpectedStructLikeEnd
            | Error::ExpectedMapEnd
            | Error::ExpectedArrayEnd
                if last < end && !text[..last].ends_with([',', '(', '[', '{']) =>
            {
                self.report(last - 1, NO_COMMA.into());
                return self.replace(last..last, ",");
            }
            Error::Message(why) => {
                self.report(place, format!("{field}: {}.", why.trim_end_matches('.')))
            }
            code => {
                let value = holder.map(|(_, entry)| brief(&text[entry.value.clone()]));
                let is_number = text[..end].ends_with(|it: char| it.is_ascii_digit());
                let advice = advice(
                    &code,
                    is_number && text[end..].starts_with('.'),
                    value.as_deref().unwrap_or_default(),
                );
                let wrong = value.map_or("cannot be read".into(), |it| format!("cannot be {it}"));
                self.report(place, format!("{field} {wrong}. {advice}."));
            }
        }
        self.remove(holder?.1)
    }

    fn remove(&mut self, entry: &Entry) -> Option<()> {
        self.removed.extend(entry.key_in(&self.document.text).map(String::from));
        self.replace(entry.span(), "")
    }
}

fn is_field_of<T: DeserializeOwned>(name: &str) -> bool {
    let error = ron::from_str::<T>("(no_such_field: 0)").err().map(|it| it.code);
    matches!(error, Some(Error::NoSuchStructField { expected, .. }) if expected.contains(&name))
}

fn field_at(root: &Group, text: &str, place: usize) -> String {
    root.lineage(place).filter_map(|(_, it)| it.key_in(text)).last().map_or("this".into(), brief)
}

fn advice(error: &Error, has_fraction: bool, value: &str) -> String {
    let advice = match error {
        _ if has_fraction => "Write a whole number",
        Error::ExpectedFloat => "Write a number, such as 1.5",
        Error::ExpectedInteger | Error::InvalidIntegerDigit { .. } => {
            "Write a whole number, 0 or more"
        }
        Error::IntegerOutOfBounds if value.starts_with('-') => "Write a whole number, 0 or more",
        Error::IntegerOutOfBounds => "Write a smaller whole number",
        Error::SuggestRawIdentifier(_) => {
            "Put each value after its name, as in (radius: 3), and write a fraction with a point, as in 2.5"
        }
        Error::ExpectedStructLike | Error::ExpectedNamedStructLike(_)
            if value.starts_with("\"#") =>
        {
            "Write its red, green and blue from 0 to 1, as in (1, 0.5, 0)"
        }
        Error::ExpectedBoolean => "Write true or false",
        Error::ExpectedString | Error::UnexpectedChar('“' | '”' | '‘' | '’') => {
            "Write a text in straight double quotes"
        }
        Error::ExpectedIdentifier => "Write a word with no quotes",
        Error::ExpectedArray => "Write a list, in [ ]",
        Error::ExpectedMap => "Write names with their values, in { }",
        Error::ExpectedStructLike | Error::ExpectedNamedStructLike(_) => "Write it in ( )",
        Error::ExpectedMapColon => "Write a colon after the name",
        Error::InvalidEscape(_) => "Write / in a path, and not \\",
        Error::TrailingCharacters => "Remove what follows the last bracket",
        _ => return brief(&error.to_string()),
    };
    advice.into()
}

/// Short enough for a message, and on one line.
fn brief(text: &str) -> String {
    let end = text.floor_char_boundary(80);
    let words: Vec<&str> = text[..end].split_whitespace().collect();
    words.join(" ") + if end < text.len() { "…" } else { "" }
}
