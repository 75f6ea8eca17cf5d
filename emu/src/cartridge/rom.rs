//! The ROM chip.

use std::sync::Arc;

use super::{LoadError, MAX_ROM_BYTES, MIN_ROM_BYTES, PAGE_BYTES};

/// Clones of a machine share it, and snapshots leave it out.
#[derive(Clone, Default)]
pub(crate) struct Rom {
    /// Padded to a power of two, which then repeats through the address space.
    pub(crate) bytes: Arc<[u8]>,
    /// The size and hash of the ROM as it was given, by which a snapshot names it.
    pub(crate) length: u32,
    pub(crate) crc32: u32,
}

impl Rom {
    pub(super) fn new(image: &[u8]) -> Result<Self, LoadError> {
        match image.len() {
            length @ ..MIN_ROM_BYTES => return Err(LoadError::RomTooSmall(length)),
            length if length > MAX_ROM_BYTES => return Err(LoadError::RomTooLarge(length)),
            _ => {}
        }
        let padded_length = image.len().next_power_of_two().max(PAGE_BYTES as usize);
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0xFF, padded_length).collect();
        let writable = Arc::make_mut(&mut bytes);
        writable[..image.len()].copy_from_slice(image);
        // Builds with a symbol table appended often have an odd length, and a checksum that counts a zero.
        writable[image.len()..image.len().next_multiple_of(2)].fill(0);
        Ok(Self { bytes, length: image.len() as u32, crc32: crc32fast::hash(image) })
    }
}
