//! A cartridge image as the 68000 sees it.

mod checksum;
mod dump;
mod header;

use std::path::Path;
use std::{fmt, io};

pub use checksum::{Checksum, ChecksumRule};
pub use dump::{Conversion, Dump};
pub use header::{Header, SaveMemory};

use crate::{FileError, MIB, OtherArchive};

/// The largest ROM that is read or made.
pub const MAX_ROM_BYTES: usize = 32 * MIB;
/// Where Sonic & Knuckles shows the cartridge on top of it.
const LOCK_ON_START: usize = 2 * MIB;

/// Why a file cannot be used as a ROM.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RomError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is no room for the vectors and the header.
    #[error("not a Genesis ROM: it has {0} bytes, and the header alone takes 512")]
    TooSmall(usize),
    /// The image is past [`MAX_ROM_BYTES`].
    #[error("larger than the limit of {} MiB for a ROM", MAX_ROM_BYTES / MIB)]
    TooLarge,
    /// No known layout shows a header.
    #[error("not a Genesis ROM: no \"SEGA\" at $100, whether raw, byte-swapped or .smd")]
    NoHeader,
    /// The archive cannot be unpacked.
    #[error("cannot unpack the .zip: {0}")]
    BadArchive(String),
    /// The file is an archive of a kind that is not read.
    #[error(transparent)]
    OtherArchive(#[from] OtherArchive),
    /// No member of the archive is a ROM.
    #[error("the .zip holds no Genesis ROM")]
    NoRomInArchive,
    /// Two members of the archive are ROMs.
    #[error("the .zip holds more than one ROM ({0:?}, {1:?}); unpack the one that you mean")]
    SeveralRomsInArchive(String, String),
}

/// A raw, big-endian cartridge image that has a header and is within [`MAX_ROM_BYTES`].
#[derive(Clone)]
pub struct Rom {
    bytes: Vec<u8>,
    conversions: Vec<Conversion>,
}

impl Rom {
    /// Reads a dump of any layout.
    pub fn read(path: &Path) -> Result<Self, FileError<RomError>> {
        Self::try_from(Dump::read(path)?).map_err(|cause| FileError::new(path, cause))
    }

    /// Takes the bytes of a dump of any layout: raw, .smd or byte-swapped, perhaps in a .zip.
    pub fn from_dump(bytes: Vec<u8>) -> Result<Self, RomError> {
        Dump::new(bytes)?.try_into()
    }

    /// Takes a raw image as it is, whatever its header says.
    pub fn from_image(bytes: Vec<u8>) -> Result<Self, RomError> {
        match bytes.len() {
            size @ ..header::END => Err(RomError::TooSmall(size)),
            header::END..=MAX_ROM_BYTES => Ok(Self { bytes, conversions: Vec::new() }),
            _ => Err(RomError::TooLarge),
        }
    }

    /// The image, from address 0.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives up the image.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// What was done to the dump to make it raw, in order.
    pub fn conversions(&self) -> &[Conversion] {
        &self.conversions
    }

    /// The word at `address`, if the image has one there.
    pub fn word(&self, address: u32) -> Option<u16> {
        self.bytes.get(address as usize..)?.first_chunk().copied().map(u16::from_be_bytes)
    }

    /// The long word at `address`, if the image has one there.
    pub fn long(&self, address: u32) -> Option<u32> {
        self.bytes.get(address as usize..)?.first_chunk().copied().map(u32::from_be_bytes)
    }

    /// Overwrites bytes. Past the end the image grows, with $FF in the gap as in a blank EPROM.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), RomError> {
        let start = address as usize;
        let end = start.saturating_add(bytes.len());
        self.grow_to(end, u8::MAX)?;
        self.bytes[start..end].copy_from_slice(bytes);
        Ok(())
    }

    /// Pads the image to at least `size_bytes`. The header stays as it is.
    pub fn grow_to(&mut self, size_bytes: usize, fill: u8) -> Result<(), RomError> {
        if size_bytes > MAX_ROM_BYTES {
            return Err(RomError::TooLarge);
        }
        self.bytes.resize(size_bytes.max(self.bytes.len()), fill);
        Ok(())
    }

    /// The CRC-32 of the image, by which dumps are catalogued.
    pub fn crc32(&self) -> u32 {
        crc32fast::hash(&self.bytes)
    }

    /// The cartridge header.
    pub fn header(&self) -> Header<'_> {
        Header::new(&self.bytes)
    }

    /// The save memory that the header declares, or that of a cartridge that is locked on.
    pub fn save_memory(&self) -> Option<SaveMemory> {
        let locked_on = self.bytes.get(LOCK_ON_START..).filter(|rest| rest.len() >= header::END);
        self.header().save_memory().or_else(|| Header::new(locked_on?).save_memory())
    }

    /// Whether the header describes a longer ROM, with a checksum that this one does not have.
    pub fn seems_cut_short(&self) -> bool {
        let header = self.header();
        // Many small programs declare a round size, and no checksum.
        (self.bytes.len()..MAX_ROM_BYTES).contains(&(header.rom_end() as usize).saturating_sub(1))
            && header.checksum() != 0
            && !self.checksum().is_correct()
    }

    /// Makes the header's ROM end the address of the last byte.
    pub fn set_rom_end(&mut self) {
        let last_address = self.bytes.len() as u32 - 1;
        self.bytes[header::ROM_END].copy_from_slice(&last_address.to_be_bytes());
    }

    /// The header's checksum, and what each rule makes of the image.
    pub fn checksum(&self) -> Checksum {
        Checksum::of(self)
    }

    /// Stores the checksum that `rule` gives, and returns it.
    pub fn fix_checksum(&mut self, rule: ChecksumRule) -> u16 {
        let value = self.checksum().by(rule);
        self.bytes[header::CHECKSUM].copy_from_slice(&value.to_be_bytes());
        value
    }
}

impl TryFrom<Dump> for Rom {
    type Error = RomError;

    fn try_from(dump: Dump) -> Result<Self, RomError> {
        let is_rom = dump.is_rom();
        let rom = Self { conversions: dump.conversions, ..Self::from_image(dump.bytes)? };
        if is_rom { Ok(rom) } else { Err(RomError::NoHeader) }
    }
}

impl fmt::Debug for Rom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Rom({} bytes, CRC-32 {:08X})", self.bytes.len(), self.crc32())
    }
}
