//! `sounds.ron`: how each sound plays, and which one answers each cue.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Catalogue, Source};
use crate::ids::SoundId;

/// Something that can be heard. One that has no sound is silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Cue {
    // Of an item.
    Fire,
    DryFire,
    /// The three beats of a reload.
    Unload,
    Load,
    Cock,
    Draw,
    Pickup,
    /// A power-up starts or stops.
    Switch,
    /// A loop, while a power-up runs or a vehicle is driven.
    Running,
    // Of a character.
    Step,
    Wade,
    Jump,
    Land,
    Taunt,
    WindUp,
    Swing,
    Throw,
    Hurt,
    Death,
    /// A blow lands on the player, or the player's on an enemy.
    Blow,
    // Of a bullet, an ability and a door.
    Explode,
    Fizzle,
    Cast,
    Slide,
    // Of a shot, by what it hits.
    HitFlesh,
    HitEarth,
    HitStone,
    HitMetal,
    HitWater,
    HitLava,
    // News for the player.
    Hit,
    Kill,
    LowHealth,
    Refusal,
    Ping,
    Chat,
    Wave,
    Objective,
    Victory,
    Defeat,
    // In the menus.
    Hover,
    Click,
    Back,
    // Ambience: five loops, and two calls that come now and then.
    Wind,
    Night,
    Dark,
    Water,
    Lava,
    DayCall,
    NightCall,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Sound {
    pub volume: f32,
    /// It is silent from this many metres on.
    pub reach: f32,
    /// How many of it may play at once.
    pub voices: u8,
    /// Multiplies its loudness when sounds compete for a voice.
    pub priority: f32,
    /// The most that its pitch strays, as a share.
    pub detune: f32,
    /// The paths of its variants.
    #[serde(skip)]
    pub takes: Vec<String>,
}

impl Default for Sound {
    fn default() -> Sound {
        Sound {
            volume: 0.5,
            reach: 30.0,
            voices: 3,
            priority: 1.0,
            detune: 0.05,
            takes: Vec::new(),
        }
    }
}

