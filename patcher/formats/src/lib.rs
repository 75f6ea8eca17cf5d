//! Sega Genesis ROM dumps, patch files, cheat codes and symbol files.

mod archive;
mod cheat;
mod file;
mod patch;
mod rom;
mod symbols;
mod text;

pub use archive::{Archive, OtherArchive};
pub use cheat::{Cheat, CheatError};
pub use file::{FileError, WholeFile, file_identity, is_stream, read_file};
pub use patch::{DiffError, Evidence, Fingerprint, Patch, PatchError, PatchFormat, diff};
pub use rom::{
    Checksum, ChecksumRule, Conversion, Dump, Header, MAX_ROM_BYTES, Rom, RomError, SaveMemory,
};
pub use symbols::{Symbols, SymbolsError};
pub use text::{decode_text, printable};

/// The 68000 has 24 address lines.
const ADDRESS_MASK: u32 = 0xFF_FFFF;
const MIB: usize = 1 << 20;
