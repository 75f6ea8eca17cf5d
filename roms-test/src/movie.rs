//! Input that other emulators recorded, frame by frame from power-on.

mod bk2;
mod gmv;

use std::io;
use std::path::Path;

use mdspiral_emu::{PadKind, Region};
use mdspiral_formats::{Archive, FileError, OtherArchive};
use mdspiral_run::{Controls, MovieConsole, PadScript};

use crate::files::read_bytes;

/// About ten hours of two 6-button pads.
const MAX_MEMBER_BYTES: usize = 64 << 20;

/// Why a movie cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MovieError {
    /// The file cannot be read or unpacked.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is no movie.
    #[error("neither a BizHawk movie (.bk2) nor a Gens movie (.gmv)")]
    UnknownFormat,
    /// The file is an archive of a kind that is not read.
    #[error(transparent)]
    Archive(#[from] OtherArchive),
    /// A .zip holds these movies.
    #[error("this .zip holds several movies; unpack one of {0:?}")]
    Several(Vec<String>),
    /// The emulator that made it had this setting, which no console has.
    #[error("the movie was made with BizHawk's setting {0}, which cannot be played")]
    OtherSetting(String),
    /// The file breaks its format.
    #[error("the movie is damaged: {0}")]
    Damaged(String),
    /// The movie was made on this console.
    #[error("this is a movie of the platform {0:?}, not of the Genesis")]
    OtherPlatform(String),
    /// The movie starts from this, which only the emulator that made it can load.
    #[error("the movie starts from {0}; only movies that start at power-on can be played")]
    NotFromPowerOn(&'static str),
    /// The movie uses this control, which is no part of two pads and a reset button.
    #[error("frame {frame} uses {control:?}; only two pads and the reset button can be played")]
    OtherControl {
        /// The frame, from 1.
        frame: u64,
        /// The control's name in the movie.
        control: String,
    },
}

/// A recorded run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Movie {
    script: PadScript,
    frames: u64,
    pads: [PadKind; 2],
    region: Option<Region>,
}

impl Movie {
    /// Reads a BizHawk .bk2 or a Gens .gmv file.
    pub fn read(path: &Path) -> Result<Self, FileError<MovieError>> {
        let read = || Self::parse(&read_bytes(path)?);
        read().map_err(|cause| FileError::new(path, cause))
    }

    /// Takes a movie file's contents, whose format is told by content. It may be zipped once more,
    /// as TASVideos serves it.
    pub fn parse(bytes: &[u8]) -> Result<Self, MovieError> {
        Archive::refuse_other_kinds(bytes)?;
        match Self::parse_unpacked(bytes) {
            Err(MovieError::UnknownFormat) if Archive::is_one(bytes) => {
                Self::parse_unpacked(&only_movie_in(Archive::open(bytes)?)?)
            }
            parsed => parsed,
        }
    }

    fn parse_unpacked(bytes: &[u8]) -> Result<Self, MovieError> {
        if Archive::is_one(bytes) {
            bk2::parse(bytes)
        } else if bytes.starts_with(gmv::MAGIC) {
            gmv::parse(bytes)
        } else {
            Err(MovieError::UnknownFormat)
        }
    }

    /// Its input. The script counts frames, and the first is 1.
    pub fn script(&self) -> &PadScript {
        &self.script
    }

    /// How many frames it has.
    pub fn frames(&self) -> u64 {
        self.frames
    }
}

impl From<Movie> for Controls {
    fn from(Movie { script, pads, region, .. }: Movie) -> Self {
        Self { movie: Some(MovieConsole { pads, region }), ..script.into() }
    }
}

fn only_movie_in(mut archive: Archive) -> Result<Vec<u8>, MovieError> {
    // macOS adds a small file of the same name under __MACOSX.
    let is_movie = |name: &String| {
        let name = name.to_ascii_lowercase();
        (name.ends_with(".bk2") || name.ends_with(".gmv")) && !name.starts_with("__macosx")
    };
    let names = Vec::from_iter(archive.names().into_iter().filter(is_movie));
    match &names[..] {
        [] => Err(MovieError::UnknownFormat),
        [name] => Ok(archive.read(name, MAX_MEMBER_BYTES)?),
        _ => Err(MovieError::Several(names)),
    }
}

#[cfg(test)]
mod tests;
