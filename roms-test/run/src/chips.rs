//! Addresses for the memories of the VDP and the Z80, so that they can be watched like any other.

use std::ops::Range;

use mdspiral_emu::{Breakpoints, Chip};

use crate::console::Console;

/// Where a chip's memory appears. The 68000 sees only the Z80's; the others lie beyond its 24 bits.
pub const fn chip_address(chip: Chip) -> u32 {
    match chip {
        Chip::Vram => 0xC100_0000,
        Chip::Cram => 0xC200_0000,
        Chip::Vsram => 0xC300_0000,
        Chip::Z80Ram => 0xA0_0000,
    }
}

/// The chip at an address, and the offset within it.
#[inline]
pub fn chip_at(address: u32) -> Option<(Chip, u32)> {
    const WORK_RAM_PAGE: u32 = 0xFF;
    if address >> 16 == WORK_RAM_PAGE {
        return None;
    }
    let mut offsets = Chip::ALL.into_iter().map(|it| (it, address.wrapping_sub(chip_address(it))));
    offsets.find(|(chip, offset)| *offset < chip.bytes())
}

/// The byte at a chip's address, if the console shows it.
pub fn peek_chip(console: &(impl Console + ?Sized), address: u32) -> Option<u8> {
    let (chip, offset) = chip_at(address)?;
    Some(console.chip_memory(chip)?[offset as usize])
}

/// Adds a stop after writes to these addresses, of a chip or of the 68000.
pub fn stop_on_write(breakpoints: &mut Breakpoints, addresses: Range<u32>) {
    match chip_at(addresses.start) {
        Some((chip, offset)) => {
            let end = offset.saturating_add(addresses.end - addresses.start).min(chip.bytes());
            breakpoints.chip_written.push((chip, offset..end));
        }
        None => breakpoints.written.push(addresses),
    }
}
