//! Where results go: files that are written whole or not at all, and the terminal.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use mdspiral_formats::{WholeFile, printable};

pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    stream(Some(path), |file| Ok(file.write_all(bytes)?))
}

pub(crate) fn create_folder(path: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", shown(path)))
}

/// Lets `write` fill the file at `path`, or standard output. The file appears only on `Ok`.
pub(crate) fn stream<T>(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let Some(path) = path else {
        return write_to(&mut BufWriter::new(StandardOutput), "standard output", write);
    };
    let name = shown(path);
    let cannot_write = || format!("cannot write {name}");
    let mut file = WholeFile::create(path).with_context(cannot_write)?;
    let result = write_to(&mut file, &name, write)?;
    file.finish().with_context(cannot_write)?;
    Ok(result)
}

/// Writes text to standard output.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    stream(None, |stdout| Ok(stdout.write_all(for_terminal(text).as_bytes())?))
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub(crate) fn message(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", for_terminal(text));
}

/// A path as it may appear in a message.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Spells out every control character but line breaks and tabs, whichever file it came from.
fn for_terminal(text: impl Display) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.to_string().split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Runs `write`. If the destination failed, the error names it, however `write` wrapped that.
fn write_to<T>(
    destination: &mut dyn Write,
    name: &str,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut watched = Watched { destination, failure: None };
    let result = write(&mut watched);
    let _ = watched.flush();
    watched.failure.map_or(result, |error| Err(error).context(format!("cannot write {name}")))
}

/// A writer that keeps its first error.
struct Watched<'a> {
    destination: &'a mut dyn Write,
    failure: Option<io::Error>,
}

impl Watched<'_> {
    fn remember(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        self.failure.get_or_insert(error);
        kind.into()
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.destination
            .write_all(bytes)
            .map(|()| bytes.len())
            .map_err(|error| self.remember(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.flush().map_err(|error| self.remember(error))
    }
}

/// Drops what a closed pipe refuses, so that a command piped into `head` still reaches its verdict.
struct StandardOutput;

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
