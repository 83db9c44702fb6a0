//! Reads what the name of a bone, a mesh or a clip says, in the styles that rigging tools use.

/// In lower case.
pub struct Words(Vec<String>);

pub const WEAPONS: &[&str] = &[
    "weapon",
    "sword",
    "greatsword",
    "longsword",
    "axe",
    "battleaxe",
    "blade",
    "dagger",
    "knife",
    "spear",
    "mace",
    "hammer",
    "club",
    "staff",
    "wand",
    "katana",
    "scythe",
    "bow",
    "crossbow",
    "gun",
    "rifle",
    "pistol",
];

impl Words {
    /// `mixamorig:RightHandIndex1` has `mixamorig`, `right`, `hand`, `index` and `1`.
    pub fn of(name: &str) -> Words {
        let (letters, mut text): (Vec<char>, _) = (name.chars().collect(), String::new());
        for (nth, letter) in letters.iter().enumerate() {
            let (before, after) = (letters[nth.saturating_sub(1)], letters.get(nth + 1));
            let is_capital = letter.is_uppercase()
                && (before.is_lowercase() || after.is_some_and(|it| it.is_lowercase()));
            if is_capital || (before.is_alphabetic() && letter.is_numeric()) {
                text.push(' ');
            }
            text.extend(letter.to_lowercase());
        }
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        Words(words.map(String::from).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The place of the first of the stems that starts one of its words.
    pub fn rank(&self, stems: &[&str]) -> Option<usize> {
        stems.iter().position(|stem| self.0.iter().any(|word| word.starts_with(stem)))
    }

    pub fn has(&self, stems: &[&str]) -> bool {
        self.rank(stems).is_some()
    }

    /// For names that run their words together.
    pub fn holds(&self, parts: &[&str]) -> bool {
        self.0.iter().any(|word| parts.iter().any(|part| word.contains(part)))
    }

    /// Whole words only, since a bow is no bowl.
    pub fn names(&self, things: &[&str]) -> bool {
        self.0.iter().any(|word| things.contains(&word.as_str()))
    }

    /// 1 for the left, -1 for the right, and otherwise 0.
    pub fn side(&self) -> f32 {
        let is = |letter, word| self.names(&[letter]) || self.has(&[word]);
        f32::from(is("l", "left")) - f32::from(is("r", "right"))
    }
}
