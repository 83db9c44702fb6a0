//! Reads and corrects what people type.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// ` Closest: "name".`, to end a message about a name that does not exist, if any is close.
pub fn closest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wrong, names).map(|name| format!(" Closest: {name:?}.")).unwrap_or_default()
}

/// The name that was most likely meant, if any is close.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing two names takes the product of their lengths.
    const MAX_BYTES: usize = 100;
    let wrong = Some(wrong).filter(|it| it.len() <= MAX_BYTES)?.to_lowercase();
    let distance = |name: &&str| strsim::osa_distance(&wrong, &name.to_lowercase());
    let nearest = names.into_iter().filter(|it| it.len() <= MAX_BYTES).min_by_key(distance);
    nearest.filter(|name| distance(name) <= name.len().max(wrong.len()) / 2)
}

/// Keyboards and file systems differ in how they spell an accent. This is the one spelling.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// A parser for an argument that must be a number in a range.
pub fn number(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |word| {
        let number = word.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}
