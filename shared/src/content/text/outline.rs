//! Where a RON text's brackets, fields and values stand. `ron` reads what they mean, but keeps no
//! places, and both `extends` and going on after a fault need them.

use std::ops::Range;

/// Of brackets within brackets.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Space,
    Comment,
    Open,
    Close,
    Comma,
    Colon,
    Quoted,
    Word,
}

/// Any text is all tokens.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (at, &text[at..]);
        let until = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let (token, length) = match rest.chars().next()? {
            '(' | '[' | '{' => (Token::Open, 1),
            ')' | ']' | '}' => (Token::Close, 1),
            ',' => (Token::Comma, 1),
            ':' | '=' => (Token::Colon, 1),
            '"' => (Token::Quoted, quoted_length(rest)),
            '/' if rest.starts_with("//") => (Token::Comment, until(&|it| it == '\n')),
            '/' if rest.starts_with("/*") => block_length(rest),
            '/' => (Token::Word, 1),
            first if first.is_whitespace() => (Token::Space, until(&|it| !it.is_whitespace())),
            _ => raw_length(rest).map_or_else(
                || (Token::Word, until(&|it| it.is_whitespace() || "()[]{},:=\"/".contains(it))),
                |length| (Token::Quoted, length),
            ),
        };
        at += length;
        Some((token, start..at))
    })
}

fn quoted_length(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 2)
}

/// Of `r#"..."#`, if that is what the text starts with.
fn raw_length(text: &str) -> Option<usize> {
    let after = text.strip_prefix('r')?;
    let hashes = &after[..after.len() - after.trim_start_matches('#').len()];
    let inside = after[hashes.len()..].strip_prefix('"')?;
    let end = inside.find(&format!("\"{hashes}"));
    Some(end.map_or(text.len(), |end| end + 3 + 2 * hashes.len()))
}

/// These comments nest. One that never ends is left for `ron` to complain of.
fn block_length(text: &str) -> (Token, usize) {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        let step = match bytes[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        (depth, at) = (depth + step, at + if step == 0 { 1 } else { 2 });
        if depth == 0 {
            return (Token::Comment, at);
        }
    }
    (Token::Word, text.len())
}

/// What is between a pair of brackets.
pub struct Group {
    pub open: usize,
    pub close: usize,
    pub entries: Vec<Entry>,
}

/// A field, an entry of a map, or an item of a list.
pub struct Entry {
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
    /// After its comma, if it has one.
    pub end: usize,
    /// The brackets that its value ends with.
    pub group: Option<Group>,
}

impl Entry {
    pub fn span(&self) -> Range<usize> {
        self.key.as_ref().unwrap_or(&self.value).start..self.end
    }

    pub fn key_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.key.clone().map(|key| &text[key])
    }
}

impl Group {
    /// The outermost brackets of a text. An error has its place.
    pub fn of(text: &str) -> Result<Option<Group>, (usize, String)> {
        let mut tokens = tokens(text).filter(|(token, _)| *token != Token::Space);
        let mut last = None;
        while let Some((token, span)) = tokens.next() {
            match token {
                Token::Open => last = Some(Group::read(text, span.start, &mut tokens, 1)?),
                Token::Close => {
                    let why = format!("this {} closes nothing. Remove it.", &text[span.clone()]);
                    return Err((span.start, why));
                }
                _ => {}
            }
        }
        Ok(last)
    }

    fn read(
        text: &str,
        open: usize,
        tokens: &mut impl Iterator<Item = (Token, Range<usize>)>,
        depth: usize,
    ) -> Result<Group, (usize, String)> {
        if depth > MAX_DEPTH {
            return Err((open, format!("brackets can be nested {MAX_DEPTH} deep at most.")));
        }
        let (opener, mut entries, mut current) = (&text[open..=open], Vec::new(), None::<Entry>);
        let closer = if opener == "(" {
            ")"
        } else if opener == "[" {
            "]"
        } else {
            "}"
        };
        while let Some((token, span)) = tokens.next() {
            match (token, &mut current) {
                (Token::Close, _) if text[span.clone()] != *closer => {
                    let found = &text[span.clone()];
                    let why = format!(
                        "this {found} comes while a {opener} is open. Add a {closer} before it, or remove it."
                    );
                    return Err((span.start, why));
                }
                (Token::Close, _) => {
                    entries.extend(current);
                    return Ok(Group { open, close: span.start, entries });
                }
                (Token::Comma, _) => {
                    entries.extend(current.take().map(|it| Entry { end: span.end, ..it }))
                }
                (Token::Colon, Some(entry)) if entry.key.is_none() => {
                    entry.key = Some(std::mem::replace(&mut entry.value, span.end..span.end));
                    entry.end = span.end;
                }
                (Token::Quoted, _) if text[span.clone()].contains('\n') => {
                    let why = "a text in quotes never ends on its line. Add the missing \".";
                    return Err((span.start, why.into()));
                }
                _ => {
                    let group = (token == Token::Open)
                        .then(|| Group::read(text, span.start, tokens, depth + 1))
                        .transpose()?;
                    let end = group.as_ref().map_or(span.end, |group| group.close + 1);
                    let (key, value) =
                        current.take().map(|it| (it.key, it.value)).unwrap_or_default();
                    let start = if value.is_empty() { span.start } else { value.start };
                    current = Some(Entry { key, value: start..end, end, group });
                }
            }
        }
        Err((open, format!("this {opener} is never closed. Add a {closer}.")))
    }

    /// The entries that hold a place, each with its group, from the outside in.
    pub fn lineage(&self, place: usize) -> impl Iterator<Item = (&Group, &Entry)> {
        let inside = move |group| Some((group, Group::entry_at(group, place)?));
        std::iter::successors(inside(self), move |(_, entry)| inside(entry.group.as_ref()?))
    }

    /// The innermost of those that can go and leave the rest well formed.
    pub fn holder_of(&self, text: &str, place: usize) -> Option<(&Group, &Entry)> {
        let in_list = |group: &Group| text[group.open..].starts_with('[');
        self.lineage(place).filter(|(group, it)| it.key.is_some() || in_list(group)).last()
    }

    fn entry_at(&self, place: usize) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.span().contains(&place))
    }

    pub fn field<'a>(&'a self, text: &str, key: &str) -> Option<&'a Entry> {
        self.entries.iter().find(|entry| entry.key_in(text) == Some(key))
    }

    /// Each entry whose key an earlier one in its brackets has.
    pub fn repeats<'a>(&'a self, text: &str, found: &mut Vec<&'a Entry>) {
        let mut keys = std::collections::BTreeSet::new();
        for entry in &self.entries {
            match (entry.key_in(text), &entry.group) {
                (Some(key), _) if !keys.insert(key) => found.push(entry),
                (_, Some(group)) => group.repeats(text, found),
                _ => {}
            }
        }
    }
}
