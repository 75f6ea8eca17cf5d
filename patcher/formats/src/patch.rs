//! Patch files: telling their formats apart, applying them and making them.

mod beat;
mod bps;
mod error;
mod evidence;
mod ips;
mod reader;
mod ups;
mod xdelta;

use std::fmt;
use std::path::Path;

pub use error::{DiffError, Fingerprint, PatchError};
pub use evidence::Evidence;

use crate::{Archive, FileError, MAX_ROM_BYTES, read_file};

/// Room for a patch that changes every other byte of the largest ROM.
const MAX_FILE_BYTES: usize = 4 * MAX_ROM_BYTES;
const LONGEST_MAGIC_BYTES: usize = ips::MAGIC.len();

/// A kind of patch file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchFormat {
    /// Records of bytes, with no checksum, for up to 16 MiB.
    Ips,
    /// Copies and new bytes, with checksums.
    Bps,
    /// The exclusive or of two files, with checksums.
    Ups,
    /// VCDIFF as xdelta3 writes it. It can be applied, but not made.
    Xdelta,
}

impl PatchFormat {
    /// The format that a file's extension stands for.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ips" => Some(Self::Ips),
            "bps" => Some(Self::Bps),
            "ups" => Some(Self::Ups),
            "xdelta" | "xdelta3" | "vcdiff" => Some(Self::Xdelta),
            _ => None,
        }
    }

    fn from_contents(bytes: &[u8]) -> Option<Self> {
        let magics = [
            (Self::Ips, ips::MAGIC),
            (Self::Bps, bps::MAGIC),
            (Self::Ups, ups::MAGIC),
            (Self::Xdelta, xdelta::MAGIC),
        ];
        magics.into_iter().find_map(|(format, magic)| bytes.starts_with(magic).then_some(format))
    }
}

impl fmt::Display for PatchFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ips => "IPS",
            Self::Bps => "BPS",
            Self::Ups => "UPS",
            Self::Xdelta => "xdelta",
        })
    }
}

/// Whether a wrong checksum stops a patch.
#[derive(Clone, Copy, PartialEq)]
enum Checksums {
    Enforced,
    Ignored,
}

/// The contents of a patch file. Its result is exactly its target: no header field is fixed.
#[derive(Clone)]
pub struct Patch {
    format: PatchFormat,
    bytes: Vec<u8>,
}

impl Patch {
    /// Reads a patch file.
    pub fn read(path: &Path) -> Result<Self, FileError<PatchError>> {
        let read = || Self::new(read_file(path, MAX_FILE_BYTES)?);
        read().map_err(|cause| FileError::new(path, cause))
    }

    /// Takes a patch, or a .zip that holds one. The format is told by content.
    pub fn new(bytes: Vec<u8>) -> Result<Self, PatchError> {
        Archive::refuse_other_kinds(&bytes)?;
        let bytes = if Archive::is_one(&bytes) { unzip(&bytes)? } else { bytes };
        let format = PatchFormat::from_contents(&bytes).ok_or(PatchError::UnknownFormat)?;
        Ok(Self { format, bytes })
    }

    /// Its format.
    pub fn format(&self) -> PatchFormat {
        self.format
    }

    /// Whether it has a checksum that fails on a wrong ROM. IPS has none, nor has `xdelta3 -n`.
    pub fn checks_its_rom(&self) -> bool {
        match self.format {
            PatchFormat::Ips => false,
            PatchFormat::Bps | PatchFormat::Ups => true,
            PatchFormat::Xdelta => xdelta::has_checksums(&self.bytes),
        }
    }

    /// Makes the target from `source`, if every checksum that the format has agrees.
    pub fn apply(&self, source: &[u8]) -> Result<Vec<u8>, PatchError> {
        self.run(source, Checksums::Enforced)
    }

    /// Applies the patch whatever its checksums say. A ROM that is the target already stays so.
    pub fn force(&self, source: &[u8]) -> Result<Vec<u8>, PatchError> {
        match self.run(source, Checksums::Ignored) {
            Err(PatchError::AlreadyApplied) => Ok(source.to_vec()),
            result => result,
        }
    }

    /// The patch that undoes this one. Only UPS holds what that takes.
    pub fn reversed(&self) -> Result<Self, PatchError> {
        match self.format {
            PatchFormat::Ups => Ok(Self { format: self.format, bytes: ups::reverse(&self.bytes)? }),
            format => Err(PatchError::OneWay(format)),
        }
    }

    fn run(&self, source: &[u8], checksums: Checksums) -> Result<Vec<u8>, PatchError> {
        match self.format {
            PatchFormat::Ips => ips::apply(&self.bytes, source),
            PatchFormat::Bps => beat::apply(&self.bytes, source, checksums, bps::decode),
            PatchFormat::Ups => beat::apply(&self.bytes, source, checksums, ups::decode),
            PatchFormat::Xdelta => xdelta::apply(&self.bytes, source, checksums),
        }
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Patch({}, {} bytes)", self.format, self.bytes.len())
    }
}

/// Makes the patch file that turns `old` into `new`.
pub fn diff(old: &[u8], new: &[u8], format: PatchFormat) -> Result<Vec<u8>, DiffError> {
    if old.len().max(new.len()) > MAX_ROM_BYTES {
        return Err(DiffError::TooLarge);
    }
    match format {
        PatchFormat::Ips => ips::diff(old, new),
        PatchFormat::Bps => Ok(bps::diff(old, new)),
        PatchFormat::Ups => Ok(ups::diff(old, new)),
        PatchFormat::Xdelta => Err(DiffError::ReadOnly(format)),
    }
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>, PatchError> {
    let mut archive = Archive::open(bytes)?;
    let is_patch = |start: Vec<u8>, _| PatchFormat::from_contents(&start).is_some();
    match &archive.find(LONGEST_MAGIC_BYTES, is_patch)?[..] {
        [] => Err(PatchError::UnknownFormat),
        [only] => Ok(archive.read(only, MAX_FILE_BYTES)?),
        [first, second, ..] => Err(PatchError::SeveralInArchive(first.clone(), second.clone())),
    }
}

/// Refuses a claimed size before anything of that size is allocated.
fn within_limit(target_bytes: usize) -> Result<usize, PatchError> {
    if target_bytes <= MAX_ROM_BYTES {
        Ok(target_bytes)
    } else {
        Err(PatchError::TooLarge(target_bytes))
    }
}

/// Appends `length` bytes from `start` on, which may run into the bytes being appended.
fn copy_within(target: &mut Vec<u8>, start: usize, length: usize) -> Result<(), PatchError> {
    if start >= target.len() {
        return Err(PatchError::Damaged("it copies bytes that it has not made yet"));
    }
    let end = target.len() + length;
    while target.len() < end {
        let step = (target.len() - start).min(end - target.len());
        target.extend_from_within(start..start + step);
    }
    Ok(())
}

/// How many bytes are the same at the start of both.
fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    const STEP: usize = 16;
    let blocks = one.as_chunks::<STEP>().0.iter().zip(other.as_chunks::<STEP>().0);
    let coarse = blocks.take_while(|(one, other)| one == other).count() * STEP;
    coarse
        + one[coarse..].iter().zip(&other[coarse..]).take_while(|(one, other)| one == other).count()
}
