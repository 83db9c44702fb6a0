//! A definition's text, with what it extends worked in. It keeps the lines of the designer's file.

mod extend;
mod mend;
mod outline;

use std::ops::Range;

use outline::{Group, Token, tokens};

use crate::typed::composed;

const NO_COMMA: &str = "a comma is missing after a value. Add one.";
const NO_COLON: &str = "a name has a colon after it, and not =. Write it as in: speed: 2";

/// A line of the file, and what is wrong there.
pub type Slip = (usize, String);
/// Text to put in the place of other text, and whether it comes from another file.
type Edit = (Range<usize>, String, bool);

#[derive(Clone, Default)]
pub struct Document {
    text: String,
    /// The parts that come from what it extends, in order. They have no line ends.
    inherited: Vec<Range<usize>>,
    /// The line of `extends`, which answers for those parts.
    pub extends_line: usize,
    /// The lines on which a comma or a colon has been put in, and why.
    mended: Vec<(usize, &'static str)>,
}

impl Document {
    pub const MAX_BYTES: usize = 1 << 20;

    /// It has no comments, and one spelling for each accent, space and whole number.
    pub fn new(bytes: &[u8]) -> Result<Document, Slip> {
        if bytes.len() > Document::MAX_BYTES {
            return Err((1, Document::too_long()));
        }
        let raw = composed(&encoding_rs::UTF_8.decode(bytes).0);
        let mut document = Document::default();
        let (mut last, mut line, mut depth) = (None, 1, 0);
        for (token, span) in tokens(&raw) {
            let (piece, text) = (&raw[span], &mut document.text);
            if !matches!(token, Token::Space | Token::Comment) {
                let lacks_comma = |(before, at): &(Token, usize)| match (before, token) {
                    (Token::Word, Token::Word | Token::Quoted) => *at < line,
                    (Token::Quoted | Token::Close, Token::Word | Token::Quoted | Token::Open) => {
                        depth > 0
                    }
                    _ => false,
                };
                if let Some((_, at)) = last.replace((token, line)).filter(lacks_comma) {
                    document.mended.push((at, NO_COMMA));
                    text.push(',');
                }
                depth += i32::from(token == Token::Open) - i32::from(token == Token::Close);
            }
            line += piece.matches('\n').count();
            match token {
                Token::Space | Token::Comment => {
                    text.extend(piece.matches('\n').chain([" "]));
                }
                Token::Colon if piece == "=" => {
                    document.mended.push((line, NO_COLON));
                    text.push(':');
                }
                Token::Word => text.push_str(whole(piece).unwrap_or(piece)),
                _ => text.push_str(piece),
            }
        }
        if let Some(place) = document.text.find(char::REPLACEMENT_CHARACTER) {
            return Err((
                document.line_of(place),
                "this is not UTF-8. Save the file as UTF-8.".into(),
            ));
        }
        Ok(document)
    }

    fn too_long() -> String {
        format!(
            "a definition can be {} MB at most, with all that it extends.",
            Document::MAX_BYTES >> 20
        )
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    fn outline(&self) -> Result<Option<Group>, Slip> {
        Group::of(&self.text).map_err(|(place, why)| (self.line_of(place), why))
    }

    fn is_inherited(&self, place: usize) -> bool {
        let next = self.inherited.partition_point(|part| part.end <= place);
        self.inherited.get(next).is_some_and(|part| part.contains(&place))
    }

    pub fn line_of(&self, place: usize) -> usize {
        match self.is_inherited(place) {
            true => self.extends_line,
            false => 1 + self.text.bytes().take(place).filter(|byte| *byte == b'\n').count(),
        }
    }

    /// Where `near` stands as a whole word in the file's own text, each with the rest of its field.
    pub fn places_of<'a>(&'a self, near: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let found = self.text.match_indices(near).filter(move |(at, _)| {
            let (before, after) = (&self.text[..*at], &self.text[at + near.len()..]);
            !(near.is_empty()
                || before.ends_with(is_word)
                || after.starts_with(is_word)
                || self.is_inherited(*at))
        });
        found.map(|(at, _)| {
            let rest = &self.text[at + near.len()..];
            let rest = rest[..rest.floor_char_boundary(200)].trim_start_matches([':', '"']);
            (at, rest.split(':').next().unwrap_or_default())
        })
    }

    /// The edits are in order and do not overlap. No line moves.
    fn edit(&mut self, edits: Vec<Edit>) {
        let (mut old, mut at) = (std::mem::take(self), 0);
        (self.extends_line, self.mended) = (old.extends_line, std::mem::take(&mut old.mended));
        let end = (old.len()..old.len(), String::new(), false);
        for (span, new, is_inherited) in edits.into_iter().chain([end]) {
            let first = old.inherited.partition_point(|part| part.end <= at);
            let kept = old.inherited[first..].iter().take_while(|part| part.start < span.start);
            let moved = |place: usize| place.clamp(at, span.start) - at + self.text.len();
            self.inherited.extend(kept.map(|part| moved(part.start)..moved(part.end)));
            self.text.push_str(&old.text[at..span.start]);
            if is_inherited {
                self.inherited.push(self.len()..self.len() + new.len());
            }
            self.text.push_str(&new);
            self.text.extend(old.text[span.clone()].matches('\n'));
            at = span.end;
        }
    }
}

/// `2` for `2.0`, which then does for a count as well as for a measure.
fn whole(word: &str) -> Option<&str> {
    let (number, fraction) = word.split_once('.')?;
    (number.parse::<u32>().is_ok() && fraction.bytes().all(|it| it == b'0')).then_some(number)
}
