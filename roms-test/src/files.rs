//! Reading the small files that describe a run.

use std::io;
use std::path::Path;
use std::sync::Arc;

use mdspiral_formats::{FileError, decode_text, printable, read_file};
use mdspiral_run::PadScript;

/// Far more than any script, scenario, snapshot or screenshot needs.
const MAX_FILE_BYTES: usize = 64 << 20;

pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    read_file(path, MAX_FILE_BYTES)
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode_text(&read_bytes(path)?).into_owned())
}

/// Reads a snapshot or save RAM, for a [`Setup`](mdspiral_run::Setup).
pub fn read_state(path: &Path) -> Result<Arc<[u8]>, FileError<io::Error>> {
    read_bytes(path).map(Into::into).map_err(|cause| FileError::new(path, cause))
}

/// Reads a pad script from a text file. An error names the line.
pub fn read_script(path: &Path) -> Result<PadScript, FileError<io::Error>> {
    let read = || {
        let text = read_text(path)?;
        text.parse().map_err(|error| {
            let is_wrong = |line: &str| line.parse::<PadScript>().is_err();
            let line = text.lines().position(is_wrong).unwrap_or(0) + 1;
            io::Error::new(io::ErrorKind::InvalidData, format!("line {line}: {error}"))
        })
    };
    read().map_err(|cause| FileError::new(path, cause))
}

/// A path as it may appear in a message.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
