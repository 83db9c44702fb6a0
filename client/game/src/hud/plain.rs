//! Makes other people's words safe to show.

/// More marks than this on one letter are cut, or they would climb over other lines.
const MOST_MARKS: usize = 3;

/// One line, in any script, without the characters that would steer the text around it.
pub fn plain(text: &str) -> String {
    let steers = |c: &char| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}');
    let mut marks = 0;
    let letters = text.chars().filter(|c| !steers(c)).filter(|c| {
        marks = if unicode_normalization::char::is_combining_mark(*c) { marks + 1 } else { 0 };
        marks <= MOST_MARKS
    });
    letters
        .map(|c| if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_is_kept() {
        for text in
            ["مَرْحَبًا", "你好", "नमस्ते", "می\u{200c}خواهم", "👩\u{200d}🚀❤\u{fe0f}", "<b>{0}</b>"]
        {
            assert_eq!(plain(text), text);
        }
    }

    #[test]
    fn nothing_breaks_the_line_turns_it_round_or_towers_over_it() {
        assert_eq!(plain("a\u{202e}b\u{2067}\nc\u{2028}\u{1b}[2J"), "ab c  [2J");
        assert_eq!(plain(&format!("e{}x", "\u{301}".repeat(90))), "e\u{301}\u{301}\u{301}x");
    }
}
