//! Checks abilities and behaviours, finds what they name, and refuses those that start each other.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Ability, Area, Behaviour, Effect};
use crate::content::{Catalogue, Faults, Files, Library, Source, Vocabulary, each, load_folder};

/// A use keeps a bit for each, and a player is told of its behaviours in a word.
const MAX_VALIDATORS: usize = 64;
const MAX_BEHAVIOURS: usize = 64;
/// Looking for cycles takes the square of their number.
const MAX_ABILITIES: usize = 1024;
/// A player is told of its cooldowns in 16 bits.
const MAX_SECONDS: f32 = 500.0;

/// What effects can name.
pub struct Names<'a> {
    pub vocabulary: &'a Vocabulary,
    pub characters: &'a Catalogue<()>,
    pub bullets: &'a Catalogue<()>,
}

struct Resolver<'a> {
    names: Names<'a>,
    abilities: Catalogue<()>,
    behaviours: Catalogue<()>,
}

/// Abilities go by their names, and not by their files'.
pub fn load_all(
    library: &Library,
    names: Names,
    faults: &mut Faults,
) -> (Catalogue<Ability>, Catalogue<Behaviour>) {
    let mut parsed = BTreeMap::<String, (&str, Ability)>::new();
    let mut abilities = Catalogue::new();
    // Of two with one name, the designer's own takes the blame.
    let (mut paths, usual) =
        (Vec::from_iter(library.files.definitions_in("abilities")), Files::embedded());
    paths.sort_by_key(|path| usual.get(path).is_none());
    for path in paths {
        let mut source = Source::new(library, path, faults);
        let Some(ability) = source.parse::<Ability>() else {
            // It is most likely called after its file, and what names that is not to blame.
            abilities.entry(source.id().to_owned()).or_insert(None);
            continue;
        };
        if let Some((first, _)) = parsed.get(&ability.name) {
            source.fault(
                "name",
                format!("{first} has the name {:?} too, and each must be unique. Give this one another.", ability.name),
            );
        } else if parsed.len() == MAX_ABILITIES {
            source.fault(
                "name",
                format!("there can be {MAX_ABILITIES} abilities, and this is one more."),
            );
            abilities.insert(ability.name, None);
        } else {
            abilities.insert(ability.name.clone(), Some(()));
            parsed.insert(ability.name.clone(), (path, ability));
        }
    }
    let behaviours = load_folder(library, "behaviours", faults, |_| Some(()));
    let resolver = Resolver { names, abilities, behaviours };

    let mut abilities: Catalogue<Ability> =
        resolver.abilities.keys().map(|it| (it.clone(), None)).collect();
    for (name, (path, ability)) in &mut parsed {
        let is_sound = resolver.ability(&mut Source::new(library, path, faults), ability).is_some();
        abilities.insert(name.clone(), is_sound.then(|| ability.clone()));
    }
    let behaviours =
        load_folder(library, "behaviours", faults, |source| resolver.behaviour(source));

    let web = Web { abilities: &abilities, behaviours: &behaviours };
    for (name, (path, _)) in &parsed {
        web.check(Link::Ability(name), &mut Source::new(library, path, faults));
    }
    for path in library.files.definitions_in("behaviours") {
        let mut source = Source::new(library, path, faults);
        web.check(Link::Behaviour(source.id()), &mut source);
    }
    (abilities, behaviours)
}

