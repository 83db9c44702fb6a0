//! Writes the generated art to `assets/`, or to the folder that the first argument names.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: ravelin-forge [FOLDER]";

fn main() -> Result<()> {
    let folder = match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [] => Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
        [flag] if flag == "-h" || flag == "--help" => {
            println!("{USAGE}\nWrites the art and the sounds. FOLDER defaults to assets/.");
            return Ok(());
        }
        [folder] if !folder.to_string_lossy().starts_with('-') => PathBuf::from(folder),
        _ => bail!(USAGE),
    };
    for (name, bytes) in ravelin_forge::generate() {
        let path = folder.join(&name);
        let parent = path.parent().expect("a joined path has a parent");
        fs::create_dir_all(parent)
            .and_then(|()| fs::write(&path, &bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{name}: {} kB", bytes.len().div_ceil(1000));
    }
    Ok(())
}
