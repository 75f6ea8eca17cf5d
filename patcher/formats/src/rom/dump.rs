//! The layouts that copiers left behind, told apart by content.

use std::path::Path;
use std::{fmt, io};

use super::{MAX_ROM_BYTES, RomError, header};
use crate::{Archive, FileError, MIB, read_file};

const COPIER_HEADER_BYTES: usize = 512;
const SMD_BLOCK_BYTES: usize = 16 * 1024;
/// So much of a file shows its layout.
const TELLING_BYTES: usize = COPIER_HEADER_BYTES + SMD_BLOCK_BYTES;
/// The largest ROM with a copier's header, or stored in an archive.
const MAX_FILE_BYTES: usize = MAX_ROM_BYTES + MIB;

/// A step from a dump towards the raw image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// The member of this name was taken from a .zip.
    Unzipped(String),
    /// A copier's 512 bytes were dropped from the front.
    CopierHeaderRemoved,
    /// The odd and even halves of .smd blocks were merged.
    Deinterleaved,
    /// The two bytes of each word were exchanged.
    BytesSwapped,
}

impl fmt::Display for Conversion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unzipped(member) => write!(formatter, "unzipped {member:?}"),
            Self::CopierHeaderRemoved => formatter.write_str("removed a 512-byte copier header"),
            Self::Deinterleaved => formatter.write_str("de-interleaved .smd blocks"),
            Self::BytesSwapped => formatter.write_str("swapped byte pairs back"),
        }
    }
}

/// A file's contents, made raw if they are a ROM and left alone if not.
///
/// Patches work on these, since they need no header.
#[derive(Clone)]
#[non_exhaustive]
pub struct Dump {
    /// The contents after the conversions.
    pub bytes: Vec<u8>,
    /// What was done, in order.
    pub conversions: Vec<Conversion>,
}

impl Dump {
    /// Reads and converts a file.
    pub fn read(path: &Path) -> Result<Self, FileError<RomError>> {
        let bytes =
            read_file(path, MAX_FILE_BYTES).map_err(|error| RomError::from_io(error, RomError::Io));
        bytes.and_then(Self::new).map_err(|cause| FileError::new(path, cause))
    }

    /// Converts a file's contents.
    pub fn new(bytes: Vec<u8>) -> Result<Self, RomError> {
        Archive::refuse_other_kinds(&bytes)?;
        let dump = if Archive::is_one(&bytes) { unzip(&bytes)? } else { straighten(bytes) };
        if dump.bytes.len() > MAX_ROM_BYTES { Err(RomError::TooLarge) } else { Ok(dump) }
    }

    /// Whether the contents have a header, or at least the vectors of a cartridge.
    pub fn is_rom(&self) -> bool {
        header::is_rom(&self.bytes, self.bytes.len())
    }
}

impl RomError {
    fn from_io(error: io::Error, otherwise: fn(io::Error) -> Self) -> Self {
        match error.kind() {
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            _ => otherwise(error),
        }
    }
}

/// Changes the layout only if a header then shows.
fn straighten(bytes: Vec<u8>) -> Dump {
    use Conversion::{BytesSwapped, CopierHeaderRemoved, Deinterleaved};
    let layouts: [&[Conversion]; 6] = [
        &[],
        &[CopierHeaderRemoved, Deinterleaved],
        &[BytesSwapped],
        &[CopierHeaderRemoved],
        &[Deinterleaved],
        &[CopierHeaderRemoved, BytesSwapped],
    ];
    let start = &bytes[..bytes.len().min(TELLING_BYTES)];
    let fits = |steps: &&[Conversion]| header::is_signed(&convert(start.to_vec(), steps));
    let steps = layouts.into_iter().find(fits).unwrap_or_default();
    Dump { bytes: convert(bytes, steps), conversions: steps.to_vec() }
}

fn convert(mut bytes: Vec<u8>, steps: &[Conversion]) -> Vec<u8> {
    for step in steps {
        match step {
            Conversion::CopierHeaderRemoved => {
                bytes.drain(..COPIER_HEADER_BYTES.min(bytes.len()));
            }
            Conversion::Deinterleaved => bytes.chunks_mut(SMD_BLOCK_BYTES).for_each(deinterleave),
            Conversion::BytesSwapped => bytes.chunks_exact_mut(2).for_each(<[u8]>::reverse),
            Conversion::Unzipped(_) => {}
        }
    }
    bytes
}

/// The first half of a block holds the odd addresses, although most descriptions say the even.
fn deinterleave(block: &mut [u8]) {
    let halves = block.to_vec();
    let (odd, even) = halves.split_at(halves.len() / 2);
    for (word, (&even, &odd)) in block.chunks_exact_mut(2).zip(even.iter().zip(odd)) {
        word.copy_from_slice(&[even, odd]);
    }
}

/// Takes the one member that is a ROM, whatever it is called.
fn unzip(bytes: &[u8]) -> Result<Dump, RomError> {
    let damaged = |error| RomError::from_io(error, |error| RomError::BadArchive(error.to_string()));
    let mut archive = Archive::open(bytes).map_err(damaged)?;
    let is_rom = |start, size_bytes| header::is_rom(&straighten(start).bytes, size_bytes);
    match &archive.find(TELLING_BYTES, is_rom).map_err(damaged)?[..] {
        [] => Err(RomError::NoRomInArchive),
        [only] => {
            let mut dump = straighten(archive.read(only, MAX_FILE_BYTES).map_err(damaged)?);
            dump.conversions.insert(0, Conversion::Unzipped(only.clone()));
            Ok(dump)
        }
        [first, second, ..] => Err(RomError::SeveralRomsInArchive(first.clone(), second.clone())),
    }
}