impl Resolver<'_> {
    fn ability(&self, source: &mut Source, ability: &mut Ability) -> Option<()> {
        if ability.name.is_empty() || ability.name.contains(char::is_whitespace) {
            source.fault("name", "a name is one word. What the HUD shows goes in `title`.".into());
        }
        let times = [
            ("duration", ability.duration),
            ("cooldown_delay", ability.cooldown_delay),
            ("cooldown", ability.cooldown),
        ];
        times
            .into_iter()
            .for_each(|(field, time)| source.check_range(field, time.seconds(), 0.0..=MAX_SECONDS));
        let sizes = match ability.area {
            Some(Area::Sphere { radius }) => vec![radius],
            Some(Area::Capsule { radius, length }) => vec![radius, length],
            Some(Area::Box { size, ahead }) => vec![size.x, size.y, size.z, ahead.abs()],
            None => Vec::new(),
        };
        sizes.into_iter().for_each(|size| source.check_range("area", size, 0.0..=100.0));
        if ability.validators.len() > MAX_VALIDATORS {
            source.fault("validators", format!("an ability can have {MAX_VALIDATORS} validators."));
        }
        for part in ability.colour.to_array() {
            source.check_range("colour", part, 0.0..=100.0);
        }
        let mut outcomes = Vec::new();
        for validator in &mut ability.validators {
            outcomes.push(validator.query.resolve(source, self.names.vocabulary, 0));
            if ability.area.is_none()
                && !(validator.query.is_empty() && validator.on_targets.is_empty())
            {
                source.fault(
                    "validators",
                    "a query and `on_targets` need an `area` to find targets in.".into(),
                );
            }
            outcomes.push(self.effects(source, &mut validator.on_targets));
            outcomes.push(self.effects(source, &mut validator.on_caster));
        }
        each(outcomes).map(drop)
    }

    fn behaviour(&self, source: &mut Source) -> Option<Behaviour> {
        let mut behaviour = Behaviour { id: source.id().to_owned(), ..source.parse()? };
        if self.behaviours.keys().position(|id| *id == behaviour.id) >= Some(MAX_BEHAVIOURS) {
            source.fault(
                "",
                format!("there can be {MAX_BEHAVIOURS} behaviours, and this is one more."),
            );
        }
        source.check_range("every", behaviour.every.seconds(), 0.01..=MAX_SECONDS);
        source.check_range("speed", behaviour.speed, 0.0..=2.5);
        source.check_range("shield", behaviour.shield, 0.0..=1e6);
        behaviour.tags.resolve_as_granted(source, self.names.vocabulary);
        self.effects(source, &mut behaviour.effects)?;
        Some(behaviour)
    }

    fn effects(&self, source: &mut Source, effects: &mut [Effect]) -> Option<()> {
        each(effects.iter_mut().map(|effect| self.effect(source, effect))).map(drop)
    }

    fn effect(&self, source: &mut Source, effect: &mut Effect) -> Option<()> {
        match effect {
            Effect::Damage(amount) => source.check_range("Damage", *amount, 0.0..=1e6),
            Effect::Heal(amount) => source.check_range("Heal", *amount, 0.0..=1e6),
            Effect::Push(metres) => source.check_range("Push", *metres, -2.0..=2.0),
            Effect::Tag(list) | Effect::Untag(list) => {
                list.resolve_as_granted(source, self.names.vocabulary)
            }
            Effect::Spawn(kind, _) => source.resolve("character", kind, self.names.characters)?,
            Effect::Launch(bullet) => source.resolve("bullet", bullet, self.names.bullets)?,
            Effect::Start(behaviour) => source.resolve("behaviour", behaviour, &self.behaviours)?,
            Effect::Use(ability) => source.resolve("ability", ability, &self.abilities)?,
        }
        Some(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link<'a> {
    Ability(&'a str),
    Behaviour(&'a str),
}

impl<'a> Link<'a> {
    fn name(self) -> &'a str {
        let (Link::Ability(name) | Link::Behaviour(name)) = self;
        name
    }
}

/// What starts what.
struct Web<'a> {
    abilities: &'a Catalogue<Ability>,
    behaviours: &'a Catalogue<Behaviour>,
}

impl<'a> Web<'a> {
    fn started_by(&self, link: Link) -> impl Iterator<Item = Link<'a>> + use<'a> {
        let effects: Vec<&Effect> = match link {
            Link::Ability(name) => self.abilities[name].iter().flat_map(Ability::effects).collect(),
            Link::Behaviour(id) => self.behaviours[id].iter().flat_map(|it| &it.effects).collect(),
        };
        effects.into_iter().filter_map(|effect| match effect {
            Effect::Use(it) => Some(Link::Ability(&it.name)),
            Effect::Start(it) => Some(Link::Behaviour(&it.name)),
            _ => None,
        })
    }

    /// Refuses the shortest way round from something to itself.
    fn check(&self, start: Link<'a>, source: &mut Source) {
        let (mut ways, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(way) = ways.pop_front() {
            for next in self.started_by(way[way.len() - 1]).filter(|next| seen.insert(*next)) {
                let way = [&way[..], &[next]].concat();
                if next == start {
                    let names = Vec::from_iter(way.iter().map(|link| link.name())).join(" starts ");
                    let verb = if matches!(way[1], Link::Ability(_)) { "Use" } else { "Start" };
                    let near = format!("{verb}({:?})", way[1].name());
                    return source.fault(
                        &near,
                        format!("this cycle would never end: {names}. Remove one step."),
                    );
                }
                ways.push_back(way);
            }
        }
    }
}