/// Whose cue it is. Each is named by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker<'a> {
    Anything,
    Character(&'a str),
    Item(&'a str),
    Bullet(&'a str),
    Ability(&'a str),
    Fixture(&'a str),
}

type Cues = BTreeMap<Cue, SoundId>;

/// What one maker sounds like.
struct Timbre {
    pitch: f32,
    cues: Cues,
}

pub struct Soundscape {
    /// By [`SoundId`].
    pub sounds: Vec<Sound>,
    defaults: Cues,
    /// In the order of [`MAKERS`].
    timbres: [BTreeMap<String, Timbre>; MAKERS.len()],
}

const MAKERS: [&str; 5] = ["character", "item", "bullet", "ability", "fixture"];

impl Soundscape {
    /// The sound and its pitch: the maker's own, or else the default one.
    pub fn answer(&self, maker: Maker, cue: Cue) -> Option<(SoundId, f32)> {
        let timbre = match maker {
            Maker::Anything => None,
            Maker::Character(id) => self.timbres[0].get(id),
            Maker::Item(id) => self.timbres[1].get(id),
            Maker::Bullet(id) => self.timbres[2].get(id),
            Maker::Ability(id) => self.timbres[3].get(id),
            Maker::Fixture(id) => self.timbres[4].get(id),
        };
        let sound = timbre.and_then(|it| it.cues.get(&cue)).or(self.defaults.get(&cue))?;
        Some((*sound, timbre.map_or(1.0, |it| it.pitch)))
    }
}

/// A WAV file's sound, with its channels mixed into one.
pub struct Recording {
    /// Samples a second.
    pub rate: u32,
    /// From -1 to 1. There is at least one.
    pub samples: Vec<f32>,
}

impl Recording {
    pub fn read(bytes: &[u8]) -> Result<Recording, String> {
        let (spec, mut reader) = open(bytes)?;
        let full = 2f32.powi(i32::from(spec.bits_per_sample) - 1);
        let samples: Result<Vec<f32>, _> = match spec.sample_format {
            hound::SampleFormat::Float => reader.samples::<f32>().collect(),
            hound::SampleFormat::Int => {
                reader.samples::<i32>().map(|it| it.map(|it| it as f32 / full)).collect()
            }
        };
        let mix = |frame: &[f32]| {
            let mean = frame.iter().sum::<f32>() / frame.len() as f32;
            if mean.is_finite() { mean.clamp(-1.0, 1.0) } else { 0.0 }
        };
        let samples = samples.map_err(unreadable)?.chunks(spec.channels.into()).map(mix).collect();
        Ok(Recording { rate: spec.sample_rate, samples })
    }
}

/// Checks as much as can be without reading every sample, which a server has no use for.
fn open(bytes: &[u8]) -> Result<(hound::WavSpec, hound::WavReader<&[u8]>), String> {
    let reader = hound::WavReader::new(bytes).map_err(unreadable)?;
    let spec = reader.spec();
    let needed = u64::from(reader.len()) * u64::from(spec.bits_per_sample / 8);
    if reader.duration() == 0 || needed > hound::WavReader::new(bytes).map_or(0, rest_of) {
        return Err("is empty or cut short. Export it again".into());
    }
    if !(4000..=192_000).contains(&spec.sample_rate) {
        return Err(format!("has {} samples a second. Use 4000 to 192000", spec.sample_rate));
    }
    Ok((spec, reader))
}

fn rest_of(reader: hound::WavReader<&[u8]>) -> u64 {
    reader.into_inner().len() as u64
}

fn unreadable(error: hound::Error) -> String {
    format!("is not plain WAV ({error}). Export it as 16-bit PCM")
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename = "Sounds")]
struct File {
    sounds: BTreeMap<String, Sound>,
    defaults: BTreeMap<Cue, String>,
    /// Cues that several makers share.
    sets: BTreeMap<String, BTreeMap<Cue, String>>,
    characters: BTreeMap<String, Entry>,
    items: BTreeMap<String, Entry>,
    bullets: BTreeMap<String, Entry>,
    abilities: BTreeMap<String, Entry>,
    fixtures: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    set: Option<String>,
    pitch: Option<f32>,
    cues: BTreeMap<Cue, String>,
}

/// `known` is in the order of [`MAKERS`].
pub(super) fn load(
    source: &mut Source,
    known: [Catalogue<()>; MAKERS.len()],
) -> Option<Soundscape> {
    let mut file: File = source.parse()?;
    for (name, sound) in &mut file.sounds {
        check(source, name, sound);
    }
    let names: Catalogue<()> = file.sounds.keys().map(|name| (name.clone(), Some(()))).collect();
    let resolve = |source: &mut Source, cues: &BTreeMap<Cue, String>| -> Cues {
        let mut find = |name| Some(SoundId(source.find("sound", name, &names)?.0));
        cues.iter().filter_map(|(cue, name)| Some((*cue, find(name)?))).collect()
    };
    let defaults = resolve(source, &file.defaults);
    let sets: Catalogue<Cues> =
        file.sets.iter().map(|(name, cues)| (name.clone(), Some(resolve(source, cues)))).collect();

    let entries = [file.characters, file.items, file.bullets, file.abilities, file.fixtures];
    let timbres = std::array::from_fn(|sort| {
        let timbres = entries[sort].iter().map(|(id, entry)| {
            source.find(MAKERS[sort], id, &known[sort]);
            let set = entry.set.as_ref().and_then(|name| source.find("set", name, &sets));
            let mut cues = set.map(|(_, cues)| cues.clone()).unwrap_or_default();
            cues.extend(resolve(source, &entry.cues));
            let pitch = entry.pitch.unwrap_or(1.0);
            check_range(source, id, "pitch", pitch, (0.25, 4.0));
            (id.clone(), Timbre { pitch, cues })
        });
        timbres.collect()
    });
    Some(Soundscape { sounds: file.sounds.into_values().collect(), defaults, timbres })
}

fn check(source: &mut Source, name: &str, sound: &mut Sound) {
    check_range(source, name, "volume", sound.volume, (0.0, 4.0));
    check_range(source, name, "reach", sound.reach, (1.0, 2000.0));
    check_range(source, name, "voices", sound.voices.into(), (1.0, 16.0));
    check_range(source, name, "priority", sound.priority, (0.01, 100.0));
    check_range(source, name, "detune", sound.detune, (0.0, 0.5));
    let line = format!("{name:?}");
    for path in (1..).map(|take| format!("sounds/{name}_{take}.wav")) {
        let Some(bytes) = source.files().find(&path).transpose() else { break };
        if let Err(why) = bytes.and_then(|bytes| open(&bytes).map(drop)) {
            sound.takes.push(path.clone());
            source.fault(&line, format!("{path} {why}."));
            break;
        }
        sound.takes.push(path);
    }
    if sound.takes.is_empty() {
        source.fault(&line, format!("sound {line} needs the file sounds/{name}_1.wav."));
    }
}

/// Every entry has the same fields, so the fault goes on the line of the entry's name.
fn check_range(source: &mut Source, name: &str, field: &str, value: f32, (low, high): (f32, f32)) {
    if !(low..=high).contains(&value) {
        let message = format!("{field} of {name:?} must be from {low} to {high}, not {value}.");
        source.fault(&format!("{name:?}"), message);
    }
}
