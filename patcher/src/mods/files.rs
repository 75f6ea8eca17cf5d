//! Where a mod's source and its includes come from.

use std::io;
use std::path::{Path, PathBuf};

use mdspiral_asm::{DiskFiles, Files};
use mdspiral_game::Profile;

use super::bundled;

/// `include "profile/NAME"` takes a text from the profile's `[sources]`.
const PROFILE_FOLDER: &str = "profile";
/// `include "mdspiral/NAME"` takes a file of the bundled mods.
const BUNDLED_FOLDER: &str = "mdspiral";

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Bundled,
    Disk,
    /// Source that a caller gave as text.
    Text(String),
    /// Source that was made from an ELF object.
    Object(String),
}

pub(crate) struct ModFiles<'a> {
    pub(crate) entry: &'a Path,
    pub(crate) origin: &'a Origin,
    pub(crate) profile: Option<&'a Profile>,
}

impl ModFiles<'_> {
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
            Origin::Text(text) | Origin::Object(text) if path == self.entry => {
                Ok(text.clone().into_bytes())
            }
            _ => Err(io::ErrorKind::NotFound.into()),
        };
        own.or_else(|error| self.provided(path).map(|text| text.as_bytes().to_vec()).ok_or(error))
    }
}
