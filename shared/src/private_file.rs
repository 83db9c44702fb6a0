//! Writes files that appear whole or not at all, and that only their owner can read.

use std::fs::DirBuilder;
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path};

use tempfile::NamedTempFile;

/// Leaves alone a file that is there already, which another program may just have made.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match draft(path, bytes)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist(path).map(drop).map_err(|failure| failure.error)
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let (path, mut builder) = (path::absolute(path)?, DirBuilder::new());
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
