//! Which names count as the same, and what a player is called whose name is taken.

use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::MAX_NAME_CHARS;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Only the server puts this in a name.
const MARK: char = '~';

/// The same for names that differ only in case, spacing, or letters that look alike.
pub fn likeness(name: &str) -> String {
    let fold = |text: &str| skeleton(&text.to_lowercase()).collect::<String>().to_lowercase();
    // A capital I passes for l, so a small one must too.
    fold(&name.nfkc().collect::<String>()).replace('i', "l").split_whitespace().collect()
}

/// What a player may be called, best first. Nobody can ask for any but the first.
pub fn choices(wanted: &str, player: PlayerId) -> [String; 3] {
    let is_like_mark = |c: char| likeness(&c.to_string()).contains(&likeness(&MARK.to_string()));
    let plain: String = wanted.nfc().map(|c| if is_like_mark(c) { '-' } else { c }).collect();
    let marked = |digits: usize| {
        let stem: String = plain.chars().take(MAX_NAME_CHARS - digits - 1).collect();
        format!("{stem}{MARK}{}", &player.to_string()[..digits])
    };
    let first = if likeness(&plain).is_empty() { marked(4) } else { plain.clone() };
    [first, marked(4), marked(12)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_one_name() {
        for other in ["BILL", "bi ll", "BiII", "B\u{456}ll", "Bil\u{200b}l", "Ｂｉｌｌ", "Bi11"]
        {
            assert_eq!(likeness(other), likeness("Bill"), "{other}");
        }
        assert_ne!(likeness("Bill"), likeness("Bell"));
        assert_ne!(likeness("bot 1"), likeness("bot 2"));
    }

    #[test]
    fn nobody_can_ask_for_a_marked_name() {
        let marked = choices("Ann", PlayerId(1))[1].clone();

        for wanted in [marked.clone(), marked.replace('~', "\u{223c}"), marked.replace('~', "～")]
        {
            assert_eq!(choices(&wanted, PlayerId(u128::MAX))[0], "Ann-0000");
        }
    }
}
