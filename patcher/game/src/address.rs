//! Addresses on the 68000's bus.

use std::fmt;
use std::ops::Range;

/// The 68000 has 24 address lines.
const BUS_MASK: u32 = 0xFF_FFFF;
/// Below this are the vectors and the header.
pub const FIRST_CODE_ADDRESS: u32 = 0x200;
/// The 68000 sees this much of a cartridge without bank switching.
pub const CARTRIDGE_BYTES: u32 = 4 << 20;
const RAM_MIRRORS_START: u32 = 0xE0_0000;
/// The 64 KiB of work RAM.
pub const WORK_RAM: Range<u32> = 0xFF_0000..0x100_0000;

/// The 24 bits of an address that reach the bus.
#[inline]
pub fn on_bus(value: u32) -> u32 {
    value & BUS_MASK
}

/// Work RAM repeats every 64 KiB from $E00000 on. This is the address that its symbols use.
pub fn without_mirror(address: u32) -> u32 {
    if on_bus(address) >= RAM_MIRRORS_START {
        on_bus(address) | WORK_RAM.start
    } else {
        on_bus(address)
    }
}

/// A value as a 68000 register holds it, whether it was meant as signed or not.
pub fn to_32_bits(value: i64) -> Result<u32, String> {
    let bits = u32::try_from(value).or_else(|_| i32::try_from(value).map(i32::cast_unsigned));
    bits.map_err(|_| format!("${value:X} does not fit in 32 bits"))
}

/// Spells a RAM address as `$FFFFxxxx`, the form that a `(name).w` operand needs.
pub fn sign_extend_ram(value: u32) -> u32 {
    if WORK_RAM.contains(&value) { value | !BUS_MASK } else { value }
}

/// The addresses that two ranges share.
pub fn overlap(a: &Range<u32>, b: &Range<u32>) -> Option<Range<u32>> {
    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|common| !common.is_empty())
}

/// Addresses as indices into a ROM's bytes.
pub fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The addresses that `length` bytes take up from `start`.
pub fn extent(start: u32, length: usize) -> Range<u32> {
    start..start.saturating_add(u32::try_from(length).unwrap_or(u32::MAX))
}

/// The big-endian word at `address`.
pub fn word_at(bytes: &[u8], address: u32) -> Option<u16> {
    bytes.get(address as usize..)?.first_chunk().copied().map(u16::from_be_bytes)
}

/// The big-endian long word at `address`.
pub fn long_at(bytes: &[u8], address: u32) -> Option<u32> {
    bytes.get(address as usize..)?.first_chunk().copied().map(u32::from_be_bytes)
}

/// Shows a range by its first and last address.
pub struct Shown<'a>(pub &'a Range<u32>);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            0 | 1 => write!(f, "${:06X}", self.0.start),
            _ => write!(f, "${:06X}-${:06X}", self.0.start, self.0.end - 1),
        }
    }
}
