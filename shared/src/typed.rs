//! Reads and corrects what people type.

use std::ops::RangeInclusive;

/// ` Closest: "name".`, to end a message about a name that does not exist, if any is close.
pub fn closest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let distance = |name: &&str| strsim::damerau_levenshtein(&wrong, &name.to_lowercase());
    let nearest = names
        .into_iter()
        .min_by_key(distance)
        .filter(|name| distance(name) <= name.len().max(wrong.len()) / 2);
    nearest.map(|name| format!(" Closest: {name:?}.")).unwrap_or_default()
}

/// A parser for an argument that must be a number in a range.
pub fn number(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |word| {
        let number = word.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}
