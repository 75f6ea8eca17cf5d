//! VCDIFF (RFC 3284) as xdelta3 writes it: with a checksum for each window, and LZMA.

mod instructions;
mod sections;
mod window;

use super::reader::{CUT_SHORT, HUGE_NUMBER, Reader};
use super::{Checksums, PatchError, within_limit};
use crate::printable;
use sections::Unpacker;
use window::{Segment, Window};

pub(super) const MAGIC: &[u8] = b"\xD6\xC3\xC4\x00";

const HAS_COMPRESSOR: u8 = 1;
const HAS_CODE_TABLE: u8 = 2;
const HAS_APPLICATION_HEADER: u8 = 4;

const DJW: u8 = 1;
const LZMA: u8 = 2;
const FGK: u8 = 16;
/// xdelta3's letters for bzip2, gzip, compress and xz.
const EXTERNAL_COMPRESSORS: [&str; 4] = ["B", "G", "Z", "Y"];

/// With its smallest windows, xdelta3 needs 2,048 for the largest ROM.
const MAX_WINDOWS: usize = 1 << 16;

const DIGIT_BASE: usize = 128;
const MORE_DIGITS: u8 = 0x80;

pub(super) fn apply(
    patch: &[u8],
    source: &[u8],
    checksums: Checksums,
) -> Result<Vec<u8>, PatchError> {
    let mut reader = Reader::new(&patch[MAGIC.len()..]);
    let compressor = read_header(&mut reader)?;
    let windows = read_windows(reader)?;
    let total =
        windows.iter().fold(0_usize, |total, window| total.saturating_add(window.target_bytes));
    let mut target = Vec::with_capacity(within_limit(total)?);
    if total == source.len() && is_target(&windows, source) {
        return Err(PatchError::AlreadyApplied);
    }
    let mut unpacker = Unpacker::new(&windows, compressor)?;
    for window in &windows {
        let segment = match &window.segment {
            Segment::None => &[][..],
            Segment::Source(range) => source.get(range.clone()).ok_or(PatchError::RomTooShort)?,
            Segment::Target(range) => target.get(range.clone()).ok_or(instructions::BAD_ADDRESS)?,
        };
        let made = instructions::run(&unpacker.sections(window)?, segment, window.target_bytes)?;
        if checksums == Checksums::Enforced {
            window.verify(&made)?;
        }
        target.extend(made);
    }
    Ok(target)
}

pub(super) fn has_checksums(patch: &[u8]) -> bool {
    let mut reader = Reader::new(&patch[MAGIC.len()..]);
    let windows = read_header(&mut reader).and_then(|_| read_windows(reader));
    windows.is_ok_and(|windows| windows.iter().all(|window| window.adler32.is_some()))
}

/// Returns the number of the secondary compressor, if there is one.
fn read_header(reader: &mut Reader) -> Result<Option<u8>, PatchError> {
    let flags = reader.byte()?;
    if flags & !(HAS_COMPRESSOR | HAS_CODE_TABLE | HAS_APPLICATION_HEADER) != 0 {
        return Err(PatchError::Damaged("its header has unknown flags"));
    }
    let compressor = (flags & HAS_COMPRESSOR != 0).then(|| reader.byte()).transpose()?;
    if flags & HAS_CODE_TABLE != 0 {
        return Err(PatchError::Unsupported("a code table of its own".to_owned()));
    }
    if flags & HAS_APPLICATION_HEADER != 0 {
        let length = integer(reader)?;
        check_external_compression(&String::from_utf8_lossy(reader.take(length)?))?;
    }
    Ok(compressor)
}

/// xdelta3 unpacks a gzipped file before it compares, and notes that as `new/G/old/G`.
fn check_external_compression(application_header: &str) -> Result<(), PatchError> {
    let fields: Vec<_> = application_header.split('/').collect();
    match fields[..] {
        [name, letter] | [name, letter, _, _] if EXTERNAL_COMPRESSORS.contains(&letter) => {
            Err(PatchError::Unsupported(format!("external compression of {}", printable(name))))
        }
        _ => Ok(()),
    }
}

fn unsupported_compressor(number: u8) -> PatchError {
    PatchError::Unsupported(match number {
        DJW => "DJW compression".to_owned(),
        FGK => "FGK compression".to_owned(),
        _ => format!("the unknown compressor {number}"),
    })
}

fn read_windows(mut reader: Reader<'_>) -> Result<Vec<Window<'_>>, PatchError> {
    let mut windows = Vec::new();
    while !reader.is_empty() {
        if windows.len() == MAX_WINDOWS {
            return Err(PatchError::Damaged("it has more windows than any ROM needs"));
        }
        windows.push(Window::read(&mut reader)?);
    }
    if windows.is_empty() { Err(CUT_SHORT) } else { Ok(windows) }
}

/// Whether a file of the target's size has the checksum of every window.
fn is_target(windows: &[Window], mut file: &[u8]) -> bool {
    windows.iter().all(|window| {
        let part = file.split_off(..window.target_bytes).unwrap_or_default();
        window.adler32.is_some() && window.verify(part).is_ok()
    })
}

/// Seven bits at a time from the highest.
fn integer(reader: &mut Reader) -> Result<usize, PatchError> {
    let mut value = 0_usize;
    loop {
        let byte = reader.byte()?;
        value =
            value.checked_mul(DIGIT_BASE).ok_or(HUGE_NUMBER)? | usize::from(byte & !MORE_DIGITS);
        if byte & MORE_DIGITS == 0 {
            return Ok(value);
        }
    }
}
