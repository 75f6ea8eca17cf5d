//! Where sources and included data come from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// No source or data file that gives at most 32 MiB of output needs to be larger.
const LARGEST_FILE_BYTES: u64 = 256 << 20;

/// A place to read files from.
pub trait Files {
    /// The bytes of a file. [`io::ErrorKind::NotFound`] makes the assembler try its next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The file system, which ignores letter case as Windows does when the exact name is missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl DiskFiles {
    /// The path of the file that is read for `path`, in the letter case that it has on disk.
    pub fn spelling(path: &Path) -> PathBuf {
        respell(path).filter(|_| !path.exists()).unwrap_or_else(|| path.to_owned())
    }
}

impl Files for DiskFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = File::open(path).or_else(|error| File::open(respell(path).ok_or(error)?))?;
        let mut bytes = Vec::new();
        if file.metadata()?.len() > LARGEST_FILE_BYTES
            || file.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64
                > LARGEST_FILE_BYTES
        {
            let limit = LARGEST_FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        Ok(bytes)
    }
}

/// The path of an existing file that differs from `path` only in letter case.
fn respell(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::from("."), |folder, component| {
        let exact = folder.join(component);
        if !matches!(component, Component::Normal(_)) || exact.exists() {
            return Some(exact);
        }
        let names = fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name());
        Some(folder.join(names.filter(|name| name.eq_ignore_ascii_case(component)).min()?))
    })
}

/// Files held in memory. Their names ignore letter case.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> MemoryFiles {
        MemoryFiles::default()
    }

    /// Adds or replaces a file.
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> MemoryFiles {
        self.0.insert(key(path.as_ref()), bytes.as_ref().to_vec());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&key(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

fn key(path: &Path) -> PathBuf {
    let mut key = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if key.pop() => {}
            _ => key.push(component.as_os_str().to_ascii_lowercase()),
        }
    }
    key
}
