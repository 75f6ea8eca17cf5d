//! Reading files up to a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::{MIB, printable};

/// An error together with the file that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", printable(&path.to_string_lossy()))]
#[non_exhaustive]
pub struct FileError<E> {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: E,
}

impl<E> FileError<E> {
    /// Blames `cause` on the file at `path`.
    pub fn new(path: &Path, cause: E) -> Self {
        Self { path: path.to_owned(), cause }
    }
}

/// Reads a file, unless it is longer than `limit_bytes` or endless.
pub fn read_file(path: &Path, limit_bytes: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let claimed_bytes = file.metadata()?.len();
    read_limited(file, claimed_bytes, limit_bytes)
}

/// Reads to the end. The claimed size allows a quick refusal, but is not trusted.
pub(crate) fn read_limited(
    reader: impl Read,
    claimed_bytes: u64,
    limit_bytes: usize,
) -> io::Result<Vec<u8>> {
    let too_large = || {
        let message = format!("larger than the limit of {} MiB", limit_bytes / MIB);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    };
    if claimed_bytes > limit_bytes as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(claimed_bytes as usize);
    reader.take(limit_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit_bytes { Err(too_large()) } else { Ok(bytes) }
}

/// One name for all the paths that lead to a file, whether or not it is there yet.
pub fn file_identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => file_identity(folder).join(name),
        _ => Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.into()),
    })
}

/// Whether an output is a device, a pipe or an open descriptor, and so no file to replace.
pub fn is_stream(path: &Path) -> bool {
    // With `>> log`, these lead to an ordinary file.
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|it| path.starts_with(it))
        || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// The drafts of this process, so that a signal can remove them. Some may be gone already.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A buffered output file that appears under its name only when it is [finished](Self::finish).
///
/// Dropping it leaves whatever was there before.
#[derive(Debug)]
pub struct WholeFile {
    writer: BufWriter<File>,
    /// The draft and the name that it will take. Devices and pipes are written directly.
    renaming: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts a file. One that it replaces passes on its permissions, and links to it stay links.
    pub fn create(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(old) if !old.is_file() || is_stream(path) => {
                let stream = File::options().append(true).open(path)?;
                Ok(Self { writer: BufWriter::new(stream), renaming: None })
            }
            // Renaming would replace it all the same, on some systems.
            Ok(old) if old.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            Ok(old) => {
                let file = Self::draft(fs::canonicalize(path)?)?;
                file.writer.get_ref().set_permissions(old.permissions())?;
                Ok(file)
            }
            Err(_) => Self::draft(std::path::absolute(path)?),
        }
    }

    /// Writes a file in one step.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes)?;
        file.finish()
    }

    /// Gives the file its name.
    pub fn finish(self) -> io::Result<()> {
        drop(self.writer.into_inner()?);
        if let Some((draft, path)) = self.renaming {
            draft.persist(path)?;
        }
        Ok(())
    }

    /// Removes the draft of every unfinished file, and lets no new one begin while `exit` runs.
    pub fn discard_all_then(exit: impl FnOnce()) {
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        exit();
    }

    fn draft(path: PathBuf) -> io::Result<Self> {
        let mut drafts = drafts();
        drafts.retain(|draft| draft.exists());
        let folder = path.parent().unwrap_or(&path);
        // Opened by us, because `tempfile` would make it readable by its owner alone.
        let open = |name: &Path| File::create_new(name);
        let (file, draft) =
            tempfile::Builder::new().prefix(".mdspiral-").make_in(folder, open)?.into_parts();
        drafts.push(draft.to_path_buf());
        Ok(Self { writer: BufWriter::new(file), renaming: Some((draft, path)) })
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
