//! Edits a text word by word. Loading content is slow, so few runs should be spent on broken syntax.

use std::ops::Range;

const NUMBERS: [&str; 20] = [
    "0",
    "-1",
    "1",
    "2",
    "3",
    "0.0",
    "-1.0",
    "0.5",
    "1e-30",
    "0.001",
    "255",
    "256",
    "65536",
    "4294967295",
    "18446744073709551615",
    "5000.0",
    "1e9",
    "1e38",
    "inf",
    "NaN",
];

/// Where the numbers are, or else the words.
fn tokens(text: &[u8], are_numbers: bool) -> Vec<Range<usize>> {
    let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(byte);
    let mut end = 0;
    let runs = text.chunk_by(|a, b| is_inner(a) == is_inner(b)).filter_map(|run| {
        end += run.len();
        let is_number = run[0].is_ascii_digit() || run[0] == b'-';
        (is_inner(&run[0]) && is_number == are_numbers).then_some(end - run.len()..end)
    });
    runs.collect()
}

/// `place` picks where, and `with` what goes there.
pub fn edit(text: &mut Vec<u8>, how: u8, place: usize, with: &[u8]) -> Option<()> {
    let tokens = tokens(text, how % 8 < 3);
    let pick = |nth: usize| Some(tokens[nth.checked_rem(tokens.len())?].clone());
    let choice = with.iter().take(2).rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte));
    let (here, there) = (pick(place)?, pick(choice)?);
    let (span, new) = match how % 8 {
        0 | 1 => (here, NUMBERS[choice % NUMBERS.len()].into()),
        2 | 3 => (here, text[there].to_vec()),
        4 => (here, with.to_vec()),
        5 => (here.start..here.start, with.to_vec()),
        6 => (here.start..pick(place + choice % 4 + 1)?.start.max(here.start), Vec::new()),
        _ => {
            let run = &text[here.start..pick(place + choice % 8 + 1)?.start.max(here.start)];
            (here.start..here.start, run.to_vec())
        }
    };
    text.splice(span, new);
    Some(())
}
