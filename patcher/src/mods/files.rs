//! Where a mod's source and its includes come from.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use mdspiral_asm::{DiskFiles, Files};
use mdspiral_formats::Fingerprint;
use mdspiral_game::Profile;

use super::bundled;

/// `include "profile/NAME"` takes a text from the profile's `[sources]`.
const PROFILE_FOLDER: &str = "profile";
/// `include "mdspiral/NAME"` takes a file of the bundled mods.
const BUNDLED_FOLDER: &str = "mdspiral";

/// A text file that belongs to a mod.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Its name, without a folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

/// A file that a mod reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModInput {
    /// Its name from the mod's folder, which is the same on every machine.
    pub name: String,
    /// Where it is on disk, unless it comes with mdspiral or from the profile.
    pub path: Option<PathBuf>,
    /// The size and the hash of its contents.
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Bundled,
    Disk,
    /// Source that a caller gave as text.
    Text(Vec<SourceFile>),
    /// Source that was made from an ELF object.
    Object(String),
}

pub(crate) struct ModFiles<'a> {
    entry: &'a Path,
    origin: &'a Origin,
    profile: Option<&'a Profile>,
    inputs: RefCell<Vec<ModInput>>,
}

impl<'a> ModFiles<'a> {
    pub(crate) fn new(entry: &'a Path, origin: &'a Origin, profile: Option<&'a Profile>) -> Self {
        Self { entry, origin, profile, inputs: RefCell::default() }
    }

    /// The files that have been read, in that order.
    pub(crate) fn into_inputs(self) -> Vec<ModInput> {
        self.inputs.into_inner()
    }

    /// How a file is named in the ROM, which must not tell where on a disk it was.
    pub(crate) fn short_name(&self, path: &Path) -> String {
        let relative = path.strip_prefix(self.entry.parent().unwrap_or(Path::new("")));
        let short = relative.ok().filter(|relative| relative.is_relative());
        let short = short
            .map_or_else(|| PathBuf::from(path.file_name().unwrap_or_default()), Path::to_owned);
        short.to_string_lossy().replace('\\', "/")
    }

    fn provided(&self, path: &Path) -> Option<&str> {
        let name = path.file_name()?.to_str()?;
        match (path.parent()?.file_name().and_then(|folder| folder.to_str()), self.origin) {
            (Some(PROFILE_FOLDER), _) => self.profile.map_or(Some(""), |p| p.source(name)),
            (Some(BUNDLED_FOLDER), _) | (_, Origin::Bundled) => bundled::file(name),
            _ => None,
        }
    }
}

impl Files for ModFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let own = match self.origin {
            Origin::Disk => DiskFiles.read(path),
            Origin::Object(text) if path == self.entry => Ok(text.clone().into_bytes()),
            Origin::Text(files) => (files.iter().find(|file| path == Path::new(&file.name)))
                .map(|file| file.text.clone().into_bytes())
                .ok_or(io::ErrorKind::NotFound.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        };
        let is_on_disk = own.is_ok() && !matches!(self.origin, Origin::Text(_));
        let bytes = own.or_else(|error| self.provided(path).map(Vec::from).ok_or(error))?;
        let input = ModInput {
            name: self.short_name(path),
            path: is_on_disk.then(|| DiskFiles::spelling(path)),
            fingerprint: Fingerprint::of(&bytes),
        };
        let mut inputs = self.inputs.borrow_mut();
        if !inputs.contains(&input) {
            inputs.push(input);
        }
        Ok(bytes)
    }
}
