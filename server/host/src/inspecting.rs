//! `inspect-model`: the way from a glTF file to a definition in a content folder.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use ravelin_shared::content::inspect::{Purpose, inspect};
use ravelin_shared::content::{Files, model};
use ravelin_shared::typed::{composed, number};

#[derive(Args)]
pub struct Options {
    /// A .glb or .gltf file, best in the `models` folder of your content
    file: PathBuf,
    /// What to define it as [default: a weapon if it is slender and has no bones]
    #[arg(long = "as", value_enum, value_name = "SORT")]
    sort: Option<Sort>,
    /// A character's height, or a weapon's length from its grip [default: about 1.8, or 1]
    #[arg(long, value_name = "METRES", value_parser = number(0.2..=10.0))]
    size: Option<f32>,
    /// Also write the definition into the content folder, unless a file is in the way
    #[arg(long)]
    save: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sort {
    Character,
    Weapon,
}

/// The definition is its result. What to do with it goes to standard error, past any redirection.
pub fn run(options: &Options, content: Option<&Path>) -> Result<()> {
    let file = &options.file;
    let refusal = |why: String| anyhow!("{} {why}.", file.display());
    let mut companions = Vec::new();
    let packed = model::pack(read(file).map_err(refusal)?.into(), |name| {
        let place = file.with_file_name(name);
        let bytes =
            read(&place).map_err(|why| format!("{why}. It belongs at {}", place.display()))?;
        companions.push(format!("{name:?}"));
        Ok(bytes.into())
    });
    let (packed, home) = (packed.map_err(refusal)?, home_of(file, content));
    let name = composed(&file.file_name().unwrap_or_default().to_string_lossy());
    let path = home.as_ref().map_or(format!("models/{name}"), |it| it.1.clone());
    ensure!(
        Files::embedded().get(&path).is_none_or(|usual| *usual == *packed),
        "{path} would take the place of a default model, which other kinds use. Give the file another name."
    );
    let purpose = options.sort.map(|sort| match sort {
        Sort::Character => Purpose::Character,
        Sort::Weapon => Purpose::Weapon,
    });
    let inspection = inspect((&path, packed), purpose, options.size).map_err(refusal)?;
    io::stdout().write_all(inspection.text.as_bytes())?;

    let is_character = inspection.purpose == Purpose::Character;
    let folder = home.as_ref().map(|it| &*it.0).or(content).unwrap_or(Path::new("DIR"));
    let id = id_for(&name);
    let place =
        folder.join(if is_character { "characters" } else { "weapons" }).join(format!("{id}.ron"));
    if home.is_none() {
        ensure!(
            !options.save,
            "{} is in no content folder. Copy it into DIR/models first.",
            file.display()
        );
        let with = if companions.is_empty() {
            String::new()
        } else {
            format!(", with {}", companions.join(", "))
        };
        eprintln!("Copy the model to {}{with}.", folder.join(&path).display());
    }
    if options.save {
        fs::create_dir_all(place.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&place))
            .and_then(|mut file| file.write_all(inspection.text.as_bytes()))
            .with_context(|| format!("cannot write {}", place.display()))?;
        eprintln!("Saved as {}.", place.display());
    } else {
        eprintln!("Save this as {}, with > or with --save.", place.display());
    }
    match is_character {
        true => eprintln!("Then see it with: ravelin preview {id} --content {folder:?}"),
        false => eprintln!("Then give it to a monster with: ai: (weapon: {id:?})"),
    }
    Ok(())
}

/// An error finishes a sentence that begins with the file's name.
fn read(path: &Path) -> Result<Vec<u8>, String> {
    let why = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "is not there".to_owned(),
        _ => format!("cannot be read ({error})"),
    };
    let (about, most) = (fs::metadata(path).map_err(why)?, Files::MAX_FILE_BYTES as u64);
    if !about.is_file() {
        return Err("is not a file".into());
    }
    if about.len() > most {
        let (size, most) = (about.len().div_ceil(1 << 20), most >> 20);
        return Err(format!("is {size} MB, and the most is {most} MB. Make it smaller"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).map_err(why)?;
    Ok(bytes)
}

/// The content folder that a model is in, and its path there: `content`, or else the one that holds
/// a folder of models above it.
fn home_of(file: &Path, content: Option<&Path>) -> Option<(PathBuf, String)> {
    let whole = file.canonicalize().ok()?;
    let is_models = |it: &&Path| it.file_name().is_some_and(|name| name == "models");
    let above = |file: &Path| Some(file.ancestors().find(is_models)?.parent()?.to_owned());
    let folder = content.map(Path::to_owned).or_else(|| above(file)).or_else(|| above(&whole))?;
    let folder = if folder.as_os_str().is_empty() { ".".into() } else { folder };
    let inside = whole.strip_prefix(folder.canonicalize().ok()?).ok()?;
    let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
    Some((folder, composed(&parts.join("/"))))
}

/// One word for the console, which takes no default definition's place.
fn id_for(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or(name, |it| it.0).to_lowercase();
    let words: Vec<_> =
        stem.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let id = words.join("_");
    let is_taken = Files::embedded().iter().any(|(path, _)| path.ends_with(&format!("/{id}.ron")));
    if is_taken || id.is_empty() { format!("my_{id}") } else { id }
}
